//! An effect with its textures, ready to draw: full screen, or on one sprite in the middle.

use crate::atlas::{Cut, Frames};
use crate::images::Images;
use anyhow::{Context as _, Result};
use spritefx::{
    Blend, Context, Dynamic, Effect, Filter, Frame, FullscreenPass, Layer, Region, ShaderEffect,
    Sprite, SpriteBatch, Texture, TextureOptions, Values,
};

#[derive(Clone, PartialEq)]
pub enum Surface {
    Fullscreen,
    Sprite { cut: Cut, snaps: bool },
}

pub enum Scene {
    Fullscreen(Box<FullscreenPass<Dynamic>>),
    Sprite {
        batch: Box<SpriteBatch<Dynamic>>,
        frames: Frames,
        backdrop: Option<Box<Backdrop>>,
    },
}

/// Where a sprite and its backdrop are in the picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    /// Pixels for each texel.
    pub sprite_scale: f32,
    pub backdrop_scale: f32,
    /// Pixels from the middle of the picture to the middle of both.
    pub pan: [f32; 2],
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

impl Placement {
    /// The top left of a box of texels. It lies on a whole pixel, so that texels do too.
    fn corner(&self, size: [u32; 2], frame: &Frame, scale: f32) -> [f32; 2] {
        [0, 1].map(|axis| {
            let margin = (frame.size[axis] as f32 - size[axis] as f32 * scale) / 2.0;
            (margin + self.pan[axis]).floor()
        })
    }
}

/// Whether the effect's blend keeps the target's alpha, so that on transparency it shows nothing.
pub fn needs_ground(effect: &Effect) -> bool {
    let keeps_alpha = [Blend::Additive, Blend::Subtractive, Blend::Multiply];
    effect.blend.is_some_and(|it| keeps_alpha.contains(&it))
}

/// Its pivot is in its middle, which a Godot shader counts `VERTEX` from.
fn sprite_from(corner: [f32; 2], region: Region, scale: f32) -> Sprite {
    let middle = [0, 1].map(|axis| corner[axis] + region.size()[axis] as f32 * scale / 2.0);
    Sprite::new(region, middle)
        .with_pivot([0.5, 0.5])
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
        placement: Placement,
    ) -> Result<()> {
        let scale = placement.backdrop_scale;
        let corner = placement.corner(self.region.size(), frame, scale);
        let sprite = sprite_from(corner, self.region, scale);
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
        surface: &Surface,
    ) -> Result<Self> {
        let textures = (0..effect.textures.len())
            .map(|slot| images.texture(context, effect, slot, options))
            .collect::<Result<Vec<_>>>()?;
        let bound = (0..).zip(&textures);
        let bound = bound.filter_map(|(slot, texture)| Some((slot, texture.as_ref()?)));
        let Surface::Sprite { cut, snaps } = surface else {
            let mut pass = FullscreenPass::from_effect(context, effect.clone());
            for (slot, texture) in bound {
                pass.set_texture_at(slot, texture)?;
            }
            return Ok(Self::Fullscreen(pass.into()));
        };
        let atlas = textures[0]
            .as_ref()
            .context("channel 0 of this effect holds data; give the sprite with `--channel0`")?;
        let frames = Frames::new(cut, atlas, images.atlas.as_deref())?;
        let mut batch = SpriteBatch::from_effect(context, atlas, effect.clone())?;
        batch.set_pixel_snap(*snaps);
        if images.backdrop.is_none() && needs_ground(effect) {
            batch.set_blend(Blend::Alpha);
        }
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
            frames,
            backdrop: backdrop.map(Box::new),
        })
    }

    /// The size of the sprite's frame in texels, or of the box that holds its animation.
    pub fn frame_size(&self) -> Option<[u32; 2]> {
        if let Self::Sprite { frames, .. } = self {
            Some(frames.size())
        } else {
            None
        }
    }

    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        values: &Values,
        placement: Placement,
    ) -> Result<()> {
        Ok(match self {
            Self::Fullscreen(pass) => pass.prepare_values(encoder, frame, values),
            Self::Sprite {
                batch,
                frames,
                backdrop,
            } => {
                if let Some(backdrop) = backdrop {
                    backdrop.prepare(encoder, frame, placement)?;
                }
                let scale = placement.sprite_scale;
                let corner = placement.corner(frames.size(), frame, scale);
                let (region, inset) = frames.at(frame.time);
                let corner = [0, 1].map(|axis| corner[axis] + inset[axis] as f32 * scale);
                let sprite = sprite_from(corner, region, scale);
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
