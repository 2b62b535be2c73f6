//! The text of every file, laid end to end so that a location is a plain offset.

use super::limits;
use super::resolver::Resolver;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use typed_arena::Arena;

/// A range of offsets into [`Sources`]. A token that a macro made has the span of the macro's use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// The offset of the token in a macro's body that this came from, or 0.
    pub origin: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            origin: 0,
        }
    }

    pub fn to(self, other: Self) -> Self {
        let same_use = (self.start, self.end) == (other.start, other.end);
        let origin = if same_use { self.origin } else { 0 };
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
            origin,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(usize);

pub struct File<'s> {
    /// What messages call it.
    pub name: String,
    /// The path that it was read from, if it is a file of its own.
    pub path: Option<PathBuf>,
    /// With `\n` line ends and no byte-order mark.
    pub text: &'s str,
    pub start: usize,
    /// Whether the compiler wrote it.
    pub generated: bool,
    line_starts: std::cell::OnceCell<Vec<usize>>,
}

impl File<'_> {
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| codespan_reporting::files::line_starts(self.text).collect())
    }

    /// The line, from 0, of an offset into [`Sources`].
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts()
            .partition_point(|&start| start + self.start <= offset as usize)
            - 1
    }

    /// The span of a part of this file's own text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = self.start + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        Span::new(start, start + part.len())
    }

    pub fn beginning(&self) -> Span {
        self.span_of(&self.text[..0])
    }
}

pub struct Sources<'s> {
    arena: &'s Arena<String>,
    resolver: Arc<dyn Resolver>,
    files: Vec<File<'s>>,
    by_path: naga::FastHashMap<PathBuf, FileId>,
    bytes_read: usize,
    /// The folder that relative paths start from, and that messages leave out.
    root: PathBuf,
    /// Every path that was tried, whether or not it could be read.
    pub consulted: Vec<PathBuf>,
}

impl<'s> std::ops::Index<FileId> for Sources<'s> {
    type Output = File<'s>;

    fn index(&self, id: FileId) -> &File<'s> {
        &self.files[id.0]
    }
}

impl<'s> Sources<'s> {
    pub fn new(arena: &'s Arena<String>, root: PathBuf, resolver: Arc<dyn Resolver>) -> Self {
        Self {
            arena,
            resolver,
            files: Vec::new(),
            by_path: Default::default(),
            bytes_read: 0,
            root,
            consulted: Vec::new(),
        }
    }

    pub fn keep(&self, text: String) -> &'s str {
        self.arena.alloc(text)
    }

    fn push(&mut self, name: String, path: Option<PathBuf>, text: &str, generated: bool) -> FileId {
        let text = self.keep(text.replace("\r\n", "\n").replace('\r', "\n"));
        // Offset 0 stays unused, and so does one between files, for a span at the end of a file.
        let start = self
            .files
            .last()
            .map_or(0, |last| last.start + last.text.len())
            + 1;
        self.files.push(File {
            name,
            path,
            text,
            start,
            generated,
            line_starts: Default::default(),
        });
        FileId(self.files.len() - 1)
    }

    pub fn add_generated(&mut self, text: &str) -> FileId {
        self.push("generated".into(), None, text, true)
    }

    /// Adds code that was written from a file, and finds its includes beside that.
    #[cfg(feature = "wgsl")]
    pub fn add_translation(&mut self, text: &str, from: FileId) -> FileId {
        self.push("generated".into(), self[from].path.clone(), text, true)
    }

    #[cfg(feature = "wgsl")]
    pub fn files(&self) -> impl Iterator<Item = &File<'s>> {
        self.files.iter()
    }

    /// Adds text that is in no file of its own.
    pub fn add_text(&mut self, name: &str, text: &str) -> FileId {
        self.push(
            name.into(),
            None,
            text.strip_prefix('\u{feff}').unwrap_or(text),
            false,
        )
    }

    /// Counts input against the limit.
    pub fn admit(&mut self, name: &str, bytes: usize) -> Result<(), String> {
        self.bytes_read += bytes;
        if self.bytes_read > limits::SOURCE_BYTES {
            return Err(format!(
                "`{name}` takes the effect past the limit of {} MiB of source",
                limits::SOURCE_BYTES >> 20
            ));
        }
        Ok(())
    }

    /// Adds a file of the built-in library, by its name under `spritefx/`.
    pub fn add_library(&mut self, name: &str, text: &str) -> FileId {
        let key = PathBuf::from(format!("<spritefx/{name}>"));
        if let Some(&id) = self.by_path.get(&key) {
            return id;
        }
        let id = self.add_text(&key.to_string_lossy(), text);
        self.by_path.insert(key, id);
        id
    }

    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.root.join(path)
    }

    /// The full name of a path.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.resolver.locate(path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.resolver.exists(&self.resolver.locate(path))
    }

    /// Reads a file, once however it is named.
    pub fn load(&mut self, path: &Path) -> Result<FileId, String> {
        let name = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .display()
            .to_string();
        let located = self.resolver.locate(path);
        if !self.consulted.contains(&located) {
            self.consulted.push(located.clone());
        }
        let unreadable = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                format!("cannot find `{name}`: looked for {}", located.display())
            }
            _ => format!("cannot read `{name}`: {error}"),
        };
        let key = self.resolver.canonical(&located);
        if let Some(&id) = self.by_path.get(&key) {
            return Ok(id);
        }
        let bytes = self.resolver.read(&located).map_err(unreadable)?;
        self.admit(&name, bytes.len())?;
        let id = self.push(
            name,
            Some(path.into()),
            &encoding_rs::UTF_8.decode(&bytes).0,
            false,
        );
        self.by_path.insert(key, id);
        Ok(id)
    }

    /// Reads a file that `from` names: beside it, or else in the root.
    pub fn load_beside(&mut self, from: FileId, name: &str) -> Result<FileId, String> {
        let name = name.replace('\\', "/");
        let in_root = self.root.join(&name);
        let beside = self[from]
            .path
            .as_deref()
            .and_then(Path::parent)
            .map(|folder| folder.join(&name));
        match beside {
            Some(beside) if self.exists(&beside) || !self.exists(&in_root) => self.load(&beside),
            _ => self.load(&in_root),
        }
    }

    pub fn id_at(&self, offset: u32) -> Option<FileId> {
        self.files
            .partition_point(|file| file.start <= offset as usize)
            .checked_sub(1)
            .map(FileId)
    }

    pub fn file_at(&self, offset: u32) -> Option<&File<'s>> {
        self.id_at(offset).map(|id| &self[id])
    }

    /// The text from the end of a span to the end of its line.
    pub fn rest_of_line(&self, span: Span) -> &'s str {
        let rest = self.text(Span {
            start: span.end,
            end: u32::MAX,
            origin: 0,
        });
        rest.lines().next().unwrap_or("")
    }

    /// The text of a span, cut at the end of the file that it starts in.
    pub fn text(&self, span: Span) -> &'s str {
        let Some(file) = self.file_at(span.start) else {
            return "";
        };
        let end = (span.end as usize - file.start).min(file.text.len());
        file.text
            .get(span.start as usize - file.start..end)
            .unwrap_or("")
    }
}
