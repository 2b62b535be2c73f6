//! Operators, calls and texture reads.

use super::construct::Typed;
use super::function::{FunctionLowerer, Lowered, Slot, Value};
use super::types;
use crate::compiler::front::glsl::builtins::Native;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Direction, Expr, FunctionId, Op, TextureOp, Type, UnaryOp,
};
use crate::{Dimension, Scalar};
use naga::{BinaryOperator, Expression, MathFunction, RelationalFunction, SampleLevel, Statement};

fn operator(op: BinaryOp) -> BinaryOperator {
    match op {
        BinaryOp::Add => BinaryOperator::Add,
        BinaryOp::Subtract => BinaryOperator::Subtract,
        BinaryOp::Multiply => BinaryOperator::Multiply,
        BinaryOp::Divide => BinaryOperator::Divide,
        BinaryOp::Remainder => BinaryOperator::Modulo,
        BinaryOp::ShiftLeft => BinaryOperator::ShiftLeft,
        BinaryOp::ShiftRight => BinaryOperator::ShiftRight,
        BinaryOp::BitAnd => BinaryOperator::And,
        BinaryOp::BitOr => BinaryOperator::InclusiveOr,
        BinaryOp::BitXor => BinaryOperator::ExclusiveOr,
        BinaryOp::And => BinaryOperator::LogicalAnd,
        BinaryOp::Or => BinaryOperator::LogicalOr,
        BinaryOp::Equal => BinaryOperator::Equal,
        BinaryOp::Xor | BinaryOp::NotEqual => BinaryOperator::NotEqual,
        BinaryOp::Less => BinaryOperator::Less,
        BinaryOp::LessEqual => BinaryOperator::LessEqual,
        BinaryOp::Greater => BinaryOperator::Greater,
        BinaryOp::GreaterEqual => BinaryOperator::GreaterEqual,
    }
}

/// Whether an expression is pure and so small that running it costs less than a branch.
fn is_trivial(expr: &Expr, budget: &mut u32) -> bool {
    let is_simple = matches!(
        expr.op,
        Op::Constant(_)
            | Op::Variable(_)
            | Op::Swizzle(_)
            | Op::Member(_)
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Same
            | Op::Construct
    );
    *budget = budget.saturating_sub(1);
    is_simple
        && *budget > 0
        && expr
            .operands
            .iter()
            .all(|operand| is_trivial(operand, budget))
}

fn all_trivial(exprs: &[Expr]) -> bool {
    let mut budget = 12;
    exprs.iter().all(|expr| is_trivial(expr, &mut budget))
}

