//! One thing in the world. Where it is and how it looks follow from the time alone.

use super::Look;
use super::map::Point;
use spritefx::{Animation, Sprite};
use std::f32::consts::TAU;

/// The share of a charge after which a monster is struck, and the share for which it flashes.
const STRUCK_AT: f32 = 0.72;
const FLASH: f32 = 0.04;

#[derive(Clone, Copy)]
pub enum Motion {
    Still,
    /// Round an ellipse with these radii, facing the way that it goes.
    Circle(Point),
    /// Back and forth by this much, facing one way.
    Pace(f32),
    /// To this point, and then again from the start.
    Charge(Point),
}

#[derive(Clone, Copy)]
pub enum Role {
    Always(Look),
    /// Is hit once in each period.
    Fighter,
    /// Is hit near the end of each period, and burns away.
    Doomed,
}

#[derive(Clone)]
pub struct Thing {
    pub animation: Animation,
    pub home: Point,
    pub motion: Motion,
    /// The seconds that its motion and its role take to repeat.
    pub period: f32,
    /// The share of that which has passed at time 0.
    pub head_start: f32,
    pub role: Role,
    pub faces_left: bool,
    /// How far above the ground it is.
    pub altitude: f32,
    /// The width of its shadow.
    pub shadow: f32,
    /// The colour and the width of the light that it gives.
    pub light: Option<([f32; 3], f32)>,
    pub seed: u32,
}

impl Thing {
    fn progress(&self, time: f64) -> f32 {
        (time / f64::from(self.period) + f64::from(self.head_start)).fract() as f32
    }

    /// The point of the ground beneath it, on the art's grid.
    pub fn place(&self, time: f64) -> Point {
        let progress = self.progress(time);
        let (sin, cos) = (TAU * progress).sin_cos();
        let [x, y] = self.home;
        let place = match self.motion {
            Motion::Still => self.home,
            Motion::Circle([across, down]) => [x + across * sin, y + down * cos],
            Motion::Pace(across) => [x + across * sin, y],
            Motion::Charge(to) => [x + (to[0] - x) * progress, y + (to[1] - y) * progress],
        };
        place.map(f32::round)
    }

    pub fn sprite(&self, time: f64) -> Sprite {
        let [x, y] = self.place(time);
        let is_returning = (0.25..0.75).contains(&self.progress(time));
        let faces_left = match self.motion {
            Motion::Circle(_) => is_returning,
            _ => self.faces_left,
        };
        let frame = self.animation.at(time + f64::from(self.head_start));
        frame
            .sprite([x, y - self.altitude])
            .with_flip(faces_left, false)
            .with_seed(self.seed)
    }

    pub fn look(&self, time: f64) -> Look {
        let since_struck = self.progress(time) - STRUCK_AT;
        match self.role {
            Role::Always(look) => look,
            _ if (0.0..FLASH).contains(&since_struck) => Look::Hurt {
                amount: 1.0 - 0.5 * since_struck / FLASH,
            },
            Role::Doomed if since_struck > 0.0 => Look::Dying {
                amount: 0.2 + 0.6 * (since_struck / (1.0 - STRUCK_AT)).powi(2),
            },
            Role::Fighter | Role::Doomed => Look::Plain,
        }
    }
}
