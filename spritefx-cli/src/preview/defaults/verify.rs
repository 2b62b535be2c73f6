//! Compiles edited files in a scratch folder, to see what else the edits would change.

use super::edit::Rewritten;
use crate::files;
use anyhow::{Context, Result, ensure};
use spritefx::compiler::{Compiled, Options, compile};
use spritefx::{Effect, Values};
use std::path::{Component, Path, PathBuf};

/// Fails unless the edited files give the same effect, with `values` as its defaults.
pub fn only_defaults_change(
    stack: &[PathBuf],
    compiled: &Compiled,
    values: &Values,
    rewritten: &[Rewritten],
) -> Result<()> {
    let edited = compile_copy(stack, &compiled.files, rewritten)?;
    let mut expected = compiled.effect.description().clone();
    for (param, found) in expected.params.to_mut().iter_mut().zip(&*edited.params) {
        ensure!(
            found.default_numbers() == param.numbers(values.words()),
            "`{}` would not get its value as its default; save a preset instead",
            param.path()
        );
        param.default = found.default.clone();
    }
    // The reason why an effect is not for sprites may name the scratch folder.
    if let (Err(why), Err(found)) = (&mut expected.sprite, &edited.sprite) {
        why.clone_from(found);
    }
    ensure!(
        expected == *edited,
        "more than the defaults would change, or a file has been edited since it was loaded"
    );
    Ok(())
}

fn compile_copy(stack: &[PathBuf], read: &[PathBuf], rewritten: &[Rewritten]) -> Result<Effect> {
    let scratch = tempfile::tempdir().context("cannot make a folder to check the result in")?;
    for path in read.iter().filter(|path| path.is_file()) {
        let is_same =
            |file: &&Rewritten| same_file::is_same_file(&file.path, path).unwrap_or(false);
        let bytes = match rewritten.iter().find(is_same) {
            Some(file) => file.new.clone(),
            None => std::fs::read(path)?,
        };
        std::fs::write(mirror(scratch.path(), path)?, bytes)?;
    }
    let options = Options {
        root: mirror(scratch.path(), &std::env::current_dir()?)?,
        ..Options::default()
    };
    std::fs::create_dir_all(&options.root)?;
    let mut copies = stack.to_vec();
    // What is no file is an effect of the library.
    for path in copies.iter_mut().filter(|path| path.is_file()) {
        *path = mirror(scratch.path(), &std::path::absolute(&path)?)?;
    }
    let compiled = compile(&files::sources(&copies), &options);
    Ok(compiled.context("the result would not compile")?.effect)
}

/// The place under `scratch` that stands for an absolute path. Makes the folders on the way.
fn mirror(scratch: &Path, path: &Path) -> Result<PathBuf> {
    let mut copy = scratch.to_owned();
    for component in path.components() {
        std::fs::create_dir_all(&copy)?;
        match component {
            Component::Normal(name) => copy.push(name),
            Component::ParentDir if copy != scratch => _ = copy.pop(),
            _ => {}
        }
    }
    Ok(copy)
}
