//! The render world's side. In each frame:
//!
//! 1. `extract` turns each camera's sprites into the runtime's, and puts them in batches.
//! 2. `phase` sorts them, and gives Bevy one item for each run of them between its own.
//! 3. `phase` uploads the batches before the camera's main pass, in which Bevy draws the runs.
//! 4. `post` runs the camera's own effects.

// Each group of modules uses only the groups above it.
mod code;
mod problems;

mod images;

mod batch;
mod filter;
mod shape;

mod view;

mod renderer;

mod extract;
mod phase;
mod post;

use crate::effect::FxEffect;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::render_phase::{DrawFunctions, sort_phase_system};
use bevy::render::{ExtractSchedule, Render, RenderStartup, RenderSystems};
use code::Code;

/// The number of effects that have been added.
#[derive(Resource, Default)]
struct EffectCount(usize);

pub fn add_effect<E: FxEffect>(app: &mut SubApp) {
    let mut count = app.world_mut().get_resource_or_init::<EffectCount>();
    let rank = count.0;
    count.0 += 1;
    if rank == 0 {
        add_shared_systems(app);
    }
    app.insert_resource(Code::<E>::new(rank)).add_systems(
        ExtractSchedule,
        (
            #[cfg(feature = "hot-reload")]
            code::reload::<E>,
            extract::sprites::<E>,
            post::extract::<E>,
        )
            .chain()
            .after(renderer::begin_frame),
    );
}

fn add_shared_systems(app: &mut SubApp) {
    let functions = app.world().resource::<DrawFunctions<Transparent2d>>();
    functions.write().add(phase::DrawRun);
    app.add_systems(RenderStartup, renderer::start)
        .add_systems(ExtractSchedule, renderer::begin_frame)
        .add_systems(
            Render,
            (
                phase::queue
                    .in_set(RenderSystems::PhaseSort)
                    .after(sort_phase_system::<Transparent2d>),
                phase::dequeue.in_set(RenderSystems::Cleanup),
            ),
        )
        .add_systems(
            Core2d,
            (
                phase::prepare
                    .in_set(Core2dSystems::Prepass)
                    .before(Core2dSystems::MainPass),
                post::draw
                    .in_set(Core2dSystems::PostProcess)
                    .after(Core2dSystems::MainPass)
                    .after(tonemapping),
            ),
        )
        .add_systems(
            Core3d,
            post::draw
                .in_set(Core3dSystems::PostProcess)
                .after(Core3dSystems::MainPass)
                .after(tonemapping),
        );
}
