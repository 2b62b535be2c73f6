//! The linked stages of one pass, and the choice between those of a mixture's variants.

use super::choice::one_of;
use super::linker::{Linker, Reach};
use super::motion::Mover;
use super::stage::StageLinker;
use crate::compiler::ir::{Builder, FunctionId, GlobalId, Value};
use crate::compiler::plan::{Pass, Surface};
use crate::{Scalar, mixture};
use naga::{BinaryOperator, Module};

/// The linked stages of one pass.
pub struct Chain<'a> {
    pub pass: &'a Pass<'a>,
    /// The function of its last stage, if it has any.
    pub last: Option<FunctionId>,
    pub reach: Reach,
    /// As [`Linker::limits`].
    pub limits: Vec<(GlobalId, Reach)>,
    pub movers: Vec<Mover>,
    /// If it [may idle](Pass::may_idle), the [`StageLinker::rest`] of each stage.
    pub rests: Vec<FunctionId>,
    /// From [`Linker::field_spots_function`], if it reads fields by the short way.
    pub field_spots: Option<FunctionId>,
}

impl<'a> Linker<'a> {
    pub fn chain(&mut self, module: &mut Module, pass: &'a Pass<'a>) -> Chain<'a> {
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
    pub fn for_variant(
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

    /// A function for [`super::Linked::per_sprite`], which stores whether a sprite's stages are
    /// all at rest and have no padding. It is then drawn as a plain one.
    pub fn find_idle(&mut self, module: &mut Module, chains: &[Chain<'a>]) -> Option<FunctionId> {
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

    pub fn is_idle(&self, builder: &mut Builder<'_>, chain: &Chain<'a>) -> Value {
        let Some(global) = self.is_idle.filter(|_| chain.pass.may_idle()) else {
            return builder.number(Scalar::Bool, 0.0);
        };
        let word = builder.load_global(global);
        builder.binary_with(BinaryOperator::NotEqual, word, 0.0)
    }
}
