//! GLSL: `preprocess`, `parse` and `check` make a typed `tree`, which `lower` turns into IR.

pub mod builtins;
pub mod check;
pub mod lower;
pub mod parse;
pub mod preprocess;
pub mod session;
pub mod tree;
