//! WGSL promises to take only so many elements in one constructor, so a longer constant array
//! becomes an array of rows.

use crate::Scalar;
use crate::compiler::ir::visit::{all_functions, has_computed_index};
use crate::compiler::ir::{self, Copier, NO_SPAN, Rewrite, TypeId, Value};
use naga::{BinaryOperator, Constant, Expression, FastHashMap, Handle, Module, TypeInner};

const MAX_ELEMENTS: usize = 2047;
const ROW_LENGTH: usize = 1024;

/// The rows of each long table.
struct Rows(FastHashMap<Handle<Constant>, Handle<Constant>>);

pub fn split_long_tables(module: &mut Module) {
    let tables: Vec<_> = module.constants.iter().map(|(table, _)| table).collect();
    let split = tables
        .into_iter()
        .filter_map(|table| Some((table, split(module, table)?)));
    let mut rows = Rows(split.collect());
    if rows.0.is_empty() {
        return;
    }
    for id in all_functions(module) {
        if has_computed_index(&module.functions[id]) {
            ir::rewrite_in_place(&mut rows, module, id);
        }
    }
}

/// An array of global expressions of the type `base`, which are `stride` bytes apart.
fn array(
    module: &mut Module,
    base: TypeId,
    stride: u32,
    components: Vec<Value>,
) -> Option<(TypeId, Value)> {
    let size = naga::ArraySize::Constant((components.len() as u32).try_into().ok()?);
    let ty = ir::add_type(module, TypeInner::Array { base, size, stride });
    Some((
        ty,
        module
            .global_expressions
            .append(Expression::Compose { ty, components }, NO_SPAN),
    ))
}

fn split(module: &mut Module, table: Handle<Constant>) -> Option<Handle<Constant>> {
    let Constant { ty, init, .. } = module.constants[table];
    let (&TypeInner::Array { base, stride, .. }, Expression::Compose { components, .. }) =
        (&module.types[ty].inner, &module.global_expressions[init])
    else {
        return None;
    };
    let mut elements = Some(components)
        .filter(|all| all.len() > MAX_ELEMENTS)?
        .clone();
    elements.resize(elements.len().next_multiple_of(ROW_LENGTH), elements[0]);
    let rows = elements
        .chunks(ROW_LENGTH)
        .map(|row| array(module, base, stride, row.into()));
    let (row_types, rows): (Vec<_>, Vec<_>) = rows.collect::<Option<_>>()?;
    let (ty, init) = array(module, row_types[0], stride * ROW_LENGTH as u32, rows)?;
    // Without a name, the old table is written only where it is used whole.
    let name = module.constants[table].name.take();
    Some(
        module
            .constants
            .append(Constant { name, ty, init }, NO_SPAN),
    )
}

impl Rewrite<'_> for Rows {
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        if let Expression::Access { base, index } = copier.source.expressions[old]
            && let Expression::Constant(table) = copier.source.expressions[base]
            && let Some(&rows) = self.0.get(&table)
        {
            let index = copier.value(self, index);
            let builder = &mut *copier.builder;
            let index = builder.convert(index, Scalar::Uint);
            let [row, column] = [BinaryOperator::Divide, BinaryOperator::Modulo]
                .map(|op| builder.binary_with(op, index, ROW_LENGTH as f64));
            let rows = builder.add(Expression::Constant(rows));
            let row = builder.element(rows, row);
            return builder.element(row, column);
        }
        copier.expression(self, old)
    }
}
