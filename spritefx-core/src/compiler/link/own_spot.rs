//! Reads of the frame and of fields at the fragment's own position, for which the vertex stage
//! does the work.

use super::choice::either;
use super::linker::{Linker, add_private, argument};
use crate::Scalar;
use crate::abi::extended::is_by_frame;
use crate::abi::scratch::ADDRESS_WORDS;
use crate::compiler::ir::{Builder, FunctionId, Shape, Value};
use crate::compiler::plan::{Pass, Read};

/// It takes eight varyings, and two for each field. A sprite that carries more words than this,
/// with those of the fields, may not have them.
const MAX_CARRIED_WORDS: usize = 20;

impl Linker<'_> {
    /// Whether a shader of these passes has room for it, and only one input to do it for.
    pub fn may_read_own_spot(&self, passes: &[Pass<'_>]) -> bool {
        let address_words = ADDRESS_WORDS as usize + Shape::VEC2.components();
        let words = self.carried.len() + self.addresses.len() * address_words;
        let inputs = passes[0].inputs.iter();
        let by_frame = inputs.filter(|input| is_by_frame(input, &self.interface.textures));
        passes[0].draws_sprite() && words <= MAX_CARRIED_WORDS && by_frame.count() == 1
    }

    /// Whether the shader has the room, and a step runs at the fragment's own position.
    fn may_read_directly(&self, step: usize) -> bool {
        let mut later = self.pass.steps[step..].iter();
        self.reads_own_spot.is_some() && later.all(|step| step.is_in_place)
    }

    /// What the glue's `own_field_spot` gives for a read, if the vertex stage can work that out.
    pub fn field_spot(&mut self, builder: &mut Builder<'_>, read: &Read) -> Option<Value> {
        if !self.may_read_directly(read.step) {
            return None;
        }
        let add = || add_private(builder.module, "field_spot", Shape::VEC2);
        let global = *self.field_spots.entry(read.address).or_insert_with(add);
        Some(builder.load_global(global))
    }

    /// A function that takes a vertex's position, the quad's reach, and whether vertices move, and
    /// stores the spots of the fields that the pass reads.
    pub fn field_spots_function(&mut self, module: &mut naga::Module) -> FunctionId {
        let mut builder = Builder::new(module, "find_field_spots");
        let given = [
            argument(&mut builder, "position", Shape::VEC2),
            argument(&mut builder, "reach", Shape::VEC2),
            argument(&mut builder, "is_bent", Shape::BOOL),
        ];
        for read in self.pass.reads.iter().filter(|read| read.field.is_some()) {
            let Some(&global) = self.field_spots.get(&read.address) else {
                continue;
            };
            let own = [
                self.picture().flags(&mut builder),
                self.textures[self.pass.sheet_of(read)].flags(&mut builder),
                builder.number(Scalar::Bool, read.is_distance().into()),
                builder.load_global(self.addresses[read.address as usize]),
            ];
            let arguments = [&own[..], &given].concat();
            let spot = self.glue.call(&mut builder, "own_field_spot", &arguments);
            builder.store_global(global, spot);
        }
        builder.finish()
    }

    /// The frame at a step's own position. `in_full` reads it where the short way will not do.
    pub fn read_own_spot(
        &mut self,
        builder: &mut Builder<'_>,
        step: usize,
        mut in_full: impl FnMut(&mut Self, &mut Builder<'_>) -> Value,
    ) -> Value {
        let steps = &self.pass.steps;
        if !self.may_read_directly(step) {
            return in_full(self, builder);
        }
        self.reads_own_spot = Some(true);
        let is_padded = steps.iter().any(|step| step.stage.unit.padding.is_some());
        self.read_directly(builder, is_padded, in_full)
    }

    /// The frame at the fragment's position, once some stage has [read it so](Self::read_own_spot).
    pub fn read_directly(
        &mut self,
        builder: &mut Builder<'_>,
        is_padded: bool,
        mut in_full: impl FnMut(&mut Self, &mut Builder<'_>) -> Value,
    ) -> Value {
        let flags = self.picture().flags(builder);
        let is_direct = self.glue.call(builder, "reads_directly", &[flags]);
        either(builder, is_direct, |builder, is_direct| {
            if !is_direct {
                return in_full(self, builder);
            }
            let mut arguments = self.picture().arguments(builder);
            arguments.push(builder.number(Scalar::Bool, is_padded.into()));
            self.glue.call(builder, "own_texel", &arguments)
        })
    }

    /// If there are such reads, calls a function of the glue for them, with the flags first.
    pub fn serve_own_spot(&mut self, builder: &mut Builder<'_>, name: &str, rest: &[Value]) {
        if self.reads_own_spot == Some(true) {
            let flags = self.picture().flags(builder);
            self.glue.run(builder, name, &[&[flags], rest].concat());
        }
    }
}
