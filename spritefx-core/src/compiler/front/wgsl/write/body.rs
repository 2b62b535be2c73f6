//! One function being written, and how its values are held.
//!
//! naga computes each value at an `Emit`. One that is used once stays *pending*: its code goes into
//! that of its user. Any other gets a variable, as do those still pending at the next statement.

use super::writer::{Writer, Written, name_of};
use crate::compiler::front::wgsl::annotations::Formula;
use crate::compiler::front::wgsl::parse::FORMULA_VALUE;
use crate::compiler::front::wgsl::text::Text;
use crate::compiler::ir::{self, FunctionId, Shape, Value};
use crate::compiler::source::Error;
use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{
    Arena, Expression, FastHashMap, FastHashSet, Function, Handle, LocalVariable, TypeInner,
};

/// Longer code gets a variable, which keeps its brackets within the limit.
const MAX_PENDING_BYTES: usize = 160;
/// The longest code for a value that can have no variables, unless it is a table.
const MAX_INLINE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Statements,
    /// The last part of a `for`, which is one expression with commas.
    Step,
    /// One expression, with no variables.
    Inline,
}

#[derive(Default)]
pub struct Block {
    pub text: Text,
    pub statements: usize,
    pub ends_with_if: bool,
}

pub struct Body<'a, 'w> {
    pub writer: &'w mut Writer<'a>,
    /// Without one, the expressions are the module's own.
    pub function: Option<(&'a Function, &'a FunctionInfo)>,
    pub expressions: &'a Arena<Expression>,
    pub mode: Mode,
    pub block: Block,
    pub arguments: Vec<String>,
    /// The local variables, in the order of their first use.
    pub locals: naga::FastIndexMap<Handle<LocalVariable>, String>,
    /// The variables that hold an `&&` or an `||`, each with the pointer whose code is that.
    pub conditions: FastHashMap<Handle<LocalVariable>, Value>,
    /// The values that stand for a part of a uniform, with its index.
    pub parts: FastHashMap<Value, usize>,
    /// The values that a loop's `continuing` needs, whose variables must outlive the loop's body.
    pub shared: FastHashSet<Value>,
    /// The open loops.
    pub loops: usize,
    /// The declarations at the top of the function.
    variables: Text,
    values: FastHashMap<Value, String>,
    pending: std::collections::BTreeMap<Value, String>,
}

impl<'a, 'w> Body<'a, 'w> {
    fn new(
        writer: &'w mut Writer<'a>,
        function: Option<(&'a Function, &'a FunctionInfo)>,
        mode: Mode,
    ) -> Self {
        let global = &writer.module.global_expressions;
        Self {
            expressions: function.map_or(global, |(function, _)| &function.expressions),
            writer,
            function,
            mode,
            block: Block::default(),
            arguments: Vec::new(),
            locals: Default::default(),
            conditions: FastHashMap::default(),
            parts: FastHashMap::default(),
            shared: FastHashSet::default(),
            loops: 0,
            variables: Text::default(),
            values: FastHashMap::default(),
            pending: Default::default(),
        }
    }

    /// Writes a function. Pointers become `inout`, which is the same since WGSL's never alias. A
    /// texture's own settings and annotation take the place of its sampler.
    pub fn function(
        writer: &'w mut Writer<'a>,
        name: &str,
        function: &'a Function,
        info: &'a FunctionInfo,
    ) -> Written<()> {
        let item = writer.declarations.items.get(name_of(&function.name));
        let span = item.map_or(writer.span, |item| item.name.span);
        writer.span = span;
        let result = function.result.as_ref().map(|it| writer.ty(it.ty));
        let result = result.transpose()?.unwrap_or_else(|| "void".into());
        let mut body = Self::new(writer, Some((function, info)), Mode::Statements);
        let mut parameters = Vec::new();
        for argument in &function.arguments {
            let writer = &mut *body.writer;
            let name = writer.names.add(name_of(&argument.name));
            match writer.module.types[argument.ty].inner {
                TypeInner::Sampler { .. } => {}
                TypeInner::Pointer { base, .. } => {
                    parameters.push(format!("inout {} {name}", writer.ty(base)?))
                }
                _ => parameters.push(format!("{} {name}", writer.ty(argument.ty)?)),
            }
            body.arguments.push(name);
        }
        body.statements(&function.body)?;
        let out = &mut body.writer.out;
        out.push(
            format!("{result} {name}({}) {{\n", parameters.join(", ")),
            span,
        );
        out.append(body.variables);
        out.append(body.block.text);
        out.push("}\n", span);
        Ok(())
    }

