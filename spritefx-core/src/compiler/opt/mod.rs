//! Passes on a linked module, glue included. Each keeps the picture.

mod guard;
mod hoist;
mod slots;

use super::ir;
use super::link::Linked;

/// Guards come last, so that no later change can undo what they promise.
pub fn optimize(linked: &mut Linked, optimize: bool) {
    if optimize && !linked.per_sprite.is_empty() {
        hoist::hoist(linked);
        ir::after_pass("hoisting", &linked.module);
    }
    guard::guard(&mut linked.module);
    ir::after_pass("guarding", &linked.module);
}
