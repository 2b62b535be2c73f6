//! What single effects must get right on art that is smooth, thin or translucent.

use super::{Easel, coverage, flat, hero, on};
use crate::rig::*;
use spritefx::Filter;

const GREY: [u8; 4] = [128, 128, 128, 255];

/// The greatest change of any channel from one pixel to the next, along a row.
fn steepest(picture: &Picture, y: u32) -> u8 {
    let pairs = (1..picture.size[0]).map(|x| (picture.at(x - 1, y), picture.at(x, y)));
    let changes = pairs.flat_map(|(a, b)| (0..4).map(move |part| a[part].abs_diff(b[part])));
    changes.max().unwrap()
}

#[test]
fn each_dissolve_is_even_and_reaches_both_ends() {
    for (name, art, tolerance) in [
        ("dissolve", hero(), 0.15),
        ("dissolve", flat([128; 2], GREY), 0.08),
        ("directional_dissolve", flat([128; 2], GREY), 0.12),
        ("texture_dissolve", flat([128; 2], GREY), 0.1),
    ] {
        let mut shot = Shot::of(name, art.size);
        let mut easel = Easel::new(&shot, &art);
        let mut shares = Vec::new();
        for tenths in 0..=10 {
            let amount = tenths as f32 / 10.0;
            shot = shot.set("amount", &amount.to_string());
            let left = coverage(&easel.draw(&shot, 1.0)) / coverage(&art);
            assert!(
                (1.0 - amount - left).abs() < tolerance,
                "{name}: {left} at {amount}"
            );
            shares.push(left);
        }
        assert!(
            shares.is_sorted_by(|more, less| more > less),
            "{name}: {shares:?}"
        );
        assert_eq!([shares[0], shares[10]], [1.0, 0.0], "{name}");
    }
}

#[test]
fn a_hologram_has_scan_lines_at_every_moment() {
    let mut shot = Shot::of("hologram", [64, 64]).set("flicker", "0");
    let mut easel = Easel::new(&shot, &flat([64; 2], GREY));
    for eighths in 0..8 {
        shot.frame.time = f64::from(eighths) / 8.0;
        let picture = easel.draw(&shot, 1.0);
        let step = |y| picture.at(32, y)[3].abs_diff(picture.at(32, y + 1)[3]);
        assert!((8..56).all(|y| step(y) > 30), "at {eighths}/8 s");
    }
}

#[test]
fn a_dither_leaves_its_share_at_any_dot_size_and_zoom() {
    let mut shot = Shot::of("dither_fade", [64, 64]);
    let mut easel = Easel::new(&shot, &flat([256; 2], GREY));
    for size in ["0.25", "0.333", "0.5", "1", "2"] {
        shot = shot.set("size", size);
        for scale in [0.25, 0.5, 1.0, 2.0] {
            let left = coverage(&easel.draw(&shot, scale)) / (64.0 * 64.0);
            assert!(
                (left - 0.6).abs() < 0.06,
                "{left} at size {size}, scale {scale}"
            );
        }
    }
}

#[test]
fn split_colours_are_light_fringes_and_not_dark_copies() {
    let aberration = Shot::of("chromatic_aberration", [48, 16]).set("distance", "8");
    let glitch = Shot::of("glitch", [48, 16])
        .set("amount", "1")
        .set("shift", "8");
    let dark = flat([16; 2], [40, 40, 40, 255]);
    for shot in [&aberration, &glitch] {
        // The dark sprite covers no more than it did, but for a faint light.
        assert!(coverage(&on(shot, &dark)) < 1.2 * coverage(&dark));
    }
    let picture = on(&aberration, &flat([16; 2], WHITE));
    assert!(picture.at(10, 8)[0] == 255 && picture.at(37, 8)[2] == 255);
    let alphas: Vec<_> = (7..16).map(|x| picture.at(x, 8)[3]).collect();
    assert!(alphas.is_sorted_by(|less, more| less < more), "{alphas:?}");
}

