//! Sorts a shader's annotations. Most pass on to the GLSL as they are; those that hold WGSL's
//! expressions or name its functions are read here.

use super::declarations::Declarations;
use super::limits::check_depth;
use super::scan::{is_free_word, scan, text_at};
use super::source::Source;
use crate::compiler::front::glsl::preprocess::{Comment, Token, TokenKind};
use crate::compiler::source::Error;
use crate::compiler::source::limits::wgsl as limits;
use naga::FastHashMap;

/// An annotation with an expression.
pub struct Formula<'s> {
    /// In lower case.
    pub keyword: String,
    pub comment: Comment<'s>,
    /// Each token, after the uniform that it is a member of if the text leaves that out.
    pub tokens: Vec<(Option<&'s str>, Token<'s>)>,
    /// For a `@blur`, the texture, and the function after any `of`.
    pub subject: Option<usize>,
    pub filter: Option<Token<'s>>,
}

/// `@vertex NAME [GRID]`.
pub struct Motion<'s> {
    pub comment: Comment<'s>,
    pub function: &'s str,
    pub grid: &'s str,
}

#[derive(Default)]
pub struct Annotations<'s> {
    /// By their subject's index.
    pub attached: FastHashMap<usize, Vec<Comment<'s>>>,
    /// Those about no declaration.
    pub loose: Vec<Comment<'s>>,
    /// Each `@group`, in order.
    pub groups: Vec<Comment<'s>>,
    pub formulas: Vec<Formula<'s>>,
    pub motions: Vec<Motion<'s>>,
    /// The name after `@entry`.
    pub entry: Option<Token<'s>>,
}

impl<'s> Annotations<'s> {
    pub fn sort(source: &Source<'s>, declarations: &Declarations<'s>) -> Result<Self, Error> {
        let members = declarations.uniform_members(&source.tokens);
        let mut sorted = Self::default();
        for comment in &source.comments {
            let Some((word, rest)) = comment.annotation() else {
                continue;
            };
            let keyword = word.to_ascii_lowercase();
            let subject = declarations.subject_of(comment);
            let is_variable = |&it: &usize| {
                let subject = &declarations.subjects[it];
                let item = declarations.items.get(subject.name.text);
                subject.owner.is_empty()
                    && item.is_some_and(|item| item.keyword == "var" && item.space.is_empty())
            };
            match &*keyword {
                "blur" if !subject.as_ref().is_some_and(is_variable) => {}
                "padding" | "distance" | "travel" | "rest" | "blur" => {
                    let subject = subject.filter(|_| keyword == "blur");
                    let formula = Formula::read(keyword, comment, subject, &members, declarations);
                    sorted.formulas.extend(formula?);
                    if sorted.formulas.len() > limits::FORMULAS {
                        let limit = limits::FORMULAS;
                        let message =
                            format!("a shader has at most {limit} annotations with expressions");
                        return Err(Error::new(comment.span, message));
                    }
                }
                // An attribute, in code that is commented out.
                _ if rest.starts_with('(') => {}
                "include" => {}
                "group" => sorted.groups.push(comment.clone()),
                "vertex" => sorted.motions.extend(Motion::read(comment)),
                "entry" => sorted.read_entry(comment)?,
                "buffer" | "common" => {
                    let message = format!("a WGSL effect has one pass, and no `@{keyword}`");
                    return Err(Error::new(comment.span, message));
                }
                _ => match subject.filter(|_| !keyword.starts_with("channel")) {
                    Some(subject) => {
                        let attached = sorted.attached.entry(subject).or_default();
                        attached.push(comment.clone());
                    }
                    None => sorted.loose.push(comment.clone()),
                },
            }
        }
        Ok(sorted)
    }

    /// `// @entry point of the shader` is prose.
    fn read_entry(&mut self, comment: &Comment<'s>) -> Result<(), Error> {
        if let [name] = tokens_of(comment, "entry")?[..]
            && let Some(first) = self.entry.replace(name)
        {
            let error = Error::new(name.span, "a shader has one `@entry`");
            return Err(error.related(first.span, "the first one"));
        }
        Ok(())
    }

