//! Draws spritefx effects with wgpu. Programs name the `spritefx` crate, which re-exports this one.
//!
//! This is middleware: the program owns the device, the pass and the submit. In each frame,
//! `prepare` records uploads into the program's encoder, and `render` records a draw into its pass.

mod context;
mod error;
mod material;
mod pass;
mod pipeline;
mod sprite;
mod target;
mod texture;
mod tools;
mod upload;
mod view;

pub use context::Context;
pub use error::Error;
pub use pass::fullscreen::FullscreenPass;
pub use sprite::batch::SpriteBatch;
pub use sprite::instance::Sprite;
pub use target::{Blend, ColorSpace, Target};
pub use texture::regions::Region;
pub use texture::{Alpha, Texture, TextureOptions};
#[cfg(feature = "headless")]
pub use tools::headless;
#[cfg(feature = "egui")]
pub use tools::inspector::{inspect, inspect_values};
#[cfg(feature = "hot-reload")]
pub use tools::reload::{ReloadError, Reloader, Watcher};
pub use view::frame::{Camera, Frame, Mouse, YAxis};
pub use wgpu;

/// Stands for the effect's type in a [`SpriteBatch`] or [`FullscreenPass`] whose effect was
/// compiled at run time, and whose parameters are [`spritefx_core::Values`].
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}
