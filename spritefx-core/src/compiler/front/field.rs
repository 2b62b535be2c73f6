//! `@blur` and `@distance`: how far the fields of a pass reach, and what they are of.

use super::bind::{Bindings, FieldRequest};
use super::glsl::check::Checker;
use super::glsl::preprocess::{Comment, Token, TokenKind};
use super::glsl::tree::{Expr, Type};
use super::uniform_expression;
use crate::FieldKind;
use crate::compiler::source::{Error, Outcome, Span};

/// The range of a distance without a `@distance` line.
const DEFAULT_RANGE: &str = "64.0";

pub struct CheckedField {
    pub kind: FieldKind,
    /// As `vec2` expressions. The largest counts.
    pub radii: Vec<Expr>,
    /// The function that gives the picture, if that is not the stage's own.
    pub filter: Option<String>,
    pub span: Span,
}

/// One for each of the pass's requests.
pub fn check<'s>(
    checker: &mut Checker<'_, 's>,
    comments: &[Comment<'s>],
    bound: &Bindings<'s>,
) -> Outcome<Vec<CheckedField>> {
    let field = |FieldRequest { kind, comment }: &FieldRequest<'s>| {
        let mut filter = None;
        let radii = match kind {
            FieldKind::Distance => ranges(comments, comment.span),
            FieldKind::Blur => {
                let mut tokens = comment.expression.clone();
                if let [.., of, name, _] = tokens[..]
                    && of.text == "of"
                {
                    check_filter(checker, name)?;
                    filter = Some(name.text.to_owned());
                    tokens.drain(tokens.len() - 3..tokens.len() - 1);
                }
                vec![tokens]
            }
        };
        let radius = |tokens: &Vec<Token<'s>>| {
            uniform_expression::check(checker, tokens, &bound.bindings, "a radius", |_| {
                Type::FLOAT
            })
        };
        Ok(CheckedField {
            kind: *kind,
            radii: radii.iter().map(radius).collect::<Outcome<_>>()?,
            filter,
            span: comment.span,
        })
    };
    bound.fields.iter().map(field).collect()
}

/// The expressions of the `@distance` lines, or the default.
fn ranges<'s>(comments: &[Comment<'s>], span: Span) -> Vec<Vec<Token<'s>>> {
    let is_range = |comment: &&Comment<'s>| {
        comment
            .annotation()
            .is_some_and(|(word, _)| word.eq_ignore_ascii_case("distance"))
    };
    let lines = comments.iter().filter(is_range);
    let mut ranges: Vec<_> = lines.map(|line| line.expression.clone()).collect();
    if ranges.is_empty() {
        ranges.push(vec![
            Token::new(TokenKind::Number, DEFAULT_RANGE, span),
            Token::new(TokenKind::End, "", span),
        ]);
    }
    ranges
}

fn check_filter(checker: &mut Checker<'_, '_>, name: Token<'_>) -> Outcome<()> {
    if checker.has_function_of_position(name.text, Type::VEC4) {
        return Ok(());
    }
    let message = format!("`of` needs a function `vec4 {}(vec2 position)`", name.text);
    Err(checker
        .session
        .errors
        .report(Error::new(name.span, message)))
}
