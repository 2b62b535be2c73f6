//! What a draw looks like: an effect, its textures and its blending. A material holds nothing that
//! changes from frame to frame, so it can be bound for any number of views and sets of sprites.

mod events;
mod layout;
mod uniforms;

pub use events::Events;
pub use layout::same_layout;
pub use uniforms::{UniformBindings, Uniforms};

use crate::context::Context;
use crate::device::LABEL;
use crate::error::Error;
use crate::pipeline::{Extension, Pipeline, Variant};
use crate::target::{Blend, Target};
use crate::texture::{Reading, Texture};
use spritefx_core::abi::{self, OutputFlags};
use spritefx_core::{Effect, Input, Param, Shader, Source, Values};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Stands for the effect's type in a [`crate::SpriteBatch`] or [`crate::FullscreenPass`] whose
/// effect was compiled at run time, and whose parameters are [`spritefx_core::Values`].
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}

/// A pipeline and its bindings.
#[derive(Clone)]
pub struct Draw {
    pipeline: Arc<Pipeline>,
    bind_group: wgpu::BindGroup,
}

impl Draw {
    pub fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline.raw);
        pass.set_bind_group(0, &self.bind_group, &[]);
    }
}

/// How to draw one of an effect's shaders.
pub struct DrawDescriptor<'a> {
    pub shader: &'a Shader,
    pub target: Target,
    pub blend: Blend,
    /// Flags besides those that follow from the target and the blending.
    pub flags: OutputFlags,
    pub uniforms: UniformBindings<'a>,
    /// One for each of the shader's inputs.
    pub readings: Vec<Reading>,
    /// Only sprites have these.
    pub regions: Option<RegionBindings<'a>>,
}

/// How a sprite shader finds its frames.
#[derive(Clone, Copy)]
pub struct RegionBindings<'a> {
    pub table: &'a wgpu::TextureView,
    /// If the draw takes the extended shader, its features.
    pub features: Option<u32>,
    /// What that reads in the slots after the first, each with its binding.
    pub slots: &'a [(u32, Reading)],
}

/// An effect with the textures and the blending that a program has chosen for it.
#[derive(Clone)]
pub struct Material {
    effect: Effect,
    textures: Vec<Option<Texture>>,
    blend: Blend,
    /// Until the program chooses a blend, the one for an effect that names none.
    usual_blend: Option<Blend>,
    version: u64,
}

impl Material {
    pub fn new(effect: Effect, usual_blend: Blend) -> Self {
        Self {
            textures: vec![None; effect.textures.len()],
            blend: effect.blend.unwrap_or(usual_blend),
            usual_blend: Some(usual_blend),
            effect,
            version: 0,
        }
    }

    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    pub fn blend(&self) -> Blend {
        self.blend
    }

    /// Counts the changes, and its textures' own. A [`Draw`] of an earlier version is out of
    /// date.
    pub fn version(&self) -> u64 {
        let textures = self.textures.iter().flatten();
        self.version + textures.map(Texture::generation).sum::<u64>()
    }

    pub fn has_texture(&self, slot: u32, texture: &Texture) -> bool {
        self.textures.get(slot as usize).and_then(Option::as_ref) == Some(texture)
    }

    pub fn set_texture(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        let bound = self.textures.get_mut(slot as usize);
        let bound = bound.ok_or(Error::NoSuchTexture(slot))?;
        if bound.as_ref() != Some(texture) {
            // The old texture's share of the version stays, so that the version never falls.
            let old = bound.replace(texture.clone());
            self.version += 1 + old.as_ref().map_or(0, Texture::generation);
        }
        Ok(())
    }

    pub fn unset_texture(&mut self, slot: u32) {
        if let Some(old) = self.textures[slot as usize].take() {
            self.version += 1 + old.generation();
        }
    }

    /// Whether some optional slot reads channel 0, as it has not been set.
    pub fn has_fallback(&self) -> bool {
        let mut slots = self.effect.textures.iter().zip(&self.textures);
        slots.any(|(slot, texture)| slot.optional && texture.is_none())
    }

    /// Whether the program has set this blend.
    pub fn has_chosen(&self, blend: Blend) -> bool {
        self.usual_blend.is_none() && self.blend == blend
    }

