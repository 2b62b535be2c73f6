//! The game that every method draws: its sprites' state, and their art.

use image::{Rgba, RgbaImage, imageops};

pub const SCREEN: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy)]
pub struct Enemy {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub amount: f32,
    pub seed: u32,
}

/// They start a quarter of a pixel off the grid, where no rounding can change the picture.
pub fn spawn(count: usize) -> Vec<Enemy> {
    // A generator of its own keeps the scene the same, whatever the versions of other crates.
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut random = move || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    let enemy = |seed: u32| Enemy {
        position: SCREEN.map(|side| (side as f32 * random()).floor() + 0.25),
        velocity: [(); 2].map(|()| random() - 0.5),
        amount: random(),
        seed,
    };
    (0..count as u32).map(enemy).collect()
}

#[allow(
    clippy::ptr_arg,
    reason = "it is passed as a function of the benchmark's state"
)]
pub fn advance(enemies: &mut Vec<Enemy>) {
    for enemy in enemies {
        enemy.position = [0, 1].map(|axis| {
            (enemy.position[axis] + enemy.velocity[axis]).rem_euclid(SCREEN[axis] as f32)
        });
        enemy.amount = (enemy.amount + 0.004).fract();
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
