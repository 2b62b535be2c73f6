//! What all the effects share.

use super::images::{Images, Sources};
use super::problems::Problems;
use super::view::View;
use bevy::camera::CompositingSpace;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{DefaultImageSamplerDescriptor, TextureFormat};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::view::{ExtractedView, ResolvedCompositingSpace};
use spritefx::{ColorSpace, Context, Frame, Target};

#[derive(Resource)]
pub struct Renderer {
    /// Each camera takes it with its own target.
    pub context: Context,
    pub images: Images,
    /// By the camera's entity in the main world.
    pub views: EntityHashMap<View>,
    /// The clock. Each camera adds its own size and matrix.
    pub frame: Frame,
    pub problems: Problems,
}

/// The images of both worlds, during extraction.
#[derive(SystemParam)]
pub struct ImageAssets<'w, 's> {
    assets: Extract<'w, 's, Res<'static, Assets<Image>>>,
    gpu: Res<'w, RenderAssets<GpuImage>>,
}

impl ImageAssets<'_, '_> {
    pub fn sources(&self) -> Sources<'_> {
        Sources {
            assets: &self.assets,
            gpu: &self.gpu,
        }
    }
}

/// Runs whenever Bevy has a new device.
pub fn start(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    sampler: Res<DefaultImageSamplerDescriptor>,
    mut commands: Commands,
) {
    let context = Context::new(device.wgpu_device(), &queue, TextureFormat::Rgba8UnormSrgb);
    commands.insert_resource(Renderer {
        images: Images::new(&context, sampler.0.clone()),
        context,
        views: EntityHashMap::default(),
        frame: Frame::new([0; 2]),
        problems: Problems::default(),
    });
}

pub fn begin_frame(
    mut renderer: If<ResMut<Renderer>>,
    time: Extract<Res<Time<Virtual>>>,
    cameras: Extract<Query<&Camera>>,
    mut changes: Extract<MessageReader<AssetEvent<Image>>>,
    images: ImageAssets,
) {
    let frame = &mut renderer.frame;
    if time.delta().is_zero() {
        frame.delta = 0.0;
    } else {
        frame.advance(time.delta_secs());
    }
    frame.time = time.elapsed_secs_f64();

    for change in changes.read() {
        if let AssetEvent::Modified { id } = *change {
            renderer.images.update(id, images.sources());
        }
    }
    renderer.images.sweep(images.sources());

    renderer.views.retain(|&camera, view| {
        view.clear();
        cameras.contains(camera)
    });
}

/// A camera's colour attachment, or why effects cannot draw to it.
pub fn color_target(
    view: &ExtractedView,
    space: Option<&ResolvedCompositingSpace>,
) -> Result<Target, &'static str> {
    let color_space = match ResolvedCompositingSpace::space(space) {
        Some(CompositingSpace::Srgb) => ColorSpace::Gamma,
        Some(CompositingSpace::Linear) | None => ColorSpace::Linear,
        Some(CompositingSpace::Oklab) => return Err("its camera has `CompositingSpace::Oklab`"),
    };
    Ok(Target {
        color_space,
        ..view.target_format.into()
    })
}
