//! Statements.

use super::Checker;
use super::qualifier::Place;
use crate::compiler::front::glsl::parse::ast::{self, StatementKind};
use crate::compiler::front::glsl::tree::{Block, Case, Expr, Loop, Op, Statement, Type};
use crate::compiler::source::{Error, Outcome, Reported, Span};

impl<'s> Checker<'_, 's> {
    fn statements(&mut self, statements: &[ast::Statement<'s>], block: &mut Block) {
        for statement in statements {
            if !self.session.errors.is_full() {
                self.statement(statement, block).ok();
            }
        }
    }

    /// The body of a function or a loop, which in GLSL ES 3.00 cannot hide what its head declares.
    pub(super) fn statements_sharing_scope(
        &mut self,
        statements: &[ast::Statement<'s>],
        block: &mut Block,
    ) {
        if self.strict {
            self.statements(statements, block)
        } else {
            self.scoped(|checker| checker.statements(statements, block))
        }
    }

    fn branch(&mut self, statement: &ast::Statement<'s>) -> Block {
        let mut block = Vec::new();
        self.scoped(|checker| checker.statement(statement, &mut block).ok());
        block
    }

    fn statement(&mut self, statement: &ast::Statement<'s>, block: &mut Block) -> Outcome<()> {
        let span = statement.span;
        let checked = match &statement.kind {
            StatementKind::Empty => return Ok(()),
            StatementKind::Precision(ty) => return self.precision(ty),
            StatementKind::Declaration(declaration) => {
                self.declaration(declaration, Place::Local, block);
                return Ok(());
            }
            StatementKind::Block(statements) => {
                self.scoped(|checker| checker.statements(statements, block));
                return Ok(());
            }
            StatementKind::Expr(expr) => Statement::Expr(self.expression(expr)?),
            StatementKind::If(arms, otherwise) => {
                let arms: Vec<_> = arms
                    .iter()
                    .map(|(condition, arm)| (self.condition(condition), self.branch(arm)))
                    .collect();
                let otherwise = otherwise
                    .as_ref()
                    .map_or(Vec::new(), |otherwise| self.branch(otherwise));
                Statement::If(
                    arms.into_iter()
                        .map(|(condition, arm)| Ok((condition?, arm)))
                        .collect::<Outcome<_>>()?,
                    otherwise,
                )
            }
            StatementKind::Loop(repeat) => self.scoped(|checker| checker.repeat(repeat, span))?,
            StatementKind::DoWhile(body, condition) => {
                self.loops += 1;
                let body = self.branch(body);
                self.loops -= 1;
                let init = Vec::new();
                let condition = Some(self.condition(condition)?);
                Statement::Loop(Box::new(Loop {
                    init,
                    condition,
                    test_first: false,
                    step: None,
                    body,
                    span,
                }))
            }
            StatementKind::Switch(selector, body) => self.switch(selector, body, block)?,
            StatementKind::Break if self.loops + self.switches > 0 => Statement::Break,
            StatementKind::Continue if self.loops > 0 => Statement::Continue,
            StatementKind::Discard => Statement::Discard,
            StatementKind::Return(value) => self.leave(value.as_ref(), span)?,
            StatementKind::Break => {
                return Err(self.error(span, "`break` must be in a loop or a `switch`"));
            }
            StatementKind::Continue => return Err(self.error(span, "`continue` must be in a loop")),
            StatementKind::Case(_) => {
                return Err(self.error(span, "a label must be directly inside a `switch`"));
            }
            StatementKind::Function(_) | StatementKind::InterfaceBlock(_) => {
                let error = Error::new(span, "this can only be declared outside every function");
                return Err(self.report(error.help(Some("is a `}` missing above?".into()))));
            }
        };
        block.push(checked);
        Ok(())
    }

    pub(super) fn condition(&mut self, condition: &ast::Expr<'s>) -> Outcome<Expr> {
        let condition = self.expression(condition)?;
        self.coerce(condition, Type::BOOL)
    }

    fn leave(&mut self, value: Option<&ast::Expr<'s>>, span: Span) -> Outcome<Statement> {
        match (value, self.result) {
            (None, Type::Void) => Ok(Statement::Return(None)),
            (None, result) => Err(self.error(
                span,
                format!("this function must return a `{}`", self.type_name(result)),
            )),
            (Some(value), Type::Void) => {
                Err(self.error(value.span, "a `void` function cannot return a value"))
            }
            (Some(value), result) => {
                let value = self.expression(value)?;
                Ok(Statement::Return(Some(self.coerce(value, result)?)))
            }
        }
    }

    fn repeat(&mut self, repeat: &ast::Loop<'s>, span: Span) -> Outcome<Statement> {
        let mut init = Vec::new();
        let mut body = Vec::new();
        self.statements(repeat.init.as_slice(), &mut init);
        let condition = self.loop_condition(&repeat.condition, &mut init);
        let step = repeat
            .step
            .as_ref()
            .map(|step| self.expression(step))
            .transpose();
        self.loops += 1;
        match &repeat.body.kind {
            StatementKind::Block(statements) => {
                self.statements_sharing_scope(statements, &mut body)
            }
            _ => self.statements_sharing_scope(std::slice::from_ref(&repeat.body), &mut body),
        }
        self.loops -= 1;
        Ok(Statement::Loop(Box::new(Loop {
            init,
            condition: condition?,
            test_first: true,
            step: step?,
            body,
            span,
        })))
    }

    /// `while (bool b = f())` declares `b` once, and assigns it at each test.
    fn loop_condition(
        &mut self,
        condition: &ast::Statement<'s>,
        init: &mut Block,
    ) -> Outcome<Option<Expr>> {
        match &condition.kind {
            StatementKind::Expr(expr) => self.condition(expr).map(Some),
            StatementKind::Declaration(declaration) => {
                let mut declared = Vec::new();
                self.declaration(declaration, Place::Local, &mut declared);
                let Some(Statement::Declare(id, Some(value))) = declared.pop() else {
                    return Err(self.error(
                        condition.span,
                        "a variable that a condition declares needs a value",
                    ));
                };
                let operands = vec![
                    self.program().read(id, condition.span),
                    self.coerce(value, Type::BOOL)?,
                ];
                self.session.program[id].written = true;
                init.push(Statement::Declare(id, None));
                Ok(Some(Expr::new(
                    Op::Assign(None),
                    operands,
                    Type::BOOL,
                    condition.span,
                )))
            }
            _ => Ok(None),
        }
    }

    fn switch(
        &mut self,
        selector: &ast::Expr<'s>,
        body: &[ast::Statement<'s>],
        block: &mut Block,
    ) -> Outcome<Statement> {
        let selector = self.expression(selector)?;
        if !matches!(selector.ty, Type::INT | Type::UINT) {
            return Err(self.error(
                selector.span,
                format!(
                    "`switch` needs an `int` or a `uint`, not a `{}`",
                    self.type_name(selector.ty)
                ),
            ));
        }
        self.switches += 1;
        let cases = self.scoped(|checker| checker.cases(selector.ty, body));
        self.switches -= 1;
        let cases = cases?;
        // A later case sees these variables, even when it jumps past their declarations.
        for statement in cases.iter().flat_map(|case| &case.body) {
            if let Statement::Declare(id, _) = *statement {
                self.session.program[id].written = true;
                block.push(Statement::Declare(id, None));
            }
        }
        Ok(Statement::Switch(selector, cases))
    }

    fn cases(&mut self, ty: Type, body: &[ast::Statement<'s>]) -> Outcome<Vec<Case>> {
        let mut cases = Vec::<Case>::new();
        let mut seen = naga::FastHashMap::default();
        let mut outcome = Ok(());
        for statement in body {
            match (&statement.kind, cases.last_mut()) {
                (StatementKind::Case(label), _) => {
                    if self.is_godot {
                        self.scope.pop();
                        self.scope.push();
                    }
                    if cases.last().is_none_or(|case| !case.body.is_empty()) {
                        cases.push(Case {
                            labels: Vec::new(),
                            body: Vec::new(),
                        });
                    }
                    let Ok(label) = label
                        .as_ref()
                        .map(|label| self.label(label, ty))
                        .transpose()
                    else {
                        outcome = Err(Reported);
                        continue;
                    };
                    if let Some(first) = seen.insert(label, statement.span) {
                        self.report(
                            Error::new(statement.span, "this label is used twice")
                                .related(first, "first used here"),
                        );
                    }
                    if let Some(case) = cases.last_mut() {
                        case.labels.push(label);
                    }
                }
                (_, Some(case)) => self.statements(std::slice::from_ref(statement), &mut case.body),
                (_, None) => {
                    return Err(self.error(statement.span, "a `switch` must start with a label"));
                }
            }
        }
        match body.last() {
            Some(ast::Statement {
                kind: StatementKind::Case(_),
                span,
            }) if self.strict => Err(self.error(
                *span,
                "the last label needs a statement after it, such as `break;`",
            )),
            _ => outcome.map(|()| cases),
        }
    }

    fn label(&mut self, label: &ast::Expr<'s>, ty: Type) -> Outcome<u32> {
        let label = self.expression(label)?;
        let label = self.coerce(label, ty)?;
        label
            .constant()
            .map(|words| words[0])
            .ok_or_else(|| self.error(label.span, "a label must be a constant expression"))
    }
}