#[test]
fn with_no_saturation_a_colour_is_the_grey_of_its_luminance() {
    let colors = [[212, 190, 40, 255], [20, 40, 197, 255]];
    let art = Picture::from_fn([2, 1], |x, _| colors[x as usize]);
    let picture = on(&Shot::of("hsv_adjust", [2, 1]).set("saturation", "0"), &art);
    assert_near(picture.at(0, 0), [179, 179, 179, 255]);
    assert_near(picture.at(1, 0), [52, 52, 52, 255]);
}

#[test]
fn a_block_is_the_average_of_its_texels() {
    // A white border of 3 texels, round a clear middle whose colour must not count.
    let is_border = |at: u32| !(3..61).contains(&at);
    let art = Picture::from_fn([64; 2], |x, y| match is_border(x) || is_border(y) {
        true => WHITE,
        false => [255, 0, 0, 0],
    });
    for size in [4, 8, 16, 20] {
        let picture = on(
            &Shot::of("pixelate", [64; 2]).set("size", &size.to_string()),
            &art,
        );
        let alpha = (255.0 * 3.0 / size as f32).round() as u8;
        for pixel in [picture.at(0, 32), picture.at(32, 63)] {
            // Past 8 texels a side, only a power of two is read exactly evenly.
            let tolerance = if size == 20 { 3 } else { 1 };
            assert!(
                is_near(pixel, [255, 255, 255, alpha], tolerance),
                "{size}: {pixel:?}"
            );
        }
    }
    let picked = Shot::of("pixelate", [64; 2])
        .set("size", "4")
        .set("average", "false");
    let picked = on(&picked, &art);
    assert_eq!([0, 3, 4].map(|x| picked.at(x, 32)[3]), [255, 255, 0]);
}

#[test]
fn blocks_of_a_dissolve_are_those_of_its_picture() {
    let size = Picture::wizard().size;
    let stack = Shot::new(effect(&["dissolve", "pixelate"]), size).set("size", "3");
    let burnt = on(&Shot::of("dissolve", size), &Picture::wizard());
    let in_turn = on(&Shot::of("pixelate", size).set("size", "3"), &burnt);
    assert_eq!(on(&stack, &Picture::wizard()).differences(&in_turn, 3), 0);
}

#[test]
fn a_palette_leaves_no_seam_in_a_gradient() {
    let [dark, light] = [60, 110].map(|level| [level, level, level, 255]);
    let palette = Picture {
        size: [2, 2],
        pixels: vec![dark, light, [160, 60, 60, 255], [110, 110, 210, 255]],
    };
    let ramp = Picture::from_fn([256, 1], |x, _| [x as u8, x as u8, x as u8, 255]);
    let shot = Shot::of("palette", ramp.size).with(4, &palette, Filter::Nearest);
    let picture = on(&shot, &ramp);
    assert!(steepest(&picture, 0) <= 10, "{}", steepest(&picture, 0));
    let shown = [60, 110, 200].map(|x| picture.at(x, 0));
    assert_eq!(shown, [palette.at(0, 1), palette.at(1, 1), ramp.at(200, 0)]);
}

#[test]
fn smooth_wind_bends_cloth_without_tearing_it() {
    let ramp = Picture::from_fn([384, 128], |_, y| [2 * y as u8, 0, 0, 255]);
    let unlit = Shot::of("wind", ramp.size).set("light_multiply", "0");
    let stepped = on(&unlit, &ramp);
    let smooth = on(&unlit.set("smooth", "true"), &ramp);
    assert!(steepest(&stepped, 64) > 4 && steepest(&smooth, 64) == 1);
    let row = (0..384).map(|x| smooth.at(x, 64)[0]);
    assert!(row.clone().max().unwrap() - row.min().unwrap() > 10);
}

