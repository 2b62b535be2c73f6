//! Formats, alpha and blending.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Alpha, Blend, Filter, Target, Texture, TextureOptions};
use wgpu::TextureFormat::{
    Bgra8Unorm, Depth24PlusStencil8, Depth32Float, Rgba8UnormSrgb, Rgba16Float, Rgba32Float,
};
use wgpu::util::DeviceExt;

const TONE: &str =
    "vec4 c = texture(iChannel0, U / iResolution.xy); O = vec4(c.rgb * .8 + .1, c.a);";

fn upload(
    context: &spritefx::Context,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    bytes: &[u8],
    options: impl Into<TextureOptions>,
) -> Texture {
    let size = wgpu::Extent3d {
        width: size[0],
        height: size[1],
        depth_or_array_layers: 1,
    };
    let dimension = wgpu::TextureDimension::D2;
    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    Texture::from_wgpu(
        context,
        &context.device().create_texture_with_data(
            context.queue(),
            &descriptor,
            Default::default(),
            bytes,
        ),
        options,
    )
    .unwrap()
}

fn linear(byte: u8) -> f32 {
    let gamma = f32::from(byte) / 255.0;
    if gamma <= 0.04045 {
        gamma / 12.92
    } else {
        ((gamma + 0.055) / 1.055).powf(2.4)
    }
}

#[test]
fn every_texture_and_target_format_gives_the_same_picture() {
    let art = Picture {
        size: [2, 2],
        pixels: vec![
            [250, 10, 128, 255],
            [5, 200, 60, 255],
            [90, 90, 90, 255],
            WHITE,
        ],
    };
    let floats: Vec<f32> = art
        .pixels
        .iter()
        .flat_map(|&[r, g, b, _]| [linear(r), linear(g), linear(b), 1.0])
        .collect();
    let mut expected = None;
    for target in [PLAIN, Rgba8UnormSrgb] {
        for (format, bytes) in [
            (PLAIN, art.pixels.as_flattened()),
            (Rgba8UnormSrgb, art.pixels.as_flattened()),
            (Rgba32Float, bytemuck::cast_slice(&floats)),
        ] {
            // This device cannot filter 32-bit floats.
            let mut shot = Shot {
                context: WEBGL2.context(target),
                ..Shot::of(TONE, [16, 16])
            };
            let texture = upload(&shot.context, art.size, format, bytes, Filter::Linear);
            shot.textures.push((0, texture.clone()));
            for picture in [
                shot.fullscreen(),
                shot.sprites(&texture, &[shot.centered(texture.whole()).with_scale(8.0)]),
            ] {
                assert_eq!(
                    picture.differences(expected.get_or_insert(picture.clone()), 2),
                    0,
                    "{format:?} to {target:?}"
                );
            }
        }
    }
    assert_near(expected.unwrap().at(0, 0), [225, 33, 128, 255]);
}

#[test]
fn a_float_target_holds_linear_light_and_reads_back_as_the_same_colour() {
    let context = GPU.context(Rgba32Float);
    let effect = effect(&["O = vec4(.5, .25, 1, 1);"]).effect;
    let canvas = Canvas::new(&context, [1, 1]).unwrap();
    let values = spritefx::Values::new(&effect);
    let mut pass = spritefx::FullscreenPass::from_effect(&context, effect);
    let mut encoder = canvas.encoder();
    pass.prepare_values(&mut encoder, &spritefx::Frame::new([1, 1]), &values)
        .unwrap();
    pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let red = f32::from_ne_bytes(canvas.read(encoder).unwrap()[..4].try_into().unwrap());
    assert!((red - 0.214).abs() < 1e-3, "{red}");

    let mut shot = Shot::of(COPY, [1, 1]);
    shot.textures.push((
        0,
        Texture::from_wgpu(&context, canvas.texture(), Filter::Linear).unwrap(),
    ));
    assert_near(shot.fullscreen().at(0, 0), [128, 64, 255, 255]);
}

#[test]
fn an_effect_sees_straight_alpha_from_either_kind_of_texture() {
    let shot = Shot::of(TONE, [1, 1]);
    for (texel, alpha) in [
        ([200, 100, 50, 128], Alpha::Straight),
        ([100, 50, 25, 128], Alpha::Premultiplied),
        ([100, 50, 25, 128], Alpha::Blended),
    ] {
        let picture = shot.sprite(
            &Picture::from_fn([1, 1], |_, _| texel),
            TextureOptions {
                alpha,
                ..Default::default()
            },
            |sprite| sprite,
        );
        assert_near(picture.at(0, 0), [185, 105, 65, 128]);
    }
}

