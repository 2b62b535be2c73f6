//! The baselines: the same sprites and the same effect on bare wgpu.

use crate::crowd::{Enemy, SCREEN};
use crate::timing::FORMAT;
use spritefx::effects::DissolveParams;
use spritefx::headless::Gpu;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    placement: [f32; 4],
    pose: [f32; 4],
    uv_rect: [f32; 4],
    burn: [f32; 3],
    tint: [u8; 4],
    edge_color: [f32; 4],
}

pub struct ByHand {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    shared: wgpu::BindGroup,
    side: f32,
    instances: Vec<Instance>,
    buffer: wgpu::Buffer,
    /// Without instancing, a uniform buffer for each sprite.
    singles: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
}

pub fn pipeline(
    gpu: &Gpu,
    vertex: wgpu::VertexState<'_>,
    fragment: &wgpu::ShaderModule,
    blend: Option<wgpu::BlendState>,
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::RenderPipeline {
    let targets = [Some(wgpu::ColorTargetState {
        blend,
        ..FORMAT.into()
    })];
    gpu.device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout,
            vertex,
            fragment: Some(wgpu::FragmentState {
                module: fragment,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
}

pub fn bind_group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: Vec<wgpu::BindingResource<'_>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = resources
        .into_iter()
        .zip(0..)
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

pub fn uniform_buffer(gpu: &Gpu, contents: &[u8]) -> wgpu::Buffer {
    gpu.device
        .create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        })
}

fn texture(gpu: &Gpu, art: &image::RgbaImage) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: art.width(),
            height: art.height(),
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), art)
        .create_view(&Default::default())
}

/// The same number in 0..1 as `Sprite::with_seed` gives.
fn hash(seed: u32) -> f32 {
    (seed.wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0
}

impl ByHand {
    pub fn new(
        gpu: &Gpu,
        art: &image::RgbaImage,
        filter: wgpu::FilterMode,
        count: usize,
        is_instanced: bool,
    ) -> Self {
        let module = gpu
            .device
            .create_shader_module(wgpu::include_wgsl!("by_hand.wgsl"));
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x4,
            1 => Float32x4,
            2 => Float32x4,
            4 => Float32x3,
            3 => Unorm8x4,
            5 => Float32x3,
        ];
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        };
        let (entry, buffers) = if is_instanced {
            ("instanced", vec![Some(layout)])
        } else {
            ("one_by_one", Vec::new())
        };
        let vertex = wgpu::VertexState {
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            buffers: &buffers,
        };
        let pipeline = pipeline(
            gpu,
            vertex,
            &module,
            Some(wgpu::BlendState::ALPHA_BLENDING),
            None,
        );

        let view = texture(gpu, art);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let camera = uniform_buffer(
            gpu,
            bytemuck::bytes_of(&spritefx::Frame::new(SCREEN).uniform().camera),
        );
        let resources = vec![
            camera.as_entire_binding(),
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let shared = bind_group(gpu, &pipeline.get_bind_group_layout(0), resources);

        let size = (count * size_of::<Instance>()) as u64;
        let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let single = |_| {
            let buffer = uniform_buffer(gpu, &[0; size_of::<Instance>()]);
            let group = bind_group(
                gpu,
                &pipeline.get_bind_group_layout(1),
                vec![buffer.as_entire_binding()],
            );
            (buffer, group)
        };
        let singles = if is_instanced {
            Vec::new()
        } else {
            (0..count).map(single).collect()
        };
        Self {
            gpu: gpu.clone(),
            pipeline,
            shared,
            side: art.width() as f32,
            instances: Vec::with_capacity(count),
            buffer,
            singles,
        }
    }

    pub fn prepare(&mut self, enemies: &[Enemy]) {
        let defaults = DissolveParams::DEFAULT;
        let side = self.side;
        let [red, green, blue] = defaults.edge_color();
        self.instances.clear();
        self.instances.extend(enemies.iter().map(|enemy| Instance {
            placement: [enemy.position[0], enemy.position[1], side, side],
            pose: [0.0, 0.5, 0.5, hash(enemy.seed)],
            uv_rect: [0.0, 0.0, 1.0, 1.0],
            burn: [enemy.amount, defaults.edge_width(), defaults.noise_scale()],
            tint: [255; 4],
            edge_color: [red, green, blue, 0.0],
        }));
        if self.singles.is_empty() {
            self.gpu
                .queue
                .write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.instances));
        }
        for ((buffer, _), instance) in self.singles.iter().zip(&self.instances) {
            self.gpu
                .queue
                .write_buffer(buffer, 0, bytemuck::bytes_of(instance));
        }
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.shared, &[]);
        if self.singles.is_empty() {
            pass.set_vertex_buffer(0, self.buffer.slice(..));
            pass.draw(0..4, 0..self.instances.len() as u32);
        }
        for (_, group) in &self.singles {
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..4, 0..1);
        }
    }
}
