//! What some functions of a module use, with all that they call.

use super::parse::Parsed;
use crate::compiler::ir::visit::{any_statement, each_callee, reachable};
use crate::compiler::ir::{FunctionId, GlobalId, TypeId};
use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{Expression, FastHashSet, Function, Handle, Statement, TypeInner};

#[derive(Default)]
pub struct Uses {
    /// Callees first.
    pub functions: Vec<FunctionId>,
    pub globals: FastHashSet<GlobalId>,
    pub overrides: FastHashSet<Handle<naga::Override>>,
    /// The members that are named, of any value of a struct.
    pub members: FastHashSet<(TypeId, u32)>,
    pub has_derivatives: bool,
    pub has_discard: bool,
}

impl Uses {
    /// Of the entry points with these indices, and of these other functions.
    pub fn of(parsed: &Parsed, entry_points: &[usize], functions: &[FunctionId]) -> Self {
        let Parsed { module, info, .. } = parsed;
        let mut uses = Self::default();
        let mut roots = functions.to_vec();
        for &index in entry_points {
            let function = &module.entry_points[index].function;
            for size in module.entry_points[index]
                .workgroup_size_overrides
                .iter()
                .flatten()
                .flatten()
            {
                if let Expression::Override(constant) = module.global_expressions[*size] {
                    uses.overrides.insert(constant);
                }
            }
            each_callee(&function.body, |callee| roots.push(callee));
            uses.add(parsed, function, info.get_entry_point(index));
        }
        uses.functions = reachable(module, &roots);
        for id in uses.functions.clone() {
            uses.add(parsed, &module.functions[id], &info[id]);
        }
        uses
    }

    fn add(&mut self, parsed: &Parsed, function: &Function, info: &FunctionInfo) {
        self.has_discard |= any_statement(&function.body, |it| matches!(it, Statement::Kill));
        for (_, expression) in function.expressions.iter() {
            match *expression {
                Expression::GlobalVariable(global) => drop(self.globals.insert(global)),
                Expression::Override(constant) => drop(self.overrides.insert(constant)),
                Expression::Derivative { .. } => self.has_derivatives = true,
                Expression::AccessIndex { base, index } => {
                    let whole = whole_type(parsed, &info[base].ty);
                    self.members.extend(whole.map(|ty| (ty, index)));
                }
                _ => {}
            }
        }
    }
}

/// The type of a value, or of what it points to, if the module has it. It has every struct.
pub fn whole_type(parsed: &Parsed, ty: &TypeResolution) -> Option<TypeId> {
    match *ty.inner_with(&parsed.module.types) {
        TypeInner::Pointer { base, .. } => Some(base),
        _ => ty.handle(),
    }
}
