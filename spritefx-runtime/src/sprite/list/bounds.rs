//! A box on the screen that a sprite surely stays within. It follows `place` in the shaders' glue.

use crate::sprite::instance::Sprite;
use crate::view::View;

/// A share of a coordinate that covers the rounding of the few operations behind a vertex.
const ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Covers the error of a GPU's sine and cosine, which Vulkan allows to be 2^-11 near zero.
const SINE_ERROR: f32 = 1.0 / 512.0;
/// In pixels, covers how far the vertex stage moves a frame's edge off the centres of pixels.
const EDGE_SHIFT: f32 = 0.125;

/// The least and the greatest corner, in pixels.
pub type Rect = [[f32; 2]; 2];

/// A sprite's padded quad in the world.
#[derive(Clone, Copy)]
pub struct Bounds {
    position: [f32; 2],
    depth: f32,
    /// Its own x and y axes in the world, after its rotation and its transform.
    axes: [[f32; 2]; 2],
    /// From the pivot to its middle before it is turned, in a world whose y axis points down.
    middle: [f32; 2],
    /// Half the size of an upright box round it.
    half_size: [f32; 2],
    /// The pixels to add on each side.
    margin: f32,
}

impl Bounds {
    /// `padding` is a share of the frame's width and height.
    pub fn new(sprite: &Sprite, padding: [f32; 2], depth: f32) -> Self {
        let pivot = sprite.pivot();
        let size = sprite.flipped_size();
        let middle = [0, 1].map(|axis| (0.5 - pivot[axis]) * size[axis]);
        let [x, y] = [0, 1].map(|axis| (0.5 + padding[axis]) * size[axis].abs());

        let radius = middle[0].abs() + middle[1].abs() + x + y;
        let mut error = radius * ROUNDING;
        let mut turn = (0.0, 1.0);
        if sprite.rotation != 0.0 {
            turn = sprite.rotation.sin_cos();
            error += radius * (SINE_ERROR + sprite.rotation.abs() * ROUNDING);
        }
        let (sin, cos) = turn;
        let [first, second] = sprite.transform;
        let transformed = |[x, y]: [f32; 2]| [0, 1].map(|row| first[row] * x + second[row] * y);
        let axes = [[cos, sin], [-sin, cos]].map(transformed);
        let half_side = |row: usize| {
            let stretch = first[row].abs() + second[row].abs();
            x * axes[0][row].abs() + y * axes[1][row].abs() + error * stretch
        };
        Self {
            position: sprite.position,
            depth: depth + sprite.z(),
            axes,
            middle,
            half_size: [0, 1].map(half_side),
            // The padding carries on the frame's stretch between its two moved edges.
            margin: EDGE_SHIFT * (1.0 + padding[0].max(padding[1])),
        }
    }

    /// Its box in a view, which may reach outside the viewport. `None` if it has none: it crosses
    /// the plane of the eye, or a number is not finite.
    pub fn on_screen(&self, view: &View) -> Option<Rect> {
        let [x, y] = [self.middle[0], self.middle[1] * view.y_down()];
        let center =
            [0, 1].map(|row| self.position[row] + x * self.axes[0][row] + y * self.axes[1][row]);

        // Each part of a position in clip space, as a range.
        let [x_column, y_column, z_column, pan] = *view.matrix();
        let [clip_x, clip_y, clip_w] = [0, 1, 3].map(|row| {
            let terms = [
                x_column[row] * center[0],
                y_column[row] * center[1],
                z_column[row] * self.depth,
                pan[row],
            ];
            let middle: f32 = terms.iter().sum();
            let spread = x_column[row].abs() * self.half_size[0]
                + y_column[row].abs() * self.half_size[1]
                + ROUNDING * terms.iter().map(|term| term.abs()).sum::<f32>();
            [middle - spread, middle + spread]
        });
        let all = [clip_x, clip_y, clip_w];
        if clip_w[0] <= 0.0 || !all.as_flattened().iter().all(|part| part.is_finite()) {
            return None;
        }

        let [width, height] = view.size();
        let [near, far] = clip_w.map(f32::recip);
        let pixels = |[low, high]: [f32; 2], side: f32| {
            [
                ((low * near).min(low * far) + 1.0) * side / 2.0 - self.margin,
                ((high * near).max(high * far) + 1.0) * side / 2.0 + self.margin,
            ]
        };
        let [left, right] = pixels(clip_x, width);
        let [bottom, top] = pixels(clip_y, height);
        Some([[left, bottom], [right, top]])
    }
}
