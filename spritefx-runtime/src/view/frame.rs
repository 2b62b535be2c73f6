//! What changes from frame to frame: the viewport, the clock, the mouse and the camera.

use super::camera::{Camera, YAxis};
use super::mouse::Mouse;
use spritefx_core::abi::FrameUniform;

/// The rate of [`Frame::at`].
const FRAMES_PER_SECOND: f32 = 60.0;
const SECONDS_PER_DAY: f32 = 86_400.0;

/// The inputs of one frame. The program supplies the time, so that a game can pause or slow down.
///
/// ```
/// use spritefx_runtime::{Camera, Frame};
///
/// let mut frame = Frame {
///     camera: Camera::looking_at([160.0, 90.0], 4.0),
///     ..Frame::new([1280, 720])
/// };
/// frame.advance(0.25);
/// assert_eq!((frame.index, frame.time), (1, 0.25));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The size of the viewport in pixels.
    pub size: [u32; 2],
    /// Seconds on the program's clock.
    pub time: f64,
    /// Seconds since the frame before: `iTimeDelta`, and one over `iFrameRate`.
    pub delta: f32,
    /// `iFrame`.
    pub index: u32,
    /// `iDate`: the year, the month from 0, the day from 1, and seconds into the day.
    pub date: [f32; 4],
    /// `iMouse`.
    pub mouse: Mouse,
    /// How sprites get from the world to the viewport.
    pub camera: Camera,
}

impl Frame {
    /// The first frame of a viewport of this size.
    pub fn new(size: [u32; 2]) -> Self {
        Self::at(size, 0.0)
    }

    /// The frame at `time` of a steady 60 frames a second, as `spritefx render` draws it.
    pub fn at(size: [u32; 2], time: f64) -> Self {
        let index = (time * f64::from(FRAMES_PER_SECOND)).round() as u32;
        let date = [2000.0, 0.0, 1.0, time as f32];
        Self {
            size,
            time,
            delta: 1.0 / FRAMES_PER_SECOND,
            index,
            date,
            mouse: Mouse::default(),
            camera: Camera::default(),
        }
    }

    /// Moves on to the next frame, `delta` seconds later. Call it after drawing, so that a click
    /// lasts for one frame.
    pub fn advance(&mut self, delta: f32) {
        self.time += f64::from(delta);
        self.delta = delta;
        self.index = self.index.wrapping_add(1);
        self.date[3] = (self.date[3] + delta) % SECONDS_PER_DAY;
        self.mouse.end_frame();
    }

    /// The uniform struct for this frame, with no channel sizes.
    pub fn uniform(&self) -> FrameUniform {
        let (seconds, fraction) = split_time(self.time);
        let resolution = self.size.map(|side| side as f32);
        let (camera, y_axis) = self.camera.matrix(resolution);
        FrameUniform {
            camera,
            mouse: self.mouse.shadertoy(resolution[1]),
            date: self.date,
            resolution,
            seconds,
            fraction,
            time_delta: self.delta,
            frame_rate: if self.delta > 0.0 {
                (1e3 / self.delta).round() / 1e3
            } else {
                0.0
            },
            frame: self.index.cast_signed(),
            up: if y_axis == YAxis::Up { 1.0 } else { -1.0 },
            vertices: 4,
            clamps_z: (!matches!(self.camera, Camera::Matrix(..))).into(),
            ..FrameUniform::default()
        }
    }
}

/// Whole seconds and the rest. The shader subtracts the parts separately, and so keeps the
/// precision of an `f64` however long the game has run.
#[inline]
pub fn split_time(time: f64) -> (i32, f32) {
    (time.floor() as i64 as i32, (time - time.floor()) as f32)
}
