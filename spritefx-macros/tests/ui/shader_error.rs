use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "broken.glsl")]
struct Broken;

fn main() {
    let _ = (BrokenParams::default().with_amount(0.5), Broken::WGSL, Broken::EFFECT);
}
