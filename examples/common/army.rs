//! 10,000 sprites through a stack of five effects, for the `stack` example.

use crate::common::pixel_art;
use spritefx::{Context, Frame, Region, ShaderEffect, Sprite, SpriteBatch};

#[derive(ShaderEffect)]
#[shader(stack = ["palette", "wind", "outline", "flash", "dissolve"])]
pub struct Soldier;

pub const SIZE: [u32; 2] = [1280, 720];
const COLUMNS: u32 = 125;
const ROWS: u32 = 80;
/// 2³² over the golden ratio, which spreads consecutive numbers evenly.
const GOLDEN: u32 = 2_654_435_761;

pub struct Army {
    pub batch: SpriteBatch<Soldier>,
    region: Region,
}

impl Army {
    pub fn new(context: &Context) -> Result<Self, Box<dyn std::error::Error>> {
        let wizard = pixel_art(context, spritefx_effects::WIZARD_PNG)?;
        let mut batch = SpriteBatch::<Soldier>::new(context, &wizard);
        batch.set_texture(
            SoldierTexture::PalettePalette,
            &pixel_art(context, spritefx_effects::PALETTE_PNG)?,
        );
        Ok(Self {
            batch,
            region: wizard.whole(),
        })
    }

    /// The ranks are drawn from the back, and grow towards the front.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> Result<(), spritefx::Error> {
        let soldier = |index: u32| {
            let row = index / COLUMNS;
            let column = index % COLUMNS;
            let nearness = 1.0 / (1.0 + 0.22 * (ROWS - 1 - row) as f32);
            let across = column as f32 - (COLUMNS / 2) as f32 + 0.5 * (row % 2) as f32;
            let position = [640.0 + across * 150.0 * nearness, 620.0 * nearness].map(f32::round);
            // Each flashes and then dissolves, at a time of its own.
            let head_start = (index.wrapping_mul(GOLDEN) >> 24) as f32 / 256.0;
            let phase = (frame.time as f32 * 0.2 + head_start).fract();
            let sprite = Sprite::new(self.region, position)
                .with_scale(4.0 * nearness)
                .with_start(f64::from(index % 7) * -0.3)
                .with_seed(index);
            let params = SoldierParams::default()
                .with_palette(|palette| palette.with_row((index % 4) as i32))
                .with_wind(|wind| wind.with_dampening(0.02).with_pixel_density(32.0))
                .with_flash(|flash| flash.with_amount(1.0 - (phase - 0.65).abs() * 16.0))
                .with_dissolve(|dissolve| dissolve.with_amount((phase - 0.7) / 0.3));
            (sprite, params)
        };
        let soldiers = (0..ROWS * COLUMNS).map(soldier);
        self.batch.prepare(encoder, frame, soldiers)
    }
}
