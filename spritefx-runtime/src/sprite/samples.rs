//! A few of a batch's sprites, which stand for all in estimates.

use crate::view::View;
use spritefx_core::abi::sprite::{POSITION, SIZE};

/// One sprite in this many stands for its neighbours. A prime follows no pattern of the program's.
const STRIDE: usize = 37;

/// The position and the size of some of the sprites.
#[derive(Default)]
pub struct Samples(Vec<[f32; 4]>);

impl Samples {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds some of these instances, of which the first has the index `first`.
    pub fn add(&mut self, instances: &[u32], words: usize, first: usize) {
        let skipped = first.next_multiple_of(STRIDE) - first;
        for instance in instances.chunks_exact(words).skip(skipped).step_by(STRIDE) {
            let parts = [POSITION, POSITION + 1, SIZE, SIZE + 1];
            self.0
                .push(parts.map(|word| f32::from_bits(instance[word as usize])));
        }
    }

    /// The mean area of a sprite in the world.
    pub fn typical_area(&self) -> f32 {
        let areas = self
            .0
            .iter()
            .map(|[.., width, height]| (width * height).abs());
        areas.sum::<f32>() / self.0.len().max(1) as f32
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
        let sum: f32 = self.0.iter().map(share_of_view).sum();
        sum * count as f32 / self.0.len().max(1) as f32
    }
}
