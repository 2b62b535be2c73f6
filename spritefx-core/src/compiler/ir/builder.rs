//! One function being built: its variables, its statements, and what is known of its values.

use super::shape::{self, Shape};
use super::visit::{FunctionId, GlobalId, NO_SPAN, TypeId, Value, Words, each_operand};
use naga::proc::TypeResolution;
use naga::{Block, Expression, Function, Module, Statement, TypeInner};

/// A deeper expression is given a name, because WGSL parsers limit their recursion.
const MAX_DEPTH: u8 = 24;

#[derive(Clone, Default)]
pub(super) struct Traits {
    /// The value of a scalar, vector or matrix, if it is known.
    pub words: Option<Words>,
    /// Whether WGSL would take it for a constant expression.
    pub is_constant: bool,
    depth: u8,
}

pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub(super) function: Function,
    pub(super) traits: Vec<Traits>,
    types: Vec<TypeResolution>,
    /// The first expression that no `Emit` covers yet.
    unemitted: usize,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, name: &str) -> Self {
        Self {
            module,
            function: Function {
                name: Some(name.into()),
                ..Function::default()
            },
            traits: Vec::new(),
            types: Vec::new(),
            unemitted: 0,
        }
    }

    /// Adds an argument. Only an entry point's has a binding.
    pub fn argument(&mut self, name: &str, ty: TypeId, binding: Option<naga::Binding>) -> Value {
        let index = self.function.arguments.len() as u32;
        let name = Some(name.into());
        self.function
            .arguments
            .push(naga::FunctionArgument { name, ty, binding });
        self.add(Expression::FunctionArgument(index))
    }

    pub fn set_result(&mut self, ty: TypeId, binding: Option<naga::Binding>) {
        self.function.result = Some(naga::FunctionResult { ty, binding });
    }

    pub fn into_function(mut self) -> Function {
        self.flush();
        self.function
    }

    /// Adds the function to the module.
    pub fn finish(mut self) -> FunctionId {
        self.flush();
        self.module.functions.append(self.function, NO_SPAN)
    }

    /// Adds the function to the module, with `value` as its result.
    pub fn finish_with(mut self, value: Value) -> FunctionId {
        let ty = self.type_id(value);
        self.set_result(ty, None);
        self.push(Statement::Return { value: Some(value) });
        self.finish()
    }

    pub fn expression(&self, value: Value) -> &Expression {
        &self.function.expressions[value]
    }

    pub fn ty(&self, value: Value) -> &TypeInner {
        self.types[value.index()].inner_with(&self.module.types)
    }

    pub fn type_id(&mut self, value: Value) -> TypeId {
        match self.types[value.index()].clone() {
            TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => shape::add_type(self.module, inner),
        }
    }

    /// The type of a value that is a scalar, a vector or a matrix.
    pub fn shape(&self, value: Value) -> Shape {
        Shape::of(self.ty(value)).expect("the front end has checked the types")
    }

    /// The bits of a scalar, vector or matrix whose value is known.
    pub fn known(&self, value: Value) -> Option<&[u32]> {
        self.traits[value.index()].words.as_deref()
    }

    pub(super) fn resolve(&self, expression: &Expression) -> TypeResolution {
        shape::resolve(self.module, &self.function, &self.types, expression)
    }

    /// Adds an expression as it is.
    pub(super) fn append(&mut self, expression: Expression, ty: TypeResolution) -> Value {
        let mut traits = Traits {
            is_constant: matches!(
                expression,
                Expression::Literal(_)
                    | Expression::ZeroValue(_)
                    | Expression::Constant(_)
                    | Expression::Compose { .. }
                    | Expression::Splat { .. }
            ),
            ..Traits::default()
        };
        each_operand(&expression, |operand| {
            let operand = &self.traits[operand.index()];
            traits.is_constant &= operand.is_constant;
            traits.depth = traits.depth.max(operand.depth.saturating_add(1));
        });
        if matches!(expression, Expression::Load { .. }) {
            traits.depth = 0;
        }
        if !is_emitted(&expression) {
            self.flush();
            self.unemitted += 1;
        }
        let is_deep = traits.depth >= MAX_DEPTH;
        self.traits.push(traits);
        self.types.push(ty);
        let value = self.function.expressions.append(expression, NO_SPAN);
        if is_deep {
            self.name(value, "part");
        }
        value
    }

    /// Gives a value a name for people to read, if it can have one.
    pub fn name(&mut self, value: Value, name: &str) {
        let is_plain = !self.traits[value.index()].is_constant && !self.is_pointer(value);
        if is_plain && is_emitted(self.expression(value)) {
            let names = &mut self.function.named_expressions;
            names.entry(value).or_insert_with(|| name.into());
            self.traits[value.index()].depth = 0;
        }
    }

    pub fn is_pointer(&self, value: Value) -> bool {
        self.ty(value).pointer_space().is_some()
    }

    fn flush(&mut self) {
        if self.unemitted < self.function.expressions.len() {
            let range = self.function.expressions.range_from(self.unemitted);
            self.function.body.push(Statement::Emit(range), NO_SPAN);
            self.unemitted = self.function.expressions.len();
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.flush();
        self.function.body.push(statement, NO_SPAN);
    }

    /// Whether the current block has ended in a jump. naga allows nothing after one.
    pub fn has_jumped(&self) -> bool {
        matches!(
            self.function.body.last(),
            Some(Statement::Break | Statement::Continue | Statement::Return { .. })
        )
    }

    /// Starts the block of a branch or a loop. Gives the outer one, for [`Self::end_block`].
    pub fn begin_block(&mut self) -> Block {
        self.flush();
        std::mem::take(&mut self.function.body)
    }

    pub fn end_block(&mut self, outer: Block) -> Block {
        self.flush();
        std::mem::replace(&mut self.function.body, outer)
    }

    pub fn break_unless(&mut self, condition: Value) {
        let reject = Block::from_vec(vec![Statement::Break]);
        self.push(Statement::If {
            condition,
            accept: Block::new(),
            reject,
        });
    }

    /// The value of `accept` if `condition` holds, and else of `reject`. Only one of them runs.
    pub fn branch(
        &mut self,
        condition: Value,
        accept: impl FnOnce(&mut Self) -> Value,
        reject: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let outer = self.begin_block();
        let value = accept(self);
        let chosen = self.variable("chosen", value);
        let accept = self.end_block(outer);
        let outer = self.begin_block();
        let value = reject(self);
        self.store(chosen, value);
        let reject = self.end_block(outer);
        self.push(Statement::If {
            condition,
            accept,
            reject,
        });
        self.load(chosen)
    }

    /// A pointer to a new variable, which holds whatever it last held.
    pub fn local(&mut self, name: &str, ty: TypeId) -> Value {
        let local = naga::LocalVariable {
            name: Some(name.into()),
            ty,
            init: None,
        };
        let local = self.function.local_variables.append(local, NO_SPAN);
        self.add(Expression::LocalVariable(local))
    }

    /// A pointer to a new variable with this value.
    pub fn variable(&mut self, name: &str, value: Value) -> Value {
        let ty = self.type_id(value);
        let pointer = self.local(name, ty);
        self.store(pointer, value);
        pointer
    }

    /// A pointer to a global variable; or a texture or a sampler.
    pub fn global(&mut self, global: GlobalId) -> Value {
        self.add(Expression::GlobalVariable(global))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.add(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn load_global(&mut self, global: GlobalId) -> Value {
        let pointer = self.global(global);
        self.load(pointer)
    }

    pub fn store_global(&mut self, global: GlobalId, value: Value) {
        let pointer = self.global(global);
        self.store(pointer, value);
    }

    /// Calls any function, and gives its result if it has one.
    pub fn run(&mut self, function: FunctionId, arguments: Vec<Value>) -> Option<Value> {
        let has_result = self.module.functions[function].result.is_some();
        let result = has_result.then(|| self.add(Expression::CallResult(function)));
        self.push(Statement::Call {
            function,
            arguments,
            result,
        });
        result
    }

    /// Calls a function that has a result.
    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Value {
        self.run(function, arguments.into())
            .expect("the function has a result")
    }
}

/// Whether an expression is computed by an `Emit`.
pub(super) fn is_emitted(expression: &Expression) -> bool {
    !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_))
}
