//! What every stage shares: the files being compiled, places in them, errors and limits.

mod diagnostic;
mod files;
pub mod limits;
mod resolver;

pub use diagnostic::{
    CompileError, Diagnostic, Error, Errors, Location, Outcome, Reported, closest,
};
pub use files::{File, FileId, Sources, Span};
pub use resolver::{FileSystem, Resolver};
