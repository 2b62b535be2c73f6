//! A texture that kernels can both read and draw to, though never at once.

use crate::context::Context;
use crate::device::{LABEL, texture_descriptor};
use crate::error::Error;
use crate::pipeline::kernel::Inputs;
use spritefx_core::{Filter, Wrap};
use wgpu::{TextureUsages, TextureViewDimension};

/// With one layer it is a 2D texture, and with more a 2D array, as wgpu assumes on OpenGL.
pub struct ScratchTexture {
    view: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
    inputs: Inputs,
    bind_group: wgpu::BindGroup,
}

impl ScratchTexture {
    /// A new texture of a filterable format, at zero.
    pub fn new(
        context: &Context,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        layers: u32,
    ) -> Result<Self, Error> {
        let device = &context.shared.device;
        device.check_size(size)?;
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let mut descriptor = texture_descriptor(size, format, usage);
        descriptor.size.depth_or_array_layers = layers;
        let texture = device.checked(|raw| raw.create_texture(&descriptor))?;
        Self::of(context, &texture)
    }

    /// The first level of a texture that has been made already.
    pub fn of(context: &Context, texture: &wgpu::Texture) -> Result<Self, Error> {
        let layers = texture.depth_or_array_layers();
        let layer = |index: u32| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                mip_level_count: Some(1),
                base_array_layer: index,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let inputs = match layers {
            1 => Inputs::Flat,
            _ => Inputs::Layers,
        };
        context.shared.device.checked(|_| {
            let view = texture.create_view(&Default::default());
            Self {
                bind_group: bind(context, inputs, &[&view]),
                layers: (0..layers).map(layer).collect(),
                inputs,
                view,
            }
        })
    }

    pub fn raw(&self) -> &wgpu::Texture {
        self.view.texture()
    }

    /// The size of a layer.
    pub fn size(&self) -> [u32; 2] {
        [self.raw().width(), self.raw().height()]
    }

    /// All of it, to read.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// One layer, to draw to.
    pub fn layer(&self, index: u32) -> &wgpu::TextureView {
        &self.layers[index as usize]
    }

    pub fn bytes(&self) -> u64 {
        let texture = self.raw();
        texture
            .format()
            .theoretical_memory_footprint(texture.size())
    }

    /// It as a kernel's source.
    pub(super) fn binding(&self) -> (Inputs, &wgpu::BindGroup) {
        (self.inputs, &self.bind_group)
    }
}

/// A kernel's bind group.
pub fn bind(context: &Context, inputs: Inputs, views: &[&wgpu::TextureView]) -> wgpu::BindGroup {
    let sampler = context.sampler(Filter::Linear, Wrap::Clamp, true);
    let mut entries = vec![wgpu::BindGroupEntry {
        binding: 0,
        resource: wgpu::BindingResource::Sampler(&sampler),
    }];
    for (binding, view) in (1..).zip(views) {
        let resource = wgpu::BindingResource::TextureView(view);
        entries.push(wgpu::BindGroupEntry { binding, resource });
    }
    let descriptor = wgpu::BindGroupDescriptor {
        label: LABEL,
        layout: &context.shared.pipelines.kernels.layout(inputs),
        entries: &entries,
    };
    context.device().create_bind_group(&descriptor)
}
