//! One post effect of one camera.

use crate::effect::{FxEffect, FxParams, PICTURE_SLOT, Uniform};
use spritefx::{Blend, Context, Effect, Error, Frame, FullscreenPass, Target, Texture, wgpu};
use std::any::Any;
use std::sync::Arc;

/// What a camera's entity says in one frame.
pub struct Settings<E: FxEffect> {
    pub effect: Arc<Effect>,
    pub uniform: Uniform<E>,
    /// Each with its slot.
    pub textures: Vec<(u32, Texture)>,
    pub start: f64,
}

/// A [`Filter`] of any effect.
pub trait AnyFilter: Any + Send + Sync {
    fn name(&self) -> &str;

    /// Runs all but the last draw, on the camera's `picture`.
    fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        picture: &Texture,
    ) -> Result<(), Error>;

    fn render(&self, pass: &mut wgpu::RenderPass<'_>);
}

pub struct Filter<E: FxEffect> {
    settings: Settings<E>,
    gpu: Option<(FullscreenPass<E>, Target)>,
}

impl<E: FxEffect> Filter<E> {
    pub fn new(settings: Settings<E>) -> Self {
        Self {
            settings,
            gpu: None,
        }
    }

    /// Keeps the effect's buffers, unless its code, its start or its set of textures has changed.
    pub fn set(&mut self, settings: Settings<E>) {
        let old = std::mem::replace(&mut self.settings, settings);
        let new = &self.settings;
        let slot = |(slot, _): &(u32, Texture)| *slot;
        let has_same_slots = old
            .textures
            .iter()
            .map(slot)
            .eq(new.textures.iter().map(slot));
        if !Arc::ptr_eq(&old.effect, &new.effect) || old.start != new.start || !has_same_slots {
            self.gpu = None;
        }
    }
}

impl<E: FxEffect> AnyFilter for Filter<E> {
    fn name(&self) -> &str {
        &self.settings.effect.name
    }

    fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        picture: &Texture,
    ) -> Result<(), Error> {
        let settings = &self.settings;
        let pass = match &mut self.gpu {
            Some((pass, target)) if target == context.target() => pass,
            stale => {
                let mut pass = FullscreenPass::new(context);
                pass.set_effect(Effect::clone(&settings.effect))?;
                // A camera with a clear background stays clear.
                pass.set_blend(Blend::Replace);
                pass.restart(settings.start);
                &mut stale.insert((pass, context.target().clone())).0
            }
        };
        pass.set_texture_at(PICTURE_SLOT, picture)?;
        for (slot, texture) in &settings.textures {
            pass.set_texture_at(*slot, texture)?;
        }
        pass.prepare(encoder, frame, &E::Params::from_uniform(settings.uniform))
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((effect, _)) = &self.gpu {
            effect.render(pass);
        }
    }
}
