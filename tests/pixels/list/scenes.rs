//! Seeded scenes, drawn by a list with reordering, without it, and sprite by sprite.

use crate::rig::*;
use fastrand::Rng;
use spritefx::effects::{Flash, FlashParams};
use spritefx::headless::Canvas;
use spritefx::{
    Blend, Camera, Context, Dynamic, Filter, Frame, Region, ShaderEffect, Sprite, SpriteBatch,
    SpriteList, SpriteMaterial, Target, Texture, Values, YAxis,
};

const SIZE: [u32; 2] = [160, 120];
const MAP_SIZE: [u32; 2] = [70, 90];
const SPRITES: usize = 80;
const BACKGROUND: wgpu::Color = wgpu::Color {
    r: 0.3,
    g: 0.4,
    b: 0.2,
    a: 1.0,
};

/// Fills its whole quad, so that any overlap of the padding shows.
const SLAB: &str = "uniform vec3 uColor; // @param 0..1 = 1
    uniform vec2 uReach; // @param -2..6 = 0
    uniform float uAlpha; // @param 0..1 = 1 shared
    // @padding abs(uReach) + 0.25 * iResolution.x
    O = vec4(uColor, 0.5 + 0.5 * uAlpha);";

/// A material, and what a batch needs in order to be like it.
struct Kind {
    material: SpriteMaterial<Dynamic>,
    atlas: Texture,
    frames: [Region; 2],
    blend: Blend,
    depth: f32,
}

struct Thing {
    kind: usize,
    sprite: Sprite,
    values: Values,
}

/// The first is [`Flash`]. The first `UNPADDED` have no padding.
fn kinds(context: &Context) -> Vec<Kind> {
    let solid = Picture::from_fn([8, 8], |x, y| [x as u8 * 30, y as u8 * 30, 200, 255]);
    let solid = solid.texture(context, Filter::Nearest);
    let wizard = Picture::wizard().texture(context, Filter::Linear);
    let kind = |effect: &spritefx::Effect, atlas: &Texture, blend, depth| {
        let mut material = SpriteMaterial::from_effect(atlas, effect.clone()).unwrap();
        material.set_blend(blend);
        material.set_depth(depth);
        Kind {
            material,
            atlas: atlas.clone(),
            frames: [atlas.whole(), atlas.region(4, 4, 2, 3).unwrap()],
            blend,
            depth,
        }
    };
    let copy = effect(&[COPY]).effect;
    vec![
        kind(Flash::EFFECT, &solid, Blend::Alpha, 0.0),
        kind(Flash::EFFECT, &wizard, Blend::Alpha, 0.0),
        kind(&copy, &solid, Blend::Multiply, 0.0),
        kind(&copy, &solid, Blend::Replace, 0.8),
        kind(&copy, &wizard, Blend::Additive, 0.3),
        kind(&effect(&[SLAB]).effect, &solid, Blend::Alpha, 0.0),
        kind(
            &effect(&["outline", SLAB]).effect,
            &solid,
            Blend::Alpha,
            0.0,
        ),
        kind(
            &effect(&["outline", "dissolve"]).effect,
            &wizard,
            Blend::Alpha,
            0.0,
        ),
    ]
}

const UNPADDED: usize = 5;

