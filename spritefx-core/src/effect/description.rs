//! A compiled effect, its passes and their shaders.

use super::blend::Blend;
use super::buffer::Buffer;
use super::field::Field;
use super::padding::{PaddingOp, max_padding};
use super::scratch::{Dependence, ScratchRead};
use super::texture::{Input, Source, TextureSlot};
use crate::abi::scratch::ADDRESS_WORDS;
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
    /// What must be in scratch space before sprites are drawn. Each reads only earlier ones.
    pub scratch: Cow<'static, [ScratchResult]>,
    /// The addresses in scratch space that each sprite carries after its parameters.
    pub addresses: u32,
    /// The blend that the shader asks for, which holds until a program sets another.
    pub blend: Option<Blend>,
}

impl Description {
    /// The index in [`Self::textures`] of what is behind the sprites, if the effect reads that.
    pub fn backdrop_slot(&self) -> Option<u32> {
        let is_backdrop = |slot: &TextureSlot| slot.name == TextureSlot::BACKDROP;
        Some(self.textures.iter().position(is_backdrop)? as u32)
    }

    /// The words that a sprite carries besides its own: parameters, and then addresses.
    pub const fn carried_words(&self) -> usize {
        let params = match &self.sprite_words {
            Cow::Borrowed(words) => words.len(),
            Cow::Owned(words) => words.len(),
        };
        params + (self.addresses * ADDRESS_WORDS) as usize
    }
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
    /// On sprites, the WGSL that also draws several atlases, companions, slices, and sprites with
    /// their own z, transform or bright tint. It is empty if the parameters leave no room for that.
    pub extended_wgsl: Cow<'static, str>,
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
    /// About the operations of one pixel, from which the runtime chooses how to draw. With zero,
    /// it draws every pixel of every sprite.
    pub cost: u32,
    /// If an effect moves a sprite's vertices, the length of the strip to draw; otherwise 0.
    pub grid_vertices: u32,
    /// The formula behind [`Self::max_padding`]. It is empty if no sprite has any padding.
    pub padding: Cow<'static, [PaddingOp]>,
    /// Full screen: what must be worked out before it draws.
    pub fields: Cow<'static, [Field]>,
    /// On sprites: what it reads in scratch space.
    pub reads: Cow<'static, [ScratchRead]>,
}

impl Shader {
    /// At least the texels of a sprite's padding in x and y, for the uniform struct `words` and a
    /// frame of this size. They include how far its vertices may move.
    pub fn max_padding(&self, words: &[u32], size: [u32; 2]) -> [f32; 2] {
        max_padding(&self.padding, words, size)
    }
}

/// A rectangle of scratch space that is filled for a sprite, at one texel for each of its frame's.
/// Sprites for which it would be the same share it.
///
/// Its formulas and indices count a sprite's *words*: those of [`Description::sprite_words`] in
/// order, and then the whole uniform struct, of which only the `shared` parameters matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScratchResult {
    /// How it is made.
    pub work: ScratchWork,
    /// The texture that holds it, as in [`crate::Source::Sheet`]. It reads only earlier sheets.
    pub sheet: u32,
}

/// How a [`ScratchResult`] is made.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a constant cannot hold a box")]
pub enum ScratchWork {
    /// A sprite shader draws it. The sprite's first address is that of the rectangle, which has
    /// the shader's [`Shader::max_padding`] round the frame.
    Draw(Shader, Dependence),
    /// The runtime works it out.
    Field(Field),
}
