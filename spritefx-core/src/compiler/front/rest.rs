//! `@rest`: the values at which a stage gives its picture unchanged.

use super::bind::Binding;
use super::glsl::check::Checker;
use super::glsl::preprocess::{Comment, Token, TokenKind};
use super::glsl::tree::{Expr, Type};
use super::uniform_expression;
use crate::compiler::source::Outcome;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// The conditions of a pass, as `vec2` expressions that are 1 where they hold. Any one is enough.
pub fn check<'s>(
    checker: &mut Checker<'_, 's>,
    comments: &[Comment<'s>],
    bindings: &[Binding],
) -> Outcome<Vec<Expr>> {
    let program = checker.program();
    // `// @rest of the scene` is prose. A condition compares something, or names a uniform.
    let is_code = |token: &Token<'_>| {
        COMPARISONS.contains(&token.text)
            || bindings
                .iter()
                .any(|binding| *program[binding.variable].name == *token.text)
    };
    let conditions: Vec<Vec<Token<'s>>> = comments
        .iter()
        .filter_map(|comment| comment.tokens_of("rest"))
        .filter(|tokens| tokens.iter().any(is_code) && !is_sentence(tokens))
        .collect();
    let condition = |tokens: &Vec<Token<'s>>| {
        uniform_expression::check(checker, tokens, bindings, "a `@rest`", |_| Type::BOOL)
    };
    conditions.iter().map(condition).collect()
}

/// No expression starts with two words.
fn is_sentence(tokens: &[Token<'_>]) -> bool {
    matches!(tokens, [first, second, ..] if [first.kind, second.kind] == [TokenKind::Word; 2])
}
