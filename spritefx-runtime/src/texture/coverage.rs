//! Where a texture is transparent, so that sprites can skip those parts.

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

/// Which texels have any alpha.
pub struct Coverage {
    width: usize,
    bits: Vec<u64>,
    /// How far a texel shows beyond its own square.
    spill: f32,
}

impl Coverage {
    pub fn new(width: u32, texels: &[[u8; 4]], filter: Filter) -> Self {
        let word = |texels: &[[u8; 4]]| {
            texels
                .iter()
                .rev()
                .fold(0, |bits, texel| bits << 1 | u64::from(texel[3] > 0))
        };
        let spill = if filter == Filter::Nearest { 0.0 } else { 0.5 };
        Self {
            width: width as usize,
            bits: texels.chunks(WORD_BITS).map(word).collect(),
            spill: spill + VERTEX_ROUNDING,
        }
    }

    /// The shape round a frame's visible texels. Its fractions are rounded down.
    pub fn shape(&self, [x, y, width, height]: [u32; 4]) -> Shape {
        let is_visible = |column: u32, row: u32| {
            let index = (y + height - 1 - row) as usize * self.width + (x + column) as usize;
            self.bits[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1
        };
        // For each row from the bottom, the clear space to its left, below, right and above.
        let space = |row: u32| {
            let first = (0..width).find(|&column| is_visible(column, row))?;
            let last = (0..width).rfind(|&column| is_visible(column, row))?;
            Some(
                [first, row, width - 1 - last, height - 1 - row]
                    .map(|texels| texels as f32 - self.spill),
            )
        };
        let rows: Vec<[f32; 4]> = (0..height).filter_map(space).collect();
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
