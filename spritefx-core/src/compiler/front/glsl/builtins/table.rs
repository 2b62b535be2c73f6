//! Every built-in function but the texture functions (GLSL ES 3.00, chapter 8).
//!
//! A signature is the result and then the parameters. `F`, `I`, `U` and `B` are a scalar or vector
//! of float, int, uint and bool, all of one size; with `V`, a vector. `M` is a matrix, and `&`
//! marks an `out` parameter.

use super::{Body, Formula, matrix};
use crate::compiler::front::glsl::tree::{BinaryOp, Native};
use naga::DerivativeAxis as Axis;
use naga::MathFunction::{self, *};
use std::borrow::Cow;

type Row = (&'static str, &'static str, Body);

const fn each(function: MathFunction) -> Body {
    Body::Native(Native::Each(function))
}

const fn whole(function: MathFunction) -> Body {
    Body::Native(Native::Whole(function))
}

const fn formula(text: &'static str) -> Body {
    Body::Formula(Formula::Text(Cow::Borrowed(text)))
}

const MIN_MAX: &str = "F F F, F F float, I I I, I I int, U U U, U U uint";
const ORDER: &str = "BV FV FV, BV IV IV, BV UV UV";
const EQUALITY: &str = "BV FV FV, BV IV IV, BV UV UV, BV BV BV";

