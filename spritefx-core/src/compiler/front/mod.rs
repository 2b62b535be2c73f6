//! The front end: text in; IR and an interface out.

pub mod annotation;
pub mod bind;
pub mod dialect;
pub mod glsl;
pub mod input;
pub mod interface;
pub mod names;
pub mod padding;
pub mod unit;
