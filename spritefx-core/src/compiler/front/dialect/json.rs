//! Reads the JSON of ISF headers and Shadertoy exports.

use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::{FileId, Outcome};
use serde_json::Value;

/// Parses `json`, which is part of the file. A web page's non-breaking spaces count as spaces.
pub fn read_json(
    session: &mut Session<'_>,
    file: FileId,
    json: &str,
    what: &str,
) -> Outcome<Value> {
    serde_json::from_str(&json.replace('\u{a0}', " ")).map_err(|error| {
        let line = json
            .split('\n')
            .nth(error.line().saturating_sub(1))
            .unwrap_or(json);
        let column = line.floor_char_boundary(error.column().saturating_sub(1));
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or(&message);
        let span = session.sources[file].span_of(&line[column..column]);
        session
            .errors
            .error(span, format!("{what} is not valid JSON: {cause}"))
    })
}

/// The items of a list; none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A number, a `bool`, a number in a string, or a list of them.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(list) => list.iter().flat_map(numbers).collect(),
        Value::String(text) => text
            .parse()
            .into_iter()
            .filter(|number: &f64| number.is_finite())
            .collect(),
        _ => value
            .as_f64()
            .or(value.as_bool().map(f64::from))
            .into_iter()
            .collect(),
    }
}

/// Whether a flag is on, however it is written.
pub fn is_set(value: &Value) -> bool {
    numbers(value).first().is_some_and(|&number| number > 0.0) || value == "true"
}
