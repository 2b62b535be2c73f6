//! The type checker: from the syntax tree to the typed tree, with constants folded on the way.
//!
//! A failed expression abandons its statement, and checking goes on with the next one.

mod call;
mod constructor;
mod declaration;
mod expression;
mod formula;
mod function;
mod interface;
mod operator;
mod qualifier;
mod sampler_choice;
mod scope;
mod statement;

pub use interface::{InterfaceKind, InterfaceVariable};
pub use scope::Symbol;

use super::parse::ast::{self, Name};
use super::parse::{parse, parse_expression};
use super::preprocess::preprocess;
use super::session::{Language, Session};
use super::tree::{Block, Direction, Expr, FunctionId, Op, Program, Type, VariableId};
use crate::compiler::source::{Error, Outcome, Reported, Span};
use naga::FastHashSet;
use scope::Scope;

pub struct Checker<'a, 's> {
    pub session: &'a mut Session<'s>,
    scope: Scope<'s>,
    strict: bool,
    /// Whether Godot's rules hold: no variable hides a function, each `case` has a scope of its
    /// own, and any index may pick a sampler for a call.
    is_godot: bool,
    /// The expressions that have been copied for such calls.
    copied: usize,
    /// Whether the text is the compiler's own, which may declare `gl_` names.
    generated: bool,
    read_only: FastHashSet<VariableId>,
    /// Functions that have only a prototype so far.
    undefined: FastHashSet<FunctionId>,
    defined: Vec<FunctionId>,
    /// The result type of the function being checked.
    result: Type,
    loops: usize,
    switches: usize,
    /// Counts reads of the dialect's constants, such as `PASSINDEX`, which a host has as uniforms.
    dialect_constant_reads: usize,
    /// The declarations of the private globals, in order.
    pub initializers: Block,
    /// The interface variables declared since this was last taken.
    pub interface: Vec<InterfaceVariable>,
}

impl<'a, 's> Checker<'a, 's> {
    pub fn new(session: &'a mut Session<'s>) -> Self {
        Self {
            session,
            scope: Scope::default(),
            strict: false,
            is_godot: false,
            copied: 0,
            generated: true,
            read_only: Default::default(),
            undefined: Default::default(),
            defined: Vec::new(),
            result: Type::Void,
            loops: 0,
            switches: 0,
            dialect_constant_reads: 0,
            initializers: Vec::new(),
            interface: Vec::new(),
        }
    }

    /// Checks a user's declarations in a new scope, where they may hide all that came before.
    pub fn user_items(&mut self, items: &[ast::Statement<'s>], language: Language) {
        self.scope.push();
        self.strict = language.is_strict();
        self.is_godot = language.is_godot;
        self.generated = false;
        self.items(items);
        self.strict = false;
        self.generated = true;
    }

    /// Compiles the compiler's own GLSL in a new scope.
    pub fn generated_items(&mut self, text: &str) -> Outcome<()> {
        let file = self.session.sources.add_generated(text);
        let before = self.session.errors.count();
        let output = preprocess(self.session, &[file], Language::DESKTOP)?;
        let items = parse(&output.tokens, Language::DESKTOP, &mut self.session.errors);
        self.scope.push();
        self.items(&items);
        if self.session.errors.count() > before || self.session.errors.is_full() {
            Err(Reported)
        } else {
            Ok(())
        }
    }

    /// Whether there is a function `RESULT name(vec2)`.
    pub fn has_function_of_position(&self, name: &str, result: Type) -> bool {
        let program = self.program();
        self.functions_named(name)
            .iter()
            .any(|&id| match program[id].parameters[..] {
                [position] => {
                    (program[id].result, program[position].ty) == (result, Type::VEC2)
                        && program.direction(position) == Direction::In
                }
                _ => false,
            })
    }

    /// Checks one expression of the compiler's own GLSL.
    pub fn generated_expression(&mut self, text: &str) -> Outcome<Expr> {
        let file = self.session.sources.add_generated(text);
        let output = preprocess(self.session, &[file], Language::DESKTOP)?;
        let written = parse_expression(&output.tokens, &mut self.session.errors)?;
        self.expression(&written)
    }

    fn items(&mut self, items: &[ast::Statement<'s>]) {
        for item in items {
            if self.session.errors.is_full() {
                break;
            }
            match &item.kind {
                ast::StatementKind::Declaration(declaration) => {
                    self.global_declaration(declaration)
                }
                ast::StatementKind::Function(function) => drop(self.function(function)),
                ast::StatementKind::Precision(ty) => drop(self.precision(ty)),
                ast::StatementKind::InterfaceBlock(block) => drop(self.interface_block(block)),
                _ => {}
            }
        }
    }

    /// Refuses recursion anywhere, and a call that `entry` reaches of a function with no body.
    pub fn finish(&mut self, entry: FunctionId) -> Outcome<()> {
        if let Err((function, span)) = self.program().call_order(&self.defined) {
            let message = format!(
                "`{}` calls itself, directly or through other functions; GLSL has no recursion",
                self.program()[function].name
            );
            return Err(self.error(span, message));
        }
        let missing = self
            .program()
            .reachable(&[entry])
            .into_iter()
            .find(|function| self.undefined.contains(function));
        missing.map_or(Ok(()), |function| {
            let function = &self.program()[function];
            Err(self.error(
                function.span,
                format!(
                    "`{}` is declared and called, but has no body",
                    function.name
                ),
            ))
        })
    }

    /// Gives generated code a name for something that another checker declared.
    pub fn alias(&mut self, name: &str, symbol: Symbol) {
        let name = self.session.sources.keep(name.into());
        self.scope.insert(name, Span::default(), symbol);
    }

    /// Gives a name to an expression of the compiler's own GLSL. It cannot be assigned to.
    pub fn define(&mut self, name: &str, text: &str) -> Outcome<()> {
        let mut value = self.generated_expression(text)?;
        if value.constant().is_none() {
            let Expr { ty, span, .. } = value;
            value = Expr::new(Op::Construct, vec![value], ty, span);
        }
        self.alias(name, Symbol::Value(value));
        Ok(())
    }

    pub fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        match self.scope.get(name) {
            Some(Symbol::Functions(overloads)) => overloads.values().copied().collect(),
            _ => Vec::new(),
        }
    }

    pub fn function_names(&self) -> Vec<&'s str> {
        self.scope
            .names(|symbol| matches!(symbol, Symbol::Functions(_)))
    }

    pub fn variable_named(&self, name: &str) -> Option<VariableId> {
        if let Some(&Symbol::Variable(id)) = self.scope.get(name) {
            Some(id)
        } else {
            None
        }
    }

    pub fn program(&self) -> &Program {
        &self.session.program
    }

    fn type_name(&self, ty: Type) -> String {
        self.program().types.name(ty)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.session.errors.error(span, message)
    }

    fn report(&mut self, error: Error) -> Reported {
        self.session.errors.report(error)
    }

    fn declare(&mut self, name: Name<'s>, symbol: Symbol) -> Outcome<()> {
        if let Some(first) = self.scope.innermost(name.text).map(|entry| entry.span) {
            let error = Error::new(
                name.span,
                format!("`{}` is already declared in this scope", name.text),
            );
            return Err(self.report(error.related(first, "first declared here")));
        }
        self.scope.insert(name.text, name.span, symbol);
        if name.text.starts_with("gl_") && !self.generated {
            return Err(self.error(
                name.span,
                format!("`{}`: names that start with `gl_` are reserved", name.text),
            ));
        }
        Ok(())
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.push();
        let result = check(self);
        self.scope.pop();
        result
    }
}
