//! What the compiler says about an effect. Every list is a `Cow`: the derive borrows constants,
//! and hot reload owns what it has just compiled.

#[cfg(feature = "serde")]
pub mod preset;
pub mod typed;
pub mod values;

use crate::Param;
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
pub struct Description {
    /// The file's stem; for a stack, the stages' stems joined by `+`.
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
    /// The full-screen passes in running order. The last one draws the picture.
    pub passes: Cow<'static, [Pass]>,
    /// The shader for sprites, or why the effect cannot be drawn on sprites.
    pub sprite: Result<Shader, Cow<'static, str>>,
}

/// A full-screen draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The code and what it reads.
    pub shader: Shader,
    /// The index of the buffer that it draws to, or `None` for the picture.
    pub target: Option<u32>,
}

/// One module with a vertex and a fragment entry point, bound as [`crate::abi`] says.
#[derive(Clone, Debug, PartialEq)]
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
    /// sprite's quad may shrink to its visible texels.
    pub keeps_transparency: bool,
    /// Whether the colour of a transparent texel can never show, at its own spot or any other.
    pub hides_clear_colors: bool,
}

/// A texture that a shader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// The binding of the texture, and the id of its flags override. Its sampler has the next binding.
    pub binding: u32,
    /// Where the texels come from.
    pub source: Source,
    /// The kind of texture.
    pub dimension: Dimension,
    /// The filter that the effect demands. `None` takes the texture's own; for a buffer, channel 0's.
    pub filter: Option<Filter>,
    /// The wrap mode that the effect demands, with the same fallback as `filter`.
    pub wrap: Option<Wrap>,
}

/// Where an input's texels come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An index into [`Description::textures`].
    Texture(u32),
    /// An index into [`Description::buffers`].
    Buffer(u32),
    /// Transparent black.
    Nothing,
}

/// A place where a program binds a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureSlot {
    /// The Rust name, after its stage's in a stack: `channel1`, `palette`, `swap.palette`.
    pub name: Cow<'static, str>,
    /// The name of the uniform.
    pub uniform: Cow<'static, str>,
    /// The text to show for it.
    pub label: Cow<'static, str>,
    /// Whether it reads channel 0 until it is set, as a sampler does in WebGL. Otherwise a named
    /// texture must be set.
    pub optional: bool,
    /// Whether it is meant for a picture. Otherwise it holds data, such as keys or sound.
    pub is_image: bool,
    /// The image that the shader names for it, relative to the shader; otherwise empty.
    pub file: Cow<'static, str>,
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

/// An off-screen image, which starts at zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// Whether it carries state from frame to frame. Otherwise it is cleared before each write.
    pub persistent: bool,
    /// Its precision.
    pub format: BufferFormat,
    /// Its width as a formula in postfix order; empty for the viewport's width.
    pub width: Cow<'static, [SizeOp]>,
    /// Its height, likewise.
    pub height: Cow<'static, [SizeOp]>,
}

/// The precision of a [`Buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferFormat {
    /// 8 bits a component, 0..1.
    Unorm8,
    /// 32-bit floats.
    Float32,
}

/// One step of a formula for a buffer's size, run on a stack of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizeOp {
    /// Pushes a number.
    Number(f32),
    /// Pushes the viewport's width.
    Width,
    /// Pushes the viewport's height.
    Height,
    /// Pushes the value of the parameter with this index.
    Param(u32),
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`.
    Divide,
    /// The smaller of two.
    Min,
    /// The larger of two.
    Max,
    /// `a` to the power `b`.
    Pow,
    /// Rounds down.
    Floor,
}

impl Buffer {
    /// The buffer's size for a viewport and the uniform words of `params`; at least 1 by 1.
    pub fn size(&self, viewport: [u32; 2], params: &[Param], words: &[u32]) -> [u32; 2] {
        let run = |formula: &[SizeOp], full: u32| {
            let mut stack: Vec<f64> = Vec::new();
            for op in formula {
                let mut binary = |apply: fn(f64, f64) -> f64| {
                    let b = stack.pop().unwrap_or(1.0);
                    let a = stack.pop().unwrap_or(1.0);
                    apply(a, b)
                };
                let value = match *op {
                    SizeOp::Number(number) => number.into(),
                    SizeOp::Width => viewport[0].into(),
                    SizeOp::Height => viewport[1].into(),
                    SizeOp::Param(index) => params[index as usize].number(words, 0),
                    SizeOp::Add => binary(|a, b| a + b),
                    SizeOp::Subtract => binary(|a, b| a - b),
                    SizeOp::Multiply => binary(|a, b| a * b),
                    SizeOp::Divide => binary(|a, b| a / b),
                    SizeOp::Min => binary(f64::min),
                    SizeOp::Max => binary(f64::max),
                    SizeOp::Pow => binary(f64::powf),
                    SizeOp::Floor => stack.pop().unwrap_or(1.0).floor(),
                };
                stack.push(value);
            }
            stack.pop().map_or(full, |size| size as u32).max(1)
        };
        [
            run(&self.width, viewport[0]),
            run(&self.height, viewport[1]),
        ]
    }
}
