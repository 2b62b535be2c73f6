//! Brings the types, constants and globals of one module into another, as they are needed.

use super::visit::{FunctionId, GlobalId, NO_SPAN, TypeId, Value, each_operand_mut};
use naga::{Expression, FastHashMap, Handle, Module, TypeInner};

/// What each item of a source module has become in a target.
pub struct Imports<'s> {
    pub source: &'s Module,
    pub functions: FastHashMap<FunctionId, FunctionId>,
    types: Vec<Option<TypeId>>,
    globals: Vec<Option<GlobalId>>,
    constants: Vec<Option<Handle<naga::Constant>>>,
    overrides: Vec<Option<Handle<naga::Override>>>,
}

impl<'s> Imports<'s> {
    pub fn new(source: &'s Module) -> Self {
        Self {
            source,
            functions: FastHashMap::default(),
            types: vec![None; source.types.len()],
            globals: vec![None; source.global_variables.len()],
            constants: vec![None; source.constants.len()],
            overrides: vec![None; source.overrides.len()],
        }
    }

    /// Imports that start with no functions, and will make their own copies of the globals `own`.
    /// All the other globals are imported now, so that both share them.
    pub fn fork(&mut self, target: &mut Module, own: &[GlobalId]) -> Self {
        let mut fork = Self::new(self.source);
        for (old, _) in self.source.global_variables.iter() {
            if !own.contains(&old) {
                fork.globals[old.index()] = Some(self.global(target, old));
            }
        }
        for (old, _) in self.source.overrides.iter() {
            fork.overrides[old.index()] = Some(self.pipeline_constant(target, old));
        }
        fork
    }

    pub fn ty(&mut self, target: &mut Module, old: TypeId) -> TypeId {
        if let Some(new) = self.types[old.index()] {
            return new;
        }
        let mut ty = self.source.types[old].clone();
        match &mut ty.inner {
            TypeInner::Pointer { base, .. } | TypeInner::Array { base, .. } => {
                *base = self.ty(target, *base);
            }
            TypeInner::Struct { members, .. } => {
                for member in members {
                    member.ty = self.ty(target, member.ty);
                }
            }
            _ => {}
        }
        *self.types[old.index()].insert(target.types.insert(ty, NO_SPAN))
    }

    pub fn global(&mut self, target: &mut Module, old: GlobalId) -> GlobalId {
        if let Some(new) = self.globals[old.index()] {
            return new;
        }
        let mut global = self.source.global_variables[old].clone();
        global.ty = self.ty(target, global.ty);
        global.init = global.init.map(|init| self.global_expression(target, init));
        *self.globals[old.index()].insert(target.global_variables.append(global, NO_SPAN))
    }

    fn constant(
        &mut self,
        target: &mut Module,
        old: Handle<naga::Constant>,
    ) -> Handle<naga::Constant> {
        if let Some(new) = self.constants[old.index()] {
            return new;
        }
        let mut constant = self.source.constants[old].clone();
        constant.ty = self.ty(target, constant.ty);
        constant.init = self.global_expression(target, constant.init);
        *self.constants[old.index()].insert(target.constants.append(constant, NO_SPAN))
    }

    pub fn pipeline_constant(
        &mut self,
        target: &mut Module,
        old: Handle<naga::Override>,
    ) -> Handle<naga::Override> {
        if let Some(new) = self.overrides[old.index()] {
            return new;
        }
        let mut constant = self.source.overrides[old].clone();
        constant.ty = self.ty(target, constant.ty);
        constant.init = constant
            .init
            .map(|init| self.global_expression(target, init));
        *self.overrides[old.index()].insert(target.overrides.append(constant, NO_SPAN))
    }

    fn global_expression(&mut self, target: &mut Module, old: Value) -> Value {
        let mut expression = self.source.global_expressions[old].clone();
        each_operand_mut(&mut expression, |operand| {
            *operand = self.global_expression(target, *operand)
        });
        self.items_of(target, &mut expression);
        target.global_expressions.append(expression, NO_SPAN)
    }

    /// Makes an expression name the target's items in place of the source's.
    pub(super) fn items_of(&mut self, target: &mut Module, expression: &mut Expression) {
        match expression {
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => {
                *ty = self.ty(target, *ty)
            }
            Expression::GlobalVariable(global) => *global = self.global(target, *global),
            Expression::Constant(constant) => *constant = self.constant(target, *constant),
            Expression::Override(constant) => *constant = self.pipeline_constant(target, *constant),
            _ => {}
        }
    }
}
