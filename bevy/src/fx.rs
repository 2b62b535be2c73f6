//! The component.

use crate::effect::{FxEffect, FxParams, edited_defaults, texture_slots, words};
use crate::fields::{self, Field};
use crate::takeover::give_back;
use bevy::prelude::*;
use spritefx::Parameters;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// The effect `E`, on a [`Sprite`] or as a post effect on a [`Camera`]. It dereferences to the
/// effect's parameters, and needs [`SpriteFxPlugin<E>`](crate::SpriteFxPlugin).
///
/// ```
/// use bevy_spritefx::Fx;
/// use bevy_spritefx::effects::{Flash, FlashParams};
///
/// let mut fx = Fx::<Flash>::new(FlashParams::default().with_color([1.0, 0.0, 0.0]));
/// fx.set_amount(0.25);
/// assert_eq!(fx.amount(), 0.25);
/// ```
#[derive(Component)]
#[component(on_remove = give_back)]
pub struct Fx<E: FxEffect> {
    // Reflection lends out references to its own types, so the values have two forms. At least one
    // is always there. Each is made from the other on demand, and changing one clears the other.
    params: OnceLock<E::Params>,
    fields: OnceLock<Box<[Box<dyn Field>]>>,
    /// One for each of the effect's [`texture_slots`].
    pub(crate) textures: Box<[Option<Handle<Image>>]>,
}

impl<E: FxEffect> Fx<E> {
    /// The effect with these parameters.
    pub fn new(params: E::Params) -> Self {
        Self {
            params: params.into(),
            fields: OnceLock::new(),
            textures: texture_slots(E::EFFECT).map(|_| None).collect(),
        }
    }

    /// As [`Self::set_texture`].
    #[must_use]
    pub fn with_texture(mut self, slot: E::Texture, image: Handle<Image>) -> Self {
        self.set_texture(slot, image);
        self
    }

    /// Binds a channel, a named texture or a companion. Channel 0 is always the sprite's image or
    /// the camera's picture, and cannot be set.
    pub fn set_texture(&mut self, slot: E::Texture, image: Handle<Image>) {
        let slot = slot.into();
        if let Some(index) = texture_slots(E::EFFECT).position(|other| other == slot) {
            self.textures[index] = Some(image);
        }
    }

    /// One for each parameter.
    pub(crate) fn fields(&self) -> &[Box<dyn Field>] {
        self.fields.get_or_init(|| {
            let uniform = self.to_uniform();
            let load = |param| fields::load(param, words(&uniform));
            E::Params::PARAMS.iter().map(load).collect()
        })
    }

    pub(crate) fn fields_mut(&mut self) -> &mut [Box<dyn Field>] {
        self.fields();
        self.params.take();
        self.fields.get_mut().expect("they have just been made")
    }
}

impl<E: FxEffect> Deref for Fx<E> {
    type Target = E::Params;

    fn deref(&self) -> &E::Params {
        self.params.get_or_init(|| {
            let fields = self.fields.get().into_iter().flatten();
            edited_defaults(|words| {
                for (param, field) in E::Params::PARAMS.iter().zip(fields) {
                    fields::store(param, &**field, words);
                }
            })
        })
    }
}

impl<E: FxEffect> DerefMut for Fx<E> {
    fn deref_mut(&mut self) -> &mut E::Params {
        let _ = &**self;
        self.fields.take();
        self.params.get_mut().expect("they have just been made")
    }
}

/// The shader's own defaults. For an enum, that is its first variant.
impl<E: FxEffect> Default for Fx<E> {
    fn default() -> Self {
        Self::new(edited_defaults(|_| ()))
    }
}

impl<E: FxEffect> Clone for Fx<E> {
    fn clone(&self) -> Self {
        Self {
            params: E::Params::from_uniform(self.to_uniform()).into(),
            fields: OnceLock::new(),
            textures: self.textures.clone(),
        }
    }
}