    pub fn set_blend(&mut self, blend: Blend) {
        self.usual_blend = None;
        if self.blend != blend {
            self.blend = blend;
            self.version += 1;
        }
    }

    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        same_layout(&self.effect, &effect)?;
        if let Some(usual) = self.usual_blend {
            self.blend = effect.blend.unwrap_or(usual);
        }
        self.effect = effect;
        self.version += 1;
        Ok(())
    }

    /// Checks that these can be the words of the parameters' uniform struct.
    pub fn check_words(&self, words: &[u32]) -> Result<(), Error> {
        if words.len() == self.effect.uniform_words as usize {
            return Ok(());
        }
        Err(foreign_values())
    }

    /// Checks that these are values of the effect's own parameters.
    pub fn check_values(&self, values: &Values) -> Result<(), Error> {
        fn identity(param: &Param) -> impl PartialEq {
            (param.offset, param.ty, &*param.name, &*param.stage)
        }
        let own = self.effect.params.iter().map(identity);
        if !own.eq(values.params().iter().map(identity)) {
            return Err(foreign_values());
        }
        self.check_words(values.words())
    }

    /// The texture that a source reads. An optional slot reads channel 0 until it is set.
    pub fn texture(&self, source: Source) -> Option<&Texture> {
        let Source::Texture(slot) = source else {
            return None;
        };
        match self.textures.get(slot as usize)? {
            None if self.effect.textures[slot as usize].optional => self.textures[0].as_ref(),
            texture => texture.as_ref(),
        }
    }

    /// How to read an input that is no buffer. An unset channel is transparent black.
    pub fn reading(&self, context: &Context, input: &Input) -> Result<Reading, Error> {
        if let Some(texture) = self.texture(input.source) {
            return texture.reading(context, input, None);
        }
        if let Source::Texture(index @ abi::CHANNELS..) = input.source {
            let slot = self.effect.textures.get(index as usize);
            let slot = slot.ok_or(Error::NoSuchTexture(index))?;
            if !slot.optional && !slot.may_be_blank {
                return Err(Error::MissingTexture(slot.name.to_string()));
            }
            return Ok(Reading::filled(context, input.dimension, slot.blank));
        }
        Ok(Reading::blank(context, input.dimension))
    }

    /// Finds the pipeline of one of the effect's own shaders, and binds what it reads.
    pub fn bind(&self, context: &Context, draw: DrawDescriptor<'_>) -> Result<Draw, Error> {
        use wgpu::BindingResource::{Buffer, Sampler, TextureView};
        let shared = &context.shared;
        let readings = draw.readings.iter();
        let slots = draw.regions.map_or(&[][..], |regions| regions.slots);
        let extension = |features| Extension {
            features,
            slots: slots
                .iter()
                .map(|(binding, it)| (*binding, it.is_filterable))
                .collect(),
        };
        let variant = Variant {
            extension: draw
                .regions
                .and_then(|regions| regions.features)
                .map(extension),
            output: draw.target.flags(draw.blend, shared.device.backend) | draw.flags,
            target: draw.target,
            blend: draw.blend,
            inputs: readings.map(|it| (it.flags, it.is_filterable)).collect(),
            param_words: draw.regions.map(|_| self.effect.carried_words() as u32),
        };
        let pipeline = shared
            .pipelines
            .effect(&self.effect, draw.shader, variant)?;

        let mut entries = Vec::new();
        let mut add = |binding, resource| entries.push(wgpu::BindGroupEntry { binding, resource });
        add(abi::FRAME_BINDING, Buffer(draw.uniforms.frame));
        add(abi::PARAMS_BINDING, Buffer(draw.uniforms.params));
        if let Some(regions) = draw.regions {
            add(abi::REGIONS_BINDING, TextureView(regions.table));
        }
        let inputs = draw
            .shader
            .inputs
            .iter()
            .map(|input| input.binding)
            .zip(&draw.readings);
        for (binding, reading) in inputs.chain(slots.iter().map(|(binding, it)| (*binding, it))) {
            add(binding, TextureView(&reading.view));
            add(binding + 1, Sampler(&reading.sampler));
        }
        let descriptor = wgpu::BindGroupDescriptor {
            label: LABEL,
            layout: &pipeline.layout,
            entries: &entries,
        };
        let bind_group = shared
            .device
            .checked(|raw| raw.create_bind_group(&descriptor))?;
        Ok(Draw {
            pipeline,
            bind_group,
        })
    }
}

fn foreign_values() -> Error {
    Error::LayoutChanged("the values belong to another effect".into())
}

/// Equal materials draw alike, whatever their versions.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        self.blend == other.blend && self.textures == other.textures && self.effect == other.effect
    }
}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.effect.name, self.blend).hash(state);
        for texture in self.textures.iter().flatten() {
            texture.id().hash(state);
        }
    }
}
