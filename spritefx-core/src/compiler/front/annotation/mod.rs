//! `// @…` comments: finds what each one is about, and reads it.
//!
//! A comment after code is about the declaration on its line; one on a line of its own is about
//! the declaration that follows.

mod attached;
mod misspelt;
mod origin;
mod param;
mod words;

pub use attached::Attached;
pub use misspelt::check_spelling;
pub use origin::{Origin, Slot};
pub use param::{read_param, read_transition_default};
pub use words::{Sampling, read_sampling, read_texture};

use super::glsl::check::{InterfaceKind, InterfaceVariable};
use super::glsl::preprocess::Comment;
use super::glsl::tree::VariableId;
use crate::compiler::source::{Error, Errors, closest};

const KEYWORDS: [&str; 11] = [
    "param", "texture", "input", "group", "padding", "buffer", "common", "channel0", "channel1",
    "channel2", "channel3",
];

/// The keyword of an annotation, in lower case, and the text after it.
pub fn keyword<'s>(comment: &Comment<'s>) -> Option<(&'static str, &'s str)> {
    let (word, rest) = comment.annotation()?;
    Some((
        KEYWORDS
            .into_iter()
            .find(|keyword| keyword.eq_ignore_ascii_case(word))?,
        rest,
    ))
}

/// Older shaders may have prose such as `// @blur amount` on a uniform. So this is no keyword: it
/// counts only on a sampler.
fn is_blur(comment: &Comment<'_>) -> bool {
    comment
        .annotation()
        .is_some_and(|(word, _)| word.eq_ignore_ascii_case("blur"))
}

/// The uniforms that a comment is about.
fn subjects<'a>(
    comment: &Comment<'_>,
    interface: &'a [InterfaceVariable],
) -> &'a [InterfaceVariable] {
    let token = comment.position.saturating_sub(comment.trailing.into());
    let first = interface.partition_point(|variable| variable.tokens.end <= token);
    let declaration = &interface[first
        ..interface
            .partition_point(|variable| variable.tokens.start <= token)
            .max(first)];
    let before = declaration.partition_point(|variable| variable.position <= token);
    match declaration.first() {
        Some(variable) if variable.kind != InterfaceKind::Uniform => &[],
        Some(_) if comment.trailing => &declaration[..before],
        Some(variable) if variable.tokens.start == token => declaration,
        _ => declaration
            .get(before.saturating_sub(1)..before)
            .unwrap_or(&[]),
    }
}

/// Finds the annotation of each uniform. `defaults` also takes `// = value`. `is_image` says
/// whether a uniform is a `sampler2D`.
pub fn attach<'a, 's>(
    comments: &'a [Comment<'s>],
    interface: &[InterfaceVariable],
    defaults: bool,
    is_image: impl Fn(VariableId) -> bool,
    errors: &mut Errors,
) -> naga::FastHashMap<VariableId, Attached<'a, 's>> {
    let mut attached = naga::FastHashMap::<_, Attached<'a, 's>>::default();
    for comment in comments {
        let subjects = subjects(comment, interface);
        let default = comment
            .text
            .trim_start()
            .strip_prefix('=')
            .filter(|_| defaults && comment.trailing);
        let (keyword, rest) = match (keyword(comment), default) {
            (Some((keyword @ ("param" | "texture" | "input"), rest)), _) => (keyword, rest),
            (None, Some(rest)) => ("=", rest),
            (None, None)
                if is_blur(comment) && subjects.last().is_some_and(|it| is_image(it.id)) =>
            {
                ("blur", "")
            }
            (None, None) if !subjects.is_empty() => {
                let misspelt = comment
                    .annotation()
                    .and_then(|(word, _)| Some((word, closest(word, KEYWORDS)?)));
                if let Some((word, meant)) = misspelt {
                    errors.report(misspelt::unknown(comment, word, meant));
                }
                continue;
            }
            _ => continue,
        };
        // `@param` also documents functions, so away from a uniform only a real one is an error.
        if subjects.is_empty() && keyword == "param" && param::looks_meant(rest) {
            let help = "put it after `uniform TYPE NAME;`, or on the line above";
            errors.report(
                Error::new(comment.span, "this `@param` is not on a uniform")
                    .help(Some(help.into())),
            );
        }
        // In `uniform float a /* … */, b; // …` each comment takes the names since the last one.
        let free = subjects
            .iter()
            .rev()
            .take_while(|variable| !attached.contains_key(&variable.id))
            .count();
        if let Some(taken) = subjects.last().filter(|_| free == 0 && keyword != "=") {
            let error = Error::new(comment.span, "this uniform already has an annotation");
            errors.report(error.related(attached[&taken.id].comment.span, "the first one"));
        }
        for variable in &subjects[subjects.len() - free..] {
            attached.insert(
                variable.id,
                Attached {
                    keyword,
                    rest,
                    comment,
                    alone: free == 1,
                },
            );
        }
    }
    attached
}

/// Each `@group`, with the position of the first token that it covers.
pub fn groups(comments: &[Comment<'_>]) -> Vec<(usize, String)> {
    let mut groups = Vec::new();
    for comment in comments {
        if let Some(("group", rest)) = keyword(comment) {
            groups.push((comment.position, words::read_group(comment, rest).into()));
        }
    }
    groups
}
