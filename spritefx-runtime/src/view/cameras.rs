//! The views that one upload of sprites serves.

use super::camera::Camera;
use super::frame::Frame;
use super::uniform::View;
use crate::error::Error;

/// The index of the view through the frame's own camera. The program's other cameras follow it.
pub const MAIN_VIEW: usize = 0;

#[derive(Default)]
pub struct Cameras {
    /// Those besides the frame's own, each with the size of its viewport.
    others: Vec<(Camera, [u32; 2])>,
    /// The views of the last upload.
    views: Vec<View>,
}

impl Cameras {
    /// Sets the other cameras of the next upload.
    pub fn set(&mut self, others: &[(Camera, [u32; 2])]) {
        others.clone_into(&mut self.others);
    }

    /// The number of views in the next upload.
    pub fn next_count(&self) -> usize {
        1 + self.others.len()
    }

    /// Starts an upload. All its views have the frame's clock and mouse.
    pub fn views_of(&mut self, frame: &Frame) -> &[View] {
        self.views.clear();
        self.views.push(View::new(frame));
        for &(camera, size) in &self.others {
            self.views.push(View::new(&Frame {
                camera,
                size,
                ..*frame
            }));
        }
        &self.views
    }

    /// The index of the view through one of the other cameras, in the last upload.
    pub fn view_index(&self, camera: usize) -> Result<usize, Error> {
        let count = self.views.len().saturating_sub(1);
        if camera < count {
            Ok(camera + 1)
        } else {
            Err(Error::NoSuchCamera { camera, count })
        }
    }
}
