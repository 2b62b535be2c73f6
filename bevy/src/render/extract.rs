//! Finds each camera's sprites.
//!
//! Bevy's lists of visible entities are not used: its bounds know nothing of an effect's padding,
//! and one pass over the components is faster than looking each entity up.

use super::batch::{Batch, Setup, Style, reads_atlas_whole};
use super::code::Code;
use super::images::{Images, Role, Sources};
use super::renderer::{ImageAssets, Renderer};
use super::shape::Shape;
use super::view::{Entry, View};
use crate::effect::{FxEffect, texture_slots, words};
use crate::fx::Fx;
use crate::options::{FxBlend, FxOptions};
use bevy::camera::primitives::{Aabb, Frustum};
use bevy::camera::visibility::{
    NoCpuCulling, NoFrustumCulling, RenderLayers, VisibilityRange, VisibleEntityRanges,
};
use bevy::ecs::query::QueryData;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::sprite::{Anchor, SpriteAlphaMode};
use spritefx::describe::Shader;
use spritefx::{Blend, Effect, Error, Param, Parameters};
use std::sync::Arc;

#[derive(QueryData)]
pub struct CameraData {
    entity: Entity,
    camera: &'static Camera,
    frustum: &'static Frustum,
    layers: Option<&'static RenderLayers>,
    never_culls: Has<NoCpuCulling>,
}

#[derive(QueryData)]
pub struct SpriteData {
    entity: Entity,
    sprite: &'static Sprite,
    anchor: &'static Anchor,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    options: Option<&'static FxOptions>,
    is_never_culled: Has<NoFrustumCulling>,
    has_range: Has<VisibilityRange>,
}

pub fn sprites<E: FxEffect>(
    mut renderer: If<ResMut<Renderer>>,
    code: Res<Code<E>>,
    cameras: Extract<Query<CameraData, With<Camera2d>>>,
    sprites: Extract<Query<(SpriteData, &Fx<E>)>>,
    layouts: Extract<Res<Assets<TextureAtlasLayout>>>,
    ranges: Extract<Option<Res<VisibleEntityRanges>>>,
    assets: ImageAssets,
) {
    if sprites.is_empty() {
        return;
    }
    let Renderer {
        images,
        views,
        problems,
        ..
    } = &mut **renderer;
    let effect = &code.effect;
    let shader = match &effect.sprite {
        Ok(shader) => shader,
        Err(why) => return problems.report(&effect.name, Error::NotForSprites(why.to_string())),
    };
    for camera in cameras.iter().filter(|it| it.camera.is_active) {
        let layers = camera.layers.unwrap_or_default();
        let is_in_range = |entity| {
            let ranges = ranges.as_deref();
            ranges.is_none_or(|it| it.entity_is_in_range_of_view(entity, camera.entity))
        };
        let mut sorter = Sorter {
            view: views.entry(camera.entity).or_default(),
            frustum: (!camera.never_culls).then_some(camera.frustum),
            images,
            sources: assets.sources(),
            layouts: &layouts,
            effect,
            shader,
            slots: texture_slots(effect).collect(),
            shared_words: shared_words(effect),
            is_by_image: reads_atlas_whole(effect),
            batches: Vec::new(),
            indices: HashMap::default(),
            key: Key::default(),
            latest: None,
            known: None,
        };
        for (data, fx) in &sprites {
            if data.visibility.get()
                && layers.intersects(data.layers.unwrap_or_default())
                && (!data.has_range || is_in_range(data.entity))
                && let Err(error) = sorter.add(&data, fx)
            {
                problems.report(&effect.name, error);
            }
        }
        for batch in sorter.batches {
            sorter.view.batches.push(Box::new(batch));
        }
    }
}

fn shared_words(effect: &Effect) -> Vec<usize> {
    let shared = effect.params.iter().filter(|param| param.shared);
    shared.flat_map(Param::words).collect()
}

/// What the sprites of a batch agree in.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Key {
    style: Option<Style>,
    image: Option<AssetId<Image>>,
    textures: Vec<Option<AssetId<Image>>>,
    shared: Vec<u32>,
}

/// Puts one camera's sprites of one effect in batches.
struct Sorter<'a, E: FxEffect> {
    view: &'a mut View,
    frustum: Option<&'a Frustum>,
    images: &'a mut Images,
    sources: Sources<'a>,
    layouts: &'a Assets<TextureAtlasLayout>,

    effect: &'a Arc<Effect>,
    shader: &'a Shader,
    slots: Vec<u32>,
    shared_words: Vec<usize>,
    is_by_image: bool,

    /// They will follow those that the view has.
    batches: Vec<Batch<E>>,
    indices: HashMap<Key, usize>,
    /// The last sprite's key, and its batch.
    key: Key,
    latest: Option<usize>,
    /// The last shape, after what it was made from and its batch.
    known: Option<((&'a Sprite, &'a Anchor, usize), Shape)>,
}

