//! What to compile, and how.

use super::source::{FileSystem, Resolver};
use std::path::PathBuf;
use std::sync::Arc;

/// One stage of an effect, before it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShaderSource {
    /// A file. If there is none, the name of an effect of the library, such as `outline`.
    File(PathBuf),
    /// Text from elsewhere. Its includes are looked for in [`Options::root`].
    Text {
        /// What messages call it.
        name: String,
        /// The shader.
        text: String,
    },
}

impl ShaderSource {
    /// A file, or an effect of the library.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

    /// Text from elsewhere.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text {
            name: name.into(),
            text: text.into(),
        }
    }
}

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
