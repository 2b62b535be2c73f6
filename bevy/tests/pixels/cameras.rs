//! Cameras, their targets, and what they see.

use crate::stage::*;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::camera::{CompositingSpace, Hdr, RenderTarget, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_spritefx::effects::{Outline, OutlineParams, Sway, SwayParams};
use bevy_spritefx::{Fx, SpriteFxPlugin};

pub fn half(order: isize) -> Camera {
    let viewport = Viewport {
        physical_position: uvec2(order as u32 * SIDE / 2, 0),
        physical_size: uvec2(SIDE / 2, SIDE),
        ..default()
    };
    Camera {
        order,
        viewport: Some(viewport),
        ..default()
    }
}

#[test]
fn one_camera_through_each_kind_of_target() {
    let mut stage = Stage::new();
    stage
        .app
        .insert_resource(ClearColor(Color::srgb(0.2, 0.3, 0.4)));
    let image = stage.add(pattern());
    let camera = stage.camera;
    let place = at(0.3, 0.4, 0.0).with_scale(Vec3::splat(3.0));
    let sprite = stage.spawn((Sprite::from_image(image), place));
    let check = |stage: &mut Stage, name| {
        let [bevy, ours] = stage.both(&[sprite]);
        bevy.assert_matches(&ours, name);
    };
    stage.insert(camera, Msaa::Sample4);
    check(&mut stage, "msaa");
    stage.insert(camera, Hdr);
    check(&mut stage, "hdr-msaa");
    stage.insert(camera, (Msaa::Off, CompositingSpace::Srgb));
    check(&mut stage, "hdr-gamma");
    stage.entity(camera).remove::<Hdr>();
    check(&mut stage, "gamma");
}

#[test]
fn hdr_keeps_light_that_is_brighter_than_white() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, (Hdr, Tonemapping::Reinhard));
    let bright = Sprite::from_color(LinearRgba::rgb(6.0, 1.0, 0.0), Vec2::splat(8.0));
    let sprite = stage.spawn(bright);
    let [bevy, ours] = stage.both(&[sprite]);
    bevy.assert_matches(&ours, "bright");
    assert!(ours.at(0, 0)[0] > ours.at(0, 0)[1] + 30);
}

#[test]
fn viewports_zoom_and_layers() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, half(0));
    let zoomed = OrthographicProjection {
        scale: 0.5,
        ..OrthographicProjection::default_2d()
    };
    stage.spawn((
        Camera2d,
        half(1),
        Msaa::Off,
        RenderTarget::from(stage.target.clone()),
        Projection::from(zoomed),
        RenderLayers::from_layers(&[0, 1]),
        at(2.0, 3.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
    ));
    let image = stage.add(pattern());
    let sprites = [
        stage.spawn(Sprite::from_image(image)),
        stage.spawn((square(RED, 4.0), at(2.0, 2.0, 1.0), RenderLayers::layer(1))),
        stage.spawn((square(BLUE, 4.0), at(0.0, 0.0, 2.0), RenderLayers::layer(2))),
    ];
    let [bevy, ours] = stage.both(&sprites);
    bevy.assert_matches(&ours, "viewports");
    assert_eq!([RED, BLUE].map(|color| ours.count(color)), [64, 0]);
}

#[test]
fn a_camera_may_pause_and_go() {
    let mut stage = Stage::new();
    stage.spawn((square(RED, 8.0), at_rest()));
    let camera = stage.camera;
    for is_active in [true, false, true] {
        stage.entity(camera).get_mut::<Camera>().unwrap().is_active = is_active;
        assert_eq!(stage.settle().count(RED), 64);
    }
    stage.entity(camera).despawn();
    let target = RenderTarget::from(stage.target.clone());
    stage.spawn((Camera2d, target, at(20.0, 0.0, 0.0)));
    assert_eq!(stage.settle().at(-20, 0), RED);
}

#[test]
fn padding_shows_when_the_frame_is_out_of_view() {
    let mut stage = Stage::with(SpriteFxPlugin::<Outline>::default());
    let image = stage.add(flat(WHITE, 4));
    let params = OutlineParams::default()
        .with_thickness(5.0)
        .with_color([1.0, 0.0, 0.0, 1.0]);
    // Its frame spans 40 to 48, the view ends at 32, and the outline is 10 wide.
    let place = at(44.0, 0.0, 0.0).with_scale(Vec3::splat(2.0));
    stage.spawn((Sprite::from_image(image), Fx::<Outline>::new(params), place));
    let picture = stage.frame();
    assert_eq!([29, 30, 31].map(|x| picture.at(x, 0)), [BLACK, RED, RED]);
}

#[test]
fn a_visibility_range_holds() {
    let mut stage = Stage::new();
    for x in [5.0, 20.0] {
        let range = VisibilityRange::abrupt(0.0, 10.0);
        stage.spawn((square(WHITE, 4.0), paint(RED), range, at(x, 0.0, 0.0)));
    }
    let picture = stage.settle();
    assert_eq!([5, 20].map(|x| picture.at(x, 0)), [RED, BLACK]);
}

#[test]
fn moved_vertices_show_when_the_frame_is_out_of_view() {
    let mut stage = Stage::with(SpriteFxPlugin::<Sway>::default());
    let image = stage.add(flat(GREEN, 16));
    let fx = Fx::<Sway>::new(SwayParams::default().with_amount(0.0).with_lean(-0.625));
    stage.spawn((Sprite::from_image(image), fx, at(42.0, 0.0, 0.0)));
    assert!(stage.frame().count(GREEN) > 0);
}
