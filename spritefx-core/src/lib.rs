//! The description of a compiled spritefx effect and, behind the `compiler` feature, the GLSL
//! compiler that makes one. Programs name the `spritefx` crate, which re-exports this one.
//!
//! One [`Effect`] serves the derive, hot reload and the command line. Nothing here names wgpu.

pub mod abi;
#[cfg(feature = "compiler")]
pub mod compiler;
mod effect;
mod param;

#[doc(hidden)]
pub use bytemuck;
#[cfg(feature = "serde")]
pub use effect::preset;
pub use effect::typed::{Parameters, Recipe, ShaderEffect};
pub use effect::values::Values;
pub use effect::{
    Buffer, BufferFormat, Description, Dimension, Effect, Filter, Input, Pass, Shader, SizeOp,
    Source, TextureSlot, Wrap,
};
#[doc(hidden)]
pub use param::value;
pub use param::{Choice, Param, ParamError, ParamType, Scalar};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde;
