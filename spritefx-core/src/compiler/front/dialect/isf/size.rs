//! The `WIDTH` and `HEIGHT` formulas of ISF passes, such as `floor($WIDTH / 4.0)`.

use crate::compiler::front::glsl::parse::ast::{Expr, ExprKind};
use crate::compiler::front::glsl::parse::parse_expression;
use crate::compiler::front::glsl::preprocess::{Token, TokenKind, tokenize};
use crate::compiler::front::glsl::tree::{BinaryOp, UnaryOp};
use crate::compiler::source::{Errors, Span};
use crate::{Param, SizeOp};
use serde_json::Value;

pub fn formula(value: &Value, params: &[Param]) -> Result<Vec<SizeOp>, String> {
    let text = match value {
        Value::Null => return Ok(Vec::new()),
        Value::String(text) => text.replace('$', ""),
        other => other.to_string(),
    };
    let mut tokens = tokenize(&text, |_| Span::default());
    tokens.push(Token::new(TokenKind::End, "", Span::default()));
    let mut ops = Vec::new();
    let expr = parse_expression(&tokens, &mut Errors::default()).ok();
    expr.and_then(|expr| postfix(&expr, params, &mut ops)).ok_or_else(|| {
        format!("the size {value} is not a formula of numbers, `$WIDTH`, `$HEIGHT`, inputs, + - * /, min, max, pow, sqrt, floor, ceil and round")
    })?;
    Ok(ops)
}

fn postfix(expr: &Expr<'_>, params: &[Param], ops: &mut Vec<SizeOp>) -> Option<()> {
    use SizeOp::*;
    let negate = [Number(-1.0), Multiply];
    let (operands, after): (&[Expr<'_>], Vec<SizeOp>) = match &expr.kind {
        ExprKind::Literal(scalar, word) => (&[], vec![Number(scalar.decode(*word) as f32)]),
        ExprKind::Name("WIDTH") => (&[], vec![Width]),
        ExprKind::Name("HEIGHT") => (&[], vec![Height]),
        ExprKind::Name(name) => (
            &[],
            vec![Param(
                params.iter().position(|param| param.uniform == *name)? as u32,
            )],
        ),
        ExprKind::Unary(UnaryOp::Negate, operand) => (std::slice::from_ref(operand), negate.into()),
        ExprKind::Binary(BinaryOp::Add, operands) => (&**operands, vec![Add]),
        ExprKind::Binary(BinaryOp::Subtract, operands) => (&**operands, vec![Subtract]),
        ExprKind::Binary(BinaryOp::Multiply, operands) => (&**operands, vec![Multiply]),
        ExprKind::Binary(BinaryOp::Divide, operands) => (&**operands, vec![Divide]),
        ExprKind::Call {
            callee, arguments, ..
        } => match (callee.text, arguments.len()) {
            ("min", 2) => (arguments, vec![Min]),
            ("max", 2) => (arguments, vec![Max]),
            ("pow", 2) => (arguments, vec![Pow]),
            ("sqrt", 1) => (arguments, vec![Number(0.5), Pow]),
            ("floor", 1) => (arguments, vec![Floor]),
            ("ceil", 1) => (arguments, [&negate[..], &[Floor], &negate].concat()),
            ("round", 1) => (arguments, vec![Number(0.5), Add, Floor]),
            _ => return None,
        },
        _ => return None,
    };
    operands
        .iter()
        .try_for_each(|operand| postfix(operand, params, ops))?;
    ops.extend(after);
    Some(())
}
