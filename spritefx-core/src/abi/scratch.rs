//! Where a sprite finds a result in scratch space: a rectangle in one layer of a sheet, which is
//! an `Rgba16Float` array texture whose sides are powers of two.

/// The words of one address. A sprite's addresses follow its parameters.
pub const ADDRESS_WORDS: u32 = 2;
/// The bits of each offset, and of half of each coordinate.
pub const COORDINATE_BITS: u32 = 12;
/// The bits of the layer.
pub const LAYER_BITS: u32 = 5;
/// The bits of the logarithm of each side of the sheet.
pub const SIDE_BITS: u32 = 4;

/// The longest side of a sheet.
pub const MAX_SIDE: u32 = 2 << COORDINATE_BITS;
/// The most layers of a sheet.
pub const MAX_LAYERS: u32 = 1 << LAYER_BITS;
/// The largest offset.
pub const MAX_OFFSET: u32 = (1 << COORDINATE_BITS) - 1;

/// The address of a rectangle whose top left `corner` is at even coordinates.
///
/// It goes `offset` texels of the frame beyond the frame on each side, and each of its own texels
/// is `1 << level` of the frame's. The level is at most 7.
pub fn address(
    sheet_size: [u32; 2],
    layer: u32,
    corner: [u32; 2],
    offset: [u32; 2],
    level: u32,
) -> [u32; ADDRESS_WORDS as usize] {
    let word = |[x, y]: [u32; 2], rest: u32| x | (y | rest << COORDINATE_BITS) << COORDINATE_BITS;
    let [width, height] = sheet_size.map(u32::ilog2);
    [
        word(corner.map(|it| it / 2), layer | level << LAYER_BITS),
        word(offset, width | height << SIDE_BITS),
    ]
}
