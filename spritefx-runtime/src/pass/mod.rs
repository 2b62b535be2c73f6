//! Drawing over the whole viewport, through an effect's buffers.

mod buffer;
mod buffers;
mod draws;
mod fields;
mod fullscreen;

pub use fullscreen::FullscreenPass;
