//! Arithmetic on constants. Where GLSL leaves a result undefined, this gives what WGSL gives at
//! run time.

use super::visit::Words;
use crate::Scalar;
use naga::{BinaryOperator, MathFunction, UnaryOperator};

/// A constant scalar, vector or matrix. A matrix is stored column by column.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub scalar: Scalar,
    pub columns: u8,
    pub words: &'a [u32],
}

impl Operand<'_> {
    /// A component. A scalar stands for each of a vector's.
    fn word(self, index: usize) -> u32 {
        self.words[index % self.words.len()]
    }

    fn numbers(self) -> Vec<f64> {
        self.words
            .iter()
            .map(|&word| self.scalar.decode(word))
            .collect()
    }
}

pub fn unary(op: UnaryOperator, operand: Operand<'_>) -> Words {
    let apply = |&word: &u32| match op {
        UnaryOperator::Negate if operand.scalar == Scalar::Float => {
            (-f32::from_bits(word)).to_bits()
        }
        UnaryOperator::Negate => word.wrapping_neg(),
        UnaryOperator::LogicalNot => word ^ 1,
        UnaryOperator::BitwiseNot => !word,
    };
    operand.words.iter().map(apply).collect()
}

/// The result of `op`, if it is a comparison.
pub fn compare(op: BinaryOperator, left: f64, right: f64) -> Option<bool> {
    Some(match op {
        BinaryOperator::Equal => left == right,
        BinaryOperator::NotEqual => left != right,
        BinaryOperator::Less => left < right,
        BinaryOperator::LessEqual => left <= right,
        BinaryOperator::Greater => left > right,
        BinaryOperator::GreaterEqual => left >= right,
        _ => return None,
    })
}

pub fn binary(op: BinaryOperator, left: Operand<'_>, right: Operand<'_>) -> Words {
    let has_matrix = left.columns > 1 || right.columns > 1;
    let has_scalar = left.words.len() == 1 || right.words.len() == 1;
    if op == BinaryOperator::Multiply && has_matrix && !has_scalar {
        return matrix_product(left, right);
    }
    (0..left.words.len().max(right.words.len()))
        .map(|index| scalar_binary(op, left.scalar, left.word(index), right.word(index)))
        .collect()
}

fn scalar_binary(op: BinaryOperator, scalar: Scalar, left: u32, right: u32) -> u32 {
    use BinaryOperator::*;
    if let Some(holds) = compare(op, scalar.decode(left), scalar.decode(right)) {
        return holds.into();
    }
    if scalar == Scalar::Float {
        let left = f32::from_bits(left);
        let right = f32::from_bits(right);
        let result = match op {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide => left / right,
            _ => left % right,
        };
        return result.to_bits();
    }
    let wide_left = scalar.decode(left) as i64;
    let wide_right = scalar.decode(right) as i64;
    match op {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide => wide_left.checked_div(wide_right).unwrap_or(wide_left) as u32,
        Modulo => wide_left.checked_rem(wide_right).unwrap_or(0) as u32,
        ShiftLeft => left.wrapping_shl(right),
        ShiftRight => (wide_left >> (right % u32::BITS)) as u32,
        And | LogicalAnd => left & right,
        InclusiveOr | LogicalOr => left | right,
        _ => left ^ right,
    }
}

fn matrix_product(left: Operand<'_>, right: Operand<'_>) -> Words {
    // A vector on the left is a matrix with one row.
    let inner = right.words.len() / usize::from(right.columns);
    let rows = left.words.len() / inner;
    let entry = |index: usize| {
        let term = |k: usize| {
            f32::from_bits(left.words[k * rows + index % rows])
                * f32::from_bits(right.words[index / rows * inner + k])
        };
        (0..inner).map(term).sum::<f32>().to_bits()
    };
    (0..rows * usize::from(right.columns)).map(entry).collect()
}

