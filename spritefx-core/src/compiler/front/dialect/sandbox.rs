//! GLSL Sandbox's `backbuffer`: the shader's own last frame, in 8 bits and unfiltered.

use super::hosts::is_sandbox;
use super::passes::{Plan, Role, persistent_buffer};
use super::plain::show_buffer;
use super::scan::uniforms;
use crate::compiler::front::glsl::preprocess::Preprocessed;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::names::rust_name;
use crate::compiler::source::Outcome;
use crate::{BufferFormat, Filter};

/// On that site any sampler reads the last frame, so its authors also call it these. Each is in
/// lower case, with no `u` prefix and no underscores.
const NICKNAMES: [&str; 13] = [
    "bb",
    "back",
    "backbuf",
    "backbuff",
    "bbuf",
    "bbuffer",
    "buf",
    "buffer",
    "renderbuffer",
    "prev",
    "prevframe",
    "previousframe",
    "lastframe",
];

/// The sampler that reads the last frame, if the shader uses one.
fn backbuffer<'s>(text: &Preprocessed<'s>) -> Option<&'s str> {
    let uniforms = uniforms(text);
    let samplers: Vec<_> = uniforms
        .iter()
        .filter(|uniform| uniform.ty == "sampler2D")
        .collect();
    let takes_nicknames = samplers.len() == 1 && is_sandbox(text, &uniforms);
    let found = samplers.iter().find(|sampler| {
        let name = rust_name(sampler.name).replace('_', "");
        !sampler.is_annotated
            && (name == "backbuffer" || (takes_nicknames && NICKNAMES.contains(&&*name)))
    })?;
    // Many declare it and never read it. Those need no buffer, and so can be drawn on sprites.
    let mentions = text.tokens.iter().filter(|token| token.text == found.name);
    (mentions.count() > 1).then_some(found.name)
}

/// If the plan's one pass reads its last frame, makes it draw to a buffer, and shows that.
pub fn add_feedback<'s>(session: &mut Session<'s>, plan: &mut Plan<'s>) -> Outcome<()> {
    let pass = &mut plan.passes[0];
    let Some(name) = backbuffer(&pass.text) else {
        return Ok(());
    };
    pass.target = Some(0);
    pass.dialect
        .roles
        .push((name.into(), Role::buffer(0, Filter::Nearest)));
    let show = show_buffer(session, 0, Filter::Nearest, pass.span)?;
    plan.passes.push(show);
    plan.buffers.push(persistent_buffer(BufferFormat::Unorm8));
    Ok(())
}
