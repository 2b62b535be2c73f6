//! An effect with its textures, ready to draw: full screen, or on one sprite in the middle.

use crate::images::Images;
use anyhow::{Context as _, Result};
use spritefx::{
    Context, Dynamic, Effect, Filter, Frame, FullscreenPass, Layer, Region, ShaderEffect, Sprite,
    SpriteBatch, Texture, TextureOptions, Values,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Fullscreen,
    Sprite {
        /// A rectangle of channel 0, or else the sheet's frame, or else all of it.
        rect: Option<[u32; 4]>,
        snaps: bool,
    },
}

pub enum Scene {
    Fullscreen(Box<FullscreenPass<Dynamic>>),
    Sprite {
        batch: Box<SpriteBatch<Dynamic>>,
        region: Region,
        backdrop: Option<Box<Backdrop>>,
    },
}

/// The pixels for each texel.
#[derive(Clone, Copy)]
pub struct Scale {
    pub sprite: f32,
    pub backdrop: f32,
}

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
}

/// An image in the middle of the picture, and a layer in which an effect can read it there.
pub struct Backdrop {
    batch: SpriteBatch<Look>,
    region: Region,
    layer: Layer,
}

/// The corner lies on a whole pixel, so that texels do too.
fn centered(region: Region, frame: &Frame, scale: f32) -> Sprite {
    let corner = [0, 1]
        .map(|axis| ((frame.size[axis] as f32 - region.size()[axis] as f32 * scale) / 2.0).floor());
    Sprite::new(region, corner)
        .with_pivot([0.0, 0.0])
        .with_scale(scale)
}

impl Backdrop {
    fn new(context: &Context, image: &image::RgbaImage, filter: Filter) -> Result<Self> {
        let texture =
            Texture::from_rgba(context, image.dimensions().into(), image, Filter::Nearest)
                .context("the image for `--backdrop`")?;
        Ok(Self {
            batch: SpriteBatch::new(context, &texture),
            region: texture.whole(),
            layer: Layer::new(context, filter)?,
        })
    }

    fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        scale: f32,
    ) -> Result<()> {
        let sprite = centered(self.region, frame, scale);
        self.batch
            .prepare(encoder, frame, [(sprite, Look::Plain)])?;
        let mut pass = self
            .layer
            .begin(encoder, frame.size, wgpu::Color::TRANSPARENT)?;
        self.batch.render(&mut pass);
        Ok(())
    }
}

impl Scene {
    pub fn new(
        context: &Context,
        effect: &Effect,
        images: &Images,
        options: TextureOptions,
        surface: Surface,
    ) -> Result<Self> {
        let textures = (0..effect.textures.len())
            .map(|slot| images.texture(context, effect, slot, options))
            .collect::<Result<Vec<_>>>()?;
        let bound = (0..).zip(&textures);
        let bound = bound.filter_map(|(slot, texture)| Some((slot, texture.as_ref()?)));
        let Surface::Sprite { rect, snaps } = surface else {
            let mut pass = FullscreenPass::from_effect(context, effect.clone());
            for (slot, texture) in bound {
                pass.set_texture_at(slot, texture)?;
            }
            return Ok(Self::Fullscreen(pass.into()));
        };
        let atlas = textures[0]
            .as_ref()
            .context("channel 0 of this effect holds data; give the sprite with `--channel0`")?;
        let region = match (rect, &images.frame) {
            (Some([x, y, width, height]), _) => atlas.region(x, y, width, height)?,
            (None, Some(frame)) => frame.region(atlas)?,
            (None, None) => atlas.whole(),
        };
        let mut batch = SpriteBatch::from_effect(context, atlas, effect.clone())?;
        batch.set_pixel_snap(snaps);
        // Channel 0 is the atlas.
        for (slot, texture) in bound.skip(1) {
            batch.set_texture_at(slot, texture)?;
        }
        let backdrop = images.backdrop.as_ref();
        let backdrop = backdrop
            .map(|image| Backdrop::new(context, image, options.filter))
            .transpose()?;
        if let Some(backdrop) = &backdrop {
            batch.set_backdrop(backdrop.layer.texture());
        }
        Ok(Self::Sprite {
            batch: batch.into(),
            region,
            backdrop: backdrop.map(Box::new),
        })
    }

    /// The size of the sprite's frame in texels.
    pub fn frame_size(&self) -> Option<[u32; 2]> {
        if let Self::Sprite { region, .. } = self {
            Some(region.size())
        } else {
            None
        }
    }

    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        values: &Values,
        scale: Scale,
    ) -> Result<()> {
        Ok(match self {
            Self::Fullscreen(pass) => pass.prepare_values(encoder, frame, values),
            Self::Sprite {
                batch,
                region,
                backdrop,
            } => {
                if let Some(backdrop) = backdrop {
                    backdrop.prepare(encoder, frame, scale.backdrop)?;
                }
                let sprite = centered(*region, frame, scale.sprite);
                batch.prepare_values(encoder, frame, &[(sprite, values)])
            }
        }?)
    }

    /// Draws onto black; a sprite, onto its backdrop or transparency.
    pub fn draw(&self, canvas: &spritefx::headless::Canvas, encoder: &mut wgpu::CommandEncoder) {
        match self {
            Self::Fullscreen(pass) => pass.render(&mut canvas.begin(encoder, wgpu::Color::BLACK)),
            Self::Sprite {
                batch, backdrop, ..
            } => {
                let mut pass = canvas.begin(encoder, wgpu::Color::TRANSPARENT);
                if let Some(backdrop) = backdrop {
                    backdrop.batch.render(&mut pass);
                }
                batch.render(&mut pass);
            }
        }
    }
}
