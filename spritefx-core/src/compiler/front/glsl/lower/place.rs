//! Variables and their parts: finding them, reading them and assigning to them.

use super::function::{FunctionLowerer, Lowered, Slot};
use crate::Scalar;
use crate::compiler::front::glsl::tree::{Expr, Op};
use crate::compiler::ir::{Shape, Value};

/// Something whose indices have run, but which has not been read yet.
#[derive(Clone)]
pub struct Place {
    /// A pointer, or a value that cannot be assigned to.
    base: Value,
    /// Two or more components of the vector at `base`; empty for all of `base`.
    swizzle: Vec<u8>,
}

impl Place {
    fn new(base: Value) -> Self {
        Self {
            base,
            swizzle: Vec::new(),
        }
    }

    /// The component of `base` that stands at an index.
    fn component(&self, index: u8) -> u8 {
        self.swizzle
            .get(usize::from(index))
            .copied()
            .unwrap_or(index)
    }
}

impl FunctionLowerer<'_, '_> {
    pub fn place(&mut self, expr: &Expr) -> Lowered<Place> {
        let whole = match expr.op {
            Op::Variable(id) => {
                let (Slot::Value(value) | Slot::Texture(value, _)) = self.slot(id);
                return Ok(Place::new(value));
            }
            Op::Member(_) | Op::Swizzle(_) | Op::Index => self.place(&expr.operands[0])?,
            _ => return Ok(Place::new(self.value(expr)?)),
        };
        let part = match expr.op {
            Op::Member(index) => self.builder.part(whole.base, index),
            Op::Swizzle([only, ..]) if expr.ty.is_scalar() => {
                self.builder.part(whole.base, whole.component(only).into())
            }
            Op::Swizzle(pattern) => {
                let pattern = pattern[..expr.ty.rows().into()].iter();
                let swizzle = pattern.map(|&index| whole.component(index)).collect();
                return Ok(Place { swizzle, ..whole });
            }
            _ => {
                let mut index = self.value(&expr.operands[1])?;
                if !whole.swizzle.is_empty() {
                    let components: Vec<u32> =
                        whole.swizzle.iter().copied().map(u32::from).collect();
                    let shape = Shape::vector(Scalar::Uint, components.len() as u8);
                    let components = self.builder.constant(shape, &components);
                    index = self.builder.element(components, index);
                }
                self.builder.element(whole.base, index)
            }
        };
        Ok(Place::new(part))
    }

    pub fn read(&mut self, place: &Place) -> Value {
        let value = self.builder.load(place.base);
        if place.swizzle.is_empty() {
            return value;
        }
        self.builder.swizzle(value, &place.swizzle)
    }

    pub fn write(&mut self, place: &Place, value: Value) {
        if place.swizzle.is_empty() {
            self.builder.store(place.base, value);
        }
        for (&component, index) in place.swizzle.iter().zip(0..) {
            let pointer = self.builder.part(place.base, component.into());
            let part = self.builder.part(value, index);
            self.builder.store(pointer, part);
        }
    }
}
