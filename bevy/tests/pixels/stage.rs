//! A headless app that draws to an image.

use bevy::app::Plugins;
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::image::ToExtents;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_spritefx::effects::{Dissolve, DissolveParams};
use bevy_spritefx::{Fx, SpriteFxPlugin};
use spritefx::{ShaderEffect, wgpu};
use std::sync::Once;
use tempfile::TempDir;

/// The picture's width and height. A row is as long as a copy's alignment.
pub const SIDE: u32 = 64;
/// Enough for Bevy to load its shaders and draw a new kind of thing.
const SETTLING_FRAMES: usize = 6;

pub type Rgb = [u8; 3];
pub const BLACK: Rgb = [0; 3];
pub const WHITE: Rgb = [255; 3];
pub const RED: Rgb = [255, 0, 0];
pub const GREEN: Rgb = [0, 255, 0];
pub const BLUE: Rgb = [0, 0, 255];

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/paint.glsl")]
pub struct Paint;

pub fn paint(rgb: Rgb) -> Fx<Paint> {
    Fx::new(PaintParams::default().with_color(rgb.map(|part| f32::from(part) / 255.0)))
}

pub fn at_rest() -> Fx<Dissolve> {
    Fx::new(DissolveParams::default().with_amount(0.0))
}

pub fn square([red, green, blue]: Rgb, side: f32) -> Sprite {
    Sprite::from_color(Color::srgb_u8(red, green, blue), Vec2::splat(side))
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub fn image(size: UVec2, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let texels = (0..size.x * size.y).flat_map(|index| texel(index % size.x, index / size.x));
    Image::new(
        size.to_extents(),
        TextureDimension::D2,
        texels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    )
}

pub fn flat([red, green, blue]: Rgb, side: u32) -> Image {
    image(UVec2::splat(side), |_, _| [red, green, blue, 255])
}

/// 16x12 texels that all differ from their neighbours. Some are clear, and some translucent.
pub fn pattern() -> Image {
    image(uvec2(16, 12), |x, y| {
        let alpha = [255, 255, 255, 128, 255, 255, 0][(x + 3 * y) as usize % 7];
        [x * 17, y * 23, (x * 5 + y * 3) % 8 * 36, alpha].map(|part| part as u8)
    })
}

pub fn target_image() -> Image {
    let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    image
}

pub struct Stage {
    pub app: App,
    /// The asset server's folder.
    pub folder: TempDir,
    pub target: Handle<Image>,
    /// It has no MSAA, and shows one unit in a pixel, with the origin in the middle.
    pub camera: Entity,
}

impl Stage {
    /// With the plugins of [`Dissolve`] and [`Paint`].
    pub fn new() -> Self {
        Self::with(())
    }

    pub fn with<Marker>(more: impl Plugins<Marker>) -> Self {
        static LOG: Once = Once::new();
        LOG.call_once(|| LogPlugin::default().build(&mut App::new()));
        let folder = TempDir::new().unwrap();
        let plugins = DefaultPlugins
            .set(AssetPlugin {
                file_path: folder.path().to_str().unwrap().into(),
                ..default()
            })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(ImagePlugin::default_nearest())
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .disable::<LogPlugin>()
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins)
            .add_plugins(SpriteFxPlugin::<Dissolve>::default())
            .add_plugins(SpriteFxPlugin::<Paint>::default())
            .add_plugins(more)
            .insert_resource(ClearColor(Color::BLACK));
        app.finish();
        app.cleanup();
        let target = app.world_mut().add_asset::<Image>(target_image());
        let camera = (Camera2d, Msaa::Off, RenderTarget::from(target.clone()));
        let camera = app.world_mut().spawn(camera).id();
        let mut stage = Self {
            app,
            folder,
            target,
            camera,
        };
        // Bevy's shaders load on other threads.
        let probe = stage.spawn(square(WHITE, 8.0));
        while stage.frame().at(0, 0) != WHITE {
            let waited = stage.app.world().resource::<Time<Real>>().elapsed_secs();
            assert!(waited < 120.0, "Bevy draws nothing");
        }
        stage.entity(probe).despawn();
        stage
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.entity(entity).insert(bundle);
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.app.world_mut().add_asset::<A>(asset)
    }

    pub fn images(&mut self) -> Mut<'_, Assets<Image>> {
        self.app.world_mut().resource_mut()
    }

    /// The picture, once Bevy has caught up with any change.
    pub fn settle(&mut self) -> Picture {
        for _ in 1..SETTLING_FRAMES {
            self.app.update();
        }
        self.frame()
    }

    /// The picture of the very next frame.
    pub fn frame(&mut self) -> Picture {
        self.app.update();
        let world = self.app.sub_app(RenderApp).world();
        let device = world.resource::<RenderDevice>().wgpu_device();
        let images = world.resource::<RenderAssets<GpuImage>>();
        let texture = &images.get(&self.target).unwrap().texture;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIDE * SIDE).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let copy = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * SIDE),
                ..default()
            },
        };
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        Picture(bytemuck::cast_slice(&bytes).to_vec())
    }

    /// Bevy's picture, and then the picture once these sprites have an effect at rest.
    pub fn both(&mut self, sprites: &[Entity]) -> [Picture; 2] {
        let bevy = self.settle();
        assert!(
            bevy.0.iter().any(|pixel| *pixel != bevy.0[0]),
            "it is blank"
        );
        for &sprite in sprites {
            self.insert(sprite, at_rest());
        }
        let ours = self.settle();
        for &sprite in sprites {
            assert!(!self.entity(sprite).contains::<Mesh2d>(), "Bevy drew it");
            self.entity(sprite).remove::<Fx<Dissolve>>();
        }
        [bevy, ours]
    }
}

#[derive(Clone, PartialEq)]
pub struct Picture(pub Vec<[u8; 4]>);

impl Picture {
    /// The pixel above and to the right of this point, from the middle, with y up.
    pub fn at(&self, x: i32, y: i32) -> Rgb {
        let half = SIDE as i32 / 2;
        let [red, green, blue, _] = self.0[((half - 1 - y) * SIDE as i32 + half + x) as usize];
        [red, green, blue]
    }

    pub fn count(&self, color: Rgb) -> usize {
        self.0.iter().filter(|pixel| pixel[..3] == color).count()
    }

    /// Says how it differs from another, if by more than `tolerance` in any channel.
    pub fn mismatch(&self, other: &Self, tolerance: u8, name: &str) -> Option<String> {
        let channels = self.0.as_flattened().iter().zip(other.0.as_flattened());
        let worst = channels.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        if worst <= tolerance {
            return None;
        }
        let pair = image(uvec2(2 * SIDE, SIDE), |x, y| {
            [self, other][(x / SIDE) as usize].0[(y * SIDE + x % SIDE) as usize]
        });
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        pair.try_into_dynamic().unwrap().save(&path).unwrap();
        Some(format!("{name} differs by {worst}: {path}"))
    }

    /// Allows one level, for rounding.
    #[track_caller]
    pub fn assert_matches(&self, other: &Self, name: &str) {
        assert_eq!(self.mismatch(other, 1, name), None);
    }
}

#[track_caller]
pub fn assert_near(found: Rgb, wanted: Rgb) {
    let is_near = (0..3).all(|part| found[part].abs_diff(wanted[part]) <= 1);
    assert!(is_near, "{found:?} is not {wanted:?}");
}
