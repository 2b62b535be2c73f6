//! Skipping the pixels that later sprites hide keeps the picture.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Camera, Context, Filter, Frame, HiddenPixels, Sprite, SpriteBatch, Texture};

const VIEWPORT: [u32; 2] = [96, 64];
const BACKGROUND: wgpu::Color = wgpu::Color::GREEN;

#[derive(spritefx::ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(path = "dissolve")]
    Burning {
        amount: f32,
    },
    #[shader(path = "outline")]
    Picked,
    #[shader(path = "hologram")]
    Ghost,
}

fn crowd(atlas: &Texture, count: u32) -> Vec<(Sprite, Look)> {
    let mut random = fastrand::Rng::with_seed(count.into());
    let sprite = |index: u32| {
        let position = VIEWPORT.map(|side| random.u32(0..side) as f32);
        let alpha = if index.is_multiple_of(9) { 0.5 } else { 1.0 };
        let tint = [random.f32(), 1.0, random.f32(), alpha];
        let look = match index % 8 {
            0 => Look::Ghost,
            1 => Look::Picked,
            2 | 3 => Look::Burning {
                amount: random.f32(),
            },
            _ => Look::Plain,
        };
        (Sprite::new(atlas.whole(), position).with_tint(tint), look)
    };
    (0..count).map(sprite).collect()
}

/// The pictures of `draw` are the same whether hidden pixels are drawn or skipped.
#[track_caller]
fn compare(
    format: wgpu::TextureFormat,
    draw: impl Fn(&Canvas, &mut SpriteBatch<Look>, &Texture) -> Picture,
) {
    let [drawn, skipped] = [HiddenPixels::Drawn, HiddenPixels::Skipped].map(|choice| {
        let context = WEBGL2.context(format).with_hidden_pixels(choice);
        let atlas = Picture::wizard().texture(&context, Filter::Nearest);
        let canvas = Canvas::new(&context, VIEWPORT).unwrap();
        draw(&canvas, &mut SpriteBatch::new(&context, &atlas), &atlas)
    });
    assert!(drawn.pixels.iter().any(|&pixel| pixel != GREEN));
    assert_eq!(skipped.differences(&drawn, 2), 0);
}

fn render(
    canvas: &Canvas,
    mut encoder: wgpu::CommandEncoder,
    batch: &SpriteBatch<Look>,
) -> Picture {
    batch.render(&mut canvas.begin(&mut encoder, BACKGROUND));
    Picture::read_rounded(canvas, encoder)
}

#[test]
fn on_any_format_and_at_any_density() {
    use wgpu::TextureFormat::{Bgra8UnormSrgb, Rgba16Float};
    for (format, count) in [
        (PLAIN, 5),
        (PLAIN, 300),
        (Bgra8UnormSrgb, 70),
        (Rgba16Float, 70),
    ] {
        compare(format, |canvas, batch, atlas| {
            let mut encoder = canvas.encoder();
            let frame = Frame::new(VIEWPORT);
            batch
                .prepare(&mut encoder, &frame, crowd(atlas, count))
                .unwrap();
            render(canvas, encoder, batch)
        });
    }
}

#[test]
fn with_updates_own_depths_and_a_dropped_encoder() {
    for is_dropped in [false, true] {
        compare(PLAIN, |canvas, batch, atlas| {
            let frame = Frame::new(VIEWPORT);
            let sprites = crowd(atlas, 100);
            let mut encoder = canvas.encoder();
            batch
                .prepare(&mut encoder, &frame, sprites.clone())
                .unwrap();
            render(canvas, encoder, batch);
            // No depth changes the order.
            let change = |index: usize| {
                let sprite = sprites[index].0.with_z(index as f32 / 80.0);
                (index, sprite, Look::Plain)
            };
            let mut encoder = canvas.encoder();
            batch
                .update(&mut encoder, &frame, (0..100).step_by(3).map(change))
                .unwrap();
            if is_dropped {
                encoder = canvas.encoder();
            }
            render(canvas, encoder, batch)
        });
    }
}

#[test]
fn in_ranges_and_through_other_cameras() {
    for turns in 1..=3 {
        compare(PLAIN, |canvas, batch, atlas| {
            batch.set_cameras(&[(Camera::looking_at([30.0, 30.0], 2.0), [48, 32])]);
            let mut draw = |turn: u32| {
                let mut encoder = canvas.encoder();
                let frame = Frame::new(VIEWPORT);
                batch
                    .prepare(&mut encoder, &frame, crowd(atlas, 90 + turn))
                    .unwrap();
                let mut pass = canvas.begin(&mut encoder, BACKGROUND);
                batch.render_range(&mut pass, 40..);
                batch.render_range(&mut pass, ..40);
                pass.set_viewport(40.0, 20.0, 48.0, 32.0, 0.0, 1.0);
                batch.render_camera(&mut pass, 0, ..).unwrap();
                drop(pass);
                Picture::read(canvas, encoder)
            };
            (0..turns).map(&mut draw).last().unwrap()
        });
    }
}

/// Sprites that have gone through an overlay have the frame's resolution, so a target of twice
/// that size shows whether they have.
fn skips(context: &Context, alpha: f32, count: u32) -> bool {
    let atlas = Picture::wizard().texture(context, Filter::Nearest);
    let size = [320, 240];
    let canvas = Canvas::new(context, size.map(|side| 2 * side)).unwrap();
    let mut batch = SpriteBatch::<Look>::new(context, &atlas);
    let mut random = fastrand::Rng::with_seed(1);
    let mut sprite = |_| {
        let sprite = Sprite::new(atlas.whole(), size.map(|side| random.f32() * side as f32));
        (
            sprite.with_scale(3.3).with_tint([1.0, 1.0, 1.0, alpha]),
            Look::Plain,
        )
    };
    let sprites: Vec<_> = (0..count).map(&mut sprite).collect();
    let mut draw = |_| {
        let mut encoder = canvas.encoder();
        batch
            .prepare(&mut encoder, &Frame::new(size), sprites.clone())
            .unwrap();
        render(&canvas, encoder, &batch)
    };
    let picture = (0..2).map(&mut draw).last().unwrap();
    picture.pixels.chunks(2).all(|pair| pair[0] == pair[1])
}

#[test]
fn only_deep_and_solid_crowds_skip_by_themselves() {
    assert!(skips(&context(), 1.0, 300));
    assert!(!skips(&context(), 1.0, 12));
    assert!(!skips(&context(), 0.9, 300));
}
