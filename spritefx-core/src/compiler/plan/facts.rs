//! What is known of one scalar, and how arithmetic carries that knowledge.

use crate::Scalar;
use crate::compiler::ir::evaluate;
use naga::{BinaryOperator, MathFunction};

/// The axis of a y that is counted from the top.
pub const DOWN: u8 = 2;

/// The number in a variant is the axis: 0 for x, 1 for y, or for a place [`DOWN`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Unknown,
    Number(f64),
    /// Zero times a number that may be infinite. As an alpha, a target takes either for zero.
    ZeroOrNan,
    /// The pixel's position.
    Position(u8),
    /// The position, rounded down.
    Texel(u8),
    /// The position over the size.
    Uv(u8),
    Size(u8),
    /// One over the size.
    Reciprocal(u8),
    /// The picture's alpha at the pixel's own spot.
    OwnAlpha,
}

use Fact::*;

/// Whether the size with the axis `side` is that along a place's `axis`.
fn is_along(axis: u8, side: u8) -> bool {
    side == if axis == DOWN { 1 } else { axis }
}

impl Fact {
    pub fn is_clear(self) -> bool {
        matches!(self, Number(0.0) | ZeroOrNan)
    }

    /// What holds of a scalar that is one or the other.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.is_clear() && other.is_clear() => ZeroOrNan,
            _ => Unknown,
        }
    }

    pub fn binary(op: BinaryOperator, scalar: Scalar, left: Self, right: Self) -> Self {
        use BinaryOperator::{Add, Divide, LogicalAnd, LogicalOr, Multiply, Subtract};
        if evaluate::compare(op, 0.0, 0.0).is_some() {
            return Self::compare(op, left, right);
        }
        match (op, left, right) {
            (LogicalAnd, Number(0.0), _) | (LogicalAnd, _, Number(0.0)) => Number(0.0),
            (LogicalOr, Number(1.0), _) | (LogicalOr, _, Number(1.0)) => Number(1.0),
            (Multiply | LogicalAnd, Number(1.0), kept) | (Add | LogicalOr, Number(0.0), kept) => {
                kept
            }
            (Multiply | Divide | LogicalAnd, kept, Number(1.0))
            | (Add | Subtract | LogicalOr, kept, Number(0.0)) => kept,
            _ if scalar != Scalar::Float => Unknown,
            (Multiply, Number(0.0), Number(_)) | (Multiply, Number(_), Number(0.0)) => Number(0.0),
            (Multiply, ..) if left.is_clear() || right.is_clear() => ZeroOrNan,
            (Divide, ..) if left.is_clear() => ZeroOrNan,
            (Add | Subtract, ..) if left.is_clear() && right.is_clear() => ZeroOrNan,
            (Divide, Position(a), Size(b)) if is_along(a, b) => Uv(a),
            (Divide, Number(1.0), Size(axis)) => Reciprocal(axis),
            (Multiply, Position(a), Reciprocal(b)) | (Multiply, Reciprocal(a), Position(b))
                if is_along(a, b) =>
            {
                Uv(a)
            }
            (Multiply, Uv(a), Size(b)) | (Multiply, Size(b), Uv(a)) if is_along(a, b) => {
                Position(a)
            }
            (Subtract, Size(1), Position(1)) => Position(DOWN),
            (Subtract, Size(1), Position(DOWN)) => Position(1),
            (Subtract, Number(1.0), Uv(1)) => Uv(DOWN),
            (Subtract, Number(1.0), Uv(DOWN)) => Uv(1),
            _ => Unknown,
        }
    }

    fn compare(op: BinaryOperator, left: Self, right: Self) -> Self {
        let with_zero_or_nan = |stand_in: f64| {
            let number = |fact: Self| match fact {
                Number(number) => Some(number),
                ZeroOrNan => Some(stand_in),
                _ => None,
            };
            Some(Number(
                evaluate::compare(op, number(left)?, number(right)?)?.into(),
            ))
        };
        match (with_zero_or_nan(0.0), with_zero_or_nan(f64::NAN)) {
            (Some(zero), Some(nan)) if zero == nan => zero,
            _ => Unknown,
        }
    }

    pub fn not(self) -> Self {
        match self {
            Number(truth) => Number(1.0 - truth),
            _ => Unknown,
        }
    }

    pub fn math(function: MathFunction, arguments: &[Self]) -> Self {
        use MathFunction::{Abs, Clamp, Floor, Max, Min, Mix, SmoothStep, Step};
        let numbers = [0, 1, 2].map(|index| match arguments.get(index) {
            Some(&Number(number)) => Some(number),
            Some(_) => None,
            None => Some(0.0),
        });
        match (function, arguments, numbers) {
            // Only results that a GPU gets exactly are trusted.
            (Abs | Min | Max | Clamp | Step, _, [Some(a), Some(b), Some(c)]) => {
                evaluate::componentwise(function).map_or(Unknown, |apply| Number(apply(a, b, c)))
            }
            (Abs | Min | Max, ..) if arguments.iter().all(|fact| fact.is_clear()) => ZeroOrNan,
            // A GPU clamps NaN to the lower bound.
            (Clamp, &[ZeroOrNan, Number(0.0), Number(0.0..)], _) => ZeroOrNan,
            (SmoothStep, _, [Some(low), Some(high), Some(x)]) if x <= low && low < high => {
                Number(0.0)
            }
            (Mix, &[from, to, weight], _)
                if from.is_clear() && (to.is_clear() || weight.is_clear()) =>
            {
                ZeroOrNan
            }
            (Floor, &[Position(axis)], _) => Texel(axis),
            _ => Unknown,
        }
    }

    pub fn convert(self, to: Scalar) -> Self {
        match (self, to) {
            (Number(0.0 | 1.0), _) => self,
            (_, Scalar::Bool) => Unknown,
            (Size(_) | Texel(_), _) => self,
            (Position(axis), _) => Texel(axis),
            _ => Unknown,
        }
    }
}
