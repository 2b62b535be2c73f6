//! What a module declares and where, from its tokens. naga keeps no place for a member.

use super::scan::{bracket, text_at, with_depths};
use crate::compiler::front::glsl::preprocess::{Comment, Token, TokenKind};
use crate::compiler::source::Span;
use naga::FastHashMap;
use std::ops::Range;

const KEYWORDS: [&str; 6] = ["alias", "const", "fn", "override", "struct", "var"];

/// A declaration at module scope.
pub struct Item<'s> {
    pub keyword: &'s str,
    pub name: Token<'s>,
    /// The tokens after its name.
    pub rest: Range<usize>,
    /// For a `var`, its address space if it names one.
    pub space: &'s str,
}

/// The struct or function that a declaration is in, or nothing at module scope; and its name.
pub type Key<'a> = (&'a str, &'a str);

/// What an annotation can be about: a variable, an override, a member or a function's parameter.
pub struct Subject<'s> {
    pub owner: &'s str,
    pub name: Token<'s>,
    /// With its attributes, and the sign that ends it.
    pub tokens: Range<usize>,
}

#[derive(Default)]
pub struct Declarations<'s> {
    pub items: naga::FastIndexMap<&'s str, Item<'s>>,
    /// In order.
    pub subjects: Vec<Subject<'s>>,
    by_key: FastHashMap<String, usize>,
}

impl<'s> Declarations<'s> {
    /// It takes any tokens, and passes over what it does not follow.
    pub fn find(tokens: &[Token<'s>]) -> Self {
        let mut found = Self::default();
        let mut start = 0;
        for (index, token, depth) in with_depths(tokens) {
            if depth <= 0 && matches!(token.text, ";" | "}") {
                found.add_item(tokens, start..index + 1);
                start = index + 1;
            }
        }
        found
    }

    fn add_item(&mut self, tokens: &[Token<'s>], whole: Range<usize>) -> Option<()> {
        let position = |from: usize, wanted: &dyn Fn(&str) -> bool| {
            (from..whole.end).find(|&index| wanted(tokens[index].text))
        };
        let at_keyword = position(whole.start, &|text| KEYWORDS.contains(&text))?;
        let keyword = tokens[at_keyword].text;
        let (space, at_name) = match text_at(tokens, at_keyword + 1) {
            "<" => (
                text_at(tokens, at_keyword + 2),
                position(at_keyword, &|text| text == ">")? + 1,
            ),
            _ => ("", at_keyword + 1),
        };
        let name = *tokens[..whole.end].get(at_name)?;
        let rest = at_name + 1..whole.end;
        match keyword {
            "struct" | "fn" => self.add_list(tokens, name.text, rest.clone()),
            "var" | "override" => self.add_subject("", name, whole),
            _ => {}
        }
        let item = Item {
            keyword,
            name,
            rest,
            space,
        };
        self.items.insert(name.text, item);
        Some(())
    }

    /// Adds the members or parameters in the brackets that `range` starts with. A type may have
    /// commas too, but no colon.
    fn add_list(&mut self, tokens: &[Token<'s>], owner: &'s str, range: Range<usize>) {
        let mut open: Option<(Token<'s>, usize)> = None;
        let mut start = range.start + 1;
        for (offset, token, depth) in with_depths(&tokens[range.clone()]).skip(1) {
            let index = range.start + offset;
            match (depth, token.text) {
                (1, ",") => start = index + 1,
                (1, ":") if tokens[index - 1].kind == TokenKind::Word => {
                    if let Some((name, first)) = open.replace((tokens[index - 1], start)) {
                        self.add_subject(owner, name, first..start);
                    }
                }
                (..=0, _) => {
                    if let Some((name, first)) = open.filter(|_| bracket(token) < 0) {
                        self.add_subject(owner, name, first..index + 1);
                    }
                    return;
                }
                _ => {}
            }
        }
    }

    fn add_subject(&mut self, owner: &'s str, name: Token<'s>, tokens: Range<usize>) {
        self.by_key
            .insert(format!("{owner}.{}", name.text), self.subjects.len());
        self.subjects.push(Subject {
            owner,
            name,
            tokens,
        });
    }

    /// An index into [`Self::subjects`].
    pub fn subject(&self, (owner, name): Key<'_>) -> Option<usize> {
        self.by_key.get(&format!("{owner}.{name}")).copied()
    }

    /// The place of a subject's name.
    pub fn span(&self, subject: Option<usize>) -> Span {
        subject.map_or_else(Span::default, |index| self.subjects[index].name.span)
    }

    /// A comment after code is about the declaration on its line; one on a line of its own is about
    /// the declaration that follows.
    pub fn subject_of(&self, comment: &Comment<'_>) -> Option<usize> {
        let token = comment.position.saturating_sub(comment.trailing.into());
        let index = self.subjects.partition_point(|it| it.tokens.end <= token);
        let tokens = &self.subjects.get(index)?.tokens;
        let is_before_end = !comment.trailing && token + 1 == tokens.end;
        (tokens.contains(&token) && !is_before_end).then_some(index)
    }

    /// For each member of a uniform struct, the first variable that has it.
    pub fn uniform_members(&self, tokens: &[Token<'s>]) -> FastHashMap<&'s str, &'s str> {
        let mut variables = FastHashMap::default();
        for item in self.items.values().rev() {
            if matches!(item.space, "uniform" | "immediate") {
                variables.insert(text_at(tokens, item.rest.start + 1), item.name.text);
            }
        }
        let members = self.subjects.iter().rev();
        members
            .filter_map(|member| Some((member.name.text, *variables.get(member.owner)?)))
            .collect()
    }
}
