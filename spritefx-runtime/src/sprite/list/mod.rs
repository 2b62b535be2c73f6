//! Sprites of any effects, atlases and blends, in order, in as few draw calls as that allows.
//!
//! `groups` finds the sprites that could share a draw. `order` decides which do, from their
//! `bounds` on a `grid`. `upload` sends them, with the bindings that `slots` keeps.

mod bounds;
mod grid;
mod groups;
mod order;
mod slots;
mod upload;

use super::instance::{Sprite, instance_words};
use super::material::SpriteMaterial;
use crate::context::Context;
use crate::error::Error;
use crate::material::Dynamic;
use crate::view::{Camera, Cameras, Frame, MAIN_VIEW};
use bounds::Bounds;
use groups::Groups;
use order::{Entry, Order};
use spritefx_core::abi::extended;
use spritefx_core::{Parameters, ShaderEffect, Values};
use upload::{Pushed, Upload};

/// Sprites of any [`SpriteMaterial`]s, which look as if each were drawn by itself, in order.
///
/// Sprites share a draw call if their `shared` parameters are equal, and so are their materials but
/// for the atlas, of which a draw has up to eight. Neighbours always do, and a sprite joins an
/// earlier draw if it overlaps nothing in between.
///
/// In each frame, [`clear`](Self::clear) it and [`push`](Self::push) the sprites. Then call
/// [`prepare`](Self::prepare) with the encoder that will hold the pass, and
/// [`render`](Self::render) in that pass.
///
/// ```no_run
/// use spritefx_core::{ShaderEffect, Values};
/// use spritefx_runtime::{Dynamic, Error, Frame, Sprite, SpriteList, SpriteMaterial, wgpu};
///
/// fn draw<E: ShaderEffect>(
///     list: &mut SpriteList,
///     hero: (&SpriteMaterial<E>, Sprite, &E::Params),
///     modded: (&SpriteMaterial<Dynamic>, Sprite, &Values),
///     frame: &Frame,
///     encoder: &mut wgpu::CommandEncoder,
///     pass: &wgpu::RenderPassDescriptor<'_>,
/// ) -> Result<(), Error> {
///     list.clear();
///     list.push(hero.0, hero.1, hero.2)?;
///     list.push_values(modded.0, modded.1, modded.2)?;
///     list.prepare(encoder, frame)?;
///     list.render(&mut encoder.begin_render_pass(pass));
///     Ok(())
/// }
/// ```
pub struct SpriteList {
    pushed: Pushed,
    max_words: usize,
    groups: Groups,
    reorders: bool,
    order: Order,
    cameras: Cameras,
    upload: Upload,
}

impl SpriteList {
    /// An empty list that draws to the context's target.
    pub fn new(context: &Context) -> Self {
        Self {
            pushed: Pushed::default(),
            max_words: context.shared.device.max_vertex_bytes() / size_of::<u32>(),
            groups: Groups::default(),
            reorders: true,
            order: Order::default(),
            cameras: Cameras::default(),
            upload: Upload::new(context),
        }
    }

    /// Removes all the sprites. `render` draws them until the next `prepare`.
    pub fn clear(&mut self) {
        self.pushed.entries.clear();
        self.pushed.instances.clear();
        self.pushed.extras.clear();
        self.groups.clear();
    }

    /// Adds a sprite over those before it. An event parameter is true whenever it is set.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignRegion`] or [`Error::TooManySprites`], which change nothing.
    pub fn push<E: ShaderEffect>(
        &mut self,
        material: &SpriteMaterial<E>,
        sprite: Sprite,
        params: &E::Params,
    ) -> Result<(), Error> {
        let uniform = [params.to_uniform()];
        self.push_words(material, &sprite, bytemuck::cast_slice(&uniform))
    }

