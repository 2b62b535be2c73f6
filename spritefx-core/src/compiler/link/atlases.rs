//! The inputs that a sprite reads by frame: its atlas, and the companions of that.
//!
//! In an extended shader each has a texture in every slot. It also has its own copy of the glue, in
//! which only the lowest-level reads choose between those, so the code for filtering is there once.

use super::choice::either;
use super::glue::{Edition, Glue};
use super::linker::{FrameInput, Linker, Reach, add_texture, argument};
use super::reads::{Level, Read};
use crate::abi::extended;
use crate::compiler::front::Texture;
use crate::compiler::ir::{Builder, FunctionId, GlobalId, Shape, Value};
use crate::compiler::plan::Surface;
use crate::{Input, Scalar};
use naga::Module;

/// The glue's functions that take a texture of the atlas and its sampler first.
const LOWEST_READS: [&str; 3] = ["sample_atlas", "fetch_atlas", "fetch_corners"];
/// The glue's functions through which the fragment stage reads slices.
const SLICING: [&str; 2] = ["sliced_lod", "source_of"];
/// The glue's globals that hold for only one input.
const INPUT_GLOBALS: [&str; 4] = ["origin", "packing", "atlas_halves", "atlas_flags"];

impl Linker<'_> {
    /// Gives each input that is read by frame its slots. Nothing may have used the glue yet.
    pub fn bind_atlases(&mut self, module: &mut Module) {
        let slots = self.slot_count();
        for (index, input) in self.pass.inputs.iter().enumerate() {
            if !extended::is_by_frame(input, &self.interface.textures) {
                continue;
            }
            let is_first = self.frame_inputs.is_empty();
            let glue = (!is_first).then(|| self.glue.fork(module, &INPUT_GLOBALS));
            self.frame_inputs.push(FrameInput { index, glue });
            let others = (1..slots).map(|slot| {
                let binding = extended::binding(input, slot);
                add_texture(module, &Input { binding, ..*input })
            });
            let others: Vec<[GlobalId; 2]> = others.collect();
            for name in LOWEST_READS {
                choose_slot(self.glue_of(index), module, name, &others);
            }
        }
    }

    fn slot_count(&self) -> u32 {
        extended::slot_count(&self.pass.inputs, &self.interface.textures)
    }

    /// The glue that knows where an input has the sprite's frame, and with which flags.
    pub fn glue_of(&mut self, input: usize) -> &mut Glue {
        let found = self.frame_inputs.iter_mut().find(|it| it.index == input);
        found
            .and_then(|it| it.glue.as_mut())
            .unwrap_or(&mut self.glue)
    }

    /// The module's copies of [`SLICING`].
    pub fn slicing_functions(&self) -> Vec<FunctionId> {
        let forks = self
            .frame_inputs
            .iter()
            .filter_map(|input| input.glue.as_ref());
        let copies = forks
            .chain([&self.glue])
            .flat_map(|glue| SLICING.map(|name| glue.imported(name)));
        copies.flatten().collect()
    }

    /// In an extended shader, takes the attributes of the extras, and finds the sprite's frames
    /// from the `word` of its region.
    pub fn load_extended(&mut self, builder: &mut Builder<'_>, word: Value) {
        if self.edition == Edition::Basic {
            return;
        }
        let count = self.frame_inputs.len();
        let slots = self.slot_count();
        let layers = |builder: &mut Builder<'_>, number: usize| {
            let parts = [slots.into(), count as f64, number as f64];
            let parts = parts.map(|part| builder.number(Scalar::Uint, part));
            builder.compose_shape(Shape::vector(Scalar::Uint, 3), parts.into())
        };
        for number in 0..count {
            let arguments = [word, layers(builder, number)];
            let glue = self.glue_of(self.frame_inputs[number].index);
            glue.run(builder, "begin_input", &arguments);
        }
        let mut arguments = vec![word, layers(builder, 0)];
        for attribute in extended::attributes() {
            let shape = Shape::vector(attribute.scalar, attribute.words.len() as u8);
            arguments.push(argument(builder, "extras", shape));
        }
        self.glue.run(builder, "begin_extended", &arguments);
        self.glue.run(builder, "begin_slices", &arguments[..2]);
    }

    /// Reads the sprite's frame in one of the inputs.
    pub fn read_input(
        &mut self,
        builder: &mut Builder<'_>,
        input: usize,
        position: Value,
        level: Level,
    ) -> Value {
        let (kind, rest) = level.in_glue();
        let mut arguments = self.textures[input].arguments(builder);
        arguments.push(position);
        arguments.extend(rest);
        self.glue_of(input)
            .call(builder, &format!("frame_{kind}"), &arguments)
    }

    /// The input of a stage's texture, if that is a companion on a sprite.
    pub fn companion(&self, texture: &Texture) -> Option<usize> {
        if self.pass.surface != Surface::Sprite || texture.is_picture() {
            return None;
        }
        let input = self.pass.input_of(texture.source, texture)?;
        extended::is_by_frame(&self.pass.inputs[input], &self.interface.textures).then_some(input)
    }

    /// A companion is transparent outside the frame, whatever the stages before have drawn there.
    pub fn read_companion(
        &mut self,
        builder: &mut Builder<'_>,
        input: usize,
        texture: &Texture,
        read: Read,
    ) -> Value {
        let position = self.position_of(builder, texture, &read);
        let color = self.read_input(builder, input, position, read.level);
        let limit = self.limit(builder.module, Reach::default());
        let limit = builder.load_global(limit);
        self.glue.call(builder, "within", &[color, position, limit])
    }
}

/// Replaces one of the glue's reads with a function that makes it in the sprite's own slot. Its
/// texture is that of slot 0, and `others` are those of the rest.
fn choose_slot(glue: &mut Glue, module: &mut Module, name: &str, others: &[[GlobalId; 2]]) {
    let read = glue.function(module, name);
    let parameters = module.functions[read].arguments.clone();
    let mut builder = Builder::new(module, &format!("{name}_in_slot"));
    let mut arguments = Vec::new();
    for parameter in parameters {
        arguments.push(builder.argument(&parameter.name.unwrap_or_default(), parameter.ty, None));
    }
    let mut read_slot = |builder: &mut Builder<'_>, slot: u32| {
        let mut arguments = arguments.clone();
        if let Some(other) = slot.checked_sub(1) {
            let texture = others[other as usize].map(|global| builder.global(global));
            arguments[..2].copy_from_slice(&texture);
        }
        builder.call(read, &arguments)
    };
    let slots = 0..1 + others.len() as u32;
    let value = branch_on_bits(glue, &mut builder, slots, &mut read_slot);
    glue.replace(name, builder.finish_with(value));
}

/// What `arm` gives for the sprite's slot. A test of a bit that no slot of the draw has is false
/// when the pipeline is made.
fn branch_on_bits(
    glue: &mut Glue,
    builder: &mut Builder<'_>,
    slots: std::ops::Range<u32>,
    arm: &mut dyn FnMut(&mut Builder<'_>, u32) -> Value,
) -> Value {
    if slots.len() == 1 {
        return arm(builder, slots.start);
    }
    let bit = (slots.len() as u32).next_power_of_two() / 2;
    let argument = builder.number(Scalar::Uint, bit.into());
    let is_high = glue.inline(builder, "slot_has", &[argument]);
    either(builder, is_high, |builder, is_high| {
        let half = if is_high {
            slots.start + bit..slots.end
        } else {
            slots.start..slots.start + bit
        };
        branch_on_bits(glue, builder, half, arm)
    })
}