#[rustfmt::skip]
pub static ES_300: &[Row] = &[
    ("radians", "F F", each(Radians)),
    ("degrees", "F F", each(Degrees)),
    ("sin", "F F", each(Sin)),
    ("cos", "F F", each(Cos)),
    ("tan", "F F", each(Tan)),
    ("asin", "F F", each(Asin)),
    ("acos", "F F", each(Acos)),
    ("atan", "F F", each(Atan)),
    ("atan", "F F F", each(Atan2)),
    ("sinh", "F F", each(Sinh)),
    ("cosh", "F F", each(Cosh)),
    ("tanh", "F F", each(Tanh)),
    ("asinh", "F F", each(Asinh)),
    ("acosh", "F F", each(Acosh)),
    ("atanh", "F F", each(Atanh)),
    ("pow", "F F F", each(Pow)),
    ("exp", "F F", each(Exp)),
    ("log", "F F", each(Log)),
    ("exp2", "F F", each(Exp2)),
    ("log2", "F F", each(Log2)),
    ("sqrt", "F F", each(Sqrt)),
    ("inversesqrt", "F F", each(InverseSqrt)),
    ("abs", "F F, I I", each(Abs)),
    ("sign", "F F, I I", each(Sign)),
    ("floor", "F F", each(Floor)),
    ("trunc", "F F", each(Trunc)),
    ("round", "F F", each(Round)),
    ("roundEven", "F F", each(Round)),
    ("ceil", "F F", each(Ceil)),
    ("fract", "F F", each(Fract)),
    ("mod", "F F F, F F float", formula("a - b * floor(a / b)")),
    ("modf", "F F &F", formula("b = trunc(a), a - b")),
    ("min", MIN_MAX, each(Min)),
    ("max", MIN_MAX, each(Max)),
    ("clamp", "F F F F, F F float float, I I I I, I I int int, U U U U, U U uint uint", each(Clamp)),
    ("mix", "F F F F, F F F float", each(Mix)),
    ("mix", "F F F B", Body::Native(Native::Select)),
    ("step", "F F F, F float F", each(Step)),
    ("smoothstep", "F F F F, F float float F", each(SmoothStep)),
    ("isnan", "bool float", formula("(floatBitsToUint(a) & 0x7fffffffu) > 0x7f800000u")),
    ("isnan", "BV FV", formula("greaterThan(floatBitsToUint(a) & 0x7fffffffu, floatBitsToUint(A(0.0)) + 0x7f800000u)")),
    ("isinf", "bool float", formula("(floatBitsToUint(a) & 0x7fffffffu) == 0x7f800000u")),
    ("isinf", "BV FV", formula("equal(floatBitsToUint(a) & 0x7fffffffu, floatBitsToUint(A(0.0)) + 0x7f800000u)")),
    ("floatBitsToInt", "I F", Body::Native(Native::Bitcast)),
    ("floatBitsToUint", "U F", Body::Native(Native::Bitcast)),
    ("intBitsToFloat", "F I", Body::Native(Native::Bitcast)),
    ("uintBitsToFloat", "F U", Body::Native(Native::Bitcast)),
    ("packSnorm2x16", "uint vec2", whole(Pack2x16snorm)),
    ("unpackSnorm2x16", "vec2 uint", whole(Unpack2x16snorm)),
    ("packUnorm2x16", "uint vec2", whole(Pack2x16unorm)),
    ("unpackUnorm2x16", "vec2 uint", whole(Unpack2x16unorm)),
    ("packHalf2x16", "uint vec2", whole(Pack2x16float)),
    ("unpackHalf2x16", "vec2 uint", whole(Unpack2x16float)),
    ("length", "float float", formula("abs(a)")),
    ("length", "float FV", whole(Length)),
    ("distance", "float float float", formula("abs(a - b)")),
    ("distance", "float FV FV", whole(Distance)),
    ("dot", "float float float", formula("a * b")),
    ("dot", "float FV FV", whole(Dot)),
    ("cross", "vec3 vec3 vec3", whole(Cross)),
    ("normalize", "float float", formula("sign(a)")),
    ("normalize", "FV FV", whole(Normalize)),
    ("faceforward", "float float float float", formula("c * b < 0.0 ? a : -a")),
    ("faceforward", "FV FV FV FV", whole(FaceForward)),
    ("reflect", "float float float", formula("a - 2.0 * b * a * b")),
    ("reflect", "FV FV FV", whole(Reflect)),
    ("refract", "float float float float", formula("refract(vec2(a, 0.0), vec2(b, 0.0), c).x")),
    ("refract", "FV FV FV float", whole(Refract)),
    ("matrixCompMult", "M M M", Body::Formula(Formula::ForTypes(matrix::component_product))),
    ("outerProduct", "M FV MRow", Body::Formula(Formula::ForTypes(matrix::outer_product))),
    ("transpose", "MTransposed M", whole(Transpose)),
    ("determinant", "float MSquare", whole(Determinant)),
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
    ("fwidthFine", "F F", formula("fwidth(a)")),
    ("fwidthCoarse", "F F", formula("fwidth(a)")),
    ("frexp", "F F &I", formula("b = B(abs(sign(a))) * ((floatBitsToInt(a) >> 23 & 255) - 126), \
        a * exp2(T(-b / 2)) * exp2(T(b / 2 - b))")),
    ("uaddCarry", "U U U &U", formula("c = (a & b | (a | b) & ~(a + b)) >> 31, a + b")),
    ("usubBorrow", "U U U &U", formula("c = (~a & b | ~(a ^ b) & a - b) >> 31, a - b")),
    ("findMSB", "I U", formula("31 - bitCount(~bitfieldReverse(a) & bitfieldReverse(a) - 1u)")),
    ("findMSB", "I I", formula("31 - bitCount(~bitfieldReverse(a ^ a >> 31) & bitfieldReverse(a ^ a >> 31) - 1)")),
    ("bitCount", "I I", each(CountOneBits)),
    ("bitCount", "I U", formula("bitCount(T(a))")),
    ("bitfieldReverse", "I I, U U", each(ReverseBits)),
    ("bitfieldExtract", "I I int int, U U int int", formula("c == 0 ? T(0) : a << (32 - b - c) >> (32 - c)")),
    ("bitfieldInsert", "I I I int int, U U U int int",
        formula("d == 0 ? a : a ^ (a ^ b << c) & T(0xffffffffu >> (32 - d) << c)")),
    ("findLSB", "I I, I U", formula("(bitCount((a & -a) - A(1)) + 1) % 33 - 1")),
    ("packUnorm4x8", "uint vec4", formula("packUnorm2x16(round(clamp(a.xz, 0.0, 1.0) * 255.0) / 65535.0) \
        | packUnorm2x16(round(clamp(a.yw, 0.0, 1.0) * 255.0) / 65535.0) << 8")),
    ("packSnorm4x8", "uint vec4", formula("packUnorm4x8(mod(round(clamp(a, -1.0, 1.0) * 127.0), 256.0) / 255.0)")),
    ("unpackSnorm4x8", "vec4 uint", formula("max(vec4(ivec4(a) << ivec4(24, 16, 8, 0) >> 24) / 127.0, -1.0)")),
    ("unpackUnorm4x8", "vec4 uint", formula("vec4(uvec4(a) >> uvec4(0, 8, 16, 24) & 255u) / 255.0")),
];
