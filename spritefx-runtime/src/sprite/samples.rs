//! A few of a batch's sprites, which stand for all in estimates.

use crate::view::View;
use spritefx_core::abi::sprite::{POSITION, SIZE};

/// One sprite in at least this many stands for its neighbours.
const MIN_STRIDE: usize = 37;
/// More would cost time, and change no decision.
const ENOUGH: usize = 256;

#[derive(Default)]
pub struct Samples {
    /// The position and the size of each.
    taken: Vec<[f32; 4]>,
    stride: usize,
}

impl Samples {
    /// Starts again, for about this many sprites.
    pub fn clear(&mut self, expected: usize) {
        self.taken.clear();
        // A program's patterns seldom have an odd period.
        self.stride = (expected / ENOUGH).max(MIN_STRIDE) | 1;
    }

    /// Adds some of these instances, of which the first has the index `first`.
    pub fn add(&mut self, instances: &[u32], words: usize, first: usize) {
        let skipped = first.next_multiple_of(self.stride) - first;
        for instance in instances
            .chunks_exact(words)
            .skip(skipped)
            .step_by(self.stride)
        {
            let parts = [POSITION, POSITION + 1, SIZE, SIZE + 1];
            self.taken
                .push(parts.map(|word| f32::from_bits(instance[word as usize])));
        }
    }

    /// The mean area of a sprite in the world.
    pub fn typical_area(&self) -> f32 {
        let areas = self
            .taken
            .iter()
            .map(|[.., width, height]| (width * height).abs());
        areas.sum::<f32>() / self.taken.len().max(1) as f32
    }

    /// About how many times `count` sprites cover a view.
    pub fn layers(&self, view: &View, count: usize) -> f32 {
        let [x_axis, y_axis, _, origin] = view.matrix();
        let share_of_view = |&[x, y, width, height]: &[f32; 4]| {
            let span = |axis: usize| {
                let middle = x_axis[axis] * x + y_axis[axis] * y + origin[axis];
                let half = (x_axis[axis] * width).hypot(y_axis[axis] * height) / 2.0;
                let [low, high] = [middle - half, middle + half].map(|it| it / origin[3]);
                (high.min(1.0) - low.max(-1.0)).max(0.0) / 2.0
            };
            span(0) * span(1)
        };
        let sum: f32 = self.taken.iter().map(share_of_view).sum();
        sum * count as f32 / self.taken.len().max(1) as f32
    }
}
