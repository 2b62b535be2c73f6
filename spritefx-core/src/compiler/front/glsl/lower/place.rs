//! Variables and their parts: finding them, reading them and assigning to them.

use super::function::{FunctionLowerer, Lowered, Slot, Value};
use crate::Scalar;
use crate::compiler::front::glsl::tree::{Expr, Op, Type};
use naga::{Expression, MathFunction, Statement};

/// Something whose indices have run, but which has not been read yet.
#[derive(Clone)]
pub struct Place {
    base: Value,
    is_pointer: bool,
    /// Two or more components of the vector at `base`; empty for all of `base`.
    swizzle: Vec<u8>,
}

impl Place {
    fn new(base: Value, is_pointer: bool) -> Self {
        Self {
            base,
            is_pointer,
            swizzle: Vec::new(),
        }
    }
}

impl FunctionLowerer<'_, '_> {
    pub fn place(&mut self, expr: &Expr) -> Lowered<Place> {
        let base = match &expr.op {
            Op::Variable(id) => {
                return Ok(match self.slot(*id) {
                    Slot::Pointer(pointer) => Place::new(pointer, true),
                    Slot::Value(value) | Slot::Texture(value, _) => Place::new(value, false),
                });
            }
            Op::Constant(words) if expr.ty.scalar().is_none() => {
                return Ok(Place::new(self.table(expr.ty, words), true));
            }
            Op::Member(_) | Op::Swizzle(_) | Op::Index => self.place(&expr.operands[0])?,
            _ => return Ok(Place::new(self.value(expr)?, false)),
        };
        let through = |component: u32| {
            base.swizzle
                .get(component as usize)
                .map_or(component, |&inner| inner.into())
        };
        let part = match expr.op {
            Op::Member(index) => self.part(base.base, index),
            Op::Swizzle(pattern) if expr.ty.is_scalar() => {
                self.part(base.base, through(pattern[0].into()))
            }
            Op::Swizzle(pattern) => {
                let swizzle = pattern[..expr.ty.rows().into()]
                    .iter()
                    .map(|&component| through(component.into()) as u8)
                    .collect();
                return Ok(Place { swizzle, ..base });
            }
            _ => {
                let last = self
                    .module
                    .program
                    .types
                    .indexed(expr.operands[0].ty)
                    .map_or(0, |(_, length)| length - 1);
                match expr.operands[1].number() {
                    Some(index) => self.part(base.base, through((index as u32).min(last))),
                    None => self.element(&base, &expr.operands[1], last)?,
                }
            }
        };
        Ok(Place::new(part, base.is_pointer))
    }

    /// Clamps a run-time index, as WebGL does. This is why wgpu's bounds checks can be off.
    fn element(&mut self, of: &Place, index: &Expr, last: u32) -> Lowered<Value> {
        let scalar = index.ty.scalar().unwrap_or(Scalar::Int);
        let value = self.value(index)?;
        let arguments = [
            self.at_run_time(value, index.ty),
            self.number(scalar, 0.0),
            self.number(scalar, last.into()),
        ];
        let mut index = self.math(MathFunction::Clamp, &arguments);
        if !of.swizzle.is_empty() {
            let components: Vec<u32> = of
                .swizzle
                .iter()
                .map(|&component| component.into())
                .collect();
            let base = self.constant(
                Type::Vector(Scalar::Uint, components.len() as u8),
                &components,
            );
            index = self.add(Expression::Access { base, index }, &[base, index]);
        }
        Ok(self.add(
            Expression::Access {
                base: of.base,
                index,
            },
            &[of.base, index],
        ))
    }

    pub fn read(&mut self, place: &Place) -> Value {
        let value = if place.is_pointer {
            self.load(place.base)
        } else {
            place.base
        };
        if place.swizzle.is_empty() {
            value
        } else {
            self.swizzle(value, &place.swizzle)
        }
    }

    pub fn write(&mut self, place: &Place, value: Value) {
        if place.swizzle.is_empty() {
            self.push(Statement::Store {
                pointer: place.base,
                value,
            });
        }
        for (&component, index) in place.swizzle.iter().zip(0..) {
            let pointer = self.part(place.base, component.into());
            let value = self.part(value, index);
            self.push(Statement::Store { pointer, value });
        }
    }
}