impl<'a, E: FxEffect> Sorter<'a, E> {
    fn add(&mut self, data: &SpriteDataItem<'a, '_>, fx: &Fx<E>) -> Result<(), Error> {
        let uniform = fx.to_uniform();
        let options = data.options.copied().unwrap_or_default();
        let style = Style {
            blend: blend(options.blend, data.sprite.alpha_mode, self.effect.blend),
            snaps: options.pixel_snap,
        };
        let image = data.sprite.image.id();
        self.follow_key(style, image, fx, words(&uniform));
        let Some(batch) = self.find_batch(style, fx)? else {
            return Ok(());
        };
        let Some(shape) = self.find_shape(data.sprite, data.anchor, batch)? else {
            return Ok(());
        };
        if let Some(frustum) = self.frustum.filter(|_| !data.is_never_culled) {
            let padding = || self.shader.max_padding(words(&uniform), shape.frame);
            if !is_in_view(frustum, &shape, data.transform, padding) {
                return Ok(());
            }
        }

        let world = data.transform.affine();
        let flat = |it: Vec3A| [it.x, it.y];
        let axes = [
            flat(world.x_axis),
            flat(world.y_axis),
            flat(world.translation),
        ];
        let z = world.translation.z;
        let seed = options.seed.unwrap_or(data.entity.index_u32());
        let placed = shape.sprite.with_transform(axes);
        let mut sprite = placed.with_z(z).with_seed(seed);
        if options.start != 0.0 {
            sprite = sprite.with_start(options.start);
        }
        let index = self.batches[batch].push(sprite, uniform);
        let batch = self.view.batches.len() + batch;
        let entry = Entry::new(z, data.entity, batch, index);
        self.view.entries.push(entry);
        Ok(())
    }

    /// A sprite's shape, once its batch has its image. Those of a crowd are often alike.
    fn find_shape(
        &mut self,
        sprite: &'a Sprite,
        anchor: &'a Anchor,
        batch: usize,
    ) -> Result<Option<Shape>, Error> {
        let given = (sprite, anchor, batch);
        if let Some((known, shape)) = &self.known
            && *known == given
        {
            return Ok(Some(*shape));
        }
        let Some(art) = self
            .images
            .get(sprite.image.id(), Role::Picture, self.sources)?
        else {
            return Ok(None);
        };
        self.batches[batch].add_atlas(art);
        let shape = Shape::new(sprite, anchor, self.layouts, art)?;
        self.known = shape.map(|shape| (given, shape));
        Ok(shape)
    }

    /// Makes the key that of a sprite. Most have the same as the one before.
    fn follow_key(&mut self, style: Style, image: AssetId<Image>, fx: &Fx<E>, words: &[u32]) {
        let key = &mut self.key;
        let image = self.is_by_image.then_some(image);
        let textures = fx.textures.iter().map(|it| it.as_ref().map(Handle::id));
        let shared = self.shared_words.iter().map(|&word| words[word]);
        if key.style != Some(style)
            || key.image != image
            || key.textures.iter().copied().ne(textures.clone())
            || key.shared.iter().copied().ne(shared.clone())
        {
            key.style = Some(style);
            key.image = image;
            key.textures.splice(.., textures);
            key.shared.splice(.., shared);
            self.latest = self.indices.get(key).copied();
        }
    }

    /// The index of the key's batch, or `None` while one of its textures is loading.
    fn find_batch(&mut self, style: Style, fx: &Fx<E>) -> Result<Option<usize>, Error> {
        if self.latest.is_none()
            && let Some(textures) =
                (self.images).get_all(&self.slots, &fx.textures, self.sources)?
        {
            self.latest = Some(self.batches.len());
            self.indices.insert(self.key.clone(), self.batches.len());
            self.batches.push(self.view.take_batch(Setup {
                effect: self.effect.clone(),
                style,
                textures,
            }));
        }
        Ok(self.latest)
    }
}

fn blend(blend: FxBlend, alpha_mode: SpriteAlphaMode, own: Option<Blend>) -> Blend {
    match (blend, alpha_mode) {
        (FxBlend::Alpha, SpriteAlphaMode::Opaque) => Blend::Opaque,
        (FxBlend::Alpha, _) => own.unwrap_or(Blend::Alpha),
        (FxBlend::Additive, _) => Blend::Additive,
        (FxBlend::Multiply, _) => Blend::Multiply,
    }
}

/// Whether a sprite may reach into a camera's view. `padding` gives texels, and is asked only for
/// one whose frame does not.
fn is_in_view(
    frustum: &Frustum,
    shape: &Shape,
    transform: &GlobalTransform,
    padding: impl FnOnce() -> [f32; 2],
) -> bool {
    let size = Vec2::from(shape.sprite.size).abs();
    let reaches = |padding: Vec2| {
        let bounds = Aabb {
            center: Vec2::from(shape.sprite.position).extend(0.0).into(),
            half_extents: (size / 2.0 + padding).extend(0.0).into(),
        };
        frustum.intersects_obb(&bounds, &transform.affine(), true, false)
    };
    reaches(Vec2::ZERO)
        || reaches(Vec2::from(padding()) * size / UVec2::from(shape.frame).as_vec2())
}
