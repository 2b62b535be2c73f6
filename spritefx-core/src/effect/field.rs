//! Textures that the runtime works out from a stage's picture before the stage runs.

use super::padding::{PaddingOp, upper_bound};
use super::texture::Source;
use std::borrow::Cow;

/// What a [`Field`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    /// The signed distance to the edge of the picture's shape, as far as the radius.
    Distance,
    /// The picture under a Gaussian whose deviation is half the radius, multiplied by alpha.
    Blur,
}

/// A texture that is worked out from a picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// What it holds.
    pub kind: FieldKind,
    /// The picture: a buffer full screen, and an earlier [`crate::ScratchResult`] on sprites.
    pub of: Source,
    /// The formula behind [`Self::radius`].
    pub formula: Cow<'static, [PaddingOp]>,
}

impl Field {
    /// The largest radius.
    pub const MAX_RADIUS: f32 = 1024.0;

    /// The radius in texels, for a picture of this size. Full screen, `words` are the uniform
    /// struct; on sprites, they are as [`crate::ScratchResult`] says.
    pub fn radius(&self, words: &[u32], size: [u32; 2]) -> f32 {
        let [radius, _] = upper_bound(&self.formula, words, size, |texels| texels);
        radius.min(Self::MAX_RADIUS)
    }
}
