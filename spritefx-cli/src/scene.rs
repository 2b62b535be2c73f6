//! An effect with its textures, ready to draw: full screen, or on one sprite in the middle.

use crate::images::Images;
use anyhow::{Context as _, Result};
use spritefx::{
    Context, Dynamic, Effect, Frame, FullscreenPass, Region, Sprite, SpriteBatch, TextureOptions,
    Values,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Fullscreen,
    /// A rectangle of channel 0, or else the sheet's frame, or else all of it.
    Sprite(Option<[u32; 4]>),
}

pub enum Scene {
    Fullscreen(Box<FullscreenPass<Dynamic>>),
    Sprite(Box<SpriteBatch<Dynamic>>, Region),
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
        let Surface::Sprite(rect) = surface else {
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
        // Channel 0 is the atlas.
        for (slot, texture) in bound.skip(1) {
            batch.set_texture_at(slot, texture)?;
        }
        Ok(Self::Sprite(batch.into(), region))
    }

    /// The size of the sprite's frame in texels.
    pub fn frame_size(&self) -> Option<[u32; 2]> {
        if let Self::Sprite(_, region) = self {
            Some(region.size())
        } else {
            None
        }
    }

    /// `scale` is the pixels for each texel of a sprite.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        values: &Values,
        scale: f32,
    ) -> Result<()> {
        Ok(match self {
            Self::Fullscreen(pass) => pass.prepare_values(encoder, frame, values),
            Self::Sprite(batch, region) => {
                // The corner lies on a whole pixel, so that texels do too.
                let corner = [0, 1].map(|axis| {
                    ((frame.size[axis] as f32 - region.size()[axis] as f32 * scale) / 2.0).floor()
                });
                let sprite = Sprite::new(*region, corner)
                    .with_pivot([0.0, 0.0])
                    .with_scale(scale);
                batch.prepare_values(encoder, frame, &[(sprite, values)])
            }
        }?)
    }

    /// Draws onto black; a sprite, onto transparency.
    pub fn draw(&self, canvas: &spritefx::headless::Canvas, encoder: &mut wgpu::CommandEncoder) {
        match self {
            Self::Fullscreen(pass) => pass.render(&mut canvas.begin(encoder, wgpu::Color::BLACK)),
            Self::Sprite(batch, _) => {
                batch.render(&mut canvas.begin(encoder, wgpu::Color::TRANSPARENT))
            }
        }
    }
}
