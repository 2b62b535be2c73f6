//! Names, members and indices, and the conversions and folding that all expressions share.

use super::Checker;
use super::scope::Symbol;
use crate::Scalar;
use crate::compiler::front::glsl::parse::ast::{self, ExprKind, Name};
use crate::compiler::front::glsl::tree::{Expr, Op, Type, evaluate};
use crate::compiler::source::{Error, Outcome, Reported, Span, limits};

/// The built-in constants, at the least values that WebGL2 promises.
const IMPLEMENTATION_LIMITS: [(&str, i32); 11] = [
    ("gl_MaxVertexAttribs", 16),
    ("gl_MaxVertexUniformVectors", 256),
    ("gl_MaxVertexOutputVectors", 16),
    ("gl_MaxFragmentInputVectors", 15),
    ("gl_MaxVertexTextureImageUnits", 16),
    ("gl_MaxCombinedTextureImageUnits", 32),
    ("gl_MaxTextureImageUnits", 16),
    ("gl_MaxFragmentUniformVectors", 224),
    ("gl_MaxDrawBuffers", 4),
    ("gl_MinProgramTexelOffset", -8),
    ("gl_MaxProgramTexelOffset", 7),
];

impl<'s> Checker<'_, 's> {
    pub fn expression(&mut self, expr: &ast::Expr<'s>) -> Outcome<Expr> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Literal(scalar, word) => Ok(Expr::scalar(*scalar, *word, span)),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Plus(operand) => self.unary(None, operand, span),
            ExprKind::Unary(op, operand) => self.unary(Some(*op), operand, span),
            ExprKind::Step {
                op,
                postfix,
                target,
            } => self.step(*op, *postfix, target, span),
            ExprKind::Binary(op, operands) => self
                .pair(operands)
                .and_then(|operands| self.binary(*op, operands, span)),
            ExprKind::Assign(op, operands) => self
                .pair(operands)
                .and_then(|operands| self.assign(*op, operands, span)),
            ExprKind::Conditional(operands) => self.conditional(operands, span),
            ExprKind::Sequence(operands) => self
                .pair(operands)
                .and_then(|operands| self.sequence(operands, span)),
            ExprKind::Index(operands) => self.index(operands, span, false),
            ExprKind::Member(base, member) => self.member(base, *member, span),
            ExprKind::Length(base) => self.length(base, span),
            ExprKind::Call {
                callee,
                array,
                arguments,
            } => self.call(*callee, array.as_ref(), arguments, span),
            ExprKind::List(_) => {
                Err(self.error(span, "a list in braces can only initialise a variable"))
            }
        }
    }

    /// Checks both operands, so that an error in one does not hide an error in the other.
    fn pair(&mut self, [left, right]: &[ast::Expr<'s>; 2]) -> Outcome<[Expr; 2]> {
        let left = self.expression(left);
        let right = self.expression(right);
        Ok([left?, right?])
    }

    /// Makes a node, as a constant if it is a constant expression.
    pub(super) fn make(
        &mut self,
        op: Op,
        operands: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Outcome<Expr> {
        let expr = Expr::new(op, operands, ty, span);
        if expr
            .operands
            .iter()
            .any(|operand| operand.constant().is_none())
        {
            return Ok(expr);
        }
        let compared = if matches!(expr.op, Op::Same) {
            expr.operands[0].ty
        } else {
            ty
        };
        self.session.constant_components += self.program().types.components(compared);
        if self.session.constant_components > limits::CONSTANT_COMPONENTS {
            let message = format!(
                "the shader's constants hold more than the limit of {} numbers",
                limits::CONSTANT_COMPONENTS
            );
            return Err(self.error(span, message));
        }
        Ok(match evaluate(self.program(), &expr, &|_| None) {
            Some(words) => Expr::new(Op::Constant(words), Vec::new(), ty, span),
            None => expr,
        })
    }

    /// Whether a value of one type may stand for another. Only the lenient language converts.
    pub(super) fn converts(&self, from: Type, to: Type) -> bool {
        let widens = matches!(
            (from, to),
            (Type::Vector(Scalar::Int, _), Type::Vector(Scalar::Uint, _))
                | (
                    Type::Vector(Scalar::Int | Scalar::Uint, _),
                    Type::Vector(Scalar::Float, _)
                )
        );
        from == to || (!self.strict && widens && from.rows() == to.rows())
    }

    pub fn coerce(&mut self, value: Expr, ty: Type) -> Outcome<Expr> {
        let span = value.span;
        if value.ty == ty {
            Ok(value)
        } else if self.converts(value.ty, ty) {
            self.make(Op::Construct, vec![value], ty, span)
        } else {
            let error = Error::new(
                span,
                format!(
                    "expected `{}`, found `{}`",
                    self.type_name(ty),
                    self.type_name(value.ty)
                ),
            );
            Err(self.report(error.help(self.conversion_hint(&value, ty))))
        }
    }

    /// How to write `value` so that it has the type `ty`.
    pub(super) fn conversion_hint(&self, value: &Expr, ty: Type) -> Option<String> {
        let (Type::Vector(from, from_size), Type::Vector(to, size)) = (value.ty, ty) else {
            return None;
        };
        let text = self.session.sources.text(value.span);
        // An expression that was written from WGSL has the place of its whole annotation.
        if text.contains('@') {
            return None;
        }
        let text = if text.len() > 40 || text.contains('\n') || value.span.origin != 0 {
            "..."
        } else {
            text
        };
        // A literal in a macro's body has the span of the macro's use, so show its value.
        let literal = value
            .number()
            .filter(|_| value.span.origin != 0 || text.parse::<i64>().is_ok());
        Some(match (from, to, literal) {
            (Scalar::Int, Scalar::Float, Some(number)) if size == 1 => {
                format!("write `{number}.0`")
            }
            (Scalar::Int, Scalar::Uint, Some(number)) if size == 1 => format!("write `{number}u`"),
            _ if from_size == 1 || from_size >= size => {
                format!("write `{}({text})`", self.type_name(ty))
            }
            _ => return None,
        })
    }

    fn name(&mut self, name: &'s str, span: Span) -> Outcome<Expr> {
        let message = match self.scope.get(name) {
            Some(&Symbol::Variable(id)) => return Ok(self.program().read(id, span)),
            Some(Symbol::Constant(words, ty)) => {
                self.dialect_constant_reads += usize::from(self.scope.is_dialect_constant(name));
                return Ok(Expr::new(
                    Op::Constant(words.clone()),
                    Vec::new(),
                    *ty,
                    span,
                ));
            }
            Some(Symbol::Value(value)) => {
                let mut value = value.clone();
                value.each_mut(&mut |part| part.span = span);
                return Ok(value);
            }
            Some(Symbol::Broken) => return Err(Reported),
            Some(Symbol::Type(_)) => format!("`{name}` is a type, not a value"),
            Some(Symbol::Functions(_)) => {
                format!("`{name}` is a function; call it with `{name}(...)`")
            }
            None => {
                if let Some((_, value)) = IMPLEMENTATION_LIMITS
                    .iter()
                    .find(|(known, _)| *known == name)
                {
                    return Ok(Expr::scalar(Scalar::Int, value.cast_unsigned(), span));
                }
                let error = Error::new(span, format!("`{name}` is not declared"));
                let values = self.scope.names(Symbol::is_value);
                return Err(self.report(error.suggest(name, values)));
            }
        };
        Err(self.error(span, message))
    }

    /// With `picks_sampler`, a sampler's index need not be constant.
    pub(super) fn index(
        &mut self,
        [base, index]: &[ast::Expr<'s>; 2],
        span: Span,
        picks_sampler: bool,
    ) -> Outcome<Expr> {
        let base = self.expression(base);
        let reads_before = self.dialect_constant_reads;
        let index = self.expression(index)?;
        let is_uniform_in_host = self.dialect_constant_reads > reads_before;
        let base = base?;
        let Some((element, length)) = self.program().types.indexed(base.ty) else {
            return Err(self.error(
                base.span,
                format!("a `{}` cannot be indexed", self.type_name(base.ty)),
            ));
        };
        let index = if index.ty == Type::UINT {
            index
        } else {
            self.coerce(index, Type::INT)?
        };
        match index.number() {
            // Each pass also compiles the others' branches, where its index may be out of range.
            Some(number) if is_uniform_in_host => {
                let clamped = (number as u32).min(length - 1);
                let index = Expr::scalar(Scalar::Int, clamped, index.span);
                self.make(Op::Index, vec![base, index], element, span)
            }
            Some(number) if !(0.0..length.into()).contains(&number) => Err(self.error(
                index.span,
                format!(
                    "the index {number} is outside a `{}`",
                    self.type_name(base.ty)
                ),
            )),
            None if self.program().types.has_sampler(element)
                && !(picks_sampler && matches!(element, Type::Sampler(_))) =>
            {
                Err(self.error(index.span, "the index of a sampler must be constant"))
            }
            _ => self.make(Op::Index, vec![base, index], element, span),
        }
    }

    fn length(&mut self, base: &ast::Expr<'s>, span: Span) -> Outcome<Expr> {
        let base = self.expression(base)?;
        let types = &self.session.program.types;
        let Some((_, length)) = (if self.strict {
            types.array(base.ty)
        } else {
            types.indexed(base.ty)
        }) else {
            let error = Error::new(
                span,
                format!("a `{}` has no `.length()`", self.type_name(base.ty)),
            );
            return Err(self.report(
                error.help(
                    base.ty
                        .scalar()
                        .map(|_| "for a vector's length, write `length(v)`".into()),
                ),
            ));
        };
        let length = Expr::scalar(Scalar::Int, length, span);
        let mut has_effects = false;
        base.each(&mut |part| {
            has_effects |= matches!(part.op, Op::Call(_) | Op::Assign(_) | Op::Step { .. })
        });
        if has_effects {
            self.sequence([base, length], span)
        } else {
            Ok(length)
        }
    }

    fn member(&mut self, base: &ast::Expr<'s>, member: Name<'s>, span: Span) -> Outcome<Expr> {
        let base = self.expression(base)?;
        let members = self.program().types.members(base.ty);
        if let Some(index) = members.iter().position(|field| field.name == member.text) {
            let ty = members[index].ty;
            return self.make(Op::Member(index as u32), vec![base], ty, span);
        }
        let error = Error::new(
            member.span,
            format!(
                "a `{}` has no field `{}`",
                self.type_name(base.ty),
                member.text
            ),
        );
        let (scalar, size) = match base.ty {
            Type::Vector(scalar, size) if size > 1 || !self.strict => (scalar, size),
            _ => {
                let error =
                    error.suggest(member.text, members.iter().map(|field| field.name.as_str()));
                return Err(self.report(error));
            }
        };
        let sets = ["xyzw", "rgba", "stpq"].map(|set| &set[..size.into()]);
        let components = |set: &&str| {
            member
                .text
                .chars()
                .map(|letter| set.find(letter))
                .collect::<Option<Vec<usize>>>()
        };
        let Some(components) = sets
            .iter()
            .find_map(components)
            .filter(|components| components.len() <= 4)
        else {
            return Err(self.report(error.note(format!(
                "a swizzle is up to four letters from one of `{}`",
                sets.join("`, `")
            ))));
        };
        let pattern = std::array::from_fn(|index| {
            components
                .get(index)
                .map_or(0, |&component| component as u8)
        });
        let ty = Type::Vector(scalar, components.len() as u8);
        if ty == base.ty && size == 1 {
            return Ok(base);
        }
        self.make(
            if size == 1 {
                Op::Construct
            } else {
                Op::Swizzle(pattern)
            },
            vec![base],
            ty,
            span,
        )
    }

    /// Checks that an expression can be assigned to, and notes that its variable is.
    pub(super) fn assignable(&mut self, target: &Expr) -> Outcome<()> {
        let mut part = target;
        while let Op::Member(_) | Op::Index | Op::Swizzle(_) = part.op {
            if let Op::Swizzle(pattern) = part.op
                && (1..part.ty.rows().into())
                    .any(|index: usize| pattern[..index].contains(&pattern[index]))
            {
                return Err(self.error(
                    part.span,
                    "a swizzle that repeats a component cannot be assigned to",
                ));
            }
            part = &part.operands[0];
        }
        let message = match part.op {
            Op::Variable(id) if self.read_only.contains(&id) => {
                format!("`{}` is read-only", self.program()[id].name)
            }
            Op::Variable(id) => {
                self.session.program[id].written = true;
                return Ok(());
            }
            Op::Constant(_) => "a constant cannot be assigned to".into(),
            _ => "this is a value, not a variable, and cannot be assigned to".into(),
        };
        Err(self.error(target.span, message))
    }
}
