//! Formulas for the size of a buffer, such as ISF's `floor($WIDTH / 4.0)`.
//!
//! Hosts give them to a calculator, not to GLSL: every number is real, and `^` is a power. What
//! [`SizeOp`] lacks is written in terms of what it has.

use crate::Param;
use crate::SizeOp::{self, Add, Divide, Floor, Max, Min, Multiply, Number, Pow, Subtract};
use crate::compiler::front::glsl::preprocess::{Token, TokenKind, binary_operator, tokenize};
use crate::compiler::front::glsl::tree::BinaryOp;
use crate::compiler::source::{Span, limits};
use serde_json::Value;

/// The longest formula. Some functions repeat an operand, so nesting them multiplies the length.
const MAX_OPS: usize = 4096;

/// The decimal places that an `f32` can hold as a whole number.
const EXACT_PLACES: i32 = 7;

const FORM: &str = "\
    numbers, `$WIDTH`, `$HEIGHT`, inputs, + - * / % ^, comparisons, `?:`, abs, avg, ceil, clamp, \
    cos, exp, floor, frac, hypot, if, log, log2, log10, max, min, mod, pow, round, sign, sin, \
    sqrt, sum, tan and trunc";

/// A value in postfix order.
type Ops = Vec<SizeOp>;

/// The formula in an ISF pass's `WIDTH` or `HEIGHT`; empty if there is none.
pub fn formula(value: &Value, params: &[Param]) -> Result<Ops, String> {
    let text = match value {
        Value::Null => return Ok(Vec::new()),
        Value::String(text) => text.replace('$', "").replace("**", "^"),
        other => other.to_string(),
    };
    let tokens = tokenize(&text, |_| Span::default());
    let mut parser = Parser {
        tokens: &tokens,
        params,
        depth: 0,
    };
    let ops = parser.conditional().filter(|_| parser.tokens.is_empty());
    ops.ok_or_else(|| format!("the size {value} is not a short formula of {FORM}"))
}

