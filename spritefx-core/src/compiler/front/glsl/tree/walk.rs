//! Traversals of the typed tree.

use super::nodes::{Expr, FunctionId, Loop, Op, Program, Statement};
use crate::compiler::source::Span;

/// Defines a pair of traversals once, for shared and for mutable references.
macro_rules! traversals {
    ($each_statement:ident, $each_root:ident, $iter:ident $(, $mut:tt)?) => {
        /// Visits every statement, outer ones first.
        pub fn $each_statement(block: &$($mut)? [Statement], visit: &mut impl FnMut(&$($mut)? Statement)) {
            for statement in block {
                visit(statement);
                match statement {
                    Statement::If(arms, otherwise) => {
                        arms.$iter().for_each(|(_, arm)| $each_statement(arm, visit));
                        $each_statement(otherwise, visit);
                    }
                    Statement::Loop(repeat) => {
                        $each_statement(&$($mut)? repeat.init, visit);
                        $each_statement(&$($mut)? repeat.body, visit);
                    }
                    Statement::Switch(_, cases) => cases.$iter().for_each(|case| $each_statement(&$($mut)? case.body, visit)),
                    _ => {}
                }
            }
        }

        /// Visits every expression that is not an operand of another.
        pub fn $each_root(block: &$($mut)? [Statement], visit: &mut impl FnMut(&$($mut)? Expr)) {
            $each_statement(block, &mut |statement| match statement {
                Statement::Expr(expr)
                | Statement::Declare(_, Some(expr))
                | Statement::Switch(expr, _)
                | Statement::Return(Some(expr)) => visit(expr),
                Statement::If(arms, _) => arms.$iter().for_each(|(condition, _)| visit(condition)),
                Statement::Loop(repeat) => repeat.condition.$iter().chain(&$($mut)? repeat.step).for_each(&mut *visit),
                _ => {}
            });
        }
    };
}

traversals!(each_statement, each_root, iter);
traversals!(each_statement_mut, each_root_mut, iter_mut, mut);

/// Visits every expression, operands first.
pub fn each_expr(block: &[Statement], visit: &mut impl FnMut(&Expr)) {
    each_root(block, &mut |root| root.each(visit));
}

impl Expr {
    /// Visits this expression and all inside it, operands first.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        for operand in &self.operands {
            operand.each(visit);
        }
        visit(self);
    }

    /// As [`Self::each`], to change them.
    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for operand in &mut self.operands {
            operand.each_mut(visit);
        }
        visit(self);
    }
}

impl Loop {
    /// Whether a `continue` in the body belongs to this loop.
    pub fn has_continue(&self) -> bool {
        fn is_in(block: &[Statement]) -> bool {
            block.iter().any(|statement| match statement {
                Statement::Continue => true,
                Statement::If(arms, otherwise) => {
                    arms.iter().any(|(_, arm)| is_in(arm)) || is_in(otherwise)
                }
                Statement::Switch(_, cases) => cases.iter().any(|case| is_in(&case.body)),
                _ => false,
            })
        }
        is_in(&self.body)
    }
}

impl Program {
    /// The functions that `roots` reach, each after all that it calls. On recursion, gives the
    /// function that is entered again, and the call that does it.
    pub fn call_order(&self, roots: &[FunctionId]) -> Result<Vec<FunctionId>, (FunctionId, Span)> {
        let mut finished = naga::FastHashMap::<FunctionId, bool>::default();
        let mut order = Vec::new();
        // A span marks a call to follow; no span, a function whose calls have all been followed.
        let mut pending: Vec<_> = roots
            .iter()
            .rev()
            .map(|&root| (root, Some(Span::default())))
            .collect();
        while let Some((id, call)) = pending.pop() {
            match (call, finished.get(&id)) {
                (None, _) => {
                    finished.insert(id, true);
                    order.push(id);
                }
                (Some(_), Some(true)) => {}
                (Some(span), Some(false)) => return Err((id, span)),
                (Some(_), None) => {
                    finished.insert(id, false);
                    pending.push((id, None));
                    let first = pending.len();
                    each_expr(&self[id].body, &mut |expr| {
                        if let Op::Call(callee) = expr.op {
                            pending.push((callee, Some(expr.span)));
                        }
                    });
                    pending[first..].reverse();
                }
            }
        }
        Ok(order)
    }

    /// [`Self::call_order`] for a program that has been checked.
    pub fn reachable(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        self.call_order(roots)
            .expect("the checker refuses recursion")
    }
}
