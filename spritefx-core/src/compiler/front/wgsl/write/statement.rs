//! Statements. Loops are given the shapes in which they can be proved to end.

use super::body::{Block, Body, Mode};
use super::writer::{Written, name_of};
use crate::compiler::ir::loops::continues;
use crate::compiler::ir::visit::{each_operand, each_statement, each_use};
use crate::compiler::ir::{FunctionId, Value};
use naga::{Expression, Literal, Statement, SwitchCase, SwitchValue, TypeInner};

impl Body<'_, '_> {
    pub fn statements(&mut self, block: &naga::Block) -> Written<()> {
        (block.span_iter()).try_for_each(|(statement, &span)| self.statement(statement, span))
    }

    fn statement(&mut self, statement: &Statement, span: naga::Span) -> Written<()> {
        self.writer.pass(span);
        let code = match *statement {
            Statement::Emit(ref range) => return range.clone().try_for_each(|it| self.emit(it)),
            Statement::Block(ref block) => return self.statements(block),
            Statement::If {
                condition,
                ref accept,
                ref reject,
            } => return self.branch(condition, accept, reject),
            Statement::Switch {
                selector,
                ref cases,
            } => return self.switch(selector, cases),
            Statement::Loop {
                ref body,
                ref continuing,
                break_if,
            } => return self.repeat(body, continuing, break_if),
            Statement::Call {
                function,
                ref arguments,
                result,
            } => return self.call(function, arguments, result),
            Statement::Store { pointer, value } => {
                format!("{} = {}", self.take(pointer)?, self.take(value)?)
            }
            Statement::Return { value: Some(value) } => format!("return {}", self.take(value)?),
            Statement::Return { value: None } => "return".into(),
            Statement::Break => "break".into(),
            Statement::Continue => "continue".into(),
            Statement::Kill => match &self.writer.discarded {
                Some(discarded) => format!("{discarded} = true"),
                None => "discard".into(),
            },
            _ => return Err(self.writer.refusal(refused(statement))),
        };
        self.flush()?;
        self.line(code);
        Ok(())
    }

    fn call(&mut self, id: FunctionId, arguments: &[Value], result: Option<Value>) -> Written<()> {
        let mut codes = Vec::new();
        for &argument in arguments {
            if !matches!(self.inner(argument), TypeInner::Sampler { .. }) {
                codes.push(self.take(argument)?);
            }
        }
        self.flush()?;
        let name = name_of(&self.writer.module.functions[id].name);
        let code = format!("{}({})", self.writer.function(name), codes.join(", "));
        match result.filter(|&result| self.uses_of(result) > 0) {
            Some(result) => self.bake(result, code)?,
            None => self.line(code),
        }
        Ok(())
    }

    fn push(&mut self, code: impl Into<String>) {
        self.block.text.push(code, self.writer.span);
    }

    /// Ends a statement whose head has been written.
    fn push_block(&mut self, block: Block) {
        self.push("{\n");
        self.block.text.append(block.text);
        self.push("}\n");
        self.block.statements += 1;
        self.block.ends_with_if = false;
    }

    /// naga makes `a && b` and `a || b` a branch that stores to a variable with no name. Gives the
    /// pointer, `b`, and the result if `b` does not run.
    fn short_circuit(
        &self,
        accept: &[Statement],
        reject: &[Statement],
    ) -> Option<(Value, Value, bool)> {
        let (&[.., Statement::Store { value: right, .. }], &[Statement::Store { pointer, value }]) =
            (accept, reject)
        else {
            return None;
        };
        let (&Expression::LocalVariable(local), &Expression::Literal(Literal::Bool(otherwise))) =
            (&self.expressions[pointer], &self.expressions[value])
        else {
            return None;
        };
        let is_unnamed = self.function?.0.local_variables[local].name.is_none();
        is_unnamed.then_some((pointer, right, otherwise))
    }

    fn branch(
        &mut self,
        condition: Value,
        accept: &naga::Block,
        reject: &naga::Block,
    ) -> Written<()> {
        let span = self.writer.span;
        let condition = self.take(condition)?;
        self.flush()?;
        let accept = match self.short_circuit(accept, reject) {
            Some((pointer, right, otherwise)) => {
                let (block, joined) = self.nested(|this| {
                    for (statement, &span) in accept.span_iter().take(accept.len() - 1) {
                        this.statement(statement, span)?;
                    }
                    let right = this.take(right)?;
                    this.flush()?;
                    if this.block.statements == 0 {
                        let (not, sign) = if otherwise { ("!", "||") } else { ("", "&&") };
                        return Ok(Some(format!("({not}{condition} {sign} {right})")));
                    }
                    let pointer = this.take(pointer)?;
                    this.line(format!("{pointer} = {right}"));
                    Ok(None)
                })?;
                if let (Some(joined), &Expression::LocalVariable(local)) =
                    (joined, &self.expressions[pointer])
                {
                    self.conditions.insert(local, pointer);
                    self.leave_pending(pointer, joined);
                    return Ok(());
                }
                block
            }
            None => self.nested(|this| this.statements(accept))?.0,
        };
        let (reject, ()) = self.nested(|this| this.statements(reject))?;
        self.writer.span = span;
        self.push(format!("if ({condition}) "));
        self.push_block(accept);
        match reject.statements {
            0 => {}
            // Without braces, the arms of a chain do not count as nested.
            1 if reject.ends_with_if => {
                self.push("else ");
                self.block.text.append(reject.text);
            }
            _ => {
                self.push("else ");
                self.push_block(reject);
                self.block.statements -= 1;
            }
        }
        self.block.ends_with_if = true;
        Ok(())
    }

