//! Whether skipping hidden pixels is faster. Costs are in the units of
//! [`spritefx_core::Shader::cost`], for one pixel. They were fitted to the `hidden` benchmark.

use super::probe::Probe;
use crate::sprite::samples::Samples;
use crate::view::View;

/// The solidity to assume until it has been measured. It is hopeful, as only trying measures it.
const USUAL_SOLIDITY: f32 = 0.6;

/// For each pixel of the viewport: clearing the overlay, and drawing it.
const OVERLAY_COST: f32 = 230.0;
/// For each sprite: its second quad.
const QUAD_COST: f32 = 9_000.0;
/// For each pixel of a sprite: being rejected twice.
const REJECTION_COST: f32 = 10.0;
/// For each frame: the passes, and their draws.
const FIXED_COST: f32 = 1e8;
/// Pixels are shaded in squares of four, so more are than are visible: this many for each, and
/// for small sprites more, as if each side were longer by `FRINGE` pixels.
const WASTE: f32 = 1.2;
const FRINGE: f32 = 8.0;
/// The estimate is rough, so it must promise to take less than this share of the time.
const MAX_SHARE: f32 = 0.8;

/// For `count` sprites whose pixels each have this `cost`.
pub fn pays(samples: &Samples, count: usize, view: &View, cost: u32, probe: &Probe) -> bool {
    let cost = cost as f32;
    let [width, height] = view.size();
    let pixels = width * height;
    let overhead = OVERLAY_COST + (FIXED_COST + QUAD_COST * count as f32) / pixels;
    // Most batches are far too small, even if all their sprites are in view.
    let area = samples.typical_area() * view.pixels_per_area();
    let most_layers = area * count as f32 / pixels;
    if most_layers * cost < overhead {
        return false;
    }
    let layers = samples.layers(view, count);
    let solidity = probe.solidity().unwrap_or(USUAL_SOLIDITY).max(f32::EPSILON);
    let covered = -(-solidity * layers).exp_m1();
    // Each pass shades a pixel until it is solid, and the second not the solid layer itself.
    let shaded = WASTE * (1.0 + FRINGE / area.sqrt()) * (2.0 * covered / solidity - covered);
    shaded * cost + layers * REJECTION_COST + overhead < MAX_SHARE * layers * cost
}
