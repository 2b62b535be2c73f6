//! One frame through one camera.

use super::frame::Frame;
use spritefx_core::abi::FrameUniform;

/// A [`Frame`] in the form that shaders read.
#[derive(Clone)]
pub struct View {
    uniform: FrameUniform,
}

impl View {
    pub fn new(frame: &Frame) -> Self {
        Self {
            uniform: frame.uniform(),
        }
    }

    /// From the world to clip space, column by column.
    pub fn matrix(&self) -> &[[f32; 4]; 4] {
        &self.uniform.camera
    }

    /// The viewport's size in pixels.
    pub fn size(&self) -> [f32; 2] {
        self.uniform.resolution
    }

    /// 1 if the world's y axis points down, and -1 if up.
    pub fn y_down(&self) -> f32 {
        -self.uniform.up
    }

    /// The pixels that one square unit of the world covers.
    pub fn pixels_per_area(&self) -> f32 {
        let [[xx, xy, ..], [yx, yy, ..], ..] = self.uniform.camera;
        let [width, height] = self.uniform.resolution;
        // Clip space is 2 wide and 2 high.
        (xx * yy - xy * yx).abs() * width * height / 4.0
    }

    /// The uniform struct of a draw whose channels have these sizes; `None` for an empty channel.
    pub fn uniform(&self, channels: [Option<[u32; 3]>; 4]) -> FrameUniform {
        let as_floats = |size: Option<[u32; 3]>| {
            let [width, height, depth] = size.unwrap_or_default();
            [width as f32, height as f32, depth as f32, 0.0]
        };
        FrameUniform {
            channel_sizes: channels.map(as_floats),
            ..self.uniform
        }
    }
}
