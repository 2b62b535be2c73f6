//! The description of a compiled spritefx effect and, behind the `compiler` feature, the GLSL
//! compiler that makes one. Programs name the `spritefx` crate, which re-exports this one.
//!
//! One [`Effect`] serves the derive, hot reload and the command line. Nothing here names wgpu.

#[cfg(feature = "compiler")]
pub mod compiler;
mod effect;
pub mod layout;
mod param;
#[cfg(feature = "serde")]
pub mod preset;
mod typed;
#[doc(hidden)]
pub mod value;
mod values;

#[doc(hidden)]
pub use bytemuck;
pub use effect::{
    Buffer, BufferFormat, Description, Dimension, Effect, Filter, Input, Pass, Shader, SizeOp,
    Source, TextureSlot, Wrap,
};
pub use param::{Choice, Param, ParamError, ParamType, Scalar};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde;
pub use typed::{Parameters, Recipe, ShaderEffect};
pub use values::Values;
