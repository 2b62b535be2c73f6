//! Draws spritefx effects with wgpu. Programs name the `spritefx` crate, which re-exports this one.
//!
//! This is middleware: the program owns the device, the pass and the submit. In each frame,
//! `prepare` records uploads into the program's encoder, and `render` records a draw into its pass.

mod batch;
mod buffers;
mod context;
mod draw;
mod error;
mod frame;
mod fullscreen;
#[cfg(feature = "headless")]
pub mod headless;
#[cfg(feature = "egui")]
mod inspector;
mod instances;
mod pipeline;
mod regions;
#[cfg(feature = "hot-reload")]
mod reload;
mod sprite;
mod staging;
mod target;
mod texture;

pub use batch::SpriteBatch;
pub use context::Context;
pub use error::Error;
pub use frame::{Camera, Frame, Mouse, YAxis};
pub use fullscreen::FullscreenPass;
#[cfg(feature = "egui")]
pub use inspector::{inspect, inspect_values};
pub use regions::Region;
#[cfg(feature = "hot-reload")]
pub use reload::{ReloadError, Reloader, Watcher};
pub use sprite::Sprite;
pub use target::{Blend, ColorSpace, Target};
pub use texture::{Alpha, Texture, TextureOptions};
pub use wgpu;

/// Stands for the effect's type in a [`SpriteBatch`] or [`FullscreenPass`] whose effect was
/// compiled at run time, and whose parameters are [`spritefx_core::Values`].
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}
