//! One frame of a sheet.

use crate::sprite::Sprite;
use crate::texture::Region;
use std::sync::Arc;

/// One frame of a [`crate::Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SheetFrame {
    /// Its key or `filename` in the JSON.
    pub name: Arc<str>,
    /// The upright, untrimmed frame.
    pub region: Region,
    /// As [`Sprite::with_pivot`] takes it. It is the middle if the sheet gives none.
    pub pivot: [f32; 2],
    /// Seconds. It is 0.1 if the sheet gives none.
    pub duration: f64,
}

impl SheetFrame {
    /// A sprite with its pivot on `position`, at one unit of the world to a texel.
    #[inline]
    pub fn sprite(&self, position: impl Into<[f32; 2]>) -> Sprite {
        Sprite::new(self.region, position).with_pivot(self.pivot)
    }
}
