//! Keeps expressions to the forms that every back end takes, and computes in the same way.

use super::builder::Builder;
use super::shape::Shape;
use super::visit::{Value, each_operand, each_operand_mut};
use crate::Scalar;
use naga::BinaryOperator::{
    Add, And, Divide, Equal, InclusiveOr, Modulo, Multiply, ShiftLeft, ShiftRight, Subtract,
};
use naga::proc::TypeResolution;
use naga::{BinaryOperator, Expression, MathFunction};

/// The widths of the groups that a word's bits are paired in, each with the mask of the lower ones.
const BIT_GROUPS: [(u32, u32); 5] = [
    (1, 0x5555_5555),
    (2, 0x3333_3333),
    (4, 0x0f0f_0f0f),
    (8, 0x00ff_00ff),
    (16, 0x0000_ffff),
];

impl Builder<'_> {
    /// Adds an expression whose value is not known.
    pub(super) fn append_portable(
        &mut self,
        mut expression: Expression,
        ty: TypeResolution,
    ) -> Value {
        match expression {
            Expression::Binary {
                op: Modulo,
                left,
                right,
            } if self.shape(left).scalar == Scalar::Int => {
                return self.signed_remainder(left, right);
            }
            Expression::Select {
                condition,
                accept,
                reject,
            } if self.shape(condition).rows > 1 && self.shape(accept).scalar != Scalar::Float => {
                return self.select_each(condition, accept, reject);
            }
            Expression::Math {
                fun: MathFunction::SmoothStep,
                arg,
                arg1: Some(high),
                arg2: Some(x),
                ..
            } if !self.is_ordered(arg, high) => {
                return self.smoothstep(arg, high, x);
            }
            Expression::Math {
                fun: fun @ (MathFunction::CountOneBits | MathFunction::ReverseBits),
                arg,
                ..
            } => {
                return self.by_bit_groups(fun, arg);
            }
            Expression::Binary {
                op: Divide,
                left,
                right,
            } if self.shape(left).scalar == Scalar::Float => {
                if let Some(inverse) = self.infinite_inverse(right) {
                    return self.binary(Multiply, left, inverse);
                }
            }
            Expression::Binary {
                op: Multiply,
                ref mut left,
                ref mut right,
            } if self.shape(*left).scalar == Scalar::Float => {
                self.keep_infinity(left, right);
                self.keep_infinity(right, left);
            }
            _ => self.avoid_constant_errors(&mut expression),
        }
        self.append(expression, ty)
    }

    /// WGSL refuses some constant operands, where GLSL only leaves the result undefined.
    fn avoid_constant_errors(&mut self, expression: &mut Expression) {
        match expression {
            Expression::Compose { .. } | Expression::Splat { .. } => {}
            Expression::Binary {
                op: Divide | Modulo,
                right,
                ..
            } => {
                let has_zero = self.known(*right).is_some_and(|words| words.contains(&0));
                if has_zero {
                    *right = self.at_run_time(*right);
                }
            }
            Expression::Binary {
                op: ShiftLeft | ShiftRight,
                right,
                ..
            } => {
                let amounts = self.known(*right).unwrap_or_default();
                if amounts.iter().any(|&amount| amount >= u32::BITS) {
                    *right = self.binary_with(Modulo, *right, u32::BITS.into());
                }
            }
            Expression::Math {
                fun: MathFunction::Clamp,
                arg1: Some(low),
                arg2: Some(high),
                ..
            } => {
                if self.traits[high.index()].is_constant && !self.is_ordered(*low, *high) {
                    *low = self.at_run_time(*low);
                }
            }
            // What the builder could not fold, WGSL would try to, and might find out of range.
            _ => {
                let mut is_constant = true;
                each_operand(expression, |operand| {
                    is_constant &= self.traits[operand.index()].is_constant
                });
                if is_constant {
                    each_operand_mut(expression, |operand| *operand = self.at_run_time(*operand));
                }
            }
        }
    }

    /// One over a constant that has a zero in it. Mesa's software driver gives any value at all for
    /// a division by that, though it divides rightly by a variable.
    fn infinite_inverse(&mut self, divisor: Value) -> Option<Value> {
        let inverse = |&word: &u32| f32::from_bits(word).recip();
        let known = self.known(divisor)?;
        if !known.iter().map(inverse).any(f32::is_infinite) {
            return None;
        }
        let words: Vec<u32> = known.iter().map(inverse).map(f32::to_bits).collect();
        Some(self.constant(self.shape(divisor), &words))
    }

    /// Where a `constant` makes a product infinite, only the sign of the `other` operand counts.
    /// Saying so keeps a driver from multiplying out `(a - b) / 0.0` to NaN.
    fn keep_infinity(&mut self, other: &mut Value, constant: &mut Value) {
        let is_extreme = |&word: &u32| f32::from_bits(word).is_infinite();
        let Some(words) = self
            .known(*constant)
            .filter(|words| words.iter().any(is_extreme))
        else {
            return;
        };
        let mask: Vec<u32> = words.iter().map(|word| is_extreme(word).into()).collect();
        if self.shape(*other).columns == 1 && self.shape(*constant).columns == 1 {
            let rows = mask.len() as u8;
            let whole = self.spread(*other, rows);
            let sign = self.math(MathFunction::Sign, &[whole]);
            let mask = self.constant(Shape::vector(Scalar::Bool, rows), &mask);
            *other = self.select(mask, sign, whole);
            *constant = self.at_run_time(*constant);
        }
    }

    /// Whether each component of `low` is known to be less than that of `high`.
    fn is_ordered(&self, low: Value, high: Value) -> bool {
        let scalar = self.shape(low).scalar;
        let (Some(low), Some(high)) = (self.known(low), self.known(high)) else {
            return false;
        };
        low.iter()
            .zip(high)
            .all(|(&low, &high)| scalar.decode(low) < scalar.decode(high))
    }

    /// OpenGL and Direct3D leave `%` undefined for negative numbers. This has the sign of `left`.
    fn signed_remainder(&mut self, left: Value, right: Value) -> Value {
        let quotient = self.binary(Divide, left, right);
        let multiple = self.binary(Multiply, quotient, right);
        let remainder = self.binary(Subtract, left, multiple);
        let is_by_zero = self.binary_with(Equal, right, 0.0);
        let zero = self.filled(self.shape(remainder), 0.0);
        self.select(is_by_zero, zero, remainder)
    }

    /// GLSL ES 3.00 can choose between the components of two vectors only if they are floats.
    fn select_each(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        let shape = self.shape(accept);
        let choose = |index: u8| {
            let [condition, accept, reject] =
                [condition, accept, reject].map(|vector| self.part(vector, index.into()));
            self.select(condition, accept, reject)
        };
        let components = (0..shape.rows).map(choose).collect();
        self.compose_shape(shape, components)
    }

    /// `smoothstep` is undefined unless its edges rise. Authors mean a falling curve by reversed
    /// edges, and a step by equal ones.
    fn smoothstep(&mut self, low: Value, high: Value, x: Value) -> Value {
        let width = self.binary(Subtract, high, low);
        let offset = self.binary(Subtract, x, low);
        let ratio = self.binary(Divide, offset, width);
        let ramp = self.clamp(ratio, 0.0, 1.0);
        let step = self.math(MathFunction::Step, &[low, x]);
        let is_sharp = self.binary(Equal, low, high);
        let t = self.select(is_sharp, step, ramp);
        let slope = self.binary_with(Multiply, t, -2.0);
        let factor = self.binary_with(Add, slope, 3.0);
        let square = self.binary(Multiply, t, t);
        self.binary(Multiply, square, factor)
    }

    /// GLSL ES 3.00 cannot count or reverse bits. Both go by adding or swapping ever wider groups.
    fn by_bit_groups(&mut self, function: MathFunction, value: Value) -> Value {
        let Shape { scalar, .. } = self.shape(value);
        let mut bits = self.bitcast(value, Scalar::Uint);
        for (width, mask) in BIT_GROUPS {
            let mut with = |op: BinaryOperator, left: Value, number: u32| {
                self.binary_with(op, left, number.into())
            };
            let lower = with(And, bits, mask);
            let shifted = with(ShiftRight, bits, width);
            let upper = with(And, shifted, mask);
            bits = if function == MathFunction::CountOneBits {
                self.binary(Add, lower, upper)
            } else {
                let raised = with(ShiftLeft, lower, width);
                self.binary(InclusiveOr, raised, upper)
            };
        }
        self.bitcast(bits, scalar)
    }
}
