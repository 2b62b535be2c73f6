//! How sprites are drawn: an effect, an atlas, other textures, a blend and a depth.

use super::artwork::{ATLAS_SLOT, Artwork};
use super::instance::Sprite;
use crate::error::Error;
use crate::material::{Dynamic, Material};
use crate::target::Blend;
use crate::texture::Texture;
use spritefx_core::abi::extended;
use spritefx_core::{Description, Effect, Input, Shader, ShaderEffect, Source};
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

/// The effect `E` on the frames of one atlas, with its textures and blending, for a
/// [`crate::SpriteList`].
///
/// Clones are cheap and independent. A change applies to the sprites that are pushed after it.
///
/// ```no_run
/// use spritefx_core::ShaderEffect;
/// use spritefx_runtime::{Blend, SpriteMaterial, Texture};
///
/// fn sparks<E: ShaderEffect>(atlas: &Texture) -> SpriteMaterial<E> {
///     let mut material = SpriteMaterial::new(atlas);
///     material.set_blend(Blend::Additive);
///     material
/// }
/// ```
pub struct SpriteMaterial<E> {
    pub(super) setup: Arc<Setup>,
    pub(super) artwork: Arc<Artwork>,
    pub(super) depth: f32,
    effect_type: PhantomData<fn() -> E>,
}

/// All that decides the pipeline and the textures of a draw, besides its atlases. Equal ones can
/// share a draw.
#[derive(Clone)]
pub struct Setup {
    /// It has no companions, and has the atlas only if the effect also reads that whole.
    pub material: Material,
    /// Whether the effect is computed at the centres of texels.
    pub snaps: bool,
    /// The words of the uniform struct that hold `shared` parameters.
    pub shared_words: Vec<usize>,
}

impl<E: ShaderEffect> SpriteMaterial<E> {
    /// A constant, so that the optimiser unrolls [`Sprite::pack`] for each effect.
    pub(super) const PICKED: &[u32] = match &E::EFFECT.description().sprite_words {
        Cow::Borrowed(words) => words,
        Cow::Owned(words) => words.as_slice(),
    };

    /// A material for frames of `atlas`, with alpha blending.
    ///
    /// An effect that cannot be drawn on sprites makes this a build error that says why.
    pub fn new(atlas: &Texture) -> Self {
        const { Self::assert_suits_sprites() }
        Self::with_effect(atlas, E::EFFECT.clone())
    }

    /// Each constructor runs this in a `const` block of its own, so that the build error names the
    /// program's call.
    pub(super) const fn assert_suits_sprites() {
        if let Err(Cow::Borrowed(why)) = &E::EFFECT.description().sprite {
            panic!("{}", *why);
        }
    }

    /// Binds a channel, a named texture or a companion. Channel 0 is the atlas.
    pub fn set_texture(&mut self, slot: E::Texture, texture: &Texture) {
        // The type has no variant without a slot.
        self.set_texture_at(slot.into(), texture).ok();
    }
}

impl SpriteMaterial<Dynamic> {
    /// A material of an effect that was compiled at run time.
    ///
    /// # Errors
    ///
    /// [`Error::NotForSprites`] if the effect can only be drawn full screen.
    pub fn from_effect(atlas: &Texture, effect: Effect) -> Result<Self, Error> {
        sprite_shader(&effect)?;
        Ok(Self::with_effect(atlas, effect))
    }
}

impl<E> SpriteMaterial<E> {
    pub(super) fn with_effect(atlas: &Texture, effect: Effect) -> Self {
        let mut shared_words = Vec::new();
        for param in effect.params.iter().filter(|param| param.shared) {
            shared_words.extend((0..param.ty.components()).map(|component| param.word(component)));
        }
        let setup = Setup {
            material: Material::new(effect, Blend::Alpha),
            snaps: false,
            shared_words,
        };
        let mut material = Self {
            setup: Arc::new(setup),
            artwork: Arc::new(Artwork::new(atlas)),
            depth: 0.0,
            effect_type: PhantomData,
        };
        material.share_atlas();
        material
    }

    /// Gives the setup the atlas if the effect reads that whole, and otherwise takes it away.
    pub(super) fn share_atlas(&mut self) {
        let material = &self.setup.material;
        let channel0 = Source::Texture(ATLAS_SLOT);
        let measures = |shader: &Shader| shader.channels[1..].contains(&channel0);
        let is_read = material.has_fallback() || self.effect().sprite.as_ref().is_ok_and(measures);
        let wanted = is_read.then_some(&self.artwork.atlas);
        if material.texture(channel0) == wanted {
            return;
        }
        let material = &mut Arc::make_mut(&mut self.setup).material;
        match wanted {
            // Every effect has the channels.
            Some(atlas) => drop(material.set_texture(ATLAS_SLOT, atlas)),
            None => material.unset_texture(ATLAS_SLOT),
        }
    }