/// A decimal as a quotient, so that `100 * 0.02` is not just under 2, as it would be with an `f32`.
pub fn number(value: f64) -> Ops {
    let rounded = value as f32;
    if f64::from(rounded) != value {
        for scale in (1..=EXACT_PLACES).map(|places| 10_f64.powi(places)) {
            let digits = (value * scale).round() as f32;
            if f64::from(digits) / scale == value {
                return vec![Number(digits), Number(scale as f32), Divide];
            }
        }
    }
    vec![Number(rounded.clamp(f32::MIN, f32::MAX))]
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    params: &'a [Param],
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let found = self.tokens.first().is_some_and(|token| token.text == text);
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    /// Runs `parse` one level deeper, within the limits.
    fn nested(&mut self, parse: fn(&mut Self) -> Option<Ops>) -> Option<Ops> {
        if self.depth == limits::NESTING {
            return None;
        }
        self.depth += 1;
        let ops = parse(self);
        self.depth -= 1;
        ops.and_then(short)
    }

    fn conditional(&mut self) -> Option<Ops> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let accept = self.nested(Self::conditional)?;
        self.expect(":")?;
        let reject = self.nested(Self::conditional)?;
        short(select(&condition, &accept, &reject))
    }

    fn binary(&mut self, least: u8) -> Option<Ops> {
        let mut left = self.nested(Self::unary)?;
        while let Some((token, rest)) = self.tokens.split_first()
            && let Some((op, precedence)) = binary_operator(token.text)
            && precedence >= least
        {
            self.tokens = rest;
            let right = self.binary(precedence + 1)?;
            left = short(operator(op, &left, &right)?)?;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Ops> {
        if self.eat("-") {
            return Some(negate(&self.nested(Self::unary)?));
        }
        if self.eat("+") {
            return self.nested(Self::unary);
        }
        let base = self.primary()?;
        if self.eat("^") {
            return Some(apply(Pow, &base, &self.nested(Self::unary)?));
        }
        Some(base)
    }

    fn primary(&mut self) -> Option<Ops> {
        let token = self.tokens.split_off_first()?;
        match (token.kind, token.text) {
            (TokenKind::Number, text) => text.trim_end_matches(['f', 'F']).parse().ok().map(number),
            (TokenKind::Word, name) if self.eat("(") => {
                let mut arguments = vec![self.conditional()?];
                while self.eat(",") {
                    arguments.push(self.conditional()?);
                }
                self.expect(")")?;
                function(&name.to_ascii_lowercase(), &arguments)
            }
            (TokenKind::Word, "WIDTH") => Some(vec![SizeOp::Width]),
            (TokenKind::Word, "HEIGHT") => Some(vec![SizeOp::Height]),
            (TokenKind::Word, name) => {
                let index = self.params.iter().position(|param| param.uniform == name);
                let input = index.map(|index| vec![SizeOp::Param(index as u32)]);
                input.or_else(|| (name == "pi").then(|| number(std::f64::consts::PI)))
            }
            (_, "(") => {
                let inner = self.conditional()?;
                self.expect(")").map(|()| inner)
            }
            _ => None,
        }
    }
}

fn short(ops: Ops) -> Option<Ops> {
    (ops.len() <= MAX_OPS).then_some(ops)
}

fn operator(op: BinaryOp, a: &[SizeOp], b: &[SizeOp]) -> Option<Ops> {
    Some(match op {
        BinaryOp::Add => apply(Add, a, b),
        BinaryOp::Subtract => apply(Subtract, a, b),
        BinaryOp::Multiply => apply(Multiply, a, b),
        BinaryOp::Divide => apply(Divide, a, b),
        BinaryOp::Remainder => remainder(a, b),
        BinaryOp::Greater => is_positive(&apply(Subtract, a, b)),
        BinaryOp::NotEqual => is_true(&apply(Subtract, a, b)),
        BinaryOp::Less => operator(BinaryOp::Greater, b, a)?,
        BinaryOp::LessEqual => not(&operator(BinaryOp::Greater, a, b)?),
        BinaryOp::GreaterEqual => not(&operator(BinaryOp::Greater, b, a)?),
        BinaryOp::Equal => not(&operator(BinaryOp::NotEqual, a, b)?),
        BinaryOp::And => apply(Min, &is_true(a), &is_true(b)),
        BinaryOp::Or => apply(Max, &is_true(a), &is_true(b)),
        _ => return None,
    })
}

fn function(name: &str, arguments: &[Ops]) -> Option<Ops> {
    let fold = |op: SizeOp| [arguments.concat(), vec![op; arguments.len() - 1]].concat();
    let square = |a: &[SizeOp]| apply(Pow, a, &[Number(2.0)]);
    let root = |a: &[SizeOp]| apply(Pow, a, &[Number(0.5)]);
    let log2 = |a: &[SizeOp]| [a, &[SizeOp::Log2]].concat();
    let logarithm = |a: &[SizeOp], base: f64| apply(Divide, &log2(a), &log2(&number(base)));
    let sin = |a: &[SizeOp]| [a, &[SizeOp::Sin]].concat();
    let cos = |a: &[SizeOp]| sin(&apply(Add, a, &number(std::f64::consts::FRAC_PI_2)));
    Some(match (name, arguments) {
        ("min", _) => fold(Min),
        ("max", _) => fold(Max),
        ("sum", _) => fold(Add),
        ("avg" | "average", _) => apply(Divide, &fold(Add), &[Number(arguments.len() as f32)]),
        ("abs", [a]) => abs(a),
        ("floor", [a]) => floor(a),
        ("ceil", [a]) => ceil(a),
        ("round", [a]) => floor(&apply(Add, a, &[Number(0.5)])),
        ("trunc", [a]) => trunc(a),
        ("frac" | "fract", [a]) => remainder(a, &[Number(1.0)]),
        ("sign" | "sgn", [a]) => apply(Subtract, &is_positive(a), &is_positive(&negate(a))),
        ("sqrt", [a]) => root(a),
        ("exp", [a]) => apply(Pow, &number(std::f64::consts::E), a),
        ("log2", [a]) => log2(a),
        ("log" | "ln", [a]) => logarithm(a, std::f64::consts::E),
        ("log10", [a]) => logarithm(a, 10.0),
        ("sin", [a]) => sin(a),
        ("cos", [a]) => cos(a),
        ("tan", [a]) => apply(Divide, &sin(a), &cos(a)),
        ("pow", [a, b]) => apply(Pow, a, b),
        ("mod", [a, b]) => remainder(a, b),
        ("hypot", [a, b]) => root(&apply(Add, &square(a), &square(b))),
        // Hosts differ on where the value goes among its bounds. The median suits every order.
        ("clamp", [a, b, c]) => apply(Max, &apply(Min, a, b), &apply(Min, &apply(Max, a, b), c)),
        ("if", [condition, accept, reject]) => select(condition, accept, reject),
        _ => return None,
    })
}

fn apply(op: SizeOp, a: &[SizeOp], b: &[SizeOp]) -> Ops {
    [a, b, &[op]].concat()
}

fn negate(a: &[SizeOp]) -> Ops {
    apply(Multiply, a, &[Number(-1.0)])
}

fn abs(a: &[SizeOp]) -> Ops {
    apply(Max, a, &negate(a))
}

fn floor(a: &[SizeOp]) -> Ops {
    [a, &[Floor]].concat()
}

fn ceil(a: &[SizeOp]) -> Ops {
    negate(&floor(&negate(a)))
}

fn trunc(a: &[SizeOp]) -> Ops {
    apply(Max, &floor(a), &apply(Min, &ceil(a), &[Number(0.0)]))
}

/// With the sign of `a`, as in C.
fn remainder(a: &[SizeOp], b: &[SizeOp]) -> Ops {
    apply(
        Subtract,
        a,
        &apply(Multiply, b, &trunc(&apply(Divide, a, b))),
    )
}

/// 1 or 0, as are the next two.
fn is_positive(a: &[SizeOp]) -> Ops {
    apply(Min, &apply(Max, &ceil(a), &[Number(0.0)]), &[Number(1.0)])
}

fn is_true(a: &[SizeOp]) -> Ops {
    is_positive(&abs(a))
}

fn not(truth: &[SizeOp]) -> Ops {
    apply(Subtract, &[Number(1.0)], truth)
}

fn select(condition: &[SizeOp], accept: &[SizeOp], reject: &[SizeOp]) -> Ops {
    // The arm that is not taken may divide by zero, and zero times infinity is not zero.
    let weighted = |weight: &[SizeOp], arm: &[SizeOp]| {
        let finite = apply(
            Max,
            &apply(Min, arm, &[Number(f32::MAX)]),
            &[Number(f32::MIN)],
        );
        apply(Multiply, weight, &finite)
    };
    let truth = is_true(condition);
    apply(
        Add,
        &weighted(&truth, accept),
        &weighted(&not(&truth), reject),
    )
}
