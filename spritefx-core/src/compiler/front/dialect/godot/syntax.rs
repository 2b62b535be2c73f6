//! Turns Godot's tokens into GLSL's. Those that stay keep their places in the user's file.

use super::hints::{self, Hint};
use super::version::Version;
use crate::compiler::front::glsl::preprocess::{Comment, Preprocessed, Token, TokenKind};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::names;
use crate::compiler::source::{Error, Outcome, Reported, Span};

/// What the names of the dialect's own variables and functions start with.
const PREFIX: &str = "spritefx_";

/// What Godot's language says and GLSL cannot.
#[derive(Default)]
pub struct Outline<'s> {
    pub render_modes: Vec<Token<'s>>,
    /// By the index of the token `uniform`.
    pub uniforms: naga::FastHashMap<usize, Uniform<'s>>,
    pub varyings: Vec<Varying<'s>>,
}

pub struct Uniform<'s> {
    /// `instance`, `global`, or empty.
    pub scope: &'s str,
    pub hints: Vec<Hint<'s>>,
    pub group: &'s str,
    pub doc: String,
    /// Its initialiser, or the empty place for one, unless a macro has a part in that.
    pub default: Option<Span>,
}

/// It is declared as a plain global.
pub struct Varying<'s> {
    pub name: Token<'s>,
    pub is_flat: bool,
}

struct Translator<'a, 's> {
    session: &'a mut Session<'s>,
    version: Version,
    input: &'a [Token<'s>],
    position: usize,
    output: Vec<Token<'s>>,
    /// For each token of the input so far, the length of the output before it.
    moved: Vec<usize>,
    /// The doc comments, by the token that follows each.
    docs: naga::FastHashMap<usize, &'s str>,
    group: &'s str,
    has_type: bool,
    outline: Outline<'s>,
}

/// `beginning` is where to report that there is no `shader_type`.
pub fn translate<'s>(
    session: &mut Session<'s>,
    text: &mut Preprocessed<'s>,
    version: Version,
    beginning: Span,
) -> Outcome<Outline<'s>> {
    let sources = &session.sources;
    let is_doc = |comment: &mut Comment<'_>| {
        let opener = Span::new(comment.span.start as usize - 2, comment.span.end as usize);
        sources.text(opener).starts_with("/**")
    };
    let docs = text.comments.extract_if(.., is_doc);
    let docs = docs.map(|doc| (doc.position, doc.text)).collect();
    let mut translator = Translator {
        session,
        version,
        input: &text.tokens,
        position: 0,
        output: Vec::new(),
        moved: Vec::new(),
        docs,
        group: "",
        has_type: false,
        outline: Outline::default(),
    };
    while translator.peek(0).kind != TokenKind::End {
        translator.item()?;
    }
    translator.keep();
    if !translator.has_type {
        let message = "a Godot shader starts with `shader_type canvas_item;`";
        return Err(translator.session.errors.error(beginning, message));
    }
    for comment in &mut text.comments {
        comment.position = translator.moved[comment.position];
    }
    let outline = translator.outline;
    text.tokens = translator.output;
    Ok(outline)
}

