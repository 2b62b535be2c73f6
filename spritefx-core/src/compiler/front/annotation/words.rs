//! Cuts an annotation into its words and its label.

use crate::compiler::front::glsl::preprocess::{Comment, is_blank};
use crate::compiler::source::Error;
use crate::{Filter, Wrap};

const OPENING_QUOTES: [char; 7] = [
    '"', '\u{201c}', '\u{201d}', '\u{201e}', '\u{ab}', '\'', '\u{2018}',
];

fn closing_quotes(opening: char) -> &'static [char] {
    match opening {
        '\'' | '\u{2018}' => &['\'', '\u{2019}'],
        '\u{ab}' => &['\u{bb}'],
        _ => &['"', '\u{201d}', '\u{201c}'],
    }
}

pub struct Words<'s> {
    /// Names, numbers, and the signs `..`, `=`, `,`, `|`, `(` and `)`; slices of the comment.
    pub list: Vec<&'s str>,
    pub label: Option<&'s str>,
}

impl<'s> Words<'s> {
    pub fn new(comment: &Comment<'s>, mut text: &'s str) -> Result<Self, Error> {
        let mut words = Self {
            list: Vec::new(),
            label: None,
        };
        loop {
            text = text.trim_start_matches(is_blank);
            let Some(first) = text
                .chars()
                .next()
                .filter(|_| !text.starts_with("//") && !text.starts_with(';'))
            else {
                return Ok(words);
            };
            let mut length = first.len_utf8();
            if OPENING_QUOTES.contains(&first) {
                // The label runs to the last quote before any remark, so it may hold quotes itself.
                let mut closings = text[length..].match_indices(closing_quotes(first));
                let before_remark = closings.clone().find(|(at, quote)| {
                    text[length + at + quote.len()..]
                        .trim_start()
                        .starts_with("//")
                });
                let Some((end, quote)) = before_remark
                    .or(closings.next_back())
                    .filter(|_| words.label.is_none())
                else {
                    return Err(Error::new(
                        comment.span_of(text),
                        "a label needs one opening and one closing quote",
                    ));
                };
                words.label = Some(&text[length..length + end]);
                text = &text[length + end + quote.len()..];
                continue;
            }
            if text.starts_with("..") {
                length = if text.starts_with("..=") { 3 } else { 2 };
            } else if !"=,|()".contains(first) {
                let end = text
                    .find(|c| is_blank(c) || "=,|();".contains(c) || OPENING_QUOTES.contains(&c))
                    .unwrap_or(text.len());
                // In `1...2` the first dot belongs to the `1`; in `0.5...7`, the last to the `7`.
                length = text[..end].find("..").map_or(end, |dots| {
                    dots + usize::from(
                        text[dots..].starts_with("...") && !text[..dots].contains('.'),
                    )
                });
                length = text[..length].find("//").unwrap_or(length);
            }
            words.list.push(&text[..length]);
            text = &text[length..];
        }
    }
}

/// What a `@texture`, `@channel`, `@buffer` or `@common` says.
#[derive(Default)]
pub struct Sampling<'s> {
    pub label: Option<&'s str>,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// The one word that is neither a filter nor a wrap mode.
    pub subject: Option<&'s str>,
}

/// `has_subject` allows one word besides the filter and the wrap mode.
pub fn read_sampling<'s>(
    comment: &Comment<'s>,
    rest: &'s str,
    has_subject: bool,
) -> Result<Sampling<'s>, Error> {
    let words = Words::new(comment, rest)?;
    let mut sampling = Sampling {
        label: words.label,
        ..Sampling::default()
    };
    for word in words.list {
        let repeated = match word.to_ascii_lowercase().as_str() {
            "nearest" => sampling.filter.replace(Filter::Nearest).is_some(),
            "linear" => sampling.filter.replace(Filter::Linear).is_some(),
            "mipmap" => sampling.filter.replace(Filter::Mipmap).is_some(),
            "clamp" => sampling.wrap.replace(Wrap::Clamp).is_some(),
            "repeat" => sampling.wrap.replace(Wrap::Repeat).is_some(),
            _ => !has_subject || sampling.subject.replace(word).is_some(),
        };
        if repeated {
            let error = Error::new(
                comment.span_of(word),
                format!("unexpected `{word}` in the annotation"),
            );
            return Err(error.note(
                "it takes one of `nearest`, `linear` and `mipmap`, and one of `clamp` and `repeat`",
            ));
        }
    }
    Ok(sampling)
}
