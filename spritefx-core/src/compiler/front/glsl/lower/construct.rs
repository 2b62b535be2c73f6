//! The constructors of scalars, vectors and matrices.

use crate::Scalar;
use crate::compiler::ir::{Builder, Shape, Value};
use std::collections::VecDeque;

pub fn construct(builder: &mut Builder<'_>, shape: Shape, arguments: &[Value]) -> Value {
    let first = builder.shape(arguments[0]);
    let mut pending = match *arguments {
        [only] if first == shape => return only,
        [only] if first.rows == 1 && shape.columns == 1 => {
            let value = builder.convert(only, shape.scalar);
            return builder.spread(value, shape.rows);
        }
        [only] if shape.columns > 1 && (first.rows == 1 || first.columns > 1) => {
            matrix_entries(builder, shape, only)
        }
        _ => vectors(builder, arguments),
    };
    let column = Shape::vector(shape.scalar, shape.rows);
    let columns = (0..shape.columns)
        .map(|_| take_vector(builder, &mut pending, column))
        .collect();
    builder.compose_shape(shape, columns)
}

/// The scalars and vectors of some arguments, with each matrix cut into its columns.
fn vectors(builder: &mut Builder<'_>, arguments: &[Value]) -> VecDeque<Value> {
    let mut vectors = VecDeque::new();
    for &value in arguments {
        match builder.shape(value).columns {
            1 => vectors.push_back(value),
            columns => {
                vectors.extend((0..columns).map(|column| builder.part(value, column.into())))
            }
        }
    }
    vectors
}

/// Builds a vector from the front of `pending`, and leaves what is over.
fn take_vector(builder: &mut Builder<'_>, pending: &mut VecDeque<Value>, shape: Shape) -> Value {
    let mut components = Vec::new();
    let mut missing = shape.rows;
    while missing > 0
        && let Some(whole) = pending.pop_front()
    {
        let rows = builder.shape(whole).rows;
        let taken = rows.min(missing);
        if taken < rows {
            pending.push_front(builder.swizzle(whole, &[0, 1, 2, 3][taken.into()..rows.into()]));
        }
        let value = builder.truncate(whole, taken);
        components.push(builder.convert(value, shape.scalar));
        missing -= taken;
    }
    builder.compose_shape(shape, components)
}

/// The entries of a matrix that is made from one scalar or one other matrix.
fn matrix_entries(builder: &mut Builder<'_>, shape: Shape, value: Value) -> VecDeque<Value> {
    let from = builder.shape(value);
    let diagonal = match from.rows {
        1 => builder.convert(value, Scalar::Float),
        _ => builder.number(Scalar::Float, 1.0),
    };
    let zero = builder.number(Scalar::Float, 0.0);
    let entry = |index: u8| {
        let column = index / shape.rows;
        let row = index % shape.rows;
        if from.rows > 1 && column < from.columns && row < from.rows {
            let column = builder.part(value, column.into());
            builder.part(column, row.into())
        } else if column == row {
            diagonal
        } else {
            zero
        }
    };
    (0..shape.columns * shape.rows).map(entry).collect()
}
