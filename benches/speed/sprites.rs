//! Dissolving sprites at 1080p.

use crate::Result;
use crate::bench::{Bench, Burn, sprite};
use crate::by_hand::Draws;
use crate::crowd::{Art, Crowd, Enemy, Kind};
use crate::scale::{self, budget};
use crate::timing::{Method, check_pictures, race, report};
use spritefx::SpriteBatch;
use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::headless::Gpu;
use wgpu::{Color, CommandEncoder, FilterMode};

#[inline]
fn params(enemy: &Enemy) -> DissolveParams {
    DissolveParams::DEFAULT.with_amount(enemy.amount)
}

/// Times the effect with all its parameters on each sprite, and with only the one that changes.
fn compare(bench: &Bench, name: &str, count: usize, draws: Draws) -> Result {
    let (count, batches) = match draws {
        Draws::Batches(batches @ 2..) => (count, batches),
        _ => (scale::count(count), 1),
    };
    let mut crowd = Crowd::new(count, Kind::Dissolve);
    let mut baseline = bench.by_hand(count, draws);
    let mut all = bench.ours::<Dissolve>(batches, params);
    let mut baked = bench.ours::<Burn>(batches, |enemy| Burn {
        amount: enemy.amount,
    });
    let mut methods: [Method<'_, Crowd>; 3] = [&mut baseline, &mut all, &mut baked];
    check_pictures(&bench.canvas, &crowd, &mut methods)?;
    let [baseline, all, baked] = race(&bench.gpu, budget(), &mut crowd, Crowd::advance, methods)?;
    report(name, baseline, all);
    report("  with only `amount` unbaked", baseline, baked);
    Ok(())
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
            compare(
                &Bench::new(gpu, art, side, filter)?,
                &name,
                count,
                Draws::Batches(1),
            )?;
        }
    }
    let bench = Bench::new(gpu, Art::Oval, 256, FilterMode::Nearest)?;
    compare(
        &bench,
        "600 at 256x256, Oval, Nearest",
        600,
        Draws::Batches(1),
    )
}

/// Against a uniform buffer and a draw for each sprite.
pub fn draw_for_each(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    compare(&bench, "100000 at 16x16", 100_000, Draws::Singles)
}

pub fn scaling(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    for count in [1, 100, 10_000, 1_000_000] {
        compare(
            &bench,
            &format!("{count} at 16x16"),
            count,
            Draws::Batches(1),
        )?;
    }
    Ok(())
}

pub fn many_batches(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    compare(&bench, "200 batches of 20", 4000, Draws::Batches(200))
}

/// `update` against uploading everything by hand, with the changes spread through the batch.
pub fn few_changes(gpu: &Gpu) -> Result {
    let bench = Bench::new(gpu, Art::Oval, 16, FilterMode::Nearest)?;
    let region = bench.atlases[0].whole();
    for (count, changes) in [
        (100_000, 100),
        (100_000, 1000),
        (100_000, 10_000),
        (1_000_000, 1000),
    ] {
        let [count, changes] = [count, changes].map(scale::count);
        let mut crowd = Crowd::new(count, Kind::Dissolve);
        let mut batch = SpriteBatch::<Dissolve>::new(&bench.context, &bench.atlases[0]);
        let mut encoder = bench.canvas.encoder();
        let sprites = crowd
            .enemies
            .iter()
            .map(|enemy| (sprite(region, enemy), params(enemy)));
        batch.prepare(&mut encoder, &crowd.frame, sprites)?;
        bench.canvas.submit(encoder)?;
        for enemy in crowd.enemies.iter_mut().step_by(count / changes) {
            enemy.position.reverse();
        }
        let mut update = |crowd: &Crowd, encoder: &mut CommandEncoder| {
            let changed = crowd.enemies.iter().enumerate().step_by(count / changes);
            batch.update(
                encoder,
                &crowd.frame,
                changed.map(|(index, enemy)| (index, sprite(region, enemy), params(enemy))),
            )?;
            batch.render(&mut bench.canvas.begin(encoder, Color::BLACK));
            Ok(())
        };
        let mut baseline = bench.by_hand(count, Draws::Batches(1));
        let mut methods: [Method<'_, Crowd>; 2] = [&mut baseline, &mut update];
        check_pictures(&bench.canvas, &crowd, &mut methods)?;
        let [baseline, ours] = race(gpu, budget(), &mut crowd, |_| (), methods)?;
        report(&format!("{changes} of {count}"), baseline, ours);
    }
    Ok(())
}
