//! What operators and integers mean, which `#if` and the parser agree on.

use crate::Scalar;
use crate::compiler::front::glsl::tree::BinaryOp;

/// A binary operator and its precedence; higher binds tighter.
pub fn binary_operator(text: &str) -> Option<(BinaryOp, u8)> {
    use BinaryOp::*;
    Some(match text.as_bytes() {
        b"||" => (Or, 1),
        b"^^" => (Xor, 2),
        b"&&" => (And, 3),
        b"|" => (BitOr, 4),
        b"^" => (BitXor, 5),
        b"&" => (BitAnd, 6),
        b"==" => (Equal, 7),
        b"!=" => (NotEqual, 7),
        b"<" => (Less, 8),
        b">" => (Greater, 8),
        b"<=" => (LessEqual, 8),
        b">=" => (GreaterEqual, 8),
        b"<<" => (ShiftLeft, 9),
        b">>" => (ShiftRight, 9),
        b"+" => (Add, 10),
        b"-" => (Subtract, 10),
        b"*" => (Multiply, 11),
        b"/" => (Divide, 11),
        b"%" => (Remainder, 11),
        _ => return None,
    })
}

/// The type and value of a decimal, octal or hexadecimal literal.
pub fn integer_literal(text: &str) -> Option<(Scalar, u64)> {
    let (scalar, digits) = text
        .strip_suffix(['u', 'U'])
        .map_or((Scalar::Int, text), |digits| (Scalar::Uint, digits));
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', _, ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    Some((scalar, value.ok()?))
}
