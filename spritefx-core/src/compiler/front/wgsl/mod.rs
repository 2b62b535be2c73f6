//! WGSL: an ordinary fragment shader, as an effect.
//!
//! `source` gathers the tokens and comments, `helpers` declares what they use of GLSL includes,
//! and naga does the rest of the reading, in `parse`. Then `write` restates the typed module as
//! plain GLSL whose every token has the span of the user's WGSL. So annotations, samplers and
//! limits have one set of rules, and the IR has only the forms that every later pass knows.
//! Last, `mirror` makes y run from the top.

mod annotations;
mod declarations;
mod explain;
mod helpers;
mod limits;
mod mirror;
mod parse;
mod scan;
mod source;
mod spelling;
mod text;
mod uses;
mod write;

use super::dialect::Plan;
use super::glsl::session::Session;
use super::unit::Unit;
use crate::compiler::source::{FileId, Outcome};
use annotations::Annotations;
use declarations::Declarations;
use helpers::Helpers;
use source::Source;

/// Reads a file. `finish` takes the passes of GLSL to units.
pub fn read<'s>(
    session: &mut Session<'s>,
    file: FileId,
    finish: impl FnOnce(&mut Session<'s>, Plan<'s>) -> Outcome<Vec<Unit>>,
) -> Outcome<Vec<Unit>> {
    let source = Source::gather(session, file)?;
    let plan = session.stage(|session| plan(session, &source))?;
    let (units, mut errors) = session.attempt(|session| finish(session, plan));
    for error in errors.iter_mut() {
        let file = session.sources.id_at(error.span().start);
        if file.is_some_and(|file| source.files.contains(&file)) {
            error.reword(spelling::in_wgsl);
        }
    }
    session.errors.extend(errors);
    let mut units = units?;
    units.iter_mut().for_each(mirror::count_from_top);
    Ok(units)
}

fn plan<'s>(session: &mut Session<'s>, source: &Source<'s>) -> Outcome<Plan<'s>> {
    let declarations = Declarations::find(&source.tokens);
    let annotations = limits::check(&source.tokens, &declarations)
        .and_then(|()| Annotations::sort(source, &declarations))
        .map_err(|error| session.errors.report(error))?;
    let helpers = Helpers::load(session, source, &declarations, &annotations)?;
    let (glsl, channel_names) = parse::parse(source, &declarations, &annotations, &helpers)
        .and_then(|parsed| write::write(&parsed, &declarations, &annotations, &helpers))
        .map_err(|error| session.errors.report(error))?;
    session.channel_names.extend(channel_names);
    glsl.into_plan(session, source.files[0])
}
