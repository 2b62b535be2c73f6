//! The distance to a shape, and the outlines and the glow that are drawn from it.

use crate::rig::*;
use spritefx::Filter;

/// A line that is one texel wide.
pub fn thin_line() -> Picture {
    Picture::from_fn([10, 10], |x, y| match (x, y) {
        (4, 2..7) => GREEN,
        _ => CLEAR,
    })
}

pub fn half_clear() -> Picture {
    Picture::from_fn([8, 8], |x, y| match (x, y) {
        (2..6, 2..6) => [0, 0, 255, 128],
        _ => CLEAR,
    })
}

/// An opaque body up to the frame's edge, with a hole, a translucent wing and a faint speck.
pub fn patchwork() -> Picture {
    Picture::from_fn([24, 18], |x, y| match (x, y) {
        (0..12, 0..14) if (x, y) != (8, 4) && x + y < 21 => RED,
        (12..19, 2..8) => [0, 0, 255, 90],
        (22, 16) => [255, 255, 255, 9],
        _ => [255, 0, 255, 0],
    })
}

const DISC_RADIUS: f32 = 11.3;

/// From the centre of a texel to that of the disc, in a picture of this size round it.
fn from_disc_center(size: [u32; 2], x: u32, y: u32) -> f32 {
    (x as f32 + 0.8 - size[0] as f32 / 2.0).hypot(y as f32 + 0.3 - size[1] as f32 / 2.0)
}

/// An antialiased disc.
pub fn disc(opacity: f32) -> Picture {
    Picture::from_fn([28, 28], |x, y| {
        let coverage = (DISC_RADIUS + 0.5 - from_disc_center([28, 28], x, y)).clamp(0.0, 1.0);
        [255, 0, 0, (255.0 * opacity * coverage).round() as u8]
    })
}

/// The art in the middle of a clear picture.
pub fn centered(art: &Picture, size: [u32; 2]) -> Picture {
    Picture::from_fn(size, |x, y| {
        let x = x.wrapping_sub((size[0] - art.size[0]) / 2);
        let y = y.wrapping_sub((size[1] - art.size[1]) / 2);
        if x < art.size[0] && y < art.size[1] {
            art.at(x, y)
        } else {
            CLEAR
        }
    })
}

/// The art in the middle of the viewport: as a sprite under two filters, and full screen.
pub fn each_way(shot: &mut Shot, art: &Picture) -> [Picture; 3] {
    let screen = centered(art, shot.frame.size).texture(&shot.context, Filter::Linear);
    shot.textures = vec![(0, screen)];
    [
        shot.sprite(art, Filter::Nearest, |sprite| sprite),
        shot.sprite(art, Filter::Linear, |sprite| sprite),
        shot.fullscreen(),
    ]
}

