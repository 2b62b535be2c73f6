//! Generates scenes: the art, the sprites, and how they are drawn.

use super::art::{Art, Edge};
use super::dice::Dice;
use spritefx::{Blend, Camera, Filter, Region, Sprite};
use std::f32::consts::{FRAC_PI_2, TAU};

/// A sprite of this many pixels a side has its corners cut, with a margin.
const OCTAGON_SIDE: f32 = 140.0;
/// A swarm is a square of this many cells a side, each of this many pixels.
const SWARM_CELLS: u32 = 10;
const SWARM_CELL_SIDE: u32 = 20;
/// In pixels: twice the step to which GPUs round vertices.
const OUTLINE_REACH: f32 = 1.0 / 128.0;

/// An offset, as seen from axes that are turned by `angle`.
fn turned([x, y]: [f32; 2], angle: f32) -> [f32; 2] {
    let (sin, cos) = angle.sin_cos();
    [x * cos + y * sin, y * cos - x * sin]
}

/// A slight change to every sprite, in pixels.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    pub shift: [f32; 2],
    pub growth: f32,
}

/// A sprite, less its region.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub position: [f32; 2],
    /// Units of the world for each texel.
    pub scale: [f32; 2],
    rotation: f32,
    flip: [bool; 2],
    tint: [f32; 4],
    start: f64,
    seed: u32,
}

impl Placing {
    fn upright(position: [f32; 2], scale: f32) -> Self {
        Self {
            position,
            scale: [scale; 2],
            rotation: 0.0,
            flip: [false; 2],
            tint: [1.0; 4],
            start: 0.0,
            seed: 0,
        }
    }

    fn varied(dice: &mut Dice, position: [f32; 2], scale: f32) -> Self {
        let angle = dice.real(0.0, TAU);
        let stretch = dice.real(1.0, 1.4);
        let tint = [(); 4].map(|()| dice.real(0.4, 1.0));
        Self {
            position,
            scale: [scale, scale * dice.pick(&[1.0, 1.0, stretch])],
            rotation: dice.pick(&[0.0, 0.0, FRAC_PI_2, angle, angle]),
            flip: [(); 2].map(|()| dice.chance(0.3)),
            tint: dice.pick(&[[1.0; 4], tint]),
            start: dice.real(-2.0, 0.5).into(),
            seed: dice.whole(0..=99),
        }
    }

    /// The same sprite with its size in texels, and all the rest in its transform.
    pub fn transformed(&self, region: Region, texels: [u32; 2], nudge: Nudge) -> Sprite {
        let placed = self.sprite(region, texels, nudge);
        let (sin, cos) = self.rotation.sin_cos();
        let [x, y] = [0, 1].map(|axis| placed.size[axis] / texels[axis] as f32);
        let sprite = placed
            .with_position([0.0; 2])
            .with_rotation(0.0)
            .with_z(0.25);
        let sprite = sprite.with_size(texels.map(|side| side as f32));
        sprite.with_transform([[x * cos, x * sin], [-y * sin, y * cos], placed.position])
    }

    pub fn sprite(&self, region: Region, texels: [u32; 2], nudge: Nudge) -> Sprite {
        Sprite::new(
            region,
            [0, 1].map(|axis| self.position[axis] + nudge.shift[axis]),
        )
        .with_size([0, 1].map(|axis| texels[axis] as f32 * self.scale[axis] + nudge.growth))
        .with_rotation(self.rotation)
        .with_flip(self.flip[0], self.flip[1])
        .with_tint(self.tint)
        .with_start(self.start)
        .with_seed(self.seed)
    }
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub viewport: [u32; 2],
    pub art: Art,
    pub filter: Filter,
    pub blend: Blend,
    pub samples: u32,
    /// Whether sprites have pixel snap if the filter is nearest. With any other, a read at the very
    /// centre of a clear texel may give its hidden colour or a neighbour's.
    pub snaps: bool,
    /// It may turn, but a unit of the world is always a pixel.
    pub camera: Camera,
    pub placings: Vec<Placing>,
}

impl Scene {
    /// Any scene of sprites.
    pub fn sprites(dice: &mut Dice) -> Self {
        let layouts = [Self::heap, Self::heap, Self::heap, Self::large, Self::swarm];
        let mut scene = dice.pick(&layouts)(dice);
        scene.samples = dice.pick(&[1, 1, 1, 1, 4]);
        if dice.chance(0.2) {
            scene.camera = Camera::View {
                center: scene.center(),
                zoom: 1.0,
                rotation: dice.real(0.0, TAU),
            };
        }
        scene.snaps = dice.chance(0.3);
        scene
    }

