//! Expressions and literals.

use super::Parser;
use super::ast::{ArraySize, Expr, ExprKind, Name};
use crate::Scalar;
use crate::compiler::front::glsl::preprocess::{TokenKind, binary_operator, integer_literal};
use crate::compiler::front::glsl::tree::{BinaryOp, UnaryOp};
use crate::compiler::source::{Outcome, Reported, Span, limits};

fn literal(text: &str) -> Result<ExprKind<'static>, String> {
    let is_float =
        !text.starts_with("0x") && !text.starts_with("0X") && text.contains(['.', 'e', 'E']);
    if is_float && let Ok(value) = text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f32>() {
        return Ok(ExprKind::Literal(Scalar::Float, value.to_bits()));
    }
    match integer_literal(text).map(|(scalar, value)| (scalar, u32::try_from(value))) {
        Some((scalar, Ok(bits))) => Ok(ExprKind::Literal(scalar, bits)),
        Some(_) => Err(format!("`{text}` does not fit in 32 bits")),
        None => match text
            .strip_suffix(['f', 'F'])
            .filter(|digits| digits.parse::<u64>().is_ok())
        {
            Some(digits) => Err(format!("`{text}` is not a number; write `{digits}.0`")),
            None => Err(format!("`{text}` is not a number")),
        },
    }
}

