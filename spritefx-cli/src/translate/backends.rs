//! Writes a shader through naga's back ends, with its overrides applied.
//!
//! As in the runtime, naga adds no loop or bounds checks, because the compiler has its own.

use super::flags::{Flags, input_name};
use crate::args::Stage;
use anyhow::{Context, Error, Result};
use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, glsl, hlsl, msl};
use naga::valid::ModuleInfo;
use naga::{Module, ResourceBinding, ShaderStage};
use spritefx::compiler::__naga::{validate, write_spirv};
use spritefx::describe::Shader;
use spritefx::{Effect, layout};

const GLSL_VERSION: u16 = 300;
/// The first version with an invariant position.
const MSL_VERSION: (u8, u8) = (2, 1);
/// The register space of the table that leads from a sampler's slot to its place in the heap.
const HLSL_SAMPLER_TABLE_SPACE: u8 = 1;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Buffer,
    /// A texture whose sampler has the next binding.
    Sampled,
    /// A texture with no sampler.
    Fetched,
}

/// Something that a program binds.
struct Resource {
    name: String,
    kind: Kind,
    binding: u32,
    /// Its number among the buffers or the textures, in HLSL and MSL. A sampler has its texture's.
    slot: u8,
}

/// A shader with no overrides left.
pub struct Specialized {
    module: Module,
    info: ModuleInfo,
    resources: Vec<Resource>,
}

