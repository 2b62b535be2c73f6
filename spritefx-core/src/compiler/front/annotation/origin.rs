//! Where a parameter's default is written, so that a tool can change it and nothing else.

use crate::compiler::source::{Sources, Span};
use std::ops::Range;
use std::path::PathBuf;

/// The place of a default while compiling.
pub struct Slot {
    span: Span,
    prefix: &'static str,
}

impl Slot {
    pub fn replacement(span: Span) -> Self {
        Self { span, prefix: "" }
    }

    pub fn insertion(span: Span, prefix: &'static str) -> Self {
        Self { span, prefix }
    }
}

/// The place in a file where a parameter's default is written, or would go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The file.
    pub path: PathBuf,
    /// The line, from 0.
    pub line: usize,
    /// The text of that line when it was compiled, without its line end.
    pub text: String,
    /// The bytes of the line to replace.
    pub range: Range<usize>,
    /// What to write before the value.
    pub prefix: &'static str,
}

/// The longest line that is worth keeping a copy of for each parameter on it.
const LINE_BYTES: usize = 4096;

impl Origin {
    pub(crate) fn new(sources: &Sources<'_>, Slot { span, prefix }: Slot) -> Option<Self> {
        let file = sources.file_at(span.start)?;
        let line = file.line(span.start);
        let start = file.line_starts()[line];
        let end = file
            .line_starts()
            .get(line + 1)
            .map_or(file.text.len(), |next| next - 1);
        let range =
            span.start as usize - file.start - start..span.end as usize - file.start - start;
        let fits = range.end <= end - start && end - start <= LINE_BYTES;
        Some(Self {
            path: file.path.clone().filter(|_| fits)?,
            line,
            text: file.text[start..end].into(),
            range,
            prefix,
        })
    }

    /// The place for a new annotation of the uniform named at `name`, if it has its line to itself.
    pub(crate) fn for_new_annotation(sources: &Sources<'_>, name: Span) -> Option<Self> {
        let origin = Self::new(sources, Slot::insertion(name, " // @param = "))?;
        let code = origin.text.split("//").next().unwrap_or("").trim_end();
        let is_alone = name.origin == 0
            && code.find(';') == code.len().checked_sub(1)
            && !code.contains([',', '/']);
        is_alone.then(|| Self {
            range: code.len()..code.len(),
            ..origin.clone()
        })
    }
}
