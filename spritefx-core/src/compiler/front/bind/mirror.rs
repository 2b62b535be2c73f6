//! Reads a cube map upside down, as Shadertoy's `vflip` does.

use crate::Scalar;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Expr, FunctionId, Op, Program, Type, VariableId, each_root_mut,
};

/// Negates the y of each direction and gradient with which `entry` reads one of `cube_maps`.
pub fn negate_y(program: &mut Program, entry: FunctionId, cube_maps: &[VariableId]) {
    if cube_maps.is_empty() {
        return;
    }
    let mut mirror = |expr: &mut Expr| {
        if let Op::Texture(_) = expr.op
            && expr.operands[0]
                .variable()
                .is_some_and(|sampler| cube_maps.contains(&sampler))
        {
            for operand in &mut expr.operands[1..] {
                if operand.ty == Type::Vector(Scalar::Float, 3) {
                    *operand = with_y_negated(operand.clone());
                }
            }
        }
    };
    for function in program.reachable(&[entry]) {
        each_root_mut(&mut program[function].body, &mut |root| {
            root.each_mut(&mut mirror)
        });
    }
}

fn with_y_negated(vector: Expr) -> Expr {
    let Expr { ty, span, .. } = vector;
    let signs = [1.0, -1.0, 1.0].map(f32::to_bits);
    let signs = Expr::new(Op::Constant(signs.into()), Vec::new(), ty, span);
    Expr::new(
        Op::Binary(BinaryOp::Multiply),
        vec![vector, signs],
        ty,
        span,
    )
}
