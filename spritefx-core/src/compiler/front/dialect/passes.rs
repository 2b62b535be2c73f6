//! What a dialect makes of a file: passes, and the roles of their uniforms.

use crate::compiler::front::annotation::Origin;
use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::preprocess::Preprocessed;
use crate::compiler::front::glsl::session::Language;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::{Wire, WireSource};
use crate::compiler::source::{Outcome, Span};
use crate::{Blend, Buffer, BufferFormat, Filter, Param, Wrap};

/// One file's passes, in running order. The last draws the picture.
#[derive(Default)]
pub struct Plan<'s> {
    pub passes: Vec<PassPlan<'s>>,
    /// A [`crate::SizeOp::Param`] in these counts the file's own parameters.
    pub buffers: Vec<Buffer>,
}

pub struct PassPlan<'s> {
    pub text: Preprocessed<'s>,
    pub language: Language,
    /// Whether the file has no `#version`, and one would change its language.
    pub lacks_version: bool,
    pub dialect: Dialect,
    pub host: Option<Box<dyn Host<'s> + 's>>,
    /// How it asks to be blended.
    pub blend: Option<Blend>,
    /// An index into [`Plan::buffers`].
    pub target: Option<u32>,
    /// Where to report what has no place of its own.
    pub span: Span,
}

pub struct Dialect {
    /// Declarations in a scope outside the shader's.
    pub prelude: String,
    /// Writes the body of a function that runs the shader and returns its colour.
    pub entry: fn(&mut Checker<'_, '_>, &[InterfaceVariable], Span) -> Outcome<String>,
    /// What uniforms with no annotation are, by name. The last entry for a name counts.
    pub roles: Vec<(String, Role)>,
    /// The channels for samplers that have no role or annotation. The rest become named textures.
    pub spare_channels: Vec<u32>,
    /// Whether `// = value` gives a default.
    pub comment_defaults: bool,
}

/// The part of a dialect that needs the shader's types and functions.
pub trait Host<'s> {
    /// Adds names to the scope of the prelude.
    fn declare(&self, checker: &mut Checker<'_, 's>) -> Outcome<()>;

    /// The roles of the shader's own uniforms.
    fn roles(
        &self,
        checker: &mut Checker<'_, 's>,
        declared: &[InterfaceVariable],
    ) -> Vec<(String, Role)>;

    /// The words that each sprite can carry. Past that, hinted parameters become `shared`.
    fn room(&self) -> usize;

    /// Adds the functions that [`Dialect::entry`] calls. If one of them moves a sprite's corners,
    /// gives its name, and the place that it comes from.
    fn finish(&self, checker: &mut Checker<'_, 's>) -> Outcome<Option<(&'static str, Span)>>;
}

/// A parameter that the language itself describes. A `@param` may add to that.
#[derive(Clone, Debug)]
pub struct HintedParam {
    pub param: Param,
    /// Whether each sprite must have a value of its own.
    pub is_per_sprite: bool,
    pub is_read: bool,
    /// Where its default is written, if a tool can write another there.
    pub origin: Option<Origin>,
}

/// A sampler that the language itself describes. A `@texture` may add to that.
#[derive(Clone, Debug)]
pub struct HintedTexture {
    pub wire: Wire,
    /// The colour of a named texture until it is set.
    pub blank: [u8; 4],
    /// As the unit's `Texture::edge`.
    pub edge: Option<Wrap>,
    /// Whether its mip levels, which nothing makes, are stood in for by a blur.
    pub blurs_levels: bool,
}

impl HintedTexture {
    /// One whose rows count from the top.
    pub fn new(source: WireSource) -> Self {
        Self {
            wire: Wire {
                upright: false,
                ..Wire::new(source)
            },
            blank: [0; 4],
            edge: None,
            blurs_levels: false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Role {
    Input(BuiltInput),
    Param(Param),
    /// A parameter that starts at 1 unless it has an initialiser: white, true or the identity.
    One {
        color: bool,
    },
    Computed(Computed),
    Texture(Wire),
    HintedParam(HintedParam),
    HintedTexture(HintedTexture),
}

/// An input of a host that follows from the runtime's own.
#[derive(Clone, Debug)]
pub struct Computed {
    /// The GLSL type that the host gives it.
    pub ty: &'static str,
    /// An expression of `position`, `resolution`, `time`, `time_delta`, `frame`, `mouse` and
    /// `image`.
    pub glsl: String,
    /// The name of the `sampler2D` that `image` stands for.
    pub image: Option<String>,
}

impl Role {
    pub fn computed(ty: &'static str, glsl: impl Into<String>) -> Self {
        Self::Computed(Computed {
            ty,
            glsl: glsl.into(),
            image: None,
        })
    }

    /// A value that follows from the sampler with this name.
    pub fn of_image(ty: &'static str, glsl: &str, image: &str) -> Self {
        Self::Computed(Computed {
            ty,
            glsl: glsl.into(),
            image: Some(image.into()),
        })
    }

    /// The size of the sampler with this name.
    pub fn size_of(image: &str) -> Self {
        Self::of_image("vec2", "vec2(textureSize(image, 0))", image)
    }

    /// A sampler that reads a buffer, clamped.
    pub fn buffer(index: u32, filter: Filter) -> Self {
        Self::Texture(Wire {
            filter: Some(filter),
            wrap: Some(Wrap::Clamp),
            ..Wire::new(WireSource::Buffer(index))
        })
    }
}

impl<'s> PassPlan<'s> {
    /// A pass that draws the picture.
    pub fn new(text: Preprocessed<'s>, language: Language, dialect: Dialect, span: Span) -> Self {
        Self {
            text,
            language,
            lacks_version: false,
            dialect,
            host: None,
            blend: None,
            target: None,
            span,
        }
    }
}

/// A buffer of the viewport's size that keeps its pixels from frame to frame.
pub fn persistent_buffer(format: BufferFormat) -> Buffer {
    Buffer {
        persistent: true,
        format,
        width: Vec::new().into(),
        height: Vec::new().into(),
    }
}
