//! Many sprites of one effect and one texture, in one draw call.

use super::storage::{Instances, pack};
use crate::material::{Draw, Material, channel_size};
use crate::pipeline::Variant;
use crate::target::flags;
use crate::upload::staging::Staging;
use crate::{Blend, Context, Dynamic, Error, Frame, Sprite, Texture};
use spritefx_core::abi::{FrameUniform, SPRITE_WORDS, output};
use spritefx_core::{Effect, Filter, Parameters, Shader, ShaderEffect, Values};
use std::borrow::{Borrow, Cow};
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

/// Cutting a sprite's corners pays for its extra edges from about this many pixels.
const MIN_PIXELS_TO_CUT: f32 = 128.0 * 128.0;

/// Sprites of the effect `E`, each with its own parameters, drawn in order by one draw call.
///
/// In each frame, call [`prepare`](Self::prepare) or [`update`](Self::update) with the encoder
/// that will hold the pass, and then [`render`](Self::render) in that pass.
pub struct SpriteBatch<E> {
    material: Material,
    atlas: Texture,
    instances: Instances,
    staging: Staging,
    /// The uniform struct that `shared` parameters are read from.
    shared: Vec<u32>,
    is_shared_set: bool,
    depth: f32,
    /// The draw, and the table of regions that it binds.
    bound: Option<(Draw, wgpu::TextureView)>,
    vertices: u32,
    effect_type: PhantomData<fn() -> E>,
}

fn sprite_shader(effect: &Effect) -> Result<&Shader, Error> {
    effect
        .sprite
        .as_ref()
        .map_err(|why| Error::NotForSprites(why.to_string()))
}

impl<E: ShaderEffect> SpriteBatch<E> {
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

    /// Replaces the sprites. If they are refused, the batch keeps the old ones; if its textures
    /// or target are, it draws nothing.
    pub fn prepare<P: Borrow<E::Params>>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sprites: impl IntoIterator<Item = (Sprite, P)>,
    ) -> Result<(), Error> {
        let mut sprites = sprites.into_iter().peekable();
        if let Some((_, params)) = sprites.peek().filter(|_| !self.is_shared_set) {
            self.shared
                .copy_from_slice(bytemuck::cast_slice(&[params.borrow().to_uniform()]));
        }
        self.replace(
            encoder,
            frame,
            sprites,
            SPRITE_WORDS + Self::PICKED.len(),
            Self::write,
        )
    }

    /// Keeps the sprites, changes those with the given indices, and moves on to `frame`. The cost
    /// follows the number of changes, which may be none.
    pub fn update<P: Borrow<E::Params>>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        changes: impl IntoIterator<Item = (usize, Sprite, P)>,
    ) -> Result<(), Error> {
        self.staging.expect(self.material.uniform_bytes());
        let changes = changes
            .into_iter()
            .map(|(index, sprite, params)| (index, (sprite, params)));
        let changed = self
            .instances
            .change(&mut self.staging, encoder, changes, Self::write);
        self.finish(encoder, frame, changed)
    }

    /// Sets the `shared` parameters. Until this is called, they are the first prepared sprite's.
    pub fn set_shared(&mut self, params: &E::Params) {
        self.shared
            .copy_from_slice(bytemuck::cast_slice(&[params.to_uniform()]));
        self.is_shared_set = true;
    }

    /// Binds a named texture, or one of channels 1 to 3. Channel 0 is always the atlas.
    pub fn set_texture(&mut self, slot: E::Texture, texture: &Texture) {
        // The type has no variant without a slot.
        self.set_texture_at(slot.into(), texture).ok();
    }

    /// A constant, so that the optimiser unrolls [`pack`] for each effect.
    const PICKED: &[u32] = match &E::EFFECT.description().sprite_words {
        Cow::Borrowed(words) => words,
        Cow::Owned(words) => words.as_slice(),
    };

    #[inline(always)]
    fn write<P: Borrow<E::Params>>(instance: &mut [u32], (sprite, params): (Sprite, P)) -> Sprite {
        pack(
            instance,
            &sprite,
            bytemuck::cast_slice(&[params.borrow().to_uniform()]),
            Self::PICKED,
        );
        sprite
    }
}

impl SpriteBatch<Dynamic> {
    /// An empty batch of an effect that was compiled at run time.
    pub fn from_effect(context: &Context, atlas: &Texture, effect: Effect) -> Result<Self, Error> {
        sprite_shader(&effect)?;
        Ok(Self::with_effect(context, atlas, effect))
    }

    /// As [`SpriteBatch::prepare`]. The `shared` parameters are the first sprite's.
    pub fn prepare_values(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        sprites: &[(Sprite, &Values)],
    ) -> Result<(), Error> {
        sprites
            .iter()
            .try_for_each(|(_, values)| self.material.check_words(values.words()))?;
        sprites
            .first()
            .into_iter()
            .for_each(|(_, values)| self.shared.copy_from_slice(values.words()));
        let picked = self.material.effect.sprite_words.clone();
        self.replace(
            encoder,
            frame,
            sprites.iter(),
            SPRITE_WORDS + picked.len(),
            |instance, (sprite, values)| {
                pack(instance, sprite, values.words(), &picked);
                *sprite
            },
        )
    }
}