/// A doc comment as one paragraph.
fn doc_text(comment: &str) -> String {
    let lines = comment.lines();
    let words = lines.flat_map(|line| line.trim().trim_start_matches('*').split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

impl<'s> Translator<'_, 's> {
    fn peek(&self, distance: usize) -> Token<'s> {
        self.input[(self.position + distance).min(self.input.len() - 1)]
    }

    /// Leaves the next token out.
    fn skip(&mut self) -> Token<'s> {
        let token = self.peek(0);
        self.moved.push(self.output.len());
        self.position += 1;
        token
    }

    /// Passes the next token on, in GLSL's spelling.
    fn keep(&mut self) {
        let mut token = self.skip();
        let sources = &self.session.sources;
        let is_whole = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        token.text = match token.text {
            "," if matches!(self.peek(0).text, ")" | "}") => return,
            "precision" | "attribute" | "invariant" => sources.keep(format!("{}_", token.text)),
            "samplerExternalOES" => "sampler2D",
            text if token.kind == TokenKind::Number => match text.strip_suffix('f') {
                Some(digits) if is_whole(digits) => sources.keep(format!("{digits}.0")),
                // There are no octal numbers.
                _ if text.starts_with('0') && is_whole(text.trim_end_matches('u')) => {
                    let first = text.find(|digit| !matches!(digit, '0' | 'u'));
                    &text[first.unwrap_or(0)..]
                }
                _ => text,
            },
            text if text.starts_with(PREFIX) => {
                let message = format!("`{text}`: names that start with `{PREFIX}` are reserved");
                self.session.errors.error(token.span, message);
                text
            }
            text => text,
        };
        self.output.push(token);
    }

    fn is_before(&self, ends: &[&str]) -> bool {
        self.peek(0).kind != TokenKind::End && !ends.contains(&self.peek(0).text)
    }

    fn expected(&mut self, wanted: &str) -> Reported {
        let found = match self.peek(0) {
            token if token.kind == TokenKind::End => "the end of the text".into(),
            token => format!("`{}`", token.text),
        };
        let message = format!("expected {wanted}, found {found}");
        self.session.errors.error(self.peek(0).span, message)
    }

    /// Leaves out a keyword, words with `separator` between them, and a `;`.
    fn words(&mut self, wanted: &str, separator: &str) -> Outcome<Vec<Token<'s>>> {
        let mut words = Vec::new();
        while words.is_empty() || self.peek(0).text == separator {
            self.skip();
            if self.peek(0).kind != TokenKind::Word {
                return Err(self.expected(wanted));
            }
            words.push(self.skip());
        }
        if self.peek(0).text != ";" {
            return Err(self.expected("`;`"));
        }
        self.skip();
        Ok(words)
    }

    /// One declaration at the top level.
    fn item(&mut self) -> Outcome<()> {
        match [0, 1, 2].map(|distance| self.peek(distance).text) {
            ["shader_type", ..] => self.shader_type()?,
            ["render_mode", ..] => {
                let modes = self.words("a render mode", ",")?;
                self.outline.render_modes.extend(modes);
            }
            ["group_uniforms", ";", _] => {
                self.skip();
                self.skip();
                self.group = "";
            }
            ["group_uniforms", ..] => {
                let words = self.words("the name of a group", ".")?;
                let labels: Vec<_> = words.iter().map(|word| names::label(word.text)).collect();
                self.group = self.session.sources.keep(labels.join(" / "));
            }
            ["uniform", ..] | ["instance" | "global", "uniform", _] => self.uniform(),
            ["varying", ..] => self.varying(),
            // The editor once put an empty one in every new shader.
            ["void", "light", "("] if self.peek(5).text != "}" => {
                let message =
                    "`light()` runs under Godot's 2D lights, which spritefx does not have";
                let help = "remove it: the rest of the shader draws as it does with no light";
                let error = Error::new(self.peek(1).span, message).help(Some(help.into()));
                return Err(self.session.errors.report(error));
            }
            _ => self.plain_item(),
        }
        Ok(())
    }

    fn shader_type(&mut self) -> Outcome<()> {
        let words = self.words("`canvas_item`", "\n")?;
        let Token { text, span, .. } = words[0];
        self.has_type = true;
        let error = match text {
            "canvas_item" => return Ok(()),
            "spatial" | "particles" | "sky" | "fog" | "texture_blit" => {
                let message = format!("a `{text}` shader cannot be an effect");
                Error::new(span, message).note("spritefx runs Godot's `canvas_item` shaders")
            }
            _ => Error::new(span, format!("unknown shader type `{text}`"))
                .suggest(text, ["canvas_item"]),
        };
        Err(self.session.errors.report(error))
    }

    /// What GLSL has too: up to a `;`, or the end of a body.
    fn plain_item(&mut self) {
        // For each open brace, whether it holds statements.
        let mut open = Vec::new();
        while self.is_before(&[]) {
            let Token { text, span, .. } = self.peek(0);
            let before = self.output.last().map_or("", |token| token.text);
            if text == "{" {
                open.push(before != "=");
            }
            let ends_block = text == "}" && open.pop() == Some(true);
            // Some releases of Godot 3 overlook it if the last statement of a block has no `;`.
            if ends_block && self.version == Version::Three && !matches!(before, ";" | "{" | "}") {
                self.output.push(Token::new(TokenKind::Symbol, ";", span));
            }
            self.keep();
            // Without its `;`, a declaration must not swallow a uniform's hints.
            if open.is_empty() && (matches!(text, ";" | "}") || self.peek(0).text == "uniform") {
                break;
            }
        }
    }

    fn uniform(&mut self) {
        let doc = self.docs.get(&self.position).copied().map(doc_text);
        let scope = match self.peek(0).text {
            "uniform" => "",
            _ => self.skip().text,
        };
        let start = self.output.len();
        self.keep();
        let mut hints = Vec::new();
        let mut choices = 0_usize;
        while self.is_before(&[";", "uniform", "void"]) {
            match self.peek(0).text {
                ":" if choices == 0 => {
                    let tokens = &self.input[self.position..];
                    let (read, length) = hints::parse(tokens, &mut self.session.errors);
                    hints.extend(read);
                    (0..length).for_each(|_| _ = self.skip());
                }
                text => {
                    choices = choices + usize::from(text == "?") - usize::from(text == ":");
                    self.keep();
                }
            }
        }
        let end = self.input[self.position - 1].span;
        let mut from_sign = self.output[start..].iter().skip_while(|it| it.text != "=");
        let default = match from_sign.nth(1) {
            Some(first) => self.output.last().map(|last| [first.span, last.span]),
            None => Some(
                [Span {
                    start: end.end,
                    ..end
                }; 2],
            ),
        };
        let is_written = |spans: &[Span; 2]| spans.iter().all(|span| span.origin == 0);
        let uniform = Uniform {
            default: default
                .filter(is_written)
                .map(|[first, last]| first.to(last)),
            scope,
            hints,
            group: self.group,
            doc: doc.unwrap_or_default(),
        };
        self.outline.uniforms.insert(start, uniform);
    }

    fn varying(&mut self) {
        self.skip();
        let is_flat = matches!(self.peek(0).text, "flat" | "smooth") && self.skip().text == "flat";
        let start = self.output.len();
        self.plain_item();
        let mut depth = 0_usize;
        for pair in self.output[start..].windows(2) {
            depth = (depth + usize::from(pair[0].text == "["))
                .saturating_sub((pair[0].text == "]").into());
            let is_name =
                pair[0].kind == TokenKind::Word && matches!(pair[1].text, ";" | "," | "[");
            if is_name && depth == 0 {
                let name = pair[0];
                self.outline.varyings.push(Varying { name, is_flat });
            }
        }
    }
}
