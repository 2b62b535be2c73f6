//! Pixel snap: an extended shader can compute its effect at the centres of texels.
//!
//! All the pixels of a texel then compute the same, so the GPU's derivatives are zero within a
//! texel and jump between two. Instead the stages first run one texel to the right and one down, as
//! *probes*, and record the operand of each derivative. The real run takes the differences.
//!
//! The plan fuses a stage that has derivatives only with later ones that read it in place, so all
//! its runs for one position record the same.

use super::choice::either;
use super::glue::Edition;
use super::linker::{Linker, Reach, add_private};
use crate::Scalar;
use crate::compiler::front::Unit;
use crate::compiler::ir::loops::{Bound, Bounds};
use crate::compiler::ir::visit::{each_block, reachable};
use crate::compiler::ir::{self, Builder, FunctionId, GlobalId, Shape, Value};
use naga::{
    BinaryOperator, DerivativeAxis, Expression, Function, MathFunction, Module, Statement,
    TypeInner,
};
use std::num::NonZero;

/// From a texel to each probe's, in the directions of the IR's derivatives.
const PROBE_STEPS: [[f64; 2]; 2] = [[1.0, 0.0], [0.0, -1.0]];
/// The most operands that a probe records for one stage, unless it has more places that take a
/// derivative. Each place gets an equal share, and its later derivatives are zero.
const MAX_RECORDS: u64 = 64;

/// The records of one stage's derivatives.
pub struct Records {
    /// The global that says which probe is running, from 1; 0 in the real run.
    probe: GlobalId,
    /// The operands that each place in the stage's code has room for.
    capacity: NonZero<u32>,
    /// For each such place, the derivatives that it has taken in this run.
    counters: Vec<GlobalId>,
}

impl Records {
    pub fn new(unit: &Unit, probe: GlobalId) -> Self {
        let runs = derivative_runs(unit);
        let share = MAX_RECORDS / runs.len().max(1) as u64;
        let capacity = runs.into_iter().max().unwrap_or(1).min(share);
        Self {
            probe,
            capacity: NonZero::new(capacity as u32).unwrap_or(NonZero::<u32>::MIN),
            counters: Vec::new(),
        }
    }

    /// The stage's `entry`, after resetting the counters.
    pub fn entry(&self, module: &mut Module, entry: FunctionId) -> FunctionId {
        let mut builder = Builder::new(module, "run_recorded");
        let zero = builder.number(Scalar::Uint, 0.0);
        for &counter in &self.counters {
            builder.store_global(counter, zero);
        }
        let color = builder.call(entry, &[]);
        builder.finish_with(color)
    }

    /// In the real run, a derivative for each texel. A probe records its operand.
    pub fn difference(
        &mut self,
        builder: &mut Builder<'_>,
        axis: DerivativeAxis,
        operand: Value,
    ) -> Value {
        let counter = add_private(builder.module, "derivatives", Shape::UINT);
        self.counters.push(counter);
        let count = builder.load_global(counter);
        let next = builder.binary_with(BinaryOperator::Add, count, 1.0);
        builder.store_global(counter, next);
        let has_room = builder.binary_with(BinaryOperator::Less, count, self.capacity.get().into());
        either(builder, has_room, |builder, has_room| {
            if !has_room {
                return builder.filled(builder.shape(operand), 0.0);
            }
            let mut along = |probe| self.exchange(builder, probe, count, operand);
            match axis {
                DerivativeAxis::X => along(1),
                DerivativeAxis::Y => along(2),
                DerivativeAxis::Width => {
                    let [x, y] = [1, 2]
                        .map(along)
                        .map(|it| builder.math(MathFunction::Abs, &[it]));
                    builder.binary(BinaryOperator::Add, x, y)
                }
            }
        })
    }

    /// What a probe has recorded at an index, less `operand`. While that probe runs, it records.
    fn exchange(
        &self,
        builder: &mut Builder<'_>,
        probe: u32,
        index: Value,
        operand: Value,
    ) -> Value {
        let rows = u32::from(builder.shape(operand).rows);
        let ty = TypeInner::Array {
            base: builder.type_id(operand),
            size: naga::ArraySize::Constant(self.capacity),
            stride: rows.next_power_of_two() * size_of::<f32>() as u32,
        };
        let ty = ir::add_type(builder.module, ty);
        let records = ir::add_global(builder.module, "recorded", ty, None);
        let records = builder.global(records);
        let record = match self.capacity.get() {
            1 => builder.part(records, 0),
            _ => builder.element(records, index),
        };
        let running = builder.load_global(self.probe);
        let is_running = builder.binary_with(BinaryOperator::Equal, running, probe.into());
        let old = builder.load(record);
        let new = builder.select(is_running, operand, old);
        builder.store(record, new);
        builder.binary(BinaryOperator::Subtract, new, operand)
    }
}

