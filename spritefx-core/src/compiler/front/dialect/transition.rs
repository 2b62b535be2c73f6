//! gl-transitions: `vec4 transition(vec2 uv)` from channel 0 to channel 1.

use super::passes::{Dialect, Role};
use super::prelude::{GL_PRELUDE, channel, inputs};
use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::tree::{FunctionId, Type};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::blank_param;
use crate::compiler::source::{Outcome, Span};
use crate::{Param, ParamType, Scalar};

const PRELUDE: &str = "
uniform float progress, ratio;
uniform vec2 spritefx_uv;
uniform sampler2D spritefx_from, spritefx_to;
vec4 getFromColor(vec2 uv) { return texture(spritefx_from, uv); }
vec4 getToColor(vec2 uv) { return texture(spritefx_to, uv); }
";

pub fn dialect() -> Dialect {
    let float = ParamType {
        scalar: Scalar::Float,
        rows: 1,
        columns: 1,
        length: None,
    };
    let progress = Role::Param(Param {
        range: Some((0.0, 1.0)),
        ..blank_param("progress", float)
    });
    let own = [
        ("progress".into(), progress),
        channel("spritefx_from", 0),
        channel("spritefx_to", 1),
    ];
    let roles = inputs([
        ("ratio", BuiltInput::Aspect),
        ("spritefx_uv", BuiltInput::Uv),
    ])
    .chain(own)
    .collect();
    Dialect {
        prelude: format!("{GL_PRELUDE}{PRELUDE}"),
        entry,
        roles,
        spare_channels: Vec::new(),
        comment_defaults: true,
    }
}

fn entry(checker: &mut Checker<'_, '_>, _: &[InterfaceVariable], span: Span) -> Outcome<String> {
    let program = checker.program();
    let fits = |id: FunctionId| {
        program[id].result == Type::VEC4
            && matches!(program[id].parameters[..], [uv] if program[uv].ty == Type::VEC2)
    };
    if !checker.functions_named("transition").into_iter().any(fits) {
        return Err(checker
            .session
            .errors
            .error(span, "a transition needs `vec4 transition(vec2 uv)`"));
    }
    Ok("vec2 uv = spritefx_uv; return transition(uv);".into())
}
