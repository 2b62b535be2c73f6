//! Many sprites of one effect and one texture, in one draw call.

use super::binding::{ATLAS_SLOT, Binding, sprite_shader};
use super::instance::Sprite;
use super::storage::Storage;
use super::updates::Updates;
use crate::context::Context;
use crate::error::Error;
use crate::material::{Dynamic, Events, Material, Uniforms};
use crate::target::Blend;
use crate::texture::{Texture, TextureId};
use crate::view::{Frame, View};
use spritefx_core::abi::SPRITE_WORDS;
use spritefx_core::{Effect, Parameters, ShaderEffect, Values};
use std::borrow::{Borrow, Cow};
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

/// Sprites of the effect `E`, each with its own parameters, drawn in order by one draw call.
///
/// In each frame, call [`prepare`](Self::prepare) or [`update`](Self::update) with the encoder
/// that will hold the pass, and then [`render`](Self::render) in that pass. If that encoder is
/// dropped, the sprites go up with a later one.
///
/// ```no_run
/// use spritefx_core::ShaderEffect;
/// use spritefx_runtime::{Error, Frame, Sprite, SpriteBatch, wgpu};
///
/// fn draw<E: ShaderEffect>(
///     batch: &mut SpriteBatch<E>,
///     enemies: &[(Sprite, E::Params)],
///     frame: &Frame,
///     encoder: &mut wgpu::CommandEncoder,
///     pass: &wgpu::RenderPassDescriptor<'_>,
/// ) -> Result<(), Error> {
///     batch.prepare(encoder, frame, enemies.iter().map(|(sprite, params)| (*sprite, params)))?;
///     batch.render(&mut encoder.begin_render_pass(pass));
///     Ok(())
/// }
/// ```
pub struct SpriteBatch<E> {
    material: Material,
    /// The material's channel 0.
    atlas: Texture,
    storage: Storage,
    uniforms: Uniforms,
    /// The uniform struct that `shared` parameters are read from.
    shared: Vec<u32>,
    is_shared_set: bool,
    shared_events: Events,
    depth: f32,
    /// `None` draws nothing.
    binding: Option<Binding>,
    /// The vertices of each sprite.
    vertices: u32,
    effect_type: PhantomData<fn() -> E>,
}

impl<E: ShaderEffect> SpriteBatch<E> {
    /// A constant, so that the optimiser unrolls [`Sprite::pack`] for each effect.
    const PICKED: &[u32] = match &E::EFFECT.description().sprite_words {
        Cow::Borrowed(words) => words,
        Cow::Owned(words) => words.as_slice(),
    };

    /// An empty batch of frames of `atlas`, with alpha blending.
    ///
    /// An effect that cannot be drawn on sprites makes this a build error that says why.
    pub fn new(context: &Context, atlas: &Texture) -> Self {
        const {
            if let Err(Cow::Borrowed(why)) = &E::EFFECT.description().sprite {
                panic!("{}", *why);
            }
        }
        Self::with_effect(context, atlas, E::EFFECT.clone())
    }

    /// Replaces the sprites.
    ///
    /// # Errors
    ///
    /// After [`Error::ForeignRegion`] or [`Error::TooManySprites`], the batch keeps the old
    /// sprites. After [`Error::MissingTexture`], [`Error::UnsuitableTexture`], or
    /// [`Error::Device`] for a target that the device lacks, it has the new ones and draws nothing.
    pub fn prepare<P: Borrow<E::Params>>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sprites: impl IntoIterator<Item = (Sprite, P)>,
    ) -> Result<(), Error> {
        let mut sprites = sprites.into_iter().peekable();
        let first = sprites.peek().filter(|_| !self.is_shared_set);
        let shared = first.map(|(_, params)| params.borrow().to_uniform());
        let words = SPRITE_WORDS + Self::PICKED.len();
        self.storage
            .replace(self.atlas.id(), sprites, words, Self::write)?;
        if let Some(shared) = shared {
            self.shared.copy_from_slice(bytemuck::cast_slice(&[shared]));
        }
        self.send(encoder, frame)
    }

    /// Keeps the sprites, changes those with the given indices, and moves on to `frame`. The cost
    /// follows the number of changes, which may be none.
    ///
    /// # Errors
    ///
    /// As [`Self::prepare`], or [`Error::NoSuchSprite`], which also changes nothing.
    /// [`Error::AtlasChanged`] and [`Error::SpritesLost`] last until the next `prepare`.
    pub fn update<Kind>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        changes: impl Updates<E::Params, Kind>,
    ) -> Result<(), Error> {
        let changes = changes
            .into_changes()
            .map(|(index, sprite, params)| (index, (sprite, params)));
        self.storage
            .change(encoder, self.atlas.id(), changes, Self::write)?;
        self.send(encoder, frame)
    }

    /// Sets the `shared` parameters. Until this is called, they are the first prepared sprite's.
    pub fn set_shared(&mut self, params: &E::Params) {
        self.shared
            .copy_from_slice(bytemuck::cast_slice(&[params.to_uniform()]));
        self.is_shared_set = true;
    }

    /// Binds a channel or a named texture, from the next `prepare` or `update`.
    ///
    /// Channel 0 is the atlas. With another atlas, the next call must be a `prepare`, of sprites
    /// whose regions come from it.
    pub fn set_texture(&mut self, slot: E::Texture, texture: &Texture) {
        // The type has no variant without a slot.
        self.set_texture_at(slot.into(), texture).ok();
    }

    #[inline(always)]
    fn write<P: Borrow<E::Params>>(instance: &mut [u32], item: (Sprite, P)) -> TextureId {
        let (sprite, params) = item;
        let uniform = [params.borrow().to_uniform()];
        sprite.pack(instance, bytemuck::cast_slice(&uniform), Self::PICKED)
    }
}

