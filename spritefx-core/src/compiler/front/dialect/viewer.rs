//! The passes of glslViewer and glslCanvas. They compile the file again with `BUFFER_0` defined to
//! draw `u_buffer0`, and so on.

use super::buffers;
use super::passes::{PassPlan, Plan, Role, persistent_buffer};
use super::scan::{Uniform, mentions, uniforms};
use super::size::number;
use crate::compiler::front::glsl::preprocess::preprocess_defining;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::{FileId, Outcome, Sources, limits};
use crate::{Buffer, BufferFormat, Filter, SizeOp};

/// The start of each kind's macro and of its sampler, in running order.
const BUFFERS: [(&str, &str); 2] = [
    ("BUFFER_", "u_buffer"),
    ("DOUBLE_BUFFER_", "u_doubleBuffer"),
];

/// Likewise for the kinds that run many times in a frame.
const UNSUPPORTED: [(&str, &str); 3] = [
    ("PYRAMID_", "u_pyramid"),
    ("CONVOLUTION_PYRAMID_", "u_convolutionPyramid"),
    ("FLOOD_", "u_flood"),
];

/// With this macro defined, the file draws the picture from what it drew without.
const POSTPROCESSING: &str = "POSTPROCESSING";
const SCENE: &str = "u_scene";

/// The macros of these kinds that a pass asks about, each with its sampler, in running order.
fn switches<'s>(pass: &PassPlan<'s>, kinds: &[(&str, &str)]) -> Vec<(&'s str, String)> {
    let mut switches = Vec::new();
    for (macro_prefix, sampler_prefix) in kinds {
        let mut numbered: Vec<(u32, &str)> = pass
            .text
            .undefined
            .iter()
            .filter_map(|&name| Some((name.strip_prefix(macro_prefix)?.parse().ok()?, name)))
            .collect();
        numbered.sort_unstable();
        for (index, name) in numbered {
            switches.push((name, format!("{sampler_prefix}{index}")));
        }
    }
    switches
}

/// Adds the passes that the plan's one pass switches between. `files` are its text.
pub fn add_passes<'s>(
    session: &mut Session<'s>,
    files: &[FileId],
    plan: &mut Plan<'s>,
) -> Outcome<()> {
    let main = plan.passes.remove(0);
    let PassPlan { language, span, .. } = main;
    for (name, sampler) in switches(&main, &UNSUPPORTED) {
        if mentions(&main.text, &sampler) {
            let message = format!(
                "spritefx does not run glslViewer's `{name}` pass; it runs `BUFFER_n`, \
                 `DOUBLE_BUFFER_n` and `POSTPROCESSING`"
            );
            return Err(session.errors.error(span, message));
        }
    }
    let wanted = switches(&main, &BUFFERS);
    if wanted.len() >= limits::PASSES {
        let message = format!(
            "{} buffers and the picture are past the limit of {} passes",
            wanted.len(),
            limits::PASSES
        );
        return Err(session.errors.error(span, message));
    }
    let mut variant = |name: &'s str| {
        let text = preprocess_defining(session, files, language, Some(name))?;
        let dialect = buffers::dialect(session, &text, &[])?;
        Ok(PassPlan::new(text, language, dialect, span))
    };

    // Each pass, with the sampler that reads it.
    let mut passes = Vec::new();
    for (name, sampler) in wanted {
        passes.push((variant(name)?, sampler));
    }
    let mut picture = main;
    if picture.text.undefined.contains(POSTPROCESSING) {
        let last = variant(POSTPROCESSING)?;
        if mentions(&last.text, SCENE) {
            passes.push((std::mem::replace(&mut picture, last), SCENE.into()));
        }
    }

    // A macro with no sampler is the shader's own switch, and no pass.
    let all = passes.iter().map(|(pass, _)| pass).chain([&picture]);
    let declared: Vec<_> = all.flat_map(|pass| uniforms(&pass.text)).collect();
    let mut roles = Vec::new();
    for (mut pass, sampler) in passes {
        let Some(uniform) = declared
            .iter()
            .find(|uniform| uniform.name == sampler && !uniform.is_annotated)
        else {
            continue;
        };
        let index = plan.buffers.len() as u32;
        pass.target = Some(index);
        plan.buffers.push(buffer(&session.sources, uniform));
        plan.passes.push(pass);
        roles.push((sampler, Role::buffer(index, Filter::Linear)));
    }
    plan.passes.push(picture);
    for pass in &mut plan.passes {
        pass.dialect.roles.extend_from_slice(&roles);
    }
    Ok(())
}

/// The buffer of a sampler. A comment after it may give a size, `512x256`, or a scale, `0.5`.
fn buffer(sources: &Sources<'_>, uniform: &Uniform<'_>) -> Buffer {
    let mut buffer = persistent_buffer(BufferFormat::Float32);
    let rest = sources.rest_of_line(uniform.end).trim_start();
    let first_word = rest
        .strip_prefix("//")
        .and_then(|comment| comment.split_whitespace().next());
    let Some(word) = first_word else {
        return buffer;
    };
    let positive = |text: &str| {
        text.parse()
            .ok()
            .filter(|value: &f64| value.is_finite() && *value > 0.0)
            .map(number)
    };
    if let Some(scale) = positive(word) {
        let scaled = |side: SizeOp| [&[side], &scale[..], &[SizeOp::Multiply]].concat().into();
        buffer.width = scaled(SizeOp::Width);
        buffer.height = scaled(SizeOp::Height);
    } else if let Some((width, height)) = word.split_once('x')
        && let Some(width) = positive(width)
        && let Some(height) = positive(height)
    {
        buffer.width = width.into();
        buffer.height = height.into();
    }
    buffer
}
