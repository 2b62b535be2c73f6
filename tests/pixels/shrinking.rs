//! Sprites skip their transparent parts wherever that keeps the picture.

use crate::rig::*;
use spritefx::compiler::Options;
use spritefx::headless::Canvas;
use spritefx::{Blend, Context, Filter, Frame, Sprite, SpriteBatch, Target, Texture};

const SIZE: [u32; 2] = [200, 200];

fn with_samples(samples: u32) -> Context {
    GPU.context(Target {
        samples,
        ..PLAIN.into()
    })
}

/// A disc, and a speck that is at the far side of its texel in each mip level.
fn art() -> Picture {
    Picture::from_fn([101, 90], |x, y| match (x as i32 - 60, y as i32 - 50) {
        (x, y) if x * x + y * y < 150 => RED,
        _ if (x, y) == (32, 32) => WHITE,
        _ => CLEAR,
    })
}

fn wrapped(context: &Context, art: &Picture, filter: Filter) -> Texture {
    let texture = Texture::from_wgpu_static(context, &art.upload(context), filter).unwrap();
    let wait = wgpu::PollType::wait_indefinitely();
    GPU.device.poll(wait).unwrap();
    texture
}

/// Whether a sprite runs its shader at the top left corner of its frame.
fn shades_its_corner(shot: &Shot, atlas: &Texture, scale: f32) -> bool {
    let Shot {
        context, values, ..
    } = shot;
    let effect = shot.compiled.effect.clone();
    let mut batch = SpriteBatch::from_effect(context, atlas, effect).unwrap();
    let sprite = Sprite::new(atlas.whole(), [0.0; 2]).with_pivot([0.0; 2]);
    let canvas = Canvas::new(context, SIZE).unwrap();
    let mut encoder = canvas.encoder();
    let sprites = [(sprite.with_scale(scale), values)];
    let prepared = batch.prepare_values(&mut encoder, &Frame::new(SIZE), &sprites);
    prepared.unwrap();

    let queries = GPU.device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Occlusion,
        count: 1,
    });
    let target = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: canvas.texture().size(),
        mip_level_count: 1,
        sample_count: context.target().samples,
        dimension: wgpu::TextureDimension::D2,
        format: PLAIN,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        occlusion_query_set: Some(&queries),
        ..Default::default()
    });
    pass.set_scissor_rect(0, 0, 4, 4);
    pass.begin_occlusion_query(0);
    batch.render(&mut pass);
    pass.end_occlusion_query();
    drop(pass);

    let buffer = |usage| {
        GPU.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 8,
            usage,
            mapped_at_creation: false,
        })
    };
    let resolved = buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
    let count = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    encoder.resolve_query_set(&queries, 0..1, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &count, 0, 8);
    encoder.map_buffer_on_submit(&count, wgpu::MapMode::Read, .., Result::unwrap);
    canvas.read(encoder).unwrap();
    count.get_mapped_range(..).unwrap()[..4] != [0; 4]
}

#[test]
fn sprites_shrink_with_msaa_mipmaps_and_an_engines_texture() {
    let opaque = Picture::from_fn(art().size, |_, _| RED);
    for (art, is_shaded) in [(art(), false), (opaque, true)] {
        for samples in [1, 4] {
            let context = with_samples(samples);
            for (name, atlas) in [
                ("mipmaps", art.texture(&context, Filter::Mipmap)),
                ("wrapped", wrapped(&context, &art, Filter::Linear)),
            ] {
                let shot = Shot {
                    context: context.clone(),
                    ..Shot::of(COPY, SIZE)
                };
                let shaded = shades_its_corner(&shot, &atlas, 0.7);
                assert_eq!(shaded, is_shaded, "{name}, {samples} samples");
            }
        }
    }
}

#[test]
fn shrinking_keeps_the_picture_at_every_zoom() {
    // The gain shows the faintest trace that a mip level has of the speck.
    let text = "O = texture(iChannel0, U / iResolution.xy); O.a *= 30.;";
    for samples in [1, 4] {
        let context = with_samples(samples);
        let [on, off] = [true, false].map(|optimize| {
            let options = Options {
                optimize,
                ..Options::default()
            };
            Shot {
                context: context.clone(),
                blend: Blend::Alpha,
                ..Shot::new(effect_with(&[text], &options), SIZE)
            }
        });
        for atlas in [
            art().texture(&context, Filter::Mipmap),
            wrapped(&context, &art(), Filter::Linear),
        ] {
            // The largest has its corners cut.
            for scale in [0.04, 0.11, 0.24, 0.49, 0.9, 1.9] {
                for rotation in [0.0, 0.6] {
                    let sprite = on.centered(atlas.whole()).with_scale(scale);
                    let sprites = [sprite.with_rotation(rotation)];
                    let [on, off] = [&on, &off].map(|shot| shot.sprites(&atlas, &sprites));
                    let missing =
                        |(on, off): &(&[u8; 4], &[u8; 4])| off[3].saturating_sub(on[3]) > 40;
                    let pairs = on.pixels.iter().zip(&off.pixels);
                    let count = pairs.filter(missing).count();
                    assert_eq!(
                        count, 0,
                        "{atlas:?}, {samples} samples, {scale}, {rotation}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_stack_shrinks_only_while_all_its_stages_rest_with_no_padding() {
    let resting = || {
        let shot = Shot::new(effect(&["outline", "flash"]), SIZE);
        shot.set("thickness", "0").set("amount", "0")
    };
    let plain = Shot::of(COPY, SIZE);
    let atlas = art().texture(&plain.context, Filter::Nearest);
    for (shot, is_plain, is_shaded) in [
        (resting(), true, false),
        (resting().set("amount", "0.5"), false, true),
        (resting().set("thickness", "2"), false, true),
        (
            resting()
                .set("thickness", "2")
                .set("outline.color", "0,0,0,0"),
            true,
            true,
        ),
    ] {
        assert_eq!(shades_its_corner(&shot, &atlas, 1.0), is_shaded);
        let [drawn, plain] = [&shot, &plain].map(|shot| {
            let picture = shot.sprites(&atlas, &[shot.centered(atlas.whole())]);
            picture
                .pixels
                .iter()
                .map(|it| it.map(|part| part.min(it[3])))
                .collect::<Vec<_>>()
        });
        assert_eq!(drawn == plain, is_plain);
    }
}