/// For each place in a unit's code that takes a derivative, the most times that one run gets there.
fn derivative_runs(unit: &Unit) -> Vec<u64> {
    let mut counter = RunCounter {
        calls: vec![0; unit.module.functions.len()],
        derivatives: Vec::new(),
    };
    counter.calls[unit.entry.index()] = 1;
    for id in reachable(&unit.module, &[unit.entry]).into_iter().rev() {
        let function = &unit.module.functions[id];
        counter.block(
            function,
            &Bounds::of(function),
            &function.body,
            counter.calls[id.index()],
        );
    }
    counter.derivatives
}

struct RunCounter {
    /// By function.
    calls: Vec<u64>,
    derivatives: Vec<u64>,
}

impl RunCounter {
    fn block(&mut self, function: &Function, bounds: &Bounds, block: &[Statement], runs: u64) {
        for statement in block {
            let mut inner_runs = runs;
            match statement {
                Statement::Emit(range) => {
                    let is_derivative = |&it: &Value| {
                        matches!(function.expressions[it], Expression::Derivative { .. })
                    };
                    self.derivatives
                        .extend(range.clone().filter(is_derivative).map(|_| runs));
                }
                Statement::Call { function, .. } => {
                    let calls = &mut self.calls[function.index()];
                    *calls = calls.saturating_add(runs);
                }
                // A test late in the body lets the body's start run once more than the count.
                Statement::Loop { .. } => {
                    inner_runs = match bounds.get(statement) {
                        Bound::AtMost(times) => runs.saturating_mul(times.saturating_add(1)),
                        Bound::Finite | Bound::Unproved => u64::MAX,
                    }
                }
                _ => {}
            }
            each_block(statement, |inner| {
                self.block(function, bounds, inner, inner_runs)
            });
        }
    }
}

impl Linker<'_> {
    /// If the pass may be probed, the global that says which probe is running.
    pub fn probe(&mut self, module: &mut Module) -> Option<GlobalId> {
        let shown = &self.pass.steps[self.pass.first_shown()..];
        let is_needed = self.may_snap() && shown.iter().any(|step| step.stage.has_derivatives);
        is_needed.then(|| {
            *self
                .probe
                .get_or_insert_with(|| add_private(module, "probe", Shape::UINT))
        })
    }

    /// Scratch space has only the centres of texels anyway.
    fn may_snap(&self) -> bool {
        self.edition == Edition::Extended && self.pass.draws_sprite()
    }

    /// What `run` gives for a fragment's `position` or, with pixel snap, for its texel's centre.
    pub fn run_snapped(
        &mut self,
        builder: &mut Builder<'_>,
        position: Value,
        reach: Reach,
        mut run: impl FnMut(&mut Self, &mut Builder<'_>, Value) -> Value,
    ) -> Value {
        if !self.may_snap() {
            return run(self, builder, position);
        }
        let arguments = [position, reach.value(builder)];
        let position = self.glue.call(builder, "snap_to_texel", &arguments);
        if let Some(probe) = self.probe(builder.module) {
            let snaps = self.glue.inline(builder, "snaps", &[]);
            let outer = builder.begin_block();
            for (step, number) in PROBE_STEPS.into_iter().zip(1..) {
                let number = builder.number(Scalar::Uint, number.into());
                builder.store_global(probe, number);
                let step = step.map(|part| builder.number(Scalar::Float, part));
                let step = builder.compose_shape(Shape::VEC2, step.into());
                let neighbor = builder.binary(BinaryOperator::Add, position, step);
                run(self, builder, neighbor);
            }
            let real = builder.number(Scalar::Uint, 0.0);
            builder.store_global(probe, real);
            let accept = builder.end_block(outer);
            builder.push(Statement::If {
                condition: snaps,
                accept,
                reject: naga::Block::new(),
            });
        }
        run(self, builder, position)
    }
}
