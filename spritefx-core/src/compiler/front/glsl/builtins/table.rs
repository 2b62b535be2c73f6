//! Every built-in function but the texture functions (GLSL ES 3.00, chapter 8).
//!
//! A signature is the result and then the parameters. `F`, `I`, `U` and `B` are a scalar or vector
//! of float, int, uint and bool, all of one size; with `V`, a vector. `M` is a matrix, and `&`
//! marks an `out` parameter.

use super::{Body, Formula, Native, matrix};
use crate::compiler::front::glsl::tree::BinaryOp;
use naga::DerivativeAxis as Axis;
use naga::MathFunction::{self, *};
use std::borrow::Cow;

type Row = (&'static str, &'static str, Body);

const fn each(function: MathFunction, value: fn(f64, f64, f64) -> f64) -> Body {
    Body::Native(Native::Each(function, value))
}

const fn whole(function: MathFunction, text: &'static str) -> Body {
    Body::Whole(function, Formula::Text(Cow::Borrowed(text)))
}

const fn formula(text: &'static str) -> Body {
    Body::Formula(Formula::Text(Cow::Borrowed(text)))
}

const MIN_MAX: &str = "F F F, F F float, I I I, I I int, U U U, U U uint";
const ORDER: &str = "BV FV FV, BV IV IV, BV UV UV";
const EQUALITY: &str = "BV FV FV, BV IV IV, BV UV UV, BV BV BV";

fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[rustfmt::skip]
pub static ES_300: &[Row] = &[
    ("radians", "F F", each(Radians, |x, _, _| x.to_radians())),
    ("degrees", "F F", each(Degrees, |x, _, _| x.to_degrees())),
    ("sin", "F F", each(Sin, |x, _, _| x.sin())),
    ("cos", "F F", each(Cos, |x, _, _| x.cos())),
    ("tan", "F F", each(Tan, |x, _, _| x.tan())),
    ("asin", "F F", each(Asin, |x, _, _| x.asin())),
    ("acos", "F F", each(Acos, |x, _, _| x.acos())),
    ("atan", "F F", each(Atan, |x, _, _| x.atan())),
    ("atan", "F F F", each(Atan2, |y, x, _| y.atan2(x))),
    ("sinh", "F F", each(Sinh, |x, _, _| x.sinh())),
    ("cosh", "F F", each(Cosh, |x, _, _| x.cosh())),
    ("tanh", "F F", each(Tanh, |x, _, _| x.tanh())),
    ("asinh", "F F", each(Asinh, |x, _, _| x.asinh())),
    ("acosh", "F F", each(Acosh, |x, _, _| x.acosh())),
    ("atanh", "F F", each(Atanh, |x, _, _| x.atanh())),
    ("pow", "F F F", each(Pow, |x, y, _| x.powf(y))),
    ("exp", "F F", each(Exp, |x, _, _| x.exp())),
    ("log", "F F", each(Log, |x, _, _| x.ln())),
    ("exp2", "F F", each(Exp2, |x, _, _| x.exp2())),
    ("log2", "F F", each(Log2, |x, _, _| x.log2())),
    ("sqrt", "F F", each(Sqrt, |x, _, _| x.sqrt())),
    ("inversesqrt", "F F", each(InverseSqrt, |x, _, _| x.sqrt().recip())),
    ("abs", "F F, I I", each(Abs, |x, _, _| x.abs())),
    ("sign", "F F, I I", each(Sign, |x, _, _| f64::from(x > 0.0) - f64::from(x < 0.0))),
    ("floor", "F F", each(Floor, |x, _, _| x.floor())),
    ("trunc", "F F", each(Trunc, |x, _, _| x.trunc())),
    ("round", "F F", each(Round, |x, _, _| x.round_ties_even())),
    ("roundEven", "F F", each(Round, |x, _, _| x.round_ties_even())),
    ("ceil", "F F", each(Ceil, |x, _, _| x.ceil())),
    ("fract", "F F", each(Fract, |x, _, _| x - x.floor())),
    ("mod", "F F F, F F float", formula("a - b * floor(a / b)")),
    ("modf", "F F &F", formula("b = trunc(a), a - b")),
    ("min", MIN_MAX, each(Min, |x, y, _| x.min(y))),
    ("max", MIN_MAX, each(Max, |x, y, _| x.max(y))),
    ("clamp", "F F F F, F F float float, I I I I, I I int int, U U U U, U U uint uint", each(Clamp, |x, low, high| x.max(low).min(high))),
    ("mix", "F F F F, F F F float", each(Mix, |x, y, t| x * (1.0 - t) + y * t)),
    ("mix", "F F F B", Body::Native(Native::Select)),
    ("step", "F F F, F float F", each(Step, |edge, x, _| f64::from(x >= edge))),
    ("smoothstep", "F F F F, F float float F", each(SmoothStep, smoothstep)),
    ("isnan", "bool float", formula("(floatBitsToUint(a) & 0x7fffffffu) > 0x7f800000u")),
    ("isnan", "BV FV", formula("greaterThan(floatBitsToUint(a) & 0x7fffffffu, floatBitsToUint(A(0.0)) + 0x7f800000u)")),
    ("isinf", "bool float", formula("(floatBitsToUint(a) & 0x7fffffffu) == 0x7f800000u")),
    ("isinf", "BV FV", formula("equal(floatBitsToUint(a) & 0x7fffffffu, floatBitsToUint(A(0.0)) + 0x7f800000u)")),
    ("floatBitsToInt", "I F", Body::Native(Native::Bitcast)),
    ("floatBitsToUint", "U F", Body::Native(Native::Bitcast)),
    ("intBitsToFloat", "F I", Body::Native(Native::Bitcast)),
    ("uintBitsToFloat", "F U", Body::Native(Native::Bitcast)),
    ("packSnorm2x16", "uint vec2", whole(Pack2x16snorm,
        "uint(int(round(clamp(a.x, -1.0, 1.0) * 32767.0))) & 0xffffu | uint(int(round(clamp(a.y, -1.0, 1.0) * 32767.0))) << 16")),
    ("unpackSnorm2x16", "vec2 uint", whole(Unpack2x16snorm, "max(vec2(ivec2(a << 16, a) >> 16) / 32767.0, -1.0)")),
    ("packUnorm2x16", "uint vec2", whole(Pack2x16unorm,
        "uint(round(clamp(a.x, 0.0, 1.0) * 65535.0)) | uint(round(clamp(a.y, 0.0, 1.0) * 65535.0)) << 16")),
    ("unpackUnorm2x16", "vec2 uint", whole(Unpack2x16unorm, "vec2(a & 0xffffu, a >> 16) / 65535.0")),
    ("packHalf2x16", "uint vec2", Body::Native(Native::PackHalf)),
    ("unpackHalf2x16", "vec2 uint", Body::Native(Native::UnpackHalf)),
    ("length", "float float", formula("abs(a)")),
    ("length", "float FV", whole(Length, "sqrt(dot(a, a))")),
    ("distance", "float F F", whole(Distance, "length(a - b)")),
    ("dot", "float F F", Body::Whole(Dot, Formula::ForTypes(matrix::dot))),
    ("cross", "vec3 vec3 vec3", whole(Cross, "a.yzx * b.zxy - b.yzx * a.zxy")),
    ("normalize", "float float", formula("sign(a)")),
    ("normalize", "FV FV", whole(Normalize, "a / length(a)")),
    ("faceforward", "F F F F", whole(FaceForward, "dot(c, b) < 0.0 ? a : -a")),
    ("reflect", "F F F", whole(Reflect, "a - 2.0 * dot(b, a) * b")),
    ("refract", "F F F float", whole(Refract,
        "c * c * (1.0 - dot(b, a) * dot(b, a)) > 1.0 ? T(0.0) \
         : c * a - (c * dot(b, a) + sqrt(1.0 - c * c * (1.0 - dot(b, a) * dot(b, a)))) * b")),
    ("matrixCompMult", "M M M", Body::Formula(Formula::ForTypes(matrix::component_product))),
    ("outerProduct", "M FV MRow", Body::Formula(Formula::ForTypes(matrix::outer_product))),
    ("transpose", "MTransposed M", Body::Whole(Transpose, Formula::ForTypes(matrix::transpose))),
    ("determinant", "float MSquare", Body::Whole(Determinant, Formula::ForTypes(matrix::determinant))),
    ("inverse", "MSquare MSquare", Body::Formula(Formula::ForTypes(matrix::inverse))),
    ("lessThan", ORDER, Body::Compare(BinaryOp::Less)),
    ("lessThanEqual", ORDER, Body::Compare(BinaryOp::LessEqual)),
    ("greaterThan", ORDER, Body::Compare(BinaryOp::Greater)),
    ("greaterThanEqual", ORDER, Body::Compare(BinaryOp::GreaterEqual)),
    ("equal", EQUALITY, Body::Compare(BinaryOp::Equal)),
    ("notEqual", EQUALITY, Body::Compare(BinaryOp::NotEqual)),
    ("any", "bool BV", Body::Native(Native::Any)),
    ("all", "bool BV", Body::Native(Native::All)),
    ("not", "BV BV", Body::Not),
    ("dFdx", "F F", Body::Native(Native::Derivative(Axis::X))),
    ("dFdy", "F F", Body::Native(Native::Derivative(Axis::Y))),
    ("fwidth", "F F", Body::Native(Native::Derivative(Axis::Width))),
];

