//! An effect on a camera.

use crate::cameras::half;
use crate::stage::*;
use bevy::camera::{CompositingSpace, Hdr, RenderTarget};
use bevy::prelude::*;
use bevy_spritefx::effects::{Flash, FlashParams};
use bevy_spritefx::{Fx, SpriteFxPlugin};
use spritefx::ShaderEffect;

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/mirror.glsl")]
struct Mirror;

/// It keeps a buffer from frame to frame, so it is not for sprites.
#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/count.fs")]
struct Count;

#[test]
fn at_rest_it_changes_nothing_on_any_target() {
    let mut stage = Stage::with(SpriteFxPlugin::<Flash>::default());
    stage.app.insert_resource(ClearColor(Color::NONE));
    let image = stage.add(pattern());
    stage.spawn(Sprite::from_image(image));
    let camera = stage.camera;
    let check = |stage: &mut Stage, name| {
        let plain = stage.settle();
        let flash = |amount| Fx::<Flash>::new(FlashParams::default().with_amount(amount));
        stage.insert(camera, flash(0.0));
        stage.frame().assert_matches(&plain, name);
        stage.insert(camera, flash(1.0));
        assert_eq!(stage.frame().at(0, 0), WHITE, "{name}");
        stage.entity(camera).remove::<Fx<Flash>>();
        stage.frame().assert_matches(&plain, name);
    };
    check(&mut stage, "post");
    stage.insert(camera, (Msaa::Sample4, CompositingSpace::Srgb));
    check(&mut stage, "post-gamma-msaa");
    stage.insert(camera, (Hdr, CompositingSpace::Linear));
    check(&mut stage, "post-hdr");
}

#[test]
fn it_sees_and_covers_only_its_viewport() {
    let mut stage = Stage::with(SpriteFxPlugin::<Mirror>::default());
    stage.insert(stage.camera, half(0));
    let target = RenderTarget::from(stage.target.clone());
    stage.spawn((
        Camera2d,
        half(1),
        Msaa::Off,
        target,
        Fx::<Mirror>::default(),
    ));
    stage.spawn((square(RED, 4.0), at(8.0, 10.0, 0.0)));
    let picture = stage.settle();
    let found = [-24, -8, 8, 24].map(|x| picture.at(x, 10));
    assert_eq!(found, [BLACK, RED, RED, BLACK]);
    assert_eq!(picture.count(RED), 32);
}

#[test]
fn several_run_in_the_order_of_their_plugins() {
    let mut stage = Stage::with(SpriteFxPlugin::<Flash>::default());
    let params = FlashParams::default().with_amount(0.4);
    stage.insert(stage.camera, (Fx::<Flash>::new(params), paint(BLUE)));
    assert_near(stage.frame().at(0, 0), [102, 102, 255]);
}

#[test]
fn on_a_3d_camera() {
    let mut stage = Stage::new();
    stage.entity(stage.camera).despawn();
    let target = RenderTarget::from(stage.target.clone());
    let linear = bevy::core_pipeline::tonemapping::Tonemapping::None;
    let dither = bevy::core_pipeline::tonemapping::DebandDither::Disabled;
    stage.spawn((Camera3d::default(), linear, dither, target, paint(GREEN)));
    assert_eq!(stage.settle().at(0, 0), GREEN);
}

#[test]
fn buffers_last_and_a_sprite_cannot_have_them() {
    assert!(Count::EFFECT.sprite.is_err());
    let mut stage = Stage::with(SpriteFxPlugin::<Count>::default());
    stage.spawn((square(WHITE, 8.0), Fx::<Count>::default()));
    assert_eq!(stage.settle().at(0, 0), BLACK);
    stage.insert(stage.camera, Fx::<Count>::default());
    for red in [51, 102, 153] {
        assert_near(stage.frame().at(0, 0), [red, 0, 0]);
    }
}
