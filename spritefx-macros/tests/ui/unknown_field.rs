use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "flash")]
struct Flash {
    strength: f32,
}

fn main() {}
