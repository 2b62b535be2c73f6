//! The shipped effects.

mod easel;
mod faults;
mod presets;
mod ranges;
mod textures;
mod transitions;

pub use easel::Easel;

use crate::atlas::{FILTERS, assert_unaware_under};
use crate::rig::*;
use spritefx::{Blend, Filter};

/// Smooth art, 384 by 384, with thin and translucent parts.
fn hero() -> Picture {
    Picture::png(include_bytes!("hero.png"))
}

fn flat(size: [u32; 2], color: [u8; 4]) -> Picture {
    Picture::from_fn(size, |_, _| color)
}

/// The art as a sprite, with one pixel to a texel.
fn on(shot: &Shot, art: &Picture) -> Picture {
    shot.sprite(art, Filter::Linear, |sprite| sprite)
}

/// The sum of its alphas, in pixels.
fn coverage(picture: &Picture) -> f32 {
    let alphas = picture.pixels.iter().map(|pixel| u32::from(pixel[3]));
    alphas.sum::<u32>() as f32 / 255.0
}

fn on_wizard(shot: &Shot) -> Picture {
    shot.sprite(&Picture::wizard(), Filter::Nearest, |sprite| sprite)
}

#[test]
fn every_effect_changes_the_sprite_and_draws_from_a_hostile_atlas_as_it_does_alone() {
    assert!(spritefx_effects::EFFECTS.len() >= 50);
    let copy = Shot::of(COPY, [100, 100]);
    // Each filter costs a pipeline, so the effects take turns with them.
    for (file, filter) in spritefx_effects::EFFECTS
        .iter()
        .zip(FILTERS.into_iter().cycle())
    {
        let mut shot = Shot::of(file.name, [100, 100]);
        shot.frame.time = 0.1;
        shot.blend = Blend::Alpha;
        let draw = |shot: &Shot| shot.sprite(&Picture::wizard(), filter, |sprite| sprite);
        assert!(
            draw(&shot).differences(&draw(&copy), 8) > 30,
            "{} does little at its defaults",
            file.name
        );
        assert_unaware_under(&[filter], &shot, &Picture::wizard(), file.name);
    }
}

#[test]
fn dissolve_reaches_both_ends_and_never_fills_a_hole() {
    let at = |amount: &str, width: &str| {
        on_wizard(
            &Shot::of("dissolve", [32, 32])
                .set("amount", amount)
                .set("edge_width", width),
        )
    };
    for width in ["0", "0.12", "0.5"] {
        assert_eq!(at("0", width).differences(&Picture::wizard(), 0), 0);
        assert!(at("1", width).pixels.iter().all(|pixel| pixel[3] == 0));
    }
    let alphas = ["0.2", "0.4", "0.6", "0.8"].map(|amount| {
        at(amount, "0.12")
            .pixels
            .iter()
            .map(|pixel| u32::from(pixel[3]))
            .sum::<u32>()
    });
    assert!(alphas.is_sorted_by(|more, less| more > less), "{alphas:?}");
    let half = at("0.5", "0.12");
    assert!(
        half.pixels
            .iter()
            .zip(Picture::wizard().pixels)
            .all(|(burnt, whole)| burnt[3] <= whole[3])
    );
    assert!(
        half.pixels.iter().any(|pixel| (1..255).contains(&pixel[3])),
        "the cut is not antialiased"
    );
}

#[test]
fn wind_follows_its_formulas() {
    let ramp = Picture::from_fn([40, 40], |_, y| [100, 5 * y as u8, 0, 200]);
    let picture = Shot::of("wind", [40, 40])
        .with(0, &ramp, Filter::Nearest)
        .fullscreen();
    for x in 0..40 {
        let travelled = 0.7_f32 * 3.0;
        let along = (x as f32 + 0.5) / 40.0 * 7.0;
        let shift =
            ((travelled + along).sin() + (travelled * 1.7 + along * 2.2).sin() * 0.6) * 0.035;
        let row = 20.0 - (shift * 40.0).floor();
        let light = shift.abs() * 7.0 + 0.8;
        assert_near(
            picture.at(x, 20),
            [
                (100.0 * light).round() as u8,
                (5.0 * row * light).round() as u8,
                0,
                200,
            ],
        );
    }
}

#[test]
fn an_outline_surrounds_art_that_touches_its_frame() {
    let dot = Picture::from_fn([1, 1], |_, _| RED);
    let picture = Shot::of("outline", [3, 3]).set("color", "#00ff00").sprite(
        &dot,
        Filter::Linear,
        |sprite| sprite,
    );
    assert_eq!(
        picture
            .pixels
            .iter()
            .map(|pixel| if pixel[3] == 0 { CLEAR } else { *pixel })
            .collect::<Vec<_>>(),
        [CLEAR, GREEN, CLEAR, GREEN, RED, GREEN, CLEAR, GREEN, CLEAR]
    );
}

#[test]
fn a_palette_swaps_each_colour_for_the_one_below_it() {
    let (palette, swapped) = (
        Picture::png(spritefx_effects::PALETTE_PNG),
        on_wizard(&Shot::of("palette", [32, 32]).set("row", "2")),
    );
    for (before, after) in Picture::wizard()
        .pixels
        .into_iter()
        .zip(swapped.pixels)
        .filter(|(before, _)| before[3] > 0)
    {
        let column = (0..palette.size[0])
            .find(|&x| palette.at(x, 0) == before)
            .unwrap();
        assert_eq!(after, palette.at(column, 2));
    }
}

#[test]
fn the_hash_is_this_integer_function_on_any_gpu() {
    let picture = Shot::of(
        "#include <spritefx/noise.glsl>\nO = floor(hash4(ivec2(U) - 4) * 256.) / 255.;",
        [8, 1],
    )
    .fullscreen();
    for x in 0..8 {
        let mixed = (x - 4_i32).cast_unsigned().wrapping_mul(0x8da6_b343)
            ^ (-4_i32).cast_unsigned().wrapping_mul(0xd816_3841);
        let key = mixed.wrapping_add(1).wrapping_mul(0xcb1a_b31f);
        assert_eq!(
            u32::from(picture.at(x as u32, 0)[0]),
            (key ^ key >> 15).wrapping_mul(0x9c8f_2d35) >> 24
        );
    }
}
