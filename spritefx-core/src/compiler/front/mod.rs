//! The front end: text in; IR and an interface out.
//!
//! `stack` opens each file, and its `dialect` says what passes it has. `pass` takes each through
//! `glsl` to a typed tree, `bind` decides with its `annotation`s what each uniform is, and
//! `handover` makes that a [`Unit`]. The [`Interface`] gathers the parameters and textures of them
//! all. A file whose `language` is WGSL goes through `wgsl` first.

mod annotation;
mod bind;
mod dialect;
mod field;
mod glsl;
mod handover;
mod input;
mod interface;
mod language;
mod library;
mod motion;
mod names;
mod padding;
mod pass;
mod request;
mod rest;
mod stack;
mod uniform_expression;
mod unit;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use annotation::Origin;
pub use bind::BoundTo;
pub use input::BuiltInput;
pub use interface::{Interface, ParamId};
pub use library::{Library, Resource};
pub use request::ShaderSource;
pub use stack::{Stack, Variant, read};
pub use unit::{Field, Texture, Unit};
