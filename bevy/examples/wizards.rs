//! Effects on ordinary sprites, among Bevy's own things, and a post effect on the camera.
//!
//! `cargo run --example wizards`. Space turns the post effect off and on, and P pauses the clock.

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::prelude::*;
use bevy_spritefx::effects::{Crt, Dissolve, Palette, PaletteTexture};
use bevy_spritefx::{Fx, SpriteFxPlugin};
use spritefx::ShaderEffect;
use std::path::Path;

const SCALE: f32 = 5.0;
const SPACING: f32 = 200.0;

#[derive(ShaderEffect)]
enum Look {
    #[shader(path = "outline")]
    Picked,
    #[shader(path = "glow")]
    Charmed,
    #[shader(path = "hologram")]
    Ghost,
}

/// It circles the row, in front of it and then behind.
#[derive(Component)]
struct Moon;

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins.set(ImagePlugin::default_nearest()),
            SpriteFxPlugin::<Dissolve>::default(),
            SpriteFxPlugin::<Palette>::default(),
            SpriteFxPlugin::<Look>::default(),
            SpriteFxPlugin::<Crt>::default(),
        ))
        .add_systems(Startup, spawn)
        .add_systems(Update, (burn, circle, keys))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>, files: Res<EmbeddedAssetRegistry>) {
    let load = |name: &str, png: &'static [u8]| {
        files.insert_asset(name.into(), Path::new(name), png);
        assets.load::<Image>(format!("embedded://{name}"))
    };
    let wizard = load("wizard.png", spritefx_effects::WIZARD_PNG);
    let palette = load("palette.png", spritefx_effects::PALETTE_PNG);

    commands.spawn((Camera2d, Fx::<Crt>::default()));
    let mut x = -3.5 * SPACING;
    let mut next = |label: &str| {
        x += SPACING;
        commands.spawn((Text2d::new(label), Transform::from_xyz(x, -130.0, 0.0)));
        let place = Transform::from_xyz(x, 0.0, 0.0).with_scale(Vec3::splat(SCALE));
        commands
            .spawn((Sprite::from_image(wizard.clone()), place))
            .id()
    };
    let labels = [
        "Bevy's own",
        "dissolve",
        "palette",
        "outline",
        "glow",
        "hologram",
    ];
    let [_, burning, swapped, picked, charmed, ghost] = labels.map(&mut next);
    commands.entity(burning).insert(Fx::<Dissolve>::default());
    let swap = Fx::<Palette>::default().with_texture(PaletteTexture::Palette, palette);
    commands.entity(swapped).insert(swap);
    for (entity, look) in [
        (picked, Look::Picked),
        (charmed, Look::Charmed),
        (ghost, Look::Ghost),
    ] {
        commands.entity(entity).insert(Fx::<Look>::new(look));
    }
    let moon = Sprite::from_color(Color::srgb(0.9, 0.85, 0.6), Vec2::splat(50.0));
    commands.spawn((Moon, moon));
}

fn burn(mut all: Query<&mut Fx<Dissolve>>, time: Res<Time>) {
    for mut fx in &mut all {
        fx.set_amount(0.4 + 0.4 * time.elapsed_secs().sin());
    }
}

fn circle(mut moon: Single<&mut Transform, With<Moon>>, time: Res<Time>) {
    let (sin, cos) = (0.5 * time.elapsed_secs()).sin_cos();
    moon.translation = vec3(3.0 * SPACING * sin, -30.0 * cos, cos);
}

fn keys(
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<(Entity, Has<Fx<Crt>>), With<Camera>>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    let (camera, has_effect) = *camera;
    if keys.just_pressed(KeyCode::Space) {
        if has_effect {
            commands.entity(camera).remove::<Fx<Crt>>();
        } else {
            commands.entity(camera).insert(Fx::<Crt>::default());
        }
    }
    if keys.just_pressed(KeyCode::KeyP) {
        time.toggle();
    }
}