impl SpriteBatch<Dynamic> {
    /// An empty batch of an effect that was compiled at run time.
    ///
    /// # Errors
    ///
    /// [`Error::NotForSprites`] if the effect can only be drawn full screen.
    pub fn from_effect(context: &Context, atlas: &Texture, effect: Effect) -> Result<Self, Error> {
        sprite_shader(&effect)?;
        Ok(Self::with_effect(context, atlas, effect))
    }

    /// As [`SpriteBatch::prepare`]. The `shared` parameters are the first sprite's.
    ///
    /// # Errors
    ///
    /// As [`SpriteBatch::prepare`], or [`Error::LayoutChanged`] for values of another effect.
    pub fn prepare_values(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sprites: &[(Sprite, &Values)],
    ) -> Result<(), Error> {
        for (_, values) in sprites {
            self.material.check_words(values.words())?;
        }
        let picked = &self.material.effect().sprite_words;
        let words = SPRITE_WORDS + picked.len();
        let write = |instance: &mut [u32], (sprite, values): &(Sprite, &Values)| {
            sprite.pack(instance, values.words(), picked)
        };
        self.storage
            .replace(self.atlas.id(), sprites.iter(), words, write)?;
        if let Some((_, values)) = sprites.first() {
            self.shared.copy_from_slice(values.words());
        }
        self.send(encoder, frame)
    }
}

impl<E> SpriteBatch<E> {
    fn with_effect(context: &Context, atlas: &Texture, effect: Effect) -> Self {
        let uniforms = Uniforms::new(&effect, 1);
        let mut batch = Self {
            atlas: atlas.clone(),
            storage: Storage::new(context, &effect, uniforms.bytes().len()),
            uniforms,
            shared: vec![0; effect.uniform_words as usize],
            is_shared_set: false,
            shared_events: Events::in_uniform(&effect),
            depth: 0.0,
            binding: None,
            vertices: 0,
            material: Material::new(context, effect, Blend::Alpha),
            effect_type: PhantomData,
        };
        // Every effect has the channels.
        batch.set_texture_at(ATLAS_SLOT, atlas).ok();
        batch
    }

    /// As [`SpriteBatch::set_texture`], by an index into [`spritefx_core::Description::textures`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTexture`].
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        self.material.set_texture(slot, texture)?;
        if slot == ATLAS_SLOT {
            self.atlas = texture.clone();
        }
        Ok(())
    }

    /// Sets how sprites combine with the target, from the next `prepare` or `update`.
    pub fn set_blend(&mut self, blend: Blend) {
        self.material.set_blend(blend);
    }

    /// Sets the world z of all the sprites; 0 at first. Unless the camera is the program's own
    /// matrix, it is also their depth, 0 to 1.
    pub fn set_depth(&mut self, z: f32) {
        self.depth = z;
    }

    /// Swaps in a new version of the effect, keeping the sprites and textures.
    ///
    /// # Errors
    ///
    /// [`Error::LayoutChanged`] if its parameters or textures differ, or [`Error::NotForSprites`].
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        sprite_shader(&effect)?;
        self.material.set_effect(effect)?;
        let effect = self.material.effect();
        self.shared_events.replace(Events::in_uniform(effect));
        self.storage.watch_events(effect);
        Ok(())
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        self.storage.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Draws all the sprites.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_range(pass, ..);
    }

    /// Draws some of the sprites, so that other draws can go between. The range is cut to the
    /// batch.
    pub fn render_range(&self, pass: &mut wgpu::RenderPass<'_>, range: impl RangeBounds<usize>) {
        let start = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => usize::MAX,
        };
        if let Some(binding) = &self.binding {
            self.storage.draw(pass, start..end, self.vertices, |pass| {
                binding.draw.set(pass)
            });
        }
    }

    /// Records the staged sprites, which are kept even if they cannot be drawn yet.
    fn send(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result<(), Error> {
        let bound = self.bind(&View::new(frame));
        self.storage.send(encoder, self.uniforms.bytes());
        bound
    }

    /// Brings the binding and the uniforms up to date.
    fn bind(&mut self, view: &View) -> Result<(), Error> {
        let Some(buffer) = self.storage.header_buffer() else {
            return Ok(());
        };
        let uniforms = self.uniforms.bindings(buffer, 0);
        let binding = Binding::refresh(self.binding.take(), &self.material, &self.atlas, uniforms)?;
        let frame = binding.uniform(view, self.storage.typical_area(), self.depth);
        self.binding = Some(binding);
        self.vertices = frame.vertices;
        self.uniforms.set_frame(0, &frame);

        let params = self.uniforms.params_mut();
        params.copy_from_slice(&self.shared);
        self.shared_events.filter(0, params, drop);
        Ok(())
    }
}

impl<E> std::fmt::Debug for SpriteBatch<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SpriteBatch")
            .field("effect", &self.material.effect().name)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
