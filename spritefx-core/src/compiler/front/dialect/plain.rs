//! A plain fragment shader with `main()`: GLSL ES 1.00 or 3.00, or desktop GLSL.

use super::passes::Dialect;
use super::prelude::inputs;
use super::shadertoy;
use crate::Scalar;
use crate::compiler::front::glsl::check::{Checker, InterfaceKind, InterfaceVariable};
use crate::compiler::front::glsl::preprocess::Preprocessed;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::source::{Error, Outcome, Span};

/// The names that glslCanvas, GLSL Sandbox and tutorials give the inputs.
const USUAL_NAMES: [(&str, BuiltInput); 13] = [
    ("u_time", BuiltInput::Time),
    ("uTime", BuiltInput::Time),
    ("time", BuiltInput::Time),
    ("u_resolution", BuiltInput::Resolution),
    ("uResolution", BuiltInput::Resolution),
    ("resolution", BuiltInput::Resolution),
    ("u_mouse", BuiltInput::Mouse),
    ("uMouse", BuiltInput::Mouse),
    ("mouse", BuiltInput::MouseUv),
    ("u_delta", BuiltInput::TimeDelta),
    ("u_frame", BuiltInput::Frame),
    ("u_date", BuiltInput::Date),
    ("iGlobalTime", BuiltInput::Time),
];

pub const OUTPUTS: &str = "vec4 gl_FragColor; vec4 gl_FragData[4];";

/// Shadertoy's inputs are there too, for files that wrap a `mainImage` in a `main`.
pub fn dialect(text: &Preprocessed<'_>) -> Dialect {
    let mut dialect = shadertoy::dialect(["sampler2D"; 4]);
    let is_spare = |index: &u32| {
        let name = format!("iChannel{index}");
        text.tokens.iter().all(|token| token.text != name)
    };
    dialect.prelude += OUTPUTS;
    dialect.roles.extend(inputs(USUAL_NAMES));
    Dialect {
        entry,
        spare_channels: (0..4).filter(is_spare).collect(),
        ..dialect
    }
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
