//! Cuts a file into preprocessing tokens.

use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::source::{FileId, Outcome, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Symbol,
    /// In Godot's language, a string with its quotes.
    Text,
    /// A character that GLSL has no use for. It is an error only if it reaches the parser.
    Stray,
    Newline,
    /// A comment that may be an annotation, or documents a Godot uniform, without its delimiters.
    Comment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: TokenKind,
    pub text: &'s str,
    pub span: Span,
    /// Whether white space comes before it.
    pub spaced: bool,
    /// Whether it was met inside the macro of the same name, and so never expands.
    pub painted: bool,
}

impl<'s> Token<'s> {
    pub fn new(kind: TokenKind, text: &'s str, span: Span) -> Self {
        Self {
            kind,
            text,
            span,
            spaced: false,
            painted: false,
        }
    }
}

/// The kind and length of the word, number or symbol that `text` starts with.
pub fn scan(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let run = |mut end: usize, part: fn(&u8) -> bool| {
        while end < bytes.len() && part(&bytes[end]) {
            end += 1;
        }
        end
    };
    let in_word: fn(&u8) -> bool =
        |&byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
    match bytes {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Word, run(1, in_word)),
        [b'0', b'x' | b'X', ..] => (TokenKind::Number, run(2, in_word)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut end = run(0, u8::is_ascii_digit);
            if let [b'.', ..] = bytes[end..] {
                end = run(end + 1, u8::is_ascii_digit);
            }
            if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
                end += 2;
            }
            (TokenKind::Number, run(end, in_word))
        }
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (TokenKind::Symbol, 3),
        [
            first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^' | b'#'),
            second,
            ..,
        ] if first == second => (TokenKind::Symbol, 2),
        [
            b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^',
            b'=',
            ..,
        ] => (TokenKind::Symbol, 2),
        [
            b'!'
            | b'#'
            | b'%'
            | b'&'
            | b'('..=b'/'
            | b':'..=b'?'
            | b'['
            | b']'
            | b'^'
            | b'{'..=b'~',
            ..,
        ] => (TokenKind::Symbol, 1),
        _ => (
            TokenKind::Stray,
            text.chars().next().map_or(0, char::len_utf8),
        ),
    }
}

/// The same for the string that `text` starts with. One that its line does not close is a stray.
fn scan_text(text: &str) -> (TokenKind, usize) {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'"' => return (TokenKind::Text, index + 1),
            b'\n' => return (TokenKind::Stray, index),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    (TokenKind::Stray, text.len())
}

/// White space, and the invisible characters that come along with text copied from a web page.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}'
        )
}

/// A comment's text after the blanks, slashes and stars that it starts with.
pub fn without_decoration(comment: &str) -> &str {
    comment.trim_start_matches(|c| is_blank(c) || c == '/' || c == '*')
}

/// The tokens of a piece of text with no comments or directives.
pub fn tokenize<'s>(mut text: &'s str, span_of: impl Fn(&str) -> Span) -> Vec<Token<'s>> {
    let next = || {
        text = Some(text.trim_start_matches(is_blank)).filter(|rest| !rest.is_empty())?;
        let (kind, length) = scan(text);
        let token = Token::new(kind, &text[..length], span_of(&text[..length]));
        text = &text[length..];
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

/// The tokens of a file. The last is always a newline.
pub fn lex<'s>(
    session: &mut Session<'s>,
    id: FileId,
    language: Language,
) -> Outcome<Vec<Token<'s>>> {
    let mut text = session.sources[id].text;
    let base = session.sources[id].start;
    // A backslash joins two lines before anything else happens, even inside a token. The last
    // line may lack its newline.
    text = text.strip_suffix('\\').unwrap_or(text);
    let mut splices = Vec::new();
    if text.contains("\\\n") {
        let mut joined = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            // Godot takes comments out first.
            let is_kept = language.is_godot && line.contains("//");
            let start = line.strip_suffix("\\\n").filter(|_| !is_kept);
            joined += start.unwrap_or(line);
            splices.extend(start.map(|_| joined.len()));
        }
        text = session.sources.keep(joined);
    }
    let span = |start: usize, end: usize| match splices[..] {
        [] => Span::new(base + start, base + end),
        _ => {
            let first = base + start + 2 * splices.partition_point(|&at| at <= start);
            Span::new(
                first,
                first.max(base + end + 2 * splices.partition_point(|&at| at < end)),
            )
        }
    };

    let mut tokens = Vec::with_capacity(text.len() / 3);
    let mut at = 0;
    let mut spaced = false;
    while at < text.len() {
        let rest = &text[at..];
        let (kind, length) = match rest.as_bytes() {
            [b' ' | b'\t', ..] => {
                at += 1;
                spaced = true;
                continue;
            }
            [b'\n', ..] => (TokenKind::Newline, 1),
            [b'/', opener @ (b'/' | b'*'), ..] => {
                let (body, length) = match (
                    opener,
                    rest[2..].find(if *opener == b'/' { "\n" } else { "*/" }),
                ) {
                    (b'/', end) => (
                        &rest[2..end.map_or(rest.len(), |end| end + 2)],
                        end.map_or(rest.len(), |end| end + 2),
                    ),
                    (_, Some(end)) => (&rest[2..end + 2], end + 4),
                    (_, None) => {
                        return Err(session
                            .errors
                            .error(span(at, at + 2), "this comment has no closing `*/`"));
                    }
                };
                let is_doc = language.is_godot && rest.starts_with("/**");
                if is_doc || without_decoration(body).starts_with(['@', '=']) {
                    tokens.push(Token::new(
                        TokenKind::Comment,
                        body,
                        span(at + 2, at + 2 + body.len()),
                    ));
                }
                at += length;
                spaced = true;
                continue;
            }
            [b'"', ..] if language.is_godot => scan_text(rest),
            _ => scan(rest),
        };
        if kind == TokenKind::Stray && rest.starts_with(is_blank) {
            at += length;
            spaced = true;
            continue;
        }
        tokens.push(Token {
            kind,
            text: &rest[..length],
            span: span(at, at + length),
            spaced,
            painted: false,
        });
        at += length;
        spaced = false;
    }
    tokens.push(Token::new(TokenKind::Newline, "\n", span(at, at)));
    Ok(tokens)
}
