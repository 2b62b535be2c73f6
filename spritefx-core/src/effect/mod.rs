//! What the compiler says about an effect. Every list is a `Cow`: the derive borrows constants,
//! and hot reload owns what it has just compiled.

pub mod blend;
pub mod buffer;
pub mod description;
pub mod field;
pub mod mixture;
pub mod padding;
#[cfg(feature = "serde")]
pub mod preset;
pub mod scratch;
pub mod texture;
pub mod typed;
pub mod values;