impl Specialized {
    pub fn new(effect: &Effect, shader: &Shader, flags: &Flags) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(&shader.wgsl)?;
        let info = validate(&module).map_err(Error::msg)?;
        let mut constants = PipelineConstants::default();
        for (id, value) in flags.overrides(shader) {
            let mut declared = module.overrides.iter().filter_map(|(_, item)| item.id);
            if declared.any(|declared| u32::from(declared) == id) {
                constants.insert(id.to_string(), value.into());
            }
        }
        let (module, info) = process_overrides(&module, &info, None, &constants)?;
        Ok(Self {
            resources: resources(effect, shader, &module)?,
            module: module.into_owned(),
            info: info.into_owned(),
        })
    }

    pub fn spirv(&self) -> Result<Vec<u32>> {
        write_spirv(&self.module, &self.info).map_err(Error::msg)
    }

    pub fn glsl(&self, stage: Stage) -> Result<String> {
        let (shader_stage, entry_point) = match stage {
            Stage::Vertex => (ShaderStage::Vertex, layout::VERTEX_ENTRY),
            Stage::Fragment => (ShaderStage::Fragment, layout::FRAGMENT_ENTRY),
        };
        let options = glsl::Options {
            version: glsl::Version::Embedded {
                version: GLSL_VERSION,
                is_webgl: true,
            },
            ..Default::default()
        };
        let pipeline = glsl::PipelineOptions {
            shader_stage,
            entry_point: entry_point.into(),
            multiview: None,
        };
        let mut code = String::new();
        let reflection = glsl::Writer::new(
            &mut code,
            &self.module,
            &self.info,
            &options,
            &pipeline,
            Default::default(),
        )
        .and_then(|mut writer| writer.write())
        .context("GLSL ES 3.00 cannot express this shader")?;

        let blocks = reflection.uniforms.iter();
        let textures = reflection.texture_mapping.iter();
        let names: Vec<_> = blocks
            .map(|(&global, name)| (global, name))
            .chain(textures.map(|(name, mapping)| (mapping.texture, name)))
            .collect();
        Ok(self.with_bindings(code, |resource| {
            let wanted = Some(group_zero(resource.binding));
            let (_, name) = names
                .iter()
                .find(|(global, _)| self.module.global_variables[*global].binding == wanted)?;
            Some(match resource.kind {
                Kind::Buffer => format!("uniform block {name}"),
                Kind::Sampled | Kind::Fetched => format!("uniform {name}"),
            })
        }))
    }

    pub fn hlsl(&self) -> Result<String> {
        let mut options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V5_1,
            fake_missing_bindings: false,
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let table = hlsl::BindTarget {
            space: HLSL_SAMPLER_TABLE_SPACE,
            ..Default::default()
        };
        let key = hlsl::SamplerIndexBufferKey { group: 0 };
        options.sampler_buffer_binding_map.insert(key, table);
        for resource in &self.resources {
            let target = hlsl::BindTarget {
                register: resource.slot.into(),
                ..Default::default()
            };
            let map = &mut options.binding_map;
            map.insert(group_zero(resource.binding), target);
            if resource.kind == Kind::Sampled {
                map.insert(group_zero(resource.binding + 1), target);
            }
        }
        let fragment = hlsl::FragmentEntryPoint::new(&self.module, layout::FRAGMENT_ENTRY);
        let mut code = String::new();
        let reflection = hlsl::Writer::new(&mut code, &options, &Default::default()).write(
            &self.module,
            &self.info,
            fragment.as_ref(),
        )?;
        for name in reflection.entry_point_names {
            name?;
        }
        Ok(self.with_bindings(code, |&Resource { kind, slot, .. }| {
            Some(match kind {
                Kind::Buffer => format!("b{slot}"),
                Kind::Sampled => format!("t{slot}, and entry {slot} of the sampler table"),
                Kind::Fetched => format!("t{slot}"),
            })
        }))
    }

    pub fn msl(&self) -> Result<String> {
        let mut bound = msl::EntryPointResources::default();
        for resource in &self.resources {
            let is_buffer = resource.kind == Kind::Buffer;
            let target = msl::BindTarget {
                buffer: is_buffer.then_some(resource.slot),
                texture: (!is_buffer).then_some(resource.slot),
                ..Default::default()
            };
            bound.resources.insert(group_zero(resource.binding), target);
            if resource.kind == Kind::Sampled {
                let sampler = msl::BindTarget {
                    sampler: Some(msl::BindSamplerTarget::Resource(resource.slot)),
                    ..Default::default()
                };
                let binding = group_zero(resource.binding + 1);
                bound.resources.insert(binding, sampler);
            }
        }
        let options = msl::Options {
            lang_version: MSL_VERSION,
            per_entry_point_map: [layout::VERTEX_ENTRY, layout::FRAGMENT_ENTRY]
                .map(|name| (name.into(), bound.clone()))
                .into(),
            fake_missing_bindings: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let (code, reflection) =
            msl::write_string(&self.module, &self.info, &options, &Default::default())?;
        for name in reflection.entry_point_names {
            name?;
        }
        Ok(self.with_bindings(code, |&Resource { kind, slot, .. }| {
            Some(match kind {
                Kind::Buffer => format!("buffer({slot})"),
                Kind::Sampled => format!("texture({slot}), sampler({slot})"),
                Kind::Fetched => format!("texture({slot})"),
            })
        }))
    }

    /// Lists where each resource is bound. The list comes last, as `#version` must come first.
    fn with_bindings(&self, code: String, place: impl Fn(&Resource) -> Option<String>) -> String {
        let mut code = format!("{}\n\n// Bindings:\n", code.trim_end());
        for resource in &self.resources {
            if let Some(place) = place(resource) {
                code += &format!("//   {}: {place}\n", resource.name);
            }
        }
        code
    }
}

fn group_zero(binding: u32) -> ResourceBinding {
    ResourceBinding { group: 0, binding }
}

/// What the module declares. Textures are numbered without gaps, since Metal has only 16 samplers.
fn resources(effect: &Effect, shader: &Shader, module: &Module) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    let mut add = |name: &str, kind: Kind, binding: u32, slot: usize| -> Result<()> {
        let mut globals = module.global_variables.iter();
        if globals.any(|(_, global)| global.binding == Some(group_zero(binding))) {
            resources.push(Resource {
                name: name.into(),
                kind,
                binding,
                slot: slot
                    .try_into()
                    .context("the shader has too many textures")?,
            });
        }
        Ok(())
    };
    add("frame", Kind::Buffer, layout::FRAME_BINDING, 0)?;
    add("parameters", Kind::Buffer, layout::PARAMS_BINDING, 1)?;
    for (slot, input) in shader.inputs.iter().enumerate() {
        let name = input_name(effect, input);
        add(&name, Kind::Sampled, input.binding, slot)?;
    }
    let next = shader.inputs.len();
    add("regions", Kind::Fetched, layout::REGIONS_BINDING, next)?;
    Ok(resources)
}
