//! Gives each uniform of a stage its value: from the glue, the parameters' buffer, or the sprite.

use super::linker::{Linker, Reach};
use crate::compiler::front::{BoundTo, BuiltInput, ParamId};
use crate::compiler::ir::{Builder, GlobalId, Imports, Shape, Value};
use crate::compiler::plan::{Step, Surface};
use crate::{Param, Scalar, Source};
use naga::BinaryOperator;

/// Where a stage is in its pass.
#[derive(Clone, Copy)]
pub struct Place {
    pub step: usize,
    /// The global that holds the position that the stage is running at.
    pub position: GlobalId,
    /// The reach of its picture.
    pub reach: Reach,
    /// Whether it is the step's function for vertices that runs.
    pub is_vertex: bool,
}

impl<'a> Linker<'a> {
    /// The index of a uniform's parameter, if that is in the buffer.
    pub fn in_buffer(&self, uniform: BoundTo) -> Option<usize> {
        let BoundTo::Param(ParamId::Live(index)) = uniform else {
            return None;
        };
        (self.params[index].shared || self.pass.surface == Surface::Fullscreen).then_some(index)
    }

    /// What stands for a stage's `global`: its value, or a pointer to that.
    pub fn uniform(
        &mut self,
        builder: &mut Builder<'_>,
        imports: &mut Imports<'_>,
        place: Place,
        global: GlobalId,
    ) -> Value {
        let unit = self.pass.steps[place.step].stage.unit;
        let uniform = unit
            .mover()
            .filter(|_| place.is_vertex)
            .unwrap_or(unit)
            .uniforms[&global];
        let ty = imports.source.global_variables[global].ty;
        match (uniform, self.in_buffer(uniform)) {
            (BoundTo::Input(input), _) => {
                let value = self.input(builder, input, place);
                let Some(shape) = Shape::of(&imports.source.types[ty].inner) else {
                    return value;
                };
                let value = builder.truncate(value, shape.rows);
                builder.convert(value, shape.scalar)
            }
            (_, Some(index)) => {
                let length = self.params[index].ty.length;
                let element = |element: u32| {
                    let element = builder.number(Scalar::Uint, element.into());
                    self.param_element(builder, index, element)
                };
                let elements: Vec<Value> = (0..length.unwrap_or(1)).map(element).collect();
                if length.is_none() {
                    return elements[0];
                }
                let ty = imports.ty(builder.module, ty);
                builder.compose(ty, elements)
            }
            (BoundTo::Param(ParamId::Live(index)), None)
                if self.params[index].variant.is_some() =>
            {
                let ty = imports.ty(builder.module, ty);
                let words = self.raw_words_of(builder, &self.params[index]);
                builder.assemble(ty, &mut words.into_iter())
            }
            (BoundTo::Param(ParamId::Live(index)), None) => {
                let global = imports.global(builder.module, global);
                if self.sprite_params.iter().all(|&(other, _)| other != global) {
                    self.sprite_params.push((global, &self.params[index]));
                }
                builder.global(global)
            }
            (BoundTo::Param(ParamId::Baked(_)), None) => {
                unreachable!("baking leaves no such uniform")
            }
        }
    }

    /// The bits of a parameter that the sprite carries.
    pub fn raw_words_of(&self, builder: &mut Builder<'_>, param: &Param) -> Vec<Value> {
        let words = self.interface.words_on_sprite(param).into_iter();
        words
            .map(|word| builder.load_global(self.raw_words[word as usize]))
            .collect()
    }

    /// Whether any of these switches is on.
    pub fn any_switch(&self, builder: &mut Builder<'_>, switches: &[usize]) -> Value {
        let mut any = None;
        for &index in switches {
            let is_on = if self.pass.surface == Surface::Fullscreen {
                let element = builder.number(Scalar::Uint, 0.0);
                self.param_element(builder, index, element)
            } else {
                let word = self.raw_words_of(builder, &self.params[index])[0];
                builder.bitcast(word, Scalar::Bool)
            };
            any = Some(any.map_or(is_on, |any| {
                builder.binary(BinaryOperator::LogicalOr, any, is_on)
            }));
        }
        any.unwrap_or_else(|| builder.number(Scalar::Bool, 0.0))
    }