impl FunctionLowerer<'_, '_> {
    /// Runs an expression of any type, `void` included.
    pub fn run(&mut self, expr: &Expr) -> Lowered<Option<Value>> {
        let operands = &expr.operands[..];
        let value = match &expr.op {
            Op::Call(callee) => return self.call(*callee, operands),
            Op::Sequence => return self.run(&operands[0]).and_then(|_| self.run(&operands[1])),
            Op::Conditional
                if matches!(expr.ty, Type::Vector(..)) && all_trivial(&operands[1..]) =>
            {
                let values = self.values(operands)?;
                let condition = self.at_run_time(values[0].0, Type::BOOL);
                self.select(condition, values[1].0, values[2].0)
            }
            Op::Conditional => return self.conditional(expr),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) if !all_trivial(&operands[1..]) => {
                self.short_circuit(*op, operands)?
            }
            Op::Constant(words) if expr.ty.scalar().is_some() => self.constant(expr.ty, words),
            Op::Constant(_) | Op::Variable(_) | Op::Member(_) | Op::Swizzle(_) | Op::Index => {
                let place = self.place(expr)?;
                self.read(&place)
            }
            Op::Assign(op) => {
                let place = self.place(&operands[0])?;
                let mut value = self.value(&operands[1])?;
                if let Some(op) = *op {
                    let old = self.read(&place);
                    value = self.binary(
                        op,
                        (old, expr.ty),
                        (value, operands[1].ty),
                        operands[1].constant().map(|words| &**words),
                    );
                }
                self.write(&place, value);
                value
            }
            Op::Step { op, postfix } => {
                let place = self.place(&operands[0])?;
                let scalar = expr.ty.scalar().unwrap_or(Scalar::Float);
                let old = self.read(&place);
                let one = self.number(scalar, 1.0);
                let new = self.binary(*op, (old, expr.ty), (one, Type::Vector(scalar, 1)), None);
                self.write(&place, new);
                if *postfix { old } else { new }
            }
            Op::Texture(op) => self.texture(*op, expr)?,
            _ => {
                let values = self.values(operands)?;
                self.operate(expr, values)
            }
        };
        Ok(Some(value))
    }

    pub fn value(&mut self, expr: &Expr) -> Lowered<Value> {
        Ok(self
            .run(expr)?
            .expect("the checker allows no `void` operand"))
    }

    fn values(&mut self, exprs: &[Expr]) -> Lowered<Vec<Typed>> {
        exprs
            .iter()
            .map(|expr| Ok((self.value(expr)?, expr.ty)))
            .collect()
    }

    /// An operation that only needs the values of its operands.
    fn operate(&mut self, expr: &Expr, mut values: Vec<Typed>) -> Value {
        if let Op::Construct = expr.op {
            return self.construct(expr.ty, &values);
        }
        if values.iter().all(|&(value, _)| self.is_constant(value)) {
            values[0].0 = self.at_run_time(values[0].0, values[0].1);
        }
        match expr.op {
            Op::Unary(op) => self.unary(op, values[0]),
            Op::Binary(op) => self.binary(
                op,
                values[0],
                values[1],
                expr.operands[1].constant().map(|words| &**words),
            ),
            Op::Native(native) => self.native(native, expr, values),
            _ => self.same(values[0], values[1].0),
        }
    }

    fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(
            Expression::Select {
                condition,
                accept,
                reject,
            },
            &[condition, accept, reject],
        )
    }

    pub fn plain_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.add(
            Expression::Binary {
                op: operator(op),
                left,
                right,
            },
            &[left, right],
        )
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        let nth = |index: usize| arguments.get(index).copied();
        self.add(
            Expression::Math {
                fun,
                arg: arguments[0],
                arg1: nth(1),
                arg2: nth(2),
                arg3: nth(3),
            },
            arguments,
        )
    }

    pub fn unary(&mut self, op: UnaryOp, (value, ty): Typed) -> Value {
        let expr = self.at_run_time(value, ty);
        let op = match (op, ty) {
            (UnaryOp::Negate, Type::Matrix { .. }) => {
                let minus_one = self.number(Scalar::Float, -1.0);
                return self.plain_binary(BinaryOp::Multiply, expr, minus_one);
            }
            (UnaryOp::Negate, Type::Vector(Scalar::Uint, _)) => {
                let zero = self.zero(ty);
                return self.plain_binary(BinaryOp::Subtract, zero, expr);
            }
            (UnaryOp::Negate, _) => naga::UnaryOperator::Negate,
            (UnaryOp::Not, _) => naga::UnaryOperator::LogicalNot,
            (UnaryOp::Complement, _) => naga::UnaryOperator::BitwiseNot,
        };
        self.add(Expression::Unary { op, expr }, &[expr])
    }

    /// `known` is the value of the right operand, if it is a constant of the tree.
    fn binary(
        &mut self,
        op: BinaryOp,
        left: Typed,
        mut right: Typed,
        known: Option<&[u32]>,
    ) -> Value {
        let columns = left.1.shape().0.max(right.1.shape().0);
        let rows = left.1.rows().max(right.1.rows());
        let is_float = left.1.scalar() == Some(Scalar::Float);
        match op {
            BinaryOp::Multiply if is_float => return self.plain_binary(op, left.0, right.0),
            _ if columns > 1 => {
                let column = |this: &mut Self, (value, ty): Typed, index: u8| match ty {
                    Type::Matrix { .. } => (
                        this.part(value, index.into()),
                        Type::Vector(Scalar::Float, rows),
                    ),
                    _ => (value, ty),
                };
                let each = |index: u8| {
                    let left = column(self, left, index);
                    let right = column(self, right, index);
                    let left = (self.at_run_time(left.0, left.1), left.1);
                    self.binary(op, left, right, None)
                };
                let results = (0..columns).map(each).collect();
                return self.compose(Type::Matrix { columns, rows }, results);
            }
            BinaryOp::Divide | BinaryOp::Remainder
                if !is_float && known.is_none_or(|words| words.contains(&0)) =>
            {
                right.0 = self.at_run_time(right.0, right.1);
            }
            // naga's `!=` is false for NaN, and shaders find NaN with `x != x`.
            BinaryOp::NotEqual if is_float => {
                let equal = self.plain_binary(BinaryOp::Equal, left.0, right.0);
                return self.unary(UnaryOp::Not, (equal, Type::Vector(Scalar::Bool, rows)));
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                let ty = Type::Vector(Scalar::Uint, right.1.rows());
                right.0 = match known {
                    Some(words) => {
                        self.constant(ty, &words.iter().map(|word| word % 32).collect::<Vec<_>>())
                    }
                    None => {
                        let amount = self.at_run_time(right.0, right.1);
                        self.convert((amount, right.1), Scalar::Uint)
                    }
                };
            }
            _ => {}
        }
        let left = self.spread(left, rows);
        let right = self.spread(right, rows);
        self.plain_binary(op, left, right)
    }

    /// `==` on vectors or matrices.
    fn same(&mut self, (left, ty): Typed, right: Value) -> Value {
        let (columns, _) = ty.shape();
        let mut all = None;
        for column in 0..columns.into() {
            let [left, right] = [left, right].map(|side| {
                if columns > 1 {
                    self.part(side, column)
                } else {
                    side
                }
            });
            let argument = self.plain_binary(BinaryOp::Equal, left, right);
            let same = self.add(
                Expression::Relational {
                    fun: RelationalFunction::All,
                    argument,
                },
                &[argument],
            );
            all = Some(all.map_or(same, |all| self.plain_binary(BinaryOp::And, all, same)));
        }
        all.unwrap_or(left)
    }

    fn native(&mut self, native: Native, expr: &Expr, mut values: Vec<Typed>) -> Value {
        // WGSL refuses constant bounds in the wrong order, even round a run-time value.
        let bounds = match native {
            Native::Each(MathFunction::Clamp, _) => Some(1),
            Native::Each(MathFunction::SmoothStep, _) => Some(0),
            _ => None,
        };
        if let (Some(low), Some(scalar)) = (bounds, expr.ty.scalar()) {
            let known = expr.operands[low]
                .constant()
                .zip(expr.operands[low + 1].constant());
            let is_ordered = known.is_some_and(|(low, high)| {
                low.iter()
                    .zip(high.iter())
                    .all(|(&low, &high)| scalar.decode(low) < scalar.decode(high))
            });
            if !is_ordered && self.is_constant(values[low + 1].0) {
                values[low].0 = self.at_run_time(values[low].0, values[low].1);
            }
        }
        let arguments: Vec<Value> = values.iter().map(|&(value, _)| value).collect();
        let first = arguments[0];
        let expression = match native {
            Native::Each(fun, _) | Native::Whole(fun, _) => return self.math(fun, &arguments),
            Native::PackHalf => return self.math(MathFunction::Pack2x16float, &arguments),
            Native::UnpackHalf => return self.math(MathFunction::Unpack2x16float, &arguments),
            Native::Select => return self.select(arguments[2], arguments[1], first),
            Native::Any => Expression::Relational {
                fun: RelationalFunction::Any,
                argument: first,
            },
            Native::All => Expression::Relational {
                fun: RelationalFunction::All,
                argument: first,
            },
            Native::Bitcast => Expression::As {
                expr: first,
                kind: types::scalar(expr.ty.scalar().unwrap_or(Scalar::Float)).kind,
                convert: None,
            },
            Native::Derivative(axis) => {
                let slope = self.add(
                    Expression::Derivative {
                        axis,
                        ctrl: naga::DerivativeControl::None,
                        expr: first,
                    },
                    &[],
                );
                // GLSL's y runs up the screen, and wgpu's down.
                return if axis == naga::DerivativeAxis::Y {
                    self.unary(UnaryOp::Negate, (slope, expr.ty))
                } else {
                    slope
                };
            }
        };
        self.add(expression, &[first])
    }

    /// `out` and `inout` arguments are copied in and out, so that no two pointers alias.
    pub fn call(&mut self, callee: FunctionId, operands: &[Expr]) -> Lowered<Option<Value>> {
        let program = self.module.program;
        let mut arguments = Vec::new();
        let mut copies = Vec::new();
        for (&parameter, operand) in program[callee].parameters.iter().zip(operands) {
            match (
                program.direction(parameter),
                operand.variable().map(|id| self.slot(id)),
            ) {
                (_, Some(Slot::Texture(image, sampler))) => arguments.extend([image, sampler]),
                (Direction::In, _) => arguments.push(self.value(operand)?),
                (direction, _) => {
                    let place = self.place(operand)?;
                    let first = if direction == Direction::InOut {
                        self.read(&place)
                    } else {
                        self.zero(operand.ty)
                    };
                    let pointer = self.temporary(&program[parameter].name, operand.ty, Some(first));
                    arguments.push(pointer);
                    copies.push((place, pointer));
                }
            }
        }
        let function = self.module.functions[&callee];
        let result = (program[callee].result != Type::Void)
            .then(|| self.leaf(Expression::CallResult(function)));
        self.push(Statement::Call {
            function,
            arguments,
            result,
        });
        for (place, pointer) in copies {
            let value = self.load(pointer);
            self.write(&place, value);
        }
        Ok(result)
    }

    /// A read as the hardware does it. Only the linker's own functions still have these.
    fn texture(&mut self, op: TextureOp, expr: &Expr) -> Lowered<Value> {
        let (Some(Slot::Texture(image, sampler)), Type::Sampler(kind)) = (
            expr.operands[0].variable().map(|id| self.slot(id)),
            expr.operands[0].ty,
        ) else {
            unreachable!("the linker replaces every read of a shader's own sampler");
        };
        let is_array = kind.dimension == Dimension::D2Array;
        let values = self.values(&expr.operands[1..])?;
        let mut coordinate = values[0].0;
        let mut array_index = None;
        if op == TextureOp::Size {
            let mut size = self.add(
                Expression::ImageQuery {
                    image,
                    query: naga::ImageQuery::Size {
                        level: Some(coordinate),
                    },
                },
                &[],
            );
            let ty = Type::Vector(Scalar::Uint, expr.ty.rows());
            if is_array {
                let layers = self.add(
                    Expression::ImageQuery {
                        image,
                        query: naga::ImageQuery::NumLayers,
                    },
                    &[],
                );
                size = self.compose(ty, vec![size, layers]);
            }
            return Ok(self.convert((size, ty), Scalar::Int));
        }
        if is_array {
            let layer = (
                self.part(coordinate, 2),
                Type::Vector(values[0].1.scalar().unwrap_or(Scalar::Int), 1),
            );
            array_index = Some(self.convert(layer, Scalar::Int));
            coordinate = self.swizzle(coordinate, &[0, 1]);
        }
        let level = match op {
            TextureOp::Fetch => {
                return Ok(self.add(
                    Expression::ImageLoad {
                        image,
                        coordinate,
                        array_index,
                        sample: None,
                        level: Some(values[1].0),
                    },
                    &[],
                ));
            }
            TextureOp::Bias => SampleLevel::Bias(values[1].0),
            TextureOp::Lod => SampleLevel::Exact(values[1].0),
            TextureOp::Grad => SampleLevel::Gradient {
                x: values[1].0,
                y: values[2].0,
            },
            _ => SampleLevel::Auto,
        };
        let gather = None;
        let offset = None;
        let depth_ref = None;
        Ok(self.add(
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge: false,
            },
            &[],
        ))
    }
}
