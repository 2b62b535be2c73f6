//! The game that every method draws: its sprites' state, and their art.

use crate::scale::screen;
use image::{Rgba, RgbaImage, imageops};
use spritefx::Frame;

const FRAME_SECONDS: f32 = 1.0 / 60.0;

/// What a sprite is drawn with. Each effect is the library's, at its defaults but for its amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plain,
    Flash,
    Outline,
    Dissolve,
    Hologram,
    Glow,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::Flash,
        Self::Outline,
        Self::Dissolve,
        Self::Hologram,
        Self::Glow,
    ];
}

#[derive(Clone, Copy)]
pub struct Enemy {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub amount: f32,
    pub seed: u32,
    pub kind: Kind,
    pub atlas: u8,
}

#[derive(Clone)]
pub struct Crowd {
    pub enemies: Vec<Enemy>,
    pub frame: Frame,
}

impl Crowd {
    /// They start a quarter of a pixel off the grid, where no rounding can change the picture.
    pub fn new(count: usize, kind: Kind) -> Self {
        // A generator of its own keeps the scene the same, whatever the versions of other crates.
        let mut state = 0x2545_f491_4f6c_dd1d_u64;
        let mut random = move || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            (state >> 40) as f32 / (1 << 24) as f32
        };
        let enemy = |seed: u32| Enemy {
            position: screen().map(|side| (side as f32 * random()).floor() + 0.25),
            velocity: [(); 2].map(|()| random() - 0.5),
            amount: random(),
            seed,
            kind,
            atlas: 0,
        };
        let mut enemies: Vec<_> = (0..count as u32).map(enemy).collect();
        // A crowd of one must show too.
        enemies[0].amount = 0.3;
        Self {
            enemies,
            frame: Frame::new(screen()),
        }
    }

    /// The same crowd, with some kinds changed.
    pub fn recast(&self, kind: impl Fn(Kind) -> Kind) -> Self {
        let mut crowd = self.clone();
        for enemy in &mut crowd.enemies {
            enemy.kind = kind(enemy.kind);
        }
        crowd
    }

    pub fn advance(&mut self) {
        let size = self.frame.size;
        for enemy in &mut self.enemies {
            enemy.position = [0, 1].map(|axis| {
                (enemy.position[axis] + enemy.velocity[axis]).rem_euclid(size[axis] as f32)
            });
            enemy.amount = (enemy.amount + 0.004).fract();
        }
        self.frame.advance(FRAME_SECONDS);
    }

    pub fn sort_by_y(&mut self) {
        let enemies = &mut self.enemies;
        enemies.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Art {
    /// An upright oval over 43% of the frame.
    Oval,
    /// The demo sprite, which covers 52% of its frame and reaches almost every edge.
    Wizard,
    Opaque,
}

impl Art {
    pub fn image(self, side: u32) -> crate::Result<RgbaImage> {
        let texel = |x: u32, y: u32| {
            let [u, v] = [x, y].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
            let is_inside =
                matches!(self, Self::Opaque) || (u / 0.62).powi(2) + (v / 0.88).powi(2) < 1.0;
            Rgba([
                (128.0 + 100.0 * u) as u8,
                (128.0 + 100.0 * v) as u8,
                200,
                if is_inside { 255 } else { 0 },
            ])
        };
        Ok(match self {
            Self::Wizard => imageops::resize(
                &image::load_from_memory(spritefx_effects::WIZARD_PNG)?,
                side,
                side,
                imageops::FilterType::Nearest,
            ),
            _ => RgbaImage::from_fn(side, side, texel),
        })
    }
}
