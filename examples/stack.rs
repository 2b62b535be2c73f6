//! 10,000 sprites through five effects in one draw call, within WebGL2's limits: `stack.png`.

#[path = "common/army.rs"]
mod army;
mod common;

use spritefx::Frame;
use spritefx::headless::{Canvas, Gpu};

fn main() -> common::Result {
    let context = Gpu::webgl2()?.context(common::FORMAT);
    let frame = Frame::at(army::SIZE, 1.0);
    let mut army = army::Army::new(&context)?;
    let canvas = Canvas::new(&context, frame.size)?;
    let mut encoder = canvas.encoder();
    army.prepare(&mut encoder, &frame)?;
    army.batch
        .render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    common::save(&canvas, encoder, "stack.png")
}
