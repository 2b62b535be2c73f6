//! Links a pass, or those of a mixture's variants: their stages, and round them what draws a
//! sprite or the whole screen.

use super::choice::{either, one_of};
use super::glue::Edition;
use super::linker::{Linker, Reach, add_private, argument};
use super::motion::Mover;
use super::stage::StageLinker;
use crate::compiler::front::Interface;
use crate::compiler::ir::visit::{globals_stored, globals_used};
use crate::compiler::ir::{self, Builder, FunctionId, GlobalId, Shape, Value};
use crate::compiler::plan::{Output, Pass, Step, Surface};
use crate::{Scalar, abi, mixture};
use naga::{BinaryOperator, Module, TypeInner, UnaryOperator};

/// Every sprite of a mixture carries as many hoisted words as the variant that has most.
const MAX_HOISTED_WORDS_OF_MIXTURE: usize = 10;

/// The words that a vertex can pass on: WebGL2 has 15 vectors.
const MAX_VARYING_WORDS: usize = 60;
/// The vertex attributes that WebGL2 has.
const MAX_ATTRIBUTES: usize = 16;

/// A whole shader, but for its entry points.
pub struct Linked {
    pub module: Module,
    /// What the vertex stage runs first, in order. The first takes a sprite's attributes, and the
    /// rest nothing. The globals that they store hold for all of the sprite, in both stages.
    pub per_sprite: Vec<FunctionId>,
    /// Takes the vertex's index and a pointer to the `vec2` to interpolate; gives the clip
    /// position.
    pub vertex: FunctionId,
    /// For sprites, takes the instance's index and the clip position, and gives that again.
    pub rank: Option<FunctionId>,
    /// Takes that `vec2`, and gives the colour for the target.
    pub fragment: FunctionId,
    /// The most words that are worth moving to the vertex stage, if there is room for them.
    pub max_hoisted_words: usize,
    /// In a mixture, the sprite's tag, and the function that each variant runs.
    pub variants: Option<(GlobalId, Vec<Option<FunctionId>>)>,
    /// Functions that `vertex` calls, which store globals of floats to be interpolated.
    pub per_vertex: Vec<FunctionId>,
    /// Functions that most pipelines fold away or most sprites skip, so are worth no varyings.
    pub rare: Vec<FunctionId>,
}

impl Linked {
    /// The functions that the entry points are made from. A pass that renumbers functions must
    /// change them all.
    pub fn roots_mut(&mut self) -> impl Iterator<Item = &mut FunctionId> {
        let listed = self.per_sprite.iter_mut().chain(&mut self.per_vertex);
        listed
            .chain(&mut self.rank)
            .chain([&mut self.vertex, &mut self.fragment])
    }

    /// The globals that `writers` store and the fragment stage reads, in a fixed order.
    pub fn passed_on(&self, writers: &[FunctionId]) -> Vec<GlobalId> {
        let stored = globals_stored(&self.module, writers);
        let used = globals_used(&self.module, &[self.fragment]);
        let mut globals: Vec<GlobalId> = stored.intersection(&used).copied().collect();
        globals.sort();
        globals
    }

    /// Whether a sprite shader's attributes and varyings are few enough.
    pub fn fits_webgl2(&self) -> bool {
        let attributes = &self.module.functions[self.per_sprite[0]].arguments;
        attributes.len() <= MAX_ATTRIBUTES && self.spare_words() >= 0
    }

    /// The words that the vertex stage could still pass on. It is negative if there are too many.
    pub fn spare_words(&self) -> isize {
        let module = &self.module;
        let count = |global: GlobalId| ir::scalar_count(module, module.global_variables[global].ty);
        let words = |writers| {
            self.passed_on(writers)
                .into_iter()
                .map(count)
                .sum::<usize>()
        };
        // A vector is either interpolated or flat.
        let interpolated = (Shape::VEC2.components() + words(&self.per_vertex)).next_multiple_of(4);
        MAX_VARYING_WORDS as isize - (interpolated + words(&self.per_sprite)) as isize
    }
}

