//! Textures that the runtime draws for itself, and the kernels that work out fields in them.
//!
//! A field is what a shader reads in place of many texels of a picture: its blur, or the distance
//! to its shape. The picture has straight alpha and rows from the top. A field is `Rgba16Float`.

mod kernels;
mod layout;
mod operations;
mod sheet;
mod shelves;
mod texture;

#[cfg(all(test, feature = "headless"))]
mod tests;

pub use crate::pipeline::kernel::{Edges, FIELD_FORMAT};
pub use kernels::{Kernels, Work};
pub use layout::{distance_bucket, layout, viewport_layout};
pub use operations::Job;
pub use sheet::Sheet;
pub use shelves::Slot;
pub use texture::ScratchTexture;
