//! Dissolving sprites at 1080p.

use crate::Result;
use crate::by_hand::ByHand;
use crate::crowd::{Art, Enemy, SCREEN, advance, spawn};
use crate::timing::{FORMAT, Method, check_pictures, race, report};
use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Filter, Frame, Region, ShaderEffect, Sprite, SpriteBatch, Texture};
use std::time::Duration;
use wgpu::{Color, CommandEncoder, FilterMode};

const BUDGET: Duration = Duration::from_secs(2);

/// The same effect with only the parameter that the game changes. The others are baked in.
#[derive(ShaderEffect)]
#[shader(path = "dissolve")]
struct Burn {
    amount: f32,
}

type Crowd = Vec<Enemy>;

/// How the baseline draws a crowd.
#[derive(Clone, Copy, PartialEq)]
enum Draws {
    /// In this many batches.
    Instanced(usize),
    ForEachSprite,
}

impl Draws {
    fn batches(self) -> usize {
        match self {
            Self::Instanced(batches) => batches,
            Self::ForEachSprite => 1,
        }
    }
}

/// The art, and the target that every method draws it to.
struct Bench {
    gpu: Gpu,
    context: spritefx::Context,
    canvas: Canvas,
    image: image::RgbaImage,
    atlas: Texture,
    filter: FilterMode,
}

#[inline]
fn sprite(region: Region, enemy: &Enemy) -> Sprite {
    Sprite::new(region, enemy.position).with_seed(enemy.seed)
}

#[inline]
fn params(enemy: &Enemy) -> DissolveParams {
    DissolveParams::DEFAULT.with_amount(enemy.amount)
}

impl Bench {
    fn new(gpu: &Gpu, art: Art, side: u32, filter: FilterMode) -> Result<Self> {
        let context = gpu.context(FORMAT);
        let image = art.image(side)?;
        let our_filter = match filter {
            FilterMode::Nearest => Filter::Nearest,
            FilterMode::Linear => Filter::Linear,
        };
        let atlas = Texture::from_rgba(&context, [side, side], &image, our_filter)?;
        Ok(Self {
            gpu: gpu.clone(),
            canvas: Canvas::new(&context, SCREEN)?,
            context,
            image,
            atlas,
            filter,
        })
    }

    fn by_hand(
        &self,
        count: usize,
        draws: Draws,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
        let batches = draws.batches();
        let is_instanced = draws != Draws::ForEachSprite;
        let mut renderers: Vec<_> = (0..batches)
            .map(|_| {
                ByHand::new(
                    &self.gpu,
                    &self.image,
                    self.filter,
                    count / batches,
                    is_instanced,
                )
            })
            .collect();
        move |enemies, encoder| {
            for (renderer, enemies) in renderers.iter_mut().zip(enemies.chunks(count / batches)) {
                renderer.prepare(enemies);
            }
            let mut pass = self.canvas.begin(encoder, Color::BLACK);
            for renderer in &renderers {
                renderer.render(&mut pass);
            }
            Ok(())
        }
    }

    fn ours<E: ShaderEffect>(
        &self,
        batches: usize,
        params: impl Fn(&Enemy) -> E::Params,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
        let mut batches: Vec<_> = (0..batches)
            .map(|_| SpriteBatch::<E>::new(&self.context, &self.atlas))
            .collect();
        let region = self.atlas.whole();
        let frame = Frame::new(SCREEN);
        move |enemies, encoder| {
            let parts = enemies.chunks(enemies.len() / batches.len());
            for (batch, enemies) in batches.iter_mut().zip(parts) {
                let sprites = enemies
                    .iter()
                    .map(|enemy| (sprite(region, enemy), params(enemy)));
                batch.prepare(encoder, &frame, sprites)?;
            }
            let mut pass = self.canvas.begin(encoder, Color::BLACK);
            for batch in &batches {
                batch.render(&mut pass);
            }
            Ok(())
        }
    }

