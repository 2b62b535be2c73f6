//! The optimisations keep the picture.

use crate::atlas::PLACINGS;
use crate::rig::*;
use spritefx::compiler::Options;
use spritefx::{Blend, Filter};

fn pair(text: &str, size: [u32; 2]) -> [Shot; 2] {
    [true, false].map(|optimize| Shot {
        blend: Blend::Alpha,
        ..Shot::new(
            effect_with(
                &[text],
                &Options {
                    optimize,
                    ..Options::default()
                },
            ),
            size,
        )
    })
}

#[test]
fn the_library_draws_the_same_with_them_on_and_off() {
    for file in spritefx_effects::EFFECTS {
        let shots = pair(file.name, [96, 96]);
        for (filter, place) in [
            (Filter::Nearest, PLACINGS[0]),
            (Filter::Linear, PLACINGS[1]),
        ] {
            let [on, off] = shots
                .each_ref()
                .map(|shot| shot.sprite(&Picture::wizard(), filter, place));
            // A filtered colour that differs in its last bit may round to another of its levels.
            let strays = if file.name == "posterize" { 20 } else { 4 };
            assert!(
                on.differences(&off, 4) <= strays,
                "{}, {filter:?}: {}",
                file.name,
                on.differences(&off, 4)
            );
        }
        let [on, off] = shots.map(|shot| {
            shot.with(0, &Picture::wizard(), Filter::Linear)
                .fullscreen()
        });
        assert_eq!(on.differences(&off, 1), 0, "{} full screen", file.name);
    }
}

#[test]
fn shrinking_a_sprite_loses_none_of_its_texels() {
    let shots = pair(COPY, [256, 256]);
    assert!(
        shots[0]
            .compiled
            .effect
            .sprite
            .as_ref()
            .unwrap()
            .keeps_transparency
    );
    let shapes: [fn(i32, i32) -> bool; 5] = [
        |x, y| (x - 9).abs() + (y - 12).abs() < 7,
        |x, y| (x, y) == (3, 20),
        |x, y| x == y,
        |x, y| x + y > 30,
        |_, _| false,
    ];
    for (shape, filter) in shapes
        .into_iter()
        .flat_map(|shape| [(shape, Filter::Nearest), (shape, Filter::Linear)])
    {
        let art = Picture::from_fn([32, 32], |x, y| {
            if shape(x as i32, y as i32) {
                WHITE
            } else {
                CLEAR
            }
        });
        // The larger size has its corners cut too.
        for scale in [1.0, 6.0] {
            let [on, off] = shots.each_ref().map(|shot| {
                shot.sprite(&art, filter, |sprite| {
                    sprite.with_scale(scale).with_flip(true, false)
                })
            });
            assert_eq!(on.differences(&off, 4), 0, "{filter:?} at {scale}");
        }
    }
}

fn white(size: u32) -> Picture {
    Picture::from_fn([size, size], |_, _| WHITE)
}

#[test]
fn a_ramp_with_no_width_is_a_step() {
    let wipe = "uniform float uProgress; // @param = 0.5\n\
                uniform float uSoftness; // @param = 0.0\n\
                vec2 uv = U / iResolution.xy; O = texture(iChannel0, uv); \
                O.rgb *= clamp((uv.x - uProgress) / uSoftness, 0., 1.);";
    let halves = Picture::from_fn([8, 8], |x, _| if x < 4 { [0, 0, 0, 255] } else { WHITE });
    for fields in [None, Some(Vec::new())] {
        let options = Options {
            fields,
            ..Options::default()
        };
        let shot = Shot::new(effect_with(&[wipe], &options), [8, 8]);
        let picture = shot.sprite(&white(8), Filter::Nearest, |sprite| sprite);
        assert_eq!(picture, halves);
    }
}

#[test]
fn a_helper_keeps_its_own_arguments_whatever_its_name() {
    let twins = "vec4 transition(sampler2D image, vec2 uv, float phase) {\n\
                     return texture(image, uv) * (0.5 + 0.5 * sin(phase));\n\
                 }\n\
                 void mainImage(out vec4 O, vec2 U) {\n\
                     U /= iResolution.xy;\n\
                     O = transition(iChannel0, U, iTime) + transition(iChannel1, U, -iTime);\n\
                     O.a = 1.;\n\
                 }";
    let mut shot = Shot::of(twins, [2, 2]);
    shot.frame = spritefx::Frame::at([2, 2], 1.0);
    let picture = shot.sprite(&white(2), Filter::Nearest, |sprite| sprite);
    assert_near(picture.at(0, 0), [235, 235, 235, 255]);
}

#[test]
fn the_colour_of_a_clear_neighbour_is_kept() {
    let split = "vec2 uv = U / iResolution.xy, d = vec2(2. / iResolution.x, 0); \
                 O = texture(iChannel0, uv); \
                 O.r = texture(iChannel0, uv + d).r; O.b = texture(iChannel0, uv - d).b;";
    let bar = Picture::from_fn([16, 4], |x, _| match x {
        5..11 => WHITE,
        _ => [255, 255, 255, 0],
    });
    let [optimized, _] = pair(split, [16, 4]);
    let picture = optimized.sprite(&bar, Filter::Linear, |sprite| sprite);
    assert_eq!(picture.differences(&bar, 0), 0);
}
