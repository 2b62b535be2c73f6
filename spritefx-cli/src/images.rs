//! The images that an effect reads, from files to textures.

use crate::args::Inputs;
use crate::atlas::Atlas;
use crate::{files, slots};
use anyhow::{Context as _, Result, anyhow, bail};
use image::{ImageDecoder, RgbaImage, imageops};
use spritefx::compiler::Compiled;
use spritefx::describe::{Dimension, TextureSlot};
use spritefx::{Context, Effect, Filter, Texture, TextureOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

pub fn built_in(png: &[u8]) -> Result<Arc<RgbaImage>> {
    Ok(image::load_from_memory(png)?.into_rgba8().into())
}

/// An image for some of an effect's texture slots.
pub struct Images {
    pub by_slot: Vec<Option<Arc<RgbaImage>>>,
    /// The files that they came from.
    pub paths: Vec<PathBuf>,
    /// The sheet that describes channel 0.
    pub atlas: Option<Arc<Atlas>>,
    /// What lies behind the sprite.
    pub backdrop: Option<Arc<RgbaImage>>,
}

/// The file that the options give for each slot.
pub fn given_paths(effect: &Effect, inputs: &Inputs) -> Result<Vec<Option<PathBuf>>> {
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

/// What a slot reads when the user gives it no file.
pub enum Fallback {
    /// The file that its shader names.
    File(PathBuf),
    BuiltIn(&'static [u8]),
    /// One clear texel: no key is down, and there is no sound.
    Silence,
    /// The effect can do without.
    Unbound,
    /// The effect cannot be drawn without.
    Missing,
}

impl Fallback {
    /// `stack` is what `compiled` was compiled from.
    pub fn of(compiled: &Compiled, stack: &[PathBuf], index: usize) -> Self {
        let effect = &compiled.effect;
        let slot = &effect.textures[index];
        let shader = stack.get(owner(compiled, slot));
        let shader = shader.map_or(Path::new(""), PathBuf::as_path);
        let is_read = slots::is_read(effect, index);
        if !slot.file.is_empty() && is_read {
            Self::File(shader.with_file_name(&*slot.file))
        } else if index == 0 && slot.is_image {
            Self::BuiltIn(spritefx_effects::WIZARD_PNG)
        } else if index < slots::CHANNELS || !is_read {
            Self::Unbound
        } else if !slot.is_image {
            Self::Silence
        } else if slot.optional || slot.may_be_blank {
            Self::Unbound
        } else if files::in_library(shader).is_some_and(|effect| effect.name == "palette") {
            Self::BuiltIn(spritefx_effects::PALETTE_PNG)
        } else {
            Self::Missing
        }
    }

    /// The image that needs no file.
    pub fn stand_in(&self) -> Result<Option<Arc<RgbaImage>>> {
        Ok(match self {
            Self::BuiltIn(png) => Some(built_in(png)?),
            Self::Silence => Some(RgbaImage::new(1, 1).into()),
            _ => None,
        })
    }
}

/// The stage that a slot belongs to. The channels are the first stage's.
pub fn owner(compiled: &Compiled, slot: &TextureSlot) -> usize {
    let stage = slot.name.split_once('.').map_or("", |(stage, _)| stage);
    slots::stage_index(compiled, stage)
}

impl Images {
    /// Each slot gets the file that the options give, or else its fallback.
    pub fn load(compiled: &Compiled, inputs: &Inputs) -> Result<Self> {
        let effect = &compiled.effect;
        let mut given = given_paths(effect, inputs)?;
        let atlas = inputs.atlas.as_deref().map(Atlas::load).transpose()?;
        if let (Some(atlas), None) = (&atlas, &given[0]) {
            given[0] = Some(atlas.image()?);
        }
        let mut paths = Vec::from_iter(inputs.atlas.clone());
        let mut read = |path: &Path| {
            paths.push(path.into());
            load(path).map(Arc::new)
        };
        let backdrop = inputs.backdrop.as_deref().map(&mut read).transpose()?;
        let mut by_slot = Vec::new();
        for (index, given) in given.iter().enumerate() {
            let name = &effect.textures[index].name;
            let is_backdrop = effect.backdrop_slot() == Some(index as u32);
            let needs_backdrop = |fallback: &Fallback| {
                is_backdrop && (inputs.sprite || matches!(fallback, Fallback::Missing))
            };
            by_slot.push(match (given, Fallback::of(compiled, &inputs.files, index)) {
                (Some(path), _) => Some(read(path)?),
                _ if is_backdrop && backdrop.is_some() => backdrop.clone(),
                (_, Fallback::File(path)) => Some(read(&path).map_err(|error| {
                    anyhow!("{error}; give another with `--texture {name}=IMAGE`")
                })?),
                (_, fallback) if needs_backdrop(&fallback) => bail!(
                    "the effect reads what is behind it; give that with `--sprite --backdrop IMAGE`"
                ),
                (_, Fallback::Missing) => bail!(
                    "the effect reads the texture `{name}`; give it with `--texture {name}=IMAGE`"
                ),
                (_, fallback) => fallback.stand_in()?,
            });
        }
        Ok(Self {
            by_slot,
            paths,
            atlas: atlas.map(Arc::new),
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
        let Some(image) = self.by_slot[slot].as_deref() else {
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
