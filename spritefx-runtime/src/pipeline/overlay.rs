//! The pipeline that draws a picture of sprites over the whole viewport.

use crate::device::LABEL;
use crate::target::{Blend, Target, blend_state};
use wgpu::BlendFactor;

/// The position comes from a varying, so that the viewport may lie anywhere in the target.
const SHADER: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSampleLevel(picture, nearest, uv, 0.0);
}";

/// `blend` is how the sprites were drawn into the picture.
pub fn overlay(device: &wgpu::Device, target: &Target, blend: Blend) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: LABEL,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    // The picture's colour has been multiplied by alpha already.
    let mut state = blend_state(blend);
    if let Some(wgpu::BlendState { color, .. }) = &mut state {
        match blend {
            Blend::Multiply => color.dst_factor = BlendFactor::Zero,
            _ => color.src_factor = BlendFactor::One,
        }
    }
    let color = wgpu::ColorTargetState {
        blend: state,
        ..target.format.into()
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: LABEL,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: target.depth_stencil.clone(),
        multisample: wgpu::MultisampleState {
            count: target.samples,
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(color)],
        }),
        multiview_mask: None,
        cache: None,
    })
}
