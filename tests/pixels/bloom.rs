//! Bloom, and blurs of light that is brighter than white.

use crate::distance::each_way;
use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Filter, FullscreenPass, Texture};
use wgpu::util::DeviceExt;

const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

/// Draws an opaque grey scene through an effect. Both it and the result are linear light.
fn draw(shot: &Shot, scene: impl Fn(u32, u32) -> f32) -> Vec<f32> {
    let context = shot.context.with_target(LIGHT);
    let canvas = Canvas::new(&context, shot.frame.size).unwrap();
    let [width, height] = shot.frame.size;
    let greys = (0..width * height).map(|index| scene(index % width, index / width));
    let texels: Vec<[f32; 4]> = greys.map(|grey| [grey, grey, grey, 1.0]).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: canvas.texture().size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: LIGHT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let raw = context.device().create_texture_with_data(
        context.queue(),
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(&texels),
    );
    let texture = Texture::from_wgpu(&context, &raw, Filter::Nearest).unwrap();
    let mut pass = FullscreenPass::from_effect(&context, shot.compiled.effect.clone());
    pass.set_texture_at(0, &texture).unwrap();
    let mut encoder = canvas.encoder();
    pass.prepare_values(&mut encoder, &shot.frame, &shot.values)
        .unwrap();
    pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let pixels: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&canvas.read(encoder).unwrap());
    pixels.iter().map(|pixel| pixel[1]).collect()
}

#[test]
fn a_small_light_keeps_its_halo_as_it_moves() {
    for size in [[192, 128], [191, 127]] {
        let shot = Shot::of("bloom", size).set("strength", "1");
        let mut halos = Vec::new();
        // One pixel's worth of light, shared among those that it overlaps.
        for step in 0..12 {
            let center = [88.0 + 0.75 * step as f32, 58.0 + 0.5 * step as f32];
            let share = |at: u32, center: f32| (1.0 - (at as f32 - center).abs()).max(0.0);
            let scene = |x, y| 40.0 * share(x, center[0]) * share(y, center[1]);
            let picture = draw(&shot, scene);
            let total: f32 = picture.iter().sum();
            assert!((total / 80.0 - 1.0).abs() < 0.02, "{total}");
            let halo = |distance: f32| {
                let x = center[0] + distance;
                let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
                    let [column, row] = [x as u32 + right, center[1] as u32 + down];
                    let weight = share(column, x) * share(row, center[1]);
                    picture[(row * size[0] + column) as usize] * weight
                });
                corners.iter().sum::<f32>()
            };
            halos.push([3.0, 8.0, 20.0, 50.0].map(halo));
        }
        for halo in &halos {
            assert!(halo.is_sorted_by(|near, far| near > far) && halo[3] > 0.0);
            let is_steady = |(now, first): (&f32, f32)| (now / first - 1.0).abs() < 0.05;
            assert!(halo.iter().zip(halos[0]).all(is_steady), "{halos:?}");
        }
    }
}

#[test]
fn light_above_white_stays_so_and_dim_light_stays_as_it_is() {
    let bloom = Shot::of("bloom", [24, 16]).set("strength", "0.5");
    let blur = Shot::of("blur", [24, 16]).set("radius", "30");
    for (shot, before, after) in [(&bloom, 6.0, 9.0), (&bloom, 0.2, 0.2), (&blur, 6.0, 6.0)] {
        for light in draw(shot, |_, _| before) {
            assert!((light / after - 1.0).abs() < 0.02, "{before}: {light}");
        }
    }
}

#[test]
fn one_broken_pixel_spoils_no_others() {
    for name in ["bloom", "blur"] {
        let shot = Shot::of(name, [40, 40]).set("radius", "30");
        for broken in [f32::NAN, f32::INFINITY] {
            let picture = draw(&shot, |x, y| if x + y == 0 { broken } else { 0.2 });
            let spoilt = picture.iter().filter(|light| !light.is_finite());
            assert!(spoilt.count() <= 1, "{name} of {broken}");
        }
    }
}

#[test]
fn a_sprite_blooms_beyond_its_frame_as_it_does_full_screen() {
    let lamp = Picture::from_fn([8, 8], |x, _| {
        if x < 4 {
            [255, 160, 0, 255]
        } else {
            [0, 0, 90, 255]
        }
    });
    let mut shot = Shot::of("bloom", [80, 80]).set("radius", "20");
    let [sprite, _, screen] = each_way(&mut shot, &lamp);
    let [red, green, blue, alpha] = sprite.at(30, 40);
    assert!(red > green && green > blue && blue == 0 && alpha > 20);
    for (first, second) in sprite.pixels.iter().zip(&screen.pixels) {
        assert!(first[3].abs_diff(second[3]) <= 2, "{first:?} {second:?}");
    }
}
