//! The varyings that hoisted values travel in. A sprite is of one variant, so the variants of a
//! mixture share theirs.

use crate::Scalar;
use crate::compiler::ir::visit::{reachable, reachable_except};
use crate::compiler::ir::{self, Builder, FunctionId, GlobalId, Shape, Value};
use crate::compiler::link::Linked;
use naga::{BinaryOperator, FastHashMap, Module};

pub struct Slots {
    /// The words that may still be added.
    room: usize,
    tag: Option<GlobalId>,
    /// It also stands for any tag beyond it.
    last_variant: usize,
    /// The variant of each function that variants run; `None` if several do.
    owners: FastHashMap<FunctionId, Option<usize>>,
    shared: Vec<GlobalId>,
    /// By variant, how many of those it has taken.
    taken: FastHashMap<usize, usize>,
}

impl Slots {
    pub fn new(linked: &Linked) -> Self {
        let spare = usize::try_from(linked.spare_words()).unwrap_or(0);
        let module = &linked.module;
        let roots = linked.variants.as_ref().map_or(&[][..], |(_, roots)| roots);
        let mut owners = FastHashMap::default();
        for (variant, root) in roots.iter().enumerate() {
            for function in reachable(module, root.as_slice()) {
                let owner = owners.entry(function).and_modify(|owner| *owner = None);
                owner.or_insert(Some(variant));
            }
        }
        let is_root = |function| roots.contains(&Some(function));
        for common in reachable_except(module, &[linked.fragment], is_root) {
            owners.remove(&common);
        }
        Self {
            room: spare.min(linked.max_hoisted_words),
            tag: linked.variants.as_ref().map(|&(tag, _)| tag),
            last_variant: roots.len().saturating_sub(1),
            owners,
            shared: Vec::new(),
            taken: FastHashMap::default(),
        }
    }

    fn owner(&self, function: FunctionId) -> Option<usize> {
        self.owners.get(&function).copied().flatten()
    }

    /// Globals for the floats of one of a function's values, if there is room.
    pub fn take(
        &mut self,
        module: &mut Module,
        function: FunctionId,
        words: usize,
    ) -> Option<Vec<GlobalId>> {
        let owner = self.owner(function);
        let mut add = |count: usize| {
            self.room = self.room.checked_sub(count)?;
            let ty = Shape::vector(Scalar::Float, 1).handle(module);
            let globals = (0..count).map(|_| ir::add_global(module, "hoisted", ty, None));
            Some(globals.collect::<Vec<_>>())
        };
        let Some(variant) = owner else {
            return add(words);
        };
        let taken = self.taken.entry(variant).or_default();
        let range = *taken..*taken + words;
        let added = add(range.end.saturating_sub(self.shared.len()))?;
        self.shared.extend(added);
        *taken = range.end;
        Some(self.shared[range].into())
    }

    /// Stores a word in a global that a function has taken.
    pub fn store(
        &self,
        builder: &mut Builder<'_>,
        function: FunctionId,
        global: GlobalId,
        mut word: Value,
    ) {
        if let Some((variant, tag)) = self.owner(function).zip(self.tag) {
            let tag = builder.load_global(tag);
            let test = if variant == self.last_variant {
                BinaryOperator::GreaterEqual
            } else {
                BinaryOperator::Equal
            };
            let is_own = builder.binary_with(test, tag, variant as f64);
            let other = builder.load_global(global);
            word = builder.select(is_own, word, other);
        }
        builder.store_global(global, word);
    }
}
