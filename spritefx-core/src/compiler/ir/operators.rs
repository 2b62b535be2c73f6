//! Short ways to build the common expressions.

use super::builder::Builder;
use super::shape::{Shape, element_count, vector_size};
use super::visit::{TypeId, Value};
use crate::Scalar;
use naga::{BinaryOperator, Expression, MathFunction, SwizzleComponent, TypeInner, UnaryOperator};

impl Builder<'_> {
    pub fn unary(&mut self, op: UnaryOperator, expr: Value) -> Value {
        self.add(Expression::Unary { op, expr })
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Value, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    /// `left op number`, with the number in each component.
    pub fn binary_with(&mut self, op: BinaryOperator, left: Value, number: f64) -> Value {
        let right = self.filled(self.shape(left), number);
        self.binary(op, left, right)
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        let nth = |index: usize| arguments.get(index).copied();
        self.add(Expression::Math {
            fun,
            arg: arguments[0],
            arg1: nth(1),
            arg2: nth(2),
            arg3: nth(3),
        })
    }

    /// `value`, kept within two numbers.
    pub fn clamp(&mut self, value: Value, low: f64, high: f64) -> Value {
        let [low, high] = [low, high].map(|bound| self.filled(self.shape(value), bound));
        self.math(MathFunction::Clamp, &[value, low, high])
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select {
            condition,
            accept,
            reject,
        })
    }

    /// A component, column, element or member, of a value or behind a pointer.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    /// As [`Self::part`], by an index that is computed.
    pub fn element(&mut self, base: Value, index: Value) -> Value {
        self.add(Expression::Access { base, index })
    }

    pub fn swizzle(&mut self, vector: Value, components: &[u8]) -> Value {
        if let [only] = *components {
            return self.part(vector, only.into());
        }
        let pattern = std::array::from_fn(|index| {
            SwizzleComponent::XYZW[components
                .get(index)
                .map_or(0, |&component| component.into())]
        });
        self.add(Expression::Swizzle {
            size: vector_size(components.len() as u8),
            vector,
            pattern,
        })
    }

    /// The first `rows` components of a scalar or a vector.
    pub fn truncate(&mut self, value: Value, rows: u8) -> Value {
        if self.shape(value).rows == rows {
            return value;
        }
        self.swizzle(value, &[0, 1, 2, 3][..rows.into()])
    }

    /// Spreads a scalar to `rows` components. A vector stays as it is.
    pub fn spread(&mut self, value: Value, rows: u8) -> Value {
        if rows == 1 || self.shape(value).rows > 1 {
            return value;
        }
        self.add(Expression::Splat {
            size: vector_size(rows),
            value,
        })
    }

    pub fn compose(&mut self, ty: TypeId, components: Vec<Value>) -> Value {
        self.add(Expression::Compose { ty, components })
    }

    /// Builds a vector or a matrix from its parts. One part is the whole.
    pub fn compose_shape(&mut self, shape: Shape, parts: Vec<Value>) -> Value {
        if let [whole] = parts[..] {
            return whole;
        }
        let ty = shape.handle(self.module);
        self.compose(ty, parts)
    }

    /// Converts the components of a scalar or a vector.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        self.cast(value, to, true)
    }

    /// Reads the bits of a scalar or a vector as another type. A `bool` is 0 or 1.
    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        let has_bool = [self.shape(value).scalar, to].contains(&Scalar::Bool);
        self.cast(value, to, has_bool)
    }

    fn cast(&mut self, expr: Value, to: Scalar, converts: bool) -> Value {
        if self.shape(expr).scalar == to {
            return expr;
        }
        let naga::Scalar { kind, width } = Shape::vector(to, 1).naga_scalar();
        self.add(Expression::As {
            expr,
            kind,
            convert: converts.then_some(width),
        })
    }

    /// The scalars of a scalar, vector or matrix, or of an array of them.
    pub fn flatten(&mut self, value: Value) -> Vec<Value> {
        let Some(count) = element_count(self.ty(value)) else {
            return vec![value];
        };
        let parts = (0..count).flat_map(|index| {
            let part = self.part(value, index);
            self.flatten(part)
        });
        parts.collect()
    }

    /// Builds such a value from the bits of its scalars, which it takes from `words`.
    pub fn assemble(&mut self, ty: TypeId, words: &mut dyn Iterator<Item = Value>) -> Value {
        let inner = &self.module.types[ty].inner;
        let count = element_count(inner);
        let part = match (inner, Shape::of(inner)) {
            (&TypeInner::Array { base, .. }, _) => base,
            (_, Some(shape)) if count.is_some() => shape.part().handle(self.module),
            (_, shape) => {
                let word = words.next().expect("there is a word for each scalar");
                return self.bitcast(word, shape.map_or(Scalar::Uint, |shape| shape.scalar));
            }
        };
        let parts = (0..count.unwrap_or(0))
            .map(|_| self.assemble(part, words))
            .collect();
        self.compose(ty, parts)
    }
}
