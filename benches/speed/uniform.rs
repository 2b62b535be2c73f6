//! Crowds in which every sprite has the same effect, against instancing by hand.

use crate::Result;
use crate::bench::{Bench, Burn, Plain};
use crate::by_hand::Draws;
use crate::crowd::{Art, Crowd, Kind};
use crate::scale;
use crate::timing::Method;
use spritefx::ShaderEffect;
use spritefx::headless::Gpu;
use wgpu::FilterMode;

/// Sprites, and the side of each.
const DENSE: [(usize, u32); 2] = [(100_000, 16), (10_000, 64)];

#[derive(ShaderEffect, Clone, Copy)]
#[shader(path = "outline")]
struct Picked {}

#[derive(ShaderEffect, Clone, Copy)]
#[shader(path = "glow")]
struct Glowing {}

fn compare(
    gpu: &Gpu,
    kind: Kind,
    art: Art,
    (count, side): (usize, u32),
    batches: usize,
) -> Result<f64> {
    let bench = Bench::new(gpu, art, side, FilterMode::Nearest)?;
    let count = if batches > 1 {
        count
    } else {
        scale::count(count)
    };
    let name = match batches {
        1 => format!("{kind:?}, {count} at {side}x{side}, {art:?}"),
        _ => format!(
            "{kind:?}, {batches} batches of {}, {art:?}",
            count / batches
        ),
    };
    let mut baseline = bench.by_hand(count, Draws::Batches(batches));
    let crowd = Crowd::new(count, kind);
    let mut against =
        |ours: Method<'_, Crowd>| bench.compare(&name, crowd.clone(), &mut baseline, ours);
    match kind {
        Kind::Plain => against(&mut bench.ours::<Plain>(batches, |_| Plain::Plain)),
        Kind::Outline => against(&mut bench.ours::<Picked>(batches, |_| Picked {})),
        Kind::Glow => against(&mut bench.ours::<Glowing>(batches, |_| Glowing {})),
        Kind::Dissolve => {
            against(&mut bench.ours::<Burn>(batches, |it| Burn { amount: it.amount }))
        }
        Kind::Flash | Kind::Hologram => Err("only the mixed frame has this kind".into()),
    }
}

fn least(ratios: &[f64]) -> f64 {
    ratios.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Deep overdraw of costly shaders.
pub fn dense(gpu: &Gpu) -> Result<String> {
    let mut ratios = Vec::new();
    for kind in [Kind::Dissolve, Kind::Outline] {
        for size in DENSE {
            for art in [Art::Oval, Art::Wizard, Art::Opaque] {
                ratios.push(compare(gpu, kind, art, size, 1)?);
            }
        }
    }
    let mean = ratios
        .iter()
        .product::<f64>()
        .powf(1.0 / ratios.len() as f64);
    Ok(format!(
        "{mean:.2}x as a geometric mean; least {:.2}x",
        least(&ratios)
    ))
}

/// Work with little or nothing to save, which must not cost more.
pub fn light(gpu: &Gpu) -> Result<String> {
    let mut ratios = Vec::new();
    for size in [(1, 32), (100, 32), (2000, 64)] {
        ratios.push(compare(gpu, Kind::Dissolve, Art::Wizard, size, 1)?);
    }
    ratios.push(compare(gpu, Kind::Dissolve, Art::Wizard, (4000, 16), 200)?);
    for size in [(2000, 64), (20_000, 32), (100_000, 16)] {
        ratios.push(compare(gpu, Kind::Plain, Art::Wizard, size, 1)?);
    }
    ratios.push(compare(gpu, Kind::Plain, Art::Opaque, (10_000, 64), 1)?);
    Ok(format!("least {:.2}x", least(&ratios)))
}

pub fn glow(gpu: &Gpu) -> Result<String> {
    let ratio = compare(gpu, Kind::Glow, Art::Wizard, (20_000, 32), 1)?;
    Ok(format!("{ratio:.2}x"))
}
