//! Values reach the shader through the derive.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Filter, Frame, FullscreenPass, ShaderEffect, Sprite, SpriteBatch};

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/every_type.glsl")]
struct Every;

/// The picture full screen, and on a sprite.
fn draw<E: ShaderEffect>(params: &E::Params) -> [Picture; 2] {
    let context = WEBGL2.context(PLAIN);
    let frame = Frame::new([16, 1]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let atlas = Picture::from_fn([16, 1], |_, _| WHITE).texture(&context, Filter::Nearest);
    let mut pass = FullscreenPass::<E>::new(&context);
    let mut encoder = canvas.encoder();
    pass.prepare(&mut encoder, &frame, params).unwrap();
    pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let fullscreen = Picture::read(&canvas, encoder);
    let mut batch = SpriteBatch::<E>::new(&context, &atlas);
    let mut encoder = canvas.encoder();
    batch
        .prepare(
            &mut encoder,
            &frame,
            [(Sprite::new(atlas.whole(), [8.0, 0.5]), params)],
        )
        .unwrap();
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    [fullscreen, Picture::read(&canvas, encoder)]
}

#[test]
fn each_type_of_parameter_arrives_in_both_ways_of_drawing() {
    let params = EveryParams::default()
        .with_first([1.0, 2.0, 3.0])
        .with_after_vec3(4.0)
        .with_flag(true)
        .with_pair((5.0, 6.0))
        .with_mat2([[7.0, 8.0], [9.0, 10.0]])
        .with_mat3([[11.0, 12.0, 13.0], [14.0, 15.0, 16.0], [17.0, 18.0, 19.0]])
        .with_list([20.0, 21.0, 22.0])
        .with_signed(-23)
        .with_unsigned(4_000_000_000)
        .with_cell([-25, 26])
        .with_mask([true, false, true])
        .with_shape(EveryShape::Ring)
        .with_quad([27.0, 28.0, 29.0, 30.0])
        .with_mat4(std::array::from_fn(|column| {
            std::array::from_fn(|row| (column * 4 + row) as f32)
        }))
        .with_wide([
            [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
            [[7.0, 8.0, 9.0], [10.0, 11.0, 12.0]],
        ])
        .with_points(std::array::from_fn(|index| [index as f32, -(index as f32)]))
        .with_light_color([31.0, 32.0, 33.0])
        .with_light_power(34.0);
    for picture in draw::<Every>(&params) {
        assert_eq!(picture.pixels, [GREEN; 16]);
    }
    for picture in draw::<Every>(&EveryParams::DEFAULT) {
        assert_eq!(picture.pixels, [RED; 16]);
    }
}

#[test]
fn an_own_struct_is_clamped_and_the_rest_is_baked_in() {
    #[derive(ShaderEffect)]
    #[shader(path = "tests/shaders/paint.glsl")]
    struct Dim {
        gain: f32,
    }
    assert!(Dim::EFFECT.sprite_words.is_empty());
    for picture in draw::<Dim>(&Dim { gain: 0.5 }) {
        assert_near(picture.at(0, 0), [128, 0, 0, 255]);
    }
    for picture in draw::<Dim>(&Dim { gain: f32::NAN }) {
        assert_eq!(picture.at(0, 0), RED);
    }
}

#[test]
fn each_stage_of_a_derived_stack_gets_its_own_values() {
    #[derive(ShaderEffect)]
    #[shader(stack = ["tests/shaders/paint.glsl", "flash", "flash"])]
    struct Hit;
    let mut params =
        HitParams::default().with_flash(|flash| flash.with_amount(1.0).with_color([0.0, 1.0, 0.0]));
    params.flash_2.set_amount(0.2);
    for picture in draw::<Hit>(&params) {
        assert_near(picture.at(0, 0), [51, 255, 51, 255]);
    }
}
