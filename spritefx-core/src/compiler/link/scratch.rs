//! Reads of fields and of earlier stages in scratch space, and the ends of a shader that draws
//! there.

use super::linker::Linker;
use super::uniforms::Place;
use crate::compiler::front::Texture;
use crate::compiler::ir::{Builder, Value};
use crate::compiler::plan::Surface;
use crate::{FieldKind, Scalar};

impl Linker<'_> {
    /// The sheet and its sampler, and the address, of a step's field or else of its picture.
    fn find_result(
        &self,
        builder: &mut Builder<'_>,
        step: usize,
        field: Option<usize>,
    ) -> (Vec<Value>, Value) {
        let mut reads = self.pass.reads.iter();
        let read = reads.find(|read| (read.step, read.field) == (step, field));
        let read = read.expect("the plan has a result for each read");
        let mut inputs = self.pass.inputs.iter();
        let input = inputs.position(|input| input.source == read.sheet);
        let mut sheet = self.textures[input.expect("the plan binds each sheet")].arguments(builder);
        // A sheet's own flags say nothing.
        sheet.pop();
        let address = builder.load_global(self.addresses[read.address as usize]);
        (sheet, address)
    }

    /// Reads the picture that the steps before a step have drawn.
    pub fn read_scratch(&mut self, builder: &mut Builder<'_>, place: Place, at: Value) -> Value {
        let (mut arguments, address) = self.find_result(builder, place.step, None);
        let flags = self.picture().flags(builder);
        arguments.extend([flags, address, at, place.reach.value(builder)]);
        self.glue_of(self.pass.picture_input)
            .call(builder, "read_scratch", &arguments)
    }

    /// Reads a step's field at a position of its picture.
    pub fn read_field(
        &mut self,
        builder: &mut Builder<'_>,
        step: usize,
        texture: &Texture,
        position: Value,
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
        let (mut arguments, address) = self.find_result(builder, step, texture.field());
        let fields = &self.pass.steps[step].stage.unit.fields;
        let is_blur = texture.field().map(|index| fields[index].kind) == Some(FieldKind::Blur);
        // A distance is as crisp as the art, and a blur is smooth on any.
        let mut spot = position;
        if !is_blur {
            let flags = self.picture().flags(builder);
            let glue = self.glue_of(self.pass.picture_input);
            spot = glue.call(builder, "scratch_spot", &[flags, position]);
        }
        arguments.push(
            self.glue
                .inline(builder, "field_coordinates", &[address, spot]),
        );
        let value = self.glue.call(builder, "read_field", &arguments);
        if is_blur {
            return self.glue.call(builder, "unmultiply", &[value]);
        }
        value
    }
}