pub fn convert(word: u32, from: Scalar, to: Scalar) -> u32 {
    match (from, to) {
        (Scalar::Int, Scalar::Uint) | (Scalar::Uint, Scalar::Int) => word,
        _ if from == to => word,
        // A negative float wraps, as it does in the browsers' own constant folding.
        (Scalar::Float, Scalar::Uint) if from.decode(word) < 0.0 => {
            convert(word, from, Scalar::Int)
        }
        (Scalar::Float, Scalar::Int | Scalar::Uint) => to.encode(from.decode(word).trunc()),
        _ => to.encode(from.decode(word)),
    }
}

fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    if low == high {
        return f64::from(x >= low);
    }
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A function that works on each component, as a function of up to three numbers.
pub fn componentwise(function: MathFunction) -> Option<fn(f64, f64, f64) -> f64> {
    use MathFunction::*;
    Some(match function {
        Radians => |x, _, _| x.to_radians(),
        Degrees => |x, _, _| x.to_degrees(),
        Sin => |x, _, _| x.sin(),
        Cos => |x, _, _| x.cos(),
        Tan => |x, _, _| x.tan(),
        Asin => |x, _, _| x.asin(),
        Acos => |x, _, _| x.acos(),
        Atan => |x, _, _| x.atan(),
        Atan2 => |y, x, _| y.atan2(x),
        Sinh => |x, _, _| x.sinh(),
        Cosh => |x, _, _| x.cosh(),
        Tanh => |x, _, _| x.tanh(),
        Asinh => |x, _, _| x.asinh(),
        Acosh => |x, _, _| x.acosh(),
        Atanh => |x, _, _| x.atanh(),
        Pow => |x, y, _| x.powf(y),
        Exp => |x, _, _| x.exp(),
        Log => |x, _, _| x.ln(),
        Exp2 => |x, _, _| x.exp2(),
        Log2 => |x, _, _| x.log2(),
        Sqrt => |x, _, _| x.sqrt(),
        InverseSqrt => |x, _, _| x.sqrt().recip(),
        Abs => |x, _, _| x.abs(),
        Sign => |x, _, _| f64::from(x > 0.0) - f64::from(x < 0.0),
        Floor => |x, _, _| x.floor(),
        Trunc => |x, _, _| x.trunc(),
        Round => |x, _, _| x.round_ties_even(),
        Ceil => |x, _, _| x.ceil(),
        Fract => |x, _, _| x - x.floor(),
        Min => |x, y, _| x.min(y),
        Max => |x, y, _| x.max(y),
        Clamp => |x, low, high| x.max(low).min(high),
        Mix => |x, y, t| x * (1.0 - t) + y * t,
        Step => |edge, x, _| f64::from(x >= edge),
        SmoothStep => smoothstep,
        CountOneBits => |x, _, _| (x as i64 as u32).count_ones().into(),
        ReverseBits => |x, _, _| (x as i64 as u32).reverse_bits().into(),
        _ => return None,
    })
}

pub fn is_componentwise(function: MathFunction) -> bool {
    componentwise(function).is_some()
}

