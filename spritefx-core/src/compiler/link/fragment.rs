//! The fragment stage: running the stages, and making their result what the target holds.

use super::chain::Chain;
use super::choice::either;
use super::linker::{Linker, argument};
use crate::Scalar;
use crate::compiler::ir::{Builder, FunctionId, Shape, Value};
use crate::compiler::plan::Output;
use naga::{BinaryOperator, Module, UnaryOperator};

impl<'a> Linker<'a> {
    pub fn fullscreen_fragment(
        &mut self,
        module: &mut Module,
        last: Option<FunctionId>,
    ) -> FunctionId {
        let mut builder = Builder::new(module, "fullscreen_fragment");
        let uv = argument(&mut builder, "uv", Shape::VEC2);
        let position = self.glue.call(&mut builder, "begin_fullscreen", &[uv]);
        let color = self.run_last(&mut builder, last, position);
        let color = self.glue.call(&mut builder, "encode", &[color]);
        builder.finish_with(color)
    }

    pub fn sprite_fragment(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> FunctionId {
        let mut builder = Builder::new(module, "sprite_fragment");
        let mut position = argument(&mut builder, "position", Shape::VEC2);
        if self.pass.output != Output::Final {
            position = self
                .glue
                .inline(&mut builder, "scratch_position", &[position]);
        }
        if self.reads_location {
            self.glue.run(&mut builder, "locate_fragment", &[position]);
        }
        let color = self.for_variant(&mut builder, chains, |this, builder, chain| {
            this.run_snapped(builder, position, chain.reach, |this, builder, position| {
                let any_on = this.any_on(builder, &chain.pass.steps);
                let is_idle = this.is_idle(builder, chain);
                let is_busy = builder.unary(UnaryOperator::LogicalNot, is_idle);
                let runs = builder.binary(BinaryOperator::LogicalAnd, any_on, is_busy);
                either(builder, runs, |builder, runs| {
                    if runs {
                        return this.run_chain(builder, chain, position);
                    }
                    this.pass_over(builder, chain, position)
                })
            })
        });
        let color = if self.pass.output == Output::Final {
            self.glue.call(&mut builder, "tinted", &[color])
        } else {
            let arguments = [color, position, chains[0].reach.value(&mut builder)];
            self.glue.call(&mut builder, "scratch_color", &arguments)
        };
        let color = self.glue.call(&mut builder, "encode", &[color]);
        builder.finish_with(color)
    }

    /// For [`super::Linked::rare`].
    pub fn rare_functions(&self) -> Vec<FunctionId> {
        let names = ["tinted", "field_coordinates", "picture_limit"];
        let own = names
            .into_iter()
            .filter_map(|name| self.glue.imported(name));
        own.chain(self.slicing_functions()).collect()
    }

    /// What a chain gives when all its stages are off, or all at rest.
    fn pass_over(
        &mut self,
        builder: &mut Builder<'_>,
        chain: &Chain<'a>,
        position: Value,
    ) -> Value {
        let copy =
            |this: &mut Self, builder: &mut Builder<'_>| this.copy_picture(builder, None, position);
        // The vertex stage has been linked, so it is too late to ask more of it.
        let color = match self.reads_own_spot {
            Some(true) if !chain.pass.steps.is_empty() => self.read_directly(builder, false, copy),
            _ => copy(self, builder),
        };
        if !chain.pass.may_idle() {
            return color;
        }
        let no = builder.number(Scalar::Bool, 0.0);
        self.glue.call(builder, "between_stages", &[color, no])
    }

    fn run_chain(
        &mut self,
        builder: &mut Builder<'_>,
        chain: &Chain<'a>,
        position: Value,
    ) -> Value {
        let mut later = self.pass.steps.iter().skip(1);
        if later.any(|step| step.reads_scratch || !step.is_in_place) {
            self.glue.run(builder, "begin_sprite_fragment", &[position]);
        }
        for &(global, picture) in &chain.limits {
            let reach = picture.value(builder);
            let spare = if picture == chain.reach {
                builder.filled(Shape::VEC2, 0.0)
            } else {
                let whole = chain.reach.value(builder);
                builder.binary(BinaryOperator::Subtract, whole, reach)
            };
            let limit = self
                .glue
                .call(builder, "picture_limit", &[position, reach, spare]);
            builder.store_global(global, limit);
        }
        self.run_last(builder, chain.last, position)
    }

    fn run_last(
        &mut self,
        builder: &mut Builder<'_>,
        last: Option<FunctionId>,
        position: Value,
    ) -> Value {
        match last {
            Some(last) => builder.call(last, &[position]),
            None => self.copy_picture(builder, None, position),
        }
    }
}
