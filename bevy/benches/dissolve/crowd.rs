//! Sprites that walk about, sorted by y, and the app that holds them.

use bevy::app::{TaskPoolOptions, TaskPoolPlugin};
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use std::sync::mpsc::channel;

/// The systems that move the sprites and change their values.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Motion;

#[derive(Resource)]
struct IsMoving(bool);

#[derive(Component, Clone, Copy)]
pub struct Velocity(Vec2);

#[derive(Clone, Copy)]
pub struct Member {
    pub index: u32,
    pub body: (Transform, Velocity),
    pub amount: f32,
}

impl Member {
    /// The `iSeed` that the runtime makes of its index.
    pub fn i_seed(&self) -> f32 {
        (self.index.wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0
    }
}

/// A sprite's amount in the next frame.
pub fn advance(amount: f32) -> f32 {
    (amount + 0.004).fract()
}

pub fn scatter(count: u32, scale: f32, size: UVec2) -> Vec<Member> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut random = move || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    let member = |index| {
        let place = size.as_vec2() * vec2(random(), random());
        let transform = Transform::from_translation(with_z(place));
        let velocity = Velocity(vec2(random(), random()) - 0.5);
        Member {
            index,
            body: (transform.with_scale(vec3(scale, scale, 1.0)), velocity),
            amount: random(),
        }
    };
    (0..count).map(member).collect()
}

/// Lower on the screen is nearer.
fn with_z(place: Vec2) -> Vec3 {
    place.extend(-0.5 * place.y)
}

pub struct Scene {
    pub app: App,
    target: Handle<Image>,
}

impl Scene {
    /// `populate` takes the wizard's image. Nothing moves until [`Self::set_moving`].
    pub fn new(size: UVec2, populate: impl FnOnce(&mut App, Handle<Image>)) -> Self {
        let mut app = App::new();
        let walk = move |mut all: Query<(&mut Transform, &Velocity)>| {
            all.par_iter_mut().for_each(|(mut transform, velocity)| {
                let place = transform.translation.xy() + velocity.0;
                transform.translation = with_z(place.rem_euclid(size.as_vec2()));
            });
        };
        app.add_plugins(plugins())
            .insert_resource(StaticTransformOptimizations::Disabled)
            .insert_resource(IsMoving(false))
            .configure_sets(Update, Motion.run_if(|it: Res<IsMoving>| it.0))
            .add_systems(Update, walk.in_set(Motion));
        let wizard = Image::from_buffer(
            spritefx_effects::WIZARD_PNG,
            ImageType::Extension("png"),
            CompressedImageFormats::NONE,
            true,
            ImageSampler::nearest(),
            RenderAssetUsages::all(),
        );
        let wizard = app.world_mut().add_asset::<Image>(wizard.expect("a PNG"));
        populate(&mut app, wizard);
        app.finish();
        app.cleanup();

        let target = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset::<Image>(target);
        app.world_mut().spawn((
            Camera2d,
            RenderTarget::from(target.clone()),
            (Msaa::Off, Tonemapping::None, DebandDither::Disabled),
            NoCpuCulling,
            Transform::from_translation((size.as_vec2() / 2.0).extend(0.0)),
        ));
        Self { app, target }
    }

    pub fn set_moving(&mut self, is_moving: bool) {
        self.app.insert_resource(IsMoving(is_moving));
    }

    /// Runs one frame, until the GPU has finished it.
    pub fn step(&mut self) {
        self.app.update();
        let device = self.app.world().resource::<RenderDevice>().wgpu_device();
        let finished = device.poll(PollType::wait_indefinitely());
        finished.expect("the GPU finishes");
    }

    pub fn picture(&mut self) -> Image {
        let (sender, receiver) = channel();
        let screenshot = Screenshot::image(self.target.clone());
        let keep =
            move |captured: On<ScreenshotCaptured>| drop(sender.send(captured.image.clone()));
        self.app.world_mut().spawn(screenshot).observe(keep);
        let frames = (0..1000).find_map(|_| {
            self.step();
            receiver.try_recv().ok()
        });
        frames.expect("a screenshot arrives")
    }
}

fn plugins() -> impl PluginGroup {
    // Nothing loads or compiles while frames are timed, so the compute pool gets the cores.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.io.max_threads = 1;
    task_pool_options.async_compute.max_threads = 1;
    let settings = WgpuSettings {
        instance_flags: InstanceFlags::empty(),
        ..default()
    };
    DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<WinitPlugin>()
        // Waiting for the GPU while Bevy's render thread runs can hang.
        .disable::<PipelinedRenderingPlugin>()
}
