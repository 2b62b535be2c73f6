//! Reads of the frame at the fragment's own position, for which the vertex stage does the work.

use super::choice::either;
use super::linker::Linker;
use crate::Scalar;
use crate::abi::extended::is_by_frame;
use crate::abi::scratch::ADDRESS_WORDS;
use crate::compiler::ir::{Builder, Value};
use crate::compiler::plan::Pass;

/// It takes eight varyings, which a sprite that carries more words than this may not have.
const MAX_CARRIED_WORDS: usize = 20;

impl Linker<'_> {
    /// Whether a shader of these passes has room for it, and only one input to do it for.
    pub fn may_read_own_spot(&self, passes: &[Pass<'_>]) -> bool {
        let words = self.carried.len() + self.addresses.len() * ADDRESS_WORDS as usize;
        let inputs = passes[0].inputs.iter();
        let by_frame = inputs.filter(|input| is_by_frame(input, &self.interface.textures));
        passes[0].draws_sprite() && words <= MAX_CARRIED_WORDS && by_frame.count() == 1
    }

    /// The frame at a step's own position. `in_full` reads it where the short way will not do.
    pub fn read_own_spot(
        &mut self,
        builder: &mut Builder<'_>,
        step: usize,
        mut in_full: impl FnMut(&mut Self, &mut Builder<'_>) -> Value,
    ) -> Value {
        let steps = &self.pass.steps;
        let is_at_fragment = steps[step..].iter().all(|step| step.is_in_place);
        if self.reads_own_spot.is_none() || !is_at_fragment {
            return in_full(self, builder);
        }
        self.reads_own_spot = Some(true);
        let is_padded = steps.iter().any(|step| step.stage.unit.padding.is_some());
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

    /// Calls a function of the glue that serves those reads, with the flags first, if there are any.
    pub fn serve_own_spot(&mut self, builder: &mut Builder<'_>, name: &str, rest: &[Value]) {
        if self.reads_own_spot == Some(true) {
            let flags = self.picture().flags(builder);
            self.glue.run(builder, name, &[&[flags], rest].concat());
        }
    }
}
