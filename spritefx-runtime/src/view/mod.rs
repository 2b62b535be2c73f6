//! How a frame is seen.

pub mod frame;
