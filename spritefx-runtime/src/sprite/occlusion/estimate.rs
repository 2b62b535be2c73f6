//! Whether skipping hidden pixels is faster. Costs are in the units of
//! [`spritefx_core::Shader::cost`], for one pixel.

use super::probe::Probe;
use crate::sprite::samples::Samples;
use crate::view::View;

/// The solidity to assume until it has been measured.
const USUAL_SOLIDITY: f32 = 0.4;

/// For each pixel of the viewport: clearing the overlay, and drawing it.
const OVERLAY_COST: f32 = 120.0;
/// For each sprite: its second quad.
const QUAD_COST: f32 = 3000.0;
/// For each pixel of a sprite: being rejected twice.
const REJECTION_COST: f32 = 10.0;
/// For each frame: the passes, and their draws.
const FIXED_COST: f32 = 1e8;
/// Pixels are shaded in squares of four, so this many are for each that is visible.
const WASTE: f32 = 1.3;

/// For `count` sprites whose pixels each have this `cost`.
pub fn pays(samples: &Samples, count: usize, view: &View, cost: u32, probe: &Probe) -> bool {
    let cost = cost as f32;
    let [width, height] = view.size();
    let pixels = width * height;
    let overhead = OVERLAY_COST + (FIXED_COST + QUAD_COST * count as f32) / pixels;
    // Most batches are far too small, even if all their sprites are in view.
    let most_layers = samples.typical_area() * view.pixels_per_area() * count as f32 / pixels;
    if most_layers * cost < overhead {
        return false;
    }
    let layers = samples.layers(view, count);
    let solidity = probe.solidity().unwrap_or(USUAL_SOLIDITY).max(f32::EPSILON);
    let covered = -(-solidity * layers).exp_m1();
    // Each pass shades a pixel until it is solid, and the second not the solid layer itself.
    let shaded = WASTE * (2.0 * covered / solidity - covered);
    shaded * cost + layers * REJECTION_COST + overhead < layers * cost
}
