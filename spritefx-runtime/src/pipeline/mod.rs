//! Render pipelines, made once for each shader and each way of drawing it.

use crate::context::{lock, view_dimension};
use crate::{Blend, Context, Error, Target};
use spritefx_core::{Effect, Shader, abi};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

/// All that a pipeline depends on besides its shader.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub target: Target,
    pub blend: Blend,
    /// The [`abi::output`] flags.
    pub output: u32,
    /// For each input, its [`abi::input`] flags and whether its format can be filtered.
    pub inputs: Vec<(u32, bool)>,
    /// For sprites, the words of parameters that each one carries.
    pub instance_words: Option<usize>,
}

pub struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
}

pub type Pipelines = HashMap<(Cow<'static, str>, bool, Variant), Arc<Pipeline>>;

pub fn find(
    context: &Context,
    effect: &Effect,
    shader: &Shader,
    variant: Variant,
) -> Result<Arc<Pipeline>, Error> {
    let key = (shader.wgsl.clone(), effect.is_guarded(), variant);
    if let Some(pipeline) = lock(&context.shared.pipelines).get(&key) {
        return Ok(pipeline.clone());
    }
    let pipeline = Arc::new(context.checked(|device| create(device, effect, shader, &key.2))?);
    let mut pipelines = lock(&context.shared.pipelines);
    // Shaders compiled at run time come and go; those built into the program are few, and stay.
    pipelines.retain(|(wgsl, ..), pipeline| {
        matches!(wgsl, Cow::Borrowed(_)) || Arc::strong_count(pipeline) > 1
    });
    pipelines.insert(key, pipeline.clone());
    Ok(pipeline)
}

/// The one place where wgpu's run-time checks are switched off. `shader` is one of `effect`'s own.
#[allow(unsafe_code)]
fn module(device: &wgpu::Device, effect: &Effect, shader: &Shader) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some(&effect.name),
        source: wgpu::ShaderSource::Wgsl(Cow::Borrowed(&shader.wgsl)),
    };
    if !effect.is_guarded() {
        return device.create_shader_module(descriptor);
    }
    let checks = wgpu::ShaderRuntimeChecks {
        bounds_checks: false,
        force_loop_bounding: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: only `unsafe` code can mark an effect as guarded, or change one that is. The mark
    // promises that every loop ends and every index and texel fetch is in range; the fetches
    // rely on the mip counts and regions that this crate binds. Division stays checked.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

fn bind_group_layout(
    device: &wgpu::Device,
    shader: &Shader,
    variant: &Variant,
) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType};
    let entry =
        |binding: u32, visibility: ShaderStages, ty: BindingType| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
    let texture = |sample_type, view_dimension| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    };
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let mut entries = [abi::FRAME_BINDING, abi::PARAMS_BINDING]
        .map(|binding| entry(binding, ShaderStages::VERTEX_FRAGMENT, uniform))
        .to_vec();
    if variant.instance_words.is_some() {
        entries.push(entry(
            abi::REGIONS_BINDING,
            ShaderStages::VERTEX,
            texture(TextureSampleType::Uint, wgpu::TextureViewDimension::D2),
        ));
    }
    for (input, &(_, filterable)) in shader.inputs.iter().zip(&variant.inputs) {
        let sampler = if filterable {
            SamplerBindingType::Filtering
        } else {
            SamplerBindingType::NonFiltering
        };
        entries.push(entry(
            input.binding,
            ShaderStages::FRAGMENT,
            texture(
                TextureSampleType::Float { filterable },
                view_dimension(input.dimension),
            ),
        ));
        entries.push(entry(
            input.binding + 1,
            ShaderStages::FRAGMENT,
            BindingType::Sampler(sampler),
        ));
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("spritefx"),
        entries: &entries,
    })
}

/// A sprite's placement, style and start, then its parameters, four words to an attribute.
fn attributes(words: usize) -> Vec<wgpu::VertexAttribute> {
    use wgpu::VertexFormat::{Float32x4, Uint32, Uint32x2, Uint32x3, Uint32x4};
    let own = (0..words)
        .step_by(4)
        .map(|first| [Uint32, Uint32x2, Uint32x3, Uint32x4][(words - first).min(4) - 1]);
    let place = |end: &mut u64, (format, shader_location): (wgpu::VertexFormat, u32)| {
        let offset = std::mem::replace(end, *end + format.size());
        Some(wgpu::VertexAttribute {
            format,
            offset,
            shader_location,
        })
    };
    [Float32x4, Uint32x4, Uint32x2]
        .into_iter()
        .chain(own)
        .zip(0..)
        .scan(0, place)
        .collect()
}

fn create(device: &wgpu::Device, effect: &Effect, shader: &Shader, variant: &Variant) -> Pipeline {
    let module = module(device, effect, shader);
    let layout = bind_group_layout(device, shader, variant);
    let of_inputs = shader
        .inputs
        .iter()
        .zip(&variant.inputs)
        .map(|(input, &(flags, _))| (input.binding, flags));
    let overrides: Vec<(String, f64)> = of_inputs
        .chain([(abi::OUTPUT_OVERRIDE, variant.output)])
        .map(|(id, flags)| (id.to_string(), flags.into()))
        .collect();
    let constants: Vec<(&str, f64)> = overrides
        .iter()
        .map(|(id, value)| (id.as_str(), *value))
        .collect();
    let compilation_options = wgpu::PipelineCompilationOptions {
        constants: &constants,
        ..Default::default()
    };
    let attributes = attributes(variant.instance_words.unwrap_or(0));
    let instances = variant.instance_words.map(|words| {
        let array_stride = 4 * (abi::SPRITE_WORDS + words) as u64;
        Some(wgpu::VertexBufferLayout {
            array_stride,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })
    });
    let pipeline_layout = wgpu::PipelineLayoutDescriptor {
        label: Some("spritefx"),
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    };
    let color = wgpu::ColorTargetState {
        format: variant.target.format,
        blend: variant.blend.state(),
        write_mask: wgpu::ColorWrites::ALL,
    };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&effect.name),
        layout: Some(&device.create_pipeline_layout(&pipeline_layout)),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(abi::VERTEX_ENTRY),
            compilation_options: compilation_options.clone(),
            buffers: instances.as_slice(),
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: variant.target.depth_stencil.clone(),
        multisample: wgpu::MultisampleState {
            count: variant.target.samples,
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(abi::FRAGMENT_ENTRY),
            compilation_options,
            targets: &[Some(color)],
        }),
        multiview_mask: None,
        cache: None,
    });
    Pipeline { pipeline, layout }
}
