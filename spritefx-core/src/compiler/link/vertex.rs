//! The vertex stage of a sprite: loading its words, and placing its quad.

use super::chain::Chain;
use super::choice::either;
use super::linker::{Linker, argument};
use crate::compiler::ir::{self, Builder, FunctionId, Shape, Value};
use crate::{Scalar, abi};
use naga::{BinaryOperator, Module, TypeInner, UnaryOperator};

/// Those of [`super::Linked::vertex`].
fn vertex_arguments(builder: &mut Builder<'_>) -> [Value; 2] {
    let pointer = TypeInner::Pointer {
        base: Shape::VEC2.handle(builder.module),
        space: naga::AddressSpace::Function,
    };
    let pointer = ir::add_type(builder.module, pointer);
    let index = argument(builder, "index", Shape::UINT);
    [index, builder.argument("position", pointer, None)]
}

impl<'a> Linker<'a> {
    pub fn load_sprite(&mut self, module: &mut Module) -> FunctionId {
        let carried = self.carried.clone();
        let begin = self.glue.function(module, "begin_sprite");
        let head_type = module.functions[begin].arguments[0].ty;
        let mut builder = Builder::new(module, "load_sprite");
        let mut words = Vec::new();
        let address_words = self.addresses.len() as u32 * abi::scratch::ADDRESS_WORDS;
        for attribute in abi::sprite::attributes(carried.len() as u32 + address_words) {
            let shape = Shape::vector(attribute.scalar, attribute.words.len() as u8);
            let vector = argument(
                &mut builder,
                &format!("words_from{}", attribute.words.start),
                shape,
            );
            let bits = builder.bitcast(vector, Scalar::Uint);
            words.extend(builder.flatten(bits));
        }
        let (head, own) = words.split_at(abi::SPRITE_WORDS);
        let head = builder.compose(head_type, head.into());
        builder.run(begin, vec![head]);
        self.load_extended(&mut builder, words[abi::sprite::REGION as usize]);
        if self.reads_location {
            self.glue.run(&mut builder, "begin_location", &[]);
        }
        self.serve_own_spot(&mut builder, "begin_own_spot", &[]);
        for (&global, &word) in self.raw_words.iter().zip(own) {
            builder.store_global(global, word);
        }
        let mut address_words = own[carried.len()..].iter().copied();
        for &global in &self.addresses {
            let ty = builder.module.global_variables[global].ty;
            let address = builder.assemble(ty, &mut address_words);
            builder.store_global(global, address);
        }
        for &(global, param) in &self.sprite_params {
            let first = carried.partition_point(|&word| word < param.offset);
            let ty = builder.module.global_variables[global].ty;
            let value = builder.assemble(ty, &mut own[first..].iter().copied());
            builder.store_global(global, value);
        }
        builder.finish()
    }

    pub fn scratch_vertex(&mut self, module: &mut Module) -> FunctionId {
        let mut builder = Builder::new(module, "result_vertex");
        let [index, position] = vertex_arguments(&mut builder);
        let address = builder.load_global(self.addresses[0]);
        let arguments = [index, address, position];
        let clip = self.glue.call(&mut builder, "scratch_vertex", &arguments);
        if self.reads_location {
            let position = builder.load(position);
            self.glue
                .run(&mut builder, "locate_in_scratch", &[position]);
        }
        builder.finish_with(clip)
    }

