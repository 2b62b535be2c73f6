//! Each kind of effect, and what it is given.

use crate::stage::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_spritefx::effects::Dissolve;
use bevy_spritefx::{Fx, FxBlend, FxOptions, SpriteFxPlugin};
use spritefx::ShaderEffect;
use std::time::Duration;

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/pane.glsl")]
struct Pane;

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/clock.glsl")]
pub struct Clock;

#[derive(ShaderEffect)]
#[shader(stack = ["outline", "flash"])]
pub struct Stack {
    pub outline_thickness: f32,
    pub flash_amount: f32,
}

#[derive(ShaderEffect)]
pub enum Look {
    Plain,
    #[shader(path = "flash")]
    Hurt {
        amount: f32,
    },
}

#[test]
fn a_system_changes_each_sprites_value() {
    fn burn(mut all: Query<(&mut Fx<Dissolve>, &Transform)>) {
        for (mut fx, transform) in &mut all {
            fx.set_amount(transform.translation.z);
        }
    }
    let mut stage = Stage::new();
    stage.app.add_systems(Update, burn);
    for (color, x, amount) in [(RED, -20.0, 0.0), (GREEN, 0.0, 0.5), (BLUE, 20.0, 1.0)] {
        let image = stage.add(flat(color, 16));
        let fx = Fx::<Dissolve>::default();
        stage.spawn((Sprite::from_image(image), fx, at(x, 0.0, amount)));
    }
    let picture = stage.frame();
    assert_eq!([RED, BLUE].map(|color| picture.count(color)), [256, 0]);
    assert!((1..200).contains(&picture.count(GREEN)));
}

#[test]
fn a_stack_and_an_enum() {
    let mut stage = Stage::with((
        SpriteFxPlugin::<Stack>::default(),
        SpriteFxPlugin::<Look>::default(),
    ));
    let sprite = Sprite::from_image(stage.add(flat(BLUE, 4)));
    let stack = Stack {
        outline_thickness: 1.0,
        flash_amount: 1.0,
    };
    stage.spawn((sprite.clone(), Fx::<Stack>::new(stack), at(20.0, 0.0, 0.0)));
    let entity = stage.spawn((sprite, Fx::<Look>::default()));
    let picture = stage.frame();
    assert_eq!([WHITE, BLUE].map(|color| picture.count(color)), [32, 16]);
    **stage.entity(entity).get_mut::<Fx<Look>>().unwrap() = Look::Hurt { amount: 1.0 };
    assert_eq!(stage.frame().at(0, 0), WHITE);
}

#[test]
fn blends() {
    let mut stage = Stage::new();
    stage
        .app
        .insert_resource(ClearColor(Color::srgb(1.0, 1.0, 0.0)));
    let blends = [FxBlend::Alpha, FxBlend::Additive, FxBlend::Multiply];
    for (x, blend) in [-10.0, 0.0, 10.0].into_iter().zip(blends) {
        let options = FxOptions::default().with_blend(blend);
        stage.spawn((
            square([0, 255, 255], 4.0),
            at_rest(),
            options,
            at(x, 0.0, 0.0),
        ));
    }
    let picture = stage.frame();
    let found = [-10, 0, 10].map(|x| picture.at(x, 0));
    assert_eq!(found, [[0, 255, 255], WHITE, GREEN]);
}

#[test]
fn time_is_the_virtual_clock() {
    let mut stage = Stage::with(SpriteFxPlugin::<Clock>::default());
    let step = TimeUpdateStrategy::ManualDuration(Duration::from_millis(200));
    stage.app.insert_resource(step);
    let mut time = stage.app.world_mut().resource_mut::<Time<Virtual>>();
    time.set_max_delta(Duration::MAX);
    time.set_relative_speed(2.0);
    let options = FxOptions::default().with_seed(0);
    let options = options.with_start(time.elapsed_secs_f64());
    stage.spawn((square(WHITE, 8.0), Fx::<Clock>::default(), options));
    assert_near(stage.frame().at(0, 0), [10, 102, 0]);
    assert_near(stage.frame().at(0, 0), [20, 102, 0]);
    let world = stage.app.world_mut();
    world.resource_mut::<Time<Virtual>>().pause();
    assert_near(stage.settle().at(0, 0), [20, 0, 0]);
}

#[test]
fn entities_have_different_seeds() {
    let mut stage = Stage::with(SpriteFxPlugin::<Clock>::default());
    for x in [0.0, 10.0] {
        stage.spawn((square(WHITE, 8.0), Fx::<Clock>::default(), at(x, 0.0, 0.0)));
    }
    let picture = stage.frame();
    assert_ne!(picture.at(0, 0)[2], picture.at(10, 0)[2]);
}

#[test]
fn pixel_snap_keeps_an_effect_on_the_arts_grid() {
    let mut stage = Stage::new();
    let sprite = Sprite::from_image(stage.add(flat(GREEN, 16)));
    let place = Transform::from_scale(Vec3::splat(4.0));
    let entity = stage.spawn((sprite, Fx::<Dissolve>::default(), place));
    for snaps in [false, true] {
        stage.insert(entity, FxOptions::default().with_pixel_snap(snaps));
        let picture = stage.frame();
        let is_flat = |texel: &[[u8; 4]]| texel.iter().all(|pixel| *pixel == texel[0]);
        assert_eq!(picture.0.chunks(4).all(is_flat), snaps);
        assert!(picture.count(GREEN) > 0 && picture.count(BLACK) > 0);
    }
}

#[test]
fn a_backdrop_is_an_image_over_the_viewport() {
    let mut stage = Stage::with(SpriteFxPlugin::<Pane>::default());
    let halves = image(uvec2(2, 1), |x, _| {
        [[255, 0, 0, 255], [0, 0, 255, 255]][x as usize]
    });
    let fx = Fx::<Pane>::default().with_texture(PaneTexture::Backdrop, stage.add(halves));
    stage.spawn((square(WHITE, 20.0), fx, at(5.0, 0.0, 0.0)));
    let picture = stage.frame();
    assert_eq!([-8, -1, 0].map(|x| picture.at(x, 0)), [BLACK, RED, BLUE]);
}
