//! Statements.

use super::Parser;
use super::ast::{Declaration, Expr, Loop, Statement, StatementKind};
use crate::compiler::front::glsl::preprocess::TokenKind;
use crate::compiler::source::{Outcome, Reported};

impl<'s> Parser<'_, 's> {
    /// Reads `{ statements }`, carrying on after each error inside it.
    pub(super) fn block(&mut self) -> Outcome<Vec<Statement<'s>>> {
        let open = self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.peek().kind == TokenKind::End {
                return Err(self.errors.error(open, "this `{` has no closing `}`"));
            }
            let start = self.position;
            match self.statement() {
                Ok(statement) => statements.push(statement),
                Err(Reported) if self.errors.is_full() || self.peek().kind == TokenKind::End => {
                    return Err(Reported);
                }
                Err(Reported) => self.recover(start),
            }
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Outcome<Statement<'s>> {
        let span = self.peek().span;
        Ok(Statement {
            kind: self.nested(Self::statement_kind)?,
            span,
        })
    }

    fn statement_kind(&mut self) -> Outcome<StatementKind<'s>> {
        let parse: fn(&mut Self) -> Outcome<StatementKind<'s>> = match self.peek().text {
            "{" => return Ok(StatementKind::Block(self.block()?)),
            "if" => Self::if_chain,
            "for" => Self::for_loop,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "switch" | "case" | "default" if self.at_freed_name() => {
                return self.simple_statement();
            }
            "switch" => Self::switch,
            "case" => |parser| {
                let label = parser.expression()?;
                parser.ending(":", StatementKind::Case(Some(label)))
            },
            "default" => |parser| parser.ending(":", StatementKind::Case(None)),
            "break" => |parser| parser.ending(";", StatementKind::Break),
            "continue" => |parser| parser.ending(";", StatementKind::Continue),
            "discard" => |parser| parser.ending(";", StatementKind::Discard),
            "return" => |parser| Ok(StatementKind::Return(parser.optional_expression(";")?)),
            "else" => {
                return Err(self
                    .errors
                    .error(self.peek().span, "this `else` has no `if`"));
            }
            _ => return self.simple_statement(),
        };
        self.advance();
        parse(self)
    }

    /// Whether a `switch`, `case` or `default` here is the name of a variable or a function.
    fn at_freed_name(&self) -> bool {
        !self.strict
            && match self.peek().text {
                "switch" => self.after_parentheses().is_none_or(|next| next.text != "{"),
                "case" => self.switches == 0,
                _ => self.ahead(1).text != ":",
            }
    }

    fn switch(&mut self) -> Outcome<StatementKind<'s>> {
        let selector = self.parenthesized()?;
        self.switches += 1;
        let body = self.block();
        self.switches -= 1;
        Ok(StatementKind::Switch(selector, body?))
    }

    fn simple_statement(&mut self) -> Outcome<StatementKind<'s>> {
        if self.at_declaration() {
            return self.declaration();
        }
        Ok(self
            .optional_expression(";")?
            .map_or(StatementKind::Empty, StatementKind::Expr))
    }

    fn ending<T>(&mut self, end: &str, parsed: T) -> Outcome<T> {
        self.expect(end).map(|_| parsed)
    }

    fn optional_expression(&mut self, end: &str) -> Outcome<Option<Expr<'s>>> {
        let expr = if self.peek().text == end {
            None
        } else {
            Some(self.expression()?)
        };
        self.ending(end, expr)
    }

    fn parenthesized(&mut self) -> Outcome<Expr<'s>> {
        self.expect("(")?;
        let expr = self.expression()?;
        self.ending(")", expr)
    }

    fn if_chain(&mut self) -> Outcome<StatementKind<'s>> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.parenthesized()?, self.statement()?));
            if !self.eat("else") {
                return Ok(StatementKind::If(arms, None));
            }
            if !self.eat("if") {
                return Ok(StatementKind::If(arms, Some(Box::new(self.statement()?))));
            }
        }
    }

    /// A loop's condition, which may declare a variable, and the token after it.
    fn condition(&mut self, end: &str) -> Outcome<Statement<'s>> {
        let span = self.peek().span;
        let start = self.position;
        let kind = if self.at_declaration() {
            let ty = self.type_spec()?;
            let declarators = vec![self.declarator()?];
            StatementKind::Declaration(Box::new(Declaration {
                ty,
                declarators,
                tokens: start..self.position,
            }))
        } else if end == ";" && self.peek().text == end {
            StatementKind::Empty
        } else {
            StatementKind::Expr(self.expression()?)
        };
        self.ending(end, Statement { kind, span })
    }

    fn for_loop(&mut self) -> Outcome<StatementKind<'s>> {
        self.expect("(")?;
        let init = Some(Statement {
            span: self.peek().span,
            kind: self.simple_statement()?,
        });
        let condition = self.condition(";")?;
        let step = self.optional_expression(")")?;
        Ok(StatementKind::Loop(Box::new(Loop {
            init,
            condition,
            step,
            body: self.statement()?,
        })))
    }

    fn while_loop(&mut self) -> Outcome<StatementKind<'s>> {
        self.expect("(")?;
        let condition = self.condition(")")?;
        Ok(StatementKind::Loop(Box::new(Loop {
            init: None,
            condition,
            step: None,
            body: self.statement()?,
        })))
    }

    fn do_loop(&mut self) -> Outcome<StatementKind<'s>> {
        let body = Box::new(self.statement()?);
        self.expect("while")?;
        let condition = self.parenthesized()?;
        self.ending(";", StatementKind::DoWhile(body, condition))
    }
}
