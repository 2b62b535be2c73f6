//! Many sprites of one effect, in one draw call for up to eight atlases.

use super::artwork::{Artwork, Atlases};
use super::binding::Bindings;
use super::inputs::Inputs;
use super::instance::{Sprite, instance_words};
use super::material::SpriteMaterial;
use super::occlusion::Occlusion;
use super::prepass::Prepass;
use super::rehearsal::Rehearsal;
use super::storage::Storage;
use super::supplement::Supplement;
use super::updates::Updates;
use crate::context::Context;
use crate::error::Error;
use crate::material::{Dynamic, Events};
use crate::target::Blend;
use crate::texture::Texture;
use crate::view::{Camera, Cameras, Frame, MAIN_VIEW};
use spritefx_core::abi::SPRITE_WORDS;
use spritefx_core::{Effect, Parameters, ShaderEffect, Values};
use std::borrow::Borrow;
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
    context: Context,
    material: SpriteMaterial<E>,
    /// The first is the material's.
    atlases: Atlases,
    storage: Storage,
    cameras: Cameras,
    bindings: Bindings,
    /// Only for an effect that uses scratch space, or once did.
    prepass: Option<Box<Prepass>>,
    occlusion: Occlusion,
    /// The uniform struct that `shared` parameters are read from.
    shared: Vec<u32>,
    is_shared_set: bool,
    shared_events: Events,
}

impl<E: ShaderEffect> SpriteBatch<E> {
    /// An empty batch of frames of `atlas`, with alpha blending.
    ///
    /// An effect that cannot be drawn on sprites makes this a build error that says why.
    pub fn new(context: &Context, atlas: &Texture) -> Self {
        const { SpriteMaterial::<E>::assert_suits_sprites() }
        let material = SpriteMaterial::with_effect(atlas, E::EFFECT.clone());
        Self::with_material(context, material)
    }

    /// Replaces the sprites.
    ///
    /// # Errors
    ///
    /// After [`Error::ForeignRegion`] or [`Error::TooManySprites`], the batch keeps the old
    /// sprites. After [`Error::MissingTexture`], [`Error::UnsuitableTexture`],
    /// [`Error::TooManyParams`], or [`Error::Device`] for a target that the device lacks, it has
    /// the new ones and draws nothing.
    pub fn prepare<P: Borrow<E::Params>>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sprites: impl IntoIterator<Item = (Sprite, P)>,
    ) -> Result<(), Error> {
        let mut sprites = sprites.into_iter().peekable();
        let first = sprites.peek().filter(|_| !self.is_shared_set);
        let shared = first.map(|(_, params)| params.borrow().to_uniform());
        let atlases = &self.atlases;
        let words = SPRITE_WORDS + SpriteMaterial::<E>::PICKED.len();
        match &mut self.prepass {
            Some(prepass) => prepass.kept.replace(atlases, sprites, Self::write)?,
            None => self.storage.replace(atlases, sprites, words, Self::write)?,
        }
        if let Some(shared) = shared {
            self.shared.copy_from_slice(bytemuck::cast_slice(&[shared]));
        }
        self.send(encoder, frame, true)
    }

    /// Keeps the sprites, changes those with the given indices, and moves on to `frame`. The cost
    /// follows the number of changes, which may be none: `[]`. Each is `(index, sprite, params)`.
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
        let atlases = &self.atlases;
        match &mut self.prepass {
            Some(prepass) => prepass.kept.change(atlases, changes, Self::write)?,
            None => self
                .storage
                .change(encoder, atlases, changes, Self::write)?,
        }
        self.send(encoder, frame, false)
    }

    /// Sets the `shared` parameters. Until this is called, they are the first prepared sprite's.
    pub fn set_shared(&mut self, params: &E::Params) {
        self.shared
            .copy_from_slice(bytemuck::cast_slice(&[params.to_uniform()]));
        self.is_shared_set = true;
    }

    /// Binds a channel or a named texture, from the next `prepare` or `update`.
    ///
    /// Channel 0 is the first atlas, and a companion is that atlas's. After another atlas takes its
    /// place, the next call must be a `prepare`.
    pub fn set_texture(&mut self, slot: E::Texture, texture: &Texture) {
        // The type has no variant without a slot.
        self.set_texture_at(slot.into(), texture).ok();
    }

    /// Gives one atlas a companion, from the next `prepare` or `update`. It adds the atlas if the
    /// batch lacks it.
    ///
    /// # Errors
    ///
    /// [`Error::NotACompanion`] if the texture's annotation lacks the word `companion`.
    pub fn set_companion(
        &mut self,
        atlas: &Texture,
        slot: E::Texture,
        companion: &Texture,
    ) -> Result<(), Error> {
        self.set_companion_at(atlas, slot.into(), companion)
    }

    #[inline(always)]
    fn write<P: Borrow<E::Params>>(instance: &mut [u32], item: (Sprite, P)) -> Supplement {
        let (sprite, params) = item;
        let uniform = [params.borrow().to_uniform()];
        sprite.pack(
            instance,
            bytemuck::cast_slice(&uniform),
            SpriteMaterial::<E>::PICKED,
        )
    }
}

