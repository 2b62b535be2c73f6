//! Links a pass, or those of a mixture's variants: their stages, and round them what draws a
//! sprite or the whole screen.

use super::chain::Chain;
use super::glue::Edition;
use super::linker::{Linker, add_private};
use crate::compiler::front::Interface;
use crate::compiler::ir::visit::{globals_stored, globals_used};
use crate::compiler::ir::{self, FunctionId, GlobalId, Shape};
use crate::compiler::plan::{Output, Pass, Step, Surface};
use crate::{Scalar, mixture};
use naga::Module;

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
