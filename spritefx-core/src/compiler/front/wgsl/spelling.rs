//! GLSL's types and phrases, as WGSL has them.

use crate::Dimension;
use crate::Scalar;
use crate::compiler::front::glsl::tree::{Sampler, Type};

/// What the GLSL front end says about annotations, and what a WGSL author must read instead.
const PHRASES: [(&str, &str); 8] = [
    (
        "put it after `uniform TYPE NAME;`",
        "put it after a member of a uniform struct",
    ),
    ("a `f32`", "an `f32`"),
    ("a `i32`", "an `i32`"),
    ("a `array", "an `array"),
    ("needs a sampler", "needs a texture"),
    ("choices need an `i32`", "choices need an `i32` or a `u32`"),
    ("combinations of samplers", "combinations of textures"),
    ("the shader expands to", "the shader comes to"),
];

/// The name of a scalar, a vector, a matrix or a texture.
pub fn type_name(ty: Type) -> Option<String> {
    Some(match ty {
        Type::Vector(scalar, rows) => {
            let name = match scalar {
                Scalar::Float => "f32",
                Scalar::Int => "i32",
                Scalar::Uint => "u32",
                Scalar::Bool => "bool",
            };
            match (rows, scalar) {
                (1, _) => name.into(),
                (_, Scalar::Bool) => format!("vec{rows}<bool>"),
                _ => format!("vec{rows}{}", &name[..1]),
            }
        }
        Type::Matrix { columns, rows } => format!("mat{columns}x{rows}f"),
        Type::Sampler(Sampler {
            dimension,
            texel: Scalar::Float,
        }) => {
            let dimension = match dimension {
                Dimension::D2 => "2d",
                Dimension::D2Array => "2d_array",
                Dimension::D3 => "3d",
                Dimension::Cube => "cube",
            };
            format!("texture_{dimension}<f32>")
        }
        _ => return None,
    })
}

/// A type, an array of one, or a function of a position.
fn code_in_wgsl(code: &str) -> Option<String> {
    let plain = |name: &str| type_name(Type::from_name(name)?);
    if let Some((result, name)) = code
        .strip_suffix("(vec2 position)")
        .and_then(|it| it.split_once(' '))
    {
        return Some(format!("fn {name}(position: vec2f) -> {}", plain(result)?));
    }
    match code.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((element, length)) => Some(format!("array<{}, {length}>", plain(element)?)),
        None => plain(code),
    }
}

/// Rewords a message of the GLSL front end.
pub fn in_wgsl(message: &str) -> String {
    let part = |(index, part): (usize, &str)| {
        let is_code = index % 2 == 1;
        let reworded = code_in_wgsl(part).filter(|_| is_code);
        reworded.unwrap_or_else(|| part.into())
    };
    let parts: Vec<String> = message.split('`').enumerate().map(part).collect();
    let replace = |text: String, (glsl, wgsl): &(&str, &str)| text.replace(glsl, wgsl);
    PHRASES.iter().fold(parts.join("`"), replace)
}
