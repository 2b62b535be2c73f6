//! Where and how one sprite is drawn.

use crate::Region;
use spritefx_core::abi::SPRITE_WORDS;

/// One sprite. It is kept in the form that the GPU reads, so preparing it is a copy.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
pub struct Sprite {
    /// Where its pivot is in the world.
    pub position: [f32; 2],
    /// The size of its frame in the world, without padding.
    pub size: [f32; 2],
    /// Radians about the pivot, from the world's x axis towards its y axis.
    pub rotation: f32,
    tint: [u8; 4],
    /// In 1/4096 of the frame.
    pivot: [i16; 2],
    /// A [`Region`]'s word, with the flips in its lowest bits.
    pub(crate) region: u32,
    start_seconds: i32,
    /// In 1/65536 of a second.
    start_fraction: u16,
    seed: u16,
}

const _: () = assert!(size_of::<Sprite>() == SPRITE_WORDS * 4);

const FLIPS: u32 = 0b11;

impl Sprite {
    /// A sprite centred on `position`, at one unit of the world to a texel.
    #[inline]
    pub fn new(region: Region, position: impl Into<[f32; 2]>) -> Self {
        let position = position.into();
        let size = region.size().map(|side| side as f32);
        Self {
            position,
            size,
            rotation: 0.0,
            tint: [255; 4],
            pivot: [2048; 2],
            region: region.word,
            start_seconds: 0,
            start_fraction: 0,
            seed: 0,
        }
    }

    /// Moves it.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Self {
        Self {
            position: position.into(),
            ..self
        }
    }

    /// Sets its size in the world.
    #[inline]
    #[must_use]
    pub fn with_size(self, size: impl Into<[f32; 2]>) -> Self {
        Self {
            size: size.into(),
            ..self
        }
    }

    /// Multiplies its size.
    #[inline]
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self {
            size: self.size.map(|side| side * scale),
            ..self
        }
    }

    /// Turns it. With the default camera, a positive angle is clockwise.
    #[inline]
    #[must_use]
    pub fn with_rotation(self, radians: f32) -> Self {
        Self {
            rotation: radians,
            ..self
        }
    }

    /// Shows another frame of the same texture, at the same size in the world.
    #[inline]
    #[must_use]
    pub fn with_region(self, region: Region) -> Self {
        Self {
            region: region.word | self.region & FLIPS,
            ..self
        }
    }

    /// Sets the point that it stands, turns and flips on: `[0, 0]` is the frame's top left and
    /// `[1, 1]` its bottom right. Each part is kept within ±8.
    #[inline]
    #[must_use]
    pub fn with_pivot(self, pivot: impl Into<[f32; 2]>) -> Self {
        Self {
            pivot: pivot
                .into()
                .map(|part| (part * 4096.0 + 0.5_f32.copysign(part)) as i16),
            ..self
        }
    }

    /// Mirrors it about the pivot, effect and all.
    #[inline]
    #[must_use]
    pub fn with_flip(self, horizontal: bool, vertical: bool) -> Self {
        Self {
            region: self.region & !FLIPS | u32::from(horizontal) | u32::from(vertical) << 1,
            ..self
        }
    }

    /// Multiplies the effect's result by a gamma-encoded colour and an alpha, each 0..1.
    #[inline]
    #[must_use]
    pub fn with_tint(self, rgba: impl Into<[f32; 4]>) -> Self {
        Self {
            tint: rgba.into().map(|part| (part * 255.0 + 0.5) as u8),
            ..self
        }
    }

    /// Sets the [`crate::Frame::time`] at which its `iTime` is zero.
    #[inline]
    #[must_use]
    pub fn with_start(self, time: f64) -> Self {
        let (start_seconds, fraction) = split_time(time);
        Self {
            start_seconds,
            start_fraction: (fraction * 65536.0) as u16,
            ..self
        }
    }

    /// Sets its `iSeed`, a number in 0..1 hashed from `seed`: an entity's index will do.
    #[inline]
    #[must_use]
    pub fn with_seed(self, seed: u32) -> Self {
        Self {
            seed: (seed.wrapping_mul(0x9e37_79b9) >> 16) as u16,
            ..self
        }
    }
}

/// Whole seconds and the rest. The shader subtracts the parts separately, and so keeps the
/// precision of an `f64` however long the game has run.
#[inline]
pub(crate) fn split_time(time: f64) -> (i32, f32) {
    (time.floor() as i64 as i32, (time - time.floor()) as f32)
}
