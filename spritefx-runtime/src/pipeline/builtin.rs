//! The pipelines of the runtime's own shaders.

use crate::device::LABEL;

/// The changes that one workgroup of `scatter.wgsl` writes.
pub const SCATTER_WORKGROUP: usize = 64;

/// How the size of a resampled image relates to its source's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Resample {
    /// It is the next mip level.
    Halve,
    /// It is any size.
    Stretch,
    /// Each texel has a bit for each of 32 in a row, which is set unless that one is clear.
    Coverage,
}

pub fn scatter(device: &wgpu::Device) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: LABEL,
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("scatter.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

pub fn resampler_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let source = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: LABEL,
        entries: &[source],
    })
}

pub fn resampler(
    device: &wgpu::Device,
    group: &wgpu::BindGroupLayout,
    kind: Resample,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("resample.wgsl"));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(group)],
        ..Default::default()
    });
    let entry_point = match kind {
        Resample::Halve => "halve",
        Resample::Stretch => "stretch",
        Resample::Coverage => "coverage",
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: LABEL,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
