//! Macro definitions and their expansion, by the rules of C.

use super::Preprocessor;
use super::godot;
use super::lexer::{self, Token, TokenKind};
use crate::compiler::source::{Error, Outcome, Span, limits};
use std::cell::Cell;
use std::rc::Rc;

pub struct Macro<'s> {
    /// The number of parameters, for a function-like macro.
    arity: Option<usize>,
    /// Each token, with the index of the parameter that it names.
    body: Vec<(Token<'s>, Option<usize>)>,
    span: Span,
    /// Whether its expansion is being read.
    active: Cell<bool>,
}

/// Tokens that are read before the rest of the file.
pub struct Context<'s> {
    tokens: std::vec::IntoIter<Token<'s>>,
    from: Option<Rc<Macro<'s>>>,
    /// Whether reading stops at its end, as it does at the end of an argument.
    closed: bool,
}

const DYNAMIC_MACROS: [&str; 2] = ["__LINE__", "__FILE__"];

impl<'s> Preprocessor<'_, 's> {
    pub(super) fn predefine(&mut self, defined: Option<&'s str>) {
        let version = self.session.sources.keep(self.language.version.to_string());
        let always = [
            ("__VERSION__", version),
            ("GL_FRAGMENT_PRECISION_HIGH", "1"),
            ("HW_PERFORMANCE", "1"),
        ];
        let always = if self.language.is_godot {
            &godot::MACROS[..]
        } else {
            &always
        };
        let dynamic = DYNAMIC_MACROS.map(|name| (name, "0"));
        for (name, value) in always
            .iter()
            .copied()
            .chain(dynamic)
            .chain(defined.map(|name| (name, "1")))
            .chain(self.language.es.then_some(("GL_ES", "1")))
        {
            let body = vec![(Token::new(TokenKind::Number, value, Span::default()), None)];
            self.macros.insert(
                name,
                Rc::new(Macro {
                    arity: None,
                    body,
                    span: Span::default(),
                    active: false.into(),
                }),
            );
        }
    }

    /// Answers `#ifdef` and `defined`.
    pub(super) fn is_defined(&mut self, name: &'s str) -> bool {
        let is_defined = self.macros.contains_key(name);
        if !is_defined {
            self.output.undefined.insert(name);
        }
        is_defined
    }

    /// The name that a `#define` or `#undef` may change.
    pub(super) fn macro_name(
        &mut self,
        directive: Token<'s>,
        line: &[Token<'s>],
    ) -> Outcome<Token<'s>> {
        let Some(&name) = line.first().filter(|name| name.kind == TokenKind::Word) else {
            let span = line.first().unwrap_or(&directive).span;
            return Err(self.session.errors.error(
                span,
                format!("expected the name of a macro after `#{}`", directive.text),
            ));
        };
        let built_in =
            DYNAMIC_MACROS.contains(&name.text) || matches!(name.text, "__VERSION__" | "defined");
        if built_in || (name.text.starts_with("GL_") && self.language.is_strict()) {
            return Err(self.session.errors.error(
                name.span,
                format!("the macro name `{}` is reserved", name.text),
            ));
        }
        Ok(name)
    }

    pub(super) fn define(&mut self, directive: Token<'s>, line: &[Token<'s>]) -> Outcome<()> {
        let name = self.macro_name(directive, line)?;
        let mut parameters = naga::FastHashMap::default();
        let mut rest = &line[1..];
        let function_like = matches!(rest, [open, ..] if open.text == "(" && !open.spaced);
        if function_like {
            rest = &rest[1..];
            loop {
                match rest {
                    [close, ..] if close.text == ")" && parameters.is_empty() => {
                        break rest = &rest[1..];
                    }
                    [word, next, ..]
                        if word.kind == TokenKind::Word && matches!(next.text, "," | ")") =>
                    {
                        if parameters.insert(word.text, parameters.len()).is_some() {
                            return Err(self.session.errors.error(
                                word.span,
                                format!("`{}` is a parameter twice", word.text),
                            ));
                        }
                        rest = &rest[2..];
                        if next.text == ")" {
                            break;
                        }
                    }
                    _ => {
                        let span = rest.first().unwrap_or(&name).span;
                        return Err(self
                            .session
                            .errors
                            .error(span, "expected parameter names between commas, then `)`"));
                    }
                }
            }
        }
        let body: Vec<_> = rest
            .iter()
            .map(|token| (*token, parameters.get(token.text).copied()))
            .collect();
        let new = Macro {
            arity: function_like.then_some(parameters.len()),
            body,
            span: name.span,
            active: false.into(),
        };
        if let Some(old) = self
            .macros
            .get(name.text)
            .filter(|old| old.span != Span::default() && self.language.is_strict())
        {
            let spelling = |one: &Macro<'s>| {
                one.body
                    .iter()
                    .enumerate()
                    .map(|(at, (token, index))| (token.text, *index, token.spaced && at > 0))
                    .collect::<Vec<_>>()
            };
            if old.arity != new.arity || spelling(old) != spelling(&new) {
                let error = Error::new(
                    name.span,
                    format!(
                        "the macro `{}` is defined again with another body",
                        name.text
                    ),
                );
                let help = format!("write `#undef {}` first", name.text);
                return Err(self.session.errors.report(
                    error
                        .related(old.span, "first defined here")
                        .help(Some(help)),
                ));
            }
        }
        self.macros.insert(name.text, Rc::new(new));
        Ok(())
    }

    fn next_raw(&mut self) -> Outcome<Option<Token<'s>>> {
        while let Some(context) = self.contexts.last_mut() {
            match context.tokens.next() {
                None if !context.closed => self.close_context(),
                token => return Ok(token),
            }
        }
        self.next_from_file()
    }

    fn close_context(&mut self) {
        if let Some(Context {
            from: Some(from), ..
        }) = self.contexts.pop()
        {
            from.active.set(false);
        }
    }

    fn push_back(&mut self, token: Token<'s>) {
        self.contexts.push(Context {
            tokens: vec![token].into_iter(),
            from: None,
            closed: false,
        });
    }

    /// The next token that is no macro. In a condition, `defined` is replaced too.
    pub(super) fn next_expanded(&mut self, in_condition: bool) -> Outcome<Option<Token<'s>>> {
        while let Some(mut token) = self.next_raw()? {
            if token.kind != TokenKind::Word || token.painted {
                return Ok(Some(token));
            }
            if in_condition && token.text == "defined" {
                return self.defined(token).map(Some);
            }
            let Some(definition) = self.macros.get(token.text).cloned() else {
                return Ok(Some(token));
            };
            if DYNAMIC_MACROS.contains(&token.text) {
                let number = self.session.sources.keep(self.location(token).to_string());
                return Ok(Some(Token::new(TokenKind::Number, number, token.span)));
            }
            if definition.active.get() {
                token.painted = true;
                return Ok(Some(token));
            }
            let mut arguments = Vec::new();
            let mut site = token.span;
            if let Some(arity) = definition.arity {
                match self.next_raw()? {
                    Some(open) if open.text == "(" => {
                        (arguments, site) = self.arguments(token, arity)?
                    }
                    next => {
                        if let Some(next) = next {
                            self.push_back(next);
                        }
                        return Ok(Some(token));
                    }
                }
            }
            let tokens = self.substitute(&definition, &arguments, site)?;
            definition.active.set(true);
            self.contexts.push(Context {
                tokens: tokens.into_iter(),
                from: Some(definition),
                closed: false,
            });
        }
        Ok(None)
    }

    /// Expands tokens with nothing after them.
    pub(super) fn expand_alone(
        &mut self,
        tokens: Vec<Token<'s>>,
        in_condition: bool,
    ) -> Outcome<Vec<Token<'s>>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        self.contexts.push(Context {
            tokens: tokens.into_iter(),
            from: None,
            closed: true,
        });
        while let Some(token) = self.next_expanded(in_condition)? {
            expanded.push(token);
        }
        self.close_context();
        Ok(expanded)
    }

    fn defined(&mut self, keyword: Token<'s>) -> Outcome<Token<'s>> {
        let mut name = self.next_raw()?;
        let mut closed = true;
        if name.is_some_and(|open| open.text == "(") {
            name = self.next_raw()?;
            closed = self.next_raw()?.is_some_and(|close| close.text == ")");
        }
        match name {
            Some(name) if closed && name.kind == TokenKind::Word => Ok(Token::new(
                TokenKind::Number,
                if self.is_defined(name.text) { "1" } else { "0" },
                name.span,
            )),
            _ => Err(self
                .session
                .errors
                .error(keyword.span, "expected `defined NAME` or `defined(NAME)`")),
        }
    }

    /// Reads the arguments after a macro's `(`, and gives the span of the whole call.
    fn arguments(&mut self, name: Token<'s>, arity: usize) -> Outcome<(Vec<Vec<Token<'s>>>, Span)> {
        let mut arguments = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0_usize;
        let close = loop {
            let Some(token) = self.next_raw()? else {
                return Err(self.session.errors.error(
                    name.span,
                    format!("the call of the macro `{}` has no closing `)`", name.text),
                ));
            };
            self.spend(1, name.span)?;
            match token.text {
                ")" if depth == 0 => break token,
                "," if depth == 0 => arguments.push(std::mem::take(&mut current)),
                text => {
                    depth = depth + usize::from(text == "(") - usize::from(text == ")");
                    current.push(token);
                }
            }
        };
        if arity > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        let site = name.span.to(close.span);
        if arguments.len() != arity {
            let message = format!(
                "the macro `{}` takes {arity} argument(s), but is given {}",
                name.text,
                arguments.len()
            );
            self.session.errors.error(site, message);
            arguments.resize(arity, Vec::new());
        }
        Ok((arguments, site))
    }

    fn substitute(
        &mut self,
        definition: &Macro<'s>,
        arguments: &[Vec<Token<'s>>],
        site: Span,
    ) -> Outcome<Vec<Token<'s>>> {
        let mut expanded: Vec<Option<Vec<Token<'s>>>> = vec![None; arguments.len()];
        let mut tokens: Vec<Token<'s>> = Vec::with_capacity(definition.body.len());
        let is_paste = |index: usize| {
            definition
                .body
                .get(index)
                .is_some_and(|(token, _)| token.text == "##")
        };
        // Where the operand on the left of a `##` starts.
        let mut operand = 0;
        self.spend(definition.body.len() + 1, site)?;
        for (index, &(token, parameter)) in definition.body.iter().enumerate() {
            if is_paste(index) {
                continue;
            }
            let start = tokens.len();
            let pasted = index > 0 && is_paste(index - 1);
            match parameter {
                None => tokens.push(Token {
                    span: Span {
                        origin: token.span.start,
                        ..site
                    },
                    ..token
                }),
                Some(parameter) if pasted || is_paste(index + 1) => {
                    tokens.extend(&arguments[parameter])
                }
                Some(parameter) => {
                    if expanded[parameter].is_none() {
                        expanded[parameter] =
                            Some(self.expand_argument(&arguments[parameter], site)?);
                    }
                    tokens.extend(expanded[parameter].iter().flatten());
                }
            }
            self.spend(tokens.len() - start, site)?;
            if !pasted {
                operand = start;
            } else if operand < start && start < tokens.len() {
                let right = tokens.remove(start);
                tokens[start - 1] = self.paste(tokens[start - 1], right, site)?;
            }
        }
        Ok(tokens)
    }

    fn expand_argument(&mut self, argument: &[Token<'s>], site: Span) -> Outcome<Vec<Token<'s>>> {
        if self.depth == limits::NESTING {
            return Err(self.session.errors.error(
                site,
                format!(
                    "macro calls nest deeper than the limit of {}",
                    limits::NESTING
                ),
            ));
        }
        self.depth += 1;
        let expanded = self.expand_alone(argument.to_vec(), false);
        self.depth -= 1;
        expanded
    }

    fn paste(&mut self, left: Token<'s>, right: Token<'s>, site: Span) -> Outcome<Token<'s>> {
        self.spend(left.text.len() + right.text.len(), site)?;
        let text = self
            .session
            .sources
            .keep(format!("{}{}", left.text, right.text));
        match lexer::scan(text) {
            (kind, length) if length == text.len() => Ok(Token::new(kind, text, site)),
            _ => Err(self
                .session
                .errors
                .error(site, format!("`##` makes `{text}`, which is not one token"))),
        }
    }
}
