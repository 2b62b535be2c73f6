//! The pipelines that work out fields. Each draws rectangles, one for each [`Instance`].

use crate::device::{Device, LABEL, lock};
use crate::error::Error;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// What every kernel writes.
pub const FIELD_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// An instance is a strip of this many vertices.
pub const VERTICES: u32 = 4;

/// A fragment shader of `blur.wgsl` or `distance.wgsl`, which say what each one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kernel {
    Halve,
    BlurRows,
    BlurColumns,
    Coverage,
    DistanceRows,
    DistanceColumns,
}

/// What lies beyond a source's rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Nothing, as round a sprite.
    Clear,
    /// Its mirror image, as round the screen.
    Mirrored,
}

/// The textures of a kernel's bind group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inputs {
    /// A 2D texture.
    Flat,
    /// A 2D array texture.
    Layers,
    /// Two 2D textures.
    Pair,
}

/// All that tells one kernel's pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KernelKey {
    pub kernel: Kernel,
    pub edges: Edges,
    pub inputs: Inputs,
    /// Whether it reads a picture, and not another kernel's result.
    pub reads_picture: bool,
}

/// One rectangle to draw. Lengths are in texels, and rows count from the top.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    /// The corner and the size of what it writes.
    pub target: [f32; 4],
    /// The corner and the size of what it may read.
    pub source: [f32; 4],
    /// A position in the target's rectangle is `offset + position * scale` in the source's.
    pub offset: [f32; 2],
    pub scale: [f32; 2],
    /// The size of the whole target texture.
    pub target_size: [f32; 2],
    pub source_layer: f32,
    /// How far the kernel looks.
    pub reach: f32,
    /// A blur's standard deviation.
    pub sigma: f32,
}

const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![
    0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x2, 4 => Float32x3
];

pub struct KernelPipelines {
    device: Arc<Device>,
    layouts: Mutex<HashMap<Inputs, wgpu::BindGroupLayout>>,
    pipelines: Mutex<HashMap<KernelKey, wgpu::RenderPipeline>>,
}

impl KernelPipelines {
    pub fn new(device: Arc<Device>) -> Self {
        Self {
            device,
            layouts: Mutex::default(),
            pipelines: Mutex::default(),
        }
    }

    /// A linear sampler at binding 0, and then the textures.
    pub fn layout(&self, inputs: Inputs) -> wgpu::BindGroupLayout {
        lock(&self.layouts)
            .entry(inputs)
            .or_insert_with(|| create_layout(&self.device.raw, inputs))
            .clone()
    }

    pub fn count(&self) -> usize {
        lock(&self.pipelines).len()
    }

    pub fn get(&self, key: KernelKey) -> Result<wgpu::RenderPipeline, Error> {
        if let Some(pipeline) = lock(&self.pipelines).get(&key) {
            return Ok(pipeline.clone());
        }
        let layout = self.layout(key.inputs);
        let create = |device: &_| create_pipeline(device, &layout, key);
        let pipeline = self.device.checked(create)?;
        lock(&self.pipelines).insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

fn create_layout(device: &wgpu::Device, inputs: Inputs) -> wgpu::BindGroupLayout {
    let entry = |binding: u32, ty: wgpu::BindingType| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: match inputs {
            Inputs::Layers => wgpu::TextureViewDimension::D2Array,
            Inputs::Flat | Inputs::Pair => wgpu::TextureViewDimension::D2,
        },
        multisampled: false,
    };
    let mut entries = vec![entry(0, sampler), entry(1, texture)];
    if inputs == Inputs::Pair {
        entries.push(entry(2, texture));
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: LABEL,
        entries: &entries,
    })
}

fn create_pipeline(
    device: &wgpu::Device,
    group: &wgpu::BindGroupLayout,
    key: KernelKey,
) -> wgpu::RenderPipeline {
    let blur = include_str!("blur.wgsl");
    let distance = include_str!("distance.wgsl");
    let (kernels, entry_point) = match key.kernel {
        Kernel::Halve => (blur, "halve"),
        Kernel::BlurRows => (blur, "blur_rows"),
        Kernel::BlurColumns => (blur, "blur_columns"),
        Kernel::Coverage => (distance, "coverage"),
        Kernel::DistanceRows => (distance, "distance_rows"),
        Kernel::DistanceColumns => (distance, "distance_columns"),
    };
    let reads = match key.inputs {
        Inputs::Layers => include_str!("layers.wgsl"),
        Inputs::Flat | Inputs::Pair => include_str!("flat.wgsl"),
    };
    let text = format!(
        "const READS_PICTURE = {};\nconst IS_MIRRORED = {};\n{}{reads}{kernels}",
        key.reads_picture,
        key.edges == Edges::Mirrored,
        include_str!("rectangle.wgsl"),
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: LABEL,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(group)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: LABEL,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &ATTRIBUTES,
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: &[Some(FIELD_FORMAT.into())],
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
