//! Drawing over the whole viewport.

mod buffers;
pub mod fullscreen;
