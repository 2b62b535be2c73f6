//! The texture functions. A name is `texture`, then `Proj`, `Lod` or `Grad`, and `Offset` as
//! needed; projections and offsets are formulas over the plain reads.

use super::{Body, Formula, Overload};
use crate::compiler::front::glsl::tree::{Sampler, TextureOp, Type};
use crate::{Dimension, Scalar};

pub const NAMES: [&str; 15] = [
    "texture",
    "textureOffset",
    "textureLod",
    "textureLodOffset",
    "textureGrad",
    "textureGradOffset",
    "textureProj",
    "textureProjOffset",
    "textureProjLod",
    "textureProjLodOffset",
    "textureProjGrad",
    "textureProjGradOffset",
    "texelFetch",
    "texelFetchOffset",
    "textureSize",
];

pub fn is_reserved(name: &str) -> bool {
    NAMES.contains(&name)
}

/// Today's name for a function of GLSL ES 1.00, such as `texture2DLodEXT`.
fn modern_name(name: &str) -> String {
    let rest = ["texture2D", "texture3D", "textureCube"]
        .iter()
        .find_map(|old| name.strip_prefix(old));
    rest.map_or(name.into(), |rest| {
        format!("texture{}", rest.trim_end_matches("EXT"))
    })
}

pub fn overloads(name: &str, first: Option<Type>) -> Vec<Overload> {
    if !name.starts_with("tex") {
        return Vec::new();
    }
    let sampler = match first {
        Some(Type::Sampler(sampler)) => sampler,
        _ => Sampler {
            dimension: Dimension::D2,
            texel: Scalar::Float,
        },
    };
    let shadow = sampler.texel == Scalar::Bool;
    let texel = if shadow {
        Type::FLOAT
    } else {
        Type::Vector(sampler.texel, 4)
    };
    // The axes that a texel has neighbours along, and the components of a position.
    let (axes, size) = match sampler.dimension {
        Dimension::D2 => (2, 2),
        Dimension::D2Array => (2, 3),
        Dimension::D3 | Dimension::Cube => (3, 3),
    };
    let floats = |n: u8| Type::Vector(Scalar::Float, n);
    let ints = |n: u8| Type::Vector(Scalar::Int, n);
    let overload = |result: Type, rest: &[Type], body: Body, constant: Option<usize>| Overload {
        parameters: [&[Type::Sampler(sampler)], rest].concat(),
        result,
        body,
        out: None,
        constant,
    };
    let formula = |text: String| Body::Formula(Formula::Text(text.into()));
    let is_cube = sampler.dimension == Dimension::Cube;
    let size_of_position = size + u8::from(shadow);
    let zeros = ", 0".repeat((size_of_position - axes).into());

    let name = modern_name(name);
    let (base, offset) = name
        .strip_suffix("Offset")
        .map_or((&*name, false), |base| (base, true));
    match base {
        _ if !is_reserved(&name) || (is_cube && offset) => return Vec::new(),
        "textureSize" => {
            return vec![overload(
                ints(if is_cube { 2 } else { size }),
                &[Type::INT],
                Body::Texture(TextureOp::Size),
                None,
            )];
        }
        "texelFetch" if is_cube || shadow => return Vec::new(),
        "texelFetch" if offset => {
            let body = formula(format!("texelFetch(a, b + B(d{zeros}), c)"));
            return vec![overload(
                texel,
                &[ints(size), Type::INT, ints(axes)],
                body,
                Some(3),
            )];
        }
        "texelFetch" => {
            return vec![overload(
                texel,
                &[ints(size), Type::INT],
                Body::Texture(TextureOp::Fetch),
                None,
            )];
        }
        _ => {}
    }

    let projected = base.contains("Proj");
    let positions = match sampler.dimension {
        _ if !projected => size_of_position..=size_of_position,
        Dimension::D2 | Dimension::D3 => size_of_position + 1..=4,
        _ => return Vec::new(),
    };
    let forms: &[(TextureOp, &[Type])] = match base {
        _ if base.ends_with("Lod") => &[(TextureOp::Lod, &[Type::FLOAT])],
        _ if base.ends_with("Grad") => &[(TextureOp::Grad, &[floats(axes); 2])],
        _ => &[(TextureOp::Sample, &[]), (TextureOp::Bias, &[Type::FLOAT])],
    };
    let mut overloads = Vec::new();
    for (position, &(op, extra)) in
        positions.flat_map(|position| forms.iter().map(move |form| (position, form)))
    {
        let mut rest = [&[floats(position)], extra].concat();
        let mut names = ["c", "d", "e"][..extra.len() + usize::from(offset)].to_vec();
        let mut at = if projected {
            format!("vec{size_of_position}(b) / b[{}]", position - 1)
        } else {
            "b".into()
        };
        // The offset comes last, but before a bias.
        let offset_index = offset.then_some(if op == TextureOp::Bias {
            0
        } else {
            extra.len()
        });
        if let Some(index) = offset_index {
            rest.insert(1 + index, ints(axes));
            let offset = names.remove(index);
            let level = if op == TextureOp::Lod { "int(c)" } else { "0" };
            at += &format!(
                " + vec{size_of_position}(vec{axes}({offset}) / vec{axes}(textureSize(a, {level})){zeros})"
            );
        }
        let arguments = [&["a", &at], &names[..]].concat().join(", ");
        let body = if projected || offset {
            formula(format!("{}({arguments})", base.replace("Proj", "")))
        } else {
            Body::Texture(op)
        };
        overloads.push(overload(
            texel,
            &rest,
            body,
            offset_index.map(|index| index + 2),
        ));
    }
    overloads
}