impl SpriteBatch<Dynamic> {
    /// An empty batch of an effect that was compiled at run time.
    ///
    /// # Errors
    ///
    /// [`Error::NotForSprites`] if the effect can only be drawn full screen.
    pub fn from_effect(context: &Context, atlas: &Texture, effect: Effect) -> Result<Self, Error> {
        let material = SpriteMaterial::from_effect(atlas, effect)?;
        Ok(Self::with_material(context, material))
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
            self.material.setup.material.check_words(values.words())?;
        }
        let picked = &self.material.effect().sprite_words;
        let words = instance_words(self.material.effect());
        let write = |instance: &mut [u32], (sprite, values): &(Sprite, &Values)| {
            sprite.pack(instance, values.words(), picked)
        };
        let atlases = &self.atlases;
        match &mut self.prepass {
            Some(prepass) => prepass.kept.replace(atlases, sprites.iter(), write)?,
            None => self
                .storage
                .replace(atlases, sprites.iter(), words, write)?,
        }
        if let Some((_, values)) = sprites.first() {
            self.shared.copy_from_slice(values.words());
        }
        self.send(encoder, frame, true)
    }
}

impl<E> SpriteBatch<E> {
    fn with_material(context: &Context, material: SpriteMaterial<E>) -> Self {
        let effect = material.effect();
        let bindings = Bindings::new(effect);
        let mut storage = Storage::new(context, instance_words(effect), bindings.bytes().len());
        storage.watch_events(effect);
        Self {
            context: context.clone(),
            storage,
            prepass: Prepass::new(context, effect, None),
            atlases: Atlases::new(material.artwork.clone()),
            cameras: Cameras::default(),
            occlusion: Occlusion::default(),
            bindings,
            shared: vec![0; effect.uniform_words as usize],
            is_shared_set: false,
            shared_events: Events::in_uniform(effect),
            material,
        }
    }

    /// Lets sprites be frames of one more atlas, from the next `prepare` or `update`. Atlases may
    /// differ in size, filter, alpha and packing. Adding one again does nothing.
    ///
    /// The first eight share a draw call, as do the next eight, and so on. The order of the sprites
    /// is always kept: see [`Self::draw_count`].
    pub fn add_atlas(&mut self, atlas: &Texture) {
        self.atlases.add(atlas);
        self.fit_header();
    }

    /// Lets go of an atlas and its companions, unless it is the only one. The next call must be a
    /// `prepare`.
    pub fn remove_atlas(&mut self, atlas: &Texture) {
        self.atlases.remove(atlas);
        self.follow_atlases();
    }

    /// As [`SpriteBatch::set_companion`], by an index into
    /// [`spritefx_core::Description::textures`].
    ///
    /// # Errors
    ///
    /// As [`SpriteBatch::set_companion`], or [`Error::NoSuchTexture`].
    pub fn set_companion_at(
        &mut self,
        atlas: &Texture,
        slot: u32,
        companion: &Texture,
    ) -> Result<(), Error> {
        let described = self.material.effect().textures.get(slot as usize);
        let described = described.ok_or(Error::NoSuchTexture(slot))?;
        if !described.is_companion {
            return Err(Error::NotACompanion(described.name.to_string()));
        }
        Artwork::set(self.atlases.add(atlas), slot, companion);
        self.follow_atlases();
        Ok(())
    }

    pub(crate) fn rehearsal(&self) -> (&Context, Rehearsal) {
        let rehearsal = Rehearsal::new(&self.material.setup, self.atlases.clone(), true);
        (&self.context, rehearsal)
    }

    fn follow_atlases(&mut self) {
        self.material.artwork = self.atlases.all()[0].clone();
        self.material.share_atlas();
        self.fit_header();
    }

    /// Makes room for the uniforms of each page and view of the next upload.
    fn fit_header(&mut self) {
        let per_page = self.material.setup.atlases_per_page();
        let pages = self.atlases.all().len().div_ceil(per_page);
        self.bindings.make_room(pages, self.cameras.next_count());
        self.storage.set_header_bytes(self.bindings.bytes().len());
    }

