//! Reads of fields and of earlier stages in scratch space, and the ends of a shader that draws
//! there.

use super::choice::either;
use super::glue::Glue;
use super::linker::Linker;
use super::uniforms::Place;
use crate::Scalar;
use crate::compiler::front::Texture;
use crate::compiler::ir::{Builder, Value};
use crate::compiler::plan::{Read, Surface};
use naga::BinaryOperator;

impl Linker<'_> {
    /// The read of a step's field, or else of its picture.
    fn find_read(&self, step: usize, field: Option<usize>) -> Read {
        let mut reads = self.pass.reads.iter();
        let read = reads.find(|read| (read.step, read.field) == (step, field));
        *read.expect("the plan has a result for each read")
    }

    /// The sheet and its sampler, and the address.
    fn find_result(&self, builder: &mut Builder<'_>, read: &Read) -> (Vec<Value>, Value) {
        let mut sheet = self.textures[self.pass.sheet_of(read)].arguments(builder);
        // The reads need none of the sheet's own flags.
        sheet.pop();
        let address = builder.load_global(self.addresses[read.address as usize]);
        (sheet, address)
    }

    /// Reads the picture that the steps before a step have drawn.
    pub fn read_scratch(&mut self, builder: &mut Builder<'_>, place: Place, at: Value) -> Value {
        let (mut arguments, address) = self.find_result(builder, &self.find_read(place.step, None));
        let flags = self.picture().flags(builder);
        arguments.extend([flags, address, at, place.reach.value(builder)]);
        self.glue_of(self.pass.picture_input)
            .call(builder, "read_scratch", &arguments)
    }

    /// Reads a step's field at a position of its picture, which `is_own` if it is the step's.
    pub fn read_field(
        &mut self,
        builder: &mut Builder<'_>,
        step: usize,
        texture: &Texture,
        position: Value,
        is_own: bool,
    ) -> Value {
        if self.pass.surface == Surface::Fullscreen {
            let input = self.pass.input_of(texture.source, texture);
            let field = self.textures[input.expect("the plan binds each field")];
            let mut arguments = field.arguments(builder);
            let uv = self.glue.inline(builder, "input_uv", &[position]);
            arguments.push(builder.truncate(uv, 2));
            arguments.push(builder.number(Scalar::Float, 0.0));
            return self.glue.call(builder, "read_lod_2d", &arguments);
        }
        let read = self.find_read(step, texture.field());
        let (sheet, address) = self.find_result(builder, &read);
        let spot = is_own.then(|| self.field_spot(builder, &read)).flatten();
        let is_direct = match spot {
            Some(spot) => {
                let across = builder.part(spot, 0);
                builder.binary_with(BinaryOperator::Greater, across, 0.0)
            }
            None => builder.number(Scalar::Bool, 0.0),
        };
        let value = either(builder, is_direct, |builder, is_direct| {
            if let Some(spot) = spot.filter(|_| is_direct) {
                let arguments = [&sheet[..], &[spot]].concat();
                return self.glue.call(builder, "read_own_field", &arguments);
            }
            // A distance is as crisp as the art, and a blur is smooth on any.
            let mut at = position;
            if read.is_distance() {
                let flags = self.picture().flags(builder);
                let glue = self.glue_of(self.pass.picture_input);
                at = glue.call(builder, "scratch_spot", &[flags, position]);
            }
            // What is inlined can be hoisted, which is not worth its varyings for a rare way.
            let add = if spot.is_some() {
                Glue::call
            } else {
                Glue::inline
            };
            let coordinates = add(&mut self.glue, builder, "field_coordinates", &[address, at]);
            let arguments = [&sheet[..], &[coordinates]].concat();
            self.glue.call(builder, "read_field", &arguments)
        });
        if read.is_distance() {
            return value;
        }
        self.glue.call(builder, "unmultiply", &[value])
    }
}