/// The linked stages of one pass.
struct Chain<'a> {
    pass: &'a Pass<'a>,
    /// The function of its last stage, if it has any.
    last: Option<FunctionId>,
    reach: Reach,
    /// As [`Linker::limits`].
    limits: Vec<(GlobalId, Reach)>,
    movers: Vec<Mover>,
    /// If it [may idle](Pass::may_idle), the [`StageLinker::rest`] of each stage.
    rests: Vec<FunctionId>,
    /// From [`Linker::field_spots_function`], if it reads fields by the short way.
    field_spots: Option<FunctionId>,
}

/// There are several `passes` only on sprites, where the tag chooses one. Each sprite carries
/// this many `addresses`.
pub fn link<'a>(
    passes: &'a [Pass<'a>],
    interface: &'a Interface,
    addresses: u32,
    edition: Edition,
    optimize: bool,
) -> Linked {
    let mut module = Module::default();
    let mut linker = Linker::new(&mut module, &passes[0], interface, edition);
    if edition == Edition::Extended {
        linker.bind_atlases(&mut module);
    }
    let is_mixed = passes.len() > 1;
    let has_switches = passes[0].steps.iter().any(Step::is_optional);
    if is_mixed || has_switches || mixture::has_variant_params(linker.params) {
        let word = |_| add_private(&mut module, "word", Shape::UINT);
        linker.raw_words = linker.carried.iter().map(word).collect();
    }
    let address = |_| add_private(&mut module, "address", Shape::vector(Scalar::Uint, 2));
    linker.addresses = (0..addresses).map(address).collect();
    linker.reads_own_spot = (optimize && linker.may_read_own_spot(passes)).then_some(false);
    let chains: Vec<Chain<'_>> = passes
        .iter()
        .map(|pass| linker.chain(&mut module, pass))
        .collect();
    let may_idle = passes.iter().any(Pass::may_idle);
    linker.is_idle = may_idle.then(|| add_private(&mut module, "is_idle", Shape::UINT));
    let max_hoisted_words = if is_mixed {
        MAX_HOISTED_WORDS_OF_MIXTURE
    } else {
        usize::MAX
    };
    let linked = match passes[0].surface {
        Surface::Fullscreen => Linked {
            per_sprite: Vec::new(),
            vertex: linker.glue.function(&mut module, "fullscreen_vertex"),
            rank: None,
            fragment: linker.fullscreen_fragment(&mut module, chains[0].last),
            max_hoisted_words,
            variants: None,
            per_vertex: Vec::new(),
            rare: Vec::new(),
            module,
        },
        Surface::Sprite => Linked {
            per_sprite: std::iter::once(linker.load_sprite(&mut module))
                .chain(linker.find_idle(&mut module, &chains))
                .collect(),
            vertex: match passes[0].output {
                Output::Final => linker.sprite_vertex(&mut module, &chains),
                Output::Picture | Output::Filter => linker.scratch_vertex(&mut module),
            },
            rank: (passes[0].output == Output::Final)
                .then(|| linker.glue.function(&mut module, "rank_vertex")),
            fragment: linker.sprite_fragment(&mut module, &chains),
            max_hoisted_words,
            variants: is_mixed.then(|| {
                let lasts = chains.iter().map(|chain| chain.last);
                (linker.raw_words[mixture::TAG], lasts.collect())
            }),
            per_vertex: linker.interpolating_functions(&mut module, &chains),
            rare: linker.rare_functions(),
            module,
        },
    };
    ir::after_pass("linking", &linked.module);
    linked
}

