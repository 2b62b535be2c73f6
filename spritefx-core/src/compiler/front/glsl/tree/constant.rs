//! Evaluates expressions at build time. A value is the bits of its scalars, flattened in order.

use super::{BinaryOp, Expr, FunctionId, Op, Program, Statement, Type, Types, UnaryOp, VariableId};
use crate::Scalar;
use std::sync::Arc;

pub type Words = Arc<[u32]>;

/// The value of an expression, if it is pure and `known` has every variable that it reads.
pub fn evaluate(
    program: &Program,
    expr: &Expr,
    known: &dyn Fn(VariableId) -> Option<Words>,
) -> Option<Words> {
    let values: Vec<Words> = expr
        .operands
        .iter()
        .map(|operand| evaluate(program, operand, known))
        .collect::<Option<_>>()?;
    let operand_type = |index: usize| expr.operands[index].ty;
    let size = program.types.components(expr.ty);
    Some(match &expr.op {
        Op::Constant(words) => words.clone(),
        Op::Variable(id) => known(*id)?,
        Op::Unary(op) => values[0]
            .iter()
            .map(|&word| unary(*op, expr.ty.scalar(), word))
            .collect(),
        Op::Binary(op) if op.is_matrix_product(operand_type(0), operand_type(1)) => {
            product(&values[0], operand_type(0), &values[1], size)
        }
        Op::Binary(op) => {
            let scalar = operand_type(0).scalar()?;
            let part = |side: usize, index: usize| values[side][index % values[side].len()];
            (0..size)
                .map(|index| binary(*op, scalar, part(0, index), part(1, index)))
                .collect()
        }
        Op::Same => [same(&program.types, operand_type(0), &values[0], &values[1]).into()].into(),
        Op::Conditional => values[if values[0][0] != 0 { 1 } else { 2 }].clone(),
        Op::Construct => construct(expr, &values, size),
        Op::Swizzle(pattern) => pattern[..size]
            .iter()
            .map(|&component| values[0][component as usize])
            .collect(),
        Op::Member(index) => values[0]
            [program.types.members(operand_type(0))[*index as usize].first..][..size]
            .into(),
        Op::Index => {
            let index = operand_type(1).scalar()?.decode(values[1][0]) as usize;
            values[0][(index * size).min(values[0].len() - size)..][..size].into()
        }
        Op::Call(id) => program.apply(*id, &values)?,
        Op::Native(native) => native.evaluate(program, expr, &values)?,
        Op::Assign(_) | Op::Step { .. } | Op::Sequence | Op::Texture(_) => return None,
    })
}

impl Program {
    /// The value of a formula function for these arguments.
    pub fn apply(&self, id: FunctionId, arguments: &[Words]) -> Option<Words> {
        let function = &self[id];
        let [Statement::Return(Some(formula))] = &function.body[..] else {
            return None;
        };
        let known = |id| {
            Some(
                arguments[function
                    .parameters
                    .iter()
                    .position(|&parameter| parameter == id)?]
                .clone(),
            )
        };
        if function.formula {
            evaluate(self, formula, &known)
        } else {
            None
        }
    }
}

impl BinaryOp {
    /// Whether this is the `*` of linear algebra.
    pub fn is_matrix_product(self, left: Type, right: Type) -> bool {
        let has_matrix =
            matches!(left, Type::Matrix { .. }) || matches!(right, Type::Matrix { .. });
        self == Self::Multiply && has_matrix && !left.is_scalar() && !right.is_scalar()
    }
}

fn unary(op: UnaryOp, scalar: Option<Scalar>, word: u32) -> u32 {
    match op {
        UnaryOp::Negate if scalar == Some(Scalar::Float) => word ^ (1 << 31),
        UnaryOp::Negate => word.wrapping_neg(),
        UnaryOp::Not => word ^ 1,
        UnaryOp::Complement => !word,
    }
}

fn binary(op: BinaryOp, scalar: Scalar, left: u32, right: u32) -> u32 {
    use BinaryOp::*;
    if op.is_comparison() {
        return op.compare(scalar.decode(left), scalar.decode(right)).into();
    }
    if scalar == Scalar::Float {
        let left = f32::from_bits(left);
        let right = f32::from_bits(right);
        let result = match op {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            _ => left / right,
        };
        return result.to_bits();
    }
    let wide_left = scalar.decode(left) as i64;
    let wide_right = scalar.decode(right) as i64;
    match op {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        // Division by zero gives what WGSL gives at run time.
        Divide => wide_left.checked_div(wide_right).unwrap_or(wide_left) as u32,
        Remainder => wide_left.checked_rem(wide_right).unwrap_or(0) as u32,
        ShiftLeft => left.wrapping_shl(right),
        ShiftRight => (wide_left >> (right % 32)) as u32,
        BitAnd | And => left & right,
        BitOr | Or => left | right,
        _ => left ^ right,
    }
}

fn product(left: &[u32], left_type: Type, right: &[u32], size: usize) -> Words {
    // A vector on the left is a matrix with one row.
    let rows = if let Type::Matrix { rows, .. } = left_type {
        rows as usize
    } else {
        1
    };
    let inner = left.len() / rows;
    let term = |index: usize, k: usize| {
        f32::from_bits(left[k * rows + index % rows])
            * f32::from_bits(right[index / rows * inner + k])
    };
    (0..size)
        .map(|index| (0..inner).map(|k| term(index, k)).sum::<f32>().to_bits())
        .collect()
}

fn same(types: &Types, ty: Type, left: &[u32], right: &[u32]) -> bool {
    if let Some(scalar) = ty.scalar() {
        return left
            .iter()
            .zip(right)
            .all(|(&a, &b)| scalar.decode(a) == scalar.decode(b));
    }
    let mut end = 0;
    types.parts(ty).into_iter().all(|part| {
        let start = end;
        end += types.components(part);
        same(types, part, &left[start..end], &right[start..end])
    })
}

fn convert(word: u32, from: Scalar, to: Scalar) -> u32 {
    match (from, to) {
        (Scalar::Int, Scalar::Uint) | (Scalar::Uint, Scalar::Int) => word,
        _ if from == to => word,
        // A negative float wraps, as it does in the browsers' own constant folding.
        (Scalar::Float, Scalar::Uint) if from.decode(word) < 0.0 => {
            convert(word, from, Scalar::Int)
        }
        (Scalar::Float, Scalar::Int | Scalar::Uint) => to.encode(from.decode(word).trunc()),
        _ => to.encode(from.decode(word)),
    }
}

fn construct(expr: &Expr, values: &[Words], size: usize) -> Words {
    let Some(scalar) = expr.ty.scalar() else {
        return values.concat().into();
    };
    let converted = expr
        .operands
        .iter()
        .zip(values)
        .flat_map(|(operand, words)| {
            words
                .iter()
                .map(move |&word| convert(word, operand.ty.scalar().unwrap_or(scalar), scalar))
        });
    let flat: Vec<u32> = converted.collect();
    let rows = expr.ty.rows() as usize;
    let component = |index: usize| {
        let column = index / rows;
        let row = index % rows;
        match (expr.ty, expr.operands[0].ty) {
            (Type::Matrix { .. }, Type::Matrix { columns, rows })
                if column < columns.into() && row < rows.into() =>
            {
                flat[column * rows as usize + row]
            }
            (Type::Matrix { .. }, Type::Matrix { .. }) => f32::from(column == row).to_bits(),
            (Type::Matrix { .. }, _) if flat.len() == 1 && column != row => 0,
            _ => flat[index % flat.len()],
        }
    };
    (0..size).map(component).collect()
}
