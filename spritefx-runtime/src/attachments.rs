//! The textures of an offscreen render pass.

use crate::context::Context;
use crate::device::texture_descriptor;
use crate::error::Error;
use wgpu::TextureUsages;

/// wgpu quotes it when one pass both reads the picture and draws into it.
const PICTURE_LABEL: &str =
    "spritefx picture (to read a layer while drawing it, take a `snapshot`)";
const FAR_DEPTH: f32 = 1.0;

/// What a context's [`crate::Target`] describes, at one size.
#[derive(Debug)]
pub struct Attachments {
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth_stencil: Option<wgpu::TextureView>,
}

impl Attachments {
    pub fn new(context: &Context, size: [u32; 2]) -> Result<Self, Error> {
        let device = &context.shared.device;
        let target = context.target();
        device.check_size(size)?;
        let drawn = |format| wgpu::TextureDescriptor {
            sample_count: target.samples,
            ..texture_descriptor(size, format, TextureUsages::RENDER_ATTACHMENT)
        };
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let picture = wgpu::TextureDescriptor {
            label: Some(PICTURE_LABEL),
            ..texture_descriptor(size, target.format, usage)
        };
        device.checked(|raw| {
            let view = |descriptor| {
                let texture = raw.create_texture(&descriptor);
                texture.create_view(&Default::default())
            };
            let depth_stencil = target.depth_stencil.as_ref();
            Self {
                picture: view(picture),
                multisampled: (target.samples != 1).then(|| view(drawn(target.format))),
                depth_stencil: depth_stencil.map(|state| view(drawn(state.format))),
            }
        })
    }

    /// The picture, with one sample to a pixel.
    pub fn texture(&self) -> &wgpu::Texture {
        self.picture.texture()
    }

    /// Begins a pass. With a colour it clears all the attachments, and without one it keeps them.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        let color = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.picture),
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| &self.picture),
            ops: operations(clear),
        };
        let depth_stencil = self.depth_stencil.as_ref().map(|view| {
            let format = view.texture().format();
            let depth = operations(clear.map(|_| FAR_DEPTH));
            let stencil = operations(clear.map(|_| 0));
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: format.has_depth_aspect().then_some(depth),
                stencil_ops: format.has_stencil_aspect().then_some(stencil),
            }
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth_stencil,
            ..Default::default()
        })
    }
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}
