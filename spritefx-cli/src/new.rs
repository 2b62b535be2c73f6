//! `spritefx new`: a shader of one's own.

use anyhow::{Context, Result, bail};
use spritefx::compiler::{Options, Resolver, ShaderSource, compile};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;

/// The languages other than GLSL, by extension.
const STARTERS: [(&str, &str); 2] = [
    ("wgsl", include_str!("starter.wgsl")),
    ("gdshader", include_str!("starter.gdshader")),
];

/// Writes the starter, or a copy of the library's effect `from`.
pub fn run(name: &Path, from: Option<&str>) -> Result<()> {
    let ends_in = |wanted: &str| {
        name.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    let other = STARTERS.iter().find(|(extension, _)| ends_in(extension));
    let path = if other.is_some() || ends_in("glsl") || ends_in("frag") {
        name.into()
    } else {
        name.with_added_extension("glsl")
    };
    let shown = path.display().to_string().replace(char::is_control, " ");
    let source = match from {
        Some(_) if other.is_some() => {
            bail!("the library's effects are GLSL, so a copy cannot be `{shown}`")
        }
        Some(effect) => library_source(effect)?.into(),
        None => other
            .map_or(include_str!("starter.glsl"), |(_, starter)| starter)
            .replace("THIS_FILE", &shown),
    };
    let created = std::fs::File::create_new(&path);
    if created
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
    {
        bail!("cannot create `{shown}`: it exists, and is left as it is; choose another name");
    }
    created
        .and_then(|mut file| file.write_all(source.as_bytes()))
        .with_context(|| format!("cannot create `{shown}`"))?;
    Ok(writeln!(
        std::io::stdout(),
        "Wrote {shown}. Next: spritefx preview {shown}"
    )?)
}

fn library_source(name: &str) -> Result<&'static str> {
    let wanted = name.strip_suffix(".glsl").unwrap_or(name);
    if let Some(effect) = crate::files::library_effect(wanted) {
        return Ok(effect.source);
    }
    // Given no files, the compiler suggests the nearest name of the library.
    let options = Options {
        resolver: Arc::new(NoFiles),
        ..Options::default()
    };
    let mut message = format!("the library has no effect `{name}`; `spritefx list` shows them all");
    if let Err(error) = compile(&[ShaderSource::file(wanted)], &options) {
        let notes = error.diagnostics.iter().flat_map(|it| &it.notes);
        message.extend(notes.map(|note| format!("\n  = {note}")));
    }
    bail!(message)
}

struct NoFiles;

impl Resolver for NoFiles {
    fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> {
        Err(ErrorKind::NotFound.into())
    }
}
