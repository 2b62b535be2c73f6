//! Annotated GLSL effects as typed Rust structs, drawn with wgpu on sprites or full screen.
//!
//! ```
//! use spritefx::ShaderEffect;
//!
//! #[derive(ShaderEffect)]
//! #[shader(path = "dissolve")] // a file beside Cargo.toml, or an effect of the library
//! struct Dissolve;
//!
//! let params = DissolveParams::default().with_amount(7.0).with_edge_color([0.2, 0.6, 1.0]);
//! assert_eq!(params.amount(), *DissolveParams::AMOUNT_RANGE.end());
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `runtime` (default) | `SpriteBatch` and `FullscreenPass`, and with them wgpu 30 |
//! | `effects` | The library's effects as ready types, in `effects` |
//! | `sheets` | `Sheet`, which loads the JSON of Aseprite and TexturePacker |
//! | `serde` | Presets: parameters save and load by name |
//! | `egui` | `inspect`, which shows a control for each parameter |
//! | `hot-reload` | `Reloader`, and with it the compiler |
//! | `compiler` | `compiler::compile`, for effects that arrive at run time |
//! | `wgsl` | Effects may be written in WGSL, for the derive and the compiler |
//! | `headless` | A device and a canvas with no window, for tests and tools |
//!
//! The manual is in the package's `docs` folder.

extern crate self as spritefx;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "effects")]
pub mod effects;

#[cfg(feature = "compiler")]
pub use spritefx_core::compiler;
#[cfg(feature = "serde")]
pub use spritefx_core::preset;
pub use spritefx_core::{
    Effect, Filter, Param, ParamError, Parameters, ShaderEffect, Values, Wrap, abi as layout,
};
pub use spritefx_macros::ShaderEffect;
#[cfg(feature = "runtime")]
pub use spritefx_runtime::*;

/// The parts of an [`Effect`], for tools and for drawing without the runtime.
pub mod describe {
    pub use spritefx_core::{
        Buffer, BufferFormat, Choice, Dependence, Description, Dimension, Field, FieldKind, Input,
        PaddingOp, ParamType, Pass, Scalar, ScratchInputs, ScratchRead, ScratchResult, ScratchWork,
        Shader, SizeOp, Source, TextureSlot,
    };
}

/// Compiles the Rust snippets of the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/first-effect.md")]
#[doc = include_str!("../docs/annotations.md")]
#[doc = include_str!("../docs/sprites-and-stacks.md")]
#[doc = include_str!("../docs/batches-and-lists.md")]
#[doc = include_str!("../docs/placing-sprites.md")]
#[doc = include_str!("../docs/sheets.md")]
#[doc = include_str!("../docs/mixed-effects.md")]
#[doc = include_str!("../docs/layers.md")]
#[doc = include_str!("../docs/backdrop.md")]
#[doc = include_str!("../docs/godot.md")]
#[doc = include_str!("../docs/warming-up.md")]
#[doc = include_str!("../docs/without-the-runtime.md")]
struct Manual;
