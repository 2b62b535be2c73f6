//! The off-screen images of an effect with several passes, and their sizes.

use crate::param::Param;
use std::borrow::Cow;

/// An off-screen image, which starts at zero.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buffer {
    /// Whether it carries state from frame to frame. Otherwise it is cleared before each write.
    pub persistent: bool,
    /// Its precision.
    pub format: BufferFormat,
    /// Its width as a formula in postfix order; empty for the viewport's width.
    pub width: Cow<'static, [SizeOp]>,
    /// Its height, likewise.
    pub height: Cow<'static, [SizeOp]>,
}

/// The precision of a [`Buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferFormat {
    /// 8 bits a component, 0..1.
    Unorm8,
    /// 16-bit floats.
    Float16,
    /// 32-bit floats.
    Float32,
}

/// One step of a formula for a buffer's size, run on a stack of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SizeOp {
    /// Pushes a number.
    Number(f32),
    /// Pushes the viewport's width.
    Width,
    /// Pushes the viewport's height.
    Height,
    /// Pushes the value of the parameter with this index.
    Param(u32),
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`.
    Divide,
    /// The smaller of two.
    Min,
    /// The larger of two.
    Max,
    /// `a` to the power `b`.
    Pow,
    /// Rounds down.
    Floor,
    /// The logarithm to base 2.
    Log2,
    /// The sine of radians.
    Sin,
}

impl Buffer {
    /// The buffer's size for a viewport and the uniform words of `params`; at least 1 by 1.
    pub fn size(&self, viewport: [u32; 2], params: &[Param], words: &[u32]) -> [u32; 2] {
        let run = |formula: &[SizeOp], full: u32| {
            let mut stack: Vec<f64> = Vec::new();
            for op in formula {
                let mut binary = |apply: fn(f64, f64) -> f64| {
                    let b = stack.pop().unwrap_or(1.0);
                    let a = stack.pop().unwrap_or(1.0);
                    apply(a, b)
                };
                let value = match *op {
                    SizeOp::Number(number) => number.into(),
                    SizeOp::Width => viewport[0].into(),
                    SizeOp::Height => viewport[1].into(),
                    SizeOp::Param(index) => params[index as usize].number(words, 0),
                    SizeOp::Add => binary(|a, b| a + b),
                    SizeOp::Subtract => binary(|a, b| a - b),
                    SizeOp::Multiply => binary(|a, b| a * b),
                    SizeOp::Divide => binary(|a, b| a / b),
                    SizeOp::Min => binary(f64::min),
                    SizeOp::Max => binary(f64::max),
                    SizeOp::Pow => binary(f64::powf),
                    SizeOp::Floor => stack.pop().unwrap_or(1.0).floor(),
                    SizeOp::Log2 => stack.pop().unwrap_or(1.0).log2(),
                    SizeOp::Sin => stack.pop().unwrap_or(1.0).sin(),
                };
                stack.push(value);
            }
            stack.pop().map_or(full, |size| size as u32).max(1)
        };
        [
            run(&self.width, viewport[0]),
            run(&self.height, viewport[1]),
        ]
    }
}
