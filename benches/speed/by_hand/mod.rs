//! The baselines: the same sprites and the same effects on bare wgpu.

mod gaussian;
mod setup;
mod sprites;

pub use gaussian::Gaussian;
pub use setup::{bind_group, pipeline, texture, uniform_buffer};
pub use sprites::{ByHand, Draws};
