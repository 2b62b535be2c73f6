//! Turns a stage's reads into calls of the glue, which reads a whole texture or the sprite's frame.

use super::linker::Linker;
use super::uniforms::Place;
use crate::abi::InputFlags;
use crate::compiler::front::Texture;
use crate::compiler::ir::{Builder, Shape, Value};
use crate::compiler::plan::Surface;
use crate::{Dimension, Scalar, Source};
use naga::{BinaryOperator, Expression, ImageQuery, SampleLevel};

/// One read, with values of the linked module.
pub struct Read {
    /// A texel for a fetch, and otherwise a UV; with the layer of an array.
    pub at: Value,
    pub level: Level,
}

#[derive(Clone, Copy)]
pub enum Level {
    /// The level that the derivatives give, plus this.
    Bias(Value),
    Exact(Value),
    Gradient(Value, Value),
    /// One texel of this level.
    Fetch(Value),
}

impl Level {
    /// The word for it in the names of the glue's functions, and their last arguments.
    pub fn in_glue(self) -> (&'static str, Vec<Value>) {
        match self {
            Self::Bias(bias) => ("bias", vec![bias]),
            Self::Exact(level) => ("lod", vec![level]),
            Self::Gradient(x, y) => ("grad", vec![x, y]),
            Self::Fetch(level) => ("fetch", vec![level]),
        }
    }
}

impl Read {
    /// The read that an `ImageSample` or an `ImageLoad` makes.
    pub fn of(builder: &mut Builder<'_>, expression: &Expression) -> Self {
        let (coordinate, layer, level) = match *expression {
            Expression::ImageSample {
                coordinate,
                array_index,
                level,
                ..
            } => {
                let level = match level {
                    SampleLevel::Auto => Level::Bias(builder.number(Scalar::Float, 0.0)),
                    SampleLevel::Zero => Level::Exact(builder.number(Scalar::Float, 0.0)),
                    SampleLevel::Bias(bias) => Level::Bias(bias),
                    SampleLevel::Exact(level) => Level::Exact(level),
                    SampleLevel::Gradient { x, y } => Level::Gradient(x, y),
                };
                (coordinate, array_index, level)
            }
            Expression::ImageLoad {
                coordinate,
                array_index,
                level,
                ..
            } => {
                let texel = builder.convert(coordinate, Scalar::Int);
                (
                    texel,
                    array_index,
                    Level::Fetch(whole_level(builder, level)),
                )
            }
            _ => unreachable!("only those two read texels"),
        };
        let Some(layer) = layer else {
            return Self {
                at: coordinate,
                level,
            };
        };
        let scalar = builder.shape(coordinate).scalar;
        let layer = builder.convert(layer, scalar);
        Self {
            at: builder.compose_shape(Shape::vector(scalar, 3), vec![coordinate, layer]),
            level,
        }
    }
}

fn whole_level(builder: &mut Builder<'_>, level: Option<Value>) -> Value {
    match level {
        Some(level) => builder.convert(level, Scalar::Int),
        None => builder.number(Scalar::Int, 0.0),
    }
}

