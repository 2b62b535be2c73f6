//! The built-in functions: their overloads, and how each is computed.
//!
//! `table` lists them, `texture` works out the texture functions from their names, and `matrix`
//! writes the formulas whose text depends on a size.

mod matrix;
mod table;
mod texture;

use super::tree::{BinaryOp, Native, TextureOp, Type};
use crate::Scalar;

/// How an overload is computed. A formula is one GLSL expression in the arguments `a`, `b`, `c`,
/// `d`, `e`, whose types are `A` to `E`; `T` is the type of the result.
#[derive(Clone, Debug)]
pub enum Body {
    /// For [`Native::Each`], scalar arguments are first spread to the size of the result.
    Native(Native),
    Formula(Formula),
    Compare(BinaryOp),
    Not,
    Texture(TextureOp),
}

#[derive(Clone, Debug)]
pub enum Formula {
    Text(std::borrow::Cow<'static, str>),
    /// Written for the types of the arguments.
    ForTypes(fn(&[Type]) -> String),
}

impl Formula {
    pub fn text(&self, parameters: &[Type]) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::ForTypes(write) => write(parameters),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Overload {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub body: Body,
    /// The index of the `out` parameter, if any.
    pub out: Option<usize>,
    /// The index of the argument that must be constant, if any.
    pub constant: Option<usize>,
}

/// Whether a name is built into GLSL ES 3.00, and so is not free for a user's function.
pub fn is_reserved(name: &str) -> bool {
    table::ES_300.iter().any(|row| row.0 == name) || texture::is_reserved(name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    table::ES_300.iter().map(|row| row.0).chain(texture::NAMES)
}

/// The overloads of a name. Those of a texture function are for the sampler `first`, if it is one.
pub fn overloads(name: &str, first: Option<Type>, strict: bool) -> Vec<Overload> {
    let rows = table::ES_300
        .iter()
        .chain(if strict { &[] } else { table::DESKTOP });
    let mut overloads = texture::overloads(name, first);
    for (_, signatures, body) in rows.filter(|row| row.0 == name) {
        for signature in signatures.split(", ") {
            expand(signature, body, &mut overloads);
        }
    }
    overloads
}

/// Adds an overload for each size that a signature of `table` stands for.
fn expand(signature: &str, body: &Body, overloads: &mut Vec<Overload>) {
    let words: Vec<&str> = signature.split(' ').collect();
    let sizes = if signature.contains('M') {
        2..=4
    } else {
        1..=1
    };
    for (columns, rows) in sizes.flat_map(|columns| (1..=4).map(move |rows| (columns, rows))) {
        let resolve = |word: &&str| {
            let scalar = match word.trim_start_matches('&').as_bytes()[0] {
                b'I' => Scalar::Int,
                b'U' => Scalar::Uint,
                b'B' => Scalar::Bool,
                _ => Scalar::Float,
            };
            match word.trim_start_matches('&') {
                "F" | "I" | "U" | "B" => Some(Type::Vector(scalar, rows)),
                "FV" | "IV" | "UV" | "BV" => (rows > 1).then_some(Type::Vector(scalar, rows)),
                "M" => (rows > 1).then_some(Type::Matrix { columns, rows }),
                "MSquare" => (rows == columns).then_some(Type::Matrix { columns, rows }),
                "MTransposed" => Some(Type::Matrix {
                    columns: rows,
                    rows: columns,
                }),
                "MRow" => Some(Type::Vector(scalar, columns)),
                name => Type::from_name(name),
            }
        };
        let Some(mut parameters) = words.iter().map(resolve).collect::<Option<Vec<Type>>>() else {
            continue;
        };
        let result = parameters.remove(0);
        if overloads.iter().all(|other| other.parameters != parameters) {
            let out = words[1..].iter().position(|word| word.starts_with('&'));
            overloads.push(Overload {
                parameters,
                result,
                body: body.clone(),
                out,
                constant: None,
            });
        }
    }
}
