//! The lie of the land, and its tiles. A unit of the world is a texel.

use super::assets::Assets;
use spritefx::{SheetError, Sprite};

pub type Point = [f32; 2];

/// The camera sees this much, from about 0,0.
pub const VIEW: Point = [640.0, 360.0];
/// The world goes on for this far round the view.
pub const MARGIN: f32 = 32.0;
pub const CAMP: Point = [128.0, 122.0];
pub const POND: Point = [160.0, 272.0];
pub const POND_RADII: Point = [94.0, 54.0];
pub const RUINS: Point = [504.0, 168.0];
pub const RUINS_RADII: Point = [104.0, 70.0];

const TILE: f32 = 16.0;
const ROAD_HALF_WIDTH: f32 = 15.0;
const ROADS: [&[Point]; 2] = [
    &[
        [-48.0, 176.0],
        [70.0, 180.0],
        [190.0, 164.0],
        [300.0, 186.0],
        [420.0, 178.0],
    ],
    &[
        [300.0, 186.0],
        [322.0, 260.0],
        [300.0, 330.0],
        [318.0, 410.0],
    ],
];
/// The set of corners of a tile that is wholly covered.
const ALL_CORNERS: usize = 0b1111;

/// 1 on the edge of an ellipse, and less within.
pub fn reach([x, y]: Point, center: Point, radii: Point) -> f32 {
    ((x - center[0]) / radii[0]).hypot((y - center[1]) / radii[1])
}

fn distance_to_segment(point: Point, [start, end]: [Point; 2]) -> f32 {
    let [x, y] = [0, 1].map(|axis| point[axis] - start[axis]);
    let [along_x, along_y] = [0, 1].map(|axis| end[axis] - start[axis]);
    let share = (x * along_x + y * along_y) / (along_x * along_x + along_y * along_y);
    let share = share.clamp(0.0, 1.0);
    (x - share * along_x).hypot(y - share * along_y)
}

pub fn is_dirt(point: Point) -> bool {
    let mut segments = ROADS.iter().flat_map(|road| road.array_windows());
    segments.any(|&segment| distance_to_segment(point, segment) < ROAD_HALF_WIDTH)
        || reach(point, CAMP, [56.0, 36.0]) < 1.0
        || reach(point, RUINS, RUINS_RADII) < 1.14
}

fn is_paved(point: Point) -> bool {
    reach(point, RUINS, RUINS_RADII) < 1.0
}

/// Drifts of darker, longer grass.
pub fn is_lush([x, y]: Point) -> bool {
    (x / 47.0 + 2.0 * (y / 61.0).sin()).sin() + (y / 29.0 + 1.5 * (x / 83.0).cos()).sin() > 0.3
}

pub fn is_meadow(point: Point) -> bool {
    !is_dirt(point) && reach(point, POND, POND_RADII) > 1.05
}

/// Turf, and over it a tile of each surface that covers any of its corners.
pub fn tiles(assets: &Assets) -> Result<Vec<Sprite>, SheetError> {
    let frames = |name| assets.animation(name).map(|it| it.frames());
    let turf = frames("turf")?;
    let surfaces = [
        (frames("shade")?, is_lush as fn(Point) -> bool),
        (frames("dirt")?, is_dirt),
        (frames("paving")?, is_paved),
    ];
    let [columns, rows] = VIEW.map(|side| ((side + 2.0 * MARGIN) / TILE).ceil() as u32);
    let mut dice = fastrand::Rng::with_seed(1);
    let mut tiles = Vec::new();
    for index in 0..columns * rows {
        let [x, y] = [index % columns, index / columns].map(|at| at as f32 * TILE - MARGIN);
        let corners = [[x, y], [x + TILE, y], [x, y + TILE], [x + TILE, y + TILE]];
        let middle = [x + TILE / 2.0, y + TILE / 2.0];
        let variant = dice.u16(..) as usize;
        tiles.push(turf[variant % turf.len()].sprite(middle));
        for (frames, covers) in surfaces {
            let bits = (0..corners.len()).filter(|&bit| covers(corners[bit]));
            let choices = match bits.map(|bit| 1 << bit).sum() {
                0 => continue,
                ALL_CORNERS => &frames[ALL_CORNERS - 1..],
                some => &frames[some - 1..some],
            };
            tiles.push(choices[variant % choices.len()].sprite(middle));
        }
    }
    tiles.push(frames("pond_bed")?[0].sprite(POND));
    tiles.push(frames("runes")?[0].sprite(RUINS));
    Ok(tiles)
}
