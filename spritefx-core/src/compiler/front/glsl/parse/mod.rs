//! A recursive-descent parser. It needs no symbol table: two words in a row start a declaration.

pub mod ast;
mod declaration;
mod expression;
mod keywords;
mod statement;

pub use keywords::is_always_keyword;

use super::preprocess::{Token, TokenKind};
use super::session::Language;
use crate::compiler::source::{Error, Errors, Outcome, Reported, Span, limits};
use ast::{Expr, Name, Statement};

struct Parser<'a, 's> {
    tokens: &'a [Token<'s>],
    position: usize,
    errors: &'a mut Errors,
    strict: bool,
    /// Open brackets and blocks.
    nesting: usize,
    /// Operators whose right operand is being read.
    pending: u32,
    /// Open `switch` statements.
    switches: usize,
}

/// Parses a whole shader, carrying on after each error.
pub fn parse<'s>(
    tokens: &[Token<'s>],
    language: Language,
    errors: &mut Errors,
) -> Vec<Statement<'s>> {
    let mut parser = Parser::new(tokens, language.is_strict(), errors);
    let mut items = Vec::new();
    while parser.peek().kind != TokenKind::End && !parser.errors.is_full() {
        let start = parser.position;
        match parser.item() {
            Ok(item) => items.push(item),
            Err(Reported) => {
                parser.recover(start);
                parser.eat("}");
            }
        }
    }
    items
}

/// Parses tokens that are one expression.
pub fn parse_expression<'s>(tokens: &[Token<'s>], errors: &mut Errors) -> Outcome<Expr<'s>> {
    let mut parser = Parser::new(tokens, false, errors);
    let expr = parser.expression()?;
    match parser.peek().kind {
        TokenKind::End => Ok(expr),
        _ => Err(parser.unexpected("an operator")),
    }
}

impl<'a, 's> Parser<'a, 's> {
    fn new(tokens: &'a [Token<'s>], strict: bool, errors: &'a mut Errors) -> Self {
        Self {
            tokens,
            position: 0,
            errors,
            strict,
            nesting: 0,
            pending: 0,
            switches: 0,
        }
    }

    fn peek(&self) -> &Token<'s> {
        &self.tokens[self.position]
    }

    fn ahead(&self, distance: usize) -> &Token<'s> {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    /// Whether a word can never be a name. The lenient language tells a late keyword, such as
    /// `smooth`, from a name by what follows it.
    fn is_keyword(&self, word: &str) -> bool {
        if self.strict {
            keywords::is_keyword(word)
        } else {
            keywords::is_always_keyword(word)
        }
    }

    /// The token after the parentheses that follow the current one.
    fn after_parentheses(&self) -> Option<&Token<'s>> {
        let mut depth = 0_usize;
        for (distance, token) in self.tokens[self.position..].iter().enumerate().skip(1) {
            match token.text {
                "(" => depth += 1,
                ")" if depth == 1 => return Some(self.ahead(distance + 1)),
                ")" if depth > 1 => depth -= 1,
                ";" | "{" | "}" => break,
                _ if depth == 0 => break,
                _ => {}
            }
        }
        None
    }

    fn advance(&mut self) -> Name<'s> {
        let Token {
            text, span, kind, ..
        } = self.tokens[self.position];
        self.position += usize::from(kind != TokenKind::End);
        Name { text, span }
    }

    fn last_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Outcome<Span> {
        if self.eat(text) {
            return Ok(self.last_span());
        }
        if text == ";" && self.peek().kind != TokenKind::Stray {
            // The next token is often on a later line, far from where the `;` belongs.
            let last = self.last_span();
            let next = *self.peek();
            let error = Error::new(
                Span {
                    start: last.end,
                    ..last
                },
                format!("expected `;`, found {}", describe(&next)),
            );
            let reported = self.errors.report(error);
            // A keyword starts a new statement, so parsing can go on as if the `;` were there.
            return if self.is_keyword(next.text) {
                Ok(last)
            } else {
                Err(reported)
            };
        }
        Err(self.unexpected(&format!("`{text}`")))
    }

    fn unexpected(&mut self, expected: &str) -> Reported {
        let token = *self.peek();
        let error = match (token.kind, token.text.chars().next()) {
            (TokenKind::Stray, Some(stray)) => {
                let meant = match stray {
                    '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
                    '\u{d7}' | '\u{2217}' => Some('*'),
                    '\u{37e}' => Some(';'),
                    '\u{ff01}'..='\u{ff5e}' => char::from_u32(stray as u32 - 0xfee0),
                    _ => None,
                };
                let message = format!(
                    "the character {stray:?} (U+{:04X}) cannot be used outside a comment",
                    stray as u32
                );
                Error::new(token.span, message).help(meant.map(|meant| format!("write `{meant}`")))
            }
            _ => Error::new(
                token.span,
                format!("expected {expected}, found {}", describe(&token)),
            ),
        };
        self.errors.report(error)
    }

    /// A name that is being declared.
    fn new_name(&mut self) -> Outcome<Name<'s>> {
        let Token {
            kind, text, span, ..
        } = *self.peek();
        if kind != TokenKind::Word {
            return Err(self.unexpected("a name"));
        }
        if self.is_keyword(text) || (self.strict && keywords::is_reserved(text)) {
            return Err(self.errors.error(
                span,
                format!("`{text}` is a reserved word, and cannot be a name"),
            ));
        }
        if text.len() > limits::NAME_BYTES {
            return Err(self.errors.error(
                span,
                format!("a name has at most {} characters", limits::NAME_BYTES),
            ));
        }
        Ok(self.advance())
    }

    /// Runs `parse` one bracket or block deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.nesting == limits::NESTING {
            return Err(self.give_up(format!(
                "the code nests deeper than the limit of {}",
                limits::NESTING
            )));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    /// Reports a limit, and skips the rest of the shader.
    fn give_up(&mut self, message: String) -> Reported {
        let reported = self.errors.error(self.peek().span, message);
        self.position = self.tokens.len() - 1;
        reported
    }

    /// After an error, skips to the end of the statement that began at `start`.
    fn recover(&mut self, start: usize) {
        if self.peek().kind == TokenKind::End {
            return;
        }
        let failed_at = std::mem::replace(&mut self.position, start);
        let mut braces = 0_usize;
        let mut in_for_header = 0_usize;
        let is_for = self.peek().text == "for";
        while self.peek().kind != TokenKind::End && (braces > 0 || self.peek().text != "}") {
            let text = self.advance().text;
            match text {
                "{" => braces += 1,
                "}" => braces -= 1,
                "(" if is_for => in_for_header += 1,
                ")" => in_for_header = in_for_header.saturating_sub(1),
                _ => {}
            }
            let ends = text == "}" || (text == ";" && in_for_header == 0);
            if ends && braces == 0 && self.position >= failed_at && self.peek().text != "else" {
                return;
            }
        }
    }
}

fn describe(token: &Token<'_>) -> String {
    match token.kind {
        TokenKind::End => "the end of the text".into(),
        _ => format!("`{}`", token.text),
    }
}
