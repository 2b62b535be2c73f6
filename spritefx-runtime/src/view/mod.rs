//! How a frame is seen: the viewport, the clock, the mouse and the camera. A view knows nothing of
//! what is drawn in it, and holds nothing on the GPU.

mod camera;
mod cameras;
mod frame;
mod mouse;
mod uniform;

pub use camera::{Camera, YAxis};
pub use cameras::{Cameras, MAIN_VIEW};
pub use frame::{Frame, split_time};
pub use mouse::Mouse;
pub use uniform::View;
