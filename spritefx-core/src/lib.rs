//! The description of a compiled spritefx effect and, behind the `compiler` feature, the GLSL
//! compiler that makes one. Programs name the `spritefx` crate, which re-exports this one.
//!
//! One [`Effect`] serves the derive, hot reload and the command line. Nothing here names wgpu.

pub mod abi;
#[cfg(feature = "compiler")]
pub mod compiler;
mod effect;
#[doc(hidden)]
pub mod generated;
mod param;

#[doc(hidden)]
pub use bytemuck;
pub use effect::blend::Blend;
pub use effect::buffer::{Buffer, BufferFormat, SizeOp};
pub use effect::description::{Description, Effect, Pass, ScratchResult, ScratchWork, Shader};
pub use effect::field::{Field, FieldKind};
#[doc(hidden)]
pub use effect::mixture;
pub use effect::padding::PaddingOp;
#[cfg(feature = "serde")]
pub use effect::preset;
pub use effect::scratch::{Dependence, ScratchInputs, ScratchRead};
pub use effect::texture::{Dimension, Filter, Input, Source, TextureSlot, Wrap};
pub use effect::typed::{Parameters, Recipe, ShaderEffect};
pub use effect::values::Values;
pub use param::{Choice, Param, ParamError, ParamType, Scalar};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde;
