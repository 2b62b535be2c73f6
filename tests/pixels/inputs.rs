//! The Shadertoy inputs, and where a full-screen pass lies.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Blend, Filter, Frame, FullscreenPass, Sprite, Values};

fn holds(condition: &str, change: impl FnOnce(&mut Frame)) -> bool {
    let mut shot = Shot::of(&format!("O = vec4({condition});"), [8, 4]).with(
        1,
        &Picture::corners(),
        Filter::Linear,
    );
    shot.frame = Frame::at([8, 4], 1.5);
    change(&mut shot.frame);
    shot.fullscreen().at(0, 0) == WHITE
}

#[test]
fn a_frame_fills_every_input() {
    for condition in [
        "iResolution == vec3(8, 4, 1) && U == vec2(.5, 3.5) && gl_FragCoord.xy == U",
        "iTime == 1.5 && iFrame == 90 && iFrameRate == 60. && abs(iTimeDelta * 60. - 1.) < 1e-6",
        "iDate == vec4(2000, 0, 1, 1.5) && iMouse == vec4(0) && iSampleRate == 44100. && HW_PERFORMANCE == 1",
        "iChannelResolution[1] == vec3(2, 2, 1) && iChannelResolution[2] == vec3(0) && texture(iChannel2, U) == vec4(0)",
    ] {
        assert!(holds(condition, |_| ()), "{condition}");
    }
    assert!(!holds("iTime == 2.", |_| ()));
}

#[test]
fn the_mouse_follows_shadertoy() {
    let press = |frame: &mut Frame| frame.mouse.press([2.0, 1.0]);
    let drag = |frame: &mut Frame| {
        press(frame);
        frame.advance(0.1);
        frame.mouse.move_to([5.0, 3.0]);
    };
    assert!(holds("iMouse == vec4(2, 3, 2, 3)", press));
    assert!(holds("iMouse == vec4(5, 1, 2, -3)", drag));
    assert!(holds("iMouse == vec4(5, 1, -2, -3)", |frame| {
        drag(frame);
        frame.mouse.release();
        frame.mouse.move_to([7.0, 0.0]);
    }));
}

#[test]
fn a_pass_fills_its_viewport_wherever_that_lies_and_ignores_alpha() {
    let context = context();
    let effect = effect(&["O = vec4(U / 4., 0, 0);"]).effect;
    let canvas = Canvas::new(&context, [8, 8]).unwrap();
    let values = Values::new(&effect);
    let mut fullscreen = FullscreenPass::from_effect(&context, effect);
    let mut encoder = canvas.encoder();
    fullscreen
        .prepare_values(&mut encoder, &Frame::new([4, 4]), &values)
        .unwrap();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    pass.set_viewport(3.0, 1.0, 4.0, 4.0, 0.0, 1.0);
    fullscreen.render(&mut pass);
    drop(pass);
    let picture = Picture::read(&canvas, encoder);
    assert_near(picture.at(3, 4), [32, 32, 0, 255]);
    assert_near(picture.at(6, 1), [223, 223, 0, 255]);
    assert_eq!(picture.at(2, 4), CLEAR);
}

#[test]
fn a_sprite_has_its_own_time_and_seed_however_long_the_game_has_run() {
    let mut shot = Shot::of("O = vec4(iTime, iSeed, iResolution.x == 2., 1);", [6, 2]);
    shot.frame.time = 100_000_000.9;
    shot.blend = Blend::Opaque;
    let atlas = Picture::corners().texture(&shot.context, Filter::Linear);
    let sprite = |x: f32, age: f64, seed: u32| {
        Sprite::new(atlas.whole(), [x, 1.0])
            .with_start(100_000_000.9 - age)
            .with_seed(seed)
    };
    let picture = shot.sprites(
        &atlas,
        &[
            sprite(1.0, 0.2, 1),
            sprite(3.0, 0.96, 2),
            sprite(5.0, 0.0, 1),
        ],
    );
    let [first, second, third] = [0, 2, 4].map(|x| picture.at(x, 0));
    assert_eq!([first[0], second[0], third[0], first[2]], [51, 245, 0, 255]);
    assert!(first[1] == third[1] && first[1].abs_diff(second[1]) > 20);
}
