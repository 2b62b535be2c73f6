//! Passes from typed tree to typed tree. Each keeps the picture.

mod fold;
mod hoist;
mod loops;
mod samplers;

pub use fold::fold;
pub use hoist::{Room, hoist};
pub use loops::bound_loops;
pub use samplers::resolve_samplers;
