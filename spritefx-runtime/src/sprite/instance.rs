//! Where and how one sprite is drawn.

use crate::texture::{Region, TextureId};
use crate::view::split_time;
use spritefx_core::abi::SPRITE_WORDS;
use spritefx_core::abi::sprite as word;
use spritefx_core::{Description, ScratchInputs};
use std::mem::offset_of;

/// One sprite. It is kept in the form that the GPU reads, so preparing it is a copy.
///
/// ```
/// use spritefx_runtime::{Region, Sprite};
///
/// fn hero(frame: Region, feet: [f32; 2], faces_left: bool) -> Sprite {
///     Sprite::new(frame, feet)
///         .with_pivot([0.5, 1.0])
///         .with_scale(2.0)
///         .with_flip(faces_left, false)
/// }
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit, bytemuck::Zeroable)]
pub struct Sprite {
    /// Where its pivot is in the world.
    pub position: [f32; 2],
    /// The size of its frame in the world, without padding.
    pub size: [f32; 2],
    /// Radians about the pivot, from the world's x axis towards its y axis.
    pub rotation: f32,
    tint: [u8; 4],
    pivot: [i16; 2],
    /// The region's index, over the flips.
    region: u32,
    start_seconds: i32,
    start_fraction: u16,
    seed: u16,
    /// The owner of the region. This alone stays on the CPU.
    pub(crate) texture: TextureId,
}

/// The fields are where the shaders read them.
const _: () = {
    const fn byte(word: u32) -> usize {
        word as usize * size_of::<u32>()
    }
    assert!(offset_of!(Sprite, position) == byte(word::POSITION));
    assert!(offset_of!(Sprite, size) == byte(word::SIZE));
    assert!(offset_of!(Sprite, rotation) == byte(word::ROTATION));
    assert!(offset_of!(Sprite, tint) == byte(word::TINT));
    assert!(offset_of!(Sprite, pivot) == byte(word::PIVOT));
    assert!(offset_of!(Sprite, region) == byte(word::REGION));
    assert!(offset_of!(Sprite, start_seconds) == byte(word::START));
    assert!(offset_of!(Sprite, start_fraction) == byte(word::FRACTIONS));
    assert!(offset_of!(Sprite, seed) == byte(word::FRACTIONS) + size_of::<u16>());
    assert!(offset_of!(Sprite, texture) == byte(word::PARAMS));
};

const FLIPS: u32 = word::FLIP_X | word::FLIP_Y;
/// 2^32 over the golden ratio, which spreads consecutive numbers evenly.
const SEED_HASH: u32 = 0x9e37_79b9;

/// The words of one instance of an effect.
pub const fn instance_words(effect: &Description) -> usize {
    SPRITE_WORDS + effect.carried_words()
}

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
            pivot: [word::PIVOT_ONE as i16 / 2; 2],
            region: region.index << word::REGION_SHIFT,
            start_seconds: 0,
            start_fraction: 0,
            seed: 0,
            texture: region.texture,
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

    /// Shows another frame, at the same size in the world.
    #[inline]
    #[must_use]
    pub fn with_region(self, region: Region) -> Self {
        Self {
            region: region.index << word::REGION_SHIFT | self.region & FLIPS,
            texture: region.texture,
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
                .map(|part| (part * word::PIVOT_ONE as f32 + 0.5_f32.copysign(part)) as i16),
            ..self
        }
    }

    /// Mirrors it about the pivot, effect and all.
    #[inline]
    #[must_use]
    pub fn with_flip(self, horizontal: bool, vertical: bool) -> Self {
        let flips = u32::from(horizontal) * word::FLIP_X + u32::from(vertical) * word::FLIP_Y;
        Self {
            region: self.region & !FLIPS | flips,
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
            start_fraction: (fraction * word::FRACTION_ONE as f32) as u16,
            ..self
        }
    }

    /// Sets its `iSeed`, a number in 0..1 hashed from `seed`: an entity's index will do.
    #[inline]
    #[must_use]
    pub fn with_seed(self, seed: u32) -> Self {
        Self {
            seed: (seed.wrapping_mul(SEED_HASH) >> u16::BITS) as u16,
            ..self
        }
    }

    pub(crate) fn region_index(&self) -> u32 {
        self.region >> word::REGION_SHIFT
    }

    /// The sprite with only what can change its picture, for a shader with these inputs.
    #[inline]
    pub(crate) fn as_seen_by(&self, inputs: ScratchInputs) -> Self {
        if inputs.contains(ScratchInputs::PLACE) {
            return *self;
        }
        let mut seen = Self {
            region: self.region & !FLIPS,
            texture: self.texture,
            ..bytemuck::Zeroable::zeroed()
        };
        if inputs.contains(ScratchInputs::FLIPS) {
            seen.region = self.region;
        }
        if inputs.contains(ScratchInputs::START) {
            seen.start_seconds = self.start_seconds;
            seen.start_fraction = self.start_fraction;
        }
        if inputs.contains(ScratchInputs::SEED) {
            seen.seed = self.seed;
        }
        seen
    }

    /// A number that tells most pictures apart.
    #[inline]
    pub(crate) fn digest(&self) -> u32 {
        let seed = u32::from(self.seed ^ self.start_fraction);
        self.region ^ (self.texture as u32).rotate_left(12) ^ seed << u16::BITS
    }

    /// The pivot as the shader reads it.
    pub(crate) fn pivot(&self) -> [f32; 2] {
        self.pivot
            .map(|part| f32::from(part) / word::PIVOT_ONE as f32)
    }

    /// Its size, negated along each axis that is flipped.
    pub(crate) fn flipped_size(&self) -> [f32; 2] {
        let sign = |flip: u32| if self.region & flip == 0 { 1.0 } else { -1.0 };
        [
            self.size[0] * sign(word::FLIP_X),
            self.size[1] * sign(word::FLIP_Y),
        ]
    }

    /// Writes its instance: its own words, then the `picked` words of the parameters' struct.
    #[inline(always)]
    pub(crate) fn pack(&self, instance: &mut [u32], params: &[u32], picked: &[u32]) -> TextureId {
        let (head, tail) = instance.split_at_mut(SPRITE_WORDS);
        let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(self));
        head.copy_from_slice(&words[..SPRITE_WORDS]);
        for (word, &index) in tail[..picked.len()].iter_mut().zip(picked) {
            *word = params[index as usize];
        }
        self.texture
    }
}
