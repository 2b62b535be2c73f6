//! The sprites of one camera that share a `SpriteBatch`.

use super::images::Art;
use crate::effect::{FxEffect, Uniform, texture_slots, words};
use bevy::platform::collections::HashMap;
use spritefx::{
    Blend, Context, Effect, Error, Frame, Param, Parameters, ShaderEffect, Sprite, SpriteBatch,
    Target, Texture, wgpu,
};
use std::any::{Any, TypeId};
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

/// The frames for which a batch or an atlas is kept after its last sprite, in case one returns.
const MAX_IDLE_FRAMES: u32 = 120;
/// The sprites that are fetched from memory together.
const READ_AHEAD: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style {
    pub blend: Blend,
    pub snaps: bool,
}

/// All that the sprites of a batch agree in, besides their `shared` parameters.
pub struct Setup {
    pub effect: Arc<Effect>,
    pub style: Style,
    /// Each with its slot.
    pub textures: Vec<(u32, Texture)>,
}

/// What a batch cannot change: its effect, and the slots that have textures.
pub type Kind = (TypeId, Vec<u32>);

impl Setup {
    pub fn kind<E: FxEffect>(&self) -> Kind {
        let slots = self.textures.iter().map(|(slot, _)| *slot);
        (TypeId::of::<E>(), slots.collect())
    }
}

/// A [`Batch`] of any effect.
pub trait AnyBatch: Any + Send + Sync {
    fn name(&self) -> &str;

    fn kind(&self) -> Kind;

    /// Empties it for a new frame, and says whether it is still worth keeping.
    fn clear(&mut self) -> bool;

    /// Uploads the sprites with these indices, in this order.
    fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        order: &[u32],
    ) -> Result<(), Error>;

    /// Draws a part of that order.
    fn render(&self, pass: &mut wgpu::RenderPass<'_>, range: Range<usize>);
}

pub struct Batch<E: FxEffect> {
    pub setup: Setup,
    sprites: Vec<(Sprite, Packed<E>)>,
    /// By [`Art::serial`], each with the frames since a sprite showed it.
    atlases: HashMap<u64, (Texture, u32)>,
    /// The serial of the last sprite's atlas.
    latest: Option<u64>,
    gpu: Option<Gpu<E>>,
    is_prepared: bool,
}

struct Gpu<E> {
    batch: SpriteBatch<OnSprites<E>>,
    target: Target,
    effect: Option<Arc<Effect>>,
}

impl<E: FxEffect> Batch<E> {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            sprites: Vec::new(),
            atlases: HashMap::default(),
            latest: None,
            gpu: None,
            is_prepared: false,
        }
    }

    /// Lets this frame's sprites show an image.
    pub fn add_atlas(&mut self, art: &Art) {
        if self.latest.replace(art.serial) != Some(art.serial) {
            let entry = self.atlases.entry(art.serial);
            entry.or_insert_with(|| (art.texture.clone(), 0)).1 = 0;
        }
    }

    /// Adds a sprite, and gives its index.
    pub fn push(&mut self, sprite: Sprite, uniform: Uniform<E>) -> u32 {
        self.sprites.push((sprite, Packed(uniform)));
        self.sprites.len() as u32 - 1
    }
}

impl<E: FxEffect> AnyBatch for Batch<E> {
    fn name(&self) -> &str {
        &self.setup.effect.name
    }

    fn kind(&self) -> Kind {
        self.setup.kind::<E>()
    }

    fn clear(&mut self) -> bool {
        self.sprites.clear();
        self.latest = None;
        self.is_prepared = false;
        for (_, idle) in self.atlases.values_mut() {
            *idle += 1;
        }
        let is_recent = |(_, idle): &(Texture, u32)| *idle <= MAX_IDLE_FRAMES;
        self.atlases.values().any(is_recent)
    }

