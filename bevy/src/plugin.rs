//! The plugin.

use crate::effect::FxEffect;
use crate::fx::Fx;
use crate::options::FxOptions;
use crate::{render, takeover};
use bevy::camera::visibility::VisibilitySystems;
use bevy::mesh::mark_2d_meshes_as_changed_if_their_assets_changed;
use bevy::prelude::*;
use bevy::render::RenderApp;
use std::marker::PhantomData;

/// Draws [`Fx<E>`] on sprites and cameras. Add one for each effect, after `DefaultPlugins`.
///
/// A camera's post effects run in the order in which their plugins were added.
pub struct SpriteFxPlugin<E>(PhantomData<fn() -> E>);

impl<E> Default for SpriteFxPlugin<E> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<E: FxEffect> Plugin for SpriteFxPlugin<E> {
    fn build(&self, app: &mut App) {
        app.register_type::<Fx<E>>()
            .register_type::<FxOptions>()
            .add_systems(
                PostUpdate,
                // Bevy's system that adds the mesh is private, and runs before this public one.
                takeover::take::<Fx<E>>
                    .after(mark_2d_meshes_as_changed_if_their_assets_changed)
                    .before(VisibilitySystems::CheckVisibility),
            );
    }

    fn finish(&self, app: &mut App) {
        // A server has no renderer, and may still hold the components.
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render::add_effect::<E>(render_app);
        }
    }
}
