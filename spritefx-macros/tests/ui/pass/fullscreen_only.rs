#![forbid(unsafe_code)]
#![deny(warnings)]

use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(stack = ["blur", "blur", "weights.glsl"])]
struct Heavy;

fn main() {
    assert!(Heavy::EFFECT.sprite.is_err());
    let _ = |context: &spritefx::Context| spritefx::FullscreenPass::<Heavy>::new(context);
}
