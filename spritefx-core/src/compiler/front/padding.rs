//! `@padding`: how far a stage draws beyond its picture.

use super::bind::Binding;
use super::glsl::check::Checker;
use super::glsl::preprocess::Comment;
use super::glsl::tree::{Expr, Type};
use super::uniform_expression;
use crate::compiler::source::Outcome;

/// The paddings of a pass, as `vec2` expressions. The largest counts.
pub fn check<'s>(
    checker: &mut Checker<'_, 's>,
    comments: &[Comment<'s>],
    bindings: &[Binding],
) -> Outcome<Vec<Expr>> {
    let is_padding = |comment: &&Comment<'s>| {
        comment
            .annotation()
            .is_some_and(|(word, _)| word.eq_ignore_ascii_case("padding"))
    };
    let padding = |comment: &Comment<'s>| {
        uniform_expression::check(checker, &comment.expression, bindings, "a padding", wanted)
    };
    comments.iter().filter(is_padding).map(padding).collect()
}

/// One number stands for both axes.
pub fn wanted(ty: Type) -> Type {
    if ty.is_scalar() {
        Type::FLOAT
    } else {
        Type::VEC2
    }
}
