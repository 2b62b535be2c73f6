//! Pipelines, each made once for a context.

mod builtin;
mod effect;
pub mod kernel;
mod overlay;

pub use builtin::{Resample, SCATTER_WORKGROUP};
pub use effect::{Extension, Pipeline, Variant};

use crate::device::{Device, lock};
use crate::error::Error;
use crate::target::{Blend, Target};
use spritefx_core::{Effect, Shader};
use std::borrow::Cow;
use std::collections::HashMap;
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
        let mut effects = lock(&self.effects);
        // Shaders compiled at run time come and go. Those built into the program are few, and stay.
        effects.retain(|key, pipeline| {
            matches!(key.wgsl, Cow::Borrowed(_)) || Arc::strong_count(pipeline) > 1
        });
        effects.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    /// Draws the texture at binding 0 at another size, as three vertices.
    pub fn resampler(&self, kind: Resample, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let layout = self.resampler_layout();
        lock(&self.resamplers)
            .entry((kind, format))
            .or_insert_with(|| builtin::resampler(&self.device.raw, layout, kind, format))
            .clone()
    }

    /// The layout of a resampler's bind group.
    pub fn resampler_layout(&self) -> &wgpu::BindGroupLayout {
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
