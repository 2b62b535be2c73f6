//! The IR, at which the front ends, the linker, the optimiser and the back ends meet.
//!
//! It is naga's. Its expressions have no side effects and are computed once, where an `Emit`
//! statement covers them; a function comes after all that it calls. Effects use this much of it:
//!
//! - 32-bit numbers and `bool`, vectors, matrices, structs and arrays of a fixed length;
//! - private and local variables, uniform buffers, overrides, and sampled textures;
//! - arithmetic, derivatives, calls, branches, loops and `Kill`, which a `Return` follows.
//!
//! A local variable gets its first value from a `Store`, or from an initialiser that a copy turns
//! into one. Names are only for people to read. No pass looks at one.
//!
//! A [`Builder`] makes a function, and folds constants as it goes. A pass is a [`Rewrite`]: it
//! copies a function through a builder and changes what it wants to on the way. [`validate`] and
//! [`print`] are naga's validator and WGSL writer.

mod builder;
mod constant;
pub mod evaluate;
mod fold;
mod import;
pub mod loops;
mod operators;
mod portable;
mod rewrite;
mod shape;
mod text;
pub mod visit;

pub use builder::Builder;
pub use constant::{add_table, literal_number};
pub use import::Imports;
pub use rewrite::{Copier, Rewrite, copy_function, import_function, inline, rewrite_in_place};
pub use shape::{
    Shape, add_flags, add_global, add_type, element_count, expression_types, pointee, scalar_count,
    texture_types,
};
#[cfg(feature = "wgsl")]
pub use text::validator;
pub use text::{after_pass, print, validate};
pub use visit::{FunctionId, GlobalId, NO_SPAN, TypeId, Value, Words};
