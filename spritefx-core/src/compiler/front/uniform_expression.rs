//! The expression of an annotation, which has one value for a whole sprite.

use super::bind::{Binding, BoundTo};
use super::glsl::check::Checker;
use super::glsl::parse::parse_expression;
use super::glsl::preprocess::Token;
use super::glsl::tree::{Expr, Op, Type, evaluate};
use super::input::BuiltInput;
use crate::compiler::source::Outcome;

/// The deepest expression.
const MAX_OPERATORS: u32 = 64;

/// Checks an expression, and gives it as a `vec2`. `noun` is what messages call it, and `wanted`
/// gives the type that it must take, from the type that it has.
pub fn check<'s>(
    checker: &mut Checker<'_, 's>,
    tokens: &[Token<'s>],
    bindings: &[Binding],
    noun: &str,
    wanted: fn(Type) -> Type,
) -> Outcome<Expr> {
    let written = parse_expression(tokens, &mut checker.session.errors)?;
    if written.height > MAX_OPERATORS {
        let message = format!("{noun} chains at most {MAX_OPERATORS} operators");
        return Err(checker.session.errors.error(written.span, message));
    }
    let value = checker.expression(&written)?;
    let span = value.span;
    let ty = wanted(value.ty);
    let value = checker.coerce(value, ty)?;

    // It is worked out ahead of the shader, so it must have a value once these have.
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
        let message = format!(
            "{noun} can use only parameters, constants, `iResolution` and built-in functions"
        );
        return Err(checker.session.errors.error(span, message));
    }
    Ok(Expr::new(Op::Construct, vec![value], Type::VEC2, span))
}
