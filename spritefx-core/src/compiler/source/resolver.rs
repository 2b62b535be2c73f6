//! Where the text of files comes from.

use super::limits;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Supplies every file that the compiler reads: stages, includes, buffers and Common.
///
/// Only [`read`](Self::read) is required. The library's own effects and includes are built in.
///
/// ```
/// use spritefx_core::compiler::{Options, Resolver, ShaderSource, compile};
/// use std::{collections::HashMap, io, path::Path, sync::Arc};
///
/// struct Assets(HashMap<&'static Path, &'static str>);
///
/// impl Resolver for Assets {
///     fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
///         let text = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
///         Ok(text.as_bytes().to_vec())
///     }
/// }
///
/// let fill = r#"#include "../tint.glsl"
///     void mainImage(out vec4 color, vec2 position) { color = uTint; }"#;
/// let assets = Assets(HashMap::from([
///     (Path::new("fx/fill.glsl"), fill),
///     (Path::new("tint.glsl"), "uniform vec4 uTint; // @param = #ff8000"),
/// ]));
/// let options = Options { resolver: Arc::new(assets), ..Options::default() };
/// let compiled = compile(&[ShaderSource::file("fx/fill.glsl")], &options)?;
/// assert_eq!(compiled.effect.params[0].name, "tint");
/// # Ok::<(), spritefx_core::compiler::CompileError>(())
/// ```
pub trait Resolver: Send + Sync {
    /// The bytes of the file at a path that [`locate`](Self::locate) gave.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] if there is no such file, so that the compiler can look
    /// elsewhere. Any other error is reported where the file is named.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether there is a file at a path that [`locate`](Self::locate) gave. By default it is read.
    fn exists(&self, path: &Path) -> bool {
        !self
            .read(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// The full name of a path, which may be relative or hold `..`. It is what is read, and what
    /// the compiler lists among an effect's files. By default `.` and `..` are taken out.
    fn locate(&self, path: &Path) -> PathBuf {
        let mut located = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if located.file_name().is_some() => _ = located.pop(),
                _ => located.push(component),
            }
        }
        located
    }

    /// One name for all the located paths of a file, for `#pragma once`. By default, the path.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

impl std::fmt::Debug for dyn Resolver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Resolver")
    }
}

/// The default [`Resolver`], which reads files from disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Resolver for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // One byte past the limit is enough to refuse a file of any size.
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path)?;
        file.take(limits::SOURCE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn locate(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.into())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }
}
