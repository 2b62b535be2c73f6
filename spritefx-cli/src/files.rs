//! Reading shaders and presets, and writing files so that nothing is lost.

use crate::args::Inputs;
use crate::interrupt;
use anyhow::{Context, Result, bail};
use spritefx::Values;
use spritefx::compiler::{Compiled, Options, ShaderSource};
use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub fn sources(files: &[PathBuf]) -> Vec<ShaderSource> {
    files.iter().map(ShaderSource::file).collect()
}

/// The library's effect of this name, in which `-` stands for `_` as it does for the compiler.
pub fn library_effect(name: &str) -> Option<&'static spritefx_effects::File> {
    let name = name.replace('-', "_");
    let mut effects = spritefx_effects::EFFECTS.iter();
    effects.find(|effect| effect.name == name)
}

/// The library's effect that a stage stands for, unless there is a file of that name.
pub fn in_library(stage: &Path) -> Option<&'static spritefx_effects::File> {
    library_effect(stage.to_str()?).filter(|_| !stage.is_file())
}

/// Compiles a stack, and shows what was passed over.
pub fn compile(files: &[PathBuf], options: &Options) -> Result<Compiled> {
    let compiled = spritefx::compiler::compile(&sources(files), options)?;
    show_notes(&compiled);
    Ok(compiled)
}

pub fn show_notes(compiled: &Compiled) {
    for note in &compiled.notes {
        eprintln!("note: {note}");
    }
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
    if let Some(path) = &inputs.preset {
        load_preset(path, &mut values)?;
    }
    for (name, text) in &inputs.set {
        values.set(name, text)?;
    }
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
    if let Some(metadata) = &existing {
        if !metadata.is_file() {
            return write(&mut File::create(path).with_context(failed)?);
        }
        if metadata.permissions().readonly() {
            bail!("{}: it is read-only", failed());
        }
    }
    // A link keeps pointing at the file.
    let real = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .with_context(failed)?;
    let folder = real.parent().unwrap_or(&real);

    // The draft has no name, so nothing is left of it however the program ends.
    let mut draft = tempfile::tempfile_in(folder).with_context(failed)?;
    let mut writer = BufWriter::new(&mut draft);
    write(&mut writer)?;
    writer.flush().with_context(failed)?;
    drop(writer);

    // Only a file with a name can take another's place in one step.
    let publish = || {
        let mut named = tempfile::Builder::new()
            .prefix(".spritefx")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(metadata) = existing {
            named.as_file().set_permissions(metadata.permissions())?;
        }
        draft.rewind()?;
        std::io::copy(&mut draft, named.as_file_mut())?;
        named.persist(&real).map_err(|failure| failure.error)?;
        Ok(())
    };
    interrupt::defer(publish).with_context(failed)
}