    /// The code for one of the module's own expressions.
    pub fn global_value(writer: &'w mut Writer<'a>, value: Value) -> Written<String> {
        Self::new(writer, None, Mode::Inline).take(value)
    }

    /// The code for an annotation's expression, from the function that holds it.
    pub fn formula(
        writer: &'w mut Writer<'a>,
        id: FunctionId,
        formula: &Formula<'_>,
    ) -> Written<String> {
        let function = &writer.module.functions[id];
        let info = &writer.parsed.info[id];
        let mut body = Self::new(writer, Some((function, info)), Mode::Inline);
        body.arguments.push("iResolution".into());
        let mut calls = false;
        ir::visit::each_callee(&function.body, |_| calls = true);
        let mut named = function.named_expressions.iter();
        let value = named.find(|(_, name)| *name == FORMULA_VALUE);
        let Some((&value, _)) = value.filter(|_| !calls) else {
            let message = format!(
                "`@{}` can use only parameters, constants, `iResolution` and built-in functions",
                formula.keyword
            );
            return Err(Error::new(formula.comment.span, message));
        };
        let is_condition = Shape::of(body.inner(value)) == Some(Shape::BOOL);
        if formula.keyword == "rest" && !is_condition {
            return Err(Error::new(
                formula.comment.span,
                "a `@rest` must be a `bool`",
            ));
        }
        body.statements(&function.body)?;
        body.take(value)
    }

