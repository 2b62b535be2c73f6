//! Bevy's fastest dissolve that blends in order: one `Material2d` on one mesh, with each sprite's
//! values in a storage buffer.

use crate::crowd::{Member, advance};
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::math::FloatOrd;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_phase::{ViewSortedRenderPhases, sort_phase_system};
use bevy::render::render_resource::AsBindGroup;
use bevy::render::storage::ShaderBuffer;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin, RenderMesh2dInstances};
use std::path::Path;

const SHADER: &str = "embedded://dissolve/baseline.wesl";

#[derive(AsBindGroup, Asset, TypePath, Clone)]
struct Material {
    #[storage(0, read_only)]
    burns: Handle<ShaderBuffer>,
    #[texture(1)]
    #[sampler(2)]
    art: Handle<Image>,
}

impl Material2d for Material {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

/// Each sprite's amount and seed, by its tag.
#[derive(Resource)]
struct Burns {
    values: Vec<[f32; 2]>,
    buffer: Handle<ShaderBuffer>,
}

pub fn add(app: &mut App, art: Handle<Image>, crowd: &[Member]) {
    let path = Path::new("dissolve/baseline.wesl");
    let embedded = app.world().resource::<EmbeddedAssetRegistry>();
    embedded.insert_asset(path.into(), path, include_bytes!("baseline.wesl"));
    app.add_plugins(Material2dPlugin::<Material>::default())
        .add_systems(Update, burn.in_set(crate::crowd::Motion));
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        follow_z
            .in_set(RenderSystems::PhaseSort)
            .before(sort_phase_system::<Transparent2d>),
    );

    let world = app.world_mut();
    let values: Vec<_> = crowd.iter().map(|it| [it.amount, it.i_seed()]).collect();
    let buffer = world.add_asset::<ShaderBuffer>(ShaderBuffer::from(values.clone()));
    let burns = buffer.clone();
    let material = world.add_asset::<Material>(Material { burns, art });
    let quad = Mesh::from(Rectangle::new(32.0, 32.0));
    let quad = world.add_asset::<Mesh>(quad.with_removed_attribute(Mesh::ATTRIBUTE_NORMAL));
    world.insert_resource(Burns { values, buffer });
    for member in crowd {
        let look = (Mesh2d(quad.clone()), MeshMaterial2d(material.clone()));
        world.spawn((member.body, look, MeshTag::new(member.index)));
    }
}

fn burn(mut burns: ResMut<Burns>, mut buffers: ResMut<Assets<ShaderBuffer>>) {
    for [amount, _] in &mut burns.values {
        *amount = advance(*amount);
    }
    let mut buffer = buffers.get_mut(&burns.buffer).expect("it has a handle");
    buffer.clear();
    buffer.extend_from_slice(&burns.values);
}

/// Bevy 0.20 sorts a mesh by the z that it had when it was queued. This is the cheapest cure.
fn follow_z(
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    meshes: Res<RenderMesh2dInstances>,
) {
    for phase in phases.values_mut() {
        for item in phase.items.values_mut() {
            if let Some(mesh) = meshes.get(&item.entity.1) {
                item.sort_key = FloatOrd(mesh.transforms.world_from_local.translation.z);
            }
        }
    }
}
