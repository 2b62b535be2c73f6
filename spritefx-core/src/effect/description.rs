//! A compiled effect, its passes and their shaders.

use super::buffer::Buffer;
use super::padding::{PaddingOp, max_padding};
use super::texture::{Input, Source, TextureSlot};
use crate::param::Param;
use std::borrow::Cow;

/// A compiled effect: a [`Description`], and whether its code is known to come from the compiler.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    description: Description,
    guarded: bool,
}

impl Effect {
    /// Wraps a description of any origin. wgpu keeps all its run-time checks for it.
    pub const fn new(description: Description) -> Self {
        Self {
            description,
            guarded: false,
        }
    }

    /// Wraps the compiler's output, for which wgpu's loop and bounds checks are switched off.
    ///
    /// # Safety
    ///
    /// Every loop in every shader must end, and every index and texel fetch must be in range.
    /// The compiler proves or guards each of these, so its unchanged output qualifies.
    #[allow(unsafe_code)]
    #[doc(hidden)]
    pub const unsafe fn guarded(description: Description) -> Self {
        Self {
            description,
            guarded: true,
        }
    }

    /// Whether the compiler has made sure that loops end and indices are in range.
    pub const fn is_guarded(&self) -> bool {
        self.guarded
    }

    /// The description, in a `const` context. Elsewhere an effect dereferences to it.
    pub const fn description(&self) -> &Description {
        &self.description
    }
}

impl std::ops::Deref for Effect {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.description
    }
}

/// The parameters, textures and shaders of an effect or a stack.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The file's stem; for a stack, the stages' stems joined by `+`; for a mixture, the
    /// variants' names joined by `|`.
    pub name: Cow<'static, str>,
    /// The parameters, in the order of their declarations.
    pub params: Cow<'static, [Param]>,
    /// The size of the parameters' uniform struct in 32-bit words: a non-zero multiple of 4.
    pub uniform_words: u32,
    /// The words of the uniform struct that each sprite carries, in instance-buffer order.
    pub sprite_words: Cow<'static, [u32]>,
    /// The textures that a program binds. The first four are the channels.
    pub textures: Cow<'static, [TextureSlot]>,
    /// The off-screen images that passes draw to.
    pub buffers: Cow<'static, [Buffer]>,
    /// The full-screen passes in running order. The last one draws the picture. A mixture has none.
    pub passes: Cow<'static, [Pass]>,
    /// The shader for sprites, or why the effect cannot be drawn on sprites.
    pub sprite: Result<Shader, Cow<'static, str>>,
}

/// A full-screen draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// The code and what it reads.
    pub shader: Shader,
    /// The index of the buffer that it draws to, or `None` for the picture.
    pub target: Option<u32>,
}

/// One module with a vertex and a fragment entry point, bound as [`crate::abi`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shader {
    /// The module as WGSL.
    pub wgsl: Cow<'static, str>,
    /// The module as SPIR-V; empty unless it was asked for.
    pub spirv: Cow<'static, [u32]>,
    /// The textures that the module reads.
    pub inputs: Cow<'static, [Input]>,
    /// What `iChannelResolution` reports the size of.
    pub channels: [Source; 4],
    /// Whether a transparent texel always gives a transparent result at the same spot, so that a
    /// sprite's quad may shrink to its visible texels. If that depends on the sprite's variant or
    /// optional stages, this is true, and the shader shrinks only the sprites for which it holds.
    pub keeps_transparency: bool,
    /// Whether the colour of a transparent texel can never show, at its own spot or any other.
    pub hides_clear_colors: bool,
    /// The formula behind [`Self::max_padding`]. It is empty if no sprite has any padding.
    pub padding: Cow<'static, [PaddingOp]>,
}

impl Shader {
    /// At least the texels of a sprite's padding in x and y, for the uniform struct `words` and a
    /// frame of this size.
    pub fn max_padding(&self, words: &[u32], size: [u32; 2]) -> [f32; 2] {
        max_padding(&self.padding, words, size)
    }
}
