//! The comments that the preprocessor passes on.

use super::lexer::{Token, TokenKind, tokenize, without_decoration};
use crate::compiler::source::Span;

/// A comment that may be an annotation, from a part of the file that is compiled.
#[derive(Clone, Debug)]
pub struct Comment<'s> {
    pub text: &'s str,
    pub span: Span,
    /// The number of output tokens before it.
    pub position: usize,
    /// Whether code comes before it on its line.
    pub trailing: bool,
    /// For `@padding`, `@blur` and `@distance`, the tokens of the expression, with macros replaced.
    pub expression: Vec<Token<'s>>,
}

impl<'s> Comment<'s> {
    /// The word after the comment's `@`, and the text after that.
    pub fn annotation(&self) -> Option<(&'s str, &'s str)> {
        let text = without_decoration(self.text).strip_prefix('@')?;
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        Some(text.split_at(end.unwrap_or(text.len())))
    }

    /// If it is the annotation with this keyword, the text between that and any remark.
    pub fn text_of(&self, keyword: &str) -> Option<&'s str> {
        let (word, text) = self.annotation()?;
        text.split("//")
            .next()
            .filter(|_| word.eq_ignore_ascii_case(keyword))
    }

    /// The same as tokens, in which macros are not replaced.
    pub fn tokens_of(&self, keyword: &str) -> Option<Vec<Token<'s>>> {
        let mut tokens = tokenize(self.text_of(keyword)?, |part| self.span_of(part));
        tokens.push(Token::new(TokenKind::End, "", self.span));
        Some(tokens)
    }

    /// The span of a part of the comment's own text.
    pub fn span_of(&self, part: &str) -> Span {
        // Spliced lines leave the text shorter than its span, and offsets into it meaningless.
        if self.text.len() != (self.span.end - self.span.start) as usize {
            return self.span;
        }
        let start =
            self.span.start as usize + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        Span::new(start, start + part.len())
    }
}
