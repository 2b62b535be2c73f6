//! naga copies a constant array to a variable at each computed index, and some drivers then take
//! minutes to compile. So while WGSL's limit allows, such a table is a private variable.

use crate::compiler::ir::visit::{all_functions, has_computed_index};
use crate::compiler::ir::{self, Copier, GlobalId, Rewrite, TypeId, Value};
use naga::{AddressSpace, Constant, Expression, FastHashMap, Handle, Module};

/// WGSL promises this much for all private variables together.
const MAX_PRIVATE_BYTES: u32 = 8192;

struct Variables {
    /// `None` for a table that did not fit.
    tables: FastHashMap<Handle<Constant>, Option<GlobalId>>,
    room: u32,
}

fn bytes(module: &Module, ty: TypeId) -> u32 {
    module.types[ty].inner.size(module.to_ctx())
}

pub fn make_tables_private(module: &mut Module) {
    if module.constants.is_empty() {
        return;
    }
    let room = (module.global_variables.iter())
        .filter(|(_, global)| global.space == AddressSpace::Private)
        .fold(MAX_PRIVATE_BYTES, |room, (_, global)| {
            room.saturating_sub(bytes(module, global.ty))
        });
    let mut variables = Variables {
        tables: FastHashMap::default(),
        room,
    };
    for id in all_functions(module) {
        if has_computed_index(&module.functions[id]) {
            ir::rewrite_in_place(&mut variables, module, id);
        }
    }
}

impl Variables {
    fn of(&mut self, module: &mut Module, table: Handle<Constant>) -> Option<GlobalId> {
        *self.tables.entry(table).or_insert_with(|| {
            let Constant { ty, init, .. } = module.constants[table];
            self.room = self.room.checked_sub(bytes(module, ty))?;
            // Without a name, the constant is written only where it is used whole.
            let name = module.constants[table].name.take();
            let global = ir::add_global(module, name.as_deref().unwrap_or("table"), ty, None);
            module.global_variables[global].init = Some(init);
            Some(global)
        })
    }
}

impl Rewrite<'_> for Variables {
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        if let Expression::Access { base, index } = copier.source.expressions[old]
            && let Expression::Constant(table) = copier.source.expressions[base]
            && let Some(global) = self.of(copier.builder.module, table)
        {
            let index = copier.value(self, index);
            let table = copier.builder.global(global);
            let element = copier.builder.element(table, index);
            return copier.builder.load(element);
        }
        copier.expression(self, old)
    }
}