    fn switch(&mut self, selector: Value, cases: &[SwitchCase]) -> Written<()> {
        let span = self.writer.span;
        let selector = self.take(selector)?;
        self.flush()?;
        let (cases, ()) = self.nested(|this| {
            for case in cases {
                this.push(match case.value {
                    SwitchValue::I32(value) => format!("case int({}u): ", value.cast_unsigned()),
                    SwitchValue::U32(value) => format!("case {value}u: "),
                    SwitchValue::Default => "default: ".into(),
                });
                // Only a case that shares the next one's body falls through.
                if !case.fall_through {
                    let (body, ()) = this.nested(|this| this.statements(&case.body))?;
                    this.push_block(body);
                    this.line("break".into());
                }
            }
            Ok(())
        })?;
        self.writer.span = span;
        self.push(format!("switch ({selector}) "));
        self.push_block(cases);
        Ok(())
    }

    /// Marks all that the end of an iteration is computed from.
    fn share(&mut self, continuing: &[Statement], break_if: Option<Value>) {
        let mut pending = Vec::from_iter(break_if);
        each_statement(continuing, &mut |it| {
            each_use(it, |value| pending.push(value))
        });
        while let Some(value) = pending.pop() {
            if self.shared.insert(value) {
                each_operand(&self.expressions[value], |&operand| pending.push(operand));
            }
        }
    }

    /// Writes a loop's body. Gives the condition that it starts by testing, if that `may_move`.
    fn loop_body(&mut self, body: &naga::Block, may_move: bool) -> Written<Option<String>> {
        let mut moved = None;
        for (statement, &span) in body.span_iter() {
            match *statement {
                Statement::If {
                    condition,
                    ref accept,
                    ref reject,
                } if accept.is_empty() && matches!(reject[..], [Statement::Break]) => {
                    let condition = self.take(condition)?;
                    self.flush()?;
                    if may_move && moved.is_none() && self.block.statements == 0 {
                        moved = Some(condition);
                    } else {
                        self.line(format!("if (!{condition}) break"));
                    }
                }
                _ => self.statement(statement, span)?,
            }
        }
        Ok(moved)
    }

    fn end_of_iteration(
        &mut self,
        continuing: &naga::Block,
        break_if: Option<Value>,
    ) -> Written<()> {
        self.statements(continuing)?;
        if let Some(condition) = break_if {
            let condition = self.take(condition)?;
            self.flush()?;
            self.line(format!("if ({condition}) break"));
        }
        Ok(())
    }

    /// `continuing` ends the body, unless a `continue` must reach it. Then it is the last part of
    /// the `for` if it is only assignments and calls, or else starts each iteration but the first.
    fn repeat(
        &mut self,
        body: &naga::Block,
        continuing: &naga::Block,
        break_if: Option<Value>,
    ) -> Written<()> {
        let span = self.writer.span;
        self.flush()?;
        let is_plain = |it: &Statement| {
            matches!(
                it,
                Statement::Emit(_) | Statement::Store { .. } | Statement::Call { .. }
            )
        };
        let ends_in_body = !body.iter().any(continues);
        let is_step = break_if.is_none() && continuing.iter().all(is_plain);
        if !ends_in_body {
            self.share(continuing, break_if);
        }
        let known_locals = self.locals.len();
        self.loops += 1;
        let (mut body, condition) = self.nested(|this| {
            let condition = this.loop_body(body, ends_in_body || is_step)?;
            if ends_in_body {
                this.end_of_iteration(continuing, break_if)?;
            }
            Ok(condition.unwrap_or_default())
        })?;
        let mut step = Block::default();
        if !ends_in_body {
            self.mode = if is_step {
                Mode::Step
            } else {
                Mode::Statements
            };
            (step, ()) = self.nested(|this| this.end_of_iteration(continuing, break_if))?;
            self.mode = Mode::Statements;
        }
        self.loops -= 1;
        self.writer.span = span;
        self.restate_first_values(known_locals)?;
        if ends_in_body || is_step {
            self.push(format!("for (; {condition}; "));
            self.block.text.append(step.text);
            self.push("true) ");
        } else {
            let started = self.writer.names.add("has_started");
            self.push(format!("for (bool {started} = false; ; {started} = true) "));
            (body, ()) = self.nested(|this| {
                this.push(format!("if ({started}) "));
                this.push_block(step);
                this.block.text.append(body.text);
                Ok(())
            })?;
        }
        self.push_block(body);
        Ok(())
    }

    /// naga moves a counter's first value to the top of the function, where a loop's proof does not
    /// look. A variable that an outermost loop is the first to use still has that value before it.
    fn restate_first_values(&mut self, known_locals: usize) -> Written<()> {
        let (Some((function, _)), 0) = (self.function, self.loops) else {
            return Ok(());
        };
        let new = self.locals.iter().skip(known_locals);
        let new: Vec<_> = new.map(|(&id, name)| (id, name.clone())).collect();
        // The counter is tested first, and its value must be near the loop.
        for (id, name) in new.into_iter().rev() {
            let ty = function.local_variables[id].ty;
            if matches!(self.writer.module.types[ty].inner, TypeInner::Scalar(_))
                && let Some(value) = self.first_value(id)?
            {
                self.line(format!("{name} = {value}"));
            }
        }
        Ok(())
    }
}

/// What a statement that no effect can have is called.
fn refused(statement: &Statement) -> &'static str {
    match statement {
        Statement::ImageStore { .. } | Statement::ImageAtomic { .. } => "a storage texture",
        Statement::Atomic { .. } => "an atomic",
        Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => "a barrier",
        Statement::WorkGroupUniformLoad { .. } => "a `workgroup` variable",
        Statement::SubgroupBallot { .. }
        | Statement::SubgroupGather { .. }
        | Statement::SubgroupCollectiveOperation { .. } => "subgroup or quad operations",
        _ => "ray tracing or cooperative matrices",
    }
}