/// Later additions, for the lenient language.
#[rustfmt::skip]
pub static DESKTOP: &[Row] = &[
    ("fma", "F F F F", formula("a * b + c")),
    ("ldexp", "F F I", formula("a * exp2(T(b))")),
    ("mix", "I I I B, U U U B, B B B B", Body::Native(Native::Select)),
    ("dFdxFine", "F F", formula("dFdx(a)")),
    ("dFdxCoarse", "F F", formula("dFdx(a)")),
    ("dFdyFine", "F F", formula("dFdy(a)")),
    ("dFdyCoarse", "F F", formula("dFdy(a)")),
    ("bitCount", "I I", each(CountOneBits, |x, _, _| (x as i64 as u32).count_ones().into())),
    ("bitCount", "I U", formula("bitCount(T(a))")),
    ("bitfieldReverse", "I I, U U", each(ReverseBits, |x, _, _| (x as i64 as u32).reverse_bits().into())),
    ("bitfieldExtract", "I I int int, U U int int", formula("c == 0 ? T(0) : a << (32 - b - c) >> (32 - c)")),
    ("bitfieldInsert", "I I I int int, U U U int int",
        formula("d == 0 ? a : a ^ (a ^ b << c) & T(0xffffffffu >> (32 - d) << c)")),
    ("findLSB", "I I, I U", formula("(bitCount((a & -a) - A(1)) + 1) % 33 - 1")),
    ("packUnorm4x8", "uint vec4", formula("packUnorm2x16(round(clamp(a.xz, 0.0, 1.0) * 255.0) / 65535.0) \
        | packUnorm2x16(round(clamp(a.yw, 0.0, 1.0) * 255.0) / 65535.0) << 8")),
    ("unpackUnorm4x8", "vec4 uint", formula("vec4(uvec4(a) >> uvec4(0, 8, 16, 24) & 255u) / 255.0")),
];
