//! Proves that loops end. The lowering guards all that this cannot prove, which is what makes it
//! sound to switch off wgpu's own guard.
//!
//! A loop ends if its condition needs `counter < limit` (or the like), the counter is a local that
//! changes in just one place, that place runs in every iteration, and it moves the counter towards
//! the limit by a constant that can neither overflow past it nor round away.

use crate::Scalar;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Bound, Expr, FunctionId, Loop, Op, Program, Statement, Storage, VariableId,
    each_expr, each_statement_mut,
};

/// A float counter always advances while it is within this many steps of zero.
const EXACT_STEPS: f64 = (1 << 22) as f64;

pub fn bound_loops(program: &mut Program, roots: &[FunctionId]) {
    for id in program.reachable(roots) {
        program.edit_body(id, |program, body| {
            each_statement_mut(body, &mut |statement| {
                if let Statement::Loop(repeat) = statement {
                    repeat.bound = bound(program, repeat);
                }
            });
        });
    }
}

/// The leaves of a chain of `&&`, or of `,`.
fn chain<'a>(expr: &'a Expr, is_link: fn(&Op) -> bool, leaves: &mut Vec<&'a Expr>) {
    if is_link(&expr.op) {
        expr.operands
            .iter()
            .for_each(|operand| chain(operand, is_link, leaves))
    } else {
        leaves.push(expr)
    }
}

fn bound(program: &Program, repeat: &Loop) -> Bound {
    let Some(condition) = &repeat.condition else {
        return Bound::Unproved;
    };
    if condition.number() == Some(0.0) {
        return Bound::AtMost(1);
    }
    let mut tests = Vec::new();
    chain(
        condition,
        |op| matches!(op, Op::Binary(BinaryOp::And)),
        &mut tests,
    );
    let sides = tests
        .into_iter()
        .take(8)
        .flat_map(|test| [(test, 0), (test, 1)]);
    sides
        .filter_map(|(test, side)| bound_by(program, repeat, test, side))
        .next()
        .unwrap_or(Bound::Unproved)
}

/// The counter that an expression changes, and by how much.
fn change(expr: &Expr) -> Option<(VariableId, f64)> {
    let (op, amount) = match expr.op {
        Op::Step { op, .. } => (op, 1.0),
        Op::Assign(Some(op @ (BinaryOp::Add | BinaryOp::Subtract))) => {
            (op, expr.operands[1].number()?)
        }
        _ => return None,
    };
    Some((
        expr.operands[0].variable()?,
        if op == BinaryOp::Add { amount } else { -amount },
    ))
}

fn writes(program: &Program, expr: &Expr, counter: VariableId) -> usize {
    let mut count = 0;
    expr.each_write(program, |id| count += usize::from(id == counter));
    count
}

/// The bound that follows if the operand `side` of `test` is the counter.
fn bound_by(program: &Program, repeat: &Loop, test: &Expr, side: usize) -> Option<Bound> {
    let (is_less, is_strict) = match test.op {
        Op::Binary(BinaryOp::Less) => (true, true),
        Op::Binary(BinaryOp::LessEqual) => (true, false),
        Op::Binary(BinaryOp::Greater) => (false, true),
        Op::Binary(BinaryOp::GreaterEqual) => (false, false),
        _ => return None,
    };
    let operand = &test.operands[side];
    let limit = test.operands[1 - side].number();
    let counter = operand.variable().or(change(operand).map(|(id, _)| id))?;
    if !matches!(
        program[counter].storage,
        Storage::Local | Storage::Parameter(_)
    ) {
        return None;
    }

    let mut count = 0;
    let mut tally = |expr: &Expr| count += writes(program, expr, counter);
    repeat
        .condition
        .iter()
        .chain(&repeat.step)
        .for_each(|root| root.each(&mut tally));
    each_expr(&repeat.body, &mut tally);
    let continues = repeat.has_continue();
    let in_body = repeat.body.iter().filter_map(|statement| {
        if let (Statement::Expr(expr), false) = (statement, continues) {
            Some(expr)
        } else {
            None
        }
    });
    let mut always_run = vec![operand];
    repeat
        .step
        .iter()
        .chain(in_body)
        .for_each(|root| chain(root, |op| matches!(op, Op::Sequence), &mut always_run));
    let (_, delta) = always_run
        .into_iter()
        .filter_map(change)
        .find(|&(id, _)| id == counter && count == 1)?;
    if !(if is_less == (side == 0) {
        delta > 0.0
    } else {
        delta < 0.0
    }) || !delta.is_finite()
    {
        return None;
    }

    let start = start(program, repeat, counter);
    let scalar = operand.ty.scalar()?;
    let ends = match (scalar, limit, start) {
        (Scalar::Float, Some(limit), Some(start)) => {
            delta.abs() > 1e-30
                && [start, limit]
                    .iter()
                    .all(|end| end.abs() < delta.abs() * EXACT_STEPS)
        }
        (Scalar::Float, ..) => false,
        // By steps of one, the counter meets any limit before it could wrap.
        _ if is_strict && delta.abs() == 1.0 => true,
        // The test may see a value from before the step, so leave room for two.
        (_, Some(limit), _) => {
            scalar.decode(scalar.encode(limit + 2.0 * delta)) == limit + 2.0 * delta
        }
        _ => false,
    };
    ends.then(|| match (start, limit) {
        (Some(start), Some(limit)) => {
            let steps = (limit - start) / delta;
            Bound::AtMost(
                (if is_strict {
                    steps.ceil()
                } else {
                    steps.floor() + 1.0
                })
                .max(1.0) as u64,
            )
        }
        _ => Bound::Finite,
    })
}

/// The counter's value on entry, if the loop's own head gives it a constant.
fn start(program: &Program, repeat: &Loop, counter: VariableId) -> Option<f64> {
    let mut count = 0;
    each_expr(&repeat.init, &mut |expr| {
        count += writes(program, expr, counter)
    });
    repeat.init.iter().find_map(|statement| match statement {
        Statement::Declare(id, value) if *id == counter && count == 0 => {
            value.as_ref().map_or(Some(0.0), Expr::number)
        }
        Statement::Expr(Expr {
            op: Op::Assign(None),
            operands,
            ..
        }) if operands[0].variable() == Some(counter) && count == 1 => operands[1].number(),
        _ => None,
    })
}
