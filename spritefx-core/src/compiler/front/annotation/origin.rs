//! Where a parameter's default is written, so that a tool can change it and nothing else.

use crate::compiler::source::{Sources, Span};
use std::ops::Range;
use std::path::PathBuf;

/// The place of a default while compiling.
pub struct Slot {
    span: Span,
    prefix: &'static str,
    suffix: &'static str,
}

impl Slot {
    pub fn replacement(span: Span) -> Self {
        Self::insertion(span, "")
    }

    pub fn insertion(span: Span, prefix: &'static str) -> Self {
        let suffix = "";
        Self {
            span,
            prefix,
            suffix,
        }
    }

    pub fn with_suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }
}

/// The place in a file where a parameter's default is written, or would go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// What to write after a value that is spelt in numbers.
    pub suffix: &'static str,
}

/// The longest line that is worth keeping a copy of for each parameter on it.
const MAX_LINE_BYTES: usize = 4096;

impl Origin {
    pub(crate) fn new(sources: &Sources<'_>, slot: Slot) -> Option<Self> {
        let span = slot.span;
        let file = sources.file_at(span.start)?;
        let line = file.line(span.start);
        let start = file.line_starts()[line];
        let end = file
            .line_starts()
            .get(line + 1)
            .map_or(file.text.len(), |next| next - 1);
        let range =
            span.start as usize - file.start - start..span.end as usize - file.start - start;
        let fits = range.end <= end - start && end - start <= MAX_LINE_BYTES;
        Some(Self {
            path: file.path.clone().filter(|_| fits)?,
            line,
            text: file.text[start..end].into(),
            range,
            prefix: slot.prefix,
            suffix: slot.suffix,
        })
    }

    /// The place for a new annotation of the uniform named at `name`, if it is alone on its line.
    pub(crate) fn for_new_annotation(sources: &Sources<'_>, name: Span) -> Option<Self> {
        let origin = Self::new(sources, Slot::replacement(name))?;
        let (code, comment) = origin.text.split_once("//").unwrap_or((&origin.text, ""));
        let code = code.trim_end();
        let is_statement =
            code.find(';') == code.len().checked_sub(1) && !code.contains([',', '/']);
        // In WGSL, each declaration has one colon, after its name.
        let after = code.get(origin.range.end..).unwrap_or_default();
        let is_member = after.trim_start().starts_with(':')
            && code.matches(':').count() == 1
            && !code.contains(['{', '}', '/']);
        let is_alone = name.origin == 0 && (is_statement || is_member);
        // A line comment would turn another annotation on the line into a remark.
        let (prefix, suffix) = if comment.contains('@') {
            (" /* @param = ", " */")
        } else {
            (" // @param = ", "")
        };
        let range = code.len()..code.len();
        is_alone.then_some(Self {
            range,
            prefix,
            suffix,
            ..origin
        })
    }
}