    fn prepare(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        order: &[u32],
    ) -> Result<(), Error> {
        let Some(latest) = self.latest.filter(|_| !order.is_empty()) else {
            return Ok(());
        };
        let Setup {
            effect,
            style,
            textures,
        } = &self.setup;
        self.gpu.take_if(|gpu| gpu.target != *context.target());
        let gpu = self.gpu.get_or_insert_with(|| Gpu {
            batch: SpriteBatch::new(context, &self.atlases[&latest].0),
            target: context.target().clone(),
            effect: None,
        });
        let batch = &mut gpu.batch;
        if !gpu
            .effect
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(it, effect))
        {
            batch.set_effect(Effect::clone(effect))?;
            gpu.effect = Some(effect.clone());
        }

        // A batch never lets go of its only atlas, so the new ones come first.
        for (atlas, _) in self.atlases.values().filter(|(_, idle)| *idle == 0) {
            batch.add_atlas(atlas);
        }
        let is_companion = |slot: u32| effect.textures[slot as usize].is_companion;
        // An idle atlas may not suit today's companions, or be read in the place of today's atlas.
        let patience = if textures.is_empty() && !reads_atlas_whole(effect) {
            MAX_IDLE_FRAMES
        } else {
            0
        };
        for (_, (atlas, _)) in self.atlases.extract_if(|_, (_, idle)| *idle > patience) {
            batch.remove_atlas(&atlas);
        }
        for (slot, texture) in textures {
            if !is_companion(*slot) {
                batch.set_texture_at(*slot, texture)?;
                continue;
            }
            for (atlas, _) in self.atlases.values() {
                batch.set_companion_at(atlas, *slot, texture)?;
            }
        }
        batch.set_blend(style.blend);
        batch.set_pixel_snap(style.snaps);

        // The order jumps about in memory. A loop that only reads has many lines on their way at
        // once, which the loop that packs does not.
        let ahead = |chunk: &&[u32]| {
            for &index in *chunk {
                let (sprite, Packed(uniform)) = &self.sprites[index as usize];
                black_box((
                    sprite.position[0],
                    sprite.z(),
                    words(uniform).last().copied(),
                ));
            }
        };
        let indices = order.chunks(READ_AHEAD).inspect(ahead).flatten();
        let sprites = indices.map(|&index| &self.sprites[index as usize]);
        batch.prepare(encoder, frame, sprites.map(|(it, params)| (*it, params)))?;
        self.is_prepared = true;
        Ok(())
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>, range: Range<usize>) {
        if let Some(gpu) = self.gpu.as_ref().filter(|_| self.is_prepared) {
            gpu.batch.render_range(pass, range);
        }
    }
}

/// Whether an effect has a texture that is the atlas until it is set. A batch has only one of each
/// texture, so its sprites must then have one image.
pub fn reads_atlas_whole(effect: &Effect) -> bool {
    texture_slots(effect).any(|slot| effect.textures[slot as usize].optional)
}

/// `E`, with parameters that are already laid out for the shader.
///
/// A batch of an effect that does not suit sprites is a build error, but such an effect is welcome
/// on a camera. [`Plain`] stands in for it here, in code that never runs.
struct OnSprites<E>(PhantomData<fn() -> E>);

#[derive(ShaderEffect)]
enum Plain {
    Plain,
}

impl<E: FxEffect> ShaderEffect for OnSprites<E> {
    type Params = Packed<E>;
    type Texture = E::Texture;
    const EFFECT: &'static Effect = match E::EFFECT.description().sprite {
        Ok(_) => E::EFFECT,
        Err(_) => Plain::EFFECT,
    };
    const RECIPE: spritefx::__private::Recipe = E::RECIPE;
}

struct Packed<E: FxEffect>(Uniform<E>);

impl<E: FxEffect> Parameters for Packed<E> {
    type Uniform = Uniform<E>;
    const PARAMS: &'static [Param] = E::Params::PARAMS;

    fn to_uniform(&self) -> Self::Uniform {
        self.0
    }

    fn set_uniform(&mut self, uniform: &Self::Uniform) {
        self.0 = *uniform;
    }
}
