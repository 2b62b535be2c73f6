//! Branches on what is the same across a sprite. All its pixels go the same way, so derivatives
//! hold in them. They are `if`s, which every back end takes round a derivative.

use crate::compiler::ir::{Builder, Value};
use naga::BinaryOperator;
use std::cell::RefCell;
use std::ops::Range;

/// What `arm` gives for the value of `condition`. If that is known, there is no branch.
pub fn either(
    builder: &mut Builder<'_>,
    condition: Value,
    mut arm: impl FnMut(&mut Builder<'_>, bool) -> Value,
) -> Value {
    if let Some(&[known]) = builder.known(condition) {
        return arm(builder, known != 0);
    }
    let arm = RefCell::new(arm);
    builder.branch(
        condition,
        |builder| arm.borrow_mut()(builder, true),
        |builder| arm.borrow_mut()(builder, false),
    )
}

/// What `arm` gives for `index`, a `u32`. It halves the range, so that the branches are shallow.
/// An index beyond the range counts as its last.
pub fn one_of(
    builder: &mut Builder<'_>,
    index: Value,
    range: Range<usize>,
    arm: &mut dyn FnMut(&mut Builder<'_>, usize) -> Value,
) -> Value {
    if range.len() == 1 {
        return arm(builder, range.start);
    }
    let middle = range.start.midpoint(range.end);
    let is_low = builder.binary_with(BinaryOperator::Less, index, middle as f64);
    either(builder, is_low, |builder, is_low| {
        let half = if is_low {
            range.start..middle
        } else {
            middle..range.end
        };
        one_of(builder, index, half, arm)
    })
}
