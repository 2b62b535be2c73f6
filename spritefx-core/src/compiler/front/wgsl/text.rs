//! Text that the front end writes, and the place in the user's file that each piece stands for.

use crate::compiler::front::dialect::{self, Plan};
use crate::compiler::front::glsl::preprocess::Comment;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::{FileId, Outcome, Span};
use std::collections::LinkedList;

/// It is a list so that a block joins its parent at no cost, however deep it is.
#[derive(Clone, Default)]
pub struct Text(LinkedList<(String, Span)>);

/// The offset at which each piece of a finished text starts, and its place.
pub struct Places(Vec<(usize, Span)>);

impl Text {
    pub fn push(&mut self, text: impl Into<String>, span: Span) {
        self.0.push_back((text.into(), span));
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Ends the line with a copy of a comment, whose parts keep their places.
    pub fn copy_comment(&mut self, comment: &Comment<'_>) {
        let mut text = comment.text.replace('\n', " ");
        // In GLSL this would join the next line to the comment.
        if text.ends_with('\\') {
            text.replace_range(text.len() - 1.., " ");
        }
        self.push(format!("//{text}\n"), comment.span);
    }

    /// Ends the line with a comment that stands for all of `span`.
    pub fn push_comment(&mut self, text: &str, span: Span) {
        // A comment that is as long as its span is taken for a copy.
        let is_as_long = text.len() == (span.end - span.start) as usize;
        let end = if is_as_long { " \n" } else { "\n" };
        self.push(format!("//{text}{end}"), span);
    }

    pub fn finish(self) -> (String, Places) {
        let mut whole = String::new();
        let mut places = Vec::with_capacity(self.0.len());
        for (text, span) in self.0 {
            places.push((whole.len(), span));
            whole += &text;
        }
        (whole, Places(places))
    }

    /// Preprocesses it as GLSL with a `main`, in the folder of the file that it is made `from`.
    pub fn into_plan<'s>(self, session: &mut Session<'s>, from: FileId) -> Outcome<Plan<'s>> {
        let (text, places) = self.finish();
        let file = session.sources.add_translation(&text, from);
        let first = session.sources[file].start;
        let relocate = |span: &mut Span| {
            let start = (span.start as usize).wrapping_sub(first);
            if start <= text.len() {
                *span = places.of(start, start + 1);
            }
        };
        let (plan, mut errors) = session.attempt(|session| dialect::plan(session, file));
        for error in errors.iter_mut() {
            error.relocate(relocate);
        }
        session.errors.extend(errors);
        let mut plan = plan?;
        for pass in &mut plan.passes {
            pass.span = session.sources[from].beginning();
            for token in &mut pass.text.tokens {
                relocate(&mut token.span);
            }
            for comment in &mut pass.text.comments {
                relocate(&mut comment.span);
                for token in &mut comment.expression {
                    relocate(&mut token.span);
                }
            }
        }
        Ok(plan)
    }
}

impl Places {
    fn at(&self, offset: usize) -> Span {
        let after = self.0.partition_point(|&(start, _)| start <= offset);
        self.0[..after].last().map_or_else(Span::default, |it| it.1)
    }

    /// The place of a range of the text.
    pub fn of(&self, start: usize, end: usize) -> Span {
        let first = self.at(start);
        let last = self.at(end.saturating_sub(1).max(start));
        Span {
            end: first.end.max(last.end),
            ..first
        }
    }
}
