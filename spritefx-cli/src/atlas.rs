//! The frame of a sheet that `--atlas` and `--frame` name.

use crate::args::Inputs;
use anyhow::{Context as _, Result};
use spritefx::{Region, Sheet, SheetFile, Texture};
use std::path::PathBuf;

pub struct AtlasFrame {
    /// That of the JSON.
    pub path: PathBuf,
    file: SheetFile,
    name: String,
}

impl AtlasFrame {
    pub fn load(inputs: &Inputs) -> Result<Option<Self>> {
        let (Some(path), Some(name)) = (&inputs.atlas, &inputs.frame) else {
            return Ok(None);
        };
        let read = || -> Result<_> { Ok(SheetFile::parse(std::fs::read(path)?)?) };
        let file = read().with_context(|| format!("cannot load the sheet `{}`", path.display()))?;
        Ok(Some(Self {
            path: path.clone(),
            file,
            name: name.clone(),
        }))
    }

    /// The image that the sheet names.
    pub fn image(&self) -> Result<PathBuf> {
        let named = self.file.image().with_context(|| {
            let sheet = self.path.display();
            format!("the sheet `{sheet}` has no `meta.image`; give its image with `--channel0`")
        })?;
        let as_named = self.path.with_file_name(named.replace('\\', "/"));
        // Old versions of Aseprite write the whole path that the image had on the artist's machine.
        let beside = as_named
            .file_name()
            .map(|name| self.path.with_file_name(name));
        let moved = beside.filter(|beside| !as_named.exists() && beside.exists());
        Ok(moved.unwrap_or(as_named))
    }

    pub fn region(&self, texture: &Texture) -> Result<Region> {
        let sheet = Sheet::new(texture, &self.file);
        let region = sheet.and_then(|sheet| Ok(sheet.frame(&self.name)?.region));
        region.with_context(|| format!("cannot use the sheet `{}`", self.path.display()))
    }
}
