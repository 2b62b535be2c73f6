//! Draws spritefx effects with wgpu. Programs name the `spritefx` crate, which re-exports this one.
//!
//! This is middleware: the program owns the device, the pass and the submit. In each frame,
//! `prepare` records uploads into the program's encoder, and `render` records a draw into its pass.

mod batch;
mod buffers;
mod context;
mod error;
mod frame;
mod fullscreen;
mod instances;
mod material;
mod pipeline;
mod regions;
mod sprite;
mod staging;
mod target;
mod texture;
mod tools;

pub use batch::SpriteBatch;
pub use context::Context;
pub use error::Error;
pub use frame::{Camera, Frame, Mouse, YAxis};
pub use fullscreen::FullscreenPass;
pub use regions::Region;
pub use sprite::Sprite;
pub use target::{Blend, ColorSpace, Target};
pub use texture::{Alpha, Texture, TextureOptions};
#[cfg(feature = "headless")]
pub use tools::headless;
#[cfg(feature = "egui")]
pub use tools::inspector::{inspect, inspect_values};
#[cfg(feature = "hot-reload")]
pub use tools::reload::{ReloadError, Reloader, Watcher};
pub use wgpu;

/// Stands for the effect's type in a [`SpriteBatch`] or [`FullscreenPass`] whose effect was
/// compiled at run time, and whose parameters are [`spritefx_core::Values`].
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}
