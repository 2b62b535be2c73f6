//! What is being previewed: the files, the last version of them that compiled, and its values.

use crate::args::Inputs;
use crate::files;
use crate::images::Images;
use anyhow::{Context, Result, bail};
use spritefx::compiler::{Compiled, Options};
use spritefx::{Values, Watcher};
use std::path::Path;

pub struct Loaded {
    pub compiled: Compiled,
    pub values: Values,
    pub images: Images,
}

pub struct Document {
    pub inputs: Inputs,
    pub loaded: Option<Loaded>,
    /// Why the files, as they are now, cannot be shown.
    pub error: Option<String>,
    watcher: Watcher,
}

impl Document {
    /// A shader with errors opens, so that it can be fixed live. A missing file or a bad option
    /// does not.
    pub fn open(inputs: Inputs) -> Result<Self> {
        let watcher = Watcher::new(files::sources(&inputs.files), Options::default())?;
        let mut document = Self {
            inputs,
            loaded: None,
            error: None,
            watcher,
        };
        match document
            .watcher
            .poll()
            .context("the shader was not compiled")?
        {
            Ok(compiled) => document.take(compiled)?,
            Err(error)
                if error
                    .diagnostics
                    .iter()
                    .all(|diagnostic| diagnostic.location.is_none()) =>
            {
                bail!(error)
            }
            Err(error) => document.error = Some(error.to_string()),
        }
        Ok(document)
    }

    pub fn title(&self) -> String {
        self.inputs
            .files
            .iter()
            .map(|file| file.file_stem().unwrap_or_default().to_string_lossy())
            .collect::<Vec<_>>()
            .join("+")
    }

    /// Takes up a save. Returns whether there is a new effect.
    pub fn poll(&mut self) -> bool {
        let Some(result) = self.watcher.poll() else {
            return false;
        };
        self.error = result
            .map_err(Into::into)
            .and_then(|compiled| self.take(compiled))
            .err()
            .map(|error| crate::error::describe(&error));
        self.error.is_none()
    }

    fn take(&mut self, compiled: Compiled) -> Result<()> {
        let mut values = Values::new(&compiled.effect);
        match &self.loaded {
            Some(old) => values.keep_changes(&old.values),
            None => values = files::initial_values(&compiled, &self.inputs)?,
        }
        self.loaded = Some(Loaded {
            images: Images::load(&compiled, &self.inputs)?,
            compiled,
            values,
        });
        Ok(())
    }

    fn loaded(&mut self) -> Result<&mut Loaded> {
        self.loaded
            .as_mut()
            .context("the shader has not compiled yet")
    }

    pub fn set_image(&mut self, path: &Path) -> Result<String> {
        let images = &mut self.loaded()?.images;
        images.by_slot[0] = Some(crate::images::load(path)?);
        images.paths.push(path.into());
        images.frame = None;
        self.inputs.atlas = None;
        self.inputs.channel0 = Some(path.into());
        Ok(format!("Showing {}.", path.display()))
    }

    pub fn load_preset(&mut self, path: &Path) -> Result<String> {
        let loaded = self.loaded()?;
        let mut values = Values::new(&loaded.compiled.effect);
        files::load_preset(path, &mut values)?;
        loaded.values = values;
        Ok(format!("Loaded {}.", path.display()))
    }

    /// Replaces only a preset of this effect, since a slip in the path could name any file.
    pub fn save_preset(&mut self, path: &Path) -> Result<String> {
        let loaded = self.loaded()?;
        files::protect(
            path,
            loaded.compiled.files.iter().chain(&loaded.images.paths),
        )?;
        if path.exists() && files::load_preset(path, &mut loaded.values.clone()).is_err() {
            bail!(
                "`{}` is not a preset of this effect, and is left as it is; choose another name",
                path.display()
            );
        }
        files::replace(path, |file| {
            Ok(writeln!(
                file,
                "{}",
                serde_json::to_string_pretty(&loaded.values)?
            )?)
        })?;
        Ok(format!("Saved {}.", path.display()))
    }

    pub fn write_defaults(&mut self) -> Result<String> {
        let stack = self.inputs.files.clone();
        let loaded = self.loaded()?;
        super::defaults::write(&stack, &loaded.compiled, &loaded.values)
    }
}
