//! The textures that an effect reads, and how it reads them.

use std::borrow::Cow;

/// A texture that a shader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The binding of the texture, and the id of its flags override. Its sampler has the next
    /// binding.
    pub binding: u32,
    /// Where the texels come from.
    pub source: Source,
    /// The kind of texture.
    pub dimension: Dimension,
    /// The filter that the effect demands. `None` takes the texture's own; for a buffer,
    /// channel 0's.
    pub filter: Option<Filter>,
    /// The wrap mode that the effect demands, with the same fallback as `filter`.
    pub wrap: Option<Wrap>,
}

/// Where an input's texels come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An index into [`crate::Description::textures`].
    Texture(u32),
    /// An index into [`crate::Description::buffers`].
    Buffer(u32),
    /// An index into the shader's [`crate::Shader::fields`].
    Field(u32),
    /// An index into [`crate::Description::scratch`].
    Scratch(u32),
    /// The array texture that holds the results with this [`crate::ScratchResult::sheet`].
    Sheet(u32),
    /// Transparent black.
    Nothing,
}

/// A place where a program binds a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The Rust name, after its stage's in a stack: `channel1`, `palette`, `swap.palette`.
    pub name: Cow<'static, str>,
    /// The name of the uniform.
    pub uniform: Cow<'static, str>,
    /// The text to show for it.
    pub label: Cow<'static, str>,
    /// Whether it reads channel 0 until it is set, as a sampler does in WebGL.
    pub optional: bool,
    /// Whether it is meant for a picture. Otherwise it holds data, such as keys or sound.
    pub is_image: bool,
    /// The image that the shader names for it, relative to the shader; otherwise empty.
    pub file: Cow<'static, str>,
    /// Whether it has the atlas's layout, so that a sprite reads only its own frame of it.
    pub is_companion: bool,
    /// Whether it is [`Self::blank`] until it is set. A named texture must be set unless it has
    /// this or `optional`.
    pub may_be_blank: bool,
    /// That colour, as RGBA: transparent black, unless the shader gives another.
    pub blank: [u8; 4],
}

impl TextureSlot {
    /// The name of the slot for what is behind the sprites. All stages share it.
    pub const BACKDROP: &str = "backdrop";
}

/// The kind of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `sampler2D`.
    D2,
    /// `sampler2DArray`.
    D2Array,
    /// `sampler3D`.
    D3,
    /// `samplerCube`.
    Cube,
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest texel: crisp pixel art.
    Nearest,
    /// A blend of the four nearest texels.
    #[default]
    Linear,
    /// Linear, within and between mip levels.
    Mipmap,
}

/// How a texture is read outside 0..1. A sprite's own frame is always transparent there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The edge texel.
    #[default]
    Clamp,
    /// The texture tiles.
    Repeat,
}
