//! A plain fragment shader with `main()`: GLSL ES 1.00 or 3.00, or desktop GLSL.

use super::passes::{Dialect, PassPlan, Role};
use super::prelude::channel;
use super::scan::mentions;
use super::{hosts, shadertoy};
use crate::abi::CHANNELS;
use crate::compiler::front::glsl::check::{Checker, InterfaceKind, InterfaceVariable};
use crate::compiler::front::glsl::preprocess::{Preprocessed, preprocess};
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::source::{Error, Outcome, Span};
use crate::{Filter, Scalar};

pub const OUTPUTS: &str = "vec4 gl_FragColor; vec4 gl_FragData[4];";

/// Shadertoy's inputs are there too, for files that wrap a `mainImage` in a `main`.
pub fn dialect(text: &Preprocessed<'_>) -> Dialect {
    let mut dialect = shadertoy::dialect(["sampler2D"; 4]);
    let numbered = hosts::numbered_samplers(text);
    let is_spare = |index: &u32| {
        !mentions(text, &format!("iChannel{index}"))
            && numbered.iter().all(|(_, taken)| taken != index)
    };
    dialect.prelude += OUTPUTS;
    dialect.roles.extend(hosts::roles(text));
    dialect
        .roles
        .extend(numbered.iter().map(|&(name, index)| channel(name, index)));
    Dialect {
        entry,
        spare_channels: (0..CHANNELS).filter(is_spare).collect(),
        ..dialect
    }
}

/// A last pass that shows a buffer, for a shader that draws only to buffers.
pub fn show_buffer<'s>(
    session: &mut Session<'s>,
    buffer: u32,
    filter: Filter,
    span: Span,
) -> Outcome<PassPlan<'s>> {
    let file = session.sources.add_generated(
        "uniform sampler2D shown; varying vec2 uv;
         void main() { gl_FragColor = texture(shown, uv); }",
    );
    let text = preprocess(session, &[file], Language::DESKTOP)?;
    let mut dialect = dialect(&text);
    dialect
        .roles
        .push(("shown".into(), Role::buffer(buffer, filter)));
    Ok(PassPlan::new(text, Language::DESKTOP, dialect, span))
}

pub fn entry(
    checker: &mut Checker<'_, '_>,
    interface: &[InterfaceVariable],
    span: Span,
) -> Outcome<String> {
    let program = checker.program();
    if !checker
        .functions_named("main")
        .iter()
        .any(|&id| program[id].parameters.is_empty())
    {
        return Err(checker
            .session
            .errors
            .error(span, "the shader needs a `void main()`"));
    }
    let declared = interface
        .iter()
        .filter(|variable| variable.kind == InterfaceKind::Output)
        .map(|variable| variable.id);
    let built_in = ["gl_FragData", "gl_FragColor"]
        .into_iter()
        .filter_map(|name| checker.variable_named(name));
    let outputs: Vec<_> = declared.chain(built_in).collect();
    let output = outputs
        .iter()
        .find(|&&id| program[id].written)
        .or(outputs.last())
        .map(|&id| &program[id]);
    let Some(output) = output else {
        return Ok("main(); return vec4(0.0);".into());
    };
    let (ty, first) = program
        .types
        .array(output.ty)
        .map_or((output.ty, ""), |(element, _)| (element, "[0]"));
    if ty.scalar() != Some(Scalar::Float) || ty.shape().0 != 1 {
        let error = Error::new(
            output.span,
            "the output of an effect must be a `vec4`, or a shorter vector of floats",
        );
        return Err(checker.session.errors.report(error));
    }
    let missing = ["", ", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0", ""][ty.rows() as usize];
    Ok(format!(
        "main(); return vec4({}{first}{missing});",
        output.name
    ))
}
