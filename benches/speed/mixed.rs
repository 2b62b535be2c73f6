//! A game's frame: the 32x32 wizard, sorted by y, over four atlases. Half the sprites are plain,
//! and a tenth have each of five effects.

use crate::Result;
use crate::bench::{Bench, sprite};
use crate::by_hand::Draws;
use crate::crowd::{Art, Crowd, Enemy, Kind};
use crate::scale::{self, budget};
use crate::timing::{Method, check_pictures, race, report};
use spritefx::headless::Gpu;
use spritefx::{ShaderEffect, SpriteBatch};
use wgpu::{Color, CommandEncoder, FilterMode};

const ATLASES: u32 = 4;
/// Sprites, and their scale.
const SIZES: [(usize, f32); 3] = [(2000, 2.0), (20_000, 1.0), (100_000, 0.5)];

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(path = "flash")]
    Flash {
        amount: f32,
    },
    #[shader(path = "outline")]
    Outline,
    #[shader(path = "dissolve")]
    Dissolve {
        amount: f32,
    },
    #[shader(path = "hologram")]
    Hologram,
    #[shader(path = "glow")]
    Glow,
}

#[inline]
fn look(enemy: &Enemy) -> Look {
    let amount = enemy.amount;
    match enemy.kind {
        Kind::Plain => Look::Plain,
        Kind::Flash => Look::Flash { amount },
        Kind::Outline => Look::Outline,
        Kind::Dissolve => Look::Dissolve { amount },
        Kind::Hologram => Look::Hologram,
        Kind::Glow => Look::Glow,
    }
}

/// Each atlas has other colours, so that a read of the wrong one shows.
fn bench(gpu: &Gpu, scale: f32) -> Result<Bench> {
    let wizard = Art::Wizard.image(32)?;
    let recolor = |index| image::imageops::huerotate(&wizard, (360 / ATLASES * index) as i32);
    let images = (0..ATLASES).map(recolor).collect();
    let mut bench = Bench::of_images(gpu, images, FilterMode::Nearest)?;
    bench.scale = scale;
    Ok(bench)
}

fn crowd(count: usize) -> Crowd {
    let mut crowd = Crowd::new(count, Kind::Plain);
    for enemy in &mut crowd.enemies {
        let kind = Kind::ALL.get(enemy.seed as usize % 10);
        enemy.kind = kind.copied().unwrap_or(Kind::Plain);
        enemy.atlas = (enemy.seed / 10 % ATLASES) as u8;
    }
    crowd.sort_by_y();
    crowd
}

fn ours(bench: &Bench) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
    let mut batch = SpriteBatch::<Look>::new(&bench.context, &bench.atlases[0]);
    for atlas in &bench.atlases {
        batch.add_atlas(atlas);
    }
    let regions: Vec<_> = bench.atlases.iter().map(|atlas| atlas.whole()).collect();
    move |crowd, encoder| {
        let sprites = crowd.enemies.iter().map(|enemy| {
            let region = regions[usize::from(enemy.atlas)];
            (sprite(region, enemy).with_scale(bench.scale), look(enemy))
        });
        batch.prepare(encoder, &crowd.frame, sprites)?;
        batch.render(&mut bench.canvas.begin(encoder, Color::BLACK));
        Ok(())
    }
}

fn compare(gpu: &Gpu, (count, scale): (usize, f32), draws: Draws) -> Result<f64> {
    let bench = bench(gpu, scale)?;
    let count = scale::count(count);
    let mut crowd = crowd(count);
    let mut baseline = bench.by_hand(count, draws);
    let mut in_order = bench.by_hand(count, Draws::Runs);
    let mut ours = ours(&bench);

    // The whole, and then each effect among plain sprites, where no other can hide a fault in it.
    bench.check(&crowd, &mut in_order, &mut ours)?;
    for kept in Kind::ALL {
        let one_effect = crowd.recast(|kind| if kind == kept { kind } else { Kind::Plain });
        let checked = bench.check(&one_effect, &mut in_order, &mut ours);
        checked.map_err(|error| format!("{kept:?} at {scale}x: {error}"))?;
    }
    if draws == Draws::Groups {
        let mut grouped = crowd.clone();
        grouped.enemies.sort_by_key(|it| (it.kind as u8, it.atlas));
        let mut expected = |_: &Crowd, encoder: &mut CommandEncoder| in_order(&grouped, encoder);
        check_pictures(&bench.canvas, &crowd, &mut [&mut expected, &mut baseline])?;
    }

    let advance = |crowd: &mut Crowd| {
        crowd.advance();
        crowd.sort_by_y();
    };
    let methods: [Method<'_, Crowd>; 2] = [&mut baseline, &mut ours];
    let [baseline, ours] = race(gpu, budget(), &mut crowd, advance, methods)?;
    Ok(report(&format!("{count} at {scale}x"), baseline, ours))
}

/// Against a draw for each effect and atlas, which is the wrong order.
pub fn grouped(gpu: &Gpu) -> Result<String> {
    let mut ratios = Vec::new();
    for size in SIZES {
        ratios.push(format!("{:.2}x", compare(gpu, size, Draws::Groups)?));
    }
    Ok(ratios.join(", "))
}

/// Against a draw for each run.
pub fn in_order(gpu: &Gpu) -> Result<String> {
    Ok(format!("{:.2}x", compare(gpu, SIZES[1], Draws::Runs)?))
}
