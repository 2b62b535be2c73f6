//! Draws a dissolve and a wind effect to `demo.png`, through the derive.
//!
//! It is both an example and a package of its own, which `scripts/demo` builds: an example gets
//! every dependency of the tests.

#[path = "../common/picture.rs"]
mod common;

use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, ShaderEffect, Sprite, SpriteBatch};

#[derive(ShaderEffect)]
#[shader(path = "dissolve")]
struct Dissolve;

#[derive(ShaderEffect)]
#[shader(path = "wind")]
struct Wind;

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let frame = Frame::at([1040, 240], 0.6);
    let wizard = common::pixel_art(&context, spritefx_effects::WIZARD_PNG)?;
    let rug = common::pixel_art(&context, spritefx_effects::RUG_PNG)?;
    let canvas = Canvas::new(&context, frame.size)?;
    let mut encoder = canvas.encoder();

    let mut wizards = SpriteBatch::<Dissolve>::new(&context, &wizard);
    let burning = [(100.0, 0.0), (270.0, 0.15), (440.0, 0.4), (610.0, 0.7)].map(|(x, amount)| {
        let sprite = Sprite::new(wizard.whole(), [x, 120.0])
            .with_scale(6.0)
            .with_seed(3);
        (sprite, DissolveParams::default().with_amount(amount))
    });
    wizards.prepare(&mut encoder, &frame, burning)?;

    let mut rugs = SpriteBatch::<Wind>::new(&context, &rug);
    let hanging = Sprite::new(rug.whole(), [872.0, 120.0]).with_scale(4.0);
    rugs.prepare(&mut encoder, &frame, [(hanging, WindParams::default())])?;

    let mut pass = canvas.begin(&mut encoder, common::NIGHT);
    wizards.render(&mut pass);
    rugs.render(&mut pass);
    drop(pass);
    common::save(&canvas, encoder, "demo.png")
}
