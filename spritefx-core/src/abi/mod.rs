//! How generated shaders are bound: all that a program needs to draw one without the runtime.
//!
//! Everything is in bind group 0. A full-screen pass is three vertices with no vertex buffer.
//! `docs/without-the-runtime.md` walks through both ways of drawing.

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
/// The binding of channel 0's texture. Each texture is followed by its sampler, then the next texture.
pub const FIRST_TEXTURE_BINDING: u32 = 4;

/// The words of a sprite's instance data that come before its parameters.
pub const SPRITE_WORDS: usize = 10;
/// The most words of parameters that a sprite can carry: WebGL2 passes 15 vectors to a fragment.
pub const MAX_SPRITE_PARAM_WORDS: usize = 48;

/// The id of the pipeline-overridable constant that holds the [`output`] flags.
pub const OUTPUT_OVERRIDE: u32 = 0;

/// Flags that say how a shader draws. With none, it writes gamma-encoded colour and alpha 1.
pub mod output {
    /// The target stores linear light: an sRGB or float format.
    pub const LINEAR: u32 = 1;
    /// Writes the effect's alpha.
    pub const ALPHA: u32 = 2;
    /// Clamps colour and alpha to 0..1 and multiplies colour by alpha.
    pub const PREMULTIPLY: u32 = 4;
    /// Discards transparent fragments, so that they write no depth or stencil.
    pub const CUTOUT: u32 = 8;
    /// The target is multisampled, so a fragment's centre may lie outside its sprite.
    pub const MULTISAMPLED: u32 = 16;
    /// Shrinks each sprite to the rectangle round its visible texels.
    pub const TRIM: u32 = 32;
    /// Keeps colour above 0 and alpha within 0..1, for blending into a float format.
    pub const CLAMP: u32 = 64;
}

/// Flags that say how a shader reads a texture. Their override's id is the texture's binding.
/// With none, it is a plain texture with straight alpha and a linear sampler.
pub mod input {
    /// Reads give linear light: an sRGB or float format.
    pub const LINEAR: u32 = 1;
    /// Colour is stored multiplied by alpha.
    pub const PREMULTIPLIED: u32 = 2;
    /// The filter is nearest.
    pub const NEAREST: u32 = 4;
    /// The filter is mipmap.
    pub const MIPMAP: u32 = 8;
    /// The shader blends texels itself, because the sampler cannot, or would blend linear light.
    pub const SHADER_FILTER: u32 = 16;
    /// Colour was multiplied by alpha in linear light, as blending into the texture leaves it.
    pub const PREMULTIPLIED_LINEAR: u32 = 32;
    /// Every texel has alpha 1.
    pub const OPAQUE: u32 = 64;
    /// The index of the last mip level is shifted left by this.
    pub const LAST_LEVEL_SHIFT: u32 = 8;
}

/// The inputs that all fragments of a draw share.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameUniform {
    /// Sprites: from world to clip space, column by column.
    pub camera: [[f32; 4]; 4],
    /// `iChannelResolution`, with a fourth component that is unused. Sprites need the atlas's size in the first.
    pub channel_sizes: [[f32; 4]; 4],
    /// `iMouse`.
    pub mouse: [f32; 4],
    /// `iDate`.
    pub date: [f32; 4],
    /// The viewport's size in pixels.
    pub resolution: [f32; 2],
    /// The whole seconds of the time. A sprite's start is subtracted from the two parts separately.
    pub seconds: i32,
    /// The rest of the time, which may hold all of it.
    pub fraction: f32,
    /// `iTimeDelta`.
    pub time_delta: f32,
    /// `iFrameRate`.
    pub frame_rate: f32,
    /// `iFrame`.
    pub frame: i32,
    /// Sprites: 1 if the world's y axis points up, -1 if down.
    pub up: f32,
    /// Sprites: the z coordinate in the world.
    pub depth: f32,
    /// Sprites: the vertices that each is drawn with. With [`output::TRIM`], 8 also cuts the corners.
    pub vertices: u32,
    /// Rounds the size up.
    pub unused: [f32; 2],
}

// SAFETY: `repr(C)` with only 4-byte numbers, so there is no padding and any bits are valid.
#[allow(unsafe_code)]
unsafe impl bytemuck::Zeroable for FrameUniform {}
// SAFETY: as above.
#[allow(unsafe_code)]
unsafe impl bytemuck::Pod for FrameUniform {}
