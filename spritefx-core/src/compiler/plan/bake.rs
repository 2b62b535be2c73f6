//! Puts the defaults in the place of the parameters that a program's own struct leaves out.

use crate::compiler::front::{BoundTo, Interface, ParamId, Unit};
use crate::compiler::ir::{self, Copier, GlobalId, Rewrite, Value};
use naga::{Expression, FastHashMap, Handle};

struct Baker<'a> {
    defaults: FastHashMap<GlobalId, &'a [u32]>,
    tables: FastHashMap<GlobalId, Option<Handle<naga::Constant>>>,
    /// Whether what follows from the values is worked out now.
    folds: bool,
}

pub fn bake(unit: &mut Unit, interface: &Interface, optimize: bool) {
    for filter in &mut unit.filters {
        bake(filter, interface, optimize);
    }
    if let Some(motion) = &mut unit.motion {
        bake(&mut motion.unit, interface, optimize);
    }
    let mut baker = Baker {
        defaults: FastHashMap::default(),
        tables: FastHashMap::default(),
        folds: true,
    };
    unit.uniforms.retain(|&global, value| match *value {
        BoundTo::Param(id @ ParamId::Baked(_)) => {
            baker.defaults.insert(global, &interface.param(id).default);
            false
        }
        _ => true,
    });
    if baker.defaults.is_empty() {
        return;
    }
    for id in ir::visit::all_functions(&unit.module) {
        baker.folds = optimize
            || unit.padding == Some(id)
            || unit.fields.iter().any(|field| field.radius == id);
        ir::rewrite_in_place(&mut baker, &mut unit.module, id);
    }
    ir::after_pass("baking", &unit.module);
}

impl Rewrite<'_> for Baker<'_> {
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        let Expression::GlobalVariable(global) = copier.source.expressions[old] else {
            return copier.expression(self, old);
        };
        let Some(&(mut words)) = self.defaults.get(&global) else {
            return copier.expression(self, old);
        };
        let builder = &mut *copier.builder;
        let ty = builder.module.global_variables[global].ty;
        let is_array = ir::Shape::of(&builder.module.types[ty].inner).is_none();
        let table = self.tables.entry(global);
        let table =
            table.or_insert_with(|| is_array.then(|| ir::add_table(builder.module, ty, words))?);
        let value = match *table {
            Some(table) => builder.add(Expression::Constant(table)),
            None => builder.constant_of(ty, &mut words),
        };
        if self.folds {
            value
        } else {
            builder.at_run_time(value)
        }
    }
}
