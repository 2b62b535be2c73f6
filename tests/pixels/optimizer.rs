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
            assert!(
                on.differences(&off, 4) <= 4,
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
