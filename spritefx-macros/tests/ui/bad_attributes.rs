use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
struct NoPath;

#[derive(ShaderEffect)]
#[shader(file = "flash")]
struct UnknownKey;

#[derive(ShaderEffect)]
#[shader(path = "flash")]
struct Tuple(f32);

#[derive(ShaderEffect)]
#[shader(path = "clash.glsl")]
struct Clash;

fn main() {}
