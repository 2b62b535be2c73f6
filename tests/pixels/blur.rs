//! `@blur`, and the effects that are drawn from it.

use crate::distance::{centered, disc, each_way, half_clear, patchwork, thin_line};
use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Blend, Filter, Frame, FullscreenPass};

fn premultiplied(picture: &Picture) -> Vec<[f32; 4]> {
    let multiply = |&pixel: &[u8; 4]| {
        let [red, green, blue, alpha] = pixel.map(f32::from);
        let [red, green, blue] = [red, green, blue].map(|value| value * alpha / 255.0);
        [red, green, blue, alpha]
    };
    picture.pixels.iter().map(multiply).collect()
}

/// Premultiplied, from 0 to 255. The picture is mirrored at its edges.
fn gaussian(picture: &Picture, radius: f32) -> Vec<[f32; 4]> {
    let sigma = (radius / 2.0).max(0.01);
    let reach = (4.0 * sigma).ceil() as i32;
    let weight = |offset: i32| (-0.5 * (offset as f32 / sigma).powi(2)).exp();
    let weights: Vec<f32> = (-reach..=reach).map(weight).collect();
    let total: f32 = weights.iter().sum();
    // Blurs the rows, and makes columns of them.
    let pass = |pixels: Vec<[f32; 4]>, width: u32| {
        let period = 2 * width as i32;
        let height = pixels.len() / width as usize;
        let mut turned = vec![[0.0; 4]; pixels.len()];
        for (index, pixel) in pixels.iter().enumerate().filter(|(_, it)| it[3] > 0.0) {
            let row = index / width as usize;
            let first = (index % width as usize) as i32 - reach;
            for (x, weight) in (first..).zip(&weights) {
                let x = x.rem_euclid(period).min((-1 - x).rem_euclid(period));
                for (sum, value) in turned[x as usize * height + row].iter_mut().zip(pixel) {
                    *sum += value * weight / total;
                }
            }
        }
        turned
    };
    pass(
        pass(premultiplied(picture), picture.size[0]),
        picture.size[1],
    )
}

fn worst_difference(first: &[[f32; 4]], second: &[[f32; 4]]) -> f32 {
    let pairs = first.as_flattened().iter().zip(second.as_flattened());
    pairs.fold(0.0, |worst, (a, b)| (a - b).abs().max(worst))
}

/// Squares that are hard on a blur of this radius: about two deviations wide.
fn squares(size: [u32; 2], radius: f32) -> Picture {
    let side = radius.max(1.0) as u32;
    Picture::from_fn(size, |x, y| match (x / side % 3, y / side % 3) {
        (0, 0) => WHITE,
        (2, 1) => [255, 0, 0, 100],
        (1, 2) => CLEAR,
        _ => [0, 0, 0, 255],
    })
}

#[test]
fn a_blur_is_a_gaussian_on_thin_translucent_and_smooth_art() {
    let mut shot = Shot::of("blur", [1, 1]);
    for (art, radii) in [
        (thin_line(), &[0.3, 1.0, 4.0][..]),
        (half_clear(), &[2.0, 7.0]),
        (patchwork(), &[3.0, 16.0]),
        (disc(1.0), &[9.0, 24.0, 50.0]),
    ] {
        for &radius in radii {
            shot = shot.set("radius", &radius.to_string());
            shot.frame.size = art.size.map(|side| side + 4 * radius as u32 + 4);
            let expected = gaussian(&centered(&art, shot.frame.size), radius);
            for picture in each_way(&mut shot, &art) {
                let error = worst_difference(&premultiplied(&picture), &expected);
                assert!(error < 2.5, "{radius}: {error}");
            }
        }
    }
}

#[test]
fn a_full_screen_blur_is_a_gaussian_up_to_its_edges_at_any_size() {
    let mut shot = Shot::of("blur", [1, 1]);
    shot.context = WEBGL2.context(PLAIN);
    for size in [[160, 96], [157, 83], [1, 5]] {
        for radius in [5.0, 7.0, 12.0, 24.0, 48.0, 128.0] {
            let art = squares(size, radius);
            shot.frame.size = size;
            shot.textures.clear();
            shot = shot
                .set("radius", &radius.to_string())
                .with(0, &art, Filter::Linear);
            let drawn = premultiplied(&shot.fullscreen());
            let error = worst_difference(&drawn, &gaussian(&art, radius));
            assert!(error < 2.5, "{size:?} at {radius}: {error}");
        }
    }
}

#[test]
fn a_blur_does_not_jump_where_its_resolution_changes() {
    let mut shot = Shot::of("blur", [200, 120]);
    for radius in [7.0_f32, 24.0, 48.0, 96.0] {
        let art = squares([100, 100], radius);
        let mut sides = Vec::new();
        for radius in [radius - 0.001, radius + 0.001] {
            shot = shot.set("radius", &radius.to_string());
            sides.push(each_way(&mut shot, &art).map(|it| premultiplied(&it)));
        }
        for (below, above) in sides[0].iter().zip(&sides[1]) {
            let jump = worst_difference(below, above);
            // Both pictures are rounded.
            assert!(jump < 3.0, "{radius}: {jump}");
        }
    }
}

#[test]
fn one_pass_follows_its_radius_and_size_through_dropped_and_shared_encoders() {
    let art = squares([60, 40], 9.0);
    let mut shot = Shot::of("blur", [1, 1]).with(0, &art, Filter::Nearest);
    let mut pass = FullscreenPass::from_effect(&shot.context, shot.compiled.effect.clone());
    pass.set_blend(Blend::Replace);
    pass.set_texture_at(0, &shot.textures[0].1).unwrap();
    let mut encoder = shot
        .context
        .device()
        .create_command_encoder(&Default::default());
    let mut drawn = Vec::new();
    for (size, radius) in [([60, 40], 2), ([60, 40], 30), ([60, 40], 3), ([33, 71], 30)] {
        shot = shot.set("radius", &radius.to_string());
        shot.frame.size = size;
        let canvas = Canvas::new(&shot.context, size).unwrap();
        let dropped = Frame::new([size[0] + radius % 2, size[1]]);
        pass.prepare_values(&mut canvas.encoder(), &dropped, &shot.values)
            .unwrap();
        pass.prepare_values(&mut encoder, &shot.frame, &shot.values)
            .unwrap();
        pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT));
        drawn.push((canvas, shot.fullscreen()));
    }
    drawn[0].0.submit(encoder).unwrap();
    for (canvas, expected) in &drawn {
        assert_eq!(&Picture::read(canvas, canvas.encoder()), expected);
    }
}

#[test]
fn a_shadow_is_the_sprites_alpha_moved_and_blurred() {
    let mut shot = Shot::of("drop_shadow", [120, 80])
        .set("offset", "30,0")
        .set("color", "0,0,0,0.5");
    let plain = centered(&disc(1.0), [120, 80]);
    for softness in [0.0, 3.0, 10.0] {
        shot = shot.set("softness", &softness.to_string());
        let blurred = gaussian(&plain, softness);
        let mut expected = premultiplied(&plain);
        for (pixel, caster) in expected[30..].iter_mut().zip(blurred) {
            pixel[3] += 0.5 * (caster[3] - pixel[3]).max(0.0);
        }
        for picture in each_way(&mut shot, &disc(1.0)) {
            let error = worst_difference(&premultiplied(&picture), &expected);
            assert!(error < 2.0, "{softness}: {error}");
        }
    }
}