impl<E> SpriteBatch<E> {
    fn with_effect(context: &Context, atlas: &Texture, effect: Effect) -> Self {
        let instances = Instances::new(context, effect.sprite_words.len(), atlas.regions().tag());
        let shared = vec![0; effect.uniform_words as usize];
        let mut material = Material::new(context, effect, Blend::Alpha);
        material.set_texture(0, atlas).ok();
        let atlas = atlas.clone();
        let staging = Staging::new(context.device());
        Self {
            material,
            atlas,
            instances,
            staging,
            shared,
            is_shared_set: false,
            depth: 0.0,
            bound: None,
            vertices: 4,
            effect_type: PhantomData,
        }
    }

    /// Binds a texture by its index in [`spritefx_core::Description::textures`]. Index 0 is
    /// always the atlas, and is left as it is.
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        if slot == 0 {
            Ok(())
        } else {
            self.material.set_texture(slot, texture)
        }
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

    /// Swaps in a new version of the effect, keeping the sprites and textures. It is refused if
    /// its parameters or textures differ.
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        sprite_shader(&effect)?;
        self.material.set_effect(effect)
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        self.instances.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Draws all the sprites.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_range(pass, ..);
    }

    /// Draws some of the sprites, so that other draws can go between. The range is cut to the batch.
    pub fn render_range(&self, pass: &mut wgpu::RenderPass<'_>, range: impl RangeBounds<usize>) {
        let start = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = self.len().min(match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => usize::MAX,
        });
        if let (Some((draw, _)), Some(buffer), true) =
            (&self.bound, &self.instances.buffer, start < end)
        {
            draw.set(pass);
            // WebGL2 has no first instance, so the buffer is offset instead.
            pass.set_vertex_buffer(0, buffer.slice(self.instances.bytes(start) as u64..));
            pass.draw(0..self.vertices, 0..(end - start) as u32);
        }
    }

    #[inline(always)]
    fn replace<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        items: impl Iterator<Item = T>,
        words: usize,
        write: impl FnMut(&mut [u32], T) -> Sprite,
    ) -> Result<(), Error> {
        let expected = Some(items.size_hint().0)
            .filter(|&count| count > 1)
            .unwrap_or(self.len().max(1));
        self.staging.expect(
            self.instances
                .bytes(expected)
                .saturating_add(self.material.uniform_bytes()),
        );
        let replaced = self
            .instances
            .replace(&mut self.staging, encoder, items, words, write);
        self.finish(encoder, frame, replaced)
    }

    fn finish(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        uploaded: Result<(), Error>,
    ) -> Result<(), Error> {
        let result = uploaded.and_then(|()| {
            let trims = self.bind().inspect_err(|_| self.bound = None)?;
            let channels = sprite_shader(&self.material.effect)?.channels;
            let channel_sizes = channels
                .map(|source| channel_size(self.material.texture(source).map(Texture::extent)));
            let uniform = frame.uniform();
            let [[xx, xy, ..], [yx, yy, ..], ..] = uniform.camera;
            let [width, height] = uniform.resolution;
            let pixels =
                self.instances.typical_area * (xx * yy - xy * yx).abs() * width * height / 4.0;
            self.vertices = if trims && pixels >= MIN_PIXELS_TO_CUT {
                8
            } else {
                4
            };
            let uniform = FrameUniform {
                channel_sizes,
                depth: self.depth,
                vertices: self.vertices,
                ..uniform
            };
            self.material.upload(
                &mut self.staging,
                encoder,
                &self.shared,
                [uniform].into_iter(),
            );
            Ok(())
        });
        self.staging.finish(encoder);
        result
    }

    /// Brings the pipeline and its bindings up to date. Returns whether sprites shrink.
    fn bind(&mut self) -> Result<bool, Error> {
        let material = &self.material;
        let mut regions = self.atlas.regions();
        let shader = sprite_shader(&material.effect)?;
        let target = material.context.target();
        // A region's shape allows for the texture's own filter, at full size, with one sample.
        let own_filter = self.atlas.options().filter;
        let filter = shader
            .inputs
            .first()
            .and_then(|atlas| atlas.filter)
            .unwrap_or(own_filter);
        let suits_shapes = (filter == Filter::Nearest
            || (filter, own_filter) == (Filter::Linear, Filter::Linear))
            && target.samples == 1;
        let trims = shader.keeps_transparency
            && regions.can_trim()
            && suits_shapes
            && material.blend.state().is_some();

        let table = regions.table(&material.context);
        if material.is_stale
            || self
                .bound
                .as_ref()
                .is_none_or(|(_, bound_table)| bound_table != table)
        {
            let output = target.flags(material.blend) | flags([(trims, output::TRIM)]);
            let variant = Variant {
                target: target.clone(),
                blend: material.blend,
                output,
                inputs: Vec::new(),
                instance_words: Some(material.effect.sprite_words.len()),
            };
            let mut readings = shader
                .inputs
                .iter()
                .map(|input| material.reading(input))
                .collect::<Result<Vec<_>, _>>()?;
            if let Some(atlas) = readings
                .first_mut()
                .filter(|_| trims && filter == Filter::Linear)
            {
                self.atlas.forget_hidden_colors(atlas);
            }
            self.bound = Some((
                material.bind(shader, 0, variant, &readings, Some(table))?,
                table.clone(),
            ));
        }
        self.material.is_stale = false;
        Ok(trims)
    }
}

impl<E> std::fmt::Debug for SpriteBatch<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SpriteBatch")
            .field("effect", &self.material.effect.name)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
