//! Sprites that each look different, and what sprites pay for features that they do not use.

use crate::Result;
use crate::bench::{Bench, Plain, sprite};
use crate::crowd::{Art, Crowd, Enemy, Kind};
use crate::scale;
use spritefx::effects::{Dissolve, DissolveParams, Flash, FlashParams, Outline, OutlineParams};
use spritefx::headless::Gpu;
use spritefx::{Filter, Packing, Rotation, ShaderEffect, SpriteList, SpriteMaterial, Texture};
use wgpu::{Color, CommandEncoder, FilterMode};

const COUNT: usize = 20_000;
const SIDE: u32 = 32;

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    #[shader(path = "flash")]
    Hurt { amount: f32 },
    #[shader(path = "dissolve")]
    Dying { amount: f32 },
    #[shader(path = "outline")]
    Picked,
}

#[derive(ShaderEffect, Clone, Copy, Default)]
#[shader(stack = ["outline", "flash", "dissolve"])]
struct Stack {
    outline_thickness: f32,
    flash_amount: f32,
    dissolve_amount: f32,
}

fn look(enemy: &Enemy) -> Look {
    let amount = enemy.amount;
    match enemy.seed % 3 {
        0 => Look::Hurt { amount },
        1 => Look::Dying { amount },
        _ => Look::Picked,
    }
}

fn list(bench: &Bench) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
    let atlas = &bench.atlases[0];
    let flash = SpriteMaterial::<Flash>::new(atlas);
    let dissolve = SpriteMaterial::<Dissolve>::new(atlas);
    let outline = SpriteMaterial::<Outline>::new(atlas);
    let region = atlas.whole();
    let mut list = SpriteList::new(&bench.context);
    move |crowd, encoder| {
        list.clear();
        for enemy in &crowd.enemies {
            let sprite = sprite(region, enemy);
            match look(enemy) {
                Look::Hurt { amount } => {
                    list.push(&flash, sprite, &FlashParams::DEFAULT.with_amount(amount))?;
                }
                Look::Dying { amount } => {
                    let params = DissolveParams::DEFAULT.with_amount(amount);
                    list.push(&dissolve, sprite, &params)?;
                }
                Look::Picked => list.push(&outline, sprite, &OutlineParams::DEFAULT)?,
            }
        }
        list.prepare(encoder, &crowd.frame)?;
        list.render(&mut bench.canvas.begin(encoder, Color::BLACK));
        Ok(())
    }
}

/// The methods here choose the effects, and all must draw the same picture.
fn crowd() -> Crowd {
    Crowd::new(scale::count(COUNT), Kind::Plain)
}

pub fn at_rest(gpu: &Gpu) -> Result<String> {
    let bench = Bench::new(gpu, Art::Wizard, SIDE, FilterMode::Nearest)?;
    let mut plain = bench.ours::<Plain>(1, |_| Plain::Plain);
    let mut resting = bench.ours::<Stack>(1, |_| Stack::default());
    let ratio = bench.compare(
        "plain, then a stack at rest",
        crowd(),
        &mut plain,
        &mut resting,
    )?;
    Ok(format!("{:.2} times the time", 1.0 / ratio))
}

pub fn run(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Wizard, SIDE, FilterMode::Nearest)?;
    let mut mixed = bench.ours::<Look>(1, look);
    let name = "three looks: a list, then an enum";
    bench.compare(name, crowd(), &mut list(&bench), &mut mixed)?;

    at_rest(gpu)?;

    let image = image::imageops::rotate90(&bench.images[0]);
    let sheet = Texture::from_rgba(&bench.context, [SIDE; 2], &image, Filter::Nearest)?;
    let packing = Packing::new(0, 0, SIDE, SIDE).with_rotation(Rotation::Clockwise);
    let turned = sheet.packed_region(packing)?;
    let mut plain = bench.ours::<Plain>(1, |_| Plain::Plain);
    let mut packed = bench.ours_from::<Plain>(&sheet, turned, 1, |_| Plain::Plain);
    bench.compare(
        "plain, then a rotated frame",
        crowd(),
        &mut plain,
        &mut packed,
    )?;
    Ok(())
}
