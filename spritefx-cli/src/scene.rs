//! An effect with its textures, ready to draw: full screen, or on one sprite in the middle.

use crate::images::Images;
use anyhow::{Context as _, Result};
use spritefx::{
    Blend, Context, Dynamic, Effect, Frame, FullscreenPass, Region, Sprite, SpriteBatch,
    TextureOptions, Values,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Fullscreen,
    /// Channel 0, or a rectangle of it.
    Sprite(Option<[u32; 4]>, Blend),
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
        let mut bound = textures
            .iter()
            .zip(0..)
            .filter_map(|(texture, slot)| Some((slot, texture.as_ref()?)));
        Ok(match surface {
            Surface::Fullscreen => {
                let mut pass = FullscreenPass::from_effect(context, effect.clone());
                bound.try_for_each(|(slot, texture)| pass.set_texture_at(slot, texture))?;
                Self::Fullscreen(pass.into())
            }
            Surface::Sprite(rect, blend) => {
                let atlas = textures[0]
                    .as_ref()
                    .context("a sprite needs an image on channel 0")?;
                let region = rect.map_or(Ok(atlas.whole()), |[x, y, width, height]| {
                    atlas.region(x, y, width, height)
                })?;
                let mut batch = SpriteBatch::from_effect(context, atlas, effect.clone())?;
                batch.set_blend(blend);
                bound.try_for_each(|(slot, texture)| batch.set_texture_at(slot, texture))?;
                Self::Sprite(batch.into(), region)
            }
        })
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
                batch.prepare_values(
                    encoder,
                    frame,
                    &[(
                        Sprite::new(*region, corner)
                            .with_pivot([0.0, 0.0])
                            .with_scale(scale),
                        values,
                    )],
                )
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
