//! What to compile, and how.

use super::source::{FileSystem, Resolver};
use std::path::PathBuf;
use std::sync::Arc;

/// How to compile.
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder that relative paths start from; by default the current one.
    pub root: PathBuf,
    /// What supplies the files; by default the [`FileSystem`].
    pub resolver: Arc<dyn Resolver>,
    /// Whether to write SPIR-V as well as WGSL.
    pub spirv: bool,
    /// Whether to build the shader for sprites as well as the full-screen passes.
    pub sprite: bool,
    /// Whether to run the optimisations. They keep the picture, and are off only to test that.
    pub optimize: bool,
    /// The [`field_name`](crate::Param::field_name)s of the parameters to keep. The others are
    /// baked in at their defaults.
    pub fields: Option<Vec<String>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            root: PathBuf::new(),
            resolver: Arc::new(FileSystem),
            spirv: false,
            sprite: true,
            optimize: true,
            fields: None,
        }
    }
}
