//! Reads files, obeys their `#` lines, and yields the tokens that are compiled.

use super::Preprocessor;
use super::comment::Comment;
use super::godot;
use super::lexer::{self, Token, TokenKind};
use crate::compiler::front::glsl::session::Language;
use crate::compiler::source::{Error, FileId, Outcome, Span, limits};

pub struct OpenFile<'s> {
    id: FileId,
    tokens: std::vec::IntoIter<Token<'s>>,
    /// Whether a token has been read on the current line.
    in_line: bool,
    conditions: Vec<Condition>,
    /// What `#line` has added to line numbers.
    line_shift: i64,
    source_number: i64,
}

/// An open `#if`.
struct Condition {
    span: Span,
    /// Whether the current group is compiled.
    active: bool,
    /// Whether no later group may be.
    settled: bool,
    after_else: bool,
}

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
    "include",
];

/// Extensions whose functions are built in.
const EXTENSIONS: [&str; 6] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_explicit_attrib_location",
    "GL_GOOGLE_include_directive",
];

/// What to write in place of a directive of Shader Toy for VS Code.
fn editor_directive_help(name: &str, line: &[Token<'_>], text: &str) -> Option<String> {
    let channel = name.strip_prefix("iChannel");
    let is_sampling = line.first().is_some_and(|token| token.text == ":");
    let names_shader = ["\"self\"", ".glsl\"", ".frag\""]
        .iter()
        .any(|end| text.ends_with(end));
    Some(match (name, channel) {
        ("iUniform", _) => {
            let words = line.iter().map(|token| token.text);
            let declaration = words
                .take(2)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("color3", "vec3");
            format!("write `uniform {declaration}; // @param MIN..MAX = DEFAULT`")
        }
        ("iKeyboard", _) => "read the keys from a texture that you bind to a channel".into(),
        ("StrictCompatibility", _) => "remove the line".into(),
        (_, Some(index)) if is_sampling => {
            format!("give the filter and the wrap mode as in `// @channel{index} nearest repeat`")
        }
        (_, Some(index)) if names_shader => format!(
            "write `// @buffer A \"file.glsl\"` and `// @channel{index} A`; \
             for feedback, the file may be this one"
        ),
        (_, Some(_)) => format!(
            "write `uniform sampler2D {name}; // @texture = \"image.png\"`, \
             or use `// @buffer` for another shader's picture"
        ),
        (_, None) => return None,
    })
}

impl OpenFile<'_> {
    fn is_active(&self) -> bool {
        self.conditions
            .last()
            .is_none_or(|condition| condition.active)
    }
}

