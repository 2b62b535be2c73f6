//! What an entity sets besides its effect's parameters.

use bevy::prelude::*;

/// Optional settings for the [`Fx`](crate::Fx) of the same entity.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FxOptions {
    /// How a sprite combines with what is behind it. A camera ignores it.
    pub blend: FxBlend,
    /// The elapsed seconds of `Time<Virtual>` at which `iTime` is zero.
    pub start: f64,
    /// What a sprite's `iSeed` is hashed from. `None` is the entity's index.
    pub seed: Option<u32>,
    /// Whether a sprite's effect is computed at the centre of each texel, so that it stays on the
    /// art's grid.
    pub pixel_snap: bool,
}

impl FxOptions {
    /// Sets [`Self::blend`].
    #[must_use]
    pub fn with_blend(self, blend: FxBlend) -> Self {
        Self { blend, ..self }
    }

    /// Sets [`Self::start`].
    #[must_use]
    pub fn with_start(self, start: f64) -> Self {
        Self { start, ..self }
    }

    /// Sets [`Self::seed`].
    #[must_use]
    pub fn with_seed(self, seed: u32) -> Self {
        let seed = Some(seed);
        Self { seed, ..self }
    }

    /// Sets [`Self::pixel_snap`].
    #[must_use]
    pub fn with_pixel_snap(self, pixel_snap: bool) -> Self {
        Self { pixel_snap, ..self }
    }
}

/// How a sprite combines with what is behind it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(Default, Clone, Debug, PartialEq, Hash)]
#[non_exhaustive]
pub enum FxBlend {
    /// Covers it in proportion to alpha, or wholly if the sprite's `alpha_mode` is `Opaque`.
    /// A Godot shader's `render_mode` takes the place of this one.
    #[default]
    Alpha,
    /// Adds colour times alpha.
    Additive,
    /// Multiplies it by the colour, in proportion to alpha.
    Multiply,
}
