//! A gl-transition half way between two scenes: `transition.png`.

mod common;

use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, FullscreenPass, ShaderEffect};

#[derive(ShaderEffect)]
#[shader(path = "shaders/diamonds.glsl")]
struct Diamonds;

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let frame = Frame::new([640, 400]);
    let from = common::pixel_art(&context, spritefx_effects::RUG_PNG)?;
    let to = common::pixel_art(&context, spritefx_effects::WIZARD_PNG)?;
    let mut transition = FullscreenPass::<Diamonds>::new(&context);
    transition.set_texture(DiamondsTexture::Channel0, &from);
    transition.set_texture(DiamondsTexture::Channel1, &to);

    let canvas = Canvas::new(&context, frame.size)?;
    let mut encoder = canvas.encoder();
    let params = DiamondsParams::default().with_progress(0.5);
    transition.prepare(&mut encoder, &frame, &params)?;
    transition.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    common::save(&canvas, encoder, "transition.png")
}
