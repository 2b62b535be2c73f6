//! Stands in for the mip levels of the screen, which Godot blurs and its shaders use as a blur.

use crate::compiler::front::glsl::check::{Checker, Symbol};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{
    Expr, FunctionId, Op, TextureOp, VariableId, each_root_mut,
};
use crate::compiler::source::{Outcome, Reported};

/// A Gaussian, from opposite pairs of taps on a spiral that thins out as the Gaussian does. Each
/// level doubles its width, and level 0 has none.
const READ: &str = "
vec4 blurred_level(vec2 uv, float level) {
    const float SPREAD = 1.0, HALF_GOLDEN_ANGLE = 1.19998161;
    const int MAX_PAIRS = 48;
    float variance = exp2(2.0 * clamp(level, 0.0, 12.0)) - 1.0;
    float pairs = clamp(ceil(4.0 * variance), 1.0, float(MAX_PAIRS));
    vec2 scale = SPREAD * sqrt(variance) / vec2(textureSize(image, 0));
    vec4 sum = vec4(0.0);
    for (int pair = 0; pair < MAX_PAIRS; pair++) {
        if (float(pair) >= pairs) break;
        float radius = sqrt(-2.0 * log(1.0 - (float(pair) + 0.5) / pairs));
        float angle = float(pair) * HALF_GOLDEN_ANGLE;
        vec2 offset = radius * vec2(cos(angle), sin(angle)) * scale;
        sum += textureLod(image, uv + offset, 0.0) + textureLod(image, uv - offset, 0.0);
    }
    return sum / (2.0 * pairs);
}";

/// Changes each read of one of `samplers` that names a level or a bias other than 0.
pub fn blur(session: &mut Session<'_>, entry: FunctionId, samplers: &[VariableId]) -> Outcome<()> {
    for &sampler in samplers {
        let reached = session.program.reachable(&[entry]);
        let mut checker = Checker::new(session);
        checker.alias("image", Symbol::Variable(sampler));
        checker.generated_items(READ)?;
        let read = checker.functions_named("blurred_level").pop();
        let read = read.ok_or(Reported)?;
        let mut replace = |expr: &mut Expr| {
            if matches!(expr.op, Op::Texture(TextureOp::Lod | TextureOp::Bias))
                && expr.operands[0].variable() == Some(sampler)
                && expr.operands[2].number().is_none_or(|level| level > 0.0)
            {
                expr.op = Op::Call(read);
                expr.operands.remove(0);
            }
        };
        for function in reached {
            each_root_mut(&mut session.program[function].body, &mut |root| {
                root.each_mut(&mut replace)
            });
        }
    }
    Ok(())
}
