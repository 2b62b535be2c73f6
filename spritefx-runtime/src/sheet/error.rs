//! What can be wrong with a sheet.

/// A fault in a sheet's JSON, or a name that the sheet lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum SheetError {
    /// The file is not the JSON of a sheet.
    #[error("not the JSON of a sprite sheet: {0}")]
    Syntax(String),
    /// A field of a frame, tag or slice, or of the sheet itself, is missing or wrong.
    #[error("{owner}: `{field}` {problem}")]
    BadField {
        owner: String,
        field: String,
        problem: String,
    },
    /// No frame or animation has this name.
    #[error("the sheet has no {kind} `{name}`; it has {known}")]
    NoSuchName {
        kind: &'static str,
        name: String,
        known: String,
    },
    /// Several frames or animations have this name.
    #[error("the sheet has more than one {kind} named `{name}`")]
    AmbiguousName { kind: &'static str, name: String },
}

impl SheetError {
    pub(super) fn bad_field(owner: &str, field: &str, problem: impl Into<String>) -> Self {
        Self::BadField {
            owner: owner.into(),
            field: field.into(),
            problem: problem.into(),
        }
    }
}
