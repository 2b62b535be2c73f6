//! One parameter: its type, its place in the uniform struct, and the values that it takes.

mod definition;
mod error;
mod parse;
mod types;

pub use definition::{Choice, Param};
pub use error::ParamError;
#[cfg(feature = "compiler")]
pub(crate) use parse::parse_number;
pub use types::{ParamType, Scalar};
