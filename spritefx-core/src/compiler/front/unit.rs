//! What a front end makes of one pass of one stage: IR, and what each of its inputs is.

use super::bind::BoundTo;
use super::input::BuiltInput;
use crate::compiler::ir::{FunctionId, GlobalId};
use crate::compiler::source::Span;
use crate::{Blend, Dimension, FieldKind, Filter, Source, Wrap};
use naga::FastHashMap;

#[derive(Clone)]
pub struct Unit {
    /// The stage's name, for messages.
    pub name: String,
    pub module: naga::Module,
    /// Takes nothing, initialises the globals, runs the shader and returns its colour.
    pub entry: FunctionId,
    /// Takes nothing, and returns the texels that the shader draws beyond its input, as a `vec2`.
    /// It has no statements but its return, and reads only parameters and the resolution.
    pub padding: Option<FunctionId>,
    /// Like `padding`, but the `vec2` is not zero where the shader gives its picture unchanged.
    pub rest: Option<FunctionId>,
    /// If the stage can be off, the index of the parameter that says whether it is on.
    pub switch: Option<usize>,
    /// Whether, on a sprite, the stages before it are drawn to scratch space. The plan sets this.
    pub is_cut: bool,
    /// The private globals that it only reads, and the linker supplies.
    pub uniforms: FastHashMap<GlobalId, BoundTo>,
    /// The textures that it reads, in the order of their declarations.
    pub textures: Vec<Texture>,
    /// What the textures with a [`Source::Field`] read.
    pub fields: Vec<Field>,
    /// The functions that fields are of, each as a unit that reads the same picture.
    pub filters: Vec<Unit>,
    pub motion: Option<Box<Motion>>,
    /// What `iChannelResolution` reports the size of.
    pub channels: [Source; 4],
    /// The buffer that it draws to.
    pub target: Option<u32>,
    /// How it asks to be blended.
    pub blend: Option<Blend>,
    pub span: Span,
}

/// How a stage moves a sprite's vertices.
#[derive(Clone)]
pub struct Motion {
    /// Its entry gives, in `xy`, where the vertex at `gl_FragCoord` goes. Its padding is the most
    /// that a vertex may move, and its switch is the stage's.
    pub unit: Unit,
    /// The columns and the rows of the grid across the frame.
    pub cells: [u32; 2],
}

/// A texture that is worked out from the unit's picture.
#[derive(Clone)]
pub struct Field {
    pub kind: FieldKind,
    /// Like [`Unit::padding`], with the radius in both components.
    pub radius: FunctionId,
    /// The index of the filter that the picture goes through first.
    pub filter: Option<usize>,
    pub span: Span,
}

/// A texture of a unit. It has no binding: the linker replaces each read.
#[derive(Clone)]
pub struct Texture {
    pub image: GlobalId,
    pub source: Source,
    pub dimension: Dimension,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// Whether v = 0 is the image's bottom row.
    pub upright: bool,
    /// For the picture on a sprite, how it goes on past its edge. With `None` it is transparent.
    pub edge: Option<Wrap>,
    /// Whether it is the screen so far: on a sprite the backdrop, and full screen the picture.
    pub is_screen: bool,
    /// Its first read.
    pub span: Span,
}

impl Texture {
    /// Whether it is the picture that the stage works on: channel 0, or the stage before.
    pub fn is_picture(&self) -> bool {
        self.source == Source::Texture(0)
    }

    /// The index of the unit's field that it reads.
    pub fn field(&self) -> Option<usize> {
        match self.source {
            Source::Field(index) => Some(index as usize),
            _ => None,
        }
    }
}

impl Unit {
    /// The unit as it runs full screen.
    pub fn on_screen(&self) -> Self {
        let mut unit = self.clone();
        for texture in unit.textures.iter_mut().filter(|it| it.is_screen) {
            texture.source = Source::Texture(0);
        }
        // The two are equal there, and the plan knows a read at the second to be in place.
        for uniform in unit.uniforms.values_mut() {
            if matches!(uniform, BoundTo::Input(BuiltInput::ScreenUv)) {
                *uniform = BoundTo::Input(BuiltInput::Uv);
            }
        }
        unit.filters = self.filters.iter().map(Self::on_screen).collect();
        unit
    }

    /// Whether it, or a filter of it, reads the screen so far.
    pub fn reads_screen(&self) -> bool {
        self.textures.iter().any(|it| it.is_screen) || self.filters.iter().any(Self::reads_screen)
    }

    /// The unit of its [`Motion`].
    pub fn mover(&self) -> Option<&Self> {
        self.motion.as_ref().map(|motion| &motion.unit)
    }

    /// The texture that an expression of one of the unit's functions reads or measures.
    pub fn texture_of(
        &self,
        function: &naga::Function,
        expression: &naga::Expression,
    ) -> Option<&Texture> {
        let image = crate::compiler::ir::visit::texture_of(function, expression)?;
        self.textures.iter().find(|texture| texture.image == image)
    }

    /// Whether an expression reads texels of the picture.
    pub fn reads_picture(&self, function: &naga::Function, expression: &naga::Expression) -> bool {
        let is_read = !matches!(expression, naga::Expression::ImageQuery { .. });
        is_read
            && self
                .texture_of(function, expression)
                .is_some_and(Texture::is_picture)
    }
}
