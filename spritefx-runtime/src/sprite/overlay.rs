//! A picture of the viewport that sprites are drawn into ahead of the program's pass. Drawing it
//! in that pass gives what drawing the sprites there would.

use crate::attachments::Attachments;
use crate::context::Context;
use crate::device::LABEL;
use crate::error::Error;
use crate::target::{Blend, ColorSpace, Target};
use crate::view::View;
use spritefx_core::{Filter, Wrap};
use wgpu::{BindingResource, TextureFormat};

pub struct Overlay {
    attachments: Attachments,
    blend: Blend,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl Overlay {
    /// Whether sprites that are blended this way into the context's target can go through one.
    pub fn suits(context: &Context, blend: Blend) -> bool {
        let is_unused = |state: &wgpu::DepthStencilState| {
            !state.is_depth_enabled() && !state.stencil.is_enabled()
        };
        !matches!(blend, Blend::Opaque | Blend::Replace | Blend::Subtractive)
            && context
                .target()
                .depth_stencil
                .as_ref()
                .is_none_or(is_unused)
    }

    /// What one is as a target, for the program's `context`.
    pub fn target(context: &Context) -> Target {
        let target = context.target();
        // The target's own format clamps colours as the target would.
        let format = match target.format.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => target.format,
            _ => TextureFormat::Rgba16Float,
        };
        let is_linear = target.color_space.is_linear(target.format);
        Target {
            format,
            samples: target.samples,
            depth_stencil: None,
            color_space: if is_linear {
                ColorSpace::Linear
            } else {
                ColorSpace::Gamma
            },
        }
    }

    /// Keeps `old` if it still suits. `own` is [`Self::target`], perhaps with depth.
    pub fn reuse(
        old: Option<Self>,
        context: &Context,
        own: Target,
        view: &View,
        blend: Blend,
    ) -> Result<Self, Error> {
        let size = view.size().map(|side| (side as u32).max(1));
        if let Some(old) = old {
            let texture = old.attachments.texture();
            if [texture.width(), texture.height()] == size && old.blend == blend {
                return Ok(old);
            }
        }
        let attachments = Attachments::new(&context.with_target(own), size)?;
        let pipeline = context.shared.pipelines.overlay(context.target(), blend)?;
        let view = attachments.texture().create_view(&Default::default());
        let sampler = context.sampler(Filter::Nearest, Wrap::Clamp, false);
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let bind_group = context
            .device()
            .create_bind_group(&wgpu::BindGroupDescriptor {
                label: LABEL,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[
                    entry(0, BindingResource::TextureView(&view)),
                    entry(1, BindingResource::Sampler(&sampler)),
                ],
            });
        Ok(Self {
            attachments,
            blend,
            pipeline,
            bind_group,
        })
    }

    /// Begins a pass that draws into it. The first starts from what changes nothing.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        is_first: bool,
    ) -> wgpu::RenderPass<'e> {
        let neutral = match self.blend {
            Blend::Multiply => wgpu::Color::WHITE,
            _ => wgpu::Color::TRANSPARENT,
        };
        self.attachments.begin(encoder, is_first.then_some(neutral))
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.attachments.texture()
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
