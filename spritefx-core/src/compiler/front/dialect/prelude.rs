//! The declarations and roles that the dialects share.

use super::passes::Role;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::{Wire, WireSource};

/// The variables that OpenGL gives every fragment shader.
pub const GL_PRELUDE: &str = "
uniform vec4 gl_FragCoord;
const bool gl_FrontFacing = true;
const vec2 gl_PointCoord = vec2(0.0);
float gl_FragDepth;
struct gl_DepthRangeParameters { float near, far, diff; };
const gl_DepthRangeParameters gl_DepthRange = gl_DepthRangeParameters(0.0, 1.0, 1.0);
";

/// The roles of these inputs, and of `gl_FragCoord`.
pub fn inputs<'a>(
    names: impl IntoIterator<Item = (&'a str, BuiltInput)>,
) -> impl Iterator<Item = (String, Role)> {
    names
        .into_iter()
        .chain([("gl_FragCoord", BuiltInput::FragCoord)])
        .map(|(name, input)| (name.into(), Role::Input(input)))
}

/// The role of a sampler that reads a channel.
pub fn channel(name: &str, index: u32) -> (String, Role) {
    (
        name.into(),
        Role::Texture(Wire::new(WireSource::Channel(index))),
    )
}
