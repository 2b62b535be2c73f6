//! Shadertoy: `void mainImage(out vec4, in vec2)`, with its inputs declared for it.

use super::passes::Dialect;
use super::prelude::{GL_PRELUDE, channel, inputs};
use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::tree::{Direction, FunctionId, Type};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::source::{Error, Outcome, Span, closest};

const INPUTS: [(&str, &str, BuiltInput); 12] = [
    ("vec3", "iResolution", BuiltInput::Resolution),
    ("float", "iTime", BuiltInput::Time),
    ("float", "iTimeDelta", BuiltInput::TimeDelta),
    ("float", "iFrameRate", BuiltInput::FrameRate),
    ("int", "iFrame", BuiltInput::Frame),
    ("vec4", "iMouse", BuiltInput::Mouse),
    ("vec4", "iDate", BuiltInput::Date),
    ("float", "iSampleRate", BuiltInput::SampleRate),
    (
        "vec3[4]",
        "iChannelResolution",
        BuiltInput::ChannelResolution,
    ),
    ("float[4]", "iChannelTime", BuiltInput::ChannelTime),
    ("float", "iSeed", BuiltInput::Seed),
    ("vec4", "iBounds", BuiltInput::Bounds),
];

/// `samplers` are the types of the four channels.
pub fn dialect(samplers: [&str; 4]) -> Dialect {
    let mut prelude = GL_PRELUDE.to_owned();
    let mut roles: Vec<_> = inputs(INPUTS.map(|(_, name, input)| (name, input))).collect();
    prelude.extend(INPUTS.map(|(ty, name, _)| format!("uniform {ty} {name};")));
    for (ty, index) in samplers.into_iter().zip(0..) {
        prelude += &format!("uniform {ty} iChannel{index};");
        roles.push(channel(&format!("iChannel{index}"), index));
    }
    Dialect {
        prelude,
        entry,
        roles,
        spare_channels: Vec::new(),
        comment_defaults: false,
    }
}

fn entry(checker: &mut Checker<'_, '_>, _: &[InterfaceVariable], span: Span) -> Outcome<String> {
    let overloads = checker.functions_named("mainImage");
    let program = checker.program();
    let fits = |id: &FunctionId| match program[*id].parameters[..] {
        [color, position] => {
            (program[color].ty, program[position].ty) == (Type::VEC4, Type::VEC2)
                && program.direction(color) != Direction::In
        }
        _ => false,
    };
    if overloads.iter().any(fits) {
        let body = "vec4 color;
            vec2 position = gl_FragCoord.xy;
            mainImage(color, position);
            return color;";
        return Ok(body.into());
    }
    let signature = "void mainImage(out vec4 fragColor, in vec2 fragCoord)";
    let error = match overloads.first() {
        Some(&id) => Error::new(program[id].span, "`mainImage` has the wrong parameters")
            .help(Some(format!("write `{signature}`"))),
        None => Error::new(span, "the shader has no entry point")
            .help(
                closest("mainImage", checker.function_names())
                    .map(|near| format!("rename `{near}` to `mainImage`")),
            )
            .note(format!(
                "it needs `{signature}`, `void main()` or `vec4 transition(vec2 uv)`"
            )),
    };
    Err(checker.session.errors.report(error))
}