impl<'s> Parser<'_, 's> {
    fn node(&mut self, kind: ExprKind<'s>, span: Span) -> Outcome<Expr<'s>> {
        let operands: &[Expr<'s>] = match &kind {
            ExprKind::Literal(..) | ExprKind::Name(_) => &[],
            ExprKind::Plus(one)
            | ExprKind::Unary(_, one)
            | ExprKind::Step { target: one, .. }
            | ExprKind::Member(one, _)
            | ExprKind::Length(one) => std::slice::from_ref(one),
            ExprKind::Binary(_, two)
            | ExprKind::Assign(_, two)
            | ExprKind::Sequence(two)
            | ExprKind::Index(two) => &**two,
            ExprKind::Conditional(three) => &**three,
            ExprKind::Call {
                arguments: many, ..
            }
            | ExprKind::List(many) => many,
        };
        let mut expr_span = span;
        let mut height = 0;
        for operand in operands {
            height = height.max(operand.height + 1);
            expr_span = expr_span.to(operand.span);
        }
        if height > limits::EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        Ok(Expr {
            kind,
            span: expr_span,
            height,
        })
    }

    fn too_deep(&mut self) -> Reported {
        self.give_up(format!(
            "the expression chains more than the limit of {} operators",
            limits::EXPRESSION_DEPTH
        ))
    }

    /// Runs `parse` for the operand on the right of an operator.
    fn operand(&mut self, parse: fn(&mut Self) -> Outcome<Expr<'s>>) -> Outcome<Expr<'s>> {
        if self.pending == limits::EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        self.pending += 1;
        let result = parse(self);
        self.pending -= 1;
        result
    }

    pub(super) fn expression(&mut self) -> Outcome<Expr<'s>> {
        let mut left = self.assignment()?;
        while self.eat(",") {
            let span = left.span;
            let right = self.assignment()?;
            left = self.node(ExprKind::Sequence(Box::new([left, right])), span)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Outcome<Expr<'s>> {
        let left = self.binary(1)?;
        let span = left.span;
        let op = match self.peek().text.as_bytes() {
            b"?" => {
                self.advance();
                let accept = self.operand(Self::expression)?;
                self.expect(":")?;
                let reject = self.operand(Self::assignment)?;
                return self.node(
                    ExprKind::Conditional(Box::new([left, accept, reject])),
                    span,
                );
            }
            b"=" => None,
            [.., b'='] => binary_operator(self.peek().text.trim_end_matches('=')).map(|(op, _)| op),
            _ => return Ok(left),
        };
        self.advance();
        let right = self.operand(Self::assignment)?;
        self.node(ExprKind::Assign(op, Box::new([left, right])), span)
    }

    pub(super) fn initializer(&mut self) -> Outcome<Expr<'s>> {
        if self.strict || !self.eat("{") {
            return self.assignment();
        }
        let open = self.last_span();
        let mut items = Vec::new();
        while self.peek().text != "}" {
            items.push(self.nested(Self::initializer)?);
            if !self.eat(",") {
                break;
            }
        }
        let span = open.to(self.expect("}")?);
        self.node(ExprKind::List(items), span)
    }

    fn binary(&mut self, least: u8) -> Outcome<Expr<'s>> {
        let mut left = self.unary()?;
        while let Some((op, precedence)) = binary_operator(self.peek().text)
            && precedence >= least
        {
            self.advance();
            let span = left.span;
            let right = self.binary(precedence + 1)?;
            left = self.node(ExprKind::Binary(op, Box::new([left, right])), span)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<Expr<'s>> {
        let wrap: fn(Box<Expr<'s>>) -> ExprKind<'s> = match self.peek().text.as_bytes() {
            b"+" => ExprKind::Plus,
            b"-" => |operand| ExprKind::Unary(UnaryOp::Negate, operand),
            b"!" => |operand| ExprKind::Unary(UnaryOp::Not, operand),
            b"~" => |operand| ExprKind::Unary(UnaryOp::Complement, operand),
            b"++" => |target| ExprKind::Step {
                op: BinaryOp::Add,
                postfix: false,
                target,
            },
            b"--" => |target| ExprKind::Step {
                op: BinaryOp::Subtract,
                postfix: false,
                target,
            },
            _ => return self.postfix(),
        };
        let span = self.advance().span;
        let operand = self.operand(Self::unary)?;
        self.node(wrap(Box::new(operand)), span)
    }

    fn postfix(&mut self) -> Outcome<Expr<'s>> {
        let mut expr = self.primary()?;
        loop {
            let kind = match self.peek().text.as_bytes() {
                b"[" => {
                    let size = self.brackets()?;
                    match (&expr.kind, size.length) {
                        (&ExprKind::Name(text), length) if self.peek().text == "(" => self.call(
                            Name {
                                text,
                                span: expr.span,
                            },
                            Some(ArraySize {
                                length,
                                span: size.span,
                            }),
                        )?,
                        (_, Some(index)) => ExprKind::Index(Box::new([expr, *index])),
                        (_, None) => {
                            return Err(self
                                .errors
                                .error(size.span, "expected an index between the brackets"));
                        }
                    }
                }
                b"." => {
                    self.advance();
                    if self.peek().kind != TokenKind::Word {
                        return Err(self.unexpected("a field or a swizzle"));
                    }
                    let member = self.advance();
                    if member.text == "length" && self.eat("(") {
                        self.expect(")")?;
                        ExprKind::Length(Box::new(expr))
                    } else {
                        ExprKind::Member(Box::new(expr), member)
                    }
                }
                b"++" | b"--" => {
                    let op = if self.advance().text == "++" {
                        BinaryOp::Add
                    } else {
                        BinaryOp::Subtract
                    };
                    ExprKind::Step {
                        op,
                        postfix: true,
                        target: Box::new(expr),
                    }
                }
                _ => return Ok(expr),
            };
            let start = if let ExprKind::Call { callee, .. } = kind {
                callee.span
            } else {
                self.last_span()
            };
            expr = self.node(kind, start.to(self.last_span()))?;
        }
    }

    /// Reads `[expression]` or `[]`.
    pub(super) fn brackets(&mut self) -> Outcome<ArraySize<'s>> {
        let open = self.expect("[")?;
        let length = if self.peek().text == "]" {
            None
        } else {
            Some(Box::new(self.nested(Self::expression)?))
        };
        Ok(ArraySize {
            length,
            span: open.to(self.expect("]")?),
        })
    }

    fn call(&mut self, callee: Name<'s>, array: Option<ArraySize<'s>>) -> Outcome<ExprKind<'s>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        if self.peek().text == "void" && self.ahead(1).text == ")" {
            self.advance();
        }
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            arguments.push(self.nested(Self::assignment)?);
        }
        Ok(ExprKind::Call {
            callee,
            array,
            arguments,
        })
    }

    fn primary(&mut self) -> Outcome<Expr<'s>> {
        let token = *self.peek();
        let kind = match (token.kind, token.text) {
            (TokenKind::Number, text) => {
                literal(text).map_err(|message| self.errors.error(token.span, message))?
            }
            (TokenKind::Word, "true" | "false") => {
                ExprKind::Literal(Scalar::Bool, (token.text == "true").into())
            }
            (TokenKind::Word, text)
                if self.ahead(1).text == "("
                    && !matches!(text, "if" | "for" | "while" | "return")
                    && !(text == "switch" && self.strict) =>
            {
                let callee = self.advance();
                let call = self.call(callee, None)?;
                return self.node(call, callee.span.to(self.last_span()));
            }
            (TokenKind::Word, text) if self.ahead(1).text == "[" || !self.is_keyword(text) => {
                ExprKind::Name(text)
            }
            (_, "(") => {
                self.advance();
                let inner = self.nested(Self::expression)?;
                return Ok(Expr {
                    span: token.span.to(self.expect(")")?),
                    ..inner
                });
            }
            _ => return Err(self.unexpected("an expression")),
        };
        self.advance();
        Ok(Expr {
            kind,
            span: token.span,
            height: 0,
        })
    }
}
