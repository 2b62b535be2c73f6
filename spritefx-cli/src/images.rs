//! The images that an effect reads, from files to textures.

use crate::args::Inputs;
use crate::atlas::AtlasFrame;
use crate::slots;
use anyhow::{Context as _, Result, anyhow, bail};
use image::{ImageDecoder, RgbaImage, imageops};
use spritefx::compiler::Compiled;
use spritefx::describe::{Dimension, TextureSlot};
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

/// An image for some of an effect's texture slots.
pub struct Images {
    pub by_slot: Vec<Option<RgbaImage>>,
    /// The files that they came from.
    pub paths: Vec<PathBuf>,
    /// The sprite's frame in channel 0, if a sheet gives it.
    pub frame: Option<AtlasFrame>,
    /// What lies behind the sprite.
    pub backdrop: Option<RgbaImage>,
}

/// The file that the options give for each slot.
fn given_paths(effect: &Effect, inputs: &Inputs) -> Result<Vec<Option<PathBuf>>> {
    let mut paths: Vec<Option<PathBuf>> = inputs.channels().into_iter().cloned().collect();
    paths.resize(effect.textures.len(), None);
    for (name, path) in &inputs.texture {
        let mut is_known = false;
        for (slot, given) in effect.textures.iter().zip(&mut paths) {
            if slots::is_named(slot, name) {
                *given = Some(path.into());
                is_known = true;
            }
        }
        if !is_known {
            let names = slots::list(effect.textures.iter().map(|slot| &slot.name));
            bail!("no texture is named `{name}`; the effect has {names}");
        }
    }
    Ok(paths)
}

/// The shader that a slot belongs to. The channels are the first stage's.
fn owner<'a>(compiled: &Compiled, inputs: &'a Inputs, slot: &TextureSlot) -> &'a Path {
    let stage = slot
        .name
        .split_once('.')
        .and_then(|(stage, _)| compiled.stages.iter().position(|name| name == stage));
    &inputs.files[stage.unwrap_or(0)]
}

/// The image for a slot that has no file.
fn stand_in(effect: &Effect, index: usize, shader: &Path) -> Result<Option<RgbaImage>> {
    let slot = &effect.textures[index];
    if index == 0 && slot.is_image {
        built_in(spritefx_effects::WIZARD_PNG).map(Some)
    } else if index < slots::CHANNELS || !slots::is_read(effect, index) {
        Ok(None)
    } else if !slot.is_image {
        // No key is down, and there is no sound.
        Ok(Some(RgbaImage::new(1, 1)))
    } else if slot.optional || slot.may_be_blank {
        Ok(None)
    } else if shader == Path::new("palette") && !shader.is_file() {
        built_in(spritefx_effects::PALETTE_PNG).map(Some)
    } else if effect.backdrop_slot() == Some(index as u32) {
        bail!("the effect reads what is behind it; give that with `--sprite --backdrop IMAGE`")
    } else {
        let name = &slot.name;
        bail!("the effect reads the texture `{name}`; give it with `--texture {name}=IMAGE`")
    }
}

impl Images {
    /// Each slot gets the file that the options give, or else the one that its shader names.
    pub fn load(compiled: &Compiled, inputs: &Inputs) -> Result<Self> {
        let effect = &compiled.effect;
        let mut by_slot = Vec::new();
        let mut paths = Vec::new();
        let mut given = given_paths(effect, inputs)?;
        let frame = AtlasFrame::load(inputs)?;
        if let Some(frame) = &frame {
            paths.push(frame.path.clone());
            if given[0].is_none() {
                given[0] = Some(frame.image()?);
            }
        }
        let backdrop = inputs.backdrop.as_deref().map(load).transpose()?;
        paths.extend(inputs.backdrop.clone());
        for (index, given) in given.into_iter().enumerate() {
            let slot = &effect.textures[index];
            let shader = owner(compiled, inputs, slot);
            by_slot.push(if let Some(path) = given {
                let image = load(&path)?;
                paths.push(path);
                Some(image)
            } else if backdrop.is_some() && effect.backdrop_slot() == Some(index as u32) {
                backdrop.clone()
            } else if !slot.file.is_empty() && slots::is_read(effect, index) {
                let path = shader.with_file_name(&*slot.file);
                let image = load(&path).map_err(|error| {
                    anyhow!("{error}; give another with `--texture {}=IMAGE`", slot.name)
                })?;
                paths.push(path);
                Some(image)
            } else {
                stand_in(effect, index, shader)?
            });
        }
        Ok(Self {
            by_slot,
            paths,
            frame,
            backdrop,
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
        if slots::inputs(effect, slot).any(|input| input.filter == Some(Filter::Mipmap)) {
            options.filter = Filter::Mipmap;
        }
        let dimension = slots::inputs(effect, slot)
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
