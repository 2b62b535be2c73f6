//! Statements, and the expressions that branch.

use super::function::{FunctionLowerer, Lowered};
use super::items::Global;
use crate::Scalar;
use crate::compiler::front::glsl::tree::{
    self, BinaryOp, Case, Expr, Loop, Op, Storage, Type, VariableId,
};
use crate::compiler::ir::Value;
use crate::compiler::source::limits;
use naga::{BinaryOperator, Block, Statement, SwitchCase, SwitchValue, UnaryOperator};

/// A longer `else if` chain is laid out flat, to stay inside WGSL's limit on nesting.
const MAX_NESTED_ARMS: usize = 8;

/// Lowers the arm with an index.
type Arm<'a, L> = &'a mut dyn FnMut(&mut L, usize) -> Lowered<()>;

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
    /// What follows a jump is dropped, as naga demands.
    pub fn statements(&mut self, block: &[tree::Statement]) -> Lowered<()> {
        for statement in block {
            if self.builder.has_jumped() {
                break;
            }
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &tree::Statement) -> Lowered<()> {
        match statement {
            tree::Statement::Expr(expr) => drop(self.run(expr)?),
            tree::Statement::Declare(id, value) => self.declaration(*id, value.as_ref())?,
            tree::Statement::If(arms, otherwise) => {
                let conditions: Vec<&Expr> = arms.iter().map(|(condition, _)| condition).collect();
                self.chain(&conditions, &mut |this, index| {
                    this.statements(arms.get(index).map_or(otherwise, |(_, arm)| arm))
                })?;
            }
            tree::Statement::Loop(repeat) => self.repeat(repeat)?,
            tree::Statement::Switch(selector, cases) => self.switch(selector, cases)?,
            tree::Statement::Break => self.builder.push(Statement::Break),
            tree::Statement::Continue => self.builder.push(Statement::Continue),
            // In WGSL the code after a `discard` still runs, so it is followed by a return.
            tree::Statement::Discard => {
                self.builder.push(Statement::Kill);
                self.leave(None);
            }
            tree::Statement::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value)).transpose()?;
                self.leave(value);
            }
        }
        Ok(())
    }

    fn declaration(&mut self, id: VariableId, value: Option<&Expr>) -> Lowered<()> {
        let variable = &self.items.program[id];
        let is_unused_global =
            variable.storage == Storage::Private && !self.items.used.contains(&id);
        let is_constant = matches!(self.items.globals.get(&id), Some(Global::Constant(_)));
        if is_constant || (is_unused_global && value.is_none()) {
            return Ok(());
        }
        let value = match value {
            Some(value) => self.value(value)?,
            None => self.zero(variable.ty),
        };
        self.declare(id, value);
        Ok(())
    }

    fn when(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (accept, ()) = self.nested(then)?;
        self.builder.push(Statement::If {
            condition,
            accept,
            reject: Block::new(),
        });
        Ok(())
    }

    /// Runs `arm` with the index of the first true condition, or with the number of conditions.
    fn chain(&mut self, conditions: &[&Expr], arm: Arm<'_, Self>) -> Lowered<()> {
        let room = (limits::CONTROL_NESTING / 2)
            .saturating_sub(self.nesting)
            .max(2) as usize;
        if conditions.len() <= MAX_NESTED_ARMS.min(room) {
            return self.nested_chain(conditions, 0, arm);
        }
        let yes = self.builder.number(Scalar::Bool, 1.0);
        let no = self.builder.number(Scalar::Bool, 0.0);
        let searching = self.builder.variable("searching", yes);
        for index in 0..=conditions.len() {
            let is_open = self.builder.load(searching);
            self.when(is_open, |this| {
                let Some(condition) = conditions.get(index) else {
                    return arm(this, index);
                };
                this.span = condition.span;
                let condition = this.value(condition)?;
                this.when(condition, |this| {
                    this.builder.store(searching, no);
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
        arm: Arm<'_, Self>,
    ) -> Lowered<()> {
        let Some(condition) = conditions.get(index) else {
            return arm(self, index);
        };
        self.span = condition.span;
        let condition = self.value(condition)?;
        match self.builder.known(condition) {
            Some([0]) => return self.nested_chain(conditions, index + 1, arm),
            Some(_) => return arm(self, index),
            None => {}
        }
        let (accept, ()) = self.nested(|this| arm(this, index))?;
        let (reject, ()) = self.nested(|this| this.nested_chain(conditions, index + 1, arm))?;
        self.builder.push(Statement::If {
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
        let result = (expr.ty != Type::Void).then(|| {
            let ty = self.ty(expr.ty);
            self.builder.local("chosen", ty)
        });
        self.chain(&conditions, &mut |this, index| {
            if let (Some(value), Some(pointer)) = (this.run(arms[index])?, result) {
                this.builder.store(pointer, value);
            }
            Ok(())
        })?;
        Ok(result.map(|pointer| self.builder.load(pointer)))
    }

    pub fn short_circuit(&mut self, op: BinaryOp, operands: &[Expr]) -> Lowered<Value> {
        let left = self.value(&operands[0])?;
        let holds = self.builder.variable("holds", left);
        let is_open = match op {
            BinaryOp::And => left,
            _ => self.builder.unary(UnaryOperator::LogicalNot, left),
        };
        self.span = operands[1].span;
        self.when(is_open, |this| {
            let right = this.value(&operands[1])?;
            this.builder.store(holds, right);
            Ok(())
        })?;
        Ok(self.builder.load(holds))
    }

    /// Leaves a loop at the first part of `a && b && …` that fails, so that each part can be what
    /// proves that the loop ends.
    fn break_unless(&mut self, condition: &Expr) -> Lowered<()> {
        if let (Op::Binary(BinaryOp::And), [left, right]) = (&condition.op, &condition.operands[..])
        {
            self.break_unless(left)?;
            return self.break_unless(right);
        }
        let condition = self.value(condition)?;
        self.builder.break_unless(condition);
        Ok(())
    }

    fn repeat(&mut self, repeat: &Loop) -> Lowered<()> {
        self.statements(&repeat.init)?;
        self.span = repeat.span;
        let first_test = repeat.condition.as_ref().filter(|_| repeat.test_first);
        let last_test = repeat.condition.as_ref().filter(|_| !repeat.test_first);
        // Mesa 22's lavapipe can run a `continuing` block once too often for a pixel that has left
        // the loop, so the end of each iteration goes there only if a `continue` needs it.
        let ends_in_body = !repeat.has_continue();
        let (body, ()) = self.nested(|this| {
            first_test.map(|test| this.break_unless(test)).transpose()?;
            this.statements(&repeat.body)?;
            if ends_in_body && !this.builder.has_jumped() {
                repeat
                    .step
                    .as_ref()
                    .map(|step| this.run(step))
                    .transpose()?;
                last_test.map(|test| this.break_unless(test)).transpose()?;
            }
            Ok(())
        })?;
        let (continuing, break_if) = self.nested(|this| {
            if ends_in_body {
                return Ok(None);
            }
            repeat
                .step
                .as_ref()
                .map(|step| this.run(step))
                .transpose()?;
            let goes_on = last_test.map(|test| this.value(test)).transpose()?;
            Ok(goes_on.map(|goes_on| this.builder.unary(UnaryOperator::LogicalNot, goes_on)))
        })?;
        self.builder.push(Statement::Loop {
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
        let selector = self.value(selector)?;
        if !cases
            .iter()
            .rev()
            .skip(1)
            .any(|case| falls_through(&case.body))
        {
            return self.plain_switch(selector, cases, &mut |this, index| {
                this.statements(&cases[index].body)
            });
        }
        let past_all = self.builder.number(Scalar::Uint, cases.len() as f64);
        let first_case = self.builder.variable("first_case", past_all);
        self.plain_switch(selector, cases, &mut |this, index| {
            let index = this.builder.number(Scalar::Uint, index as f64);
            this.builder.store(first_case, index);
            Ok(())
        })?;
        let first = self.builder.load(first_case);
        let only_default = [Case {
            labels: vec![None],
            body: Vec::new(),
        }];
        self.plain_switch(first, &only_default, &mut |this, _| {
            for (case, index) in cases.iter().zip(0..) {
                let is_reached =
                    this.builder
                        .binary_with(BinaryOperator::LessEqual, first, index.into());
                this.when(is_reached, |this| this.statements(&case.body))?;
            }
            Ok(())
        })
    }

    fn plain_switch(&mut self, selector: Value, cases: &[Case], arm: Arm<'_, Self>) -> Lowered<()> {
        let is_signed = self.builder.shape(selector).scalar == Scalar::Int;
        let mut lowered: Vec<SwitchCase> = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            lowered.extend(case.labels.iter().map(|label| SwitchCase {
                value: match *label {
                    None => SwitchValue::Default,
                    Some(word) if is_signed => SwitchValue::I32(word.cast_signed()),
                    Some(word) => SwitchValue::U32(word),
                },
                body: Block::new(),
                fall_through: true,
            }));
            // A `switch` and its case each count as a level in WGSL.
            let (_, (block, ())) = self.nested(|this| this.nested(|this| arm(this, index)))?;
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
        self.builder.push(Statement::Switch {
            selector,
            cases: lowered,
        });
        Ok(())
    }
}