    /// As [`SpriteBatch::set_texture`], by an index into [`spritefx_core::Description::textures`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTexture`].
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        self.material.set_texture_at(slot, texture)?;
        self.atlases.set_first(&self.material.artwork);
        Ok(())
    }

    /// As [`SpriteMaterial::set_backdrop`], from the next `prepare` or `update`.
    pub fn set_backdrop(&mut self, texture: &Texture) {
        self.material.set_backdrop(texture);
    }

    /// Sets how sprites combine with the target, from the next `prepare` or `update`.
    pub fn set_blend(&mut self, blend: Blend) {
        self.material.set_blend(blend);
    }

    /// As [`SpriteMaterial::set_pixel_snap`], from the next `prepare` or `update`.
    pub fn set_pixel_snap(&mut self, snaps: bool) {
        self.material.set_pixel_snap(snaps);
    }

    /// Sets the world z of all the sprites, to which each adds its own; 0 at first. Unless the
    /// camera is the program's own matrix, that is also its depth, 0 to 1.
    pub fn set_depth(&mut self, z: f32) {
        self.material.set_depth(z);
    }

    /// Sets more cameras for [`Self::render_camera`], each with the size of its viewport, from the
    /// next `prepare` or `update`. They share its sprites, and its frame's clock and mouse.
    pub fn set_cameras(&mut self, cameras: &[(Camera, [u32; 2])]) {
        self.cameras.set(cameras);
        self.fit_header();
    }

    /// Swaps in a new version of the effect, keeping the sprites and textures. Only a version that
    /// is the first to use scratch space leaves the batch empty, until the next `prepare`.
    ///
    /// # Errors
    ///
    /// [`Error::LayoutChanged`] if its parameters or textures differ, or [`Error::NotForSprites`].
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        self.material.set_effect(effect)?;
        let effect = self.material.effect();
        self.shared_events.replace(Events::in_uniform(effect));
        self.prepass = Prepass::new(&self.context, effect, self.prepass.take());
        if self.prepass.is_some() {
            let header = self.bindings.bytes().len();
            self.storage = Storage::new(&self.context, instance_words(effect), header);
        }
        self.storage.watch_events(effect);
        self.fit_header();
        Ok(())
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        match &self.prepass {
            Some(prepass) => prepass.kept.roster.len(),
            None => self.storage.len(),
        }
    }

    /// The bytes of scratch space that it holds, for its effect's passes, blurs and distances.
    pub fn scratch_bytes(&self) -> u64 {
        self.prepass.as_ref().map_or(0, |prepass| prepass.bytes())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The draw calls that [`Self::render`] records, since the last `prepare` or `update`: one, and
    /// one more wherever two neighbouring sprites have atlases that cannot share a draw.
    pub fn draw_count(&self) -> usize {
        if self
            .prepass
            .as_ref()
            .is_some_and(|prepass| prepass.is_flattened())
        {
            return 1;
        }
        let draw = self.bindings.draw(MAIN_VIEW);
        draw.map_or(0, |draw| self.storage.runs(0..self.len(), draw).count())
    }

    /// Draws all the sprites.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_range(pass, ..);
    }

    /// Draws some of the sprites, so that other draws can go between. The range is cut to the
    /// batch.
    pub fn render_range(&self, pass: &mut wgpu::RenderPass<'_>, range: impl RangeBounds<usize>) {
        self.render_view(pass, MAIN_VIEW, range);
    }

    /// As [`Self::render_range`], through the camera with this index in [`Self::set_cameras`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchCamera`] if the last `prepare` or `update` did not have it.
    pub fn render_camera(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        camera: usize,
        range: impl RangeBounds<usize>,
    ) -> Result<(), Error> {
        self.render_view(pass, self.cameras.view_index(camera)?, range);
        Ok(())
    }

    fn render_view(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        range: impl RangeBounds<usize>,
    ) {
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
        if let Some(prepass) = &self.prepass {
            prepass.draw(pass, view, start..end);
        }
        if let Some(draw) = self.bindings.draw(view)
            && !self
                .occlusion
                .draw(pass, view, &(start..end), self.storage.len())
        {
            self.storage.draw(pass, start..end, draw);
        }
    }

    /// Records the staged sprites, which are kept even if they cannot be drawn yet.
    /// `are_new` says that all have been replaced.
    fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        are_new: bool,
    ) -> Result<(), Error> {
        let SpriteMaterial { setup, depth, .. } = &self.material;
        let mut inputs = Inputs::new(setup, &self.atlases, *depth, self.cameras.views_of(frame))?;
        let shared = self.bindings.params_mut();
        shared.copy_from_slice(&self.shared);
        self.shared_events.filter(0, shared, drop);
        if let Some(prepass) = &mut self.prepass {
            let given = (&inputs, &*shared);
            let staged = prepass.stage(encoder, &mut self.storage, setup, given, are_new);
            staged.inspect_err(|_| self.bindings.clear())?;
            inputs.sheets = prepass.sheets();
        }
        inputs.typical_area = self.storage.samples().typical_area();
        inputs.needs = self.storage.needs();
        let is_ranked = self.occlusion.choose(&self.context, &self.storage, &inputs);
        inputs.ranked = is_ranked.then_some(self.storage.len());
        let mut bound = Ok(());
        if let Some(buffer) = self.storage.header_buffer() {
            bound = self.bindings.refresh(&self.context, buffer, &inputs);
        }
        self.storage.send(encoder, self.bindings.bytes());
        if is_ranked && bound.is_ok() {
            let sprites = (&self.storage, &self.bindings);
            self.occlusion
                .record(&self.context, encoder, sprites, inputs.views);
        }
        bound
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
