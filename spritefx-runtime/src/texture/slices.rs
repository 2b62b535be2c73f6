//! How a frame fills a sprite of another size.

use crate::error::Error;
use spritefx_core::abi::extended::STRETCHED;

/// In texels: a picture this near to a whole size has that size.
const SIZE_TOLERANCE: f32 = 1.0 / 256.0;
/// The least size of a texel in the world.
const MIN_SCALE: f32 = 1e-6;

/// How a side or the centre of a sliced frame fills its space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fill {
    /// It is drawn once.
    Stretch,
    /// It repeats from the top left, at this many units of the sprite's size for each texel. The
    /// last tile is cut short, and a tile that is larger than its space shrinks to fit.
    Tile(f32),
}

impl Fill {
    fn scale(self) -> f32 {
        match self {
            Self::Stretch => STRETCHED,
            Self::Tile(scale) => scale,
        }
    }
}

/// Cuts a frame into corners, sides and a centre, for [`crate::Texture::sliced_region`].
///
/// ```
/// use spritefx_runtime::{Fill, Slices};
///
/// let panel = Slices::new([6; 4]).with_corner_scale(2.0).with_sides(Fill::Tile(2.0));
/// let fence = Slices::tiled([true, false], 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slices {
    borders: [u32; 4],
    corner_scale: f32,
    sides: Fill,
    center: [Fill; 2],
}

impl Slices {
    /// Nine slices, with borders of these many texels at the left, top, right and bottom. The
    /// sides and the centre stretch.
    pub fn new(borders: [u32; 4]) -> Self {
        Self {
            borders,
            corner_scale: 1.0,
            sides: Fill::Stretch,
            center: [Fill::Stretch; 2],
        }
    }

    /// The whole frame as a [`Fill::Tile`] of this scale along x, y or both. It stretches along an
    /// axis that is not tiled.
    pub fn tiled(axes: [bool; 2], scale: f32) -> Self {
        let fill = |is_tiled| {
            if is_tiled {
                Fill::Tile(scale)
            } else {
                Fill::Stretch
            }
        };
        Self {
            center: axes.map(fill),
            ..Self::new([0; 4]).with_corner_scale(scale)
        }
    }

    /// Sets the units of the sprite's size for each texel of the borders; 1 at first. They shrink
    /// in a sprite that is smaller than the frame at that scale.
    #[must_use]
    pub fn with_corner_scale(self, corner_scale: f32) -> Self {
        Self {
            corner_scale,
            ..self
        }
    }

    /// Sets how the four sides fill their length.
    #[must_use]
    pub fn with_sides(self, sides: Fill) -> Self {
        Self { sides, ..self }
    }

    /// Sets how the centre fills its space.
    #[must_use]
    pub fn with_center(self, center: Fill) -> Self {
        Self {
            center: [center; 2],
            ..self
        }
    }

    fn scales(self) -> [f32; 4] {
        let [across, down] = self.center.map(Fill::scale);
        [self.corner_scale, self.sides.scale(), across, down]
    }

    /// Checks that they suit a frame of this size.
    pub(crate) fn check(self, [width, height]: [u32; 2]) -> Result<(), Error> {
        let [left, top, right, bottom] = self.borders;
        if left.saturating_add(right) >= width || top.saturating_add(bottom) >= height {
            return Err(Error::BadSlices(format!(
                "the borders {left},{top},{right},{bottom} leave no centre in a \
                 {width}x{height} frame"
            )));
        }
        match self
            .scales()
            .into_iter()
            .find(|scale| scale.is_nan() || *scale < MIN_SCALE)
        {
            Some(scale) => Err(Error::BadSlices(format!(
                "a scale must be at least {MIN_SCALE}, not {scale}"
            ))),
            None => Ok(()),
        }
    }

    /// The third and fourth texels of a region in the extended table.
    pub(crate) fn texels(self) -> [[u32; 4]; 2] {
        let [left, top, right, bottom] = self.borders;
        let [corners, sides, across, down] = self.scales().map(|it| it.min(STRETCHED).to_bits());
        [
            [left | top << 16, right | bottom << 16, corners, 0],
            [sides, across, down, 0],
        ]
    }

    /// The texels of the picture that effects see, on a sprite of this size. It follows
    /// `begin_slices` in the shaders' glue.
    pub(crate) fn picture_size(self, frame: [f32; 2], sprite: [f32; 2]) -> [f32; 2] {
        let [across, down] = [0, 1].map(|axis| sprite[axis].abs() / frame[axis]);
        let unit = self.corner_scale.min(across).min(down).max(MIN_SCALE);
        [0, 1].map(|axis| {
            let side = (sprite[axis].abs() / unit).max(frame[axis]);
            let is_whole = (side - side.round()).abs() < SIZE_TOLERANCE;
            if is_whole { side.round() } else { side }
        })
    }
}
