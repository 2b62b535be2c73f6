//! Offscreen targets that effects can read.

use crate::attachments::Attachments;
use crate::context::Context;
use crate::device::texture_descriptor;
use crate::error::Error;
use crate::sprite::Sprite;
use crate::texture::{Alpha, Texture, TextureOptions};
use spritefx_core::Filter;
use wgpu::TextureUsages;

/// An offscreen picture: draw into it, then use it as a sprite, a channel or a backdrop.
///
/// It has the format, samples and depth of its context's target, so all that was made with that
/// context can draw into it. It takes its size anew at each [`begin`](Self::begin), and whatever
/// holds its [`texture`](Self::texture) follows.
///
/// ```no_run
/// use spritefx_core::ShaderEffect;
/// use spritefx_runtime::{Error, Frame, FullscreenPass, Layer, SpriteList, wgpu};
///
/// /// `post` was given `scene.texture()` as its channel 0.
/// fn draw<E: ShaderEffect>(
///     sprites: &SpriteList,
///     scene: &mut Layer,
///     post: &mut FullscreenPass<E>,
///     params: &E::Params,
///     frame: &Frame,
///     encoder: &mut wgpu::CommandEncoder,
/// ) -> Result<(), Error> {
///     sprites.render(&mut scene.begin(encoder, frame.size, wgpu::Color::BLACK)?);
///     post.prepare(encoder, frame, params) // then `post.render` in the window's pass
/// }
/// ```
#[derive(Debug)]
pub struct Layer {
    context: Context,
    attachments: Attachments,
    texture: Texture,
    /// Made by the first [`Self::snapshot`].
    copy: Option<Snapshot>,
}

#[derive(Debug)]
struct Snapshot {
    raw: wgpu::Texture,
    texture: Texture,
}

impl Layer {
    /// A layer of one clear pixel, which effects read with this filter. It has no mip levels.
    ///
    /// # Errors
    ///
    /// [`Error::Device`] for a target that the device lacks, or [`Error::UnsuitableTexture`] for a
    /// format that effects cannot read.
    pub fn new(context: &Context, filter: Filter) -> Result<Self, Error> {
        let attachments = Attachments::new(context, [1, 1])?;
        let options = TextureOptions {
            alpha: Alpha::Blended,
            color_space: context.target().color_space,
            ..filter.into()
        };
        Ok(Self {
            context: context.clone(),
            texture: Texture::from_wgpu(context, attachments.texture(), options)?,
            attachments,
            copy: None,
        })
    }

    /// Takes this size in pixels, and begins a pass that clears to a colour, depth to 1 and stencil
    /// to 0. The colour is as wgpu's passes take it, with straight alpha. A side of 0, as a
    /// minimised window has, counts as 1.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], or [`Error::Device`] if there is no room. The layer then keeps its size
    /// and its picture.
    pub fn begin<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        size: [u32; 2],
        clear: wgpu::Color,
    ) -> Result<wgpu::RenderPass<'e>, Error> {
        let size = size.map(|side| side.max(1));
        if size != self.size() {
            self.attachments = Attachments::new(&self.context, size)?;
            self.texture.rewrap(self.attachments.texture());
        }
        let premultiplied = wgpu::Color {
            r: clear.r * clear.a,
            g: clear.g * clear.a,
            b: clear.b * clear.a,
            a: clear.a,
        };
        Ok(self.attachments.begin(encoder, Some(premultiplied)))
    }

    /// Begins a pass that goes on from the colour, depth and stencil drawn so far.
    pub fn resume<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        self.attachments.begin(encoder, None)
    }

    /// Copies what has been drawn so far, for effects that read it while they draw into this
    /// layer. Every call gives the same texture, which holds the latest copy.
    ///
    /// # Errors
    ///
    /// [`Error::Device`] if there is no room for the copy.
    pub fn snapshot(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<&Texture, Error> {
        let source = self.attachments.texture();
        let create = || {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let descriptor = texture_descriptor(self.texture.size(), source.format(), usage);
            let device = &self.context.shared.device;
            device.checked(|raw| raw.create_texture(&descriptor))
        };
        let copy = match &mut self.copy {
            Some(copy) => copy,
            empty => {
                let raw = create()?;
                let texture = Texture::from_wgpu(&self.context, &raw, self.texture.options())?;
                empty.insert(Snapshot { raw, texture })
            }
        };
        if copy.raw.size() != source.size() {
            copy.raw = create()?;
            copy.texture.rewrap(&copy.raw);
        }
        encoder.copy_texture_to_texture(
            source.as_image_copy(),
            copy.raw.as_image_copy(),
            source.size(),
        );
        Ok(&copy.texture)
    }

    /// The picture, as an atlas, a channel or a backdrop. It is the same texture at every size.
    ///
    /// `prepare` what reads it after drawing the layer, since a `prepare` may run passes. To read
    /// it while drawing into this layer, take a [`Self::snapshot`].
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.texture.size()
    }

    /// The whole picture as a sprite centred on `position`, at one unit of the world to a pixel.
    pub fn sprite(&self, position: impl Into<[f32; 2]>) -> Sprite {
        Sprite::new(self.texture.whole(), position)
    }

    /// The whole picture in the middle of a viewport, for [`crate::Camera::Screen`]: enlarged by
    /// the greatest whole number that fits, so that all its pixels are equal. In a smaller viewport
    /// it shrinks to fit.
    pub fn fitted(&self, viewport: [u32; 2]) -> Sprite {
        let size = self.size().map(|side| side as f32);
        let viewport = viewport.map(|side| side as f32);
        let room = (viewport[0] / size[0]).min(viewport[1] / size[1]);
        let scale = if room < 1.0 { room } else { room.floor() };
        let center = [0, 1].map(|axis| {
            let side = size[axis] * scale;
            ((viewport[axis] - side) / 2.0).max(0.0).floor() + side / 2.0
        });
        self.sprite(center).with_scale(scale)
    }
}
