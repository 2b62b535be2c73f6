//! What a unit does with its picture, which decides how stacks fuse and whether sprites shrink.

use super::cost::Cost;
use super::{dependence, interpret};
use crate::FieldKind;
use crate::compiler::front::Unit;
use crate::compiler::ir::visit::reachable;
use naga::Expression;
use std::cell::OnceCell;

pub struct Stage<'a> {
    pub unit: &'a Unit,
    pub cost: Cost,
    /// Whether every read of the picture is at the pixel's own spot.
    pub reads_in_place: bool,
    /// The same for its fields.
    pub reads_fields_in_place: bool,
    /// Whether any of them is a `texelFetch`, which moves to the centre of a texel.
    pub fetches: bool,
    /// Whether it changes nothing but colours.
    pub keeps_shape: bool,
    /// Whether it takes a derivative, and so depends on where its neighbours are run.
    pub has_derivatives: bool,
    /// Those of the unit.
    pub filters: Vec<Stage<'a>>,
    keeps_transparency: OnceCell<bool>,
}

impl<'a> Stage<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let cost = Cost::of(unit);
        let mut fetches = false;
        let mut has_derivatives = false;
        for id in reachable(&unit.module, &[unit.entry]) {
            let function = &unit.module.functions[id];
            for (_, expression) in function.expressions.iter() {
                has_derivatives |= matches!(expression, Expression::Derivative { .. });
                fetches |= matches!(expression, Expression::ImageLoad { .. })
                    && unit.reads_picture(function, expression);
            }
        }
        let run = (cost.sites > 0)
            .then(|| interpret::run(unit, false))
            .flatten();
        let reads_in_place = cost.sites == 0 || run.as_ref().is_some_and(|run| run.reads_in_place);
        let reads_fields_in_place = run.as_ref().is_some_and(|run| run.reads_fields_in_place);
        let keeps_alpha = run.is_some_and(|run| run.keeps_alpha);
        Self {
            unit,
            cost,
            reads_in_place,
            reads_fields_in_place,
            fetches,
            keeps_shape: keeps_alpha && !fetches && unit.padding.is_none(),
            has_derivatives,
            filters: unit.filters.iter().map(Self::new).collect(),
            keeps_transparency: OnceCell::new(),
        }
    }

    /// Those of each file's passes.
    pub fn of_layers(layers: &'a [Vec<Unit>]) -> Vec<Vec<Self>> {
        let stages = |units: &'a Vec<Unit>| units.iter().map(Self::new).collect();
        layers.iter().map(stages).collect()
    }

    /// Whether its fields follow from the alpha of its picture alone.
    pub(super) fn has_only_fields_of_shape(&self) -> bool {
        self.unit.fields.iter().all(|field| match field.filter {
            Some(index) => {
                let filter = &self.filters[index];
                filter.cost.sites == 0 && filter.has_only_fields_of_shape()
            }
            None => field.kind == FieldKind::Distance,
        })
    }

    /// Whether it draws nothing wherever its picture is transparent, and nothing beyond it.
    pub(super) fn keeps_transparency(&self) -> bool {
        *self.keeps_transparency.get_or_init(|| {
            self.cost.sites > 0
                && self.unit.padding.is_none()
                && self.unit.motion.is_none()
                && interpret::run(self.unit, true).is_some_and(|run| run.is_clear)
        })
    }

    /// Whether a pixel's result depends on no colour but the one that is filtered at its own spot.
    pub(super) fn sees_only_own_color(&self) -> bool {
        self.reads_in_place && !self.fetches && !dependence::shares_color(self.unit)
    }
}
