//! Bakes in what never changes: parameters fixed at their defaults, and variables that keep a
//! constant first value. Branches that then cannot run are dropped.

use crate::compiler::front::glsl::tree::{
    Block, Expr, FunctionId, Op, Program, Statement, VariableId, Words, each_root_mut,
    each_statement_mut, evaluate,
};
use naga::FastHashMap;

/// Larger values stay variables, so that folding takes linear time.
const MAX_COMPONENTS: usize = 16;

pub fn fold(program: &mut Program, entry: FunctionId, mut known: FastHashMap<VariableId, Words>) {
    // The entry comes first, because it initialises the globals.
    for id in program.reachable(&[entry]).into_iter().rev() {
        program.edit_body(id, |program, body| {
            each_statement_mut(body, &mut |statement| {
                if let Statement::Declare(id, Some(value)) = statement {
                    simplify(program, value, &known);
                    if let Some(words) = value.constant().filter(|_| !program[*id].written) {
                        known.insert(*id, words.clone());
                        *statement = Statement::If(Vec::new(), Vec::new());
                    }
                }
            });
            each_root_mut(body, &mut |root| simplify(program, root, &known));
            each_statement_mut(body, &mut |statement| {
                if let Statement::If(arms, otherwise) = statement {
                    prune(arms, otherwise);
                }
            });
        });
    }
}

fn simplify(program: &Program, root: &mut Expr, known: &FastHashMap<VariableId, Words>) {
    root.each_mut(&mut |expr| {
        let is_ready = expr
            .operands
            .iter()
            .all(|operand| operand.constant().is_some());
        let is_small =
            expr.operands.is_empty() || program.types.components(expr.ty) <= MAX_COMPONENTS;
        if is_ready
            && is_small
            && let Some(words) = evaluate(program, expr, &|id| known.get(&id).cloned())
        {
            *expr = Expr::new(Op::Constant(words), Vec::new(), expr.ty, expr.span);
        } else if let (Op::Conditional, Some(condition)) =
            (&expr.op, expr.operands.first().and_then(Expr::number))
        {
            *expr = expr
                .operands
                .swap_remove(if condition != 0.0 { 1 } else { 2 });
        }
    });
}

fn prune(arms: &mut Vec<(Expr, Block)>, otherwise: &mut Block) {
    arms.retain(|(condition, _)| condition.number() != Some(0.0));
    if let Some(index) = arms
        .iter()
        .position(|(condition, _)| condition.number().is_some())
    {
        *otherwise = std::mem::take(&mut arms[index].1);
        arms.truncate(index);
    }
}
