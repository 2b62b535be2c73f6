//! Tells a shader for Godot 3 from one for Godot 4. No file says which it is.

use crate::compiler::front::dialect::scan::mentions;
use crate::compiler::front::glsl::preprocess::{Preprocessed, project_file};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::Type;
use crate::compiler::source::FileId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Three,
    Four,
}

const ONLY_IN_FOUR: [&str; 17] = [
    "source_color",
    "hint_screen_texture",
    "hint_default_white",
    "hint_default_black",
    "hint_default_transparent",
    "hint_enum",
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "repeat_enable",
    "repeat_disable",
    "group_uniforms",
    "MODEL_MATRIX",
    "CANVAS_MATRIX",
    "SCREEN_MATRIX",
    "NORMAL_MAP",
];

const HINTS_OF_THREE: [&str; 6] = [
    "hint_color",
    "hint_albedo",
    "hint_black_albedo",
    "hint_white",
    "hint_black",
    "hint_aniso",
];

/// A shader for Godot 4 may declare these for itself.
const BUILT_INS_OF_THREE: [&str; 6] = [
    "SCREEN_TEXTURE",
    "WORLD_MATRIX",
    "EXTRA_MATRIX",
    "PROJECTION_MATRIX",
    "MODULATE",
    "NORMALMAP",
];

/// The `config_version` of a project of Godot 4.0.
const FIRST_CONFIG_OF_FOUR: u32 = 5;

impl Version {
    /// The shader's words decide; then its extension, and then the project that it is in.
    pub fn of(session: &mut Session<'_>, file: FileId, text: &Preprocessed<'_>) -> Self {
        let has = |word: &&str| mentions(text, word);
        let is_built_in = |name: &&str| has(name) && !is_declared(text, name);
        if ONLY_IN_FOUR.iter().any(has) {
            return Self::Four;
        }
        let word = HINTS_OF_THREE.into_iter().find(has);
        let reason = match word.or_else(|| BUILT_INS_OF_THREE.into_iter().find(is_built_in)) {
            Some(word) => format!("it has `{word}`"),
            None if session.sources[file].name.ends_with(".shader") => {
                "its name ends in `.shader`".into()
            }
            None if config_version(session, file).is_some_and(|it| it < FIRST_CONFIG_OF_FOUR) => {
                "its `project.godot` is from before Godot 4".into()
            }
            None => return Self::Four,
        };
        let name = &session.sources[file].name;
        session.note(format!("{name} is read as Godot 3, because {reason}"));
        Self::Three
    }
}

/// Whether a name comes after a type.
pub fn is_declared(text: &Preprocessed<'_>, name: &str) -> bool {
    let mut pairs = text.tokens.windows(2);
    pairs.any(|pair| pair[1].text == name && Type::from_name(pair[0].text).is_some())
}

fn config_version(session: &mut Session<'_>, file: FileId) -> Option<u32> {
    let path = project_file(&session.sources, file)?;
    let project = session.sources.load(&path).ok()?;
    let mut lines = session.sources[project].text.lines();
    lines.find_map(|line| line.strip_prefix("config_version=")?.trim().parse().ok())
}