    fn compare(&self, name: &str, count: usize, draws: Draws) -> Result {
        let batches = draws.batches();
        let mut enemies = spawn(count);
        let mut baseline = self.by_hand(count, draws);
        let mut all = self.ours::<Dissolve>(batches, params);
        let mut baked = self.ours::<Burn>(batches, |enemy| Burn {
            amount: enemy.amount,
        });
        let mut methods: [Method<'_, Crowd>; 3] = [&mut baseline, &mut all, &mut baked];
        enemies[0].amount = 0.3;
        check_pictures(&self.canvas, &enemies, &mut methods)?;
        let [baseline, all, baked] = race(&self.gpu, BUDGET, &mut enemies, advance, methods)?;
        report(name, baseline, all);
        report("  with only `amount` unbaked", baseline, baked);
        Ok(())
    }
}

/// Against instancing by hand.
pub fn frames(gpu: &Gpu) -> Result {
    for (art, filter) in [
        (Art::Oval, FilterMode::Nearest),
        (Art::Wizard, FilterMode::Nearest),
        (Art::Opaque, FilterMode::Nearest),
        (Art::Oval, FilterMode::Linear),
        (Art::Opaque, FilterMode::Linear),
    ] {
        for (count, side) in [(100_000, 16), (10_000, 64)] {
            let name = format!("{count} at {side}x{side}, {art:?}, {filter:?}");
            Bench::new(gpu, art, side, filter)?.compare(&name, count, Draws::Instanced(1))?;
        }
    }
    let bench = Bench::new(gpu, Art::Oval, 256, FilterMode::Nearest)?;
    bench.compare("600 at 256x256, Oval, Nearest", 600, Draws::Instanced(1))
}

/// Against a uniform buffer and a draw for each sprite.
pub fn draw_for_each(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    bench.compare("100000 at 16x16", 100_000, Draws::ForEachSprite)
}

pub fn scaling(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    for count in [1, 100, 10_000, 1_000_000] {
        bench.compare(&format!("{count} at 16x16"), count, Draws::Instanced(1))?;
    }
    Ok(())
}

pub fn many_batches(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    bench.compare("200 batches of 20", 4000, Draws::Instanced(200))
}

/// `update` against uploading everything by hand, with the changes spread through the batch.
pub fn few_changes(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    let region = bench.atlas.whole();
    let frame = Frame::new(SCREEN);
    for (count, changes) in [
        (100_000, 100),
        (100_000, 1000),
        (100_000, 10_000),
        (1_000_000, 1000),
    ] {
        let mut enemies = spawn(count);
        let mut batch = SpriteBatch::<Dissolve>::new(&bench.context, &bench.atlas);
        let mut encoder = bench.canvas.encoder();
        let sprites = enemies
            .iter()
            .map(|enemy| (sprite(region, enemy), params(enemy)));
        batch.prepare(&mut encoder, &frame, sprites)?;
        bench.canvas.submit(encoder)?;
        for enemy in enemies.iter_mut().step_by(count / changes) {
            enemy.position.reverse();
        }
        let mut update = |enemies: &Crowd, encoder: &mut CommandEncoder| {
            let changed = enemies.iter().enumerate().step_by(count / changes);
            batch.update(
                encoder,
                &frame,
                changed.map(|(index, enemy)| (index, sprite(region, enemy), params(enemy))),
            )?;
            batch.render(&mut bench.canvas.begin(encoder, Color::BLACK));
            Ok(())
        };
        let mut baseline = bench.by_hand(count, Draws::Instanced(1));
        let mut methods: [Method<'_, Crowd>; 2] = [&mut baseline, &mut update];
        check_pictures(&bench.canvas, &enemies, &mut methods)?;
        let [baseline, ours] = race(gpu, BUDGET, &mut enemies, |_| (), methods)?;
        report(&format!("{changes} of {count}"), baseline, ours);
    }
    Ok(())
}
