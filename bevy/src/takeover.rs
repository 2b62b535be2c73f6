//! Takes a sprite from Bevy's renderer, and gives it back.
//!
//! Bevy draws a `Sprite` through a `Mesh2d` that it adds once. Without that, it neither extracts
//! nor queues the sprite, and all else about the entity goes on as usual.

use bevy::camera::visibility::VisibilityClass;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use std::any::TypeId;

/// The mesh that Bevy gave a sprite.
#[derive(Component, Clone)]
struct Withheld(Mesh2d);

type Drawn = (Entity, &'static Mesh2d, &'static mut VisibilityClass);

/// Takes the sprites that have the component `C`.
pub fn take<C: Component>(
    mut sprites: Query<Drawn, (With<Sprite>, With<C>)>,
    mut commands: Commands,
) {
    for (entity, mesh, mut classes) in &mut sprites {
        // Adding the mesh adds its class, but removing it leaves that.
        classes.retain(|class| *class != TypeId::of::<Mesh2d>());
        commands
            .entity(entity)
            .try_insert(Withheld(mesh.clone()))
            .try_remove::<Mesh2d>();
    }
}

/// The hook for the removal of an effect. If the sprite has another, that one takes it again.
pub fn give_back(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| {
        if let Ok(mut entity) = world.get_entity_mut(context.entity)
            && let Some(Withheld(mesh)) = entity.take()
            && entity.contains::<Sprite>()
        {
            entity.insert(mesh);
        }
    });
}
