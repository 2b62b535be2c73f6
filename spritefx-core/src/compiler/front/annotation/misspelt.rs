//! Comments that are one slip away from an annotation, and would be passed over as prose.

use super::KEYWORDS;
use crate::compiler::front::glsl::preprocess::{Comment, TokenKind};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::{Error, Outcome};

/// The annotations that are no [`KEYWORDS`], since prose may start with them too.
const OTHERS: [&str; 5] = ["blur", "distance", "rest", "travel", "vertex"];
/// Without one of these, the picture is cut off.
const LENGTHS: [&str; 3] = ["distance", "padding", "travel"];
const MAX_NOTES: usize = 8;

/// A misspelt length with an expression is an error. Any other near miss may be prose, such as
/// `@params` or `@reset`, and gets a note.
pub fn check_spelling(session: &mut Session<'_>, comments: &[Comment<'_>]) -> Outcome<()> {
    let misses = comments.iter().filter_map(|comment| {
        let (word, _) = comment.annotation()?;
        Some((comment, word, meant_by(word)?))
    });
    for (index, (comment, word, meant)) in misses.enumerate() {
        let is_plural = word.to_ascii_lowercase().strip_suffix('s') == Some(meant);
        if LENGTHS.contains(&meant) && !is_plural && has_expression(comment, word) {
            return Err(session.errors.report(unknown(comment, word, meant)));
        }
        let file = session.sources.file_at(comment.span.start);
        if let Some(file) = file.filter(|_| index < MAX_NOTES) {
            let name = &file.name;
            session.note(format!(
                "`@{word}` in {name} is no annotation, and is ignored; did you mean `@{meant}`?"
            ));
        }
    }
    Ok(())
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

/// An expression has an operand, and never two in a row.
fn has_expression(comment: &Comment<'_>, word: &str) -> bool {
    let tokens = comment.tokens_of(word).unwrap_or_default();
    let is_operand = |kind| matches!(kind, TokenKind::Word | TokenKind::Number);
    let operands: Vec<bool> = tokens.iter().map(|token| is_operand(token.kind)).collect();
    operands.contains(&true) && !operands.windows(2).any(|pair| pair == [true; 2])
}
