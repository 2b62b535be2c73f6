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
