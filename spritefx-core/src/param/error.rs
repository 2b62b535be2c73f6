//! Why a name or a value is refused.

/// A name or a value that an effect does not take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum ParamError {
    /// A component is NaN or outside the range.
    #[error("`{name}` must be in {range}, but is {value}")]
    OutOfRange {
        name: String,
        value: String,
        range: String,
    },
    /// The value does not have the parameter's type.
    #[error("`{name}` takes {expected}, not `{value}`")]
    WrongType {
        name: String,
        value: String,
        expected: String,
    },
    /// No parameter has the name.
    #[error("no parameter is named `{name}`; the effect has {known}")]
    Unknown { name: String, known: String },
    /// Several stages of a stack have a parameter of the name.
    #[error("`{name}` is in several stages; write one of {candidates}")]
    Ambiguous { name: String, candidates: String },
}
