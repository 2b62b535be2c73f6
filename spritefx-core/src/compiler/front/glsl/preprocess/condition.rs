//! The integer expressions of `#if`, `#elif` and `#line`.

use super::Preprocessor;
use super::godot;
use super::lexer::{Token, TokenKind};
use super::spelling::{binary_operator, integer_literal};
use crate::compiler::front::glsl::tree::BinaryOp;
use crate::compiler::source::{Error, Outcome, limits};

struct Evaluator<'a, 's> {
    tokens: &'a [Token<'s>],
    directive: Token<'s>,
    strict: bool,
    depth: usize,
}

impl<'s> Preprocessor<'_, 's> {
    pub(super) fn condition(&mut self, directive: Token<'s>, line: &[Token<'s>]) -> Outcome<bool> {
        let values = self.integers(directive, line)?;
        if values.len() > 1 {
            self.session.errors.error(
                directive.span,
                format!("`#{}` takes one expression", directive.text),
            );
        }
        Ok(values.first().is_some_and(|&value| value != 0))
    }

    /// The expressions on a line, one after another; none after an error.
    pub(super) fn integers(
        &mut self,
        directive: Token<'s>,
        line: &[Token<'s>],
    ) -> Outcome<Vec<i64>> {
        let mut tokens = self.expand_alone(line.to_vec(), true)?;
        if self.language.is_godot {
            godot::respell_condition(&self.session.sources, &mut tokens);
        }
        let mut evaluator = Evaluator {
            tokens: &tokens,
            directive,
            strict: self.language.is_strict(),
            depth: 0,
        };
        let mut values = Vec::new();
        while values.is_empty() || !evaluator.tokens.is_empty() {
            match evaluator.binary(0, true) {
                Ok(value) => values.push(value),
                Err(error) => {
                    self.session.errors.report(error);
                    return Ok(Vec::new());
                }
            }
        }
        Ok(values)
    }
}

impl Evaluator<'_, '_> {
    /// `live` is false in an operand that `&&` or `||` skips, where only syntax is an error.
    fn binary(&mut self, least: u8, live: bool) -> Result<i64, Error> {
        let mut left = self.unary(live)?;
        while let Some((token, rest)) = self.tokens.split_first()
            && let Some((op, precedence)) = binary_operator(token.text)
                .filter(|&(op, level)| level >= least && op != BinaryOp::Xor)
        {
            self.tokens = rest;
            let skipped = (op == BinaryOp::And && left == 0) || (op == BinaryOp::Or && left != 0);
            let right = self.binary(precedence + 1, live && !skipped)?;
            left = match op {
                BinaryOp::Divide | BinaryOp::Remainder if right == 0 && live => {
                    return Err(Error::new(token.span, "division by zero"));
                }
                BinaryOp::Divide => left.checked_div(right).unwrap_or(0),
                BinaryOp::Remainder => left.checked_rem(right).unwrap_or(0),
                BinaryOp::Add => left.wrapping_add(right),
                BinaryOp::Subtract => left.wrapping_sub(right),
                BinaryOp::Multiply => left.wrapping_mul(right),
                BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
                BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
                BinaryOp::BitAnd => left & right,
                BinaryOp::BitOr => left | right,
                BinaryOp::BitXor => left ^ right,
                BinaryOp::And => (left != 0 && right != 0).into(),
                BinaryOp::Or => (left != 0 || right != 0).into(),
                BinaryOp::Equal => (left == right).into(),
                BinaryOp::Less => (left < right).into(),
                BinaryOp::LessEqual => (left <= right).into(),
                BinaryOp::Greater => (left > right).into(),
                BinaryOp::GreaterEqual => (left >= right).into(),
                BinaryOp::NotEqual | BinaryOp::Xor => (left != right).into(),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<i64, Error> {
        let Some((token, rest)) = self.tokens.split_first() else {
            return Err(Error::new(
                self.directive.span,
                format!(
                    "the expression of this `#{}` is incomplete",
                    self.directive.text
                ),
            ));
        };
        if self.depth == limits::NESTING {
            return Err(Error::new(
                token.span,
                format!(
                    "the expression nests deeper than the limit of {}",
                    limits::NESTING
                ),
            ));
        }
        self.tokens = rest;
        self.depth += 1;
        let value = match (token.kind, token.text) {
            (_, "+") => self.unary(live)?,
            (_, "-") => self.unary(live)?.wrapping_neg(),
            (_, "~") => !self.unary(live)?,
            (_, "!") => (self.unary(live)? == 0).into(),
            (_, "(") => {
                let inner = self.binary(0, live)?;
                match self.tokens {
                    [close, rest @ ..] if close.text == ")" => self.tokens = rest,
                    _ => return Err(Error::new(token.span, "this `(` has no `)`")),
                }
                inner
            }
            (TokenKind::Word, _) if !live || !self.strict => 0,
            (TokenKind::Word, name) => {
                let help = format!("write `defined({name})` to ask whether it is");
                return Err(
                    Error::new(token.span, format!("`{name}` is not a macro")).help(Some(help))
                );
            }
            (_, text) => match integer_literal(text) {
                Some((_, value)) => value as i64,
                None => {
                    return Err(Error::new(
                        token.span,
                        format!("expected an integer, found `{text}`"),
                    ));
                }
            },
        };
        self.depth -= 1;
        Ok(value)
    }
}
