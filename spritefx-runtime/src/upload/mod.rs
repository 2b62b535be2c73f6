//! Getting bytes to the GPU.

pub mod staging;
