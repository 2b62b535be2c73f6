//! How a packer has stored a frame in an atlas.

use crate::error::Error;
use spritefx_core::abi::sprite::{CLOCKWISE, COUNTER_CLOCKWISE, MAX_PACKED_SIDE, packing_texel};

/// The quarter turn that a packer gave a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rotation {
    /// It is upright.
    #[default]
    None,
    /// Its top is on the right, as in TexturePacker's JSON.
    Clockwise,
    /// Its top is on the left.
    CounterClockwise,
}

impl Rotation {
    /// The size of a rectangle after the turn, or before it.
    pub(crate) fn turn(self, [width, height]: [u32; 2]) -> [u32; 2] {
        match self {
            Self::None => [width, height],
            Self::Clockwise | Self::CounterClockwise => [height, width],
        }
    }
}

/// Where a trimmed or rotated frame is in an atlas, for [`crate::Texture::packed_region`].
///
/// ```
/// use spritefx_runtime::{Packing, Rotation};
///
/// // Of a 32x32 frame, the 20x28 texels from 6,4 lie on their side at 64,0.
/// let packing = Packing::new(64, 0, 28, 20)
///     .with_rotation(Rotation::Clockwise)
///     .with_trim([6, 4], [32, 32]);
/// assert_eq!(packing.size(), [32, 32]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    pub(crate) rect: [u32; 4],
    pub(crate) rotation: Rotation,
    offset: [u32; 2],
    /// `None` if nothing was trimmed.
    untrimmed: Option<[u32; 2]>,
}

impl Packing {
    /// The rectangle that it covers in the atlas, in texels from the top left.
    pub fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self {
            rect: [x, y, width, height],
            rotation: Rotation::None,
            offset: [0, 0],
            untrimmed: None,
        }
    }

    /// Says that the frame was turned to fit that rectangle.
    #[must_use]
    pub fn with_rotation(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Says that the upright frame has this `size`, and lost `offset` texels at its left and top.
    #[must_use]
    pub fn with_trim(self, offset: [u32; 2], size: [u32; 2]) -> Self {
        Self {
            offset,
            untrimmed: Some(size),
            ..self
        }
    }

    /// The size of the upright, untrimmed frame.
    pub fn size(self) -> [u32; 2] {
        self.untrimmed.unwrap_or(self.kept_size())
    }

    fn stored_size(self) -> [u32; 2] {
        [self.rect[2], self.rect[3]]
    }

    fn kept_size(self) -> [u32; 2] {
        self.rotation.turn(self.stored_size())
    }

    /// The part of the upright frame that the atlas holds.
    pub(crate) fn kept(self) -> [u32; 4] {
        let [width, height] = self.kept_size();
        [self.offset[0], self.offset[1], width, height]
    }

    /// Whether the frame is just its rectangle.
    pub(crate) fn is_plain(self) -> bool {
        self.rotation == Rotation::None && self.size() == self.kept_size()
    }

    /// Checks the trim, and gives the one form that all equal packings share.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let size = self.size();
        let kept = self.kept();
        let fits = (0..2).all(|axis| kept[axis].saturating_add(kept[axis + 2]) <= size[axis]);
        if !fits {
            return Err(Error::BadTrim { kept, size });
        }
        if !self.is_plain() && size.iter().any(|&side| side > MAX_PACKED_SIDE) {
            let limit = MAX_PACKED_SIDE;
            return Err(Error::BadSize { size, limit });
        }
        let untrimmed = (size != self.kept_size()).then_some(size);
        Ok(Self { untrimmed, ..self })
    }

    /// Cut to an atlas that may have shrunk, keeping at least a texel.
    pub(crate) fn within(self, size: [u32; 2]) -> Self {
        let [x, y] = [0, 1].map(|axis| self.rect[axis].min(size[axis] - 1));
        let width = self.rect[2].min(size[0] - x);
        let height = self.rect[3].min(size[1] - y);
        Self {
            rect: [x, y, width, height],
            ..self
        }
    }

    /// Where in the atlas a texel of [`Self::kept`] is, counted from that part's top left.
    pub(crate) fn locate(self, column: u32, row: u32) -> [u32; 2] {
        let [x, y, width, height] = self.rect;
        match self.rotation {
            Rotation::None => [x + column, y + row],
            Rotation::Clockwise => [x + width - 1 - row, y + column],
            Rotation::CounterClockwise => [x + row, y + height - 1 - column],
        }
    }

    /// Its second texel in the table of regions.
    pub(crate) fn texel(self) -> [u32; 4] {
        let rotation = match self.rotation {
            Rotation::None => 0,
            Rotation::Clockwise => CLOCKWISE,
            Rotation::CounterClockwise => COUNTER_CLOCKWISE,
        };
        packing_texel(self.stored_size(), self.offset, rotation)
    }
}