    /// The text after a subject's annotation with this keyword.
    pub fn text_of(&self, subject: Option<usize>, keyword: &str) -> Option<&'s str> {
        let mut comments = self.attached.get(&subject?)?.iter();
        comments.find_map(|comment| comment.text_of(keyword))
    }

    /// The index of the `@blur` of a subject.
    pub fn blur_of(&self, subject: Option<usize>) -> Option<usize> {
        subject.and_then(|_| self.formulas.iter().position(|it| it.subject == subject))
    }

    /// Whether an annotation says what a subject is.
    pub fn describes(&self, subject: Option<usize>) -> bool {
        let has = |keyword: &&str| self.text_of(subject, keyword).is_some();
        ["param", "input", "texture"].iter().any(has) || self.blur_of(subject).is_some()
    }
}

fn tokens_of<'s>(comment: &Comment<'s>, keyword: &str) -> Result<Vec<Token<'s>>, Error> {
    let text = comment.text_of(keyword).unwrap_or_default();
    let mut tokens = Vec::new();
    let span_of = |part: &str| comment.span_of(part);
    scan(text, span_of, &mut tokens, &mut Vec::new())?;
    Ok(tokens)
}

impl<'s> Formula<'s> {
    /// Gives `None` for prose.
    fn read(
        keyword: String,
        comment: &Comment<'s>,
        subject: Option<usize>,
        members: &FastHashMap<&'s str, &'s str>,
        declarations: &Declarations<'s>,
    ) -> Result<Option<Self>, Error> {
        let mut tokens = tokens_of(comment, &keyword)?;
        let mut filter = None;
        if let [_, .., of, name] = tokens[..]
            && (&*keyword, of.text) == ("blur", "of")
        {
            filter = Some(name);
            tokens.truncate(tokens.len() - 2);
        }
        // No expression starts with two words. A condition compares something, or names a uniform.
        let is_sentence =
            matches!(&tokens[..], [a, b, ..] if [a.kind, b.kind] == [TokenKind::Word; 2]);
        let is_code = |token: &Token<'_>| {
            matches!(token.text, "=" | "<" | ">")
                || members.contains_key(token.text)
                || declarations.subject(("", token.text)).is_some()
        };
        let is_prose = match &*keyword {
            "rest" => is_sentence || !tokens.iter().any(is_code),
            "distance" | "travel" => is_sentence,
            _ => false,
        };
        if is_prose {
            return Ok(None);
        }
        let is_stray = |token: &Token<'_>| matches!(token.text, ";" | "{" | "}");
        let limit = limits::FORMULA_TOKENS;
        if !(1..=limit).contains(&tokens.len()) || tokens.iter().any(is_stray) {
            let message = format!("`@{keyword}` needs one expression, of up to {limit} tokens");
            return Err(Error::new(comment.span, message));
        }
        check_depth(&tokens)?;
        let qualified = |(index, token): (usize, &Token<'s>)| {
            let is_bare = is_free_word(&tokens, index)
                && text_at(&tokens, index + 1) != "("
                && !declarations.items.contains_key(token.text);
            (members.get(token.text).copied().filter(|_| is_bare), *token)
        };
        Ok(Some(Self {
            keyword,
            comment: comment.clone(),
            tokens: tokens.iter().enumerate().map(qualified).collect(),
            subject,
            filter,
        }))
    }
}

impl<'s> Motion<'s> {
    /// Whether the words are prose is for the GLSL's rule to say, once the function is known.
    fn read(comment: &Comment<'s>) -> Option<Self> {
        let (function, grid) = match comment
            .text_of("vertex")?
            .split_whitespace()
            .collect::<Vec<_>>()[..]
        {
            [function] => (function, ""),
            [function, grid] => (function, grid),
            _ => return None,
        };
        Some(Self {
            comment: comment.clone(),
            function,
            grid,
        })
    }
}
