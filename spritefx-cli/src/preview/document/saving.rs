//! The ways to take values out of the window, and back in. Each is of the whole stack: a bypass
//! changes only the picture.

use super::{Built, Document, command};
use crate::files;
use crate::preview::defaults;
use anyhow::{Context, Result, bail, ensure};
use spritefx::Values;
use std::path::Path;
use std::sync::Arc;

impl Document {
    /// The stack as it is listed, even if a later save of one of its files does not compile.
    fn listed(&self) -> Result<Arc<Built>> {
        ensure!(!self.setup.stages.is_empty(), "add an effect first");
        let built = self.whole.built.clone();
        built
            .filter(|built| built.stack == super::Stack::of(&self.setup.stages))
            .context("the effects do not compile; mend or remove the one with the error")
    }

    pub fn as_rust(&self) -> Result<String> {
        let built = self.listed()?;
        let name = &built.compiled.effect.name;
        let values = built.values(&self.setup);
        Ok(spritefx_codegen::rust_expression(name, &values))
    }

    /// The arguments that open the same stages, values and images.
    pub fn arguments(&self) -> Result<Vec<String>> {
        Ok(command::arguments(&*self.listed()?, &self.setup))
    }

    pub fn as_command(&self) -> Result<String> {
        let words: Vec<_> = self
            .arguments()?
            .iter()
            .map(|it| command::quote(it))
            .collect();
        Ok(format!("spritefx preview {}", words.join(" ")))
    }

    pub fn load_preset(&mut self, path: &Path) -> Result<String> {
        let built = self.listed()?;
        let mut values = Values::new(&built.compiled.effect);
        files::load_preset(path, &mut values)?;
        built.store(&values, &mut self.setup);
        Ok(format!("Loaded {}.", path.display()))
    }

    /// Replaces only a preset of this effect, since a slip in the path could name any file.
    pub fn save_preset(&self, path: &Path) -> Result<String> {
        let built = self.listed()?;
        let values = built.values(&self.setup);
        let images = self.shown.iter().flat_map(|shown| &shown.images.paths);
        files::protect(path, built.compiled.files.iter().chain(images))?;
        if path.exists() && files::load_preset(path, &mut values.clone()).is_err() {
            bail!(
                "`{}` is not a preset of this effect, and is left as it is; choose another name",
                path.display()
            );
        }
        let json = serde_json::to_string_pretty(&values)?;
        files::replace(path, |file| Ok(writeln!(file, "{json}")?))?;
        Ok(format!("Saved {}.", path.display()))
    }

    /// Writes the defaults of the user's own files. The library's effects cannot be changed.
    pub fn write_defaults(&mut self) -> Result<String> {
        let built = self.listed()?;
        let mut own = self.setup.clone();
        own.stages
            .retain(|stage| files::in_library(&stage.file).is_none());
        let values = built.values(&own);
        let mut stages = self.setup.stages.iter();
        let left = stages.find(|it| own.stage(it.id).is_none() && !it.changes.is_empty());
        let remark = left.map(|stage| {
            format!(
                "`{0}` is the library's: save a preset, or copy it with \
                 `spritefx new NAME --from {0}`",
                stage.name()
            )
        });
        if let Some(remark) = &remark {
            let has_own = values != Values::new(&built.compiled.effect);
            ensure!(has_own, "nothing was written: {remark}");
        }
        let message = defaults::write(&built.stack.files, &built.compiled, &values)?;
        self.pin_old_defaults(&built, &values);
        Ok(match remark {
            Some(remark) => format!("{message} {remark}."),
            None => message,
        })
    }

    /// Spells out, in the other states of the history, each default that `written` has replaced,
    /// so that undo still brings back the values that were seen.
    fn pin_old_defaults(&mut self, built: &Built, written: &Values) {
        let params = written.params().iter();
        for param in params.filter(|param| !param.is_default(written.words())) {
            let states = self.history.others_mut();
            for stage in states.filter_map(|setup| setup.stage_mut(built.owner(param))) {
                let entry = stage.changes.entry(param.name.to_string());
                entry.or_insert_with(|| param.default_numbers());
            }
        }
    }
}
