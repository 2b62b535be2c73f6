//! Draws a case by both routes, and tells a fault from rounding.
//!
//! Two routes never give a pixel quite the same position, so on the border of a texel or a branch
//! it may fall on either side. Allowing some number of wrong pixels would hide a neighbour that
//! bleeds into one. So the reference is drawn again with its sprites nudged, and every pixel of the
//! subject must lie within the range that the reference takes there, give or take [`TOLERANCE`].

use super::case::Case;
use super::route::Result;
use super::scene::{Nudge, Scene};
use crate::rig::Picture;
use spritefx::headless::Gpu;
use std::f32::consts::FRAC_PI_4;

/// In levels of 255. A filter may round its result to 8 bits, and so does a pass between stages.
/// A stack can add those up to two levels, and the target rounds once more.
pub const TOLERANCE: u8 = 3;

/// The longest nudge, in pixels or in texels, whichever is longer. GPUs place vertices and filter
/// weights to 1/256 of those, and the art's softest edge needs this much to move by two levels.
const NUDGE: f32 = 1.0 / 32.0;

pub struct Verdict {
    pub reference: Picture,
    pub subject: Picture,
    /// The indices of the pixels that are beyond the tolerance.
    pub wrong: Vec<usize>,
    /// The most levels by which a pixel is outside the reference's range.
    pub difference: u8,
    /// The pixels that are right only thanks to a nudge.
    pub borderline: usize,
    pub keeps_transparency: bool,
}

impl Verdict {
    /// Whether nothing was drawn, so that the case proves little.
    pub fn is_blank(&self) -> bool {
        let pixels = &self.reference.pixels;
        pixels.iter().all(|pixel| *pixel == pixels[0])
    }
}

/// A pixel of the subject, and the range of the reference there.
struct Suspect {
    index: usize,
    color: [u8; 4],
    low: [u8; 4],
    high: [u8; 4],
}

impl Suspect {
    fn widen(&mut self, color: [u8; 4]) {
        for (channel, level) in color.into_iter().enumerate() {
            self.low[channel] = self.low[channel].min(level);
            self.high[channel] = self.high[channel].max(level);
        }
    }

    fn difference(&self) -> u8 {
        let mut largest = 0;
        for (channel, level) in self.color.into_iter().enumerate() {
            let nearest = level.clamp(self.low[channel], self.high[channel]);
            largest = largest.max(level.abs_diff(nearest));
        }
        largest
    }
}

/// A colour counts for as much as it shows.
pub fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scale = |level: u8| (u16::from(level) * u16::from(alpha) / 255) as u8;
    [scale(red), scale(green), scale(blue), alpha]
}

fn nudges(scene: &Scene) -> Vec<Nudge> {
    let scales = scene.placings.iter().flat_map(|placing| placing.scale);
    let longest = NUDGE * scales.fold(1.0, f32::max);
    let mut nudges = Vec::new();
    for length in [longest / 8.0, longest / 2.0, longest] {
        for eighth in 0..8 {
            let (sin, cos) = (eighth as f32 * FRAC_PI_4).sin_cos();
            nudges.push(Nudge {
                shift: [length * cos, length * sin],
                growth: 0.0,
            });
        }
        for growth in [-length, length] {
            nudges.push(Nudge {
                shift: [0.0; 2],
                growth,
            });
        }
    }
    nudges
}

pub fn judge(gpu: &Gpu, case: &Case) -> Result<Verdict> {
    let subject_painter = case.subject.painter(gpu, &case.stages, &case.scene)?;
    let reference_painter = case.reference.painter(gpu, &case.stages, &case.scene)?;
    let subject = subject_painter.draw(Nudge::default())?;
    let reference = reference_painter.draw(Nudge::default())?;

    let [width, height] = case.scene.viewport;
    let mut suspects = Vec::new();
    for y in 0..height {
        for x in 0..width {
            if subject.at(x, y) != reference.at(x, y) && !case.is_exempt([x, y]) {
                let expected = premultiplied(reference.at(x, y));
                suspects.push(Suspect {
                    index: (y * width + x) as usize,
                    color: premultiplied(subject.at(x, y)),
                    low: expected,
                    high: expected,
                });
            }
        }
    }
    let (mut wrong, close): (Vec<_>, Vec<_>) = suspects
        .into_iter()
        .partition(|suspect| suspect.difference() > TOLERANCE);
    let before_nudges = wrong.len();
    for nudge in nudges(&case.scene) {
        if wrong.is_empty() || !reference_painter.draws_sprites() {
            break;
        }
        let nudged = reference_painter.draw(nudge)?;
        wrong.retain_mut(|suspect| {
            suspect.widen(premultiplied(nudged.pixels[suspect.index]));
            suspect.difference() > TOLERANCE
        });
    }
    let differences = wrong.iter().chain(&close).map(Suspect::difference);
    Ok(Verdict {
        reference,
        subject,
        difference: differences.max().unwrap_or(0),
        borderline: before_nudges - wrong.len(),
        wrong: wrong.iter().map(|suspect| suspect.index).collect(),
        keeps_transparency: subject_painter.keeps_transparency()
            || reference_painter.keeps_transparency(),
    })
}