#[test]
fn filtered_edges_have_no_fringe_of_hidden_colour() {
    for (hidden, alpha, blend) in [
        (CLEAR, 255, Blend::Alpha),
        ([0, 0, 255, 0], 255, Blend::Alpha),
        ([0, 0, 255, 0], 200, Blend::Alpha),
        (CLEAR, 255, Blend::Replace),
    ] {
        let art = Picture::from_fn([4, 4], |x, y| {
            if (1..3).contains(&x) && (1..3).contains(&y) {
                [255, 255, 0, alpha]
            } else {
                hidden
            }
        });
        let shot = Shot {
            blend,
            clear: wgpu::Color {
                r: 1.0,
                g: 1.0,
                b: 0.0,
                a: 0.0,
            },
            ..Shot::of(COPY, [32, 32])
        };
        for (filter, scale) in [(Filter::Linear, 7.0), (Filter::Mipmap, 0.6)] {
            let picture = shot.sprite(&art, filter, |sprite| sprite.with_scale(scale));
            assert!(
                picture
                    .pixels
                    .iter()
                    .any(|pixel| (20..180).contains(&pixel[3])),
                "there is no filtered edge"
            );
            for &pixel in picture.pixels.iter().filter(|pixel| pixel[3] > 8) {
                assert_near(pixel, [255, 255, 0, pixel[3]]);
            }
        }
    }
}

#[test]
fn each_blend_mode_gives_its_formula() {
    let clear = wgpu::Color {
        r: 0.4,
        g: 0.4,
        b: 0.4,
        a: 1.0,
    };
    for (blend, expected) in [
        (Blend::Alpha, [179, 115, 51, 255]),
        (Blend::Additive, [230, 166, 102, 255]),
        (Blend::Multiply, [102, 77, 51, 255]),
        (Blend::Opaque, [255, 128, 0, 255]),
        (Blend::Replace, [255, 128, 0, 128]),
    ] {
        let shot = Shot {
            blend,
            clear,
            ..Shot::of("O = vec4(3, .5, -1, .5);", [2, 2])
        };
        assert_near(shot.fullscreen().at(0, 0), expected);
        assert_near(
            shot.sprite(&Picture::corners(), Filter::Linear, |sprite| sprite)
                .at(0, 0),
            expected,
        );
    }
}

#[test]
fn sprites_draw_into_multisampled_targets_and_those_with_depth() {
    let expected =
        Shot::of(COPY, [2, 2]).sprite(&Picture::corners(), Filter::Nearest, |sprite| sprite);
    for target in [
        Target::from(PLAIN).with_samples(4),
        Target::from(PLAIN).with_depth(Depth32Float),
        Target::from(PLAIN)
            .with_samples(4)
            .with_depth(Depth24PlusStencil8),
    ] {
        let shot = Shot {
            context: GPU.context(target),
            blend: Blend::Alpha,
            ..Shot::of(COPY, [2, 2])
        };
        assert_eq!(
            shot.sprite(&Picture::corners(), Filter::Nearest, |sprite| sprite),
            expected
        );
        let shot = shot.with(0, &Picture::corners(), Filter::Nearest);
        assert_eq!(shot.fullscreen(), expected);
    }
    let swapped = Shot {
        context: GPU.context(Bgra8Unorm),
        ..Shot::of(COPY, [2, 2])
    }
    .sprite(&Picture::corners(), Filter::Nearest, |sprite| sprite);
    assert_eq!(swapped.at(0, 0), BLUE);
    let half = Shot {
        context: GPU.context(Rgba16Float),
        blend: Blend::Alpha,
        ..Shot::of("O = vec4(1, 0, 0, 7);", [1, 1])
    }
    .fullscreen();
    assert_eq!(
        half.pixels,
        [[0, 0x3c, 0, 0], [0, 0, 0, 0x3c]],
        "1.0 as a half is 0x3c00"
    );
}

#[test]
fn multisampling_softens_a_turned_sprites_edge() {
    let shot = Shot {
        context: GPU.context(Target::from(PLAIN).with_samples(4)),
        blend: Blend::Alpha,
        ..Shot::of("O = texture(iChannel0, (U + iMouse.xy) / 8.);", [16, 16])
    };
    let picture = shot.sprite(
        &Picture::from_fn([8, 8], |_, _| WHITE),
        Filter::Linear,
        |sprite| sprite.with_rotation(0.4),
    );
    let area = picture
        .pixels
        .iter()
        .map(|pixel| f32::from(pixel[3]) / 255.0)
        .sum::<f32>();
    assert!(
        (area - 64.0).abs() < 1.5
            && picture
                .pixels
                .iter()
                .any(|pixel| (40..215).contains(&pixel[3])),
        "{area}"
    );
}
