//! Errors: gathered with spans while compiling, then rendered against the user's text.

use super::files::{File, Sources, Span};
use super::limits;
use codespan_reporting::{diagnostic, files, term};
use std::ops::Range;
use std::path::PathBuf;

/// Proof that an error has been recorded, so that callers give up without a second message.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Outcome<T> = Result<T, Reported>;

const HELP: &str = "help: ";

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    span: Span,
    message: String,
    related: Option<(Span, &'static str)>,
    notes: Vec<String>,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            related: None,
            notes: Vec::new(),
        }
    }

    pub fn related(mut self, span: Span, label: &'static str) -> Self {
        self.related = Some((span, label));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: Option<String>) -> Self {
        match help {
            Some(help) => self.note(format!("{HELP}{help}")),
            None => self,
        }
    }

    /// Adds "did you mean" if one of `candidates` is close to `name`.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.help(closest(name, candidates).map(|close| format!("did you mean `{close}`?")))
    }
}

/// For errors in code that was written from the user's.
#[cfg(feature = "wgsl")]
impl Error {
    pub fn span(&self) -> Span {
        self.span
    }

    pub fn relocate(&mut self, change: impl Fn(&mut Span)) {
        change(&mut self.span);
        self.related.iter_mut().for_each(|(span, _)| change(span));
    }

    pub fn reword(&mut self, change: impl Fn(&str) -> String) {
        for text in self.notes.iter_mut().chain([&mut self.message]) {
            *text = change(text);
        }
    }
}

pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let allowed = name.len() / 3;
    let near = candidates
        .into_iter()
        .filter(|other| name.len() <= 64 && other.len().abs_diff(name.len()) <= allowed);
    let scored = near.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    scored
        .filter(|&(distance, other)| distance <= allowed && other != name)
        .min()
        .map(|(_, other)| other)
}

#[derive(Default)]
pub struct Errors(Vec<Error>);

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl Errors {
    pub fn report(&mut self, error: Error) -> Reported {
        if !self.is_full() && !self.0.contains(&error) {
            self.0.push(error);
        }
        Reported
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Error::new(span, message))
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= limits::ERRORS
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether there is one error, and it says what to write.
    pub fn is_one_with_help(&self) -> bool {
        matches!(&self.0[..], [only] if only.notes.iter().any(|note| note.starts_with(HELP)))
    }

    /// Adds a help line to the first error.
    pub fn help_first(&mut self, help: &str) {
        if let Some(first) = self.0.first_mut() {
            first.notes.push(format!("{HELP}{help}"));
        }
    }

    #[cfg(feature = "wgsl")]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Error> {
        self.0.iter_mut()
    }

    pub fn extend(&mut self, other: Self) {
        for error in other.0 {
            self.report(error);
        }
    }

    pub fn into_error(self, sources: &Sources<'_>) -> CompileError {
        let mut errors = self.0;
        errors.sort_by_key(|error| error.span.start);
        CompileError {
            diagnostics: errors.iter().map(|error| render(error, sources)).collect(),
            files: sources.consulted.clone(),
        }
    }
}

/// Why an effect did not compile. It displays as rustc would show its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// At least one error.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read or looked for: saving one of them may cure the error.
    pub files: Vec<PathBuf>,
}

impl CompileError {
    pub(crate) fn general(message: String) -> Self {
        let rendered = format!("error: {message}");
        Self {
            diagnostics: vec![Diagnostic {
                message,
                location: None,
                notes: Vec::new(),
                rendered,
            }],
            files: Vec::new(),
        }
    }
}

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rendered: Vec<&str> = self
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.rendered.as_str())
            .collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl std::error::Error for CompileError {}

/// One error in a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is, unless it is about a whole file.
    pub location: Option<Location>,
    /// Hints and further facts.
    pub notes: Vec<String>,
    /// All of the above, with the line of the shader and a caret.
    pub rendered: String,
}

/// A range in a file. Lines and columns start at 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, as it was named.
    pub file: String,
    /// The line and column of the first character.
    pub start: (usize, usize),
    /// The line and column just past the last character.
    pub end: (usize, usize),
}

/// The most bytes of one line to show on each side of an error.
const EXCERPT: usize = 100;

