//! Draws an effect with only its WGSL, its uniform struct and the documented bindings, as a program
//! on another wgpu version or inside an engine would: `bare_wgpu.png`. The `headless` helpers stand
//! in for that program's own device and target.

mod common;

use spritefx::ShaderEffect;
use spritefx::headless::{Canvas, Gpu};
use spritefx::layout::{self, FrameUniform};
use wgpu::util::DeviceExt;

#[derive(ShaderEffect)]
#[shader(path = "shaders/rings.glsl")]
struct Rings;

fn main() -> common::Result {
    let gpu = Gpu::new()?;
    let device = &gpu.device;
    let canvas = Canvas::new(&gpu.context(common::FORMAT), [640, 360])?;

    let frame = FrameUniform {
        resolution: [640.0, 360.0],
        fraction: 1.5,
        ..Default::default()
    };
    let params = RingsParams::default().with_rings(8.0);
    let uniform_buffer = |contents: &[u8]| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::UNIFORM,
        })
    };
    let frame_buffer = uniform_buffer(bytemuck::bytes_of(&frame));
    let params_buffer = uniform_buffer(bytemuck::bytes_of(&params));

    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(Rings::WGSL.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(layout::VERTEX_ENTRY),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(layout::FRAGMENT_ENTRY),
            compilation_options: Default::default(),
            targets: &[Some(common::FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let entries = [
        wgpu::BindGroupEntry {
            binding: layout::FRAME_BINDING,
            resource: frame_buffer.as_entire_binding(),
        },
        wgpu::BindGroupEntry {
            binding: layout::PARAMS_BINDING,
            resource: params_buffer.as_entire_binding(),
        },
    ];
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });

    let mut encoder = canvas.encoder();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::BLACK);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    common::save(&canvas, encoder, "bare_wgpu.png")
}
