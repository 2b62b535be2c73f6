//! The preprocessor of GLSL ES 3.00 (section 3.4), with `#include`, `#pragma once` and `##`.
//!
//! `directive` reads files and obeys `#` lines, `expand` replaces macros in what it yields, and
//! `condition` evaluates `#if`. `godot` has what Godot's preprocessor does differently.

mod comment;
mod condition;
mod directive;
mod expand;
mod godot;
mod lexer;
mod spelling;

pub use comment::Comment;
pub use godot::project_file;
pub use lexer::{Token, TokenKind, is_blank, lex, tokenize};
pub use spelling::{binary_operator, integer_literal};

use super::session::{Language, Session};
use crate::compiler::source::{FileId, Outcome, Span, limits};
use directive::OpenFile;
use expand::{Context, Macro};
use std::rc::Rc;

#[derive(Default)]
pub struct Preprocessed<'s> {
    /// Ends with one [`TokenKind::End`].
    pub tokens: Vec<Token<'s>>,
    pub comments: Vec<Comment<'s>>,
    /// What a `#version` line asked for.
    pub declared: Option<Language>,
    /// The names that a condition asked about and found undefined. Hosts switch passes by them.
    pub undefined: naga::FastIndexSet<&'s str>,
}

struct Preprocessor<'a, 's> {
    session: &'a mut Session<'s>,
    language: Language,
    files: Vec<OpenFile<'s>>,
    /// Files that have said `#pragma once`.
    included: Vec<FileId>,
    contexts: Vec<Context<'s>>,
    macros: naga::FastHashMap<&'s str, Rc<Macro<'s>>>,
    /// Macro calls whose arguments are being expanded.
    depth: usize,
    work: usize,
    output: Preprocessed<'s>,
}

/// Preprocesses `files` as one text. It fails at a limit; other errors are reported and passed.
pub fn preprocess<'s>(
    session: &mut Session<'s>,
    files: &[FileId],
    language: Language,
) -> Outcome<Preprocessed<'s>> {
    preprocess_defining(session, files, language, None)
}

/// As [`preprocess`], with one more predefined macro.
pub fn preprocess_defining<'s>(
    session: &mut Session<'s>,
    files: &[FileId],
    language: Language,
    defined: Option<&'s str>,
) -> Outcome<Preprocessed<'s>> {
    let mut preprocessor = Preprocessor {
        session,
        language,
        files: Vec::new(),
        included: Vec::new(),
        contexts: Vec::new(),
        macros: Default::default(),
        depth: 0,
        work: 0,
        output: Preprocessed::default(),
    };
    preprocessor.predefine(defined);
    let mut end = Span::default();
    for &file in files {
        end = preprocessor.session.sources[file].beginning();
        preprocessor.open(file, end)?;
        while let Some(token) = preprocessor.next_expanded(false)? {
            preprocessor.output.tokens.push(token);
        }
    }
    preprocessor.expand_annotations()?;
    let mut output = preprocessor.output;
    output.tokens.push(Token::new(
        TokenKind::End,
        "",
        output.tokens.last().map_or(end, |last| last.span),
    ));
    Ok(output)
}

impl Preprocessor<'_, '_> {
    /// Counts tokens against the limit, which bounds both time and memory.
    fn spend(&mut self, tokens: usize, span: Span) -> Outcome<()> {
        self.work += tokens;
        if self.work > limits::TOKENS {
            let message = format!(
                "the shader expands to more than the limit of {} tokens",
                limits::TOKENS
            );
            return Err(self.session.errors.error(span, message));
        }
        Ok(())
    }

    fn expand_annotations(&mut self) -> Outcome<()> {
        for index in 0..self.output.comments.len() {
            let comment = &self.output.comments[index];
            let Some((word, rest)) = comment.annotation() else {
                continue;
            };
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            let takes_expression = is("padding") || is("blur") || is("distance");
            if !takes_expression {
                continue;
            }
            let tokens = tokenize(rest.split("//").next().unwrap_or(rest), |text| {
                comment.span_of(text)
            });
            let end = Token::new(TokenKind::End, "", comment.span);
            let mut expression = self.expand_alone(tokens, false)?;
            expression.push(end);
            self.output.comments[index].expression = expression;
        }
        Ok(())
    }
}
