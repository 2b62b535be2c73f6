use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(stack = ["blur", "blur"])]
struct Blurry;

#[derive(ShaderEffect)]
#[shader(path = "weights.glsl")]
struct Weights;

fn main() {
    std::hint::black_box((spritefx::SpriteBatch::<Blurry>::new as fn(_, _) -> _, spritefx::SpriteBatch::<Weights>::new as fn(_, _) -> _));
}
