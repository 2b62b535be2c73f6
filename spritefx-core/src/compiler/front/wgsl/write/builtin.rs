//! WGSL's numeric built-in functions, as formulas for [`Body::formula_of`].

use super::body::Body;
use super::expression::COMPONENTS;
use super::writer::Written;
use crate::Scalar;
use crate::compiler::ir::visit::each_operand;
use crate::compiler::ir::{Shape, Value};
use naga::MathFunction::{self, *};

/// The low byte of each component of a `uvec4`.
const PACK_BYTES: &str = "($0.x & 255u | ($0.y & 255u) << 8 | ($0.z & 255u) << 16 | $0.w << 24)";
/// The offset and the count of a run of bits, kept within the word.
const BIT_RANGE: &str = "int(min($o, 32u)), int(min($c, 32u - min($o, 32u)))";

fn unsigned_bytes(word: &str) -> String {
    format!("(uvec4({word}) >> uvec4(0, 8, 16, 24) & 255u)")
}

fn signed_bytes(word: &str) -> String {
    format!("(ivec4({word}) << ivec4(24, 16, 8, 0) >> 24)")
}

/// `each` of the components of `$0`, with a separator.
fn joined(rows: u8, separator: &str, each: impl Fn(String) -> String) -> String {
    let component = |letter| {
        if rows == 1 {
            "$0".into()
        } else {
            format!("$0.{letter}")
        }
    };
    let parts = COMPONENTS[..rows.into()].iter().map(component);
    parts.map(each).collect::<Vec<_>>().join(separator)
}

fn sum(rows: u8) -> String {
    format!("({})", joined(rows, " + ", |part| part))
}

/// The name in GLSL of a function that takes the same arguments there.
fn glsl_name(function: MathFunction) -> String {
    match function {
        Atan2 => "atan".into(),
        Round => "roundEven".into(),
        ReverseBits => "bitfieldReverse".into(),
        Pack4x8snorm => "packSnorm4x8".into(),
        Unpack4x8snorm => "unpackSnorm4x8".into(),
        Pack4x8unorm => "packUnorm4x8".into(),
        Pack2x16snorm => "packSnorm2x16".into(),
        Pack2x16unorm => "packUnorm2x16".into(),
        Pack2x16float => "packHalf2x16".into(),
        Unpack4x8unorm => "unpackUnorm4x8".into(),
        Unpack2x16snorm => "unpackSnorm2x16".into(),
        Unpack2x16unorm => "unpackUnorm2x16".into(),
        Unpack2x16float => "unpackHalf2x16".into(),
        _ => format!("{function:?}").to_lowercase(),
    }
}

/// `first` is the type of the first argument.
fn formula(function: MathFunction, first: Shape, arguments: usize) -> String {
    let Shape { scalar, rows, .. } = first;
    let bit_range =
        |offset: &str, count: &str| BIT_RANGE.replace("$o", offset).replace("$c", count);
    match function {
        Abs if scalar == Scalar::Uint => "$0".into(),
        Saturate => "clamp($0, 0.0, 1.0)".into(),
        Dot if scalar != Scalar::Float => {
            let ty = if scalar == Scalar::Int { "$I" } else { "$U" };
            format!("{ty}: ($0 * $1); {}", sum(rows))
        }
        Dot4U8Packed => format!(
            "uvec4: ({} * {}); {}",
            unsigned_bytes("$0"),
            unsigned_bytes("$1"),
            sum(4)
        ),
        Dot4I8Packed => format!(
            "ivec4: ({} * {}); {}",
            signed_bytes("$0"),
            signed_bytes("$1"),
            sum(4)
        ),
        Modf => "$T($0 - trunc($0), trunc($0))".into(),
        // Both parts are zero where the exponent's bits are.
        Frexp => "$U: floatBitsToUint($0); $T(\
            uintBitsToFloat(($0 & 0x807fffffu | 0x3f000000u) * min($0 >> 23 & 255u, 1u)), \
            $I((($0 >> 23 & 255u) - 126u) * min($0 >> 23 & 255u, 1u)))"
            .into(),
        QuantizeToF16 => {
            let rounded = |part| format!("unpackHalf2x16(packHalf2x16(vec2({part}))).x");
            format!("$T({})", joined(rows, ", ", rounded))
        }
        CountOneBits => "$T(bitCount($0))".into(),
        CountTrailingZeros => "$T(bitCount(~$0 & ($0 - $T(1))))".into(),
        CountLeadingZeros => "$T(31 - findMSB($U($0)))".into(),
        FirstTrailingBit => "$T(findLSB($0))".into(),
        FirstLeadingBit => "$T(findMSB($0))".into(),
        ExtractBits => format!("bitfieldExtract($0, {})", bit_range("$1", "$2")),
        InsertBits => format!("bitfieldInsert($0, $1, {})", bit_range("$2", "$3")),
        Pack4xI8 | Pack4xU8 => format!("uvec4: uvec4($0); {PACK_BYTES}"),
        Pack4xI8Clamp => format!("uvec4: uvec4(clamp($0, -128, 127)); {PACK_BYTES}"),
        Pack4xU8Clamp => format!("uvec4: min($0, 255u); {PACK_BYTES}"),
        Unpack4xI8 => signed_bytes("$0"),
        Unpack4xU8 => unsigned_bytes("$0"),
        _ => {
            let arguments = ["$0", "$1", "$2", "$3"][..arguments].join(", ");
            format!("{}({arguments})", glsl_name(function))
        }
    }
}

impl Body<'_, '_> {
    pub fn math(&mut self, function: MathFunction, value: Value) -> Written<String> {
        let mut arguments = Vec::new();
        each_operand(&self.expressions[value], |&it| arguments.push(it));
        let formula = formula(function, self.shape(arguments[0]), arguments.len());
        self.formula_of(&formula, value, &arguments)
    }
}
