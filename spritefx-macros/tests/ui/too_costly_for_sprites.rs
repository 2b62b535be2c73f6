use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "weights.glsl")]
struct Weights;

fn main() {
    std::hint::black_box(spritefx::SpriteBatch::<Weights>::new as fn(_, _) -> _);
}
