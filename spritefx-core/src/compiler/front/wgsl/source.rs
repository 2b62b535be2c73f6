//! A WGSL file with all that it includes.

use super::scan::{scan, text_at};
use crate::compiler::front::glsl::preprocess::{Comment, Token, is_blank};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::source::{Error, FileId, Outcome, Sources, Span};

const INCLUDE_FORM: &str = "`// @include <spritefx/noise.glsl>` or `// @include \"file.wgsl\"`";

#[derive(Default)]
pub struct Source<'s> {
    /// The effect's own, and then each WGSL include, once. WGSL's declarations have no order.
    pub files: Vec<FileId>,
    /// The folder of each, from the first one's, with a slash at its end.
    folders: Vec<String>,
    pub tokens: Vec<Token<'s>>,
    pub comments: Vec<Comment<'s>>,
    /// The GLSL includes, as `#include` takes them, each with its place.
    pub includes: naga::FastIndexMap<String, Span>,
    /// Where to report what has no place of its own.
    pub span: Span,
}

impl<'s> Source<'s> {
    pub fn gather(session: &mut Session<'s>, file: FileId) -> Outcome<Self> {
        let mut source = Self {
            files: vec![file],
            folders: vec![String::new()],
            span: session.sources[file].beginning(),
            ..Self::default()
        };
        let gathered = source.read_all(&mut session.sources);
        gathered.map_err(|error| session.errors.report(error))?;
        Ok(source)
    }

    fn read_all(&mut self, sources: &mut Sources<'s>) -> Result<(), Error> {
        let mut next = 0;
        while let Some(&id) = self.files.get(next) {
            let file = &sources[id];
            let mut comments = Vec::new();
            let span_of = |part: &str| file.span_of(part);
            scan(file.text, span_of, &mut self.tokens, &mut comments)?;
            for comment in comments {
                self.include(sources, next, &comment)?;
                self.comments.push(comment);
            }
            next += 1;
        }
        self.refuse_directives()
    }

    /// `from` is the index of the comment's file.
    fn include(
        &mut self,
        sources: &mut Sources<'s>,
        from: usize,
        comment: &Comment<'s>,
    ) -> Result<(), Error> {
        let Some(written) = comment.text_of("include") else {
            return Ok(());
        };
        let written = written.trim_matches(is_blank);
        let span = comment.span_of(written);
        let quoted = written
            .strip_prefix(['"', '\u{201c}'])
            .and_then(|rest| rest.strip_suffix(['"', '\u{201d}']));
        let is_one_line = !written.contains('\n');
        match quoted {
            Some(name) if name.to_lowercase().ends_with(".wgsl") => {
                let loaded = sources.load_beside(self.files[from], name);
                let file = loaded.map_err(|message| Error::new(span, message))?;
                if !self.files.contains(&file) {
                    let folder = name.trim_end_matches(|c| c != '/' && c != '\\');
                    self.folders.push(format!("{}{folder}", self.folders[from]));
                    self.files.push(file);
                }
            }
            Some(name) if is_one_line => {
                self.add_glsl(format!("\"{}{name}\"", self.folders[from]), span);
            }
            None if is_one_line && written.starts_with("<spritefx/") && written.ends_with('>') => {
                self.add_glsl(written.into(), span);
            }
            _ => return Err(Error::new(comment.span, format!("expected {INCLUDE_FORM}"))),
        }
        Ok(())
    }

    fn add_glsl(&mut self, include: String, span: Span) {
        self.includes.entry(include).or_insert(span);
    }

    /// Bevy and other hosts have preprocessors of their own.
    fn refuse_directives(&self) -> Result<(), Error> {
        let Some(index) = self.tokens.iter().position(|token| token.text == "#") else {
            return Ok(());
        };
        let name = text_at(&self.tokens, index + 1);
        let help = matches!(name, "include" | "import").then(|| format!("write {INCLUDE_FORM}"));
        let message = format!("`#{name}` is not WGSL, which has no preprocessor");
        Err(Error::new(self.tokens[index].span, message).help(help))
    }
}