    pub fn sprite_vertex(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> FunctionId {
        let mut builder = Builder::new(module, "padded_vertex");
        let [index, position] = vertex_arguments(&mut builder);
        let reach = self.for_variant(&mut builder, chains, |_, builder, chain| {
            chain.reach.value(builder)
        });
        let has_one_atlas = chains.iter().all(|chain| chain.pass.picture_input == 0);
        let readers = if has_one_atlas { &chains[..1] } else { chains };
        let may_shrink = self.for_variant(&mut builder, chains, |this, builder, chain| {
            let is_off = this.are_all_off(builder, chain.pass.switches_against_shrinking());
            let is_idle = this.is_idle(builder, chain);
            builder.binary(BinaryOperator::LogicalOr, is_off, is_idle)
        });
        let [is_nearest, spread] = ["shows_texels", "spread_of"].map(|name| {
            self.for_variant(&mut builder, readers, |this, builder, _| {
                let flags = this.picture().flags(builder);
                let glue = this.glue_of(this.pass.picture_input);
                glue.call(builder, name, &[flags])
            })
        });
        let mut grid = builder.filled(Shape::vector(Scalar::Uint, 3), 0.0);
        let mut plain_index = index;
        if chains.iter().any(|chain| !chain.movers.is_empty()) {
            grid = self.for_variant(&mut builder, chains, |this, builder, chain| {
                this.grid(builder, &chain.movers)
            });
            plain_index = self.glue.call(&mut builder, "plain_index", &[index]);
        }
        let columns = builder.part(grid, 0);
        let moves = builder.binary_with(BinaryOperator::Greater, columns, 0.0);
        let clip = either(&mut builder, moves, |builder, moves| {
            if !moves {
                let arguments = [plain_index, reach, may_shrink, spread, is_nearest, position];
                let clip = self.glue.call(builder, "sprite_vertex", &arguments);
                let position = builder.load(position);
                return self.locate_vertex(builder, position, clip);
            }
            let own = self
                .glue
                .call(builder, "grid_position", &[index, grid, reach]);
            builder.store(position, own);
            let moved = self.for_variant(builder, chains, |this, builder, chain| {
                this.moved(builder, &chain.movers, own)
            });
            let clip = self
                .glue
                .call(builder, "moved_vertex", &[moved, is_nearest]);
            self.locate_vertex(builder, moved, clip)
        });
        let position = builder.load(position);
        self.serve_own_spot(&mut builder, "own_spot_vertex", &[position, reach]);
        if !self.field_spots.is_empty() {
            self.for_variant(&mut builder, chains, |_, builder, chain| {
                if let Some(function) = chain.field_spots {
                    builder.run(function, vec![position, reach, moves]);
                }
                moves
            });
        }
        let keeps_alpha = self.for_variant(&mut builder, chains, |this, builder, chain| {
            let is_off = this.are_all_off(builder, chain.pass.switches_against_shape());
            let is_idle = this.is_idle(builder, chain);
            builder.binary(BinaryOperator::LogicalOr, is_off, is_idle)
        });
        let clip = self
            .glue
            .call(&mut builder, "skip_if_solid", &[clip, keeps_alpha]);
        builder.finish_with(clip)
    }

    /// For [`super::Linked::per_vertex`].
    pub fn interpolating_functions(
        &mut self,
        module: &mut Module,
        chains: &[Chain<'a>],
    ) -> Vec<FunctionId> {
        let names = [
            self.reads_location.then_some("locate_vertex"),
            (self.reads_own_spot == Some(true)).then_some("own_spot_vertex"),
        ];
        let names = names.into_iter().flatten();
        let of_glue = names.map(|name| self.glue.function(module, name));
        let of_fields = chains.iter().filter_map(|chain| chain.field_spots);
        of_glue.chain(of_fields).collect()
    }

    /// Passes on where a vertex has gone, if a stage reads that. Gives `clip` back.
    fn locate_vertex(&mut self, builder: &mut Builder<'_>, position: Value, clip: Value) -> Value {
        if self.reads_location {
            self.glue.run(builder, "locate_vertex", &[position, clip]);
        }
        clip
    }

    /// `None` stands for a switch that is always on.
    fn are_all_off(&self, builder: &mut Builder<'_>, switches: Option<Vec<usize>>) -> Value {
        let Some(switches) = switches else {
            return builder.number(Scalar::Bool, 0.0);
        };
        let any = self.any_switch(builder, &switches);
        builder.unary(UnaryOperator::LogicalNot, any)
    }
}
