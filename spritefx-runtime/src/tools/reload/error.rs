//! What hot reload reports.

use spritefx_core::compiler::CompileError;

/// Why a save does not show. The last good shader stays in use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// It does not compile.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// It compiles, but does not suit the running program.
    #[error(transparent)]
    Unsuitable(#[from] crate::Error),
    /// It changes what the derive built into the parameters' struct: a default or a range.
    #[error("{0}; rebuild the program to use it")]
    NeedsRebuild(String),
    /// The operating system would not watch files.
    #[error("cannot watch for changes: {0}")]
    Watch(String),
}
