//! Constants, in forms that WGSL can write.

use super::builder::Builder;
use super::shape::{Shape, element_count, vector_size};
use super::visit::{NO_SPAN, TypeId, Value, Words};
use crate::Scalar;
use naga::proc::TypeResolution;
use naga::{Expression, Handle, Literal, Module, TypeInner};

/// Whether WGSL has a literal for it. naga writes `f32::MAX` rounded up, which Chrome refuses.
fn is_writable(scalar: Scalar, word: u32) -> bool {
    scalar != Scalar::Float || f32::from_bits(word).abs() < f32::MAX
}

fn literal(scalar: Scalar, word: u32) -> Expression {
    Expression::Literal(match scalar {
        Scalar::Float => Literal::F32(f32::from_bits(word)),
        Scalar::Int => Literal::I32(word.cast_signed()),
        Scalar::Uint => Literal::U32(word),
        Scalar::Bool => Literal::Bool(word != 0),
    })
}

pub(super) fn literal_word(literal: Literal) -> Option<u32> {
    match literal {
        Literal::F32(number) => Some(number.to_bits()),
        Literal::I32(number) => Some(number.cast_unsigned()),
        Literal::U32(number) => Some(number),
        Literal::Bool(truth) => Some(truth.into()),
        _ => None,
    }
}

pub fn literal_number(literal: Literal) -> Option<(Scalar, f64)> {
    let scalar = Shape::of(&literal.ty_inner())?.scalar;
    Some((scalar, scalar.decode(literal_word(literal)?)))
}

/// The types of the members, elements, columns or components of a type; none for a scalar.
fn part_types(module: &mut Module, ty: TypeId) -> Vec<TypeId> {
    let inner = &module.types[ty].inner;
    let count = element_count(inner).unwrap_or(0) as usize;
    match (inner, Shape::of(inner)) {
        (TypeInner::Struct { members, .. }, _) => members.iter().map(|member| member.ty).collect(),
        (&TypeInner::Array { base, .. }, _) => vec![base; count],
        (_, Some(shape)) if count > 0 => vec![shape.part().handle(module); count],
        _ => Vec::new(),
    }
}

/// Builds a global expression from the front of `words`, unless WGSL cannot write one of them.
fn global_value(module: &mut Module, ty: TypeId, words: &mut &[u32]) -> Option<Value> {
    let expression = match Shape::of(&module.types[ty].inner) {
        Some(Shape {
            scalar, rows: 1, ..
        }) => {
            let word = *words.split_off_first()?;
            is_writable(scalar, word).then(|| literal(scalar, word))?
        }
        _ => {
            let parts = part_types(module, ty).into_iter();
            let components = parts.map(|part| global_value(module, part, words));
            Expression::Compose {
                ty,
                components: components.collect::<Option<_>>()?,
            }
        }
    };
    Some(module.global_expressions.append(expression, NO_SPAN))
}

fn add_constant(module: &mut Module, ty: TypeId, init: Value) -> Handle<naga::Constant> {
    let name = Some("table".into());
    module
        .constants
        .append(naga::Constant { name, ty, init }, NO_SPAN)
}

/// Adds a constant array or struct, which is then written out once however often it is used.
/// Gives `None` if it holds a number that WGSL cannot write.
pub fn add_table(
    module: &mut Module,
    ty: TypeId,
    mut words: &[u32],
) -> Option<Handle<naga::Constant>> {
    let init = global_value(module, ty, &mut words)?;
    Some(add_constant(module, ty, init))
}

impl Builder<'_> {
    pub fn number(&mut self, scalar: Scalar, number: f64) -> Value {
        self.constant(Shape::vector(scalar, 1), &[scalar.encode(number)])
    }

    /// A scalar or vector with this number in each component.
    pub fn filled(&mut self, shape: Shape, number: f64) -> Value {
        self.constant(
            shape,
            &vec![shape.scalar.encode(number); shape.components()],
        )
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        match Shape::of(&self.module.types[ty].inner) {
            Some(shape) if shape.columns == 1 => self.filled(shape, 0.0),
            _ => self.add(Expression::ZeroValue(ty)),
        }
    }

    pub fn constant(&mut self, shape: Shape, words: &[u32]) -> Value {
        let expression = match *words {
            [word] if is_writable(shape.scalar, word) => literal(shape.scalar, word),
            [_] => {
                let bits = self.constant(Shape::UINT, words);
                let expr = self.at_run_time(bits);
                Expression::As {
                    expr,
                    kind: naga::ScalarKind::Float,
                    convert: None,
                }
            }
            [first, ..] if shape.columns == 1 && words.iter().all(|&word| word == first) => {
                let value = self.constant(shape.part(), &[first]);
                Expression::Splat {
                    size: vector_size(shape.rows),
                    value,
                }
            }
            _ => {
                let parts = words.chunks(shape.part().components());
                let components = parts
                    .map(|part| self.constant(shape.part(), part))
                    .collect();
                Expression::Compose {
                    ty: shape.handle(self.module),
                    components,
                }
            }
        };
        self.append_known(
            expression,
            TypeResolution::Value(shape.inner()),
            words.into(),
        )
    }

    /// A constant of any type, written out in place from the front of `words`.
    pub fn constant_of(&mut self, ty: TypeId, words: &mut &[u32]) -> Value {
        if let Some(shape) = Shape::of(&self.module.types[ty].inner) {
            let own = words.split_off(..shape.components()).unwrap_or_default();
            return self.constant(shape, own);
        }
        let parts = part_types(self.module, ty).into_iter();
        let components = parts.map(|part| self.constant_of(part, words)).collect();
        self.compose(ty, components)
    }

    /// A global expression of the module, as a value of this function.
    pub(super) fn global_expression(&mut self, init: Value) -> Value {
        let mut expression = self.module.global_expressions[init].clone();
        if let Expression::Compose { ty, .. } = expression
            && Shape::of(&self.module.types[ty].inner).is_none()
        {
            let constant = add_constant(self.module, ty, init);
            return self.add(Expression::Constant(constant));
        }
        super::visit::each_operand_mut(&mut expression, |operand| {
            *operand = self.global_expression(*operand);
        });
        self.add(expression)
    }

    pub(super) fn append_known(
        &mut self,
        expression: Expression,
        ty: TypeResolution,
        words: Words,
    ) -> Value {
        let value = self.append(expression, ty);
        self.traits[value.index()].words = Some(words);
        value
    }

    /// The same value, but no constant expression, and not known to later passes.
    pub fn at_run_time(&mut self, value: Value) -> Value {
        if !self.traits[value.index()].is_constant {
            return value;
        }
        let pointer = self.variable("value", value);
        self.load(pointer)
    }
}
