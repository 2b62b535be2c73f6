//! The kinds of shader file. A dialect supplies a prelude, an entry point and the roles of its
//! uniforms; the rest of the compiler does not know which one it is compiling.

mod buffers;
mod described;
mod export;
mod godot;
mod hosts;
mod isf;
mod json;
mod passes;
mod plain;
mod prelude;
mod sandbox;
mod scan;
mod shadertoy;
mod size;
mod transition;
mod version;
mod viewer;

pub use described::covering_default;
pub use passes::{Computed, HintedTexture, PassPlan, Plan, Role};
pub use version::suggest_version;

use super::glsl::preprocess::{is_blank, preprocess};
use super::glsl::session::{Language, Session};
use crate::compiler::source::{FileId, Outcome, Reported, Span};
use scan::declares;

/// How far into a file to look for the zero byte that no text has.
const SNIFFED_BYTES: usize = 1024;

/// Recognises a file's dialect, and preprocesses its passes.
pub fn plan<'s>(session: &mut Session<'s>, file: FileId) -> Outcome<Plan<'s>> {
    let whole = session.sources[file].text;
    let span = session.sources[file].beginning();
    let source = whole.trim_start_matches(is_blank);
    if source.is_empty() {
        return Err(session.errors.error(span, "the file is empty"));
    }
    if source[..source.floor_char_boundary(SNIFFED_BYTES)].contains('\0') {
        return Err(session.errors.error(
            Span::default(),
            format!("`{}` is not a text file", session.sources[file].name),
        ));
    }
    if godot::is_shader(session, file) {
        return godot::plan(session, file);
    }
    if source.starts_with(['{', '[']) {
        return export::plan(session, file);
    }
    if let Some(header) = isf::header(source) {
        return isf::plan(session, file, header);
    }
    plan_glsl(session, file)
}

/// A file that is GLSL alone: Shadertoy's, a transition, or one with `main`.
fn plan_glsl<'s>(session: &mut Session<'s>, file: FileId) -> Outcome<Plan<'s>> {
    // The dialect depends on the tokens, and the tokens on the dialect's predefined macros. So
    // this first run keeps its errors aside, in case it has to be made again.
    let (first, first_errors) =
        session.attempt(|session| preprocess(session, &[file], Language::ES_300));
    let Ok(first) = first else {
        session.errors.extend(first_errors);
        return Err(Reported);
    };
    let is_plain = declares(&first, "main");
    let is_shadertoy = declares(&first, "mainImage");
    let uses_transition_prelude = || {
        first.tokens.iter().any(|token| token.text == "getToColor")
            && !declares(&first, "getToColor")
    };
    let is_transition =
        !is_plain && declares(&first, "transition") && (!is_shadertoy || uses_transition_prelude());
    let language = first.declared.unwrap_or(if is_plain || is_transition {
        Language::ES_100
    } else {
        Language::ES_300
    });
    let lacks_version = first.declared.is_none() && language.is_strict();
    let common = buffers::common(session, file, &first)?;
    let files = [common.as_slice(), &[file]].concat();
    let text = if language == Language::ES_300 && common.is_none() {
        session.errors.extend(first_errors);
        first
    } else {
        preprocess(session, &files, language)?
    };
    if is_transition {
        let span = session.sources[file].beginning();
        let passes = vec![PassPlan::new(text, language, transition::dialect(), span)];
        return Ok(Plan {
            passes,
            buffers: Vec::new(),
        });
    }
    let mut plan = buffers::plan(session, file, common, text, language)?;
    for pass in &mut plan.passes {
        pass.lacks_version = lacks_version;
    }
    if is_plain && plan.buffers.is_empty() {
        viewer::add_passes(session, &files, &mut plan)?;
    }
    if is_plain && plan.buffers.is_empty() {
        sandbox::add_feedback(session, &mut plan)?;
    }
    Ok(plan)
}
