//! Draws spritefx effects with wgpu. Programs name the `spritefx` crate, which re-exports this one.
//!
//! This is middleware: the program owns the device, the pass and the submit. In each frame,
//! `prepare` records uploads into the program's encoder, and `render` records a draw into its pass.

// Each group of modules uses only the groups above it.
mod error;
mod target;
mod view;

mod device;

mod pipeline;
mod upload;

mod context;

mod attachments;
mod scratch;
mod texture;

mod material;

mod pass;
mod sprite;

mod layer;
mod tools;
mod warm_up;

#[cfg(feature = "sheets")]
mod sheet;

pub use context::{Context, HiddenPixels};
pub use error::Error;
pub use layer::Layer;
pub use material::Dynamic;
pub use pass::FullscreenPass;
#[cfg(feature = "sheets")]
pub use sheet::{Animation, Sheet, SheetError, SheetFile, SheetFrame};
pub use sprite::{Sprite, SpriteBatch, SpriteList, SpriteMaterial, Updates};
pub use target::{Blend, ColorSpace, Target};
pub use texture::{Alpha, Fill, Packing, Region, Rotation, Slices, Texture, TextureOptions};
#[cfg(feature = "headless")]
pub use tools::headless;
#[cfg(feature = "egui")]
pub use tools::inspector::{inspect, inspect_values};
#[cfg(feature = "hot-reload")]
pub use tools::reload::{ReloadError, Reloader, Watcher};
pub use view::{Camera, Frame, Mouse, YAxis};
pub use warm_up::{WarmPipelines, WarmUp};
pub use wgpu;
