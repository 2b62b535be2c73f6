//! The random choices that the generators make.

use std::ops::RangeInclusive;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    /// One of the items. List an item twice to make it twice as likely.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.whole(0..=items.len() as u32 - 1) as usize].clone()
    }

    pub fn whole(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.0.u32(range)
    }

    pub fn real(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// A GLSL literal. Its last digits keep it off every round fraction, so that it is never
    /// exactly the position of a pixel or the value of a texel.
    pub fn literal(&mut self, low: f32, high: f32) -> String {
        format!("{:.3}37", self.real(low, high - 0.001))
    }

    pub fn color(&mut self) -> [u8; 3] {
        [(); 3].map(|()| self.0.u8(..))
    }
}
