//! Pipelines, each made once for a context.

mod builtin;
mod effect;
pub mod kernel;
mod overlay;

pub use builtin::{Resample, SCATTER_WORKGROUP};
pub use effect::{Extension, Pipeline, Variant};

use crate::device::{Device, LABEL, lock};
use crate::error::Error;
use crate::target::{Blend, Target};
use spritefx_core::{Effect, ScratchWork, Shader};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(PartialEq, Eq, Hash)]
struct Key {
    wgsl: Cow<'static, str>,
    is_guarded: bool,
    variant: Variant,
}

pub struct Pipelines {
    pub kernels: kernel::KernelPipelines,
    device: Arc<Device>,
    effects: Mutex<HashMap<Key, Arc<Pipeline>>>,
    /// How many of those have ever been made.
    effects_made: AtomicUsize,
    resamplers: Mutex<HashMap<(Resample, wgpu::TextureFormat), wgpu::RenderPipeline>>,
    resampler_layout: OnceLock<wgpu::BindGroupLayout>,
    overlays: Mutex<HashMap<(Target, Blend), wgpu::RenderPipeline>>,
    scatter: OnceLock<wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: Arc<Device>) -> Self {
        Self {
            kernels: kernel::KernelPipelines::new(device.clone()),
            device,
            effects: Mutex::default(),
            effects_made: AtomicUsize::new(0),
            resamplers: Mutex::default(),
            resampler_layout: OnceLock::new(),
            overlays: Mutex::default(),
            scatter: OnceLock::new(),
        }
    }

    /// The pipeline of `shader`, which is one of `effect`'s own.
    pub fn effect(
        &self,
        effect: &Effect,
        shader: &Shader,
        variant: Variant,
    ) -> Result<Arc<Pipeline>, Error> {
        let key = Key {
            wgsl: shader.wgsl.clone(),
            is_guarded: effect.is_guarded(),
            variant,
        };
        if let Some(pipeline) = lock(&self.effects).get(&key) {
            return Ok(pipeline.clone());
        }
        let create = |device: &_| Pipeline::new(device, effect, shader, &key.variant);
        let pipeline = Arc::new(self.device.checked(create)?);
        self.effects_made.fetch_add(1, Ordering::Relaxed);
        let mut effects = lock(&self.effects);
        // Shaders compiled at run time come and go. Those built into the program are few, and stay.
        effects.retain(|key, pipeline| {
            matches!(key.wgsl, Cow::Borrowed(_)) || Arc::strong_count(pipeline) > 1
        });
        // Another thread may have made the same one meanwhile, and be holding it.
        Ok(effects.entry(key).or_insert(pipeline).clone())
    }

    /// Those that are in the cache for any of an effect's shaders.
    pub fn of_effect(&self, effect: &Effect) -> Vec<Arc<Pipeline>> {
        let mut shaders: Vec<&Shader> = effect.sprite.iter().collect();
        shaders.extend(effect.passes.iter().map(|pass| &pass.shader));
        for result in effect.scratch.iter() {
            if let ScratchWork::Draw(shader, _) = &result.work {
                shaders.push(shader);
            }
        }
        let effects = lock(&self.effects);
        let own = effects
            .iter()
            .filter(|(key, _)| shaders.iter().any(|shader| shader.wgsl == key.wgsl));
        own.map(|(_, pipeline)| pipeline.clone()).collect()
    }

    /// How many of all kinds have ever been made.
    pub fn made(&self) -> usize {
        self.effects_made.load(Ordering::Relaxed)
            + self.kernels.count()
            + lock(&self.resamplers).len()
            + lock(&self.overlays).len()
            + usize::from(self.scatter.get().is_some())
    }

    /// Draws the texture at binding 0 at another size, as three vertices.
    pub fn resampler(&self, kind: Resample, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let layout = self.resampler_layout();
        lock(&self.resamplers)
            .entry((kind, format))
            .or_insert_with(|| builtin::resampler(&self.device.raw, layout, kind, format))
            .clone()
    }

    /// The bind group with which a resampler reads a view.
    pub fn resampler_source(&self, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let descriptor = wgpu::BindGroupDescriptor {
            label: LABEL,
            layout: self.resampler_layout(),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(view),
            }],
        };
        self.device.raw.create_bind_group(&descriptor)
    }

    fn resampler_layout(&self) -> &wgpu::BindGroupLayout {
        self.resampler_layout
            .get_or_init(|| builtin::resampler_layout(&self.device.raw))
    }

    /// Draws the texture at binding 0, into which sprites were blended, as three vertices.
    pub fn overlay(&self, target: &Target, blend: Blend) -> Result<wgpu::RenderPipeline, Error> {
        let mut overlays = lock(&self.overlays);
        let key = (target.clone(), blend);
        if let Some(pipeline) = overlays.get(&key) {
            return Ok(pipeline.clone());
        }
        let create = |device: &_| overlay::overlay(device, target, blend);
        Ok(overlays
            .entry(key)
            .or_insert(self.device.checked(create)?)
            .clone())
    }

    /// Writes a list of changes into a buffer of sprites.
    pub fn scatter(&self) -> &wgpu::ComputePipeline {
        self.scatter
            .get_or_init(|| builtin::scatter(&self.device.raw))
    }
}
