use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
enum Empty {}

#[derive(ShaderEffect)]
#[shader(path = "flash")]
enum PathOnTheEnum {
    Plain,
}

#[derive(ShaderEffect)]
enum Tuple {
    #[shader(path = "flash")]
    Hit(f32),
}

#[derive(ShaderEffect)]
enum FieldsWithNoShader {
    Hit { amount: f32 },
}

#[derive(ShaderEffect)]
enum UnknownField {
    #[shader(stack = ["flash", "pixelate"])]
    Hit { amount: f32 },
}

#[derive(ShaderEffect)]
enum WrongType {
    #[shader(path = "flash")]
    Hit { amount: bool },
}

#[derive(ShaderEffect)]
enum TooCostly {
    Plain,
    #[shader(path = "weights.glsl")]
    Heavy { weights: [f32; 64] },
}

fn main() {}