impl<'s> Preprocessor<'_, 's> {
    pub(super) fn open(&mut self, id: FileId, span: Span) -> Outcome<()> {
        let tokens = lexer::lex(self.session, id, self.language)?;
        // Comments make no tokens, but reading them again and again takes time too.
        self.spend(
            tokens.len().max(self.session.sources[id].text.len() / 16) + 16,
            span,
        )?;
        let tokens = tokens.into_iter();
        let conditions = Vec::new();
        self.files.push(OpenFile {
            id,
            tokens,
            in_line: false,
            conditions,
            line_shift: 0,
            source_number: 0,
        });
        Ok(())
    }

    fn file(&mut self) -> &mut OpenFile<'s> {
        self.files
            .last_mut()
            .expect("a directive comes from an open file")
    }

    /// The value of `__LINE__` or `__FILE__`.
    pub(super) fn location(&self, token: Token<'s>) -> i64 {
        let line = self
            .session
            .sources
            .file_at(token.span.start)
            .map_or(0, |file| file.line(token.span.start));
        match self.files.last() {
            Some(file) if token.text == "__LINE__" => line as i64 + 1 + file.line_shift,
            Some(file) => file.source_number,
            None => 0,
        }
    }

    pub(super) fn next_from_file(&mut self) -> Outcome<Option<Token<'s>>> {
        while let Some(file) = self.files.last_mut() {
            let Some(token) = file.tokens.next() else {
                if let Some(open) = file.conditions.last() {
                    self.session
                        .errors
                        .error(open.span, "this `#if` has no `#endif`");
                }
                self.files.pop();
                continue;
            };
            match token.kind {
                TokenKind::Newline => file.in_line = false,
                TokenKind::Comment if file.is_active() => self.output.comments.push(Comment {
                    text: token.text,
                    span: token.span,
                    position: self.output.tokens.len(),
                    trailing: file.in_line,
                    expression: Vec::new(),
                }),
                TokenKind::Comment => {}
                TokenKind::Symbol if !file.in_line && token.text == "#" => self.directive()?,
                _ => {
                    file.in_line = true;
                    if file.is_active() {
                        return Ok(Some(token));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Obeys the rest of a `#` line. Only errors that leave no way to go on are returned.
    fn directive(&mut self) -> Outcome<()> {
        let mut tokens = Vec::new();
        let mut end = Span::default();
        for token in self.file().tokens.by_ref() {
            match token.kind {
                TokenKind::Newline => {
                    end = token.span;
                    break;
                }
                TokenKind::Comment => {}
                _ => tokens.push(token),
            }
        }
        let Some((&name, line)) = tokens.split_first() else {
            return Ok(());
        };
        let text = line
            .iter()
            .map(|token| token.span)
            .reduce(Span::to)
            .map_or("", |span| self.session.sources.text(span));
        match name.text {
            "if" | "ifdef" | "ifndef" => return self.begin_condition(name, line),
            "elif" | "else" | "endif" => return self.continue_condition(name, line),
            _ if !self.file().is_active() => {}
            "include" => return self.include(name, line, text),
            "line" => return self.line(name, line, end),
            "define" => drop(self.define(name, line)),
            "undef" => {
                if let Ok(name) = self.macro_name(name, line) {
                    self.macros.remove(name.text);
                    self.expect_end(&line[1..]);
                }
            }
            "error" => {
                _ = self
                    .session
                    .errors
                    .error(name.span, format!("#error {text}"))
            }
            "pragma" if text == "once" => {
                self.included.extend(self.files.last().map(|file| file.id))
            }
            "pragma" => {}
            "version" => self.version(name, line),
            "extension" => self.extension(name, line),
            unknown => {
                let error = Error::new(name.span, format!("unknown directive `#{unknown}`"));
                let error = match editor_directive_help(unknown, line, text) {
                    None => error.suggest(unknown, DIRECTIVES),
                    help => error.help(help),
                };
                self.session.errors.report(error);
            }
        }
        Ok(())
    }

    fn expect_end(&mut self, rest: &[Token<'s>]) {
        if let Some(extra) = rest.first().filter(|_| self.language.is_strict()) {
            self.session.errors.error(
                extra.span,
                format!("unexpected `{}` at the end of the directive", extra.text),
            );
        }
    }

    fn begin_condition(&mut self, name: Token<'s>, line: &[Token<'s>]) -> Outcome<()> {
        let reached = self.file().is_active();
        let active = match (name.text, line) {
            _ if !reached => false,
            ("if", _) => self.condition(name, line)?,
            (_, [word, rest @ ..]) if word.kind == TokenKind::Word => {
                self.expect_end(rest);
                self.is_defined(word.text) == (name.text == "ifdef")
            }
            _ => {
                self.session.errors.error(
                    name.span,
                    format!("expected the name of a macro after `#{}`", name.text),
                );
                false
            }
        };
        self.file().conditions.push(Condition {
            span: name.span,
            active,
            settled: active || !reached,
            after_else: false,
        });
        Ok(())
    }

    fn continue_condition(&mut self, name: Token<'s>, line: &[Token<'s>]) -> Outcome<()> {
        let Some(mut open) = self.file().conditions.pop() else {
            self.session
                .errors
                .error(name.span, format!("`#{}` has no `#if`", name.text));
            return Ok(());
        };
        if name.text != "elif" && self.file().is_active() {
            self.expect_end(line);
        }
        if name.text == "endif" {
            return Ok(());
        }
        if open.after_else {
            self.session
                .errors
                .error(name.span, format!("`#{}` cannot follow `#else`", name.text));
        }
        open.after_else |= name.text == "else";
        open.active = !open.settled && (name.text == "else" || self.condition(name, line)?);
        open.settled |= open.active;
        self.file().conditions.push(open);
        Ok(())
    }

    fn include(&mut self, name: Token<'s>, line: &[Token<'s>], text: &str) -> Outcome<()> {
        let span = line
            .iter()
            .map(|token| token.span)
            .reduce(Span::to)
            .unwrap_or(name.span);
        let between = |open: char, close: char| text.strip_prefix(open)?.strip_suffix(close);
        let Some(path) = between('"', '"')
            .or(between('<', '>'))
            .or(between('\u{201c}', '\u{201d}'))
        else {
            return Err(self.session.errors.error(
                span,
                "expected `#include \"file\"` or `#include <spritefx/file>`",
            ));
        };
        let id = match path
            .strip_prefix("spritefx/")
            .filter(|_| text.starts_with('<'))
        {
            Some(wanted) => {
                let stem = wanted.strip_suffix(".glsl").unwrap_or(wanted);
                let Some(file) = spritefx_effects::INCLUDES
                    .iter()
                    .find(|file| file.name == stem)
                else {
                    let names: Vec<_> = spritefx_effects::INCLUDES
                        .iter()
                        .map(|file| format!("{}.glsl", file.name))
                        .collect();
                    let error = Error::new(span, format!("the library has no include `{wanted}`"));
                    return Err(self
                        .session
                        .errors
                        .report(error.note(format!("it has {}", names.join(", ")))));
                };
                self.session
                    .sources
                    .add_library(&format!("{stem}.glsl"), file.source)
            }
            None => {
                let from = self.file().id;
                let sources = &mut self.session.sources;
                let loaded = match path.split_once("://") {
                    Some((scheme, path)) => godot::load(sources, from, scheme, path),
                    None => sources.load_beside(from, path),
                };
                loaded.map_err(|message| self.session.errors.error(span, message))?
            }
        };
        if self.included.contains(&id) {
            return self.spend(64, span);
        }
        // Godot includes each file once.
        self.included.extend(self.language.is_godot.then_some(id));
        // An include guard ends a cycle on the second visit, so only a third one is an error.
        if self.files.iter().filter(|file| file.id == id).count() == 2 {
            let mut chain: Vec<&str> = Vec::new();
            for file in self.files.iter().skip_while(|file| file.id != id) {
                chain.push(&self.session.sources[file.id].name);
                if file.id == id && chain.len() > 1 {
                    break;
                }
            }
            let message = format!("include cycle: {}", chain.join(" -> "));
            return Err(self.session.errors.error(span, message));
        }
        if self.files.len() == limits::NESTING {
            return Err(self.session.errors.error(
                span,
                format!("includes nest deeper than the limit of {}", limits::NESTING),
            ));
        }
        self.open(id, span)
    }

    fn line(&mut self, name: Token<'s>, line: &[Token<'s>], end: Span) -> Outcome<()> {
        match *self.integers(name, line)? {
            [] => {}
            [next, ref source @ ..] if source.len() <= 1 => {
                let id = self.file().id;
                self.file().line_shift =
                    next - (self.session.sources[id].line(end.start) as i64 + 2);
                if let [number] = *source {
                    self.file().source_number = number;
                }
            }
            _ => {
                self.session.errors.error(
                    name.span,
                    "`#line` takes a line number and, at most, a source number",
                );
            }
        }
        Ok(())
    }

    fn version(&mut self, name: Token<'s>, line: &[Token<'s>]) {
        let words: Vec<&str> = line.iter().map(|token| token.text).collect();
        let language = match (
            words.first().and_then(|number| number.parse().ok()),
            words.get(1..),
        ) {
            (Some(100), Some([])) => Language::ES_100,
            (Some(version @ (300 | 310 | 320)), Some(["es"])) => Language::glsl(version, true),
            (Some(version @ (110..=150 | 330..=460)), Some([] | ["core" | "compatibility"])) => {
                Language::glsl(version, false)
            }
            _ => {
                let error = Error::new(
                    name.span,
                    format!("unknown GLSL version `{}`", words.join(" ")),
                );
                self.session.errors.report(error.help(Some(
                    "write `#version 300 es`, `100`, or `330` and later".into(),
                )));
                return;
            }
        };
        if !self.output.tokens.is_empty() && self.output.declared != Some(language) {
            self.session
                .errors
                .error(name.span, "`#version` must come before any code");
        }
        self.output.declared.get_or_insert(language);
    }

    fn extension(&mut self, name: Token<'s>, line: &[Token<'s>]) {
        let message = match *line.iter().map(|token| token.text).collect::<Vec<_>>() {
            ["all", ":", "require" | "enable"] => {
                "`all` can only be given `warn` or `disable`".into()
            }
            [extension, ":", "require"] if !EXTENSIONS.contains(&extension) => {
                format!("the extension `{extension}` is not supported")
            }
            [_, ":", "require" | "enable" | "warn" | "disable"]
                if line[0].kind == TokenKind::Word =>
            {
                return;
            }
            _ => "expected `#extension NAME : require`, `enable`, `warn` or `disable`".into(),
        };
        self.session.errors.error(name.span, message);
    }
}
