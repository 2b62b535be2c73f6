//! From the names in a shader to names for Rust and labels for people.

use heck::ToSnakeCase;

/// Any text as an identifier in snake case.
pub fn snake_case(text: &str) -> String {
    let name = text
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        .to_snake_case();
    match name.chars().next() {
        None => format!(
            "x{}",
            text.chars()
                .take(8)
                .map(|c| format!("{:x}", c as u32))
                .collect::<String>()
        ),
        Some('0'..='9') => format!("n{name}"),
        Some(_) => name,
    }
}

/// `uEdgeWidth`, `u_edge_width` and `edgeWidth` all give `edge_width`.
pub fn rust_name(uniform: &str) -> String {
    let bare = uniform
        .strip_prefix('u')
        .filter(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()));
    snake_case(
        bare.filter(|bare| bare.len() > 1 || !bare.starts_with('_'))
            .unwrap_or(uniform),
    )
}

/// `edge_width` gives `Edge width`.
pub fn label(name: &str) -> String {
    let mut label = name.replace('_', " ");
    label[..1].make_ascii_uppercase();
    label
}

/// `name`, or else `name_2`, `name_3`… : the first that is free.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|count| format!("{name}_{count}"));
    std::iter::once(name.to_owned())
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}