fn points([width, height]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

/// For each pixel, the greatest weight of those within a disc or a square round it.
fn dilate(picture: &Picture, reach: u32, corners: bool, weight: fn([u8; 4]) -> u8) -> Vec<u8> {
    let weighed = points(picture.size).map(|(x, y)| (x, y, weight(picture.at(x, y))));
    let seeds: Vec<_> = weighed.filter(|seed| seed.2 > 0).collect();
    let greatest = |(x, y): (u32, u32)| {
        let near = seeds.iter().filter(|seed| {
            let [across, down] = [seed.0.abs_diff(x), seed.1.abs_diff(y)];
            across.max(down) <= reach && (corners || across.pow(2) + down.pow(2) <= reach.pow(2))
        });
        near.map(|seed| seed.2).max().unwrap_or(0)
    };
    points(picture.size).map(greatest).collect()
}

#[test]
fn an_outline_is_an_exact_dilation() {
    let mut shot = Shot::of("outline", [1, 1]).set("color", "#ffff00");
    for (art, thicknesses) in [
        (thin_line(), &[1, 4, 64][..]),
        (half_clear(), &[2]),
        (patchwork(), &[1, 2, 3, 13]),
    ] {
        for (&thickness, corners) in thicknesses.iter().flat_map(|it| [(it, false), (it, true)]) {
            shot = shot
                .set("thickness", &thickness.to_string())
                .set("corners", &corners.to_string());
            shot.frame.size = art.size.map(|side| side + 2 * thickness + 4);
            let plain = centered(&art, shot.frame.size);
            let expected = dilate(&plain, thickness, corners, |pixel| pixel[3]);
            for picture in each_way(&mut shot, &art) {
                for ((x, y), &alpha) in points(plain.size).zip(&expected) {
                    let drawn = picture.at(x, y);
                    assert_eq!(drawn[3], alpha, "{thickness} {corners} at {x},{y}");
                    match plain.at(x, y) {
                        _ if alpha == 0 => {}
                        [.., 0] => assert_near(drawn, [255, 255, 0, alpha]),
                        own if own[3] == alpha => assert_near(drawn, own),
                        _ => {}
                    }
                }
            }
        }
    }
}

#[test]
fn an_inner_outline_is_what_an_exact_erosion_takes_away() {
    let mut shot = Shot::of("inner_outline", [28, 22]).set("color", "#ffff00");
    let plain = centered(&patchwork(), shot.frame.size);
    for (thickness, corners) in [(1, false), (1, true), (3, false), (3, true), (64, false)] {
        shot = shot
            .set("thickness", &thickness.to_string())
            .set("corners", &corners.to_string());
        let is_line = dilate(&plain, thickness, corners, |pixel| (pixel[3] == 0).into());
        let expected = Picture::from_fn(plain.size, |x, y| match plain.at(x, y) {
            [.., alpha] if is_line[(y * plain.size[0] + x) as usize] > 0 => [255, 255, 0, alpha],
            own => own,
        });
        for picture in each_way(&mut shot, &patchwork()) {
            assert_eq!(
                picture.differences(&expected, 1),
                0,
                "{thickness} {corners}"
            );
        }
    }
}

#[test]
fn on_smooth_art_both_outlines_are_round_and_antialiased() {
    let mut outer = Shot::of("outline", [72, 72]);
    let mut inner = Shot::of("inner_outline", [72, 72]).set("color", "#00ff00");
    let coverage = |radius: f32, (x, y): (u32, u32)| {
        (radius + 0.5 - from_disc_center([72, 72], x, y)).clamp(0.0, 1.0)
    };
    let assert_close = |errors: Vec<f32>, radius: f32| {
        let worst = errors
            .iter()
            .fold(0.0, |worst, error| error.abs().max(worst));
        let total: f32 = errors.iter().map(|error| error.abs()).sum();
        let mean = total / (std::f32::consts::TAU * radius);
        assert!(worst < 0.4 && mean < 0.12, "{radius}: {worst}, {mean}");
    };
    for (thickness, opacity) in [(1.0, 1.0), (2.0, 1.0), (2.5, 1.0), (4.0, 0.4), (20.0, 1.0)] {
        outer = outer.set("thickness", &thickness.to_string());
        for picture in each_way(&mut outer, &disc(opacity)) {
            let radius = DISC_RADIUS + thickness;
            let error = |(x, y)| {
                f32::from(picture.at(x, y)[3]) / (255.0 * opacity) - coverage(radius, (x, y))
            };
            assert_close(points([72, 72]).map(error).collect(), radius);
        }
        let thickness = thickness.min(5.0);
        inner = inner.set("thickness", &thickness.to_string());
        for picture in each_way(&mut inner, &disc(opacity)) {
            let radius = DISC_RADIUS - thickness;
            let shown = points([72, 72]).filter(|&(x, y)| picture.at(x, y)[3] > 0);
            let error = |(x, y)| f32::from(picture.at(x, y)[0]) / 255.0 - coverage(radius, (x, y));
            assert_close(shown.map(error).collect(), radius);
        }
    }
}

#[test]
fn any_effect_can_ask_for_the_distance() {
    let text = "#include <spritefx/distance.glsl>\n// @padding 20\n\
                vec2 both = vec2(shapeDistance(U), shapeAt(U, true).distance); \
                O = vec4(both * 4. + 20., 0, 255) / 255.;";
    let square = Picture::from_fn([10, 10], |_, _| WHITE);
    for picture in each_way(&mut Shot::of(text, [50, 50]), &square) {
        // The centre of the square's corner texel is 3 and 4 texels off, or 12 and 16.
        assert_near(picture.at(17, 16), [38, 34, 0, 255]);
        assert_near(picture.at(41, 45), [98, 82, 0, 255]);
        assert_near(picture.at(22, 25), [10, 10, 0, 255]);
    }
}

#[test]
fn the_edge_of_the_screen_is_no_edge_of_the_shape() {
    let left_half = Picture::from_fn([12, 6], |x, _| if x < 6 { RED } else { CLEAR });
    let shot = Shot::of("inner_outline", [12, 6]).set("color", "#00ff00");
    let picture = shot.with(0, &left_half, Filter::Nearest).fullscreen();
    let expected = Picture::from_fn([12, 6], |x, y| match x {
        5 => GREEN,
        _ => left_half.at(x, y),
    });
    assert_eq!(picture.differences(&expected, 0), 0);
}

#[test]
fn the_inside_of_a_translucent_sprite_keeps_its_colour_and_alpha() {
    // Resizing leaves a ripple in the alpha of an even area.
    let resized = Picture::from_fn([12, 12], |x, y| [0, 0, 255, 110 + (x * y % 7) as u8]);
    for (name, parameter) in [
        ("outline", "thickness"),
        ("glow", "radius"),
        ("drop_shadow", "softness"),
    ] {
        let mut shot = Shot::of(name, [40, 40]);
        for (art, value) in [half_clear(), resized.clone(), disc(0.3)]
            .iter()
            .flat_map(|art| ["0", "1", "6"].map(|value| (art, value)))
        {
            shot = shot.set(parameter, value);
            let plain = centered(art, [40, 40]);
            let opacity = art.pixels.iter().map(|pixel| pixel[3]).max().unwrap();
            for picture in each_way(&mut shot, art) {
                for (&drawn, &own) in picture.pixels.iter().zip(&plain.pixels) {
                    assert!(drawn[3] <= opacity + 1, "{name} at {value}: {drawn:?}");
                    if own[3] + 6 >= opacity {
                        assert_eq!(drawn, own, "{name} at {value}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_glow_is_one_smooth_halo_even_round_a_thin_line() {
    let mut shot = Shot::of("glow", [1, 1]).set("pulse", "0");
    for radius in [12, 64] {
        shot = shot.set("radius", &radius.to_string());
        shot.frame.size = [2 * radius + 14; 2];
        let middle = radius + 6;
        for picture in each_way(&mut shot, &thin_line()) {
            for [right, down] in [[1, 0], [0, 1], [1, 1], [2, 1], [1, 3]] {
                let steps = 1..=middle / right.max(down);
                let ray = steps.map(|n| picture.at(middle + n * right, middle + n * down)[3]);
                let ray: Vec<u8> = ray.collect();
                assert!(ray.is_sorted_by(|near, far| near >= far), "{ray:?}");
                assert!(ray[0] > 100 && ray[ray.len() - 1] == 0, "{ray:?}");
            }
        }
    }
}

#[test]
fn a_glow_has_no_crease_between_two_parts() {
    let posts = Picture::from_fn([22, 60], |x, _| if x % 21 == 0 { RED } else { CLEAR });
    let mut shot = Shot::of("glow", [24, 60]).set("radius", "24");
    for picture in each_way(&mut shot, &posts) {
        let across: Vec<i32> = (2..22).map(|x| picture.at(x, 30)[3].into()).collect();
        assert!(across[10] > 30 && across[10] + 30 < across[0], "{across:?}");
        let bends = across
            .windows(3)
            .map(|at| (at[0] - 2 * at[1] + at[2]).abs());
        assert!(bends.max() < Some(8), "{across:?}");
    }
}
