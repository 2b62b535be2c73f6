//! How errors reach the user.

use spritefx::compiler::CompileError;

/// An error in how the command was called, which clap cannot see. It exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The text to show. The compiler's errors come with their own `error:`.
pub fn describe(error: &anyhow::Error) -> String {
    if error.is::<CompileError>() {
        error.to_string()
    } else {
        format!("error: {error:#}")
    }
}
