//! The effects that take an image read it as their documentation says.

use super::{flat, on};
use crate::rig::*;
use spritefx::Filter;

/// The slot of an effect's first named texture.
const SLOT: u32 = 4;

fn with_image(name: &str, size: [u32; 2], image: &Picture) -> Shot {
    Shot::of(name, size).with(SLOT, image, Filter::Nearest)
}

fn colors() -> Picture {
    Picture::from_fn([16; 2], |x, y| {
        [17 * x as u8, 17 * y as u8, (37 * x + 59 * y) as u8, 255]
    })
}

#[test]
fn a_lut_is_read_as_a_strip_or_as_a_square() {
    for [columns, rows] in [[16, 1], [4, 4]] {
        // It turns red, green and blue round.
        let lut = Picture::from_fn([16 * columns, 16 * rows], |x, y| {
            let levels = [y % 16, y / 16 * columns + x / 16, x % 16];
            let [red, green, blue] = levels.map(|level| 17 * level as u8);
            [red, green, blue, 255]
        });
        let art = colors();
        let turned = Picture::from_fn(art.size, |x, y| [1, 2, 0, 3].map(|it| art.at(x, y)[it]));
        let picture = on(&with_image("color_grade", art.size, &lut), &art);
        assert_eq!(picture.differences(&turned, 1), 0, "{columns}x{rows}");
    }
}

#[test]
fn a_displacement_map_reads_right_and_up_and_128_is_still() {
    let art = colors();
    let pushed = |map| {
        let shot = with_image("displace", art.size, &flat([2; 2], map));
        on(&shot.set("strength", "0.25"), &art)
    };
    assert_eq!(pushed([128, 128, 0, 255]), art);
    assert_near(pushed([0, 128, 0, 255]).at(8, 8), art.at(4, 8));
    assert_near(pushed([128, 0, 0, 255]).at(8, 8), art.at(8, 12));
}

#[test]
fn a_pattern_dissolves_from_dark_to_light() {
    let ramp = Picture::from_fn([64, 1], |x, _| [4 * x as u8, 4 * x as u8, 4 * x as u8, 255]);
    for (invert, expected) in [("false", [0, 255]), ("true", [255, 0])] {
        let shot = with_image("texture_dissolve", [64, 2], &ramp).set("amount", "0.5");
        let picture = on(&shot.set("invert", invert), &flat([64, 2], RED));
        assert_eq!([29, 34].map(|x| picture.at(x, 0)[3]), expected);
    }
}

#[test]
fn a_mask_covers_the_frame_upright() {
    let mask = Picture {
        size: [2, 2],
        pixels: vec![WHITE, [0, 0, 0, 255], [255, 255, 255, 100], CLEAR],
    };
    for (alpha_only, expected) in [("false", [255, 0, 100, 0]), ("true", [255, 255, 100, 0])] {
        let shot = with_image("mask", [8; 2], &mask).set("alpha_only", alpha_only);
        let picture = on(&shot, &flat([8; 2], RED));
        let corners = [(0, 0), (7, 0), (0, 7), (7, 7)];
        assert_eq!(corners.map(|(x, y)| picture.at(x, y)[3]), expected);
    }
}

#[test]
fn an_overlay_has_the_usual_blend_modes() {
    let art = flat([2; 2], [51, 204, 0, 200]);
    let image = flat([2; 2], [153, 153, 153, 255]);
    for (mode, [red, green, blue]) in [
        ("normal", [153, 153, 153]),
        ("add", [204, 255, 153]),
        ("screen", [173, 235, 153]),
        ("multiply", [31, 122, 0]),
        ("overlay", [61, 214, 0]),
        ("soft_light", [59, 212, 0]),
    ] {
        let shot = with_image("overlay", art.size, &image).set("opacity", "1");
        assert_near(
            on(&shot.set("blend", mode), &art).at(0, 0),
            [red, green, blue, 200],
        );
    }
}

#[test]
fn a_normal_that_faces_the_light_is_lit() {
    let art = flat([16; 2], [128, 128, 128, 255]);
    let red = |normal, green_down| {
        let shot = with_image("lighting", art.size, &flat(art.size, normal));
        on(&shot.set("green_down", green_down), &art).at(8, 8)[0]
    };
    // The light is at the top left.
    let [left, right] = [37, 218].map(|x| red([x, 128, 218, 255], "false"));
    let [down, up] = [37, 218].map(|y| red([128, y, 218, 255], "false"));
    assert!(left > right + 50 && up > down + 50);
    assert!(red([128, 37, 218, 255], "true").abs_diff(up) <= 1);
}

#[test]
fn a_card_that_is_turned_over_shows_its_back_the_right_way_round() {
    let back = Picture::corners();
    let shot = with_image("card_tilt", [8; 2], &back)
        .set("yaw", "180")
        .set("pitch", "0");
    let picture = on(&shot, &flat([8; 2], [9, 9, 9, 255]));
    let corners = [(1, 1), (6, 1), (1, 6), (6, 6)];
    assert_eq!(corners.map(|(x, y)| picture.at(x, y))[..], back.pixels);
}
