//! One function being lowered, and how its variables are held.

use super::items::{Global, Items, shape};
use crate::compiler::front::glsl::tree::{Direction, Function, Storage, Type, VariableId, Words};
use crate::compiler::ir::{Builder, FunctionId, TypeId, Value, add_type, texture_types};
use crate::compiler::source::{Error, Span, limits};
use naga::{Expression, FastHashMap, Statement};

pub type Lowered<T> = Result<T, Error>;

/// How a variable is held.
#[derive(Clone, Copy)]
pub enum Slot {
    /// A pointer to it; or its value, if that never changes.
    Value(Value),
    Texture(Value, Value),
}

pub struct FunctionLowerer<'a, 'p> {
    pub items: &'a mut Items<'p>,
    pub builder: Builder<'a>,
    pub slots: FastHashMap<VariableId, Slot>,
    /// Whether the expressions at hand have no side effects, so that all their operands may run.
    pub is_pure: bool,
    /// The open branches and loops.
    pub nesting: u32,
    /// The last place in the user's code that was passed, for errors.
    pub span: Span,
    result: Type,
}

impl<'a, 'p> FunctionLowerer<'a, 'p> {
    pub fn new(items: &'a mut Items<'p>, builder: Builder<'a>) -> Self {
        Self {
            items,
            builder,
            slots: FastHashMap::default(),
            is_pure: false,
            nesting: 0,
            span: Span::default(),
            result: Type::Void,
        }
    }

    pub fn function(mut self, function: &Function) -> Lowered<FunctionId> {
        self.result = function.result;
        self.span = function.span;
        if function.result != Type::Void {
            let ty = self.ty(function.result);
            self.builder.set_result(ty, None);
        }
        for &parameter in &function.parameters {
            self.parameter(parameter);
        }
        self.statements(&function.body)?;
        if !self.builder.has_jumped() && function.result != Type::Void {
            self.leave(None);
        }
        Ok(self.builder.finish())
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        self.items.ty(self.builder.module, ty)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        let ty = self.ty(ty);
        self.builder.zero(ty)
    }

    pub fn constant(&mut self, ty: Type, words: &Words) -> Value {
        if let Some(shape) = shape(ty) {
            return self.builder.constant(shape, words);
        }
        if let Some(table) = self.items.table(self.builder.module, ty, words) {
            return self.builder.add(Expression::Constant(table));
        }
        let ty = self.ty(ty);
        self.builder.constant_of(ty, &mut &words[..])
    }

    /// Returns from the function; with no value, zero.
    pub fn leave(&mut self, value: Option<Value>) {
        let value = value.or_else(|| (self.result != Type::Void).then(|| self.zero(self.result)));
        self.builder.push(Statement::Return { value });
    }

    fn parameter(&mut self, id: VariableId) {
        let program = self.items.program;
        let variable = &program[id];
        if let Type::Sampler(kind) = variable.ty {
            let [image, sampler] = texture_types(self.builder.module, kind.dimension, kind.texel);
            let image = self.builder.argument(&variable.name, image, None);
            let sampler = self.builder.argument("image_sampler", sampler, None);
            self.slots.insert(id, Slot::Texture(image, sampler));
            return;
        }
        let base = self.ty(variable.ty);
        if program.direction(id) == Direction::In {
            let value = self.builder.argument(&variable.name, base, None);
            self.declare(id, value);
        } else {
            let space = naga::AddressSpace::Function;
            let ty = add_type(
                self.builder.module,
                naga::TypeInner::Pointer { base, space },
            );
            let pointer = self.builder.argument(&variable.name, ty, None);
            self.slots.insert(id, Slot::Value(pointer));
        }
    }

    /// Gives a variable its first value.
    pub fn declare(&mut self, id: VariableId, value: Value) {
        let variable = &self.items.program[id];
        let is_held = variable.storage == Storage::Private || self.slots.contains_key(&id);
        if is_held && let Slot::Value(pointer) = self.slot(id) {
            return self.builder.store(pointer, value);
        }
        // An array or a struct is indexed best through a pointer, unless it is a constant.
        let is_table = matches!(self.builder.expression(value), Expression::Constant(_));
        let held = if variable.written || (variable.ty.scalar().is_none() && !is_table) {
            self.builder.variable(&variable.name, value)
        } else {
            self.builder.name(value, &variable.name);
            value
        };
        self.slots.insert(id, Slot::Value(held));
    }

    pub fn slot(&mut self, id: VariableId) -> Slot {
        if let Some(&slot) = self.slots.get(&id) {
            return slot;
        }
        let slot = match self.items.global(self.builder.module, id) {
            // These two are computed by an `Emit`, so they serve only the block that they are in.
            Global::Constant(words) => {
                return Slot::Value(self.constant(self.items.program[id].ty, &words));
            }
            Global::Packed(global, index) => {
                let pack = self.builder.global(global);
                return Slot::Value(self.builder.part(pack, index));
            }
            Global::Variable(global) => Slot::Value(self.builder.global(global)),
            Global::Texture { image, sampler } => {
                Slot::Texture(self.builder.global(image), self.builder.global(sampler))
            }
            Global::Override(flags) => Slot::Value(self.builder.add(Expression::Override(flags))),
        };
        self.slots.insert(id, slot);
        slot
    }

    /// Builds the block of a branch or a loop.
    pub fn nested<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(naga::Block, T)> {
        if self.nesting == limits::CONTROL_NESTING {
            let message = format!(
                "branches and loops nest deeper than the limit of {}",
                limits::CONTROL_NESTING
            );
            return Err(Error::new(self.span, message));
        }
        let outer = self.builder.begin_block();
        self.nesting += 1;
        let result = build(self)?;
        self.nesting -= 1;
        Ok((self.builder.end_block(outer), result))
    }
}
