//! Drawing sprites.

pub mod batch;
pub mod instance;
mod storage;
