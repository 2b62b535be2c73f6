//! Where a field's texels lie on its picture.

pub use spritefx_core::FieldKind;

const MAX_BLUR_RADIUS: f32 = spritefx_core::Field::MAX_RADIUS;
const MAX_DISTANCE: f32 = 256.0;
/// A blur is stored as coarsely as leaves its standard deviation this many texels. A bilinear read
/// is then within 1.3/255 of the Gaussian on any picture, besides rounding.
const MIN_SIGMA: f32 = 3.0;
/// The same for half the resolution. There every texel of the picture lies a quarter of the way
/// between two of the field's, so a read always adds the same blur, which can be allowed for.
const MIN_SIGMA_AT_HALF: f32 = 1.75;
/// In standard deviations: how far a blur reads.
const BLUR_REACH: f32 = 3.25;
/// Below this standard deviation, a texel's neighbours have no weight that a half float can hold.
const NO_BLUR: f32 = 0.15;

/// The rectangle that stores a field. One bilinear read of it, clamped, is right everywhere.
///
/// A blur is premultiplied colour. A distance's channels are the Euclidean and the chessboard
/// distance to the edge, negative inside and at most `range + 0.5` either way, and the greatest
/// alpha within the range by each of those measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    /// Its corner is this many of the picture's texels above and to the left of the picture's.
    pub margin: u32,
    /// How many times the picture is halved: each of its texels spans `2^level` of the picture's.
    pub level: u32,
    /// In its own texels.
    pub size: [u32; 2],
}

/// The range of the distance field that serves an effect which looks this far.
pub fn distance_bucket(range: f32) -> f32 {
    // A formula's rounding error must not add a whole texel.
    const SLACK: f32 = 1.0 / 1024.0;
    within(range - SLACK, MAX_DISTANCE).ceil().max(1.0)
}

/// The standard deviation of a blur, in the picture's texels.
pub fn sigma(radius: f32) -> f32 {
    within(radius, MAX_BLUR_RADIUS) / 2.0
}

/// From 0 to `limit`. NaN gives 0.
fn within(radius: f32, limit: f32) -> f32 {
    if radius > 0.0 { radius.min(limit) } else { 0.0 }
}

/// How many texels a blur reads on each side: an even number, as it reads them in pairs.
pub fn blur_reach(sigma: f32) -> u32 {
    if sigma < NO_BLUR {
        return 0;
    }
    ((sigma * BLUR_REACH).ceil() as u32).next_multiple_of(2)
}

/// `halves_evenly` is whether the first halving's scale is exactly 2.
fn blur_level(sigma: f32, halves_evenly: bool) -> u32 {
    let level = ((sigma / MIN_SIGMA) as u32).max(1).ilog2();
    let allows_half = halves_evenly && sigma >= 2.0 * MIN_SIGMA_AT_HALF;
    level.max(allows_half.into())
}

/// The field of a picture that has nothing round it.
pub fn layout(kind: FieldKind, source_size: [u32; 2], radius: f32) -> FieldLayout {
    let (level, reach) = match kind {
        FieldKind::Distance => (0, distance_bucket(radius) as u32),
        FieldKind::Blur => {
            let level = blur_level(sigma(radius), true);
            // Halving spreads the picture by one texel.
            let spread = u32::from(level > 0);
            let sigma = sigma(radius) / (1 << level) as f32;
            (level, blur_reach(sigma) + spread)
        }
    };
    // The outermost texels hold the value at infinity.
    let border = reach + 1;
    FieldLayout {
        margin: border << level,
        level,
        size: source_size.map(|side| side.div_ceil(1 << level) + 2 * border),
    }
}

/// The field of a picture that is mirrored at its edges. It spans the picture exactly, so its
/// texels are a little smaller than `2^level` where that does not divide the picture's size.
pub fn viewport_layout(kind: FieldKind, source_size: [u32; 2], radius: f32) -> FieldLayout {
    let level = match kind {
        FieldKind::Distance => 0,
        FieldKind::Blur => blur_level(sigma(radius), source_size.iter().all(|side| side % 2 == 0)),
    };
    FieldLayout {
        margin: 0,
        level,
        size: source_size.map(|side| side.div_ceil(1 << level)),
    }
}
