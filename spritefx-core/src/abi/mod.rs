//! How generated shaders are bound: all that a program needs to draw one without the runtime.
//!
//! This is the one statement of it. The shaders' glue and the runtime's wgpu layouts are both
//! derived from these items.
//!
//! Everything is in bind group 0. A full-screen pass is three vertices with no vertex buffer.
//! `docs/without-the-runtime.md` walks through both ways of drawing.

#[doc(hidden)]
pub mod extended;
mod flags;
mod frame;
pub mod scratch;
pub mod sprite;

pub use flags::{InputFlags, OutputFlags, input, output};
pub use frame::FrameUniform;

/// The name of the vertex entry point.
pub const VERTEX_ENTRY: &str = "vs_main";
/// The name of the fragment entry point.
pub const FRAGMENT_ENTRY: &str = "fs_main";

/// The binding of the [`FrameUniform`].
pub const FRAME_BINDING: u32 = 0;
/// The binding of the parameters' uniform struct.
pub const PARAMS_BINDING: u32 = 1;
/// The binding of a sprite shader's `Rgba32Uint` table of regions.
pub const REGIONS_BINDING: u32 = 2;
/// The regions in each row of that table.
pub const REGIONS_PER_ROW: u32 = 256;
/// The most regions in that table. The bits of an instance's index above these are ignored.
pub const MAX_REGIONS: u32 = 1 << 19;
/// The binding of channel 0's texture. Each texture is followed by its sampler, then the next
/// texture.
pub const FIRST_TEXTURE_BINDING: u32 = 4;

/// The channels: the textures that have fixed bindings.
pub const CHANNELS: u32 = 4;

/// The words of a sprite's instance data that come before its parameters.
pub const SPRITE_WORDS: usize = sprite::PARAMS as usize;
/// The most words of parameters that a sprite can carry: WebGL2 passes 15 vectors to a fragment.
pub const MAX_SPRITE_PARAM_WORDS: usize = 48;
/// The most texels that one stage's padding adds to each side of a sprite.
pub const MAX_PADDING: u32 = 4096;

/// The id of the pipeline-overridable constant that holds the [`OutputFlags`].
pub const OUTPUT_OVERRIDE: u32 = 0;
