//! Images that load, change, live on the GPU or go away.

use crate::stage::*;
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_spritefx::{Fx, SpriteFxPlugin};
use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/pair.glsl")]
pub struct Pair;

#[test]
fn an_image_loads_changes_and_goes() {
    let mut stage = Stage::new();
    let image = stage.images().reserve_handle();
    stage.spawn((Sprite::from_image(image.clone()), at_rest()));
    stage.spawn((square(WHITE, 2.0), at_rest(), at(20.0, 0.0, 0.0)));
    let picture = stage.settle();
    assert_eq!([picture.at(0, 0), picture.at(20, 0)], [BLACK, WHITE]);
    for (color, side) in [(RED, 4), (GREEN, 4), (BLUE, 6)] {
        stage.images().insert(&image, flat(color, side)).unwrap();
        assert_eq!(stage.frame().count(color), (side * side) as usize);
    }
    stage.images().remove(&image);
    assert_eq!(stage.frame().at(0, 0), BLACK);
}

#[test]
fn more_images_than_one_draw_takes() {
    let mut stage = Stage::new();
    let sprites = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(|index| {
        let image = stage.add(flat([20 * index, 99, 255 - 20 * index], 8));
        let place = at(
            4.0 * f32::from(index) - 20.0,
            0.0,
            f32::from(index * 7 % 11),
        );
        stage.spawn((Sprite::from_image(image), place))
    });
    let [bevy, ours] = stage.both(&sprites);
    bevy.assert_matches(&ours, "many-images");
}

#[test]
fn images_that_only_the_gpu_has() {
    let mut stage = Stage::new();
    let mut given_up = pattern();
    given_up.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mut linear = pattern();
    linear.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    let sprites = [(given_up, -10.0), (linear, 10.0)].map(|(image, x)| {
        let image = stage.add(image);
        stage.spawn((Sprite::from_image(image), at(x, 0.0, 0.0)))
    });
    let [bevy, ours] = stage.both(&sprites);
    bevy.assert_matches(&ours, "gpu-images");
}

#[test]
fn another_cameras_picture_is_live() {
    let mut stage = Stage::new();
    let canvas = stage.add(target_image());
    let first = Camera {
        order: -1,
        ..default()
    };
    let target = RenderTarget::from(canvas.clone());
    stage.spawn((Camera2d, first, target, RenderLayers::layer(1)));
    let inner = stage.spawn((square(WHITE, 8.0), paint(RED), RenderLayers::layer(1)));
    stage.spawn((Sprite::from_image(canvas), at_rest(), at(20.0, 0.0, 0.0)));
    assert_eq!(stage.settle().at(20, 0), RED);
    stage.insert(inner, paint(GREEN));
    assert_eq!(stage.frame().at(20, 0), GREEN);
}

#[test]
fn each_sprite_has_its_own_textures_and_waits_for_them() {
    let mut stage = Stage::with(SpriteFxPlugin::<Pair>::default());
    let [art, dim, bright] = [WHITE, [100; 3], [200; 3]].map(|it| stage.add(flat(it, 8)));
    let loading = stage.images().reserve_handle();
    let pair = |red: &Handle<Image>, green: &Handle<Image>| {
        Fx::<Pair>::default()
            .with_texture(PairTexture::Red, red.clone())
            .with_texture(PairTexture::Green, green.clone())
    };
    let places = [-20, -10, 0, 10];
    let unset = Fx::default();
    let all = [
        pair(&dim, &bright),
        pair(&bright, &dim),
        pair(&dim, &loading),
        unset,
    ];
    for (x, fx) in places.into_iter().zip(all) {
        stage.spawn((Sprite::from_image(art.clone()), fx, at(x as f32, 0.0, 0.0)));
    }
    let picture = stage.settle();
    let found = places.map(|x| picture.at(x, 0));
    assert_eq!(found, [[100, 200, 0], [200, 100, 0], BLACK, BLACK]);
    stage.images().insert(&loading, flat(WHITE, 8)).unwrap();
    assert_eq!(stage.frame().at(0, 0), [100, 255, 0]);
}

#[test]
fn a_file_shows_once_it_has_loaded_and_a_missing_one_never() {
    let mut stage = Stage::new();
    let file = flat(GREEN, 4).try_into_dynamic().unwrap();
    file.save(stage.folder.path().join("green.png")).unwrap();
    let server = stage.app.world().resource::<AssetServer>().clone();
    let [green, missing] = ["green.png", "missing.png"].map(|name| server.load::<Image>(name));
    stage.spawn((Sprite::from_image(green.clone()), paint(RED)));
    stage.spawn((Sprite::from_image(missing.clone()), paint(BLUE)));
    while server.load_state(&green).is_loading() || server.load_state(&missing).is_loading() {
        stage.frame();
    }
    let picture = stage.frame();
    assert_eq!([RED, BLUE].map(|color| picture.count(color)), [16, 0]);
}

#[test]
fn an_image_returns_after_a_long_absence() {
    let mut stage = Stage::new();
    let [red, green] = [RED, GREEN].map(|color| Sprite::from_image(stage.add(flat(color, 4))));
    let entity = stage.spawn(at_rest());
    for (sprite, color) in [(&red, RED), (&green, GREEN), (&red, RED)] {
        stage.insert(entity, sprite.clone());
        assert_eq!(stage.frame().at(0, 0), color);
        // Longer than a batch keeps an atlas that it does not use.
        for _ in 0..125 {
            stage.app.update();
        }
        assert_eq!(stage.frame().at(0, 0), color);
    }
}