impl Linker<'_> {
    /// Calls the glue's `read_KIND_DIMENSION`. Gives `None` if there is no texture to read.
    fn read_whole(
        &mut self,
        builder: &mut Builder<'_>,
        source: Source,
        texture: &Texture,
        kind: &str,
        rest: &[Value],
    ) -> Option<Value> {
        let mut arguments = self.textures[self.pass.input_of(source, texture)?].arguments(builder);
        if let (false, Some(flags)) = (texture.upright, arguments.last_mut()) {
            *flags = builder.binary_with(
                BinaryOperator::InclusiveOr,
                *flags,
                InputFlags::TOP_DOWN.bits().into(),
            );
        }
        arguments.extend(rest);
        let dimension = match texture.dimension {
            Dimension::D2 => "2d",
            Dimension::D2Array => "array",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
        };
        Some(
            self.glue
                .call(builder, &format!("read_{kind}_{dimension}"), &arguments),
        )
    }

    pub fn read_texture(
        &mut self,
        builder: &mut Builder<'_>,
        source: Source,
        texture: &Texture,
        read: Read,
    ) -> Value {
        if let Some(input) = self.companion(texture) {
            return self.read_companion(builder, input, texture, read);
        }
        let (kind, mut rest) = read.level.in_glue();
        rest.insert(0, read.at);
        let color = self.read_whole(builder, source, texture, kind, &rest);
        color.unwrap_or_else(|| builder.filled(Shape::VEC4, 0.0))
    }

    /// Answers a query of a step's texture.
    pub fn measure(
        &mut self,
        builder: &mut Builder<'_>,
        step: usize,
        texture: &Texture,
        query: ImageQuery,
    ) -> Value {
        let level = match query {
            ImageQuery::Size { level } => whole_level(builder, level),
            _ => whole_level(builder, None),
        };
        let source = self.pass.source_of(step, texture);
        let is_whole = texture.field().is_none() && self.companion(texture).is_none();
        let size = match source.filter(|_| is_whole) {
            Some(source) => self.read_whole(builder, source, texture, "size", &[level]),
            None => Some(self.glue.inline(builder, "picture_size", &[level])),
        };
        let size = size.unwrap_or_else(|| builder.filled(Shape::vector(Scalar::Int, 3), 1.0));
        let answer = match query {
            ImageQuery::NumLayers => builder.part(size, 2),
            _ => builder.truncate(
                size,
                if texture.dimension == Dimension::D3 {
                    3
                } else {
                    2
                },
            ),
        };
        builder.convert(answer, Scalar::Uint)
    }

    /// Where in a stage's picture a read is.
    pub fn position_of(
        &mut self,
        builder: &mut Builder<'_>,
        texture: &Texture,
        read: &Read,
    ) -> Value {
        let mut position = match read.level {
            Level::Fetch(level) => {
                self.glue
                    .inline(builder, "position_of_texel", &[read.at, level])
            }
            _ => self.glue.inline(builder, "position_of_uv", &[read.at]),
        };
        if !texture.upright {
            position = self.glue.inline(builder, "upside_down", &[position]);
        }
        position
    }

    /// Moves a read of the stage before to where a texture of its picture would have a sample.
    pub fn snap(&mut self, builder: &mut Builder<'_>, place: Place, position: Value) -> Value {
        let flags = self.picture().flags(builder);
        let own = builder.load_global(place.position);
        self.glue_of(self.pass.picture_input).call(
            builder,
            "snap_to_pixels",
            &[flags, position, own],
        )
    }

    /// Reads the pass's picture at a position, as a plain `texture` would. Full screen, `texture`
    /// may say how.
    pub fn copy_picture(
        &mut self,
        builder: &mut Builder<'_>,
        texture: Option<&Texture>,
        position: Value,
    ) -> Value {
        let bias = builder.number(Scalar::Float, 0.0);
        if self.pass.surface == Surface::Sprite {
            return self.read_frame(builder, position, Level::Bias(bias));
        }
        let input = texture.and_then(|texture| self.pass.input_of(self.pass.picture, texture));
        let mut arguments =
            self.textures[input.unwrap_or(self.pass.picture_input)].arguments(builder);
        let uv = self.glue.inline(builder, "input_uv", &[position]);
        arguments.extend([builder.truncate(uv, 2), bias]);
        self.glue.call(builder, "read_bias_2d", &arguments)
    }

    pub fn read_frame(
        &mut self,
        builder: &mut Builder<'_>,
        position: Value,
        level: Level,
    ) -> Value {
        self.read_input(builder, self.pass.picture_input, position, level)
    }

    /// Makes a colour from a stage's picture transparent, if its position is outside that.
    pub fn keep_within(
        &mut self,
        builder: &mut Builder<'_>,
        place: Place,
        color: Value,
        position: Value,
    ) -> Value {
        // Where nothing pads the quad further, a pixel's own spot is inside. A later stage that
        // runs this one elsewhere makes the same test itself.
        let steps = &self.pass.steps[place.step..];
        let is_inside =
            steps[0].is_in_place && steps.iter().all(|step| step.stage.unit.padding.is_none());
        if is_inside || self.pass.surface == Surface::Fullscreen {
            return color;
        }
        let limit = self.limit(builder.module, place.reach);
        let limit = builder.load_global(limit);
        self.glue.call(builder, "within", &[color, position, limit])
    }
}
