//! Copies a function through a builder, so that a pass can change it on the way. The copy drops
//! unused values, folds constants, and leaves out the branches that cannot run.

use super::builder::{Builder, is_emitted};
use super::import::Imports;
use super::visit::{
    FunctionId, TypeId, Value, each_operand, each_operand_mut, each_statement, each_use,
    reachable_except,
};
use naga::{Block, Expression, Function, Module, Statement, SwitchCase};

/// The changes of one pass. Each method's default is to change nothing. `'s` is the lifetime of
/// the module that it imports from, if it does.
pub trait Rewrite<'s>: Sized {
    /// Gives the new value for an expression of the source.
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        copier.expression(self, old)
    }

    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        copier.statement(self, old);
    }

    /// Whether the new value for an expression, or for a call's result, needs none of its operands.
    fn replaces(&self, _source: &Function, _old: Value) -> bool {
        false
    }

    /// Where the source's items go, if the copy is into another module.
    fn imports(&mut self) -> Option<&mut Imports<'s>> {
        None
    }

    fn callee(&mut self, old: FunctionId) -> FunctionId {
        self.imports()
            .map_or(old, |imports| imports.functions[&old])
    }
}

impl<'s> Rewrite<'s> for Imports<'s> {
    fn imports(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

/// The state of one copy.
pub struct Copier<'a, 'm> {
    pub source: &'a Function,
    pub builder: &'a mut Builder<'m>,
    arguments: &'a [Value],
    values: Vec<Option<Value>>,
    locals: Vec<Option<Value>>,
    is_used: Vec<bool>,
}

fn copied_type<'s>(pass: &mut impl Rewrite<'s>, module: &mut Module, old: TypeId) -> TypeId {
    pass.imports()
        .map_or(old, |imports| imports.ty(module, old))
}

/// Copies a function. Its callees must have been copied, if they are to be.
pub fn copy_function<'s>(
    pass: &mut impl Rewrite<'s>,
    module: &mut Module,
    source: &Function,
) -> Function {
    let mut builder = Builder::new(module, source.name.as_deref().unwrap_or_default());
    let mut arguments = Vec::new();
    for argument in &source.arguments {
        let ty = copied_type(pass, builder.module, argument.ty);
        arguments.push(builder.argument(argument.name.as_deref().unwrap_or_default(), ty, None));
    }
    if let Some(result) = &source.result {
        let ty = copied_type(pass, builder.module, result.ty);
        builder.set_result(ty, None);
    }
    Copier::new(pass, source, &mut builder, &arguments).statements(pass, &source.body);
    builder.into_function()
}

/// Changes one function of a module.
pub fn rewrite_in_place<'s>(pass: &mut impl Rewrite<'s>, module: &mut Module, id: FunctionId) {
    let source = std::mem::take(&mut module.functions[id]);
    module.functions[id] = copy_function(pass, module, &source);
}

fn imports_of<'a, 's>(pass: &'a mut impl Rewrite<'s>) -> &'a mut Imports<'s> {
    pass.imports().expect("the pass copies between modules")
}

/// Copies what `roots` reach in the pass's source module, and has not been copied yet.
fn import_all<'s>(pass: &mut impl Rewrite<'s>, module: &mut Module, roots: &[FunctionId]) {
    let Imports {
        source,
        ref functions,
        ..
    } = *imports_of(pass);
    for old in reachable_except(source, roots, |id| functions.contains_key(&id)) {
        let function = copy_function(pass, module, &source.functions[old]);
        let new = module.functions.append(function, super::visit::NO_SPAN);
        imports_of(pass).functions.insert(old, new);
    }
}

/// Copies a function of the pass's source module, with all that it calls, unless that is done.
pub fn import_function<'s>(
    pass: &mut impl Rewrite<'s>,
    module: &mut Module,
    old: FunctionId,
) -> FunctionId {
    import_all(pass, module, &[old]);
    imports_of(pass).functions[&old]
}

/// Copies the body of a function of the pass's source module to where the builder is, and gives
/// its result. Its only `Return` must be its last statement.
pub fn inline<'s>(
    pass: &mut impl Rewrite<'s>,
    builder: &mut Builder<'_>,
    old: FunctionId,
    arguments: &[Value],
) -> Value {
    let source = &imports_of(pass).source.functions[old];
    let Some((
        &Statement::Return {
            value: Some(result),
        },
        body,
    )) = source.body.split_last()
    else {
        unreachable!("an inlined function ends by returning a value");
    };
    let mut callees = Vec::new();
    super::visit::each_callee(body, |callee| callees.push(callee));
    import_all(pass, builder.module, &callees);
    let mut copier = Copier::new(pass, source, builder, arguments);
    copier.statements(pass, body);
    copier.value(pass, result)
}

/// Which expressions the copy needs.
fn used_expressions<'s>(pass: &impl Rewrite<'s>, source: &Function) -> Vec<bool> {
    let mut is_used = vec![false; source.expressions.len()];
    each_statement(&source.body, &mut |statement| match *statement {
        Statement::Call {
            result: Some(result),
            ..
        } if pass.replaces(source, result) => {}
        _ => each_use(statement, |value| is_used[value.index()] = true),
    });
    for (value, expression) in source.expressions.iter().rev() {
        if is_used[value.index()] && !pass.replaces(source, value) {
            each_operand(expression, |operand| is_used[operand.index()] = true);
        }
    }
    is_used
}

