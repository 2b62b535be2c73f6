//! Cuts an annotation into its words and its label.

use crate::compiler::front::glsl::preprocess::{Comment, is_blank};
use crate::compiler::source::Error;
use crate::{Filter, Wrap};
use std::ops::Range;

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

/// The byte range of the quote that closes a text, given what follows its opening quote. The text
/// may hold quotes in pairs, escaped ones, apostrophes and inch marks.
fn closing_quote(opening: char, text: &str) -> Option<Range<usize>> {
    let is_single = closing_quotes(opening).contains(&'\'');
    let starts_word = |before: &str| before.ends_with(|c| is_blank(c) || c == '(' || c == '=');
    let mut quotes = text.match_indices(closing_quotes(opening)).peekable();
    let mut depth = 0_usize;
    while let Some((start, quote)) = quotes.next() {
        let end = start + quote.len();
        let before = &text[..start];
        let after = &text[end..];
        let next = quotes.peek().map(|&(next, _)| &text[end..next]);
        if after.trim_start().starts_with("//") {
            return Some(start..end);
        }
        let is_escaped = before.ends_with('\\') && next.is_some();
        let is_inch_mark = before.ends_with(|c: char| c.is_ascii_digit())
            && next.is_some_and(|between| !starts_word(between) && !between.contains(['=', '/']));
        let opens = starts_word(before) && next.is_some() && !after.starts_with(is_blank);
        let is_apostrophe = is_single && after.starts_with(char::is_alphabetic);
        if opens {
            depth += 1;
        } else if is_escaped || is_apostrophe || (is_inch_mark && depth == 0) {
            continue;
        } else if depth == 0 {
            return Some(start..end);
        } else {
            depth -= 1;
        }
    }
    None
}

/// The byte range of the last quote before any remark.
fn last_quote(opening: char, text: &str) -> Option<Range<usize>> {
    let quotes = text.match_indices(closing_quotes(opening));
    let mut quotes = quotes.map(|(start, quote)| start..start + quote.len());
    let before_remark =
        (quotes.clone()).find(|quote| text[quote.end..].trim_start().starts_with("//"));
    before_remark.or(quotes.next_back())
}

/// The length of the name, number or sign that `text` starts with.
fn word_length(text: &str) -> usize {
    if text.starts_with("..") {
        return if text.starts_with("..=") { 3 } else { 2 };
    }
    if text.starts_with(['=', ',', '|', '(', ')']) {
        return 1;
    }
    let end = text
        .find(|c| is_blank(c) || "=,|();".contains(c) || OPENING_QUOTES.contains(&c))
        .unwrap_or(text.len());
    // In `1...2` the first dot belongs to the `1`; in `0.5...7`, the last to the `7`.
    let length = text[..end].find("..").map_or(end, |dots| {
        dots + usize::from(text[dots..].starts_with("...") && !text[..dots].contains('.'))
    });
    text[..length].find("//").unwrap_or(length)
}

#[derive(Default)]
pub struct Words<'s> {
    /// Names, numbers, and the signs `..`, `=`, `,`, `|`, `(` and `)`; slices of the comment.
    pub list: Vec<&'s str>,
    pub label: Option<&'s str>,
    /// The quoted text after an `=`, where one is allowed. Neither is in the list.
    file: Option<&'s str>,
}

impl<'s> Words<'s> {
    pub fn new(comment: &Comment<'s>, text: &'s str) -> Result<Self, Error> {
        Self::read(comment, text, false)
    }

    /// Where quotes do not pair up into one label and one file, the label runs to the last.
    fn read(comment: &Comment<'s>, text: &'s str, takes_file: bool) -> Result<Self, Error> {
        Self::cut(comment, text, takes_file, closing_quote)
            .or_else(|_| Self::cut(comment, text, takes_file, last_quote))
    }

