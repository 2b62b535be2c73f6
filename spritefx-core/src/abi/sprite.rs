//! The 32-bit words of one sprite in an instance buffer, and the vertex attributes over them.

use crate::Scalar;

/// Defines constants that the shaders' glue has too, with a prefix for their module.
macro_rules! shared_with_glue {
    ($($(#[doc = $doc:literal])* $name:ident = $value:expr;)*) => {
        $($(#[doc = $doc])* pub const $name: u32 = $value;)*

        #[cfg(feature = "compiler")]
        pub(crate) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

pub(super) use shared_with_glue;

shared_with_glue! {
    /// The first of two words: where the pivot is in the world, as `f32`.
    POSITION = 0;
    /// The first of two words: the frame's size in the world, as `f32`.
    SIZE = 2;
    /// The word of the rotation in radians, as `f32`.
    ROTATION = 4;
    /// The word of the tint: four bytes, red lowest.
    TINT = 5;
    /// The word of the pivot: two `i16`, in which [`PIVOT_ONE`] is the whole frame.
    PIVOT = 6;
    /// The word of the region's index, shifted left by [`REGION_SHIFT`] over the flips.
    REGION = 7;
    /// The word of the whole seconds of the start, as `i32`.
    START = 8;
    /// The word of the rest of the start, then the seed: two `u16` fractions of [`FRACTION_ONE`].
    FRACTIONS = 9;
    /// The first word of the parameters.
    PARAMS = 10;

    /// The bit of the [`REGION`] word that mirrors the sprite from left to right.
    FLIP_X = 1;
    /// The bit of the [`REGION`] word that mirrors the sprite from top to bottom.
    FLIP_Y = 2;
    /// The bits of the [`REGION`] word below the index.
    REGION_SHIFT = 2;
    /// One frame, in the unit of the [`PIVOT`] word.
    PIVOT_ONE = 4096;
    /// One, in the unit of the [`FRACTIONS`] word.
    FRACTION_ONE = 65_536;

    /// The most texels on a side of a trimmed or rotated frame.
    MAX_PACKED_SIDE = 0x7fff;
    /// The bit of a [`packing_texel`]'s second word for a frame that is stored turned clockwise.
    CLOCKWISE = 1 << 15;
    /// The same for a frame that is stored turned counter-clockwise.
    COUNTER_CLOCKWISE = 1 << 31;
}

/// A vertex attribute: a run of an instance's words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// One to four words.
    pub words: std::ops::Range<u32>,
    /// The type that the shader reads them as.
    pub scalar: Scalar,
}

/// The attributes of a sprite that carries this many words of parameters, from location 0.
pub fn attributes(param_words: u32) -> impl Iterator<Item = Attribute> {
    let runs = [
        (POSITION..ROTATION, Scalar::Float),
        (ROTATION..PARAMS, Scalar::Uint),
        (PARAMS..PARAMS + param_words, Scalar::Uint),
    ];
    runs.into_iter().flat_map(|(run, scalar)| {
        let end = run.end;
        run.step_by(4).map(move |first| Attribute {
            words: first..end.min(first + 4),
            scalar,
        })
    })
}

/// A texel of the table of regions, for the rectangle `[x, y, width, height]` from the atlas's top
/// left.
///
/// `margins` and `cuts` are the octagon round its visible texels, as fractions of 255, and count
/// only with [`super::OutputFlags::TRIM`]. The margins are the left, bottom, right and top ones, of
/// the frame's size. The cuts are at the bottom left, bottom right, top left and top right corners,
/// of its shorter side.
pub fn region_texel([x, y, width, height]: [u32; 4], margins: [u8; 4], cuts: [u8; 4]) -> [u32; 4] {
    [
        x | y << 16,
        width | height << 16,
        u32::from_le_bytes(margins),
        u32::from_le_bytes(cuts),
    ]
}

/// The second texel of a region, with [`super::InputFlags::PACKED`]. Its [`region_texel`] then has
/// the corner of what the atlas stores, and the size of the upright, untrimmed frame.
///
/// `stored` is the size of the rectangle in the atlas. `offset` is the texels trimmed from the
/// upright frame's left and top. `rotation` is 0, [`CLOCKWISE`] or [`COUNTER_CLOCKWISE`].
pub fn packing_texel(stored: [u32; 2], offset: [u32; 2], rotation: u32) -> [u32; 4] {
    let halves = |[low, high]: [u32; 2]| low | high << 16;
    [halves(stored), halves(offset) | rotation, 0, 0]
}
