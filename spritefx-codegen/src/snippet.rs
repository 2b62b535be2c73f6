//! A set of values as the Rust expression that builds it.

use crate::names;
use heck::ToUpperCamelCase;
use spritefx_core::{Param, Values};

fn literal(effect: &syn::Ident, param: &Param, numbers: &[f64]) -> String {
    if let Some(choice) = param.choice(numbers[0]) {
        return format!(
            "{}::{}",
            names::type_name(effect, &param.stage, &param.name),
            names::variant(&choice.name)
        );
    }
    let scalars = numbers
        .iter()
        .map(|&number| param.ty.scalar.literal(number))
        .collect();
    let nest = |items: Vec<String>, length: Option<u32>| match length {
        Some(length) => items
            .chunks(length as usize)
            .map(|chunk| format!("[{}]", chunk.join(", ")))
            .collect(),
        None => items,
    };
    names::array_lengths(param)
        .into_iter()
        .fold(scalars, nest)
        .concat()
}

/// The expression for `values`, such as `DissolveParams::default().with_amount(0.7)`, if the
/// effect's struct is named after `effect`. Parameters at their defaults are left out.
pub fn rust_expression(effect: &str, values: &Values) -> String {
    let name = quote::format_ident!("{}", effect.to_upper_camel_case());
    let mut text = format!("{name}Params::default()");
    for stage in values.params().chunk_by(|a, b| a.stage == b.stage) {
        let changed = stage
            .iter()
            .map(|param| (param, param.numbers(values.words())))
            .filter(|(param, numbers)| *numbers != param.default_numbers());
        let calls: Vec<String> = changed
            .map(|(param, numbers)| {
                format!(".with_{}({})", param.name, literal(&name, param, &numbers))
            })
            .collect();
        match &*stage[0].stage {
            "" => text.extend(calls.iter().map(|call| format!("\n    {call}"))),
            _ if calls.is_empty() => {}
            stage => text += &format!("\n    .with_{stage}(|params| params{})", calls.concat()),
        }
    }
    text
}
