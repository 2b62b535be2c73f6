//! Constructors (GLSL ES 3.00, section 5.4).

use super::Checker;
use crate::compiler::front::glsl::tree::{Expr, Op, Type};
use crate::compiler::source::{Outcome, Span};

impl Checker<'_, '_> {
    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        let name = |checker: &Self| checker.type_name(ty);
        if matches!(ty, Type::Void | Type::Sampler(_)) {
            return Err(self.error(span, format!("`{}` has no constructor", name(self))));
        }
        self.without_samplers(&arguments, "a constructor")?;
        if ty.scalar().is_none() {
            let parts = self.program().types.parts(ty);
            if parts.len() != arguments.len() {
                return Err(self.error(
                    span,
                    format!(
                        "`{}` takes {} argument(s), but is given {}",
                        name(self),
                        parts.len(),
                        arguments.len()
                    ),
                ));
            }
            let operands = arguments
                .into_iter()
                .zip(parts)
                .map(|(argument, part)| self.coerce(argument, part))
                .collect::<Outcome<_>>()?;
            return self.make(Op::Construct, operands, ty, span);
        }

        let needed = self.program().types.components(ty);
        let mut given = 0;
        let is_matrix = |ty: Type| matches!(ty, Type::Matrix { .. });
        for argument in &arguments {
            let message = if argument.ty.scalar().is_none() {
                format!(
                    "a `{}` cannot be made from a `{}`",
                    name(self),
                    self.type_name(argument.ty)
                )
            } else if is_matrix(ty) && is_matrix(argument.ty) && arguments.len() > 1 {
                "a matrix that is made from a matrix takes no other argument".into()
            } else if given >= needed {
                format!(
                    "too many arguments: `{}` has {needed} component(s)",
                    name(self)
                )
            } else {
                given += self.program().types.components(argument.ty);
                continue;
            };
            return Err(self.error(argument.span, message));
        }
        let fills_alone = match &arguments[..] {
            [only] => only.ty.is_scalar() || (is_matrix(ty) && is_matrix(only.ty)),
            _ => false,
        };
        if given < needed && !fills_alone {
            return Err(self.error(
                span,
                format!(
                    "`{}` needs {needed} component(s), but is given {given}",
                    name(self)
                ),
            ));
        }
        self.make(Op::Construct, arguments, ty, span)
    }
}
