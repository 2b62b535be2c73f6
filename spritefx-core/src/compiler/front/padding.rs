//! `@padding`: how far a stage draws beyond its picture.

use super::bind::{Binding, BoundTo};
use super::glsl::check::Checker;
use super::glsl::parse::parse_expression;
use super::glsl::preprocess::Comment;
use super::glsl::tree::{Expr, Op, Type, evaluate};
use super::input::BuiltInput;
use crate::compiler::source::Outcome;

/// The deepest expression.
const MAX_OPERATORS: u32 = 64;

/// The paddings of a pass, as `vec2` expressions. The largest counts.
pub fn check<'s>(
    checker: &mut Checker<'_, 's>,
    comments: &[Comment<'s>],
    bindings: &[Binding],
) -> Outcome<Vec<Expr>> {
    let paddings = comments
        .iter()
        .filter(|comment| !comment.expression.is_empty());
    paddings
        .map(|comment| padding(checker, comment, bindings))
        .collect()
}

fn padding<'s>(
    checker: &mut Checker<'_, 's>,
    comment: &Comment<'s>,
    bindings: &[Binding],
) -> Outcome<Expr> {
    let written = parse_expression(&comment.expression, &mut checker.session.errors)?;
    if written.height > MAX_OPERATORS {
        let message = format!("a padding chains at most {MAX_OPERATORS} operators");
        return Err(checker.session.errors.error(written.span, message));
    }
    let value = checker.expression(&written)?;
    let span = value.span;
    let ty = if value.ty.is_scalar() {
        Type::FLOAT
    } else {
        Type::VEC2
    };
    let value = checker.coerce(value, ty)?;

    // Tools work it out ahead of drawing, so it must have a value once these have.
    let program = checker.program();
    let stand_in = |id| {
        let binding = bindings
            .iter()
            .find(|binding| binding.variable == id && binding.path.is_empty())?;
        let is_known = matches!(
            binding.value,
            BoundTo::Param(_) | BoundTo::Input(BuiltInput::Resolution)
        );
        is_known.then(|| vec![0; program.types.components(program[id].ty)].into())
    };
    if evaluate(program, &value, &stand_in).is_none() {
        let message =
            "a padding can use only parameters, constants, `iResolution` and built-in functions";
        return Err(checker.session.errors.error(span, message));
    }
    Ok(Expr::new(Op::Construct, vec![value], Type::VEC2, span))
}
