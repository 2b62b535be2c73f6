//! Counts the reads of channel 0 on the costliest path through a shader.

use crate::compiler::front::glsl::tree::{
    Bound, Expr, FunctionId, Op, Program, Statement, TextureOp,
};
use crate::compiler::front::unit::Unit;

struct Counter<'a> {
    unit: &'a Unit,
    of_function: naga::FastHashMap<FunctionId, u64>,
}

pub fn count(program: &Program, unit: &Unit) -> u64 {
    let mut counter = Counter {
        unit,
        of_function: Default::default(),
    };
    for id in program.reachable(&[unit.entry]) {
        counter
            .of_function
            .insert(id, counter.block(&program[id].body));
    }
    counter.of_function[&unit.entry]
}

fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

impl Counter<'_> {
    fn block(&self, block: &[Statement]) -> u64 {
        sum(block.iter().map(|statement| match statement {
            Statement::Expr(expr)
            | Statement::Declare(_, Some(expr))
            | Statement::Return(Some(expr)) => self.expr(expr),
            Statement::If(arms, otherwise) => {
                let costliest = arms
                    .iter()
                    .map(|(_, arm)| self.block(arm))
                    .fold(self.block(otherwise), u64::max);
                sum(arms.iter().map(|(condition, _)| self.expr(condition)))
                    .saturating_add(costliest)
            }
            Statement::Switch(selector, cases) => {
                sum(cases.iter().map(|case| self.block(&case.body)))
                    .saturating_add(self.expr(selector))
            }
            Statement::Loop(repeat) => {
                let once = sum(repeat
                    .condition
                    .iter()
                    .chain(&repeat.step)
                    .map(|expr| self.expr(expr)))
                .saturating_add(self.block(&repeat.body));
                let times = if let Bound::AtMost(times) = repeat.bound {
                    times
                } else {
                    u64::MAX
                };
                once.saturating_mul(times)
                    .saturating_add(self.block(&repeat.init))
            }
            _ => 0,
        }))
    }

    fn expr(&self, expr: &Expr) -> u64 {
        let own = match expr.op {
            Op::Texture(op) => (op != TextureOp::Size
                && expr.operands[0]
                    .variable()
                    .is_some_and(|id| self.unit.reads_channel0(id)))
            .into(),
            Op::Call(callee) => self.of_function[&callee],
            _ => 0,
        };
        sum(expr.operands.iter().map(|operand| self.expr(operand))).saturating_add(own)
    }
}
