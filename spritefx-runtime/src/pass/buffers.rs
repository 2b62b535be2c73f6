//! The off-screen images of an effect with several passes.

use crate::context::{descriptor, lock};
use crate::{Context, Error};
use spritefx_core::{BufferFormat, Description, Filter, Input, Source};

/// One buffer. A pass that reads its own buffer needs two textures, used in turn.
pub struct Surface {
    sides: Vec<Side>,
    /// The side that holds the last completed write.
    pub current: usize,
    pub size: [u32; 2],
}

struct Side {
    texture: wgpu::Texture,
    base: wgpu::TextureView,
    /// For each mip level after the first, its view and a binding of the one before.
    coarser: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
}

pub fn format(format: BufferFormat) -> wgpu::TextureFormat {
    match format {
        BufferFormat::Unorm8 => wgpu::TextureFormat::Rgba8Unorm,
        BufferFormat::Float32 => wgpu::TextureFormat::Rgba32Float,
    }
}

pub fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'e> {
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("spritefx buffer"),
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

fn downsample_pipeline(context: &Context, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let create = || {
        let device = context.device();
        let module = device.create_shader_module(wgpu::include_wgsl!("../pipeline/resample.wgsl"));
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let ty = wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = [wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        }];
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("spritefx downsample"),
            layout: Some(
                &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts: &[Some(&group)],
                    ..Default::default()
                }),
            ),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    };
    lock(&context.shared.downsample)
        .entry(format)
        .or_insert_with(create)
        .clone()
}

impl Surface {
    /// The buffer `index` of an effect, at zero.
    pub fn new(
        context: &Context,
        effect: &Description,
        index: usize,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        context.check_size(size)?;
        let is_read_by = |input: &Input| input.source == Source::Buffer(index as u32);
        let feeds_back = effect.passes.iter().any(|pass| {
            pass.target == Some(index as u32) && pass.shader.inputs.iter().any(is_read_by)
        });
        let mut inputs = effect
            .passes
            .iter()
            .flat_map(|pass| pass.shader.inputs.iter());
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let mut descriptor = descriptor(size, format(effect.buffers[index].format), usage);
        if inputs.any(|input| is_read_by(input) && input.filter == Some(Filter::Mipmap)) {
            descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        }
        let side = |device: &wgpu::Device| {
            let texture = device.create_texture(&descriptor);
            let view = |level: u32| {
                texture.create_view(&wgpu::TextureViewDescriptor {
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    ..Default::default()
                })
            };
            let coarser = |level: u32| {
                let layout =
                    downsample_pipeline(context, descriptor.format).get_bind_group_layout(0);
                let finer = view(level - 1);
                let entries = [wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&finer),
                }];
                (
                    view(level),
                    device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: None,
                        layout: &layout,
                        entries: &entries,
                    }),
                )
            };
            Side {
                base: view(0),
                coarser: (1..descriptor.mip_level_count).map(coarser).collect(),
                texture,
            }
        };
        let sides = context.checked(|device| {
            (0..=usize::from(feeds_back))
                .map(|_| side(device))
                .collect()
        })?;
        Ok(Self {
            sides,
            current: 0,
            size,
        })
    }

    pub fn texture(&self) -> &wgpu::Texture {
        &self.sides[self.current].texture
    }

    /// Lets `draw` write the buffer, and makes that the last completed write.
    pub fn write(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        persistent: bool,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        self.current = (self.current + 1) % self.sides.len();
        let side = &self.sides[self.current];
        let clear = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
        draw(&mut begin_pass(
            encoder,
            &side.base,
            if persistent {
                wgpu::LoadOp::Load
            } else {
                clear
            },
        ));
        for (view, finer) in &side.coarser {
            let mut pass = begin_pass(encoder, view, clear);
            pass.set_pipeline(&downsample_pipeline(context, side.texture.format()));
            pass.set_bind_group(0, finer, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