/// The value of a built-in function, if this knows it.
pub fn math(function: MathFunction, arguments: &[Operand<'_>]) -> Option<Words> {
    let first = arguments[0];
    let Some(apply) = componentwise(function) else {
        return packing(function, first).or_else(|| geometry(function, arguments));
    };
    let component = |index: usize| {
        let [a, b, c] = [0, 1, 2].map(|position| {
            let argument = arguments.get(position);
            argument.map_or(0.0, |argument| argument.scalar.decode(argument.word(index)))
        });
        match first.scalar {
            Scalar::Float => Scalar::Float.encode(apply(a, b, c)),
            _ => apply(a, b, c) as i64 as u32,
        }
    };
    Some((0..first.words.len()).map(component).collect())
}

fn packing(function: MathFunction, operand: Operand<'_>) -> Option<Words> {
    let pack = |half: fn(f32) -> u16| {
        let [low, high] = [0, 1].map(|index| u32::from(half(f32::from_bits(operand.word(index)))));
        Some([low | high << 16].into())
    };
    let unpack = |number: fn(u16) -> f32| {
        Some(
            [0, 16]
                .map(|shift| number((operand.word(0) >> shift) as u16).to_bits())
                .into(),
        )
    };
    match function {
        MathFunction::Pack2x16snorm => {
            pack(|x| ((x.clamp(-1.0, 1.0) * 32_767.0).round_ties_even() as i16).cast_unsigned())
        }
        MathFunction::Pack2x16unorm => pack(|x| (x * 65_535.0).round_ties_even() as u16),
        MathFunction::Pack2x16float => pack(|x| half::f16::from_f32(x).to_bits()),
        MathFunction::Unpack2x16snorm => {
            unpack(|bits| (f32::from(bits.cast_signed()) / 32_767.0).max(-1.0))
        }
        MathFunction::Unpack2x16unorm => unpack(|bits| f32::from(bits) / 65_535.0),
        MathFunction::Unpack2x16float => unpack(|bits| half::f16::from_bits(bits).to_f32()),
        _ => None,
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

/// `left` times `left_scale`, plus `right` times `right_scale`.
fn combine(left: &[f64], left_scale: f64, right: &[f64], right_scale: f64) -> Vec<f64> {
    let pairs = left.iter().zip(right);
    pairs
        .map(|(left, right)| left * left_scale + right * right_scale)
        .collect()
}

fn determinant(matrix: &[f64], size: usize) -> f64 {
    if size == 1 {
        return matrix[0];
    }
    let term = |row: usize| {
        let kept = (size..size * size).filter(|index| index % size != row);
        let minor: Vec<f64> = kept.map(|index| matrix[index]).collect();
        matrix[row] * determinant(&minor, size - 1) * if row.is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    (0..size).map(term).sum()
}

/// The functions of whole vectors and matrices of floats.
fn geometry(function: MathFunction, arguments: &[Operand<'_>]) -> Option<Words> {
    if arguments[0].scalar != Scalar::Float {
        return None;
    }
    let columns = usize::from(arguments[0].columns);
    let numbers: Vec<Vec<f64>> = arguments
        .iter()
        .map(|argument| argument.numbers())
        .collect();
    let length = |vector: &[f64]| dot(vector, vector).sqrt();
    let scaled = |vector: &[f64], scale: f64| vector.iter().map(|part| part * scale).collect();
    let result: Vec<f64> = match (function, &numbers[..]) {
        (MathFunction::Dot, [a, b]) => vec![dot(a, b)],
        (MathFunction::Length, [a]) => vec![length(a)],
        (MathFunction::Distance, [a, b]) => vec![length(&combine(a, 1.0, b, -1.0))],
        (MathFunction::Normalize, [a]) => scaled(a, length(a).recip()),
        (MathFunction::Cross, [a, b]) => {
            let pairs = [(1, 2), (2, 0), (0, 1)];
            pairs.map(|(i, j)| a[i] * b[j] - b[i] * a[j]).into()
        }
        (MathFunction::FaceForward, [normal, incident, reference]) => scaled(
            normal,
            if dot(reference, incident) < 0.0 {
                1.0
            } else {
                -1.0
            },
        ),
        (MathFunction::Reflect, [incident, normal]) => {
            combine(incident, 1.0, normal, -2.0 * dot(normal, incident))
        }
        (MathFunction::Refract, [incident, normal, ratio]) => {
            let cosine = dot(normal, incident);
            let square = 1.0 - ratio[0] * ratio[0] * (1.0 - cosine * cosine);
            if square < 0.0 {
                vec![0.0; incident.len()]
            } else {
                combine(
                    incident,
                    ratio[0],
                    normal,
                    -ratio[0] * cosine - square.sqrt(),
                )
            }
        }
        (MathFunction::Transpose, [matrix]) => {
            let rows = matrix.len() / columns;
            let entry = |index: usize| matrix[index % columns * rows + index / columns];
            (0..matrix.len()).map(entry).collect()
        }
        (MathFunction::Determinant, [matrix]) => vec![determinant(matrix, columns)],
        _ => return None,
    };
    Some(
        result
            .into_iter()
            .map(|number| Scalar::Float.encode(number))
            .collect(),
    )
}
