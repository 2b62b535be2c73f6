//! Godot's `canvas_item` shaders, from Godot 4 and Godot 3.
//!
//! `syntax` takes out of the tokens what GLSL lacks, and keeps it in an outline. From that, `modes`
//! reads the render modes and `uniforms` makes parameters and textures. `builtins` declares what
//! Godot gives a shader, and `entry` runs `fragment()` on what `corners` gets from `vertex()`.

mod builtins;
mod corners;
mod entry;
mod hints;
mod modes;
mod syntax;
mod uniforms;
mod usage;
mod version;

use super::passes::{Dialect, Host, PassPlan, Plan, Role};
use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::preprocess::{TokenKind, lex, preprocess};
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::source::{FileId, Outcome, Span};
use builtins::BuiltIns;
use modes::Modes;
use syntax::Outline;
use version::Version;

struct Shader<'s> {
    outline: Outline<'s>,
    modes: Modes,
    built_ins: BuiltIns<'s>,
}

/// Whether a file has Godot's extension, or its code starts with `shader_type`.
pub fn is_shader(session: &mut Session<'_>, file: FileId) -> bool {
    let source = &session.sources[file];
    if source.name.ends_with(".gdshader") {
        return true;
    }
    if !source.text.contains("shader_type") {
        return false;
    }
    let (tokens, _) = session.attempt(|session| lex(session, file, Language::GODOT));
    let mut tokens = tokens.unwrap_or_default();
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let lines = tokens.split(|token| token.kind == TokenKind::Newline);
    let mut starts = lines.filter_map(|line| Some(line.first()?.text));
    starts.find(|&start| start != "#") == Some("shader_type")
}

pub fn plan<'s>(session: &mut Session<'s>, file: FileId) -> Outcome<Plan<'s>> {
    let span = session.sources[file].beginning();
    let mut text = preprocess(session, &[file], Language::GODOT)?;
    let version = Version::of(session, file, &text);
    let built_ins = BuiltIns::new(session, &text, version);
    let outline = syntax::translate(session, &mut text, version, span)?;
    let modes = Modes::read(&outline.render_modes, version, &mut session.errors);
    let dialect = Dialect {
        prelude: built_ins.prelude(),
        entry: |_, _, _| Ok(format!("return {}();", entry::NAME)),
        roles: built_ins.roles(),
        spare_channels: Vec::new(),
        comment_defaults: false,
    };
    let pass = PassPlan {
        blend: modes.blend,
        host: Some(Box::new(Shader {
            outline,
            modes,
            built_ins,
        })),
        ..PassPlan::new(text, Language::GODOT, dialect, span)
    };
    Ok(Plan {
        passes: vec![pass],
        buffers: Vec::new(),
    })
}

impl<'s> Host<'s> for Shader<'s> {
    fn declare(&self, checker: &mut Checker<'_, 's>) -> Outcome<()> {
        self.built_ins.declare(checker)
    }

    fn roles(
        &self,
        checker: &mut Checker<'_, 's>,
        declared: &[InterfaceVariable],
    ) -> Vec<(String, Role)> {
        uniforms::roles(checker, &self.outline.uniforms, declared)
    }

    fn room(&self) -> usize {
        self.built_ins.room()
    }

    fn finish(&self, checker: &mut Checker<'_, 's>) -> Outcome<Option<(&'static str, Span)>> {
        entry::write(checker, &self.outline.varyings, self.modes, &self.built_ins)
    }
}
