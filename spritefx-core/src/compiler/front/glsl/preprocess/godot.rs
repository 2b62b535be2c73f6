//! What Godot's preprocessor does differently: its macros, its conditions and `res://` paths.

use super::lexer::{Token, TokenKind};
use crate::compiler::source::{FileId, Sources};
use std::path::{Path, PathBuf};

/// Of Godot's three renderers, an effect gets the code for the usual one.
pub const MACROS: [(&str, &str); 4] = [
    ("RENDERER_COMPATIBILITY", "0"),
    ("RENDERER_MOBILE", "1"),
    ("RENDERER_FORWARD_PLUS", "2"),
    ("CURRENT_RENDERER", "2"),
];

/// Marks the folder that `res://` stands for.
const PROJECT_FILE: &str = "project.godot";

/// A condition is an expression of GDScript. This spells its words as C does, and gives each
/// distinct string a number.
pub fn respell_condition<'s>(sources: &Sources<'s>, tokens: &mut [Token<'s>]) {
    let mut strings = naga::FastIndexSet::default();
    for token in tokens {
        (token.kind, token.text) = match token.text {
            "true" => (TokenKind::Number, "1"),
            "false" => (TokenKind::Number, "0"),
            "and" => (TokenKind::Symbol, "&&"),
            "or" => (TokenKind::Symbol, "||"),
            "not" => (TokenKind::Symbol, "!"),
            text if token.kind == TokenKind::Text => {
                let number = strings.insert_full(text).0 + 1;
                (TokenKind::Number, sources.keep(number.to_string()))
            }
            _ => continue,
        };
    }
}

/// The folder of a file, and those above it.
fn folders_above(sources: &Sources<'_>, file: FileId) -> Vec<PathBuf> {
    let path = sources[file].path.as_ref().map(|path| sources.locate(path));
    let folders = path.iter().flat_map(|path| path.ancestors().skip(1));
    folders.map(PathBuf::from).collect()
}

/// The settings of the Godot project that a file is in.
pub fn project_file(sources: &Sources<'_>, file: FileId) -> Option<PathBuf> {
    let folders = folders_above(sources, file).into_iter();
    folders
        .map(|folder| folder.join(PROJECT_FILE))
        .find(|path| sources.exists(path))
}

/// Reads `scheme://path` for the file `from`. Shaders are often copied out of their project, so the
/// path may also start at any folder above, or at the root; or its file may lie beside `from`.
pub fn load(
    sources: &mut Sources<'_>,
    from: FileId,
    scheme: &str,
    path: &str,
) -> Result<FileId, String> {
    if scheme != "res" {
        return Err(format!(
            "cannot follow a `{scheme}://` path; give the file's `res://` path, or a relative one"
        ));
    }
    let path = Path::new(path.trim_start_matches('/'));
    let folders = folders_above(sources, from);
    let in_project = project_file(sources, from).map(|file| file.with_file_name("").join(path));
    let beside = folders.first().zip(path.file_name());
    let candidates: Vec<PathBuf> = in_project
        .into_iter()
        .chain(folders.iter().map(|folder| folder.join(path)))
        .chain([sources.resolve(path)])
        .chain(beside.map(|(folder, name)| folder.join(name)))
        .collect();
    let found = candidates.iter().find(|path| sources.exists(path));
    sources.load(found.unwrap_or(&candidates[0]))
}
