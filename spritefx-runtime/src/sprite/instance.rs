//! Where and how one sprite is drawn.

use super::supplement::{NO_EXTRAS, Supplement};
use crate::texture::{Region, TextureId};
use crate::view::split_time;
use spritefx_core::abi::sprite as word;
use spritefx_core::abi::{SPRITE_WORDS, extended};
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
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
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

    // The extras, which are sent only for a batch in which some sprite uses them.
    /// What the offsets from its pivot are multiplied by, column by column.
    pub(crate) transform: [[f32; 2]; 2],
    z: f32,
    /// The high bytes of the tint's colour.
    bright: [u8; 3],
    is_sliced: u8,

    /// The owner of the region. This stays on the CPU.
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
    assert!(offset_of!(Sprite, transform) == byte(word::PARAMS + extended::TRANSFORM));
    assert!(offset_of!(Sprite, z) == byte(word::PARAMS + extended::Z));
    assert!(offset_of!(Sprite, bright) == byte(word::PARAMS + extended::BRIGHT));
    assert!(offset_of!(Sprite, texture) == byte(word::PARAMS + extended::WORDS));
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
            transform: [[1.0, 0.0], [0.0, 1.0]],
            z: 0.0,
            bright: [0; 3],
            is_sliced: region.is_sliced.into(),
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

    /// Applies a 2D affine transform to the sprite as it stands, as a parent's would be: its
    /// position moves, and all its points with it. Later changes of size, rotation and flip happen
    /// inside the transform.
    ///
    /// It takes the x axis, the y axis and the translation: `to_cols_array_2d()` of glam's
    /// `Affine2`.
    #[inline]
    #[must_use]
    pub fn with_transform(self, [x_axis, y_axis, translation]: [[f32; 2]; 3]) -> Self {
        // Adding zero turns a negative zero into that of a sprite with no transform.
        let apply = |[x, y]: [f32; 2]| {
            let row = |row: usize| x_axis[row] * x + y_axis[row] * y + 0.0;
            [row(0), row(1)]
        };
        let [x, y] = apply(self.position);
        Self {
            position: [x + translation[0], y + translation[1]],
            transform: [apply(self.transform[0]), apply(self.transform[1])],
            ..self
        }
    }

    /// Sets its own z, which is added to the depth of its batch or material. It does not change the
    /// order of drawing.
    #[inline]
    #[must_use]
    pub fn with_z(self, z: f32) -> Self {
        Self { z: z + 0.0, ..self }
    }

    /// What [`Self::with_z`] has set; 0 at first.
    #[inline]
    pub fn z(&self) -> f32 {
        self.z
    }

    /// Shows another frame, at the same size in the world.
    #[inline]
    #[must_use]
    pub fn with_region(self, region: Region) -> Self {
        Self {
            region: region.index << word::REGION_SHIFT | self.region & FLIPS,
            is_sliced: region.is_sliced.into(),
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

    /// Multiplies the effect's result by a gamma-encoded colour, each part 0 to 257, and an alpha,
    /// 0 to 1. They are kept to the nearest 1/255.
    #[inline]
    #[must_use]
    pub fn with_tint(self, rgba: impl Into<[f32; 4]>) -> Self {
        let [red, green, blue, alpha] = rgba.into().map(|part| part * 255.0 + 0.5);
        let [red, green, blue] = [red, green, blue].map(|part| (part as u16).to_le_bytes());
        Self {
            tint: [red[0], green[0], blue[0], alpha as u8],
            bright: [red[1], green[1], blue[1]],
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
        let supplement = Supplement {
            extras: NO_EXTRAS,
            texture: self.texture,
        };
        let mut seen = Self {
            region: self.region & !FLIPS,
            ..Self::unpack(&[0; SPRITE_WORDS], supplement)
        };
        if self.is_sliced != 0 {
            seen.size = self.size;
        }
        if inputs.contains(ScratchInputs::FLIPS) {
            seen.region |= self.mirrors();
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

    /// The flips that a shader sees. It follows `begin_location` in the shaders' glue.
    fn mirrors(&self) -> u32 {
        let [width, height] = self.flipped_size();
        let own = u32::from(width < 0.0) * word::FLIP_X + u32::from(height < 0.0) * word::FLIP_Y;
        let [[xx, xy], [yx, yy]] = self.transform;
        let axis = if xx <= yy { word::FLIP_X } else { word::FLIP_Y };
        own ^ (u32::from(xx * yy < xy * yx) * axis)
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

    /// Undoes [`Self::pack`].
    pub(crate) fn unpack(instance: &[u32], Supplement { extras, texture }: Supplement) -> Self {
        fn read<T: bytemuck::Pod>(words: &[u32], first: u32) -> T {
            let bytes: &[u8] = bytemuck::cast_slice(&words[first as usize..]);
            bytemuck::pod_read_unaligned(&bytes[..size_of::<T>()])
        }
        let [start_fraction, seed] = read(instance, word::FRACTIONS);
        let [red, green, blue, is_sliced] = read(&extras, extended::BRIGHT);
        Self {
            position: read(instance, word::POSITION),
            size: read(instance, word::SIZE),
            rotation: read(instance, word::ROTATION),
            tint: read(instance, word::TINT),
            pivot: read(instance, word::PIVOT),
            region: read(instance, word::REGION),
            start_seconds: read(instance, word::START),
            start_fraction,
            seed,
            transform: read(&extras, extended::TRANSFORM),
            z: read(&extras, extended::Z),
            bright: [red, green, blue],
            is_sliced,
            texture,
        }
    }

    /// Writes its instance: its own words, then the `picked` words of the parameters' struct.
    #[inline(always)]
    pub(crate) fn pack(&self, instance: &mut [u32], params: &[u32], picked: &[u32]) -> Supplement {
        let (head, tail) = instance.split_at_mut(SPRITE_WORDS);
        let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(self));
        head.copy_from_slice(&words[..SPRITE_WORDS]);
        for (word, &index) in tail[..picked.len()].iter_mut().zip(picked) {
            *word = params[index as usize];
        }
        Supplement {
            extras: std::array::from_fn(|index| words[SPRITE_WORDS + index]),
            texture: self.texture,
        }
    }
}
