//! The inputs that the hosts of plain shaders set: glslViewer, glslCanvas and The Book of Shaders,
//! GLSL Sandbox, and raylib.

use super::passes::Role;
use super::prelude::inputs;
use super::scan::{Uniform, mentions, uniforms};
use crate::abi::CHANNELS;
use crate::compiler::front::glsl::preprocess::Preprocessed;
use crate::compiler::front::input::BuiltInput;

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

/// Uniforms that a host sets to 1, or to the identity, when it draws a flat picture.
const ONES: [&str; 10] = [
    "matModel",
    "matView",
    "matNormal",
    "u_pixelDensity",
    "u_play",
    "u_view2d",
    "u_modelMatrix",
    "u_viewMatrix",
    "u_projectionMatrix",
    "u_modelViewProjectionMatrix",
];

/// Each name, type and value. GLSL Sandbox's surface is centred, and one unit high.
const COMPUTED: [(&str, &str, &str); 4] = [
    (
        "surfacePosition",
        "vec2",
        "(position - 0.5 * resolution) / resolution.y",
    ),
    ("surfaceSize", "vec2", "resolution / resolution.y"),
    (
        "v_position",
        "vec4",
        "vec4(2.0 * position / resolution - 1.0, 0.0, 1.0)",
    ),
    ("v_normal", "vec3", "vec3(0.0, 0.0, 1.0)"),
];

/// GLSL Sandbox's pointer is in the middle until it moves.
const SANDBOX_MOUSE: &str = "mouse == vec4(0.0) ? vec2(0.5) : mouse.xy / resolution";

/// raylib counts pixels from the top left.
const RAYLIB_MOUSE: &str = "vec2(mouse.x, resolution.y - mouse.y)";
const RAYLIB_PROJECTION: &str = "mat4(
    2.0 / resolution.x, 0.0, 0.0, 0.0,
    0.0, -2.0 / resolution.y, 0.0, 0.0,
    0.0, 0.0, -2.0, 0.0,
    -1.0, 1.0, -1.0, 1.0)";

fn is_raylib(text: &Preprocessed<'_>) -> bool {
    mentions(text, "fragTexCoord") || mentions(text, "colDiffuse")
}

/// Whether a shader takes its place and its time under GLSL Sandbox's names.
pub fn is_sandbox(text: &Preprocessed<'_>, uniforms: &[Uniform<'_>]) -> bool {
    let has = |name: &str| uniforms.iter().any(|uniform| uniform.name == name);
    let has_names = has("resolution") && (has("time") || has("mouse"));
    (has_names || mentions(text, "surfacePosition")) && !is_raylib(text)
}

/// The roles of a plain shader's uniforms and varyings. The last for a name counts.
pub fn roles(text: &Preprocessed<'_>) -> Vec<(String, Role)> {
    let uniforms = uniforms(text);
    let mut roles: Vec<_> = inputs(USUAL_NAMES).collect();
    let mut add = |name: &str, role: Role| roles.push((name.into(), role));
    add("colDiffuse", Role::One { color: true });
    for name in ONES {
        add(name, Role::One { color: false });
    }
    for (name, ty, glsl) in COMPUTED {
        add(name, Role::computed(ty, glsl));
    }
    for index in 0..CHANNELS {
        add(
            &format!("u_tex{index}Resolution"),
            Role::size_of(&format!("iChannel{index}")),
        );
        add(&format!("u_tex{index}Time"), Role::Input(BuiltInput::Time));
    }
    // A sampler named `i` or `u` must not take `iResolution` or `uResolution`.
    for sampler in uniforms
        .iter()
        .filter(|uniform| uniform.ty == "sampler2D" && uniform.name.len() > 1)
    {
        add(
            &format!("{}Resolution", sampler.name),
            Role::size_of(sampler.name),
        );
    }
    let has_2d_mouse = uniforms
        .iter()
        .any(|uniform| (uniform.ty, uniform.name) == ("vec2", "mouse"));
    if is_raylib(text) {
        add("mouse", Role::computed("vec2", RAYLIB_MOUSE));
        add("mvp", Role::computed("mat4", RAYLIB_PROJECTION));
        add("matProjection", Role::computed("mat4", RAYLIB_PROJECTION));
    } else if is_sandbox(text, &uniforms) {
        add("frame", Role::computed("int", "frame"));
        if has_2d_mouse {
            add("mouse", Role::computed("vec2", SANDBOX_MOUSE));
        }
    }
    roles
}

/// The samplers whose names give their channels: glslViewer's `u_tex1`, and raylib's `texture1`
/// where there is a `texture0`. Without one, the shader counts from 1.
pub fn numbered_samplers<'s>(text: &Preprocessed<'s>) -> Vec<(&'s str, u32)> {
    let uniforms = uniforms(text);
    let with_prefix = |prefix: &str| {
        let samplers = uniforms
            .iter()
            .filter(|uniform| uniform.ty.starts_with("sampler") && !uniform.is_annotated);
        samplers
            .filter_map(|uniform| {
                Some((
                    uniform.name,
                    uniform.name.strip_prefix(prefix)?.parse().ok()?,
                ))
            })
            .filter(|&(_, index)| index < CHANNELS)
            .collect::<Vec<_>>()
    };
    let viewer = with_prefix("u_tex");
    let raylib = with_prefix("texture");
    if viewer.is_empty() && raylib.iter().any(|&(_, index)| index == 0) {
        raylib
    } else {
        viewer
    }
}
