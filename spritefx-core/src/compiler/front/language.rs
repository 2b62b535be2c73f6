//! Tells WGSL from the languages that the GLSL front end reads.

use crate::compiler::source::File;

/// By the name's ending, or else by a fragment entry point. GLSL's have a `void`, and WGSL none.
pub fn is_wgsl(file: &File<'_>) -> bool {
    let has_code = |wanted: &str| {
        let code = |line: &str| line.split("//").next().unwrap_or(line).contains(wanted);
        file.text.contains(wanted) && file.text.lines().any(code)
    };
    let is_json = file.text.trim_start().starts_with(['{', '[']);
    file.name.to_lowercase().ends_with(".wgsl")
        || (has_code("@fragment") && !has_code("void ") && !is_json)
}