/// Those of [`Linked::vertex`].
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
    fn chain(&mut self, module: &mut Module, pass: &'a Pass<'a>) -> Chain<'a> {
        self.pass = pass;
        let first_shown = pass.first_shown();
        let mut reach = Reach::default();
        let mut last = None;
        let mut movers = Vec::new();
        let mut rests = Vec::new();
        for index in 0..pass.steps.len() {
            movers.extend(self.mover(module, index, reach));
            let mut stage = StageLinker::new(self, module, index, reach, last);
            if pass.surface == Surface::Sprite {
                reach = stage.reach(module);
            }
            rests.extend(pass.may_idle().then(|| stage.rest(module)));
            last = (index >= first_shown).then(|| stage.function(module));
        }
        let mut reads = pass.reads.iter();
        let reads_fields = reads.any(|read| self.field_spots.contains_key(&read.address));
        Chain {
            pass,
            last,
            reach,
            limits: std::mem::take(&mut self.limits),
            movers,
            rests,
            field_spots: reads_fields.then(|| self.field_spots_function(module)),
        }
    }

    /// What `arm` gives for the chain of the sprite's variant.
    fn for_variant(
        &mut self,
        builder: &mut Builder<'_>,
        chains: &[Chain<'a>],
        mut arm: impl FnMut(&mut Self, &mut Builder<'_>, &Chain<'a>) -> Value,
    ) -> Value {
        let tag = match chains {
            [_] => builder.number(Scalar::Uint, 0.0),
            _ => builder.load_global(self.raw_words[mixture::TAG]),
        };
        one_of(builder, tag, 0..chains.len(), &mut |builder, index| {
            self.pass = chains[index].pass;
            arm(self, builder, &chains[index])
        })
    }

    fn fullscreen_fragment(&mut self, module: &mut Module, last: Option<FunctionId>) -> FunctionId {
        let mut builder = Builder::new(module, "fullscreen_fragment");
        let uv = argument(&mut builder, "uv", Shape::VEC2);
        let position = self.glue.call(&mut builder, "begin_fullscreen", &[uv]);
        let color = self.run_last(&mut builder, last, position);
        let color = self.glue.call(&mut builder, "encode", &[color]);
        builder.finish_with(color)
    }

    fn load_sprite(&mut self, module: &mut Module) -> FunctionId {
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

    fn scratch_vertex(&mut self, module: &mut Module) -> FunctionId {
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

    fn sprite_vertex(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> FunctionId {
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

    /// For [`Linked::per_vertex`].
    fn interpolating_functions(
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

    /// For [`Linked::rare`].
    fn rare_functions(&self) -> Vec<FunctionId> {
        let names = ["tinted", "field_coordinates", "picture_limit"];
        let own = names
            .into_iter()
            .filter_map(|name| self.glue.imported(name));
        own.chain(self.slicing_functions()).collect()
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

    fn sprite_fragment(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> FunctionId {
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

    /// A function for [`Linked::per_sprite`], which stores whether a sprite's stages are all at
    /// rest and have no padding. It is then drawn as a plain one.
    fn find_idle(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> Option<FunctionId> {
        let global = self.is_idle?;
        let mut builder = Builder::new(module, "find_idle");
        let is_idle = self.for_variant(&mut builder, chains, |this, builder, chain| {
            let reach = chain.reach.value(builder);
            let unpadded = this.glue.inline(builder, "is_unpadded", &[reach]);
            chain.rests.iter().fold(unpadded, |so_far, &rest| {
                let rests = builder.call(rest, &[]);
                builder.binary(BinaryOperator::LogicalAnd, so_far, rests)
            })
        });
        let [yes, no] = [1.0, 0.0].map(|it| builder.number(Scalar::Uint, it));
        let word = builder.select(is_idle, yes, no);
        builder.store_global(global, word);
        Some(builder.finish())
    }

    fn is_idle(&self, builder: &mut Builder<'_>, chain: &Chain<'a>) -> Value {
        let Some(global) = self.is_idle.filter(|_| chain.pass.may_idle()) else {
            return builder.number(Scalar::Bool, 0.0);
        };
        let word = builder.load_global(global);
        builder.binary_with(BinaryOperator::NotEqual, word, 0.0)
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
