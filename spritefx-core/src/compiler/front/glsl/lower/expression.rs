//! Operators and calls.

use super::construct::construct;
use super::function::{FunctionLowerer, Lowered, Slot};
use super::items::shape;
use crate::Scalar;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Direction, Expr, FunctionId, Native, Op, Statement, Type, UnaryOp,
};
use crate::compiler::ir::{Builder, Shape, Value};
use naga::{BinaryOperator, DerivativeAxis, Expression, RelationalFunction, UnaryOperator};

/// Operands of up to this many nodes cost less to run than to branch round.
const MAX_TRIVIAL_NODES: u32 = 12;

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

impl FunctionLowerer<'_, '_> {
    /// Whether operands that GLSL may skip can run all the same.
    fn can_all_run(&self, exprs: &[Expr]) -> bool {
        let mut budget = MAX_TRIVIAL_NODES;
        self.is_pure || exprs.iter().all(|expr| is_trivial(expr, &mut budget))
    }

    /// Runs an expression of any type, `void` included.
    pub fn run(&mut self, expr: &Expr) -> Lowered<Option<Value>> {
        let operands = &expr.operands[..];
        let value = match expr.op {
            Op::Call(callee) => return self.call(callee, operands),
            Op::Sequence => return self.run(&operands[0]).and_then(|_| self.run(&operands[1])),
            Op::Conditional
                if !matches!(expr.ty, Type::Vector(..)) || !self.can_all_run(&operands[1..]) =>
            {
                return self.conditional(expr);
            }
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or))
                if !self.can_all_run(&operands[1..]) =>
            {
                self.short_circuit(op, operands)?
            }
            Op::Constant(ref words) => self.constant(expr.ty, words),
            Op::Variable(_) | Op::Member(_) | Op::Swizzle(_) | Op::Index => {
                let place = self.place(expr)?;
                self.read(&place)
            }
            Op::Assign(op) => self.assign(op, operands)?,
            Op::Step { op, postfix } => self.step(op, postfix, &operands[0])?,
            Op::Texture(op) => self.texture(op, operands)?,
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

    pub fn values(&mut self, exprs: &[Expr]) -> Lowered<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn assign(&mut self, op: Option<BinaryOp>, operands: &[Expr]) -> Lowered<Value> {
        let place = self.place(&operands[0])?;
        let mut value = self.value(&operands[1])?;
        if let Some(op) = op {
            let old = self.read(&place);
            value = binary(&mut self.builder, op, old, value);
        }
        self.write(&place, value);
        Ok(value)
    }

    fn step(&mut self, op: BinaryOp, postfix: bool, target: &Expr) -> Lowered<Value> {
        let place = self.place(target)?;
        let old = self.read(&place);
        let one = self.builder.number(self.builder.shape(old).scalar, 1.0);
        let new = binary(&mut self.builder, op, old, one);
        self.write(&place, new);
        Ok(if postfix { old } else { new })
    }

    /// An operation that only needs the values of its operands.
    fn operate(&mut self, expr: &Expr, values: Vec<Value>) -> Value {
        let Some(result) = shape(expr.ty) else {
            let ty = self.ty(expr.ty);
            return self.builder.compose(ty, values);
        };
        let builder = &mut self.builder;
        match expr.op {
            Op::Construct => construct(builder, result, &values),
            Op::Conditional => builder.select(values[0], values[1], values[2]),
            Op::Unary(op) => unary(builder, op, values[0]),
            Op::Binary(op) => binary(builder, op, values[0], values[1]),
            Op::Native(function) => native(builder, function, result, &values),
            _ => same(builder, values[0], values[1]),
        }
    }

    /// `out` and `inout` arguments are copied in and out, so that no two pointers alias.
    fn call(&mut self, callee: FunctionId, operands: &[Expr]) -> Lowered<Option<Value>> {
        let program = self.items.program;
        if let (true, [Statement::Return(Some(formula))]) =
            (program[callee].formula, &program[callee].body[..])
        {
            let values = self.values(operands)?.into_iter().map(Slot::Value);
            self.slots
                .extend(program[callee].parameters.iter().copied().zip(values));
            let was_pure = std::mem::replace(&mut self.is_pure, true);
            let value = self.run(formula);
            self.is_pure = was_pure;
            return value;
        }
        let mut arguments = Vec::new();
        let mut copies = Vec::new();
        for (&parameter, operand) in program[callee].parameters.iter().zip(operands) {
            let sampler = operand
                .variable()
                .filter(|_| matches!(operand.ty, Type::Sampler(_)));
            match (
                program.direction(parameter),
                sampler.map(|id| self.slot(id)),
            ) {
                (_, Some(Slot::Texture(image, sampler))) => arguments.extend([image, sampler]),
                (Direction::In, _) => arguments.push(self.value(operand)?),
                (direction, _) => {
                    let place = self.place(operand)?;
                    let first = match direction {
                        Direction::InOut => self.read(&place),
                        _ => self.zero(operand.ty),
                    };
                    let pointer = self.builder.variable(&program[parameter].name, first);
                    arguments.push(pointer);
                    copies.push((place, pointer));
                }
            }
        }
        let result = self.builder.run(self.items.functions[&callee], arguments);
        for (place, pointer) in copies {
            let value = self.builder.load(pointer);
            self.write(&place, value);
        }
        Ok(result)
    }
}

