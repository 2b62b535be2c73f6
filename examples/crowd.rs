//! 10,000 sprites, each at its own stage of dissolving, in one draw call: `crowd.png`.

mod common;

use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, Sprite, SpriteBatch};

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let frame = Frame::new([4000, 2560]);
    let wizard = common::pixel_art(&context, spritefx_effects::WIZARD_PNG)?;
    let canvas = Canvas::new(&context, frame.size)?;
    let region = wizard.whole();
    let sprites = (0..10_000_u32).map(|index| {
        let position = [index % 125, index / 125].map(|cell| cell as f32 * 32.0 + 16.0);
        let amount = (position[0] - 2000.0).hypot(position[1] - 1280.0) / 2400.0;
        (
            Sprite::new(region, position).with_seed(index),
            DissolveParams::default().with_amount(amount),
        )
    });

    let mut batch = SpriteBatch::<Dissolve>::new(&context, &wizard);
    let mut encoder = canvas.encoder();
    batch.prepare(&mut encoder, &frame, sprites)?;
    batch.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    common::save(&canvas, encoder, "crowd.png")
}
