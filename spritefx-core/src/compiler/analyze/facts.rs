//! What is known of one scalar, and how arithmetic carries that knowledge.

use crate::Scalar;
use crate::compiler::front::glsl::tree::BinaryOp;
use naga::MathFunction;

/// The number in a variant is the axis: 0 for x, 1 for y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Unknown,
    Number(f64),
    /// The pixel's position.
    Position(u8),
    /// The position, rounded down.
    Texel(u8),
    /// The position over the size.
    Uv(u8),
    Size(u8),
    /// One over the size.
    Reciprocal(u8),
}

use Fact::*;

impl Fact {
    pub fn join(self, other: Self) -> Self {
        if self == other { self } else { Unknown }
    }

    /// Zero times an unknown counts as zero: were the unknown infinite, GLSL would leave the
    /// colour undefined.
    pub fn binary(op: BinaryOp, scalar: Scalar, left: Self, right: Self) -> Self {
        let is_float = scalar == Scalar::Float;
        match (op, left, right) {
            (_, Number(left), Number(right)) if op.is_comparison() => {
                Number(op.compare(left, right).into())
            }
            (BinaryOp::Multiply, Number(0.0), _) | (BinaryOp::Multiply, _, Number(0.0)) => {
                Number(0.0)
            }
            (BinaryOp::Multiply, Number(1.0), kept) | (BinaryOp::Add, Number(0.0), kept) => kept,
            (BinaryOp::Multiply | BinaryOp::Divide, kept, Number(1.0))
            | (BinaryOp::Add | BinaryOp::Subtract, kept, Number(0.0)) => kept,
            _ if !is_float => Unknown,
            (BinaryOp::Divide, Position(a), Size(b)) if a == b => Uv(a),
            (BinaryOp::Divide, Number(1.0), Size(axis)) => Reciprocal(axis),
            (BinaryOp::Multiply, Position(a), Reciprocal(b))
            | (BinaryOp::Multiply, Reciprocal(a), Position(b))
                if a == b =>
            {
                Uv(a)
            }
            (BinaryOp::Multiply, Uv(a), Size(b)) | (BinaryOp::Multiply, Size(a), Uv(b))
                if a == b =>
            {
                Position(a)
            }
            _ => Unknown,
        }
    }

    pub fn math(
        function: MathFunction,
        value: fn(f64, f64, f64) -> f64,
        arguments: &[Self],
    ) -> Self {
        let number = |index: usize| match arguments.get(index) {
            Some(&Number(number)) => Some(number),
            Some(_) => None,
            None => Some(0.0),
        };
        match (function, arguments, [0, 1, 2].map(number)) {
            // Only results that a GPU gets exactly are trusted.
            (
                MathFunction::Abs
                | MathFunction::Min
                | MathFunction::Max
                | MathFunction::Clamp
                | MathFunction::Step,
                _,
                [Some(a), Some(b), Some(c)],
            ) => Number(value(a, b, c)),
            (MathFunction::SmoothStep, _, [Some(low), Some(high), Some(x)])
                if x <= low && low < high =>
            {
                Number(0.0)
            }
            (
                MathFunction::Mix,
                &[kept, _, Number(0.0)] | &[kept @ Number(0.0), Number(0.0), _],
                _,
            ) => kept,
            (MathFunction::Floor, &[Position(axis)], _) => Texel(axis),
            _ => Unknown,
        }
    }

    pub fn convert(self, from: Scalar, to: Scalar) -> Self {
        match (self, to) {
            _ if from == to => self,
            (Number(0.0 | 1.0), _) => self,
            (_, Scalar::Bool) => Unknown,
            (Size(_) | Texel(_), _) => self,
            (Position(axis), _) => Texel(axis),
            _ => Unknown,
        }
    }
}
