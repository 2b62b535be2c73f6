//! A call with a sampler that an index picks at run time, which Godot allows and WebGL2 does not.
//! It becomes a choice among one call for each sampler of the array.

use super::Checker;
use crate::Scalar;
use crate::compiler::front::glsl::parse::ast::{self, ExprKind, Name};
use crate::compiler::front::glsl::tree::{BinaryOp, Direction, Expr, Op, Type};
use crate::compiler::source::{Outcome, Reported, Span, limits};

fn is_picked(argument: &Expr) -> bool {
    matches!((&argument.op, argument.ty), (Op::Index, Type::Sampler(_)))
        && argument.operands[1].constant().is_none()
}

impl<'s> Checker<'_, 's> {
    pub(super) fn argument(&mut self, argument: &ast::Expr<'s>) -> Outcome<Expr> {
        match &argument.kind {
            ExprKind::Index(operands) => self.index(operands, argument.span, self.is_godot),
            _ => self.expression(argument),
        }
    }

    /// An index that is out of range picks the last sampler.
    pub(super) fn call_for_each_sampler(
        &mut self,
        callee: Name<'s>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        let Some(place) = arguments.iter().position(is_picked) else {
            return self.call_named(callee, arguments, span);
        };
        let [array, index] = [0, 1].map(|operand| &arguments[place].operands[operand]);
        let length = self.program().types.array(array.ty).map_or(1, |it| it.1);
        let mut has_effects = false;
        index.each(&mut |part| {
            has_effects |= match part.op {
                Op::Assign(_) | Op::Step { .. } => true,
                Op::Call(id) => {
                    let mut parameters = self.program()[id].parameters.iter();
                    parameters.any(|&it| self.program().direction(it) != Direction::In)
                }
                _ => false,
            }
        });
        if has_effects {
            return Err(self.error(
                index.span,
                "the index of a sampler cannot change a variable",
            ));
        }
        for argument in &arguments {
            argument.each(&mut |_| self.copied += 2 * length as usize);
        }
        if self.copied > limits::SPECIALISED_EXPRESSIONS || length as usize > limits::TEXTURES {
            return Err(self.error(span, "this call has too many combinations of samplers"));
        }

        let mut choice: Option<Expr> = None;
        for element in (0..length).rev() {
            let scalar = index.ty.scalar().unwrap_or(Scalar::Int);
            let number = Expr::scalar(scalar, element, index.span);
            let mut known = arguments.clone();
            known[place].operands[1] = number.clone();
            let mut call = self.call_for_each_sampler(callee, known, span)?;
            if call.ty == Type::Void {
                call = self.sequence([call, number.clone()], span)?;
            }
            let ty = call.ty;
            let is_it = Expr::new(
                Op::Binary(BinaryOp::Equal),
                vec![index.clone(), number],
                Type::BOOL,
                span,
            );
            choice = Some(match choice {
                Some(later) => Expr::new(Op::Conditional, vec![is_it, call, later], ty, span),
                None => call,
            });
        }
        choice.ok_or(Reported)
    }
}
