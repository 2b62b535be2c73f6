//! A feedback trail: a buffer that reads its own last frame, run for three seconds. `trail.png`.

mod common;

use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, FullscreenPass, ShaderEffect};

#[derive(ShaderEffect)]
#[shader(path = "shaders/trail.glsl")]
struct Trail;

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let mut frame = Frame::new([640, 360]);
    let mut trail = FullscreenPass::<Trail>::new(&context);
    let canvas = Canvas::new(&context, frame.size)?;
    let mut encoder = canvas.encoder();
    let params = TrailParams::default().with_keep(0.99);
    while frame.time < 3.0 {
        trail.prepare(&mut encoder, &frame, &params)?;
        frame.advance(1.0 / 60.0);
    }
    trail.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    common::save(&canvas, encoder, "trail.png")
}
