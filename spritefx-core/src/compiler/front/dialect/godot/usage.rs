//! Which variables a function reads and writes.

use crate::compiler::front::glsl::tree::{
    Direction, Expr, FunctionId, Op, Program, Statement, VariableId, each_expr, each_root,
    each_statement,
};
use naga::FastHashSet;

/// Every variable that these functions name.
pub fn mentioned(program: &Program, functions: &[FunctionId]) -> FastHashSet<VariableId> {
    let mut found = FastHashSet::default();
    for &function in functions {
        each_expr(&program[function].body, &mut |expr| {
            found.extend(expr.variable())
        });
    }
    found
}

/// Every variable that these functions assign to, or pass as an `out` argument.
pub fn written(program: &Program, functions: &[FunctionId]) -> FastHashSet<VariableId> {
    let mut found = FastHashSet::default();
    let mut add = |mut target: &Expr| {
        while let Op::Member(_) | Op::Index | Op::Swizzle(_) = target.op {
            target = &target.operands[0];
        }
        found.extend(target.variable());
    };
    for &function in functions {
        each_expr(&program[function].body, &mut |expr| match expr.op {
            Op::Assign(_) | Op::Step { .. } => add(&expr.operands[0]),
            Op::Call(callee) => {
                let pairs = program[callee].parameters.iter().zip(&expr.operands);
                let outs = pairs.filter(|(id, _)| program.direction(**id) != Direction::In);
                outs.for_each(|(_, argument)| add(argument));
            }
            _ => {}
        });
    }
    found
}

/// The functions that one calls, directly or not.
pub fn callees(program: &Program, function: FunctionId) -> Vec<FunctionId> {
    let mut reached = program.reachable(&[function]);
    reached.pop();
    reached
}

pub fn has_statement(block: &[Statement], wanted: fn(&Statement) -> bool) -> bool {
    let mut found = false;
    each_statement(block, &mut |statement| found |= wanted(statement));
    found
}

/// Whether a function surely sets all of a vector before it reads any of that, or returns.
pub fn overwrites(program: &Program, function: FunctionId, vector: VariableId) -> bool {
    let all = (1 << program[vector].ty.rows()) - 1;
    !mentioned(program, &callees(program, function)).contains(&vector)
        && Components { vector, all }.set_by(&program[function].body, 0) == Some(all)
}

/// Follows which components of a vector have been set, as a bit for each.
struct Components {
    vector: VariableId,
    all: u8,
}

impl Components {
    /// Those that an expression names, if it is the vector or a swizzle of it.
    fn named_by(&self, expr: &Expr) -> Option<u8> {
        match expr.op {
            Op::Variable(id) if id == self.vector => Some(self.all),
            Op::Swizzle(pattern) if expr.operands[0].variable() == Some(self.vector) => {
                let picked = pattern[..expr.ty.rows().into()].iter();
                Some(picked.fold(0, |bits, component| bits | 1 << component))
            }
            _ => None,
        }
    }

    fn reads_only(&self, expr: &Expr, set: u8) -> bool {
        match self.named_by(expr) {
            Some(named) => named & !set == 0,
            None => expr.operands.iter().all(|it| self.reads_only(it, set)),
        }
    }

    /// Those that are surely set after a block; `None` if one may be needed before that.
    fn set_by(&self, block: &[Statement], mut set: u8) -> Option<u8> {
        for statement in block {
            match statement {
                _ if set == self.all => break,
                Statement::Discard => set = self.all,
                Statement::Expr(Expr {
                    op: Op::Assign(None),
                    operands,
                    ..
                }) if let Some(named) = self.named_by(&operands[0]) => {
                    set |= self.reads_only(&operands[1], set).then_some(named)?;
                }
                Statement::If(arms, otherwise) => {
                    let mut by_all = self.set_by(otherwise, set)?;
                    for (condition, arm) in arms {
                        self.reads_only(condition, set).then_some(())?;
                        by_all &= self.set_by(arm, set)?;
                    }
                    set = by_all;
                }
                _ => {
                    let alone = std::slice::from_ref(statement);
                    let mut is_needed =
                        has_statement(alone, |it| matches!(it, Statement::Return(_)));
                    each_root(alone, &mut |root| is_needed |= !self.reads_only(root, set));
                    (!is_needed).then_some(())?;
                }
            }
        }
        Some(set)
    }
}
