//! Adding an expression: with constants folded, and parts taken straight from what holds them.

use super::builder::Builder;
use super::constant::literal_word;
use super::evaluate::{self, Operand};
use super::shape::{Shape, element_count, pointee};
use super::visit::{Value, Words, each_operand};
use naga::proc::TypeResolution;
use naga::{Expression, RelationalFunction};

impl Builder<'_> {
    /// Adds an expression, or something simpler with the same value.
    pub fn add(&mut self, expression: Expression) -> Value {
        if let Some(value) = self.simplify(&expression) {
            return value;
        }
        let ty = self.resolve(&expression);
        let shape = Shape::of(ty.inner_with(&self.module.types));
        let known = shape.and_then(|shape| Some((shape, self.evaluate(&expression, shape)?)));
        match (known, &expression) {
            (
                Some((_, words)),
                Expression::Literal(_)
                | Expression::ZeroValue(_)
                | Expression::Compose { .. }
                | Expression::Splat { .. },
            ) => self.append_known(expression, ty, words),
            (Some((shape, words)), _) => self.constant(shape, &words),
            (None, _) => self.append_portable(expression, ty),
        }
    }

    fn simplify(&mut self, expression: &Expression) -> Option<Value> {
        match *expression {
            // This lets a pass put a value in the place of a variable that is only read.
            Expression::Load { pointer } if !self.is_pointer(pointer) => Some(pointer),
            Expression::Access { base, index } => {
                let word = self.known(index)?[0];
                let last = element_count(&pointee(self.module, self.ty(base)))? - 1;
                let index = self
                    .shape(index)
                    .scalar
                    .decode(word)
                    .clamp(0.0, last.into());
                Some(self.part(base, index as u32))
            }
            Expression::AccessIndex { base, index } => self.find_part(base, index),
            Expression::Swizzle {
                size,
                vector,
                pattern,
            } => {
                let size = size as u8;
                let is_front = (0..size).all(|index| pattern[usize::from(index)] as u8 == index);
                let front = match self.expression(vector) {
                    Expression::Compose { components, .. } => components[0],
                    _ => vector,
                };
                (is_front && self.shape(front).rows == size).then_some(front)
            }
            Expression::Select {
                condition,
                accept,
                reject,
            } => match self.known(condition)? {
                truths if !truths.contains(&0) => Some(accept),
                truths if !truths.contains(&1) => Some(reject),
                _ => None,
            },
            _ => None,
        }
    }

    /// A part of a value that was composed, or that is a constant.
    fn find_part(&mut self, base: Value, index: u32) -> Option<Value> {
        match *self.expression(base) {
            Expression::Splat { value, .. } => Some(value),
            Expression::Compose { ref components, .. } => {
                if !matches!(self.ty(base), naga::TypeInner::Vector { .. }) {
                    return Some(components[index as usize]);
                }
                let mut rest = index;
                for &component in components {
                    match u32::from(self.shape(component).rows) {
                        1 if rest == 0 => return Some(component),
                        rows if rest < rows => return Some(self.part(component, rest)),
                        rows => rest -= rows,
                    }
                }
                None
            }
            Expression::Constant(constant) => {
                let init = self.module.constants[constant].init;
                let Expression::Compose { components, .. } = &self.module.global_expressions[init]
                else {
                    return None;
                };
                Some(self.global_expression(components[index as usize]))
            }
            Expression::ZeroValue(_) => {
                match self.resolve(&Expression::AccessIndex { base, index }) {
                    TypeResolution::Handle(ty) => Some(self.zero(ty)),
                    TypeResolution::Value(_) => None,
                }
            }
            _ => None,
        }
    }

    /// The value of an expression of this shape, if those of its operands are known.
    fn evaluate(&self, expression: &Expression, shape: Shape) -> Option<Words> {
        let mut is_known = true;
        each_operand(expression, |operand| {
            is_known &= self.traits[operand.index()].words.is_some()
        });
        if !is_known {
            return None;
        }
        let mut operands = Vec::new();
        each_operand(expression, |&operand| {
            let Shape {
                scalar, columns, ..
            } = self.shape(operand);
            operands.extend(self.known(operand).map(|words| Operand {
                scalar,
                columns,
                words,
            }));
        });
        let size = shape.components();
        let words = |index: usize| operands[index].words;
        Some(match *expression {
            Expression::Literal(literal) => [literal_word(literal)?].into(),
            Expression::ZeroValue(_) | Expression::Derivative { .. } => vec![0; size].into(),
            Expression::Compose { .. } => operands
                .iter()
                .flat_map(|operand| operand.words)
                .copied()
                .collect(),
            Expression::Splat { .. } => words(0).repeat(size).into(),
            Expression::AccessIndex { index, .. } => {
                words(0)[index as usize * size..][..size].into()
            }
            Expression::Swizzle { pattern, .. } => pattern[..size]
                .iter()
                .map(|&component| words(0)[component as usize])
                .collect(),
            Expression::Unary { op, .. } => evaluate::unary(op, operands[0]),
            Expression::Binary { op, .. } => evaluate::binary(op, operands[0], operands[1]),
            Expression::Math { fun, .. } => evaluate::math(fun, &operands)?,
            Expression::Select { .. } => {
                let chosen = |index: usize| words(if words(0)[index] != 0 { 1 } else { 2 })[index];
                (0..size).map(chosen).collect()
            }
            Expression::Relational {
                fun: RelationalFunction::Any,
                ..
            } => [words(0).contains(&1).into()].into(),
            Expression::Relational {
                fun: RelationalFunction::All,
                ..
            } => [(!words(0).contains(&0)).into()].into(),
            Expression::As { convert: None, .. } => words(0).into(),
            Expression::As { .. } => {
                let convert =
                    |&word: &u32| evaluate::convert(word, operands[0].scalar, shape.scalar);
                words(0).iter().map(convert).collect()
            }
            _ => return None,
        })
    }
}
