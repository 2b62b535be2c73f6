//! Comments that are one slip away from an annotation, and would be passed over as prose.

use super::KEYWORDS;
use crate::compiler::front::glsl::preprocess::Comment;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::Error;

/// The annotations that are no [`KEYWORDS`], since prose may start with them too.
const OTHERS: [&str; 5] = ["blur", "distance", "rest", "travel", "vertex"];
const MAX_NOTES: usize = 8;

/// A near miss gets only a note, as version 1 of the format lets a comment start with any word.
pub fn check_spelling(session: &mut Session<'_>, comments: &[Comment<'_>]) {
    let misses = comments.iter().filter_map(|comment| {
        let (word, _) = comment.annotation()?;
        Some((comment, word, meant_by(word)?))
    });
    for (comment, word, meant) in misses.take(MAX_NOTES) {
        if let Some(file) = session.sources.file_at(comment.span.start) {
            let name = &file.name;
            session.note(format!(
                "`@{word}` in {name} is no annotation, and is ignored; did you mean `@{meant}`?"
            ));
        }
    }
}

pub fn unknown(comment: &Comment<'_>, word: &str, meant: &str) -> Error {
    let message = format!("unknown annotation `@{word}`");
    Error::new(comment.span_of(word), message).help(Some(format!("did you mean `@{meant}`?")))
}

/// The annotation that is one edit away, and starts with the same letter: `@test` is no `@rest`.
fn meant_by(word: &str) -> Option<&'static str> {
    let word = word.to_ascii_lowercase();
    let known = KEYWORDS.into_iter().chain(OTHERS);
    let alike = known.filter(|it| it.len().abs_diff(word.len()) <= 1 && word.starts_with(&it[..1]));
    let (edits, meant) = alike
        .map(|it| (strsim::osa_distance(&word, it), it))
        .min()?;
    (edits == 1).then_some(meant)
}
