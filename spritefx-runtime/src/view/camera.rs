//! Where the world is on the screen.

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
#[non_exhaustive]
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

    /// From the world to clip space, for a viewport of this size.
    pub(crate) fn matrix(self, [width, height]: [f32; 2]) -> ([[f32; 4]; 4], YAxis) {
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
