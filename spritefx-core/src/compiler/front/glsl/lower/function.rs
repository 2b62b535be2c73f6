//! One function being built, and the bookkeeping that naga and WGSL demand of its expressions.

use super::{Global, ModuleLowerer, NO_SPAN};
use crate::compiler::front::glsl::tree::{Direction, Function, Type, VariableId};
use crate::compiler::source::{Error, Span, limits};
use naga::{Expression, FastHashMap, Statement};

pub type Value = naga::Handle<Expression>;
pub type Lowered<T> = Result<T, Error>;

/// A deeper expression is given a name, because WGSL parsers limit their recursion.
const MAX_DEPTH: u8 = 24;

/// How a variable is held.
#[derive(Clone, Copy)]
pub enum Slot {
    /// It never changes.
    Value(Value),
    Pointer(Value),
    Texture(Value, Value),
}

#[derive(Clone, Copy, Default)]
struct Traits {
    /// Whether WGSL would take it for a constant expression.
    constant: bool,
    depth: u8,
}

pub struct FunctionLowerer<'a, 'p> {
    pub module: &'a mut ModuleLowerer<'p>,
    pub function: naga::Function,
    pub slots: FastHashMap<VariableId, Slot>,
    pub result: Type,
    /// The open branches and loops.
    pub nesting: u32,
    /// The last place in the user's code that was passed, for errors.
    pub span: Span,
    traits: Vec<Traits>,
    /// The first expression that no `Emit` covers yet.
    unemitted: usize,
}

impl<'a, 'p> FunctionLowerer<'a, 'p> {
    pub(super) fn new(module: &'a mut ModuleLowerer<'p>) -> Self {
        let (function, slots, traits, span) = Default::default();
        Self {
            module,
            function,
            slots,
            result: Type::Void,
            nesting: 0,
            span,
            traits,
            unemitted: 0,
        }
    }

    pub fn function(mut self, function: &Function) -> Lowered<naga::Function> {
        self.function.name = Some(function.name.clone());
        self.result = function.result;
        self.span = function.span;
        if function.result != Type::Void {
            self.function.result = Some(naga::FunctionResult {
                ty: self.module.ty(function.result),
                binding: None,
            });
        }
        function
            .parameters
            .iter()
            .for_each(|&parameter| self.parameter(parameter));
        if self.statements(&function.body)? && function.result != Type::Void {
            self.leave(None);
        }
        Ok(self.finish())
    }

    pub fn finish(mut self) -> naga::Function {
        self.flush();
        self.function
    }

    pub fn argument(
        &mut self,
        name: &str,
        ty: naga::Handle<naga::Type>,
        binding: Option<naga::Binding>,
    ) -> Value {
        self.function.arguments.push(naga::FunctionArgument {
            name: Some(name.into()),
            ty,
            binding,
        });
        self.leaf(Expression::FunctionArgument(
            self.function.arguments.len() as u32 - 1,
        ))
    }

    fn parameter(&mut self, id: VariableId) {
        let program = self.module.program;
        let variable = &program[id];
        let ty = self.module.ty(program[id].ty);
        let slot = if let Type::Sampler(sampler) = variable.ty {
            let [image, sampler] = self.module.texture_types(sampler);
            Slot::Texture(
                self.argument(&variable.name, image, None),
                self.argument("image_sampler", sampler, None),
            )
        } else if program.direction(id) != Direction::In {
            let pointer = self.module.insert_type(
                None,
                naga::TypeInner::Pointer {
                    base: ty,
                    space: naga::AddressSpace::Function,
                },
            );
            Slot::Pointer(self.argument(&variable.name, pointer, None))
        } else {
            let value = self.argument(&variable.name, ty, None);
            return self.declare(id, value);
        };
        self.slots.insert(id, slot);
    }

    /// Gives a local or a parameter its first value.
    pub fn declare(&mut self, id: VariableId, value: Value) {
        let variable = &self.module.program[id];
        if let Some(&Slot::Pointer(pointer)) = self.slots.get(&id) {
            self.push(Statement::Store { pointer, value });
        } else if variable.written || variable.ty.scalar().is_none() {
            let pointer = self.temporary(&variable.name, variable.ty, Some(value));
            self.slots.insert(id, Slot::Pointer(pointer));
        } else {
            self.name(value, &variable.name);
            self.slots.insert(id, Slot::Value(value));
        }
    }

