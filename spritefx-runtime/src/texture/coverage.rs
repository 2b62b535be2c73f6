//! Where a texture is transparent, so that sprites can skip those parts.

use super::packing::Packing;
use spritefx_core::Filter;

const WORD_BITS: usize = u64::BITS as usize;
/// Texels of slack, for the rounding of vertices to the rasteriser's grid.
const VERTEX_ROUNDING: f32 = 1.0 / 32.0;

/// An octagon in a frame, as [`spritefx_core::abi::sprite::region_texel`] takes it. The default is
/// the whole frame.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub margins: [u8; 4],
    pub cuts: [u8; 4],
}

impl Shape {
    const NOTHING: Self = Self {
        margins: [255, 255, 0, 0],
        cuts: [0; 4],
    };
}

/// Which texels may have any alpha.
pub struct Coverage {
    width: usize,
    /// `None` if all may.
    bits: Option<Vec<u64>>,
    /// How far a texel shows beyond its own square.
    spill: f32,
}

impl Coverage {
    /// For a texture that is opaque, or whose texels are not known.
    pub fn full(filter: Filter) -> Self {
        let spill = if filter == Filter::Nearest { 0.0 } else { 0.5 };
        Self {
            width: 0,
            bits: None,
            spill: spill + VERTEX_ROUNDING,
        }
    }

    pub fn new(width: u32, texels: &[[u8; 4]], filter: Filter) -> Self {
        let word = |texels: &[[u8; 4]]| {
            texels
                .iter()
                .rev()
                .fold(0, |bits, texel| bits << 1 | u64::from(texel[3] > 0))
        };
        Self {
            width: width as usize,
            bits: Some(texels.chunks(WORD_BITS).map(word).collect()),
            ..Self::full(filter)
        }
    }

    /// From rows of `row_bytes`, in which each byte has its first texel in its lowest bit.
    pub fn from_bits(bytes: &[u8], row_bytes: usize, filter: Filter) -> Self {
        let words = bytes.as_chunks().0.iter().copied();
        Self {
            width: row_bytes * u8::BITS as usize,
            bits: Some(words.map(u64::from_le_bytes).collect()),
            ..Self::full(filter)
        }
    }

    pub fn is_full(&self) -> bool {
        self.bits.is_none()
    }

    fn is_visible(&self, [x, y]: [u32; 2]) -> bool {
        let index = y as usize * self.width + x as usize;
        let bits = self.bits.as_ref();
        bits.is_none_or(|bits| bits[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1)
    }

    /// The shape round a frame's visible texels. Its fractions are rounded down.
    pub fn shape(&self, packing: Packing) -> Shape {
        if self.is_full() && packing.is_plain() {
            return Shape::default();
        }
        let [width, height] = packing.size();
        let [left, top, columns, rows] = packing.kept();
        // For each row, the clear space to its left, below, right and above.
        let space = |row: u32| {
            let is_visible = |&column: &u32| self.is_visible(packing.locate(column, row));
            let first = left + (0..columns).find(is_visible)?;
            let last = left + (0..columns).rfind(is_visible)?;
            let above = top + row;
            Some(
                [first, height - 1 - above, width - 1 - last, above]
                    .map(|texels| texels as f32 - self.spill),
            )
        };
        let rows: Vec<[f32; 4]> = (0..rows).filter_map(space).collect();
        if rows.is_empty() {
            return Shape::NOTHING;
        }
        let least = |of: &dyn Fn(&[f32; 4]) -> f32| rows.iter().map(of).fold(f32::MAX, f32::min);
        let sides = [width, height, width, height].map(|side| side as f32);
        let bytes = [0, 1, 2, 3].map(|side| (least(&|row| row[side]) / sides[side] * 255.0) as u8);
        let margins = [0, 1, 2, 3].map(|side| f32::from(bytes[side]) / 255.0 * sides[side]);
        let max_cut =
            (sides[0] - margins[0] - margins[2]).min(sides[1] - margins[1] - margins[3]) / 2.0;
        let cut = |(across, up): (usize, usize)| {
            least(&|row| row[across] - margins[across] + row[up] - margins[up]).min(max_cut)
        };
        let cuts = [(0, 1), (2, 1), (0, 3), (2, 3)]
            .map(|corner| (cut(corner) / sides[0].min(sides[1]) * 255.0) as u8);
        Shape {
            margins: bytes,
            cuts,
        }
    }
}
