//! An upper bound on a sprite's padding, which a program can work out without the compiler.
//!
//! It is computed on ranges of numbers. So it holds however a GPU rounds, and whatever part of a
//! `@padding` has no operation here.

use crate::abi::MAX_PADDING;

/// The most values in the formula of one stage.
pub const MAX_VALUES: usize = 128;
/// A GPU's result is within this share of the exact one.
const ROUNDING: f32 = 1e-5;

/// One step of a formula for the padding. Each but the last two adds a value to those of its
/// stage, and an operand is the index of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PaddingOp {
    /// Any number.
    Unknown,
    /// The `f32` with these bits.
    Number(u32),
    /// This word of the uniform struct, as an `f32`.
    Float(u32),
    /// This word of the uniform struct, as an integer. A negative one is unknown.
    Whole(u32),
    /// The frame's width (0) or height (1).
    Size(u32),
    /// `-a`.
    Negate(u32),
    /// `a + b`.
    Add(u32, u32),
    /// `a * b`.
    Multiply(u32, u32),
    /// `1 / a`.
    Reciprocal(u32),
    /// The larger of two.
    Max(u32, u32),
    /// Rounds down.
    Floor(u32),
    /// The square root.
    Sqrt(u32),
    /// `a` to the power `b`.
    Power(u32, u32),
    /// Any number from one to the other.
    Between(u32, u32),
    /// An integer, which is unknown if it may be negative or have overflowed.
    Unwrapped(u32),
    /// Skips the stage unless this word of the uniform struct has this value.
    OnlyIf(u32, u32),
    /// Ends a stage, which adds these values to the padding in x and y.
    Stage(u32, u32),
}

/// The least and the greatest that a value may be.
type Range = [f32; 2];

const UNKNOWN: Range = [f32::NEG_INFINITY, f32::INFINITY];

/// Works out a formula for the padding, to which each stage adds whole texels.
pub fn max_padding(formula: &[PaddingOp], words: &[u32], size: [u32; 2]) -> [f32; 2] {
    upper_bound(formula, words, size, f32::ceil)
}

/// Works out a formula. `round` is applied to what each stage adds.
pub fn upper_bound(
    formula: &[PaddingOp],
    words: &[u32],
    size: [u32; 2],
    round: impl Fn(f32) -> f32,
) -> [f32; 2] {
    let mut padding = [0.0; 2];
    let mut values = [[0.0; 2]; MAX_VALUES];
    let mut count = 0;
    let mut is_skipped = false;
    for &op in formula {
        match op {
            PaddingOp::Stage(x, y) => {
                if !is_skipped {
                    for (sum, value) in padding.iter_mut().zip([x, y]) {
                        let [_, high] = get(&values[..count], value);
                        *sum += round(high.clamp(0.0, MAX_PADDING as f32));
                    }
                }
                count = 0;
                is_skipped = false;
            }
            _ if is_skipped || count == MAX_VALUES => {}
            PaddingOp::OnlyIf(word, value) => {
                is_skipped = words.get(word as usize) != Some(&value);
            }
            _ => {
                let range = evaluate(op, &values[..count], words, size);
                values[count] = range.filter(is_finite).unwrap_or(UNKNOWN);
                count += 1;
            }
        }
    }
    padding
}

fn is_finite(range: &Range) -> bool {
    range[0].is_finite() && range[1].is_finite()
}

fn get(values: &[Range], index: u32) -> Range {
    values.get(index as usize).copied().unwrap_or(UNKNOWN)
}

/// `None` is any number, as is any result of one.
fn evaluate(op: PaddingOp, values: &[Range], words: &[u32], size: [u32; 2]) -> Option<Range> {
    let at = |index: u32| Some(get(values, index)).filter(is_finite);
    let word = |index: u32| words.get(index as usize).copied();
    let rounded = |[low, high]: Range| [low - low.abs() * ROUNDING, high + high.abs() * ROUNDING];
    let unwrapped = |range: Range| (range[0] >= 0.0 && range[1] < i32::MAX as f32).then_some(range);
    match op {
        PaddingOp::Number(bits) => Some([f32::from_bits(bits); 2]),
        PaddingOp::Float(index) => Some([f32::from_bits(word(index)?); 2]),
        PaddingOp::Whole(index) => unwrapped([word(index)? as f32; 2]),
        PaddingOp::Size(axis) => Some([*size.get(axis as usize)? as f32; 2]),
        PaddingOp::Negate(a) => at(a).map(|[low, high]| [-high, -low]),
        PaddingOp::Add(a, b) => {
            let [a, b] = [at(a)?, at(b)?];
            Some(rounded([a[0] + b[0], a[1] + b[1]]))
        }
        PaddingOp::Multiply(a, b) => {
            let [a, b] = [at(a)?, at(b)?];
            let products = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
            let low = products.into_iter().reduce(f32::min)?;
            Some(rounded([low, products.into_iter().reduce(f32::max)?]))
        }
        PaddingOp::Reciprocal(a) => {
            let [low, high] = at(a)?;
            (low > 0.0 || high < 0.0).then(|| rounded([high.recip(), low.recip()]))
        }
        PaddingOp::Max(a, b) => {
            let [a, b] = [at(a)?, at(b)?];
            Some([a[0].max(b[0]), a[1].max(b[1])])
        }
        PaddingOp::Floor(a) => Some(at(a)?.map(f32::floor)),
        PaddingOp::Sqrt(a) => Some(rounded(at(a)?.map(f32::sqrt))),
        PaddingOp::Power(a, b) => {
            let [a, b] = [at(a).filter(|base| base[0] >= 0.0)?, at(b)?];
            let powers = [
                a[0].powf(b[0]),
                a[0].powf(b[1]),
                a[1].powf(b[0]),
                a[1].powf(b[1]),
            ];
            let low = powers.into_iter().reduce(f32::min)?;
            Some(rounded([low, powers.into_iter().reduce(f32::max)?]))
        }
        PaddingOp::Between(a, b) => {
            let [a, b] = [at(a)?, at(b)?];
            Some([a[0].min(b[0]), a[1].max(b[1])])
        }
        PaddingOp::Unwrapped(a) => unwrapped(at(a)?),
        PaddingOp::Unknown | PaddingOp::OnlyIf(..) | PaddingOp::Stage(..) => None,
    }
}
