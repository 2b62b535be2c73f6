//! Dissolving sprites at 1080p.

use crate::Result;
use crate::by_hand::ByHand;
use crate::crowd::{Art, Enemy, SCREEN, advance, spawn};
use crate::timing::{FORMAT, Method, check_pictures, race, report};
use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Alpha, Filter, Frame, Region, ShaderEffect, Sprite, SpriteBatch, Texture, TextureOptions,
};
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

struct Set {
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

impl Set {
    fn new(gpu: &Gpu, art: Art, side: u32, filter: FilterMode) -> Result<Self> {
        let context = gpu.context(FORMAT);
        let image = art.image(side)?;
        let options = TextureOptions {
            filter: if filter == FilterMode::Nearest {
                Filter::Nearest
            } else {
                Filter::Linear
            },
            alpha: Alpha::Straight,
            ..Default::default()
        };
        let atlas = Texture::from_rgba(&context, [side, side], &image, options)?;
        Ok(Self {
            gpu: gpu.clone(),
            canvas: Canvas::new(&context, SCREEN)?,
            context,
            image,
            atlas,
            filter,
        })
    }

    /// Splits the crowd into `batches` draws.
    fn by_hand(
        &self,
        count: usize,
        batches: usize,
        is_instanced: bool,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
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
            renderers
                .iter_mut()
                .zip(enemies.chunks(count / batches))
                .for_each(|(renderer, enemies)| renderer.prepare(enemies));
            let mut pass = self.canvas.begin(encoder, Color::BLACK);
            renderers
                .iter()
                .for_each(|renderer| renderer.render(&mut pass));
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
                batch.prepare(
                    encoder,
                    &frame,
                    enemies
                        .iter()
                        .map(|enemy| (sprite(region, enemy), params(enemy))),
                )?;
            }
            let mut pass = self.canvas.begin(encoder, Color::BLACK);
            batches.iter().for_each(|batch| batch.render(&mut pass));
            Ok(())
        }
    }

    fn compare(&self, name: &str, count: usize, batches: usize, is_instanced: bool) -> Result {
        let mut enemies = spawn(count);
        let mut baseline = self.by_hand(count, batches, is_instanced);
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
    let nearest = [Art::Oval, Art::Wizard, Art::Opaque].map(|art| (art, FilterMode::Nearest));
    for (art, filter) in nearest.into_iter().chain([
        (Art::Oval, FilterMode::Linear),
        (Art::Opaque, FilterMode::Linear),
    ]) {
        for (count, side) in [(100_000, 16), (10_000, 64)] {
            Set::new(gpu, art, side, filter)?.compare(
                &format!("{count} at {side}x{side}, {art:?}, {filter:?}"),
                count,
                1,
                true,
            )?;
        }
    }
    Set::new(gpu, Art::Oval, 256, FilterMode::Nearest)?.compare(
        "600 at 256x256, Oval, Nearest",
        600,
        1,
        true,
    )
}

/// Against a uniform buffer and a draw for each sprite.
pub fn draw_for_each(gpu: &Gpu) -> Result {
    Set::new(gpu, Art::Oval, 16, FilterMode::Nearest)?.compare("100000 at 16x16", 100_000, 1, false)
}

pub fn scaling(gpu: &Gpu) -> Result {
    let set = Set::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    [1, 100, 10_000, 1_000_000]
        .into_iter()
        .try_for_each(|count| set.compare(&format!("{count} at 16x16"), count, 1, true))
}

pub fn many_batches(gpu: &Gpu) -> Result {
    Set::new(gpu, Art::Oval, 16, FilterMode::Nearest)?.compare("200 batches of 20", 4000, 200, true)
}

/// `update` against uploading everything by hand, with the changes spread through the batch.
pub fn few_changes(gpu: &Gpu) -> Result {
    let set = Set::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    let region = set.atlas.whole();
    let frame = Frame::new(SCREEN);
    for (count, changes) in [
        (100_000, 100),
        (100_000, 1000),
        (100_000, 10_000),
        (1_000_000, 1000),
    ] {
        let mut enemies = spawn(count);
        let mut batch = SpriteBatch::<Dissolve>::new(&set.context, &set.atlas);
        let mut encoder = set.canvas.encoder();
        batch.prepare(
            &mut encoder,
            &frame,
            enemies
                .iter()
                .map(|enemy| (sprite(region, enemy), params(enemy))),
        )?;
        set.canvas.submit(encoder)?;
        enemies
            .iter_mut()
            .step_by(count / changes)
            .for_each(|enemy| enemy.position.reverse());
        let mut update = |enemies: &Crowd, encoder: &mut CommandEncoder| {
            let changed = enemies.iter().enumerate().step_by(count / changes);
            batch.update(
                encoder,
                &frame,
                changed.map(|(index, enemy)| (index, sprite(region, enemy), params(enemy))),
            )?;
            batch.render(&mut set.canvas.begin(encoder, Color::BLACK));
            Ok(())
        };
        let mut methods: [Method<'_, Crowd>; 2] = [&mut set.by_hand(count, 1, true), &mut update];
        check_pictures(&set.canvas, &enemies, &mut methods)?;
        let [baseline, ours] = race(gpu, BUDGET, &mut enemies, |_| (), methods)?;
        report(&format!("{changes} of {count}"), baseline, ours);
    }
    Ok(())
}