    pub fn resolution(&self, value: Value) -> &'a TypeResolution {
        match self.function {
            Some((_, info)) => &info[value].ty,
            None => &self.writer.parsed.info[value],
        }
    }

    pub fn inner(&self, value: Value) -> &'a TypeInner {
        self.resolution(value).inner_with(&self.writer.module.types)
    }

    /// The type of a value that is a scalar, a vector or a matrix.
    pub fn shape(&self, value: Value) -> Shape {
        Shape::of(self.inner(value)).expect("naga has checked the types")
    }

    /// The name of a value's type, or of what it points to.
    pub fn ty(&mut self, value: Value) -> Written<String> {
        match (self.resolution(value), self.inner(value)) {
            (_, &TypeInner::Pointer { base: ty, .. }) | (&TypeResolution::Handle(ty), _) => {
                self.writer.ty(ty)
            }
            (_, inner) => self.writer.simple_type(inner),
        }
    }

    pub fn uses_of(&self, value: Value) -> usize {
        self.function.map_or(1, |(_, info)| info[value].ref_count)
    }

    /// Writes a statement that is a declaration, an expression or a jump.
    pub fn line(&mut self, code: String) {
        let end = if self.mode == Mode::Step { ", " } else { ";\n" };
        self.block.text.push(code + end, self.writer.span);
        self.block.statements += 1;
        self.block.ends_with_if = false;
    }

    /// The name of a local variable. It is declared when it is first used.
    pub fn local(&mut self, id: Handle<LocalVariable>) -> Written<String> {
        if let Some(name) = self.locals.get(&id) {
            return Ok(name.clone());
        }
        let (function, _) = self.function.expect("only a function has locals");
        let local = &function.local_variables[id];
        let ty = self.writer.ty(local.ty)?;
        let name = self.writer.names.add(name_of(&local.name));
        let value = self.first_value(id)?.map(|it| format!(" = {it}"));
        let code = format!("{ty} {name}{};\n", value.unwrap_or_default());
        self.variables.push(code, self.writer.span);
        self.locals.insert(id, name.clone());
        Ok(name)
    }

    /// The constant that a local variable starts with, unless that is zero.
    pub fn first_value(&mut self, id: Handle<LocalVariable>) -> Written<Option<String>> {
        let init = self
            .function
            .and_then(|(it, _)| it.local_variables[id].init);
        let mut inline = Body::new(self.writer, self.function, Mode::Inline);
        init.map(|init| inline.take(init)).transpose()
    }

    /// Puts `code` in a new variable. One that `outlives` its block is declared at the top.
    pub fn keep(&mut self, ty: &str, name: &str, code: String, outlives: bool) -> String {
        if self.mode == Mode::Inline {
            return code;
        }
        let name = self.writer.names.add(name);
        if outlives || self.mode == Mode::Step {
            self.variables
                .push(format!("{ty} {name};\n"), self.writer.span);
            self.line(format!("{name} = {code}"));
        } else {
            self.line(format!("{ty} {name} = {code}"));
        }
        name
    }

    fn name(&self, value: Value) -> Option<&'a str> {
        Some(self.function?.0.named_expressions.get(&value)?)
    }

    /// Gives a value a variable.
    pub fn bake(&mut self, value: Value, code: String) -> Written<()> {
        let ty = self.ty(value)?;
        let name = self.name(value).unwrap_or_default();
        let name = self.keep(&ty, name, code, self.shared.contains(&value));
        self.values.insert(value, name);
        Ok(())
    }

    pub fn leave_pending(&mut self, value: Value, code: String) {
        self.pending.insert(value, code);
    }

    /// Computes a value where its `Emit` is.
    pub fn emit(&mut self, value: Value) -> Written<()> {
        self.writer.pass(self.expressions.get_span(value));
        if self.follow_uniform(value) {
            return Ok(());
        }
        let code = self.expression(value)?;
        let is_table = matches!(self.expressions[value], Expression::Compose { .. });
        let is_long = code.len() > MAX_PENDING_BYTES && !is_table;
        let is_place = self.inner(value).pointer_space().is_some();
        match self.uses_of(value) {
            _ if is_place || self.mode == Mode::Inline => drop(self.values.insert(value, code)),
            0 => {}
            1 if !is_long && self.name(value).is_none() => self.leave_pending(value, code),
            _ => self.bake(value, code)?,
        }
        Ok(())
    }

    /// The code for a value, to be written once.
    pub fn take(&mut self, value: Value) -> Written<String> {
        let known = self.pending.remove(&value);
        let code = match known.or_else(|| self.values.get(&value).cloned()) {
            Some(code) => code,
            None => self.expression(value)?,
        };
        let is_table = matches!(self.expressions[value], Expression::Compose { .. });
        if code.len() > MAX_INLINE_BYTES && self.mode == Mode::Inline && !is_table {
            return Err(Error::new(self.writer.span, "this expression is too large"));
        }
        Ok(code)
    }

    /// The code for a value, which may be written anywhere after this and any number of times.
    pub fn hold(&mut self, value: Value) -> Written<String> {
        if let Some(code) = self.pending.remove(&value) {
            self.bake(value, code)?;
        }
        self.take(value)
    }

    /// Must come before each statement, once that has taken its own operands.
    pub fn flush(&mut self) -> Written<()> {
        let pending = std::mem::take(&mut self.pending);
        pending
            .into_iter()
            .try_for_each(|(value, code)| self.bake(value, code))
    }

    /// Writes into a block of its own.
    pub fn nested<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Written<T>,
    ) -> Written<(Block, T)> {
        let outer = std::mem::take(&mut self.block);
        let result = write(self)?;
        self.flush()?;
        Ok((std::mem::replace(&mut self.block, outer), result))
    }
}
