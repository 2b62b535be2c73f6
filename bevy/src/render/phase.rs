//! Draws a camera's sprites among Bevy's own transparent things.

use super::renderer::{Renderer, color_target};
use bevy::core_pipeline::core_2d::{AlphaMask2d, CORE_2D_DEPTH_FORMAT, Opaque2d, Transparent2d};
use bevy::ecs::system::SystemParam;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctions, PhaseItemExtraIndex, SortedRenderPhase, TrackedRenderPass,
    ViewBinnedRenderPhases, ViewSortedRenderPhases,
};
use bevy::render::render_resource::{CachedRenderPipelineId, CompareFunction};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ResolvedCompositingSpace};
use bevy::sprite_render::{PreparedMaterial2d, RenderMaterial2dInstances, RenderMesh2dInstances};
use spritefx::{Camera, Frame, YAxis};

/// Bevy's own meshes, which its sprites are too.
#[derive(SystemParam)]
pub struct Meshes<'w> {
    instances: Res<'w, RenderMesh2dInstances>,
    material_ids: Res<'w, RenderMaterial2dInstances>,
    materials: Res<'w, ErasedRenderAssets<PreparedMaterial2d>>,
}

impl Meshes<'_> {
    /// Bevy 0.20 sorts a mesh by the z that it had when it was queued, however it has moved since.
    fn sort_by_current_z(&self, phase: &mut SortedRenderPhase<Transparent2d>) {
        let mut has_moved = false;
        for item in phase.items.values_mut() {
            if let Some(mesh) = self.instances.get(&item.entity.1)
                && let Some(&id) = self.material_ids.get(&item.entity.1)
                && let Some(material) = self.materials.get(id)
            {
                let z = mesh.transforms.world_from_local.translation.z;
                let key = FloatOrd(z + material.properties.depth_bias);
                has_moved |= std::mem::replace(&mut item.sort_key, key) != key;
            }
        }
        if has_moved {
            phase.sort();
        }
    }
}

/// Adds an item for each run. It follows Bevy's sort, as a run ends where one of Bevy's items is.
pub fn queue(
    mut renderer: If<ResMut<Renderer>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    functions: Res<DrawFunctions<Transparent2d>>,
    meshes: Meshes,
) {
    let draw_function = functions.read().id::<DrawRun>();
    for (camera, phase) in phases.iter_mut() {
        let view = renderer.views.get_mut(&camera.main_entity.id());
        let Some(view) = view.filter(|view| !view.entries.is_empty()) else {
            continue;
        };
        meshes.sort_by_current_z(phase);
        view.sort(phase.items.values().map(|item| item.sort_key.0));
        let numbers = (0..).map_while(Entity::from_raw_u32);
        for (run, number) in view.runs.iter().zip(numbers) {
            phase.add_retained(Transparent2d {
                sort_key: FloatOrd(run.z),
                // Items are told apart by their entities, so the first holds the run's number. The
                // second and the index name nothing, or Bevy's batching would claim the item.
                entity: (number, Entity::PLACEHOLDER.into()),
                extracted_index: usize::MAX,
                pipeline: CachedRenderPipelineId::INVALID,
                draw_function,
                // Its length is the number of items to step over.
                batch_range: 0..1,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
        }
        phase.sort();
    }
}

/// Removes the runs. Bevy's own removal of an item moves another into its place, which would
/// shuffle its sprites of equal z in every frame.
pub fn dequeue(
    renderer: If<Res<Renderer>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    functions: Res<DrawFunctions<Transparent2d>>,
) {
    let ours = functions.read().id::<DrawRun>();
    for (camera, phase) in phases.iter_mut() {
        let view = renderer.views.get(&camera.main_entity.id());
        if view.is_some_and(|view| !view.runs.is_empty()) {
            phase.items.retain(|_, item| item.draw_function != ours);
        }
    }
}

/// Uploads the current camera's batches.
pub fn prepare(
    camera: ViewQuery<(&ExtractedView, &Msaa, Option<&ResolvedCompositingSpace>)>,
    mut renderer: If<ResMut<Renderer>>,
    opaque: Res<ViewBinnedRenderPhases<Opaque2d>>,
    masked: Res<ViewBinnedRenderPhases<AlphaMask2d>>,
    mut render: RenderContext,
) {
    let (camera, msaa, space) = camera.into_inner();
    let renderer = &mut **renderer;
    let id = &camera.retained_view_entity;
    let view = renderer.views.get_mut(&id.main_entity.id());
    let Some(view) = view.filter(|view| !view.runs.is_empty()) else {
        return;
    };
    let mut target = match color_target(camera, space) {
        Ok(target) => target.with_samples(msaa.samples()),
        Err(why) => return renderer.problems.report(view.batches[0].name(), why),
    };
    // Opaque and masked things are drawn first, and leave their depth. Nearer is greater.
    view.tests_depth |= opaque.get(id).is_some_and(|phase| !phase.is_empty())
        || masked.get(id).is_some_and(|phase| !phase.is_empty());
    target = target.with_depth(CORE_2D_DEPTH_FORMAT);
    if let Some(depth) = target.depth_stencil.as_mut().filter(|_| view.tests_depth) {
        depth.depth_compare = Some(CompareFunction::GreaterEqual);
    }
    let context = renderer.context.with_target(target);

    let clip_from_world = camera
        .clip_from_world
        .unwrap_or_else(|| camera.clip_from_view * camera.world_from_view.to_matrix().inverse());
    let frame = Frame {
        size: camera.viewport.zw().into(),
        camera: Camera::Matrix(clip_from_world.to_cols_array_2d(), YAxis::Up),
        ..renderer.frame
    };
    for (batch, order) in view.batches.iter_mut().zip(&view.orders) {
        if let Err(error) = batch.prepare(&context, render.command_encoder(), &frame, order) {
            renderer.problems.report(batch.name(), error);
        }
    }
}

pub struct DrawRun;

impl Draw<Transparent2d> for DrawRun {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        camera: Entity,
        item: &Transparent2d,
    ) -> Result<(), DrawError> {
        let camera = world.get::<MainEntity>(camera);
        let view = camera.and_then(|it| world.resource::<Renderer>().views.get(&it.id()));
        let view = view.ok_or(DrawError::ViewEntityNotFound)?;
        let run = &view.runs[item.entity.0.index_u32() as usize];
        view.batches[run.batch].render(pass.wgpu_pass(), run.range.clone());
        Ok(())
    }
}
