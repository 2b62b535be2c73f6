use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "flash")]
struct Flash {
    amount: f64,
}

fn main() {}