    /// At least the padding of a sprite of the atlas with this uniform struct, as a share of its
    /// width and height.
    pub(super) fn padding(&self, sprite: &Sprite, params: &[u32]) -> [f32; 2] {
        match &self.effect().sprite {
            Ok(shader) if !shader.padding.is_empty() => {
                let size = self.artwork.picture_size(sprite);
                let texels = max_padding(shader, params, size);
                [0, 1].map(|axis| texels[axis] / size[axis])
            }
            _ => [0.0; 2],
        }
    }

    /// The effect.
    pub fn effect(&self) -> &Effect {
        self.setup.material.effect()
    }

    /// As [`SpriteMaterial::set_texture`], by an index into
    /// [`spritefx_core::Description::textures`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTexture`].
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        let described = self.effect().textures.get(slot as usize);
        if slot == ATLAS_SLOT || described.is_some_and(|slot| slot.is_companion) {
            Artwork::set(&mut self.artwork, slot, texture);
        } else if !self.setup.material.has_texture(slot, texture) {
            Arc::make_mut(&mut self.setup)
                .material
                .set_texture(slot, texture)?;
        }
        self.share_atlas();
        Ok(())
    }

    /// Sets what effects see behind the sprites: a picture of the whole viewport, such as a
    /// [`crate::Layer::snapshot`]. An effect that reads no backdrop ignores it.
    pub fn set_backdrop(&mut self, texture: &Texture) {
        if let Some(slot) = self.effect().backdrop_slot() {
            self.set_texture_at(slot, texture).ok();
        }
    }

    /// Sets how sprites combine with the target.
    pub fn set_blend(&mut self, blend: Blend) {
        if !self.setup.material.has_chosen(blend) {
            Arc::make_mut(&mut self.setup).material.set_blend(blend);
        }
    }

    /// Sets whether the effect is computed once for each texel, at its centre, so that it stays on
    /// the art's grid at any zoom; false at first. Derivatives then count for each texel.
    pub fn set_pixel_snap(&mut self, snaps: bool) {
        if self.setup.snaps != snaps {
            Arc::make_mut(&mut self.setup).snaps = snaps;
        }
    }

    /// Sets the world z of the sprites; 0 at first. Unless the camera is the program's own matrix,
    /// it is also their depth, 0 to 1.
    pub fn set_depth(&mut self, z: f32) {
        self.depth = z;
    }

    /// Swaps in a new version of the effect, keeping the textures.
    ///
    /// # Errors
    ///
    /// [`Error::LayoutChanged`] if its parameters or textures differ, or [`Error::NotForSprites`].
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        sprite_shader(&effect)?;
        Arc::make_mut(&mut self.setup).material.set_effect(effect)?;
        self.share_atlas();
        Ok(())
    }
}

impl<E> Clone for SpriteMaterial<E> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.clone(),
            artwork: self.artwork.clone(),
            ..*self
        }
    }
}

impl<E> std::fmt::Debug for SpriteMaterial<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SpriteMaterial")
            .field("effect", &self.effect().name)
            .field("atlas", &self.artwork.atlas)
            .field("blend", &self.setup.material.blend())
            .finish_non_exhaustive()
    }
}

impl Setup {
    /// Whether one of the effect's shaders reads a texture that the program may change at any time.
    pub fn reads_live_texture(&self, shader: &Shader, artwork: &Artwork) -> bool {
        let texture = |input: &Input| match input.source {
            Source::Texture(slot) => artwork.get(slot).or(self.material.texture(input.source)),
            _ => None,
        };
        shader
            .inputs
            .iter()
            .filter_map(texture)
            .any(Texture::is_live)
    }

    /// The most atlases of one draw.
    pub fn atlases_per_page(&self) -> usize {
        let effect = self.material.effect();
        let shader = effect.sprite.as_ref();
        shader.map_or(1, |shader| atlases_per_page(effect, shader))
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.snaps == other.snaps && self.material == other.material
    }
}

impl Eq for Setup {}

impl Hash for Setup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.material.hash(state);
    }
}

pub fn sprite_shader(effect: &Effect) -> Result<&Shader, Error> {
    let shader = effect.sprite.as_ref();
    shader.map_err(|why| Error::NotForSprites(why.to_string()))
}

/// The most atlases of one draw with a shader.
pub fn atlases_per_page(effect: &Description, shader: &Shader) -> usize {
    if shader.extended_wgsl.is_empty() {
        return 1;
    }
    extended::slot_count(&shader.inputs, &effect.textures) as usize
}

/// As [`Shader::max_padding`], for a picture whose size may not be whole, as it is sliced.
pub fn max_padding(shader: &Shader, words: &[u32], size: [f32; 2]) -> [f32; 2] {
    let [below, above] = [f32::floor, f32::ceil].map(|round| size.map(|side| round(side) as u32));
    let least = shader.max_padding(words, below);
    if below == above {
        return least;
    }
    let most = shader.max_padding(words, above);
    [0, 1].map(|axis| least[axis].max(most[axis]))
}
