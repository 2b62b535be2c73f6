//! From the typed tree to the IR. This is where GLSL's order of evaluation, its short circuits,
//! its copied `out` arguments and its constructors become explicit.

mod construct;
mod control;
mod expression;
mod function;
mod items;
mod place;
mod texture;

pub use items::{Global, Items};

use super::tree::{self, Expr, Type};
use crate::compiler::ir::{Builder, FunctionId, Shape};
use crate::compiler::source::Error;
use function::FunctionLowerer;
use naga::{MathFunction, Module};

/// Lowers the functions that `roots` reach.
pub fn functions(
    items: &mut Items<'_>,
    module: &mut Module,
    roots: &[tree::FunctionId],
) -> Result<(), Error> {
    let program = items.program;
    let reachable = program.reachable(roots);
    items.survey(module, &reachable);
    // A formula is written out at each call.
    for id in reachable.into_iter().filter(|&id| !program[id].formula) {
        let builder = Builder::new(module, &program[id].name);
        let lowered = FunctionLowerer::new(items, builder).function(&program[id])?;
        items.functions.insert(id, lowered);
    }
    Ok(())
}

/// A function with no branches that gives the greatest of some pure `vec2` expressions, and zero.
pub fn greatest(
    items: &mut Items<'_>,
    module: &mut Module,
    name: &str,
    exprs: &[Expr],
) -> Result<FunctionId, Error> {
    let mut lowerer = FunctionLowerer::new(items, Builder::new(module, name));
    lowerer.is_pure = true;
    let mut greatest = lowerer.builder.filled(Shape::VEC2, 0.0);
    for expr in exprs {
        debug_assert_eq!(expr.ty, Type::VEC2);
        let value = lowerer.value(expr)?;
        greatest = lowerer.builder.math(MathFunction::Max, &[greatest, value]);
    }
    Ok(lowerer.builder.finish_with(greatest))
}
