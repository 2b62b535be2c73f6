//! Makes every loop end and keeps every index in range, as WebGL does. This is why wgpu's own
//! checks can be off.

use crate::compiler::ir::loops::{Bound, Bounds};
use crate::compiler::ir::visit::has_computed_index;
use crate::compiler::ir::{self, Builder, Copier, GlobalId, Rewrite, Shape, Value};
use crate::compiler::source::limits;
use naga::{BinaryOperator, Expression, Module, Statement};

struct Guards<'a> {
    bounds: Bounds,
    /// The iterations that a pixel has spent in loops that are not proved to end.
    iterations: &'a mut Option<GlobalId>,
}

pub fn guard(module: &mut Module) {
    let mut iterations = None;
    for id in ir::visit::all_functions(module) {
        let bounds = Bounds::of(&module.functions[id]);
        if !bounds.all_end() || has_computed_index(&module.functions[id]) {
            ir::rewrite_in_place(
                &mut Guards {
                    bounds,
                    iterations: &mut iterations,
                },
                module,
                id,
            );
        }
    }
}

impl Guards<'_> {
    fn count_iteration(&mut self, builder: &mut Builder<'_>) {
        let iterations = *self.iterations.get_or_insert_with(|| {
            let ty = Shape::UINT.handle(builder.module);
            ir::add_global(builder.module, "iterations", ty, None)
        });
        let count = builder.load_global(iterations);
        let has_more = builder.binary_with(
            BinaryOperator::Less,
            count,
            limits::UNPROVED_ITERATIONS.into(),
        );
        builder.break_unless(has_more);
        let next = builder.binary_with(BinaryOperator::Add, count, 1.0);
        builder.store_global(iterations, next);
    }
}

impl Rewrite<'_> for Guards<'_> {
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        let Expression::Access { base, index } = copier.source.expressions[old] else {
            return copier.expression(self, old);
        };
        let [base, index] = [base, index].map(|operand| copier.value(self, operand));
        let builder = &mut *copier.builder;
        let count = ir::element_count(&ir::pointee(builder.module, builder.ty(base))).unwrap_or(1);
        let index = builder.clamp(index, 0.0, (count - 1).into());
        builder.element(base, index)
    }

    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        match old {
            Statement::Loop {
                body,
                continuing,
                break_if,
            } if self.bounds.get(old) == Bound::Unproved => {
                let outer = copier.builder.begin_block();
                self.count_iteration(copier.builder);
                copier.statements(self, body);
                let body = copier.builder.end_block(outer);
                copier.finish_loop(self, body, continuing, *break_if);
            }
            _ => copier.statement(self, old),
        }
    }
}
