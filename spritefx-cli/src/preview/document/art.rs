//! The images and the sheet, as their files are now.

use super::build::Built;
use super::setup::{Setup, Slot};
use super::watched::Watched;
use crate::atlas::Atlas;
use crate::images::{self, Fallback, Images};
use anyhow::{Result, bail};
use image::RgbaImage;
use std::path::PathBuf;
use std::sync::Arc;

/// The texels that the built-in backdrop covers at most, along each side.
const MAX_STAND_IN: u32 = 2000;

pub struct Art {
    pub images: Watched<RgbaImage>,
    pub atlases: Watched<Atlas>,
}

impl Default for Art {
    fn default() -> Self {
        Self {
            images: Watched::new(images::load),
            atlases: Watched::new(Atlas::load),
        }
    }
}

impl Art {
    /// Returns whether a file has been saved.
    pub fn poll(&mut self) -> bool {
        self.images.poll() | self.atlases.poll()
    }

    /// The images for an effect. Only their files stay in memory, and watched.
    pub fn gather(&mut self, built: &Built, setup: &Setup) -> Result<Images> {
        let images = self.read_all(built, setup);
        if images.is_ok() {
            self.images.forget_unused();
            self.atlases.forget_unused();
        }
        images
    }

    /// Fails if a file that the user has chosen cannot be read.
    pub fn check(&mut self, setup: &Setup) -> Result<()> {
        let sprite = self.sprite(setup)?.1;
        let mut paths = setup.images.values().chain(&sprite);
        paths.try_for_each(|path| self.images.get(path).map(drop))
    }

    /// The sheet, and the file for channel 0.
    fn sprite(&mut self, setup: &Setup) -> Result<(Option<Arc<Atlas>>, Option<PathBuf>)> {
        let atlas = setup.atlas.as_ref().map(|path| self.atlases.get(path));
        let atlas = atlas.transpose()?;
        let image = match (setup.images.get(&Slot::SPRITE), &atlas) {
            (None, Some(atlas)) => Some(atlas.image()?),
            (chosen, _) => chosen.cloned(),
        };
        Ok((atlas, image))
    }

    fn read_all(&mut self, built: &Built, setup: &Setup) -> Result<Images> {
        let (atlas, sprite) = self.sprite(setup)?;
        let mut paths = Vec::from_iter(setup.atlas.clone());
        let mut read = |path: &PathBuf| {
            paths.push(path.clone());
            self.images.get(path)
        };
        let mut by_slot = Vec::new();
        for (index, slot) in built.slots().enumerate() {
            let chosen = match slot {
                Slot::SPRITE => sprite.as_ref(),
                Slot::Backdrop => {
                    by_slot.push(None);
                    continue;
                }
                _ => setup.images.get(&slot),
            };
            let image = match (chosen, &built.fallback(index)) {
                (Some(path), _) | (_, Fallback::File(path)) => Some(read(path)?),
                (_, Fallback::Missing) => {
                    let label = &built.compiled.effect.textures[index].label;
                    bail!("the effect needs an image for `{label}`; click its slot to choose one")
                }
                (_, fallback) => fallback.stand_in()?,
            };
            by_slot.push(image);
        }
        let backdrop = match setup.images.get(&Slot::Backdrop) {
            Some(path) => Some(read(path)?),
            None => {
                let pattern = built.backdrop_fallback().stand_in()?;
                pattern.map(|pattern| tiled(&pattern, by_slot[0].as_deref()).into())
            }
        };
        if let Some(index) = built.compiled.effect.backdrop_slot() {
            by_slot[index as usize].clone_from(&backdrop);
        }
        Ok(Images {
            by_slot,
            paths,
            atlas,
            backdrop,
        })
    }
}

/// Enough copies of a pattern to lie behind a sprite, and a margin round it.
fn tiled(pattern: &RgbaImage, sprite: Option<&RgbaImage>) -> RgbaImage {
    let (width, height) = sprite.map_or((0, 0), RgbaImage::dimensions);
    let cover = |length: u32, tile: u32| {
        let wanted = (length + length / 4).clamp(1, MAX_STAND_IN);
        wanted.next_multiple_of(tile)
    };
    let mut tiled = RgbaImage::new(
        cover(width, pattern.width()),
        cover(height, pattern.height()),
    );
    image::imageops::tile(&mut tiled, pattern);
    tiled
}