    /// Whether any of these steps is on. It is a constant unless they are all optional.
    pub fn any_on(&self, builder: &mut Builder<'_>, steps: &[Step<'_>]) -> Value {
        let switches: Option<Vec<usize>> =
            steps.iter().map(|step| step.stage.unit.switch).collect();
        match switches {
            Some(switches) => self.any_switch(builder, &switches),
            None => builder.number(Scalar::Bool, 1.0),
        }
    }

    /// Reads one element of a parameter straight from the buffer, so that no pixel copies an array.
    pub fn param_element(&self, builder: &mut Builder<'_>, index: usize, element: Value) -> Value {
        let ty = self.params[index].ty;
        let element = builder.clamp(element, 0.0, (ty.length.unwrap_or(1) - 1).into());
        let element = builder.convert(element, Scalar::Uint);
        self.buffer.read(builder, index, ty, element)
    }

    fn input(&mut self, builder: &mut Builder<'_>, input: BuiltInput, place: Place) -> Value {
        let argument = match input {
            BuiltInput::WorldPosition => return self.world_position(builder, place),
            BuiltInput::ScreenPosition => return self.screen_position(builder, place),
            BuiltInput::ScreenUv => Some(self.screen_position(builder, place)),
            BuiltInput::Flipped => return self.flipped(builder),
            BuiltInput::OnSprite => {
                let is_sprite = self.pass.surface == Surface::Sprite;
                return builder.number(Scalar::Float, is_sprite.into());
            }
            BuiltInput::Pivot => return self.placement(builder, "pivot"),
            BuiltInput::Model => return self.placement(builder, "model"),
            BuiltInput::FragCoord | BuiltInput::Uv => Some(builder.load_global(place.position)),
            BuiltInput::Bounds => Some(place.reach.value(builder)),
            BuiltInput::ChannelResolution => {
                let is_channel0 =
                    self.pass.steps[place.step].stage.unit.channels[0] == Source::Texture(0);
                let is_picture = place.step > 0 || self.pass.surface == Surface::Sprite;
                Some(builder.number(Scalar::Bool, (is_channel0 && is_picture).into()))
            }
            _ => None,
        };
        self.glue
            .inline(builder, glue_function(input), argument.as_slice())
    }
}

fn glue_function(input: BuiltInput) -> &'static str {
    match input {
        BuiltInput::FragCoord => "input_frag_coord",
        BuiltInput::Uv => "input_uv",
        BuiltInput::Bounds => "input_bounds",
        BuiltInput::Resolution => "input_resolution",
        BuiltInput::Aspect => "input_aspect",
        BuiltInput::Time => "input_time",
        BuiltInput::TimeDelta => "input_time_delta",
        BuiltInput::FrameRate => "input_frame_rate",
        BuiltInput::Frame => "input_frame",
        BuiltInput::Mouse => "input_mouse",
        BuiltInput::MouseUv => "input_mouse_uv",
        BuiltInput::Date => "input_date",
        BuiltInput::CalendarDate => "input_calendar_date",
        BuiltInput::SampleRate => "input_sample_rate",
        BuiltInput::Seed => "input_seed",
        BuiltInput::White => "input_white",
        BuiltInput::ChannelResolution => "input_channel_resolution",
        BuiltInput::ChannelTime => "input_channel_time",
        BuiltInput::ScreenUv => "input_screen_uv",
        BuiltInput::Viewport => "input_viewport",
        BuiltInput::View => "input_view",
        BuiltInput::WorldPosition
        | BuiltInput::ScreenPosition
        | BuiltInput::Flipped
        | BuiltInput::OnSprite
        | BuiltInput::Pivot
        | BuiltInput::Model => {
            unreachable!("these depend on the surface")
        }
    }
}
