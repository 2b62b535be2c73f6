//! The images that an effect reads, from files to textures.

use crate::args::Inputs;
use anyhow::{Context as _, Result, anyhow, bail};
use image::{ImageDecoder, RgbaImage, imageops};
use spritefx::compiler::Compiled;
use spritefx::describe::{Dimension, Input, Source};
use spritefx::{Context, Effect, Filter, Texture, TextureOptions};
use std::path::{Path, PathBuf};

pub fn load(path: &Path) -> Result<RgbaImage> {
    let decode = || -> image::ImageResult<RgbaImage> {
        let mut decoder = image::ImageReader::open(path)?
            .with_guessed_format()?
            .into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut image = image::DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image.into_rgba8())
    };
    decode().map_err(|error| anyhow!("cannot read the image `{}`: {error}", path.display()))
}

fn built_in(png: &[u8]) -> Result<RgbaImage> {
    Ok(image::load_from_memory(png)?.into_rgba8())
}

/// An image for some of an effect's texture slots. Channel 0 always has one.
pub struct Images {
    pub by_slot: Vec<Option<RgbaImage>>,
    /// The files that they came from.
    pub paths: Vec<PathBuf>,
}

fn inputs_of(effect: &Effect, slot: usize) -> impl Iterator<Item = &Input> {
    effect
        .passes
        .iter()
        .flat_map(|pass| pass.shader.inputs.iter())
        .filter(move |input| input.source == Source::Texture(slot as u32))
}

impl Images {
    pub fn load(compiled: &Compiled, inputs: &Inputs) -> Result<Self> {
        let slots = &compiled.effect.textures;
        let mut paths: Vec<Option<PathBuf>> = inputs.channels().into_iter().cloned().collect();
        // An ISF header names the images that it imports, relative to itself.
        let imported = |file: &str| {
            inputs
                .files
                .iter()
                .filter_map(|shader| Some(shader.parent()?.join(file)))
                .find(|path| path.is_file())
        };
        paths.extend(slots[4..].iter().map(|slot| imported(&slot.file)));
        for (name, path) in &inputs.texture {
            let mut is_known = false;
            for (slot, bound) in slots.iter().zip(&mut paths) {
                if [
                    &*slot.name,
                    &slot.uniform,
                    slot.name.rsplit('.').next().unwrap_or_default(),
                ]
                .contains(&name.as_str())
                {
                    *bound = Some(path.into());
                    is_known = true;
                }
            }
            if !is_known {
                bail!(
                    "no texture is named `{name}`; the effect has {}",
                    slots
                        .iter()
                        .map(|slot| format!("`{}`", slot.name))
                        .collect::<Vec<_>>()
                        .join(", ")
                );
            }
        }
        let has_library_palette = inputs
            .files
            .iter()
            .any(|file| file == Path::new("palette") && !file.is_file());
        let image = |(index, path): (usize, &Option<PathBuf>)| match (path, &*slots[index].name) {
            (Some(path), _) => load(path).map(Some),
            (None, "channel0") => built_in(spritefx_effects::WIZARD_PNG).map(Some),
            (None, _)
                if index < 4
                    || slots[index].optional
                    || inputs_of(&compiled.effect, index).next().is_none() =>
            {
                Ok(None)
            }
            (None, name) if has_library_palette && name.ends_with("palette") => {
                built_in(spritefx_effects::PALETTE_PNG).map(Some)
            }
            (None, name) => bail!(
                "the effect reads the texture `{name}`; give it with `--texture {name}=IMAGE`"
            ),
        };
        Ok(Self {
            by_slot: paths.iter().enumerate().map(image).collect::<Result<_>>()?,
            paths: paths.into_iter().flatten().collect(),
        })
    }

    /// The texture for a slot, of the kind that the effect reads there.
    pub fn texture(
        &self,
        context: &Context,
        effect: &Effect,
        slot: usize,
        mut options: TextureOptions,
    ) -> Result<Option<Texture>> {
        let Some(image) = &self.by_slot[slot] else {
            return Ok(None);
        };
        if inputs_of(effect, slot).any(|input| input.filter == Some(Filter::Mipmap)) {
            options.filter = Filter::Mipmap;
        }
        let dimension = inputs_of(effect, slot)
            .next()
            .map_or(Dimension::D2, |input| input.dimension);
        let texture = match dimension {
            Dimension::D2 => Texture::from_rgba(context, image.dimensions().into(), image, options),
            _ => {
                let (size, rgba) = layers(image, dimension);
                Texture::from_layers(context, dimension, size, &rgba, options)
            }
        };
        texture
            .map(Some)
            .with_context(|| format!("the image for `{}`", effect.textures[slot].name))
    }
}

/// A strip of squares, across or down, is that many layers. Any other image is one layer, or all
/// six faces of a cube.
fn layers(image: &RgbaImage, dimension: Dimension) -> ([u32; 3], Vec<u8>) {
    let (width, height) = image.dimensions();
    let side = width.min(height);
    let length = width.max(height);
    let count = length / side.max(1);
    if count * side == length && (dimension != Dimension::Cube || count == 6) {
        let square = |index: u32| {
            imageops::crop_imm(
                image,
                index * side % width,
                index * side % height,
                side,
                side,
            )
            .to_image()
            .into_raw()
        };
        ([side, side, count], (0..count).flat_map(square).collect())
    } else if dimension == Dimension::Cube {
        (
            [side, side, 6],
            imageops::resize(image, side, side, imageops::FilterType::Triangle).repeat(6),
        )
    } else {
        ([width, height, 1], image.to_vec())
    }
}
