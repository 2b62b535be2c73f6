//! What changes from frame to frame: the viewport, the clock, the mouse and the camera.

use crate::sprite::instance::split_time;
use spritefx_core::abi::FrameUniform;

/// The inputs of one frame. The program supplies the time, so that a game can pause or slow down.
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
        let index = (time * 60.0).round() as u32;
        let date = [2000.0, 0.0, 1.0, time as f32];
        Self {
            size,
            time,
            delta: 1.0 / 60.0,
            index,
            date,
            mouse: Mouse::default(),
            camera: Camera::default(),
        }
    }

    /// Moves on to the next frame, `delta` seconds later. Call it after drawing, so that a click
    /// lasts for one frame.
    pub fn advance(&mut self, delta: f32) {
        self.time = self.time + f64::from(delta);
        self.delta = delta;
        self.index = self.index.wrapping_add(1);
        self.date[3] = (self.date[3] + delta) % 86_400.0;
        self.mouse.is_fresh = false;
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
            ..FrameUniform::default()
        }
    }
}

/// The state behind `iMouse`. Positions are pixels from the viewport's top left, as windows give them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    /// The last dragged position, and the last click.
    positions: Option<[[f32; 2]; 2]>,
    is_held: bool,
    is_fresh: bool,
}

impl Mouse {
    /// The button went down here.
    pub fn press(&mut self, position: impl Into<[f32; 2]>) {
        *self = Self {
            positions: Some([position.into(); 2]),
            is_held: true,
            is_fresh: true,
        };
    }

    /// The pointer moved. As on Shadertoy, this counts only while the button is held.
    pub fn move_to(&mut self, position: impl Into<[f32; 2]>) {
        if let Some([dragged, _]) = self.positions.as_mut().filter(|_| self.is_held) {
            *dragged = position.into();
        }
    }

    /// The button came up.
    pub fn release(&mut self) {
        self.is_held = false;
    }

    fn shadertoy(&self, height: f32) -> [f32; 4] {
        let Some([[x, y], [click_x, click_y]]) = self.positions else {
            return [0.0; 4];
        };
        // The signs carry the state, so a click on the very edge must not be zero.
        let signed = |value: f32, is_positive: bool| {
            value.max(f32::MIN_POSITIVE) * if is_positive { 1.0 } else { -1.0 }
        };
        [
            x,
            height - y,
            signed(click_x, self.is_held),
            signed(height - click_y, self.is_fresh),
        ]
    }
}

/// Which way the world's y axis points on the screen. Sprites are upright either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YAxis {
    /// As in images and windows.
    Down,
    /// As in mathematics.
    Up,
}

/// From the world to the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Camera {
    /// The world is the viewport's pixels, from the top left.
    #[default]
    Screen,
    /// Looks at a point of a world whose y axis points down.
    View {
        /// The point in the middle of the viewport.
        center: [f32; 2],
        /// Pixels for each unit of the world.
        zoom: f32,
        /// Radians that the camera is turned, from x towards y.
        rotation: f32,
    },
    /// The program's own matrix from world to clip space, column by column.
    Matrix([[f32; 4]; 4], YAxis),
}

impl Camera {
    /// A [`Self::View`] that is not turned.
    pub fn looking_at(center: impl Into<[f32; 2]>, zoom: f32) -> Self {
        Self::View {
            center: center.into(),
            zoom,
            rotation: 0.0,
        }
    }

    fn matrix(self, [width, height]: [f32; 2]) -> ([[f32; 4]; 4], YAxis) {
        let ([x, y], zoom, (sin, cos)) = match self {
            Self::Matrix(matrix, y_axis) => return (matrix, y_axis),
            Self::Screen => ([width / 2.0, height / 2.0], 1.0, (0.0, 1.0)),
            Self::View {
                center,
                zoom,
                rotation,
            } => (center, zoom, rotation.sin_cos()),
        };
        let to_clip = |x: f32, y: f32, w: f32| {
            [
                (x * cos + y * sin) * zoom * 2.0 / width,
                (x * sin - y * cos) * zoom * 2.0 / height,
                0.0,
                w,
            ]
        };
        (
            [
                to_clip(1.0, 0.0, 0.0),
                to_clip(0.0, 1.0, 0.0),
                [0.0, 0.0, 1.0, 0.0],
                to_clip(-x, -y, 1.0),
            ],
            YAxis::Down,
        )
    }
}
