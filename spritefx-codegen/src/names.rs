//! The identifiers and types of generated code, and text that is safe in its docs.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use spritefx_core::{Param, Scalar};
use std::collections::HashSet;

/// Names that cannot be raw identifiers, or that would hide a trait's method.
const TAKEN: [&str; 9] = [
    "self", "super", "crate", "default", "clone", "lerp", "eq", "ne", "into",
];

/// A field or a getter: `r#type` for a keyword, `self_` where that is not enough.
pub fn value(name: &str) -> Ident {
    match syn::parse_str::<Ident>(name) {
        _ if TAKEN.contains(&name) => format_ident!("{name}_"),
        Ok(ident) if name != "gen" => ident,
        _ => Ident::new_raw(name, Span::call_site()),
    }
}

/// The field for a [`Param::stage`]: `hurt_flash` for `hurt.flash`.
pub fn stage(name: &str) -> Ident {
    value(&name.replace('.', "_"))
}

pub fn variant(name: &str) -> Ident {
    let name = name.to_upper_camel_case();
    if name == "Self" {
        format_ident!("Self_")
    } else {
        format_ident!("{name}")
    }
}

/// `HitFlashParams` from `Hit`, `flash` and `Params`.
pub fn type_name(effect: &Ident, stage: &str, suffix: &str) -> Ident {
    format_ident!(
        "{effect}{}{}",
        stage.to_upper_camel_case(),
        suffix.to_upper_camel_case()
    )
}

pub fn scalar_type(scalar: Scalar) -> TokenStream {
    match scalar {
        Scalar::Float => quote!(f32),
        Scalar::Int => quote!(i32),
        Scalar::Uint => quote!(u32),
        Scalar::Bool => quote!(bool),
    }
}

pub fn array_of(element: TokenStream, length: Option<u32>) -> TokenStream {
    length
        .map(proc_macro2::Literal::u32_unsuffixed)
        .map_or(element.clone(), |length| quote!([#element; #length]))
}

/// The type in which a program gets and sets a parameter.
pub fn value_type(effect: &Ident, param: &Param) -> TokenStream {
    if !param.choices.is_empty() {
        let name = type_name(effect, &param.stage, &param.name);
        return quote!(#name);
    }
    array_lengths(param)
        .into_iter()
        .fold(scalar_type(param.ty.scalar), array_of)
}

/// The arrays that a value's scalars are nested in, from the innermost.
pub fn array_lengths(param: &Param) -> [Option<u32>; 3] {
    [
        Some(param.ty.rows).filter(|&rows| rows > 1),
        Some(param.ty.columns).filter(|&columns| columns > 1),
        param.ty.length,
    ]
}

/// A user's text as Markdown that shows exactly that text: no code block, link or tag.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ if c.is_control() || c.is_whitespace() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect::<String>().trim().into()
}

/// Fails on the first name that two generated items would share.
pub fn distinct(names: impl IntoIterator<Item = Ident>, span: Span) -> syn::Result<()> {
    let mut seen = HashSet::new();
    match names
        .into_iter()
        .find(|name| !seen.insert(name.to_string()))
    {
        Some(name) => Err(syn::Error::new(
            span,
            format!(
                "two generated items would both be named `{name}`; \
                 rename a uniform, a file or a variant"
            ),
        )),
        None => Ok(()),
    }
}
