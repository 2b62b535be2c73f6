//! Evaluates GLSL's constant expressions. A value is the bits of its scalars, flattened in order.

use super::nodes::{Expr, FunctionId, Native, Op, Program, Statement, VariableId};
use super::types::{Type, Types};
use crate::compiler::ir::Words;
use crate::compiler::ir::evaluate::{Operand, binary, convert, math, unary};

/// The value of an expression, if it is pure and `known` has every variable that it reads.
pub fn evaluate(
    program: &Program,
    expr: &Expr,
    known: &dyn Fn(VariableId) -> Option<Words>,
) -> Option<Words> {
    let values = expr
        .operands
        .iter()
        .map(|operand| evaluate(program, operand, known));
    let values: Vec<Words> = values.collect::<Option<_>>()?;
    let operand_type = |index: usize| expr.operands[index].ty;
    let operand = |index: usize| {
        Some(Operand {
            scalar: operand_type(index).scalar()?,
            columns: operand_type(index).shape().0,
            words: &values[index],
        })
    };
    let size = program.types.components(expr.ty);
    Some(match expr.op {
        Op::Constant(ref words) => words.clone(),
        Op::Variable(id) => known(id)?,
        Op::Unary(op) => unary(op.into(), operand(0)?),
        Op::Binary(op) => binary(op.into(), operand(0)?, operand(1)?),
        Op::Same => [same(&program.types, operand_type(0), &values[0], &values[1]).into()].into(),
        Op::Conditional => values[if values[0][0] != 0 { 1 } else { 2 }].clone(),
        Op::Construct => construct(expr, &values, size),
        Op::Swizzle(pattern) => pattern[..size]
            .iter()
            .map(|&component| values[0][component as usize])
            .collect(),
        Op::Member(index) => {
            let first = program.types.members(operand_type(0))[index as usize].first;
            values[0][first..][..size].into()
        }
        Op::Index => {
            let index = operand_type(1).scalar()?.decode(values[1][0]) as usize;
            values[0][(index * size).min(values[0].len() - size)..][..size].into()
        }
        Op::Call(id) => apply(program, id, &values)?,
        Op::Native(Native::Each(function) | Native::Whole(function)) => {
            let arguments: Vec<_> = (0..values.len()).map(operand).collect::<Option<_>>()?;
            math(function, &arguments)?
        }
        Op::Native(Native::Any) => [values[0].contains(&1).into()].into(),
        Op::Native(Native::All) => [(!values[0].contains(&0)).into()].into(),
        Op::Native(Native::Select) => (0..size)
            .map(|index| values[values[2][index] as usize][index])
            .collect(),
        Op::Native(Native::Bitcast) => values[0].clone(),
        Op::Native(Native::Derivative(_)) => vec![0; size].into(),
        Op::Assign(_) | Op::Step { .. } | Op::Sequence | Op::Texture(_) => return None,
    })
}

/// The value of a formula function for these arguments.
fn apply(program: &Program, id: FunctionId, arguments: &[Words]) -> Option<Words> {
    let function = &program[id];
    let (true, [Statement::Return(Some(formula))]) = (function.formula, &function.body[..]) else {
        return None;
    };
    let known = |id| {
        let index = function
            .parameters
            .iter()
            .position(|&parameter| parameter == id)?;
        Some(arguments[index].clone())
    };
    evaluate(program, formula, &known)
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
