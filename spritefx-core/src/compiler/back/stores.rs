//! Direct3D's FXC cannot assign through a computed index to a vector, to a matrix, or to an array
//! in a struct (error X3500). So those are read, changed and stored whole.

use crate::compiler::ir::visit::{all_functions, has_computed_index};
use crate::compiler::ir::{self, Builder, Copier, Rewrite, Value};
use naga::{BinaryOperator, Expression, Module, Statement, TypeInner};

struct WholeStores;

pub fn store_whole_values(module: &mut Module) {
    for id in all_functions(module) {
        if has_computed_index(&module.functions[id]) {
            ir::rewrite_in_place(&mut WholeStores, module, id);
        }
    }
}

impl Rewrite<'_> for WholeStores {
    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        let Statement::Store { pointer, value } = *old else {
            return copier.statement(self, old);
        };
        let [pointer, value] = [pointer, value].map(|operand| copier.value(self, operand));
        store(copier.builder, pointer, value);
    }
}

fn base_of(builder: &Builder<'_>, pointer: Value) -> Option<Value> {
    match *builder.expression(pointer) {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => Some(base),
        _ => None,
    }
}

/// The pointer, and each that it is a part of.
fn chain<'a>(builder: &'a Builder<'_>, pointer: Value) -> impl Iterator<Item = Value> + 'a {
    std::iter::successors(Some(pointer), |&pointer| base_of(builder, pointer))
}

fn pointee(builder: &Builder<'_>, pointer: Value) -> TypeInner {
    ir::pointee(builder.module, builder.ty(pointer))
}

/// Whether a pointer is an access that FXC cannot assign through.
fn is_refused(builder: &Builder<'_>, pointer: Value) -> bool {
    let Expression::Access { base, .. } = *builder.expression(pointer) else {
        return false;
    };
    !matches!(pointee(builder, base), TypeInner::Array { .. }) || base_of(builder, base).is_some()
}

fn store(builder: &mut Builder<'_>, pointer: Value, value: Value) {
    let needs_whole = chain(builder, pointer).any(|link| is_refused(builder, link));
    let Some(base) = base_of(builder, pointer).filter(|_| needs_whole) else {
        return builder.store(pointer, value);
    };
    let old = builder.load(base);
    let new = match (
        builder.expression(pointer).clone(),
        ir::Shape::of(builder.ty(old)),
    ) {
        (Expression::Access { index, .. }, Some(shape)) => {
            let part = |position: u32| {
                let is_chosen = builder.binary_with(BinaryOperator::Equal, index, position.into());
                let kept = builder.part(old, position);
                builder.select(is_chosen, value, kept)
            };
            let count = if shape.columns > 1 {
                shape.columns
            } else {
                shape.rows
            };
            let parts = (0..count.into()).map(part).collect();
            builder.compose_shape(shape, parts)
        }
        (mut access, _) => {
            let whole = builder.variable("whole", old);
            if let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
                &mut access
            {
                *base = whole;
            }
            let part = builder.add(access);
            builder.store(part, value);
            builder.load(whole)
        }
    };
    store(builder, base, new);
}
