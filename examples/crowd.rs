//! 10,000 sprites, each at its own stage of dissolving, in one draw call: `crowd.png`.

mod common;

use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, Sprite, SpriteBatch};

const SIZE: [u32; 2] = [4000, 2560];
const COLUMNS: u32 = 125;
const CELL_SIDE: f32 = 32.0;
/// A sprite this far from the middle has dissolved.
const RADIUS: f32 = 2400.0;

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let frame = Frame::new(SIZE);
    let wizard = common::pixel_art(&context, spritefx_effects::WIZARD_PNG)?;
    let canvas = Canvas::new(&context, frame.size)?;
    let region = wizard.whole();
    let middle = SIZE.map(|side| side as f32 / 2.0);
    let sprites = (0..10_000).map(|index: u32| {
        let cell = [index % COLUMNS, index / COLUMNS];
        let position = cell.map(|cell| (cell as f32 + 0.5) * CELL_SIDE);
        let amount = (position[0] - middle[0]).hypot(position[1] - middle[1]) / RADIUS;
        let sprite = Sprite::new(region, position).with_seed(index);
        (sprite, DissolveParams::default().with_amount(amount))
    });

    let mut batch = SpriteBatch::<Dissolve>::new(&context, &wizard);
    let mut encoder = canvas.encoder();
    batch.prepare(&mut encoder, &frame, sprites)?;
    batch.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    common::save(&canvas, encoder, "crowd.png")
}