/// The longest message or note. They quote the shader, whose names and lines may be huge.
const MAX_MESSAGE_BYTES: usize = 2000;

/// The lines that a label touches, with long ones cut to the part round it.
struct Excerpt<'a, 's> {
    file: &'a File<'s>,
    focus: usize,
}

struct Excerpts<'a, 's>(Vec<Excerpt<'a, 's>>);

impl<'a> files::Files<'a> for Excerpts<'_, '_> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[id].file.name)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.0[id].file.text)
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0[id]
            .file
            .line((self.0[id].file.start + offset) as u32))
    }

    fn column_number(&'a self, id: usize, _: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(position(self.0[id].file, offset).1)
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, files::Error> {
        let Excerpt { file, focus } = self.0[id];
        let start_of = |line: usize| {
            file.line_starts()
                .get(line)
                .copied()
                .unwrap_or(file.text.len())
        };
        let start = start_of(line);
        let end = start_of(line + 1);
        let focus = if (start..=end).contains(&focus) {
            focus
        } else {
            start
        };
        let cut = |offset: usize| file.text.floor_char_boundary(offset.clamp(start, end));
        Ok(if end - start <= 2 * EXCERPT {
            start..end
        } else {
            cut(focus.saturating_sub(EXCERPT))..cut(focus + EXCERPT)
        })
    }
}

fn position(file: &File<'_>, offset: usize) -> (usize, usize) {
    let line = file.line((file.start + offset) as u32);
    (
        line + 1,
        file.text[file.line_starts()[line]..offset].chars().count() + 1,
    )
}

/// The part of a span to underline: its first line, within the excerpt.
fn underline<'a, 's>(sources: &'a Sources<'s>, span: Span) -> Option<(&'a File<'s>, Range<usize>)> {
    let file = sources.file_at(span.start).filter(|file| !file.generated)?;
    let text = sources.text(span).split('\n').next().unwrap_or("");
    let start = span.start as usize - file.start;
    Some((file, start..start + text.floor_char_boundary(EXCERPT - 4)))
}

fn render(error: &Error, sources: &Sources<'_>) -> Diagnostic {
    let origin = Span::new(error.span.origin as usize, error.span.origin as usize);
    let spans = [
        Some((error.span, "")),
        Some((origin, "the macro expands from here")),
        error.related,
    ];
    let mut excerpts = Vec::<Excerpt<'_, '_>>::new();
    let mut labels = Vec::new();
    for (span, text) in spans.into_iter().flatten() {
        let Some((file, range)) = underline(sources, span) else {
            continue;
        };
        let is_short = file
            .text
            .lines()
            .nth(file.line(span.start))
            .is_none_or(|line| line.len() < 2 * EXCERPT);
        let shared = excerpts
            .iter()
            .position(|excerpt| is_short && std::ptr::eq(excerpt.file, file));
        let id = shared.unwrap_or_else(|| {
            excerpts.push(Excerpt {
                file,
                focus: range.start,
            });
            excerpts.len() - 1
        });
        let style = if text.is_empty() {
            diagnostic::LabelStyle::Primary
        } else {
            diagnostic::LabelStyle::Secondary
        };
        labels.push(diagnostic::Label::new(style, id, range).with_message(text));
    }
    let shorten = |text: &String| text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned();
    let message = shorten(&error.message);
    let notes = error.notes.iter().map(shorten).collect::<Vec<_>>();
    let report = diagnostic::Diagnostic::error()
        .with_message(&message)
        .with_labels(labels)
        .with_notes(notes.clone());
    let config = term::Config {
        chars: term::Chars::ascii(),
        ..Default::default()
    };
    let rendered = term::emit_into_string(&config, &Excerpts(excerpts), &report)
        .unwrap_or_else(|_| format!("error: {message}"));
    let location = underline(sources, error.span).map(|(file, range)| Location {
        file: file.name.clone(),
        start: position(file, range.start),
        end: position(file, range.end),
    });
    // A shader's text must not drive the terminal that shows it.
    let rendered = rendered
        .trim_end()
        .replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    Diagnostic {
        message,
        location,
        notes,
        rendered,
    }
}