    /// As [`Self::push`], for an effect that was compiled at run time.
    ///
    /// # Errors
    ///
    /// As [`Self::push`], or [`Error::LayoutChanged`] for values of another effect.
    pub fn push_values(
        &mut self,
        material: &SpriteMaterial<Dynamic>,
        sprite: Sprite,
        values: &Values,
    ) -> Result<(), Error> {
        material.setup.material.check_values(values)?;
        self.push_words(material, &sprite, values.words())
    }

    fn push_words<E>(
        &mut self,
        material: &SpriteMaterial<E>,
        sprite: &Sprite,
        params: &[u32],
    ) -> Result<(), Error> {
        if sprite.texture != material.artwork.atlas.id() {
            return Err(Error::ForeignRegion);
        }
        let Pushed {
            entries,
            instances,
            extras,
        } = &mut self.pushed;
        let effect = material.effect();
        let start = instances.len();
        instances.resize(start + instance_words(effect), 0);
        let instance = &mut instances[start..];
        let supplement = sprite.pack(instance, params, &effect.sprite_words);
        let needs = supplement.mark(instance);
        // One sprite's extras can make room for them in every sprite.
        let may_have_extras = needs.extras || !extras.is_empty();
        let extra_words = usize::from(may_have_extras) * extended::WORDS as usize;
        if instances.len() + (entries.len() + 1) * extra_words > self.max_words {
            instances.truncate(start);
            return Err(Error::TooManySprites {
                limit: entries.len(),
            });
        }
        if needs.extras {
            extras.push((entries.len(), supplement.extras));
        }
        let area = (sprite.size[0] * sprite.size[1]).abs();
        let member = self.groups.add(material, params, area, needs);
        if effect.addresses > 0 {
            self.groups
                .keep(self.groups.member(member).group, *sprite, start);
        }
        entries.push(Entry {
            member,
            page: 0,
            bounds: Bounds::new(sprite, material.padding(sprite, params), material.depth),
        });
        Ok(())
    }

    /// Sets whether a sprite may join an earlier draw; true at first. The picture is the same.
    /// Turning it off saves the search, for sprites that are already grouped.
    pub fn set_reordering(&mut self, reorders: bool) {
        self.reorders = reorders;
    }

    /// As [`crate::SpriteBatch::set_cameras`], from the next `prepare`.
    pub fn set_cameras(&mut self, cameras: &[(Camera, [u32; 2])]) {
        self.cameras.set(cameras);
    }

    /// Plans the draws, and records one upload of all the sprites. They stay in the list.
    ///
    /// # Errors
    ///
    /// [`Error::MissingTexture`], [`Error::UnsuitableTexture`], [`Error::TooManyParams`] or
    /// [`Error::Device`], for the first material that cannot be drawn. The sprites of materials
    /// that could not share a draw with it still are.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> Result<(), Error> {
        let views = self.cameras.views_of(frame);
        self.groups.paginate();
        let entries = &mut self.pushed.entries;
        for entry in entries.iter_mut() {
            entry.page = self.groups.member(entry.member).page;
        }
        let pages = self.groups.page_count();
        if self.reorders && pages > 1 {
            self.order.merge(entries, pages, views);
        } else {
            self.order.keep(entries, pages);
        }
        self.upload
            .send(encoder, &mut self.pushed, &self.groups, &self.order, views)
    }

    /// Draws the sprites of the last `prepare`, through the frame's camera.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.upload.render(pass, MAIN_VIEW);
    }

    /// Draws them through the camera with this index in [`Self::set_cameras`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchCamera`] if the last `prepare` did not have it.
    pub fn render_camera(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        camera: usize,
    ) -> Result<(), Error> {
        self.upload.render(pass, self.cameras.view_index(camera)?);
        Ok(())
    }

    /// The draw calls that each `render` or `render_camera` records, since the last `prepare`.
    pub fn draw_count(&self) -> usize {
        self.upload.draw_count()
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        self.pushed.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.pushed.entries.is_empty()
    }
}

impl std::fmt::Debug for SpriteList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SpriteList")
            .field("len", &self.len())
            .field("draw_count", &self.draw_count())
            .finish_non_exhaustive()
    }
}
