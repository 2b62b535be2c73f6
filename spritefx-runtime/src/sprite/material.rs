//! How sprites are drawn: an effect, an atlas, other textures, a blend and a depth.

use super::instance::Sprite;
use crate::error::Error;
use crate::material::{Dynamic, Material};
use crate::target::Blend;
use crate::texture::Texture;
use spritefx_core::{Effect, Shader, ShaderEffect};
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

/// The slot of an effect's textures that the frames come from.
pub const ATLAS_SLOT: u32 = 0;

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
    pub(super) depth: f32,
    effect_type: PhantomData<fn() -> E>,
}

/// All that decides the pipeline and the textures of a draw. Equal ones can share a draw.
#[derive(Clone)]
pub struct Setup {
    pub material: Material,
    /// The material's channel 0.
    pub atlas: Texture,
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

    /// Binds a channel or a named texture. Channel 0 is the atlas.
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
        let mut material = Material::new(effect, Blend::Alpha);
        // Every effect has the channels.
        material.set_texture(ATLAS_SLOT, atlas).ok();
        let setup = Setup {
            material,
            atlas: atlas.clone(),
            shared_words,
        };
        Self {
            setup: Arc::new(setup),
            depth: 0.0,
            effect_type: PhantomData,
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
        if !self.setup.material.has_texture(slot, texture) {
            let setup = Arc::make_mut(&mut self.setup);
            setup.material.set_texture(slot, texture)?;
            if slot == ATLAS_SLOT {
                setup.atlas = texture.clone();
            }
        }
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
        if self.setup.material.blend() != blend {
            Arc::make_mut(&mut self.setup).material.set_blend(blend);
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
        Arc::make_mut(&mut self.setup).material.set_effect(effect)
    }
}

impl<E> Clone for SpriteMaterial<E> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.clone(),
            ..*self
        }
    }
}

impl<E> std::fmt::Debug for SpriteMaterial<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SpriteMaterial")
            .field("effect", &self.effect().name)
            .field("atlas", &self.setup.atlas)
            .field("blend", &self.setup.material.blend())
            .finish_non_exhaustive()
    }
}

impl Setup {
    /// The size of a sprite's frame, in texels.
    pub fn frame_size(&self, sprite: &Sprite) -> [u32; 2] {
        self.atlas.region_size(sprite.region_index())
    }

    /// Whether one of the effect's shaders reads a texture that the program may change at any time.
    pub fn reads_live_texture(&self, shader: &Shader) -> bool {
        let inputs = shader.inputs.iter();
        let mut textures = inputs.filter_map(|input| self.material.texture(input.source));
        textures.any(Texture::is_live)
    }

    /// At least the padding of a sprite of the atlas with this uniform struct, as a share of its
    /// frame's width and height.
    pub fn padding(&self, sprite: &Sprite, params: &[u32]) -> [f32; 2] {
        match &self.material.effect().sprite {
            Ok(shader) if !shader.padding.is_empty() => {
                let size = self.frame_size(sprite);
                let texels = shader.max_padding(params, size);
                [0, 1].map(|axis| texels[axis] / size[axis] as f32)
            }
            _ => [0.0; 2],
        }
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.material == other.material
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
