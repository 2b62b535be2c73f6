//! The render pipeline of one of an effect's shaders, laid out as the ABI says.

use crate::device::{LABEL, view_dimension};
use crate::target::{Blend, Target, blend_state};
use spritefx_core::abi::{self, InputFlags, OutputFlags, extended};
use spritefx_core::{Dimension, Effect, Scalar, Shader};
use std::borrow::Cow;
use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// All that a pipeline depends on besides its shader.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub target: Target,
    pub blend: Blend,
    pub output: OutputFlags,
    /// For each input, its flags and whether its format can be filtered.
    pub inputs: Vec<(InputFlags, bool)>,
    /// For sprites, the words of parameters that each one carries.
    pub param_words: Option<u32>,
    /// If it draws with the extended shader, what that adds.
    pub extension: Option<Extension>,
}

/// The part of a [`Variant`] that only an extended shader has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Extension {
    pub features: u32,
    /// The binding of each texture in a slot after the first, and whether it can be filtered.
    pub slots: Vec<(u32, bool)>,
}

pub struct Pipeline {
    pub raw: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, effect: &Effect, shader: &Shader, variant: &Variant) -> Self {
        let wgsl = match variant.extension {
            Some(_) => &shader.extended_wgsl,
            None => &shader.wgsl,
        };
        let module = module(device, effect, wgsl);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: LABEL,
            entries: &layout_entries(shader, variant),
        });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: LABEL,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });

        let mut overrides = vec![(abi::OUTPUT_OVERRIDE.to_string(), variant.output.bits())];
        for (input, (flags, _)) in shader.inputs.iter().zip(&variant.inputs) {
            overrides.push((input.binding.to_string(), flags.bits()));
        }
        if let Some(extension) = &variant.extension {
            overrides.push((extended::FEATURES_OVERRIDE.to_string(), extension.features));
        }
        let constants: Vec<(&str, f64)> = overrides
            .iter()
            .map(|(id, bits)| (id.as_str(), f64::from(*bits)))
            .collect();
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };

        let attributes: Vec<_> = abi::sprite::attributes(variant.param_words.unwrap_or(0))
            .zip(0..)
            .map(|(attribute, location)| vertex_attribute(&attribute, location))
            .collect();
        let extras: Vec<_> = (extended::attributes().iter())
            .zip(attributes.len() as u32..)
            .map(|(attribute, location)| vertex_attribute(attribute, location))
            .collect();
        let mut instances = Vec::new();
        if let Some(words) = variant.param_words {
            instances.push(Some(instance_layout(
                abi::sprite::PARAMS + words,
                &attributes,
            )));
        }
        if variant.extension.is_some() {
            instances.push(Some(instance_layout(extended::WORDS, &extras)));
        }
        let color = wgpu::ColorTargetState {
            format: variant.target.format,
            blend: blend_state(variant.blend),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let raw = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&effect.name),
            layout: Some(&pipeline_layout),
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
        Self { raw, layout }
    }
}

/// The one place where wgpu's run-time checks are switched off. `wgsl` is `effect`'s own.
#[allow(unsafe_code)]
fn module(device: &wgpu::Device, effect: &Effect, wgsl: &str) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some(&effect.name),
        source: wgpu::ShaderSource::Wgsl(Cow::Borrowed(wgsl)),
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

fn layout_entries(shader: &Shader, variant: &Variant) -> Vec<wgpu::BindGroupLayoutEntry> {
    let mut entries = Vec::new();
    let mut add = |binding: u32, visibility: ShaderStages, ty: BindingType| {
        entries.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        });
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
    add(abi::FRAME_BINDING, ShaderStages::VERTEX_FRAGMENT, uniform);
    add(abi::PARAMS_BINDING, ShaderStages::VERTEX_FRAGMENT, uniform);
    if variant.param_words.is_some() {
        let dimension = match variant.extension {
            Some(_) => wgpu::TextureViewDimension::D2Array,
            None => wgpu::TextureViewDimension::D2,
        };
        let table = texture(TextureSampleType::Uint, dimension);
        add(abi::REGIONS_BINDING, ShaderStages::VERTEX, table);
    }
    let mut readers = ShaderStages::FRAGMENT;
    readers.set(ShaderStages::VERTEX, shader.grid_vertices > 0);
    let inputs = shader.inputs.iter().zip(&variant.inputs);
    let inputs =
        inputs.map(|(input, &(_, filterable))| (input.binding, input.dimension, filterable));
    let slots = variant
        .extension
        .iter()
        .flat_map(|extension| &extension.slots);
    let slots = slots.map(|&(binding, filterable)| (binding, Dimension::D2, filterable));
    for (binding, dimension, filterable) in inputs.chain(slots) {
        let sample_type = TextureSampleType::Float { filterable };
        let image = texture(sample_type, view_dimension(dimension));
        let sampler = BindingType::Sampler(if filterable {
            SamplerBindingType::Filtering
        } else {
            SamplerBindingType::NonFiltering
        });
        add(binding, readers, image);
        add(binding + 1, readers, sampler);
    }
    entries
}

fn instance_layout(
    words: u32,
    attributes: &[wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout {
        array_stride: u64::from(words) * WORD_BYTES,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    }
}

fn vertex_attribute(attribute: &abi::sprite::Attribute, location: u32) -> wgpu::VertexAttribute {
    use wgpu::VertexFormat::*;
    let formats = match attribute.scalar {
        Scalar::Float => [Float32, Float32x2, Float32x3, Float32x4],
        Scalar::Int => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Scalar::Uint | Scalar::Bool => [Uint32, Uint32x2, Uint32x3, Uint32x4],
    };
    wgpu::VertexAttribute {
        format: formats[attribute.words.len() - 1],
        offset: u64::from(attribute.words.start) * WORD_BYTES,
        shader_location: location,
    }
}
