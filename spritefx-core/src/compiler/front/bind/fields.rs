//! Gives each field of a uniform struct a uniform of its own, from which the struct is filled in.

use crate::compiler::front::glsl::tree::{Expr, Op, Program, Statement, Storage, Type, VariableId};

/// A new uniform for each field of `variable` that is not a sampler, in the order of their
/// declarations, each with the statement that copies it to its field.
pub fn split(program: &mut Program, variable: VariableId) -> Vec<(VariableId, Statement)> {
    let span = program[variable].span;
    let mut fields = Vec::new();
    find_fields(program, program.read(variable, span), &mut fields);
    program[variable].storage = Storage::Private;
    let name = format!("{}_field", program[variable].name);
    let assign = |field: Expr| {
        let ty = field.ty;
        let uniform = program.add_variable(&name, ty, Storage::Uniform, span);
        let operands = vec![field, program.read(uniform, span)];
        (
            uniform,
            Statement::Expr(Expr::new(Op::Assign(None), operands, ty, span)),
        )
    };
    fields.into_iter().map(assign).collect()
}

fn find_fields(program: &Program, whole: Expr, fields: &mut Vec<Expr>) {
    if program.types.param_type(whole.ty).is_some() {
        return fields.push(whole);
    }
    for (ty, index) in program.types.parts(whole.ty).into_iter().zip(0..) {
        let (op, operands) = match whole.ty {
            Type::Struct(_) => (Op::Member(index), vec![whole.clone()]),
            _ => (
                Op::Index,
                vec![
                    whole.clone(),
                    Expr::scalar(crate::Scalar::Uint, index, whole.span),
                ],
            ),
        };
        find_fields(program, Expr::new(op, operands, ty, whole.span), fields);
    }
}
