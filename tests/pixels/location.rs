//! The inputs that say where a shader is drawn.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Camera, Filter, Sprite, SpriteBatch, YAxis};

const INPUTS: &str = "uniform vec2 world; // @input world_position
uniform vec2 pixel; // @input screen_position
uniform vec2 uv; // @input screen_uv
uniform bvec2 flipped; // @input flipped\n";
const SIZE: [u32; 2] = [64, 48];

fn shot(body: &str) -> Shot {
    Shot::of(&format!("{INPUTS}{body}"), SIZE)
}

fn cameras() -> [Camera; 3] {
    let perspective = [
        [0.03, 0.002, 0.0, 0.004],
        [0.001, 0.04, 0.0, 0.006],
        [0.0, 0.0, 1.0, 0.0],
        [-1.0, -1.0, 0.0, 0.8],
    ];
    let turned = Camera::View {
        center: [30.0, 20.0],
        zoom: 1.5,
        rotation: 0.4,
    };
    [
        Camera::Screen,
        turned,
        Camera::Matrix(perspective, YAxis::Up),
    ]
}

/// A turned, flipped and stretched sprite that covers the viewport.
fn covering(shot: &Shot) -> Picture {
    shot.sprite(&Picture::wizard(), Filter::Linear, |sprite| {
        let sprite = sprite.with_size([170.0, 150.0]).with_rotation(0.7);
        sprite.with_flip(true, false)
    })
}

#[test]
fn full_screen_the_world_is_what_the_camera_shows() {
    let mut shot = shot("O = vec4(world / 255., pixel == U && uv == U / vec2(64, 48), 1);");
    shot.frame.camera = Camera::looking_at([100.0, 60.0], 0.5);
    assert_eq!(shot.fullscreen().at(0, 0), [37, 13, 255, 255]);
    assert_eq!(shot.fullscreen().at(63, 47), [163, 107, 255, 255]);
}

#[test]
fn a_sprite_and_a_pass_agree_on_every_position() {
    for camera in cameras() {
        for color in ["world / 100.", "pixel / 64.", "uv", "fract(pixel) * 1.6"] {
            let mut shot = shot(&format!("O = vec4({color}, 0, 1);"));
            shot.frame.camera = camera;
            let differences = covering(&shot).differences(&shot.fullscreen(), 1);
            assert_eq!(differences, 0, "{color} through {camera:?}");
        }
    }
}

#[test]
fn in_a_stack_positions_follow_the_spot_that_is_read() {
    let reader = "O = textureLod(iChannel0, (U + vec2(2, -1)) / iResolution.xy, 0.);";
    for color in ["world / 100.", "pixel / 64."] {
        let first = format!("{INPUTS}O = vec4({color}, 0, 1);");
        let draw = |stages: &[&str]| {
            Shot::new(effect(stages), SIZE).sprite(&Picture::wizard(), Filter::Linear, |sprite| {
                sprite
                    .with_scale(8.0)
                    .with_rotation(std::f32::consts::FRAC_PI_2)
            })
        };
        // Turned, two texels to the right and one down are 16 pixels down and 8 to the left.
        assert_near(
            draw(&[&first, reader]).at(20, 10),
            draw(&[&first]).at(12, 26),
        );
    }
}

#[test]
fn the_screen_position_counts_from_the_viewport_and_is_exact_off_the_grid() {
    let shot = shot("O = vec4(floor(pixel) / 255., fract(pixel) == vec2(.5), 1);");
    let atlas = Picture::wizard().texture(&shot.context, Filter::Nearest);
    let effect = shot.compiled.effect.clone();
    let mut batch = SpriteBatch::from_effect(&shot.context, &atlas, effect).unwrap();
    let canvas = Canvas::new(&shot.context, [80, 60]).unwrap();
    let mut encoder = canvas.encoder();
    let sprites = [(Sprite::new(atlas.whole(), [20.5, 20.5]), &shot.values)];
    batch
        .prepare_values(&mut encoder, &shot.frame, &sprites)
        .unwrap();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    pass.set_viewport(9.0, 5.0, 64.0, 48.0, 0.0, 1.0);
    batch.render(&mut pass);
    drop(pass);
    let picture = Picture::read(&canvas, encoder);
    for at in 5..35 {
        assert_eq!(
            picture.at(9 + at, 5 + at),
            [at as u8, 47 - at as u8, 255, 255]
        );
    }
}

#[test]
fn a_shader_can_tell_that_its_sprite_is_mirrored() {
    for camera in cameras() {
        let mut shot = shot("O = vec4(flipped, 0, 1);");
        shot.frame.camera = camera;
        let seen = |place: fn(Sprite) -> Sprite| {
            shot.sprite(&Picture::wizard(), Filter::Nearest, place)
                .at(32, 24)
        };
        assert_eq!(seen(|sprite| sprite.with_rotation(3.0)), [0, 0, 0, 255]);
        assert_eq!(seen(|sprite| sprite.with_flip(true, false)), RED);
        assert_eq!(seen(|sprite| sprite.with_flip(false, true)), GREEN);
        assert_eq!(seen(|sprite| sprite.with_size([-32.0, 32.0])), RED);
        assert_eq!(shot.fullscreen().at(0, 0), [0, 0, 0, 255]);
    }
}

#[test]
fn positions_arrive_in_a_shader_that_has_a_derivative_in_an_open_loop() {
    let looped =
        shot("for (float i = 0.; i < iTime; i++) O.b = fwidth(i); O = vec4(world / 99., O.b, 1);");
    let plain = shot("O = vec4(world / 99., 0, 1);");
    assert_eq!(covering(&looped).differences(&covering(&plain), 1), 0);
}

#[test]
fn an_effect_with_no_room_for_its_inputs_says_so() {
    let body = "O = texture(iChannel0, world * pixel * iTime) * a[int(U.x)] * iSeed;";
    let compiled = effect(&[&format!("{INPUTS}uniform float a[48];\n{body}")]);
    assert!(
        compiled
            .effect
            .sprite
            .as_ref()
            .unwrap_err()
            .contains("add `shared`")
    );
}