#[test]
fn a_pinned_edge_stays_while_the_far_one_flaps() {
    let art = Picture::from_fn([64; 2], |x, y| [4 * x as u8, 4 * y as u8, 0, 255]);
    let mut shot = Shot::of("wind", art.size).set("dampening", "0.1");
    shot = shot.set("light_multiply", "0").set("min_brightness", "1");
    let mut easel = Easel::new(&shot, &art);
    for (pin, [x, y]) in [
        ("left", [0, 31]),
        ("right", [63, 31]),
        ("top", [31, 0]),
        ("bottom", [31, 63]),
    ] {
        for smooth in ["false", "true"] {
            shot = shot.set("pin", pin).set("smooth", smooth);
            let mut flaps = false;
            for time in [0.0, 0.4, 0.8] {
                shot.frame.time = time;
                let picture = easel.draw(&shot, 1.0);
                assert_near(picture.at(x, y), art.at(x, y));
                flaps |= !is_near(picture.at(63 - x, 63 - y), art.at(63 - x, 63 - y), 8);
            }
            assert!(flaps, "{pin}");
        }
    }
}

#[test]
fn a_shine_is_soft_and_goes_where_it_is_put() {
    let art = flat([200, 2], GREY);
    let mut shot = Shot::of("shine", art.size)
        .set("repeat", "false")
        .set("angle", "0");
    let mut easel = Easel::new(&shot, &art);
    let mut at = |position: &str| {
        shot.values.set("position", position).unwrap();
        easel.draw(&shot, 1.0)
    };
    assert_eq!([at("0"), at("1")], [art.clone(), art.clone()]);
    let peak = |picture: &Picture| (0..200).max_by_key(|&x| picture.at(x, 0)[0]).unwrap();
    let [early, late] = ["0.3", "0.7"].map(|position| peak(&at(position)));
    assert!(early < 70 && late > 130, "{early}, {late}");
    assert!(steepest(&at("0.5"), 0) < 20);
}

#[test]
fn ripples_die_away_from_their_centre() {
    let art = flat([128; 2], GREY);
    let swing = |falloff: &str, rows: std::ops::Range<u32>| {
        let picture = on(&Shot::of("ripple", art.size).set("falloff", falloff), &art);
        rows.map(|y| picture.at(64, y)[0].abs_diff(128))
            .max()
            .unwrap()
    };
    assert!(swing("0", 4..20).abs_diff(swing("0", 40..56)) <= 2);
    assert!(4 * swing("3", 4..20) < swing("3", 40..56));
}

#[test]
fn a_light_and_its_shadow_keep_their_sides_when_the_sprite_flips() {
    let art = flat([16, 24], GREY);
    for name in ["ground_shadow", "lighting", "rim_light"] {
        let shot = Shot::of(name, [64; 2]);
        let [plain, flipped] = [false, true]
            .map(|flip| shot.sprite(&art, Filter::Linear, |it| it.with_flip(flip, false)));
        let mirrored = Picture::from_fn(plain.size, |x, y| plain.at(63 - x, y));
        assert_eq!(plain.differences(&flipped, 2), 0, "{name}");
        assert!(plain.differences(&mirrored, 8) > 30, "{name}");
    }
}

#[test]
fn a_blur_of_motion_keeps_the_sprites_colour_and_weight() {
    let art = flat([32; 2], RED);
    let smear = on(&Shot::of("motion_blur", [64; 2]).set("trail", "0"), &art);
    assert!((coverage(&smear) / coverage(&art) - 1.0).abs() < 0.01);
    let trail = on(&Shot::of("motion_blur", [64; 2]).set("trail", "1"), &art);
    assert_eq!([trail.at(47, 32)[3], trail.at(48, 32)[3]], [255, 0]);
    assert!(trail.at(14, 32)[3] > 50);
    for picture in [smear, trail, on(&Shot::of("zoom_blur", [64; 2]), &art)] {
        let mut seen = picture.pixels.iter().filter(|pixel| pixel[3] > 0);
        assert!(seen.all(|pixel| pixel[..3] == RED[..3]));
    }
}