    fn cut(
        comment: &Comment<'s>,
        mut text: &'s str,
        takes_file: bool,
        closing_quote: fn(char, &str) -> Option<Range<usize>>,
    ) -> Result<Self, Error> {
        let mut words = Self::default();
        loop {
            text = text.trim_start_matches(is_blank);
            if text.is_empty() || text.starts_with("//") || text.starts_with(';') {
                return Ok(words);
            }
            let Some(opening) = text.chars().next().filter(|c| OPENING_QUOTES.contains(c)) else {
                let (word, rest) = text.split_at(word_length(text));
                words.list.push(word);
                text = rest;
                continue;
            };
            let inside = &text[opening.len_utf8()..];
            let Some(closing) = closing_quote(opening, inside) else {
                return Err(Error::new(
                    comment.span_of(text),
                    "a label needs one opening and one closing quote",
                ));
            };
            let is_file = takes_file && words.list.pop_if(|last| *last == "=").is_some();
            let (place, what) = if is_file {
                (&mut words.file, "an image")
            } else {
                (&mut words.label, "a label")
            };
            let quoted = &inside[..closing.start];
            if place.replace(quoted).is_some() {
                return Err(Error::new(
                    comment.span_of(quoted),
                    format!("the annotation already has {what}"),
                ));
            }
            text = &inside[closing.end..];
        }
    }
}

/// The heading of a `@group`, which needs no quotes.
pub fn read_group<'s>(comment: &Comment<'s>, rest: &'s str) -> &'s str {
    let label = Words::new(comment, rest).ok().and_then(|words| words.label);
    label.unwrap_or(rest.trim_matches(is_blank))
}

fn unexpected(comment: &Comment<'_>, word: &str) -> Error {
    Error::new(
        comment.span_of(word),
        format!("unexpected `{word}` in the annotation"),
    )
}

/// What a `@texture`, `@channel`, `@buffer` or `@common` says.
#[derive(Default)]
pub struct Sampling<'s> {
    pub label: Option<&'s str>,
    /// A texture's default image.
    pub file: Option<&'s str>,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// Whether a texture has the atlas's layout.
    pub is_companion: bool,
    /// Whether a texture may stay unset.
    pub may_be_blank: bool,
    /// The one word that is neither a filter nor a wrap mode.
    pub subject: Option<&'s str>,
}

/// `@texture ["Label"] [= "image.png"] [FILTER] [WRAP] [companion] [optional]`
pub fn read_texture<'s>(comment: &Comment<'s>, rest: &'s str) -> Result<Sampling<'s>, Error> {
    let words = Words::read(comment, rest, true)?;
    let sign = words.list.iter().copied().find(|word| *word == "=");
    if let Some(place) = sign {
        return Err(Error::new(
            comment.span_of(place),
            "expected an image in quotes, as in `= \"noise.png\"`",
        ));
    }
    sampling(comment, words, false)
}

/// Reads an annotation that may have one word besides the filter and the wrap mode.
pub fn read_sampling<'s>(comment: &Comment<'s>, rest: &'s str) -> Result<Sampling<'s>, Error> {
    sampling(comment, Words::new(comment, rest)?, true)
}

fn sampling<'s>(
    comment: &Comment<'s>,
    words: Words<'s>,
    has_subject: bool,
) -> Result<Sampling<'s>, Error> {
    let mut sampling = Sampling {
        label: words.label,
        file: words.file.filter(|file| !file.trim().is_empty()),
        ..Sampling::default()
    };
    for word in words.list {
        let repeated = match word.to_ascii_lowercase().as_str() {
            "nearest" => sampling.filter.replace(Filter::Nearest).is_some(),
            "linear" => sampling.filter.replace(Filter::Linear).is_some(),
            "mipmap" => sampling.filter.replace(Filter::Mipmap).is_some(),
            "clamp" => sampling.wrap.replace(Wrap::Clamp).is_some(),
            "repeat" => sampling.wrap.replace(Wrap::Repeat).is_some(),
            "companion" if !has_subject => std::mem::replace(&mut sampling.is_companion, true),
            "optional" if !has_subject => std::mem::replace(&mut sampling.may_be_blank, true),
            _ => !has_subject || sampling.subject.replace(word).is_some(),
        };
        if repeated {
            return Err(unexpected(comment, word).note(
                "it takes one of `nearest`, `linear` and `mipmap`, and one of `clamp` and `repeat`",
            ));
        }
    }
    Ok(sampling)
}
