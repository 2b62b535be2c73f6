//! Reading shaders and presets, and writing files so that nothing is lost.

use crate::args::Inputs;
use anyhow::{Context, Result, bail};
use spritefx::Values;
use spritefx::compiler::{Compiled, Options, ShaderSource};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub fn sources(files: &[PathBuf]) -> Vec<ShaderSource> {
    files.iter().map(ShaderSource::file).collect()
}

/// Compiles a stack, and shows what was passed over.
pub fn compile(files: &[PathBuf], options: &Options) -> Result<Compiled> {
    let compiled = spritefx::compiler::compile(&sources(files), options)?;
    compiled
        .notes
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    Ok(compiled)
}

pub fn load_preset(path: &Path, values: &mut Values) -> Result<()> {
    let mut load = || -> Result<()> {
        let text = std::fs::read_to_string(path)?;
        let mut loaded = values.clone();
        let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        let (params, words) = loaded.edit();
        spritefx::preset::deserialize(params, words, &mut json)?;
        json.end()?;
        *values = loaded;
        Ok(())
    };
    load().with_context(|| format!("cannot load the preset `{}`", path.display()))
}

/// The defaults, then the preset, then each `--set`.
pub fn initial_values(compiled: &Compiled, inputs: &Inputs) -> Result<Values> {
    let mut values = Values::new(&compiled.effect);
    inputs
        .preset
        .iter()
        .try_for_each(|path| load_preset(path, &mut values))?;
    inputs
        .set
        .iter()
        .try_for_each(|(name, text)| values.set(name, text))?;
    Ok(values)
}

/// Fails if `output` is one of the inputs, under any name.
pub fn protect<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if output.is_file()
        && inputs
            .into_iter()
            .any(|input| input.is_file() && same_file::is_same_file(input, output).unwrap_or(false))
    {
        bail!(
            "`{}` is one of the inputs, and is left as it is; write to another file",
            output.display()
        );
    }
    Ok(())
}

/// Writes a whole file or none of it: the old one stays until `write` has succeeded.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = || format!("cannot write `{}`", path.display());
    let existing = std::fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return write(&mut std::fs::File::create(path).with_context(failed)?);
    }
    if existing
        .as_ref()
        .is_some_and(|metadata| metadata.permissions().readonly())
    {
        bail!("{}: it is read-only", failed());
    }
    // A link keeps pointing at the file, and the file keeps its permissions.
    let real = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .with_context(failed)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".spritefx")
        .make_in(real.parent().unwrap_or(&real), create)
        .with_context(failed)?;
    existing
        .map_or(Ok(()), |metadata| {
            temporary.as_file().set_permissions(metadata.permissions())
        })
        .with_context(failed)?;
    let mut writer = BufWriter::new(temporary.as_file_mut());
    write(&mut writer)?;
    writer.flush().with_context(failed)?;
    drop(writer);
    temporary
        .persist(&real)
        .map(drop)
        .map_err(|error| error.error)
        .with_context(failed)
}