    /// One plain sprite that fills the viewport, at a pixel for each texel.
    pub fn texel_for_pixel(dice: &mut Dice) -> Self {
        let mut art = Art::new(dice, 28, 48);
        let mut scene = Self::empty(dice, art.size, art.clone());
        // At the very centre of a clear texel, a filter that weights colour by alpha may give its
        // hidden colour or a neighbour's.
        if scene.filter != Filter::Nearest {
            art.edge = Edge::None;
        }
        scene.art = art;
        scene.placings.push(Placing::upright(scene.center(), 1.0));
        scene
    }

    /// A full-screen pass at a whole zoom, where no pixel is on a border between texels.
    pub fn fullscreen(dice: &mut Dice) -> Self {
        let art = Art::new(dice, 9, 32);
        let zoom = dice.whole(1..=3);
        Self::empty(dice, art.size.map(|side| side * zoom), art)
    }

    fn empty(dice: &mut Dice, viewport: [u32; 2], art: Art) -> Self {
        use Blend::{Additive, Alpha, Multiply, Opaque, Replace};
        use Filter::{Linear, Mipmap, Nearest};
        Self {
            viewport,
            art,
            filter: dice.pick(&[Nearest, Nearest, Linear, Linear, Mipmap]),
            blend: dice.pick(&[Alpha, Alpha, Alpha, Additive, Multiply, Opaque, Replace]),
            samples: 1,
            snaps: false,
            camera: Camera::Screen,
            placings: Vec::new(),
        }
    }

    /// Whether the centre of a pixel is on the outline of any sprite's frame.
    pub fn is_on_an_outline(&self, pixel: [u32; 2]) -> bool {
        let center = self.center();
        let mut from_center = [0, 1].map(|axis| pixel[axis] as f32 + 0.5 - center[axis]);
        if let Camera::View { rotation, .. } = self.camera {
            from_center = turned(from_center, -rotation);
        }
        self.placings.iter().any(|placing| {
            let offset =
                [0, 1].map(|axis| center[axis] + from_center[axis] - placing.position[axis]);
            let local = turned(offset, placing.rotation);
            let [beyond_x, beyond_y] = [0, 1].map(|axis| {
                local[axis].abs() - 0.5 * self.art.size[axis] as f32 * placing.scale[axis]
            });
            beyond_x.max(beyond_y).abs() < OUTLINE_REACH
        })
    }

    fn center(&self) -> [f32; 2] {
        self.viewport.map(|side| side as f32 / 2.0)
    }

    /// A few sprites that overlap, zoomed in and out.
    fn heap(dice: &mut Dice) -> Self {
        let min_side = dice.pick(&[1, 12, 12, 12]);
        let art = Art::new(dice, min_side, 36);
        let mut scene = Self::empty(dice, [96, 80], art);
        for _ in 0..dice.whole(1..=4) {
            let zoomed_out = dice.real(0.25, 1.0);
            let zoomed_in = dice.real(1.0, 3.0);
            let scale = dice.pick(&[1.0, 2.0, zoomed_out, zoomed_in, zoomed_in]);
            let mut position = scene.center().map(|middle| middle + dice.real(-24.0, 24.0));
            if dice.chance(0.3) {
                position = position.map(f32::round);
            }
            scene.placings.push(Placing::varied(dice, position, scale));
        }
        scene
    }

    /// One sprite that is large enough to be drawn as an octagon.
    fn large(dice: &mut Dice) -> Self {
        let art = Art::new(dice, 20, 40);
        let side = (art.size[0] as f32 * art.size[1] as f32).sqrt();
        let mut scene = Self::empty(dice, [176, 176], art);
        let position = scene.center().map(|middle| middle + dice.real(-4.0, 4.0));
        let placing = Placing::varied(dice, position, OCTAGON_SIDE / side);
        scene.placings.push(placing);
        scene
    }

    /// Many small sprites of a large frame. A neighbour bleeds into only a few in a hundred.
    fn swarm(dice: &mut Dice) -> Self {
        let art = Art::new(dice, 120, 160);
        let mut scene = Self::empty(dice, [SWARM_CELLS * SWARM_CELL_SIDE; 2], art);
        for index in 0..SWARM_CELLS * SWARM_CELLS {
            let cell = [index % SWARM_CELLS, index / SWARM_CELLS];
            let position =
                cell.map(|cell| (cell as f32 + dice.real(0.45, 0.55)) * SWARM_CELL_SIDE as f32);
            let scale = dice.real(0.06, 0.09);
            let mut placing = Placing::varied(dice, position, scale);
            placing.rotation = dice.real(0.0, TAU);
            scene.placings.push(placing);
        }
        scene
    }
}
