//! What the examples share.
#![allow(dead_code, reason = "each example uses a part")]

mod picture;
pub mod window;

pub use picture::*;
