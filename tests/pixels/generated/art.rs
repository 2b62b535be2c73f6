//! Generates the picture of a frame, and an atlas that is hostile to it.

use super::dice::Dice;
use crate::rig::{CLEAR, Picture};

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

#[derive(Clone, Copy, Debug)]
enum Shape {
    Ellipse,
    Diamond,
    /// It touches two sides of the frame.
    Corner,
    Line,
    /// All of the frame but a hole.
    Ring,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// The whole frame is opaque.
    None,
    Hard,
    /// Alpha climbs in steps of a quarter, which the effects' thresholds fall between.
    Soft,
}

#[derive(Clone, Debug)]
pub struct Art {
    pub size: [u32; 2],
    pub edge: Edge,
    shape: Shape,
    /// The colour of clear texels.
    hidden: [u8; 3],
    /// The seed of its texels' colours; with none they are a gradient.
    noise: Option<u64>,
    /// Its top left corner in the atlas.
    pub offset: [u32; 2],
    /// The texels of the atlas beyond its right and bottom sides.
    beyond: [u32; 2],
    /// The alpha of the atlas's first texel, from which the runtime judges the whole atlas.
    corner_alpha: u8,
}

impl Art {
    pub fn new(dice: &mut Dice, min_side: u32, max_side: u32) -> Self {
        let is_aligned = dice.chance(0.25);
        let round = |texels: u32| texels.next_multiple_of(if is_aligned { 16 } else { 1 });
        let hidden = dice.color();
        let noise = dice.whole(0..=u32::MAX).into();
        Self {
            size: [(); 2].map(|()| round(dice.whole(min_side..=max_side))),
            edge: dice.pick(&[Edge::None, Edge::Hard, Edge::Hard, Edge::Hard, Edge::Soft]),
            shape: dice.pick(&[
                Shape::Ellipse,
                Shape::Diamond,
                Shape::Corner,
                Shape::Line,
                Shape::Ring,
            ]),
            hidden: dice.pick(&[[0; 3], [255; 3], hidden]),
            noise: dice.chance(0.5).then_some(noise),
            offset: [dice.whole(1..=40), dice.whole(0..=40)].map(round),
            beyond: [(); 2].map(|()| round(dice.whole(0..=20))),
            corner_alpha: dice.pick(&[0, 0, 128, 255]),
        }
    }

    /// How far a texel is inside the shape, in texels.
    fn depth(&self, x: u32, y: u32) -> f32 {
        let [width, height] = self.size.map(|side| side as f32);
        let across = 2.0 * (x as f32 + 0.5) / width - 1.0;
        let down = 2.0 * (y as f32 + 0.5) / height - 1.0;
        let radius = 0.5 * width.min(height);
        match self.shape {
            Shape::Ellipse => radius * (0.7 - (across - 0.15).hypot(down + 0.1)),
            Shape::Diamond => radius * (0.9 - across.abs() - down.abs()),
            Shape::Corner => radius * (across + down - 0.2),
            Shape::Line => 1.5 - radius * (across - down).abs(),
            Shape::Ring => radius * (across.hypot(down) - 0.5),
        }
    }

    pub fn picture(&self) -> Picture {
        let [width, height] = self.size;
        Picture::from_fn(self.size, |x, y| {
            let depth = self.depth(x, y);
            let alpha = match self.edge {
                Edge::Hard if depth <= 0.0 => 0,
                Edge::None | Edge::Hard => 255,
                Edge::Soft => (depth.ceil() * 64.0) as u8,
            };
            let [red, green, blue] = match self.noise {
                _ if alpha == 0 => self.hidden,
                Some(seed) => Dice::new(seed << 20 | u64::from(y * width + x)).color(),
                None => [x * 200 / width, 255 - y * 150 / height, 60].map(|part| part as u8),
            };
            [red, green, blue, alpha]
        })
    }

    /// The picture among opaque magenta, with no gutter.
    pub fn atlas(&self) -> Picture {
        let picture = self.picture();
        let size = [0, 1].map(|axis| self.offset[axis] + self.size[axis] + self.beyond[axis]);
        let mut atlas = Picture::from_fn(size, |x, y| {
            let x = x.wrapping_sub(self.offset[0]);
            let y = y.wrapping_sub(self.offset[1]);
            if x < self.size[0] && y < self.size[1] {
                picture.at(x, y)
            } else {
                MAGENTA
            }
        });
        atlas.pixels[0] = CLEAR;
        atlas.pixels[0][3] = self.corner_alpha;
        atlas
    }
}

/// The smooth, opaque picture on channel 1.
pub fn second_channel() -> Picture {
    Picture::from_fn([8, 8], |x, y| {
        [240 - x * 24, 40 + y * 24, 60 + (x + y) * 12, 255].map(|part| part as u8)
    })
}
