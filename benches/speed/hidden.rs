//! Whether a batch chooses well between drawing hidden pixels and skipping them.

use crate::Result;
use crate::bench::{Bench, Burn, Plain};
use crate::crowd::{Art, Crowd, Enemy, Kind};
use crate::scale::{self, budget};
use crate::timing::{Method, check_pictures, race};
use spritefx::effects::{Hologram, HologramParams};
use spritefx::headless::Gpu;
use spritefx::{HiddenPixels, ShaderEffect};
use wgpu::FilterMode;

/// Sprites, the side of each, and whether they are sorted by y.
const SCENES: [(usize, u32, bool); 7] = [
    (2000, 64, false),
    (4000, 64, true),
    (10_000, 64, false),
    (10_000, 32, true),
    (20_000, 32, true),
    (100_000, 16, false),
    (100_000, 16, true),
];

fn compare<E: ShaderEffect>(gpu: &Gpu, art: Art, params: fn(&Enemy) -> E::Params) -> Result {
    let cost = E::EFFECT.sprite.as_ref().map_or(0, |shader| shader.cost);
    println!("  {}, of cost {cost}, on {art:?}", E::EFFECT.name);
    for (count, side, is_sorted) in SCENES {
        use HiddenPixels::{Automatic, Drawn, Skipped};
        let bench = Bench::new(gpu, art, side, FilterMode::Nearest)?;
        let benches = [Drawn, Skipped, Automatic].map(|choice| Bench {
            context: bench.context.with_hidden_pixels(choice),
            ..bench.clone()
        });
        let mut methods = benches.each_ref().map(|bench| bench.ours::<E>(1, params));
        let mut methods = methods.each_mut().map(|method| method as Method<'_, Crowd>);
        let mut crowd = Crowd::new(scale::count(count), Kind::Plain);
        if is_sorted {
            crowd.sort_by_y();
        }
        check_pictures(&bench.canvas, &crowd, &mut methods)?;
        let times = race(gpu, budget() / 4, &mut crowd, |_| {}, methods)?;
        let [drawn, skipped, automatic] = times.map(|times| times.frame);
        let order = if is_sorted { "by y" } else { "at random" };
        println!(
            "    {count:6} at {side}x{side}, {order:9}  drawn {drawn:6.2}  skipped {skipped:6.2}  \
             automatic {automatic:6.2}  cpu {:.2} {:.2}",
            times[0].cpu, times[1].cpu
        );
    }
    Ok(())
}

pub fn run(gpu: &Gpu) -> Result {
    for art in [Art::Wizard, Art::Opaque] {
        compare::<Plain>(gpu, art, |_| Plain::Plain)?;
        compare::<Burn>(gpu, art, |it| Burn { amount: it.amount })?;
    }
    compare::<Hologram>(gpu, Art::Wizard, |_| HologramParams::default())
}
