//! Statements, and the expressions that branch.

use super::function::{FunctionLowerer, Lowered, Slot, Value};
use crate::Scalar;
use crate::compiler::front::glsl::tree::{
    self, BinaryOp, Bound, Case, Expr, Loop, Op, Storage, Type, UnaryOp,
};
use crate::compiler::source::limits;
use naga::{Block, Expression, Statement, SwitchCase, SwitchValue};

/// A longer `else if` chain is laid out flat, to stay inside WGSL's limit on nesting.
const MAX_NESTED_ARMS: usize = 8;

/// Whether control can run off the end of a block.
fn falls_through(block: &[tree::Statement]) -> bool {
    block.iter().all(|statement| match statement {
        tree::Statement::Break | tree::Statement::Continue | tree::Statement::Return(_) => false,
        tree::Statement::If(arms, otherwise) => {
            arms.iter().any(|(_, arm)| falls_through(arm)) || falls_through(otherwise)
        }
        _ => true,
    })
}

impl FunctionLowerer<'_, '_> {
    /// Returns false if the block ends in a jump. What follows a jump is dropped, as naga demands.
    pub fn statements(&mut self, block: &[tree::Statement]) -> Lowered<bool> {
        for statement in block {
            match statement {
                tree::Statement::Expr(expr) => drop(self.run(expr)?),
                tree::Statement::Declare(id, value) => {
                    let variable = &self.module.program[*id];
                    let value = if let Some(value) = value {
                        self.value(value)?
                    } else {
                        self.zero(variable.ty)
                    };
                    if variable.storage == Storage::Private
                        && let Slot::Pointer(pointer) = self.slot(*id)
                    {
                        self.push(Statement::Store { pointer, value });
                    } else {
                        self.declare(*id, value);
                    }
                }
                tree::Statement::If(arms, otherwise) if arms.is_empty() => {
                    if !self.statements(otherwise)? {
                        return Ok(false);
                    }
                }
                tree::Statement::If(arms, otherwise) => {
                    let conditions: Vec<&Expr> =
                        arms.iter().map(|(condition, _)| condition).collect();
                    self.chain(&conditions, &mut |this, index| {
                        this.statements(arms.get(index).map_or(otherwise, |(_, arm)| arm))
                            .map(drop)
                    })?;
                }
                tree::Statement::Loop(repeat) => self.repeat(repeat)?,
                tree::Statement::Switch(selector, cases) => self.switch(selector, cases)?,
                tree::Statement::Break => return self.jump(Statement::Break),
                tree::Statement::Continue => return self.jump(Statement::Continue),
                // In WGSL the code after a `discard` still runs, so it is followed by a return.
                tree::Statement::Discard => {
                    self.push(Statement::Kill);
                    self.leave(None);
                    return Ok(false);
                }
                tree::Statement::Return(value) => {
                    let value = value.as_ref().map(|value| self.value(value)).transpose()?;
                    self.leave(value);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn jump(&mut self, statement: Statement) -> Lowered<bool> {
        self.push(statement);
        Ok(false)
    }

    /// Returns from the function; with no value, zero.
    pub fn leave(&mut self, value: Option<Value>) {
        let value = value.or_else(|| (self.result != Type::Void).then(|| self.zero(self.result)));
        self.push(Statement::Return { value });
    }

    fn when(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (accept, ()) = self.nested(then)?;
        self.push(Statement::If {
            condition,
            accept,
            reject: Block::new(),
        });
        Ok(())
    }

    /// Runs `arm` with the index of the first true condition, or with the number of conditions.
    fn chain(
        &mut self,
        conditions: &[&Expr],
        arm: &mut dyn FnMut(&mut Self, usize) -> Lowered<()>,
    ) -> Lowered<()> {
        let room = (limits::CONTROL_NESTING / 2)
            .saturating_sub(self.nesting)
            .max(2) as usize;
        if conditions.len() <= MAX_NESTED_ARMS.min(room) {
            return self.nested_chain(conditions, 0, arm);
        }
        let yes = self.number(Scalar::Bool, 1.0);
        let no = self.number(Scalar::Bool, 0.0);
        let searching = self.temporary("searching", Type::BOOL, Some(yes));
        for index in 0..=conditions.len() {
            let is_open = self.load(searching);
            self.when(is_open, |this| {
                let Some(condition) = conditions.get(index) else {
                    return arm(this, index);
                };
                this.span = condition.span;
                let condition = this.value(condition)?;
                this.when(condition, |this| {
                    this.push(Statement::Store {
                        pointer: searching,
                        value: no,
                    });
                    arm(this, index)
                })
            })?;
        }
        Ok(())
    }

    fn nested_chain(
        &mut self,
        conditions: &[&Expr],
        index: usize,
        arm: &mut dyn FnMut(&mut Self, usize) -> Lowered<()>,
    ) -> Lowered<()> {
        let Some(condition) = conditions.get(index) else {
            return arm(self, index);
        };
        self.span = condition.span;
        let condition = self.value(condition)?;
        let (accept, ()) = self.nested(|this| arm(this, index))?;
        let (reject, ()) = self.nested(|this| this.nested_chain(conditions, index + 1, arm))?;
        self.push(Statement::If {
            condition,
            accept,
            reject,
        });
        Ok(())
    }

    pub fn conditional(&mut self, expr: &Expr) -> Lowered<Option<Value>> {
        let mut conditions = Vec::new();
        let mut arms = Vec::new();
        let mut rest = expr;
        while let (Op::Conditional, [condition, accept, reject]) = (&rest.op, &rest.operands[..]) {
            conditions.push(condition);
            arms.push(accept);
            rest = reject;
        }
        arms.push(rest);
        let result = (expr.ty != Type::Void).then(|| self.temporary("chosen", expr.ty, None));
        self.chain(&conditions, &mut |this, index| {
            if let (Some(value), Some(pointer)) = (this.run(arms[index])?, result) {
                this.push(Statement::Store { pointer, value });
            }
            Ok(())
        })?;
        Ok(result.map(|pointer| self.load(pointer)))
    }

    pub fn short_circuit(&mut self, op: BinaryOp, operands: &[Expr]) -> Lowered<Value> {
        let left = self.value(&operands[0])?;
        let pointer = self.temporary("holds", Type::BOOL, Some(left));
        let is_open = if op == BinaryOp::And {
            left
        } else {
            self.unary(UnaryOp::Not, (left, Type::BOOL))
        };
        self.span = operands[1].span;
        self.when(is_open, |this| {
            this.value(&operands[1])
                .map(|value| this.push(Statement::Store { pointer, value }))
        })?;
        Ok(self.load(pointer))
    }

    fn break_unless(&mut self, condition: Value) {
        let reject = Block::from_vec(vec![Statement::Break]);
        self.push(Statement::If {
            condition,
            accept: Block::new(),
            reject,
        });
    }

    /// Leaves the loop once the pixel has spent its iterations, so that every loop ends.
    fn guard(&mut self) {
        let module = &mut *self.module;
        let global = module.iterations.unwrap_or_else(|| {
            let ty = module.ty(Type::UINT);
            module.add_global("iterations", ty, naga::AddressSpace::Private, None)
        });
        module.iterations = Some(global);
        let pointer = self.leaf(Expression::GlobalVariable(global));
        let count = self.load(pointer);
        let limit = self.number(Scalar::Uint, limits::UNPROVED_ITERATIONS.into());
        let has_more = self.plain_binary(BinaryOp::Less, count, limit);
        self.break_unless(has_more);
        let one = self.number(Scalar::Uint, 1.0);
        let value = self.plain_binary(BinaryOp::Add, count, one);
        self.push(Statement::Store { pointer, value });
    }

    /// Runs a loop's step, and gives the value of a `do … while`'s condition.
    fn end_pass(&mut self, repeat: &Loop) -> Lowered<Option<Value>> {
        repeat
            .step
            .iter()
            .try_for_each(|step| self.run(step).map(drop))?;
        repeat
            .condition
            .as_ref()
            .filter(|_| !repeat.test_first)
            .map(|condition| self.value(condition))
            .transpose()
    }

    fn repeat(&mut self, repeat: &Loop) -> Lowered<()> {
        self.statements(&repeat.init)?;
        self.span = repeat.span;
        // Mesa 22's lavapipe can run a `continuing` block once too often for a pixel that has left
        // the loop, so the end of each pass goes there only if a `continue` needs it.
        let ends_in_body = !repeat.has_continue();
        let (body, ()) = self.nested(|this| {
            if let Some(condition) = repeat.condition.as_ref().filter(|_| repeat.test_first) {
                let condition = this.value(condition)?;
                this.break_unless(condition);
            }
            if repeat.bound == Bound::Unproved {
                this.guard();
            }
            if this.statements(&repeat.body)? && ends_in_body {
                this.end_pass(repeat)?
                    .into_iter()
                    .for_each(|condition| this.break_unless(condition));
            }
            Ok(())
        })?;
        let (continuing, break_if) = self.nested(|this| {
            let condition = if ends_in_body {
                None
            } else {
                this.end_pass(repeat)?
            };
            Ok(condition.map(|condition| this.unary(UnaryOp::Not, (condition, Type::BOOL))))
        })?;
        self.push(Statement::Loop {
            body,
            continuing,
            break_if,
        });
        Ok(())
    }

    /// WGSL has no fall-through. Where a case needs it, a first `switch` finds the case to start
    /// at, and a second one, there only for `break` to leave, runs that case and all after it.
    fn switch(&mut self, selector: &Expr, cases: &[Case]) -> Lowered<()> {
        self.span = selector.span;
        let ty = selector.ty;
        let selector = self.value(selector)?;
        if !cases
            .iter()
            .rev()
            .skip(1)
            .any(|case| falls_through(&case.body))
        {
            return self.plain_switch((selector, ty), cases, |this, index| {
                this.statements(&cases[index].body).map(drop)
            });
        }
        let past_all = self.number(Scalar::Uint, cases.len() as f64);
        let pointer = self.temporary("first_case", Type::UINT, Some(past_all));
        self.plain_switch((selector, ty), cases, |this, index| {
            let value = this.number(Scalar::Uint, index as f64);
            this.push(Statement::Store { pointer, value });
            Ok(())
        })?;
        let first = self.load(pointer);
        self.plain_switch(
            (first, Type::UINT),
            &[Case {
                labels: vec![None],
                body: Vec::new(),
            }],
            |this, _| {
                cases.iter().enumerate().try_for_each(|(index, case)| {
                    let index = this.number(Scalar::Uint, index as f64);
                    let is_reached = this.plain_binary(BinaryOp::LessEqual, first, index);
                    this.when(is_reached, |this| this.statements(&case.body).map(drop))
                })
            },
        )
    }

    fn plain_switch(
        &mut self,
        (selector, ty): (Value, Type),
        cases: &[Case],
        mut body: impl FnMut(&mut Self, usize) -> Lowered<()>,
    ) -> Lowered<()> {
        let mut lowered: Vec<SwitchCase> = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            lowered.extend(case.labels.iter().map(|label| {
                let value = label.map_or(SwitchValue::Default, |word| {
                    if ty == Type::INT {
                        SwitchValue::I32(word.cast_signed())
                    } else {
                        SwitchValue::U32(word)
                    }
                });
                SwitchCase {
                    value,
                    body: Block::new(),
                    fall_through: true,
                }
            }));
            // A `switch` and its case each count as a level in WGSL.
            let (_, (block, ())) = self.nested(|this| this.nested(|this| body(this, index)))?;
            if let Some(last) = lowered.last_mut() {
                last.body = block;
                last.fall_through = false;
            }
        }
        if lowered
            .iter()
            .all(|case| case.value != SwitchValue::Default)
        {
            lowered.push(SwitchCase {
                value: SwitchValue::Default,
                body: Block::new(),
                fall_through: false,
            });
        }
        self.push(Statement::Switch {
            selector,
            cases: lowered,
        });
        Ok(())
    }
}