    pub fn slot(&mut self, id: VariableId) -> Slot {
        if let Some(&slot) = self.slots.get(&id) {
            return slot;
        }
        let slot = match self.module.global(id) {
            Global::Variable(global) => {
                Slot::Pointer(self.leaf(Expression::GlobalVariable(global)))
            }
            Global::Texture(image, sampler) => Slot::Texture(
                self.leaf(Expression::GlobalVariable(image)),
                self.leaf(Expression::GlobalVariable(sampler)),
            ),
            Global::Override(constant) => Slot::Value(self.leaf(Expression::Override(constant))),
            Global::Zero => Slot::Value(self.leaf(Expression::Literal(naga::Literal::U32(0)))),
        };
        self.slots.insert(id, slot);
        slot
    }

    /// A pointer to a new variable. Without a value it holds whatever it last held.
    pub fn temporary(&mut self, name: &str, ty: Type, value: Option<Value>) -> Value {
        let ty = self.module.ty(ty);
        self.local(name, ty, value)
    }

    pub fn local(
        &mut self,
        name: &str,
        ty: naga::Handle<naga::Type>,
        value: Option<Value>,
    ) -> Value {
        let local = naga::LocalVariable {
            name: Some(name.into()),
            ty,
            init: None,
        };
        let local = self.function.local_variables.append(local, NO_SPAN);
        let pointer = self.leaf(Expression::LocalVariable(local));
        value
            .into_iter()
            .for_each(|value| self.push(Statement::Store { pointer, value }));
        pointer
    }

    fn name(&mut self, value: Value, name: &str) {
        // An access is always written in place, and only what an `Emit` covers can be named.
        let expression = &self.function.expressions[value];
        if !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_)) {
            self.function
                .named_expressions
                .entry(value)
                .or_insert_with(|| name.into());
            self.traits[value.index()].depth = 0;
        }
    }

    fn flush(&mut self) {
        if self.unemitted < self.function.expressions.len() {
            self.function.body.push(
                Statement::Emit(self.function.expressions.range_from(self.unemitted)),
                NO_SPAN,
            );
            self.unemitted = self.function.expressions.len();
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.flush();
        self.function.body.push(statement, NO_SPAN);
    }

    /// Adds an expression that has no operands, and that no `Emit` may cover.
    pub fn leaf(&mut self, expression: Expression) -> Value {
        self.flush();
        self.traits.push(Traits {
            constant: matches!(
                expression,
                Expression::Literal(_) | Expression::ZeroValue(_)
            ),
            depth: 0,
        });
        self.unemitted += 1;
        self.function.expressions.append(expression, NO_SPAN)
    }

    /// Adds an expression of these operands.
    pub fn add(&mut self, expression: Expression, operands: &[Value]) -> Value {
        let mut traits = Traits {
            constant: !operands.is_empty(),
            depth: 0,
        };
        for operand in operands {
            let of_operand = self.traits[operand.index()];
            traits = Traits {
                constant: traits.constant && of_operand.constant,
                depth: traits.depth.max(of_operand.depth + 1),
            };
        }
        self.traits.push(traits);
        let value = self.function.expressions.append(expression, NO_SPAN);
        if traits.depth >= MAX_DEPTH {
            self.name(value, "part");
        }
        value
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.add(Expression::Load { pointer }, &[])
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.traits[value.index()].constant
    }

    /// The same value, but no constant expression. WGSL refuses a constant expression that
    /// overflows or leaves a function's domain, where GLSL only leaves its value undefined.
    pub fn at_run_time(&mut self, value: Value, ty: Type) -> Value {
        if !self.is_constant(value) {
            return value;
        }
        let pointer = self.temporary("value", ty, Some(value));
        self.load(pointer)
    }

    /// Builds the block of a branch or a loop.
    pub fn nested<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(naga::Block, T)> {
        if self.nesting == limits::CONTROL_NESTING {
            return Err(Error::new(
                self.span,
                format!(
                    "branches and loops nest deeper than the limit of {}",
                    limits::CONTROL_NESTING
                ),
            ));
        }
        self.flush();
        let outer = std::mem::take(&mut self.function.body);
        self.nesting += 1;
        let result = build(self)?;
        self.nesting -= 1;
        self.flush();
        Ok((std::mem::replace(&mut self.function.body, outer), result))
    }
}