fn real(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn thing(rng: &mut Rng, kinds: &[Kind], origin: f32) -> Thing {
    let kind = rng.usize(..kinds.len());
    let place = [real(rng, -10.0, 170.0), real(rng, -10.0, 130.0)];
    let mut sprite = Sprite::new(kinds[kind].frames[rng.usize(..2)], place)
        .with_size([real(rng, -6.0, 16.0), real(rng, 1.0, 16.0)])
        .with_flip(rng.bool(), rng.bool())
        .with_tint([rng.f32(), 1.0, rng.f32(), real(rng, 0.7, 1.0)])
        .with_seed(rng.u32(..));
    sprite = match rng.u8(..4) {
        0 => sprite.with_rotation(real(rng, -7.0, 7.0)),
        // Edges on the centres of pixels, which the vertex stage moves.
        1 => sprite
            .with_size([7.0, 9.0])
            .with_position(place.map(f32::round)),
        _ => sprite,
    };
    if rng.bool() {
        sprite = sprite.with_pivot([real(rng, -1.0, 2.0), real(rng, -1.0, 2.0)]);
    }
    sprite.position = sprite.position.map(|part| part + origin);

    let mut values = Values::new(kinds[kind].material.effect());
    let (params, words) = values.edit();
    for param in params {
        let (low, high) = param.range.unwrap_or((0.0, 1.0));
        for component in 0..param.ty.components() {
            let share = if param.shared {
                rng.f64().round()
            } else {
                rng.f64()
            };
            param.set_number(words, component, low + (high - low) * share);
        }
    }
    Thing {
        kind,
        sprite,
        values,
    }
}

/// `origin` is where the scene's corner is, on both axes.
fn camera(rng: &mut Rng, origin: f32) -> Camera {
    let center = [origin + 80.0, origin + 60.0];
    let matrix = |y_scale: f32, tilt: f32, y_axis| {
        let columns = [
            [1.0 / 80.0, 0.0, 0.0, 0.0],
            [0.0, y_scale, 0.0, tilt],
            [0.3, 0.1, 0.0, 0.2],
            [
                -center[0] / 80.0,
                -center[1] * y_scale,
                0.0,
                1.0 - center[1] * tilt,
            ],
        ];
        Camera::Matrix(columns, y_axis)
    };
    match rng.u8(..4) {
        0 => Camera::looking_at(center, 1.0),
        1 => Camera::View {
            center,
            zoom: real(rng, 0.3, 2.0),
            rotation: real(rng, -3.0, 3.0),
        },
        2 => matrix(1.0 / 60.0, 0.0, YAxis::Up),
        // In perspective, with some sprites behind the eye.
        _ => matrix(-1.0 / 60.0, real(rng, 0.0, 0.02), YAxis::Down),
    }
}

fn fill(list: &mut SpriteList, kinds: &[Kind], things: &[Thing]) {
    let typed = SpriteMaterial::<Flash>::new(&kinds[0].atlas);
    list.clear();
    for (index, thing) in things.iter().enumerate() {
        let pushed = if thing.kind == 0 && index % 2 == 0 {
            let params: &[FlashParams] = bytemuck::cast_slice(thing.values.words());
            list.push(&typed, thing.sprite, &params[0])
        } else {
            list.push_values(&kinds[thing.kind].material, thing.sprite, &thing.values)
        };
        pushed.unwrap();
    }
}

fn one_by_one(context: &Context, frame: &Frame, kinds: &[Kind], things: &[Thing]) -> Picture {
    let canvas = Canvas::new(context, frame.size).unwrap();
    let mut encoder = canvas.encoder();
    let mut batches = Vec::new();
    for thing in things {
        let kind = &kinds[thing.kind];
        let effect = kind.material.effect().clone();
        let mut batch = SpriteBatch::from_effect(context, &kind.atlas, effect).unwrap();
        batch.set_blend(kind.blend);
        batch.set_depth(kind.depth);
        let sprites = [(thing.sprite, &thing.values)];
        batch.prepare_values(&mut encoder, frame, &sprites).unwrap();
        batches.push(batch);
    }
    let mut pass = canvas.begin(&mut encoder, BACKGROUND);
    for batch in &batches {
        batch.render(&mut pass);
    }
    drop(pass);
    Picture::read(&canvas, encoder)
}

/// The pictures of two frames that differ in their cameras and sizes, from one upload.
fn listed(context: &Context, list: &mut SpriteList, [main, map]: &[Frame; 2]) -> [Picture; 2] {
    let [screen, minimap] = [main, map].map(|frame| Canvas::new(context, frame.size).unwrap());
    let mut encoder = screen.encoder();
    list.set_cameras(&[(map.camera, map.size)]);
    list.prepare(&mut encoder, main).unwrap();
    list.render(&mut screen.begin(&mut encoder, BACKGROUND));
    list.render_camera(&mut minimap.begin(&mut encoder, BACKGROUND), 0)
        .unwrap();
    [
        Picture::read(&screen, encoder),
        Picture::read(&minimap, minimap.encoder()),
    ]
}

fn compare(target: Target, seeds: std::ops::Range<u64>) {
    let context = WEBGL2.context(target);
    let kinds = kinds(&context);
    let mut list = SpriteList::new(&context);
    let mut merged_draws = 0;
    let mut plain_draws = 0;
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let kinds = if seed % 2 == 0 {
            &kinds[..UNPADDED]
        } else {
            &kinds[..]
        };
        let origin = if seed % 5 == 0 { 1e6 } else { 0.0 };
        let things: Vec<_> = (0..SPRITES).map(|_| thing(rng, kinds, origin)).collect();
        let frames = [SIZE, MAP_SIZE].map(|size| Frame {
            camera: camera(rng, origin),
            ..Frame::at(size, 0.7)
        });
        fill(&mut list, kinds, &things);

        list.set_reordering(false);
        let plain = listed(&context, &mut list, &frames);
        let runs = list.draw_count();
        list.set_reordering(true);
        let merged = listed(&context, &mut list, &frames);
        assert!(
            merged == plain,
            "reordering changes the picture of seed {seed}"
        );
        assert!(list.draw_count() <= runs, "seed {seed}");
        merged_draws += list.draw_count();
        plain_draws += runs;

        for (picture, frame) in merged.iter().zip(&frames) {
            let expected = one_by_one(&context, frame, kinds, &things);
            assert_eq!(picture.differences(&expected, 1), 0, "seed {seed}");
        }
        let pixels = &merged[0].pixels;
        assert!(
            pixels.iter().any(|&pixel| pixel != pixels[0]),
            "seed {seed} is blank"
        );
    }
    assert!(
        merged_draws * 4 < plain_draws * 3,
        "{merged_draws} draws, from {plain_draws}"
    );
}

#[test]
fn a_list_looks_like_its_sprites_drawn_one_by_one() {
    compare(PLAIN.into(), 0..40);
}

#[test]
fn a_multisampled_list_looks_like_its_sprites_drawn_one_by_one() {
    compare(Target::from(PLAIN).with_samples(4), 100..110);
}
