use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "flash")]
struct Flash;

fn main() {
    let _ = FlashParams::default().with_amonut(0.5);
    let _ = FlashParams::default().with_amount(true);
}
