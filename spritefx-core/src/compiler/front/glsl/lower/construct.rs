//! Constructors and conversions.

use super::function::{FunctionLowerer, Value};
use super::types;
use crate::Scalar;
use crate::compiler::front::glsl::tree::Type;
use naga::{Expression, SwizzleComponent};

/// A value and its type.
pub type Typed = (Value, Type);

impl FunctionLowerer<'_, '_> {
    pub fn compose(&mut self, ty: Type, components: Vec<Value>) -> Value {
        let ty = self.module.ty(ty);
        self.add(
            Expression::Compose {
                ty,
                components: components.clone(),
            },
            &components,
        )
    }

    /// naga 30 breaks a function when it folds an access of a constant while applying overrides,
    /// so a constant is put in a variable first.
    fn accessible(&mut self, value: Value) -> Value {
        let ty = match self.function.expressions[value] {
            _ if !self.is_constant(value) => return value,
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => ty,
            Expression::Splat { size, value } => match self.function.expressions[value] {
                Expression::Literal(literal) => self.module.insert_type(
                    None,
                    naga::TypeInner::Vector {
                        size,
                        scalar: literal.scalar(),
                    },
                ),
                _ => unreachable!("the only constant scalars are literals"),
            },
            _ => return value,
        };
        let pointer = self.local("value", ty, Some(value));
        self.load(pointer)
    }

    /// A column, component or member of a value or behind a pointer.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        let base = self.accessible(base);
        self.add(Expression::AccessIndex { base, index }, &[base])
    }

    pub fn swizzle(&mut self, vector: Value, components: &[u8]) -> Value {
        if let [only] = *components {
            return self.part(vector, only.into());
        }
        let vector = self.accessible(vector);
        let pattern = std::array::from_fn(|index| {
            SwizzleComponent::XYZW[components
                .get(index)
                .map_or(0, |&component| component.into())]
        });
        self.add(
            Expression::Swizzle {
                size: types::size(components.len() as u8),
                vector,
                pattern,
            },
            &[vector],
        )
    }

    /// Spreads a scalar to `size` components. A vector stays as it is.
    pub fn spread(&mut self, (value, ty): Typed, size: u8) -> Value {
        if ty.is_scalar() && size > 1 {
            self.add(
                Expression::Splat {
                    size: types::size(size),
                    value,
                },
                &[value],
            )
        } else {
            value
        }
    }

    /// Converts the components of a scalar or a vector.
    pub fn convert(&mut self, (value, ty): Typed, to: Scalar) -> Value {
        if ty.scalar() == Some(to) {
            return value;
        }
        let expr = self.at_run_time(value, ty);
        let scalar = types::scalar(to);
        self.add(
            Expression::As {
                expr,
                kind: scalar.kind,
                convert: Some(scalar.width),
            },
            &[expr],
        )
    }

    /// The scalars and vectors of some arguments, with each matrix cut into its columns.
    fn vectors(&mut self, arguments: &[Typed]) -> Vec<Typed> {
        let mut vectors = Vec::new();
        for &(value, ty) in arguments {
            match ty {
                Type::Matrix { columns, rows } => {
                    vectors.extend((0..columns).map(|column| {
                        (
                            self.part(value, column.into()),
                            Type::Vector(Scalar::Float, rows),
                        )
                    }));
                }
                _ => vectors.push((value, ty)),
            }
        }
        vectors
    }

    /// Builds a vector from the front of `pending`, and leaves what is over.
    fn take_vector(&mut self, pending: &mut Vec<Typed>, scalar: Scalar, size: u8) -> Value {
        let mut components = Vec::new();
        let mut missing = size;
        while missing > 0 {
            let (mut value, mut ty) = pending.remove(0);
            if let Type::Vector(from, length) = ty
                && length > missing
            {
                let (front, back) = [0, 1, 2, 3][..length.into()].split_at(missing.into());
                pending.insert(
                    0,
                    (
                        self.swizzle(value, back),
                        Type::Vector(from, length - missing),
                    ),
                );
                value = self.swizzle(value, front);
                ty = Type::Vector(from, missing);
            }
            missing -= ty.rows();
            components.push(self.convert((value, ty), scalar));
        }
        if let [whole] = components[..] {
            whole
        } else {
            self.compose(Type::Vector(scalar, size), components)
        }
    }

    pub fn construct(&mut self, ty: Type, arguments: &[Typed]) -> Value {
        match (ty, arguments) {
            (Type::Vector(..) | Type::Matrix { .. }, &[(value, from)]) if from == ty => value,
            (Type::Vector(scalar, size), &[only]) if only.1.is_scalar() => {
                let value = self.convert(only, scalar);
                self.spread((value, only.1), size)
            }
            (Type::Vector(scalar, size), _) => {
                let mut pending = self.vectors(arguments);
                self.take_vector(&mut pending, scalar, size)
            }
            (Type::Matrix { columns, rows }, _) => {
                let mut pending = match *arguments {
                    [only] if only.1.is_scalar() || only.1.shape().0 > 1 => {
                        self.matrix_entries(columns, rows, only)
                    }
                    _ => self.vectors(arguments),
                };
                let columns = (0..columns)
                    .map(|_| self.take_vector(&mut pending, Scalar::Float, rows))
                    .collect();
                self.compose(ty, columns)
            }
            _ => self.compose(ty, arguments.iter().map(|&(value, _)| value).collect()),
        }
    }

    /// The entries of a matrix that is made from one scalar or one other matrix.
    fn matrix_entries(&mut self, columns: u8, rows: u8, (value, from): Typed) -> Vec<Typed> {
        let diagonal = if from.is_scalar() {
            self.convert((value, from), Scalar::Float)
        } else {
            self.number(Scalar::Float, 1.0)
        };
        let zero = self.number(Scalar::Float, 0.0);
        let mut entry = |column: u8, row: u8| match from {
            Type::Matrix { columns, rows } if column < columns && row < rows => {
                let column = self.part(value, column.into());
                self.part(column, row.into())
            }
            _ if column == row => diagonal,
            _ => zero,
        };
        (0..columns * rows)
            .map(|index| (entry(index / rows, index % rows), Type::FLOAT))
            .collect()
    }
}
