//! The operators (GLSL ES 3.00, sections 5.7 to 5.9).

use super::Checker;
use crate::Scalar;
use crate::compiler::front::glsl::parse::ast;
use crate::compiler::front::glsl::tree::{BinaryOp, Expr, Op, Type, UnaryOp};
use crate::compiler::source::{Error, Outcome, Reported, Span};

fn is_numeric(ty: Type) -> bool {
    ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}

/// The type of `left op right`, if the operator takes them.
fn result_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use BinaryOp::*;
    let floats = |size: u8| Type::Vector(Scalar::Float, size);
    match op {
        And | Or | Xor => (left == Type::BOOL && right == Type::BOOL).then_some(Type::BOOL),
        Equal | NotEqual => (left == right && left != Type::Void).then_some(Type::BOOL),
        Less | LessEqual | Greater | GreaterEqual => {
            (left == right && left.is_scalar() && is_numeric(left)).then_some(Type::BOOL)
        }
        ShiftLeft | ShiftRight => (left.is_integer()
            && right.is_integer()
            && (right.is_scalar() || right.rows() == left.rows()))
        .then_some(left),
        _ if !is_numeric(left) || left.scalar() != right.scalar() => None,
        Remainder | BitAnd | BitOr | BitXor if !left.is_integer() => None,
        _ if op.is_matrix_product(left, right) => match (left, right) {
            (
                Type::Matrix {
                    columns: inner,
                    rows,
                },
                Type::Matrix { columns, .. },
            ) => (inner == right.rows()).then_some(Type::Matrix { columns, rows }),
            (Type::Matrix { columns, rows }, _) => {
                (columns == right.rows()).then_some(floats(rows))
            }
            _ => (left.rows() == right.rows()).then_some(floats(right.shape().0)),
        },
        _ if left == right || right.is_scalar() => Some(left),
        _ => left.is_scalar().then_some(right),
    }
}

/// `ty` with the components of `other`, if both are scalars, vectors or matrices.
fn with_scalar_of(ty: Type, other: Type) -> Type {
    match (ty, other.scalar()) {
        (Type::Vector(_, size), Some(scalar)) => Type::Vector(scalar, size),
        _ => ty,
    }
}

