//! What a unit costs: to compile, once a driver has inlined every call, and to run.

use crate::compiler::front::Unit;
use crate::compiler::ir::loops::{Bound, Bounds};
use crate::compiler::ir::visit::{each_block, reachable};
use naga::{Function, Statement};

/// Each count saturates, and `u64::MAX` stands for one that has no bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The operations, with every call inlined.
    pub size: u64,
    /// The places that read the picture, with every call inlined.
    pub sites: u64,
    /// The most reads of the picture that one pixel runs.
    pub samples: u64,
}

impl Cost {
    pub fn of(unit: &Unit) -> Self {
        let mut of_functions = vec![Self::default(); unit.module.functions.len()];
        for id in reachable(&unit.module, &[unit.entry]) {
            let function = &unit.module.functions[id];
            let counter = Counter {
                unit,
                function,
                bounds: Bounds::of(function),
                of_functions: &of_functions,
            };
            of_functions[id.index()] = counter.block(&function.body);
        }
        of_functions[unit.entry.index()]
    }

    /// Both run.
    fn and(self, other: Self) -> Self {
        Self {
            samples: self.samples.saturating_add(other.samples),
            ..self.or(other)
        }
    }

    /// One of the two runs.
    fn or(self, other: Self) -> Self {
        Self {
            size: self.size.saturating_add(other.size),
            sites: self.sites.saturating_add(other.sites),
            samples: self.samples.max(other.samples),
        }
    }
}

struct Counter<'a> {
    unit: &'a Unit,
    function: &'a Function,
    bounds: Bounds,
    of_functions: &'a [Cost],
}

/// Whether control never runs off the end of a block.
fn returns(block: &[Statement]) -> bool {
    matches!(block.last(), Some(Statement::Return { .. }))
}

impl Counter<'_> {
    fn block(&self, block: &[Statement]) -> Cost {
        // From the end, so that an arm that returns is an alternative to all that follows it.
        block
            .iter()
            .rev()
            .fold(Cost::default(), |rest, statement| match statement {
                Statement::If { accept, reject, .. } if returns(accept) => {
                    self.block(accept).or(self.block(reject).and(rest))
                }
                _ => self.statement(statement).and(rest),
            })
    }

    fn statement(&self, statement: &Statement) -> Cost {
        let mut cost = Cost {
            size: 1,
            ..Cost::default()
        };
        match statement {
            Statement::Emit(range) => {
                let expressions = range.clone().map(|value| &self.function.expressions[value]);
                let reads = expressions
                    .filter(|expression| self.unit.reads_picture(self.function, expression));
                cost.sites = reads.count() as u64;
                cost.samples = cost.sites;
                cost.size = range.index_range().len() as u64;
            }
            Statement::Call { function, .. } => {
                cost = cost.and(self.of_functions[function.index()])
            }
            Statement::Loop { .. } => {
                each_block(statement, |block| cost = cost.and(self.block(block)));
                // A test late in the body lets the body's start run once more than the count.
                let times = match self.bounds.get(statement) {
                    Bound::AtMost(times) => times.max(2),
                    Bound::Finite | Bound::Unproved => u64::MAX,
                };
                cost.samples = cost.samples.saturating_mul(times);
            }
            _ => each_block(statement, |block| cost = cost.or(self.block(block))),
        }
        cost
    }
}