impl<'a, 'm> Copier<'a, 'm> {
    fn new<'s>(
        pass: &mut impl Rewrite<'s>,
        source: &'a Function,
        builder: &'a mut Builder<'m>,
        arguments: &'a [Value],
    ) -> Self {
        let mut copier = Self {
            source,
            builder,
            arguments,
            values: vec![None; source.expressions.len()],
            locals: vec![None; source.local_variables.len()],
            is_used: used_expressions(pass, source),
        };
        for (local, variable) in source.local_variables.iter() {
            if let Some(init) = variable.init {
                let pointer = copier.local(pass, local);
                let value = copier.value(pass, init);
                copier.builder.store(pointer, value);
            }
        }
        copier
    }

    fn local<'s>(
        &mut self,
        pass: &mut impl Rewrite<'s>,
        old: naga::Handle<naga::LocalVariable>,
    ) -> Value {
        let variable = &self.source.local_variables[old];
        *self.locals[old.index()].get_or_insert_with(|| {
            let ty = copied_type(pass, self.builder.module, variable.ty);
            self.builder
                .local(variable.name.as_deref().unwrap_or_default(), ty)
        })
    }

    /// The new value for one of the source that is in scope.
    pub fn value<'s>(&mut self, pass: &mut impl Rewrite<'s>, old: Value) -> Value {
        if let Some(new) = self.values[old.index()] {
            return new;
        }
        // No statement computes this one, so it is made where it is needed.
        let new = pass.expression(self, old);
        if self.builder.expression(new).needs_pre_emit() {
            self.values[old.index()] = Some(new);
        }
        new
    }

    /// Copies one expression, with the new values of its operands.
    pub fn expression<'s>(&mut self, pass: &mut impl Rewrite<'s>, old: Value) -> Value {
        match self.source.expressions[old] {
            Expression::FunctionArgument(index) => self.arguments[index as usize],
            Expression::LocalVariable(local) => self.local(pass, local),
            _ => {
                let expression = self.with_new_operands(pass, old);
                self.builder.add(expression)
            }
        }
    }

    /// An expression of the source, made ready to add to the copy.
    pub fn with_new_operands<'s>(&mut self, pass: &mut impl Rewrite<'s>, old: Value) -> Expression {
        let mut expression = self.source.expressions[old].clone();
        each_operand_mut(&mut expression, |operand| {
            *operand = self.value(pass, *operand)
        });
        if let Some(imports) = pass.imports() {
            imports.items_of(self.builder.module, &mut expression);
        }
        expression
    }

    pub fn statements<'s>(&mut self, pass: &mut impl Rewrite<'s>, block: &[Statement]) {
        for statement in block {
            if self.builder.has_jumped() {
                break;
            }
            pass.statement(self, statement);
        }
    }

    /// Copies statements into a block of their own.
    pub fn block<'s>(&mut self, pass: &mut impl Rewrite<'s>, block: &[Statement]) -> Block {
        let outer = self.builder.begin_block();
        self.statements(pass, block);
        self.builder.end_block(outer)
    }

    /// Copies one statement.
    pub fn statement<'s>(&mut self, pass: &mut impl Rewrite<'s>, old: &Statement) {
        let new = match *old {
            Statement::Emit(ref range) => {
                return range.clone().for_each(|old| self.emit(pass, old));
            }
            Statement::Block(ref block) => return self.statements(pass, block),
            Statement::If {
                condition,
                ref accept,
                ref reject,
            } => {
                let condition = self.value(pass, condition);
                if let Some(&[truth]) = self.builder.known(condition) {
                    return self.statements(pass, if truth != 0 { accept } else { reject });
                }
                Statement::If {
                    condition,
                    accept: self.block(pass, accept),
                    reject: self.block(pass, reject),
                }
            }
            Statement::Switch {
                selector,
                ref cases,
            } => {
                let selector = self.value(pass, selector);
                let case = |case: &SwitchCase| SwitchCase {
                    body: self.block(pass, &case.body),
                    ..*case
                };
                Statement::Switch {
                    selector,
                    cases: cases.iter().map(case).collect(),
                }
            }
            Statement::Loop {
                ref body,
                ref continuing,
                break_if,
            } => {
                let body = self.block(pass, body);
                return self.finish_loop(pass, body, continuing, break_if);
            }
            Statement::Return { value } => Statement::Return {
                value: value.map(|value| self.value(pass, value)),
            },
            Statement::Store { pointer, value } => Statement::Store {
                pointer: self.value(pass, pointer),
                value: self.value(pass, value),
            },
            Statement::Call {
                result: Some(result),
                ..
            } if pass.replaces(self.source, result) => {
                return self.emit(pass, result);
            }
            Statement::Call {
                function,
                ref arguments,
                result,
            } => {
                let arguments = arguments
                    .iter()
                    .map(|&argument| self.value(pass, argument))
                    .collect();
                let new = self.builder.run(pass.callee(function), arguments);
                if let Some(result) = result {
                    self.values[result.index()] = new;
                }
                return;
            }
            _ => old.clone(),
        };
        self.builder.push(new);
    }

    /// Adds a loop with this new body, and a copy of the source's end of each iteration.
    pub fn finish_loop<'s>(
        &mut self,
        pass: &mut impl Rewrite<'s>,
        body: Block,
        continuing: &[Statement],
        break_if: Option<Value>,
    ) {
        let outer = self.builder.begin_block();
        self.statements(pass, continuing);
        let break_if = break_if.map(|condition| self.value(pass, condition));
        let continuing = self.builder.end_block(outer);
        self.builder.push(Statement::Loop {
            body,
            continuing,
            break_if,
        });
    }

    fn emit<'s>(&mut self, pass: &mut impl Rewrite<'s>, old: Value) {
        if !self.is_used[old.index()] {
            return;
        }
        let new = pass.expression(self, old);
        self.values[old.index()] = Some(new);
        if is_emitted(self.builder.expression(new))
            && let Some(name) = self.source.named_expressions.get(&old)
        {
            self.builder.name(new, name);
        }
    }
}
