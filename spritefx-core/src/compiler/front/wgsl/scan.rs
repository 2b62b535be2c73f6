//! Cuts WGSL into words, numbers and single signs, and keeps the comments that start with `@`.
//! That is enough to find declarations and to measure a shader; naga does the parsing.

use crate::compiler::front::glsl::preprocess::{Comment, Token, TokenKind, is_blank};
use crate::compiler::source::{Error, Span};

/// The length of the block comment that `text` starts with. They nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut at = 0;
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

/// The kind and the length of the token that starts `text` with `first`.
fn token(first: char, text: &str) -> (TokenKind, usize) {
    let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    match first {
        '0'..='9' => (TokenKind::Number, run(|c| is_in_word(c) || c == '.')),
        _ if is_in_word(first) => (TokenKind::Word, run(is_in_word)),
        _ => (TokenKind::Symbol, 1),
    }
}

/// Adds what `text` holds. `span_of` gives the place of a part of it.
pub fn scan<'s>(
    mut text: &'s str,
    span_of: impl Fn(&str) -> Span,
    tokens: &mut Vec<Token<'s>>,
    comments: &mut Vec<Comment<'s>>,
) -> Result<(), Error> {
    let mut spaced = true;
    let mut is_in_line = false;
    while let Some(first) = text.chars().next() {
        let (comment, length) = if text.starts_with("//") {
            let length = text.find('\n').unwrap_or(text.len());
            (&text[2..length], length)
        } else if text.starts_with("/*") {
            let unclosed = || Error::new(span_of(&text[..2]), "this comment has no closing `*/`");
            let length = block_comment_length(text).ok_or_else(unclosed)?;
            (&text[2..length - 2], length)
        } else if is_blank(first) {
            is_in_line &= first != '\n';
            spaced = true;
            text = &text[first.len_utf8()..];
            continue;
        } else {
            let (kind, length) = token(first, text);
            let (own, rest) = text.split_at(length);
            tokens.push(Token {
                spaced: std::mem::take(&mut spaced),
                ..Token::new(kind, own, span_of(own))
            });
            is_in_line = true;
            text = rest;
            continue;
        };
        let comment = Comment {
            text: comment,
            span: span_of(comment),
            position: tokens.len(),
            trailing: is_in_line,
            expression: Vec::new(),
        };
        if comment.annotation().is_some() {
            comments.push(comment);
        }
        spaced = true;
        text = &text[length..];
    }
    Ok(())
}

/// How a token changes the number of open brackets.
pub fn bracket(token: &Token<'_>) -> isize {
    match token.text.as_bytes() {
        [b'(' | b'[' | b'{'] => 1,
        [b')' | b']' | b'}'] => -1,
        _ => 0,
    }
}

/// Each token's index, with the number of brackets round it. A bracket is outside itself.
pub fn with_depths<'a, 's>(
    tokens: &'a [Token<'s>],
) -> impl Iterator<Item = (usize, &'a Token<'s>, isize)> {
    let mut depth = 0;
    tokens.iter().enumerate().map(move |(index, token)| {
        let before = depth;
        depth += bracket(token);
        (index, token, before.min(depth))
    })
}

/// The text of a token, or nothing if there is none.
pub fn text_at<'s>(tokens: &[Token<'s>], index: usize) -> &'s str {
    tokens.get(index).map_or("", |token| token.text)
}

/// Whether a token is a word that is neither a member's name after a dot nor an attribute.
pub fn is_free_word(tokens: &[Token<'_>], index: usize) -> bool {
    tokens[index].kind == TokenKind::Word
        && !matches!(text_at(tokens, index.wrapping_sub(1)), "." | "@")
}