fn unary(builder: &mut Builder<'_>, op: UnaryOp, value: Value) -> Value {
    let shape = builder.shape(value);
    match op {
        UnaryOp::Negate if shape.columns > 1 => {
            let minus_one = builder.number(Scalar::Float, -1.0);
            builder.binary(BinaryOperator::Multiply, value, minus_one)
        }
        UnaryOp::Negate if shape.scalar == Scalar::Uint => {
            let zero = builder.filled(shape, 0.0);
            builder.binary(BinaryOperator::Subtract, zero, value)
        }
        _ => builder.unary(op.into(), value),
    }
}

fn binary(builder: &mut Builder<'_>, op: BinaryOp, left: Value, mut right: Value) -> Value {
    let shapes = [left, right].map(|side| builder.shape(side));
    let shape = Shape {
        scalar: shapes[0].scalar,
        columns: shapes[0].columns.max(shapes[1].columns),
        rows: shapes[0].rows.max(shapes[1].rows),
    };
    let is_float = shape.scalar == Scalar::Float;
    match op {
        BinaryOp::Multiply if is_float => return builder.binary(op.into(), left, right),
        _ if shape.columns > 1 => {
            let each = |index: u8| {
                let [left, right] = [left, right].map(|side| column(builder, side, index));
                binary(builder, op, left, right)
            };
            let columns = (0..shape.columns).map(each).collect();
            return builder.compose_shape(shape, columns);
        }
        // naga's `!=` is false for NaN, and shaders find NaN with `x != x`.
        BinaryOp::NotEqual if is_float => {
            let equal = builder.binary(BinaryOperator::Equal, left, right);
            return builder.unary(UnaryOperator::LogicalNot, equal);
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => right = builder.convert(right, Scalar::Uint),
        _ => {}
    }
    let [left, right] = [left, right].map(|side| builder.spread(side, shape.rows));
    builder.binary(op.into(), left, right)
}

/// A column of a matrix. A scalar or a vector stands for each column.
fn column(builder: &mut Builder<'_>, value: Value, index: u8) -> Value {
    match builder.shape(value).columns {
        1 => value,
        _ => builder.part(value, index.into()),
    }
}

/// `==` on vectors or matrices.
fn same(builder: &mut Builder<'_>, left: Value, right: Value) -> Value {
    let mut all = None;
    for index in 0..builder.shape(left).columns {
        let [left, right] = [left, right].map(|side| column(builder, side, index));
        let argument = builder.binary(BinaryOperator::Equal, left, right);
        let same = builder.add(Expression::Relational {
            fun: RelationalFunction::All,
            argument,
        });
        all = Some(all.map_or(same, |all| {
            builder.binary(BinaryOperator::LogicalAnd, all, same)
        }));
    }
    all.unwrap_or(left)
}

fn native(
    builder: &mut Builder<'_>,
    function: Native,
    result: Shape,
    arguments: &[Value],
) -> Value {
    let argument = arguments[0];
    match function {
        Native::Each(fun) | Native::Whole(fun) => builder.math(fun, arguments),
        Native::Select => builder.select(arguments[2], arguments[1], argument),
        Native::Any => builder.add(Expression::Relational {
            fun: RelationalFunction::Any,
            argument,
        }),
        Native::All => builder.add(Expression::Relational {
            fun: RelationalFunction::All,
            argument,
        }),
        Native::Bitcast => builder.bitcast(argument, result.scalar),
        Native::Derivative(axis) => {
            let ctrl = naga::DerivativeControl::None;
            let slope = builder.add(Expression::Derivative {
                axis,
                ctrl,
                expr: argument,
            });
            // GLSL's y runs up the screen, and wgpu's down.
            match axis {
                DerivativeAxis::Y => builder.unary(UnaryOperator::Negate, slope),
                _ => slope,
            }
        }
    }
}