impl<'s> Checker<'_, 's> {
    /// `op` is `None` for `+`.
    pub(super) fn unary(
        &mut self,
        op: Option<UnaryOp>,
        operand: &ast::Expr<'s>,
        span: Span,
    ) -> Outcome<Expr> {
        let operand = self.expression(operand)?;
        let ty = operand.ty;
        let (symbol, fits) = match op {
            None => ("+", is_numeric(ty)),
            Some(UnaryOp::Negate) => ("-", is_numeric(ty)),
            Some(UnaryOp::Not) => ("!", ty == Type::BOOL),
            Some(UnaryOp::Complement) => ("~", ty.is_integer()),
        };
        if !fits {
            return Err(self.error(
                span,
                format!("`{symbol}` does not work on a `{}`", self.type_name(ty)),
            ));
        }
        self.make(op.map_or(Op::Construct, Op::Unary), vec![operand], ty, span)
    }

    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        postfix: bool,
        target: &ast::Expr<'s>,
        span: Span,
    ) -> Outcome<Expr> {
        let target = self.expression(target)?;
        let ty = target.ty;
        if !is_numeric(ty) {
            return Err(self.error(
                span,
                format!(
                    "`{0}{0}` does not work on a `{1}`",
                    op.symbol(),
                    self.type_name(ty)
                ),
            ));
        }
        self.assignable(&target)?;
        Ok(Expr::new(Op::Step { op, postfix }, vec![target], ty, span))
    }

    /// Converts `value` to the components of `other`, where the language does so unasked.
    fn widen(&mut self, value: Expr, other: Type) -> Outcome<Expr> {
        let ty = with_scalar_of(value.ty, other);
        if self.converts(value.ty, ty) {
            self.coerce(value, ty)
        } else {
            Ok(value)
        }
    }

    fn balance(&mut self, [left, right]: [Expr; 2]) -> Outcome<[Expr; 2]> {
        let left = self.widen(left, right.ty)?;
        let right = self.widen(right, left.ty)?;
        Ok([left, right])
    }

    fn mismatch(
        &mut self,
        op: BinaryOp,
        suffix: &str,
        [left, right]: &[Expr; 2],
        span: Span,
    ) -> Reported {
        let left_name = self.type_name(left.ty);
        let right_name = self.type_name(right.ty);
        let error = Error::new(
            span,
            format!(
                "`{}{suffix}` does not work on `{left_name}` and `{right_name}`",
                op.symbol()
            ),
        );
        let as_right = with_scalar_of(left.ty, right.ty);
        let as_left = with_scalar_of(right.ty, left.ty);
        let fix_left = suffix.is_empty()
            && (right.ty.scalar() == Some(Scalar::Float)
                || (left.ty.is_integer() && left.constant().is_some()));
        let help = match op {
            BinaryOp::Remainder
                if [left, right]
                    .iter()
                    .any(|side| side.ty.scalar() == Some(Scalar::Float)) =>
            {
                Some("for floats, write `mod(x, y)`".into())
            }
            _ if fix_left && result_type(op, as_right, right.ty).is_some() => {
                self.conversion_hint(left, as_right)
            }
            _ if result_type(op, left.ty, as_left).is_some() => {
                self.conversion_hint(right, as_left)
            }
            _ => None,
        };
        self.report(error.help(help))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        span: Span,
    ) -> Outcome<Expr> {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let operands = if is_shift {
            operands
        } else {
            self.balance(operands)?
        };
        let left = operands[0].ty;
        let Some(ty) = result_type(op, left, operands[1].ty)
            .filter(|_| !self.program().types.has_sampler(left))
        else {
            return Err(self.mismatch(op, "", &operands, span));
        };
        if !op.is_comparison() || left.is_scalar() {
            return self.make(Op::Binary(op), operands.into(), ty, span);
        }
        let mut same = self.make(Op::Same, operands.into(), ty, span)?;
        if same.constant().is_none() && left.scalar().is_none() {
            same.op = Op::Call(self.equality(left)?);
        }
        if op == BinaryOp::Equal {
            Ok(same)
        } else {
            self.make(Op::Unary(UnaryOp::Not), vec![same], ty, span)
        }
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        [target, value]: [Expr; 2],
        span: Span,
    ) -> Outcome<Expr> {
        self.assignable(&target)?;
        let ty = target.ty;
        let operands = match op {
            None => [target, self.coerce(value, ty)?],
            Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => [target, value],
            Some(_) => [target, self.widen(value, ty)?],
        };
        match op {
            Some(op) if result_type(op, ty, operands[1].ty) != Some(ty) => {
                Err(self.mismatch(op, "=", &operands, span))
            }
            _ => Ok(Expr::new(Op::Assign(op), operands.into(), ty, span)),
        }
    }

    pub(super) fn conditional(
        &mut self,
        [condition, accept, reject]: &[ast::Expr<'s>; 3],
        span: Span,
    ) -> Outcome<Expr> {
        let condition = self.condition(condition);
        let accept = self.expression(accept);
        let reject = self.expression(reject);
        let [accept, reject] = self.balance([accept?, reject?])?;
        let ty = if accept.ty.is_integer() && reject.ty.scalar() == Some(Scalar::Float) {
            reject.ty
        } else {
            accept.ty
        };
        let operands = vec![
            condition?,
            self.coerce(accept, ty)?,
            self.coerce(reject, ty)?,
        ];
        self.without_samplers(&operands, "?:")?;
        self.make(Op::Conditional, operands, ty, span)
    }

    pub(super) fn sequence(&mut self, mut operands: [Expr; 2], span: Span) -> Outcome<Expr> {
        // Naming a variable does nothing, so browsers take `(iChannel0, uv)`.
        if operands[0].variable().is_some() {
            operands[0] = Expr::scalar(Scalar::Bool, 0, operands[0].span);
        }
        self.without_samplers(&operands, ",")?;
        let ty = operands[1].ty;
        Ok(Expr::new(Op::Sequence, operands.into(), ty, span))
    }

    /// Keeps every sampler expression a plain path from a uniform or a parameter.
    pub(super) fn without_samplers(&mut self, operands: &[Expr], user: &str) -> Outcome<()> {
        match operands
            .iter()
            .find(|operand| self.program().types.has_sampler(operand.ty))
        {
            Some(sampler) => {
                Err(self.error(sampler.span, format!("`{user}` does not work on a sampler")))
            }
            None => Ok(()),
        }
    }
}
