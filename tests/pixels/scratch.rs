//! Stages that are drawn to scratch space give each sprite its own picture, whatever is kept.

use crate::rig::*;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::describe::ScratchWork;
use spritefx::headless::Canvas;
use spritefx::{
    Blend, ColorSpace, Context, Dynamic, Effect, Error, Filter, Frame, Layer, Sprite, SpriteBatch,
    SpriteList, SpriteMaterial, Target, Texture, Values,
};

const VIEWPORT: [u32; 2] = [160, 120];
const GREY: wgpu::Color = wgpu::Color {
    r: 0.4,
    g: 0.4,
    b: 0.6,
    a: 1.0,
};

const SOFT: &str = "uniform float uRadius; // @param 0.0..8.0 = 2.0
uniform sampler2D uSoft; // @blur uRadius
// @padding 1.5 * uRadius
O = texture(uSoft, U / iResolution.xy);";
const RIM: &str = "uniform float uWidth; // @param 0.0..8.0 = 2.0
uniform sampler2D uField; // @input distance
// @distance uWidth
// @padding uWidth
vec2 uv = U / iResolution.xy; O = texture(iChannel0, uv); if (O.a == 0.) O = vec4(1, 1, 0, texture(uField, uv).x <= uWidth);";
const WAVE: &str = "O = texture(iChannel0, U / iResolution.xy); O.a *= step(0., sin(U.x * .4 + 3. * iTime + 9. * iSeed));";

/// Sprites whose frames, values, seeds and starts differ in different patterns.
fn crowd(effect: &Effect, atlas: &Texture, count: u32, turn: u32) -> Vec<(Sprite, Values)> {
    let sprite = |index: u32| {
        let region = atlas.region(4 * (index % 3), 4, 20, 24).unwrap();
        let position = [index * 37 % 140 + 10, index * 23 % 100 + 10].map(|it| it as f32);
        let sprite = Sprite::new(region, position)
            .with_seed(index % 2)
            .with_start(f64::from(index % 5) * 0.1)
            .with_flip(index.is_multiple_of(7), false)
            .with_tint([1.0, 1.0, 1.0, 0.8]);
        let mut values = Values::new(effect);
        let mut set = |name: &str, value: f32| {
            let param = effect.params.iter().find(|param| param.name == name);
            if let Some(param) = param {
                values.set(&param.path(), &value.to_string()).unwrap();
            }
        };
        set("amount", ((index + turn) % 11) as f32 / 20.0);
        set("width", ((index / 2 + turn) % 4) as f32);
        set("radius", ((index / 3 + turn) % 5) as f32 * 1.7);
        (sprite, values)
    };
    (0..count).map(sprite).collect()
}

fn prepare(
    batch: &mut SpriteBatch<Dynamic>,
    encoder: &mut wgpu::CommandEncoder,
    frame: &Frame,
    sprites: &[(Sprite, Values)],
) {
    let sprites: Vec<_> = sprites.iter().map(|(it, values)| (*it, values)).collect();
    batch.prepare_values(encoder, frame, &sprites).unwrap();
}

struct Scene {
    context: Context,
    canvas: Canvas,
    atlas: Texture,
    effect: Effect,
    blend: Blend,
}

impl Scene {
    fn new(stages: &[&str]) -> Self {
        let context = WEBGL2.context(PLAIN);
        Self {
            canvas: Canvas::new(&context, VIEWPORT).unwrap(),
            atlas: Picture::wizard().texture(&context, Filter::Nearest),
            effect: effect(stages).effect,
            blend: Blend::Alpha,
            context,
        }
    }

    fn batch(&self) -> SpriteBatch<Dynamic> {
        let batch = SpriteBatch::from_effect(&self.context, &self.atlas, self.effect.clone());
        let mut batch = batch.unwrap();
        batch.set_blend(self.blend);
        batch
    }

    fn crowd(&self, count: u32, turn: u32) -> Vec<(Sprite, Values)> {
        crowd(&self.effect, &self.atlas, count, turn)
    }

    fn draw(
        &self,
        batch: &mut SpriteBatch<Dynamic>,
        frame: &Frame,
        sprites: &[(Sprite, Values)],
    ) -> Picture {
        let mut encoder = self.canvas.encoder();
        prepare(batch, &mut encoder, frame, sprites);
        batch.render(&mut self.canvas.begin(&mut encoder, GREY));
        Picture::read_rounded(&self.canvas, encoder)
    }

    /// With a new batch for each sprite, so that nothing is kept or shared.
    fn one_by_one(&self, frame: &Frame, sprites: &[(Sprite, Values)]) -> Picture {
        let mut encoder = self.canvas.encoder();
        let mut batches = Vec::new();
        for sprite in sprites.chunks(1) {
            let mut batch = self.batch();
            prepare(&mut batch, &mut encoder, frame, sprite);
            batches.push(batch);
        }
        let mut pass = self.canvas.begin(&mut encoder, GREY);
        for batch in &batches {
            batch.render(&mut pass);
        }
        drop(pass);
        let picture = Picture::read_rounded(&self.canvas, encoder);
        assert!(picture.pixels.iter().any(|&it| it != picture.pixels[0]));
        picture
    }
}

const STACKS: [&[&str]; 5] = [
    &[RIM],
    &[SOFT],
    &["dissolve", "pixelate"],
    &["dissolve", RIM, SOFT],
    &[WAVE, RIM, "flash"],
];

#[test]
fn each_sprite_has_its_own_picture_in_every_frame() {
    for stack in STACKS {
        let scene = Scene::new(stack);
        let mut batch = scene.batch();
        for (turn, count) in [(0, 5), (0, 40), (3, 40), (3, 40), (0, 9)] {
            let frame = Frame::at(VIEWPORT, f64::from(count + turn));
            let sprites = scene.crowd(count, turn);
            let together = scene.draw(&mut batch, &frame, &sprites);
            let apart = scene.one_by_one(&frame, &sprites);
            assert_eq!(together.differences(&apart, 1), 0, "{stack:?}, {turn}");
        }
    }
}

#[test]
fn equal_sprites_share_their_results() {
    let scene = Scene::new(&["dissolve", RIM]);
    let frame = Frame::new(VIEWPORT);
    let few = scene.crowd(4, 0);
    let many: Vec<_> = few.iter().cycle().take(4000).cloned().collect();
    let [few, many] = [few, many].map(|sprites| {
        let mut batch = scene.batch();
        scene.draw(&mut batch, &frame, &sprites);
        batch.scratch_bytes()
    });
    assert!(few > 0);
    assert_eq!(few, many);
}

#[test]
fn a_stage_that_changes_only_colours_leaves_the_distance_to_the_frame() {
    let results = |stages: &[&str]| {
        let effect = effect(stages).effect;
        let drawn = effect
            .scratch
            .iter()
            .filter_map(|result| match &result.work {
                ScratchWork::Draw(_, dependence) => Some(dependence.words.len()),
                ScratchWork::Field(_) => None,
            });
        drawn.collect::<Vec<_>>()
    };
    assert_eq!(results(&["flash", "hsv_adjust", RIM]), [0]);
    assert_eq!(results(&["flash", SOFT]), [4]);
    let holes =
        "uniform float uAt;\nO = texture(iChannel0, U / iResolution.xy); if (U.x < uAt) discard;";
    assert_eq!(results(&[holes, RIM]), [1]);
}

#[test]
fn reaching_the_limit_keeps_the_picture() {
    const LIMIT: u64 = 1 << 20;
    for blend in [Blend::Alpha, Blend::Additive, Blend::Multiply] {
        let mut scene = Scene::new(&["dissolve", RIM, SOFT]);
        scene.blend = blend;
        // On an 8-bit target each of a dozen layers would round, and here in another order.
        scene.context = scene.context.with_target(Target {
            color_space: ColorSpace::Gamma,
            ..wgpu::TextureFormat::Rgba16Float.into()
        });
        scene.canvas = Canvas::new(&scene.context, VIEWPORT).unwrap();
        let frame = Frame::new(VIEWPORT);
        let sprites = scene.crowd(120, 0);
        let mut free = scene.batch();
        let expected = scene.draw(&mut free, &frame, &sprites);
        scene.context = scene.context.with_scratch_limit(LIMIT);
        let mut batch = scene.batch();
        for _ in 0..2 {
            let picture = scene.draw(&mut batch, &frame, &sprites);
            assert_eq!(picture.differences(&expected, 1), 0, "{blend:?}");
        }
        assert!(free.scratch_bytes() > 4 * LIMIT);
        assert!(batch.scratch_bytes() <= LIMIT);

        // A range cannot be cut out of the flattened picture.
        for _ in 0..2 {
            let mut encoder = scene.canvas.encoder();
            prepare(&mut batch, &mut encoder, &frame, &sprites);
            let mut pass = scene.canvas.begin(&mut encoder, GREY);
            batch.render_range(&mut pass, ..50);
            batch.render_range(&mut pass, 50..);
            drop(pass);
            let picture = Picture::read_rounded(&scene.canvas, encoder);
            assert_eq!(picture.differences(&expected, 1), 0, "{blend:?}");
        }
    }
}

#[test]
fn results_outlive_a_dropped_encoder() {
    for limit in [Context::DEFAULT_SCRATCH_LIMIT, 1] {
        let mut scene = Scene::new(&["dissolve", RIM]);
        let frame = Frame::new(VIEWPORT);
        let sprites = scene.crowd(12, 0);
        let expected = scene.one_by_one(&frame, &sprites);
        scene.context = scene.context.with_scratch_limit(limit);

        let mut batch = scene.batch();
        let mut open = scene.canvas.encoder();
        prepare(&mut batch, &mut open, &frame, &sprites);
        let picture = scene.draw(&mut batch, &frame, &sprites);
        assert_eq!(picture.differences(&expected, 3), 0);
        drop(open);

        let mut batch = scene.batch();
        prepare(&mut batch, &mut scene.canvas.encoder(), &frame, &sprites);
        let mut encoder = scene.canvas.encoder();
        batch.render(&mut scene.canvas.begin(&mut encoder, GREY));
        let picture = Picture::read_rounded(&scene.canvas, encoder);
        assert_eq!(picture.differences(&expected, 3), 0);
    }
}

#[test]
fn a_batch_can_be_prepared_twice_before_a_submit() {
    let scene = Scene::new(&["dissolve", RIM]);
    let frame = Frame::new(VIEWPORT);
    let other = Canvas::new(&scene.context, VIEWPORT).unwrap();
    let crowds = [scene.crowd(6, 0), scene.crowd(60, 5)];
    let mut batch = scene.batch();
    let mut encoder = scene.canvas.encoder();
    for (canvas, sprites) in [&scene.canvas, &other].into_iter().zip(&crowds) {
        prepare(&mut batch, &mut encoder, &frame, sprites);
        batch.render(&mut canvas.begin(&mut encoder, GREY));
    }
    let pictures = [
        Picture::read_rounded(&scene.canvas, encoder),
        Picture::read_rounded(&other, other.encoder()),
    ];
    for (picture, sprites) in pictures.iter().zip(&crowds) {
        assert_eq!(
            picture.differences(&scene.one_by_one(&frame, sprites), 1),
            0
        );
    }
}

#[test]
fn results_follow_new_art_and_a_layer() {
    let mut scene = Scene::new(&[RIM]);
    let frame = Frame::new(VIEWPORT);
    let square =
        |side| Picture::from_fn([32, 32], |x, y| [CLEAR, RED][usize::from(x.max(y) < side)]);
    let sprites = scene.crowd(6, 1);
    let mut batch = scene.batch();
    for side in [10, 10, 10, 20] {
        if side == 20 {
            let art = square(side);
            let replaced = scene
                .atlas
                .replace(&scene.context, art.size, art.pixels.as_flattened());
            replaced.unwrap();
        }
        let picture = scene.draw(&mut batch, &frame, &sprites);
        assert_eq!(picture, scene.one_by_one(&frame, &sprites));
    }

    let mut layer = Layer::new(&scene.context, Filter::Nearest).unwrap();
    scene.atlas = layer.texture().clone();
    let mut batch = scene.batch();
    for color in [
        wgpu::Color::RED,
        wgpu::Color::TRANSPARENT,
        wgpu::Color::BLUE,
    ] {
        let mut encoder = scene.canvas.encoder();
        layer.begin(&mut encoder, [32, 32], color).unwrap();
        scene.canvas.submit(encoder).unwrap();
        let picture = scene.draw(&mut batch, &frame, &scene.crowd(6, 1));
        let has_rim = picture.pixels.iter().any(|pixel| pixel[1] > 200);
        assert_eq!(has_rim, color.a > 0.0);
    }
}

#[derive(spritefx::ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(stack = ["dissolve", "twist"])]
    Torn {
        dissolve_amount: f32,
    },
    #[shader(stack = ["hologram", "dissolve", "pixelate"])]
    Ghost,
}

#[test]
fn an_update_draws_what_a_prepare_does() {
    let scene = Scene::new(&["flash"]);
    let torn = |dissolve_amount| Look::Torn { dissolve_amount };
    let sprites = scene.crowd(30, 0).into_iter();
    let mut sprites: Vec<_> = sprites.map(|(sprite, _)| (sprite, Look::Plain)).collect();
    let mut batch = SpriteBatch::<Look>::new(&scene.context, &scene.atlas);
    let mut encoder = scene.canvas.encoder();
    let mut frame = Frame::new(VIEWPORT);
    batch
        .prepare(&mut encoder, &frame, sprites.clone())
        .unwrap();
    scene.canvas.submit(encoder).unwrap();
    for turn in 0..24 {
        frame.advance(0.1);
        let look = match turn {
            20 => Look::Ghost,
            _ => torn(turn as f32 / 40.0),
        };
        let changes = (turn < 21).then(|| (turn, sprites[turn].0, look));
        if changes.is_some() {
            sprites[turn].1 = look;
        }
        let mut encoder = scene.canvas.encoder();
        batch.update(&mut encoder, &frame, changes).unwrap();
        if turn % 5 == 3 {
            continue;
        }
        batch.render(&mut scene.canvas.begin(&mut encoder, GREY));
        let updated = Picture::read_rounded(&scene.canvas, encoder);

        let mut fresh = SpriteBatch::<Look>::new(&scene.context, &scene.atlas);
        let mut encoder = scene.canvas.encoder();
        fresh
            .prepare(&mut encoder, &frame, sprites.clone())
            .unwrap();
        fresh.render(&mut scene.canvas.begin(&mut encoder, GREY));
        let prepared = Picture::read_rounded(&scene.canvas, encoder);
        assert_eq!(updated.differences(&prepared, 1), 0, "{turn}");
    }
}

#[test]
fn a_list_draws_what_a_batch_does() {
    let scene = Scene::new(&["dissolve", RIM]);
    let frame = Frame::new(VIEWPORT);
    let material = SpriteMaterial::from_effect(&scene.atlas, scene.effect.clone()).unwrap();
    let mut list = SpriteList::new(&scene.context);
    for turn in 0..3 {
        let sprites = scene.crowd(20, turn);
        list.clear();
        for (sprite, values) in &sprites {
            list.push_values(&material, *sprite, values).unwrap();
        }
        let mut encoder = scene.canvas.encoder();
        list.prepare(&mut encoder, &frame).unwrap();
        list.render(&mut scene.canvas.begin(&mut encoder, GREY));
        let picture = Picture::read_rounded(&scene.canvas, encoder);
        assert_eq!(
            picture.differences(&scene.one_by_one(&frame, &sprites), 1),
            0
        );
    }
}

#[test]
fn a_reloaded_effect_may_start_and_stop_using_scratch_space() {
    let plain = "uniform float uWidth; // @param 0.0..8.0 = 2.0\nO = texture(iChannel0, U / iResolution.xy);";
    let mut scene = Scene::new(&[plain]);
    let frame = Frame::new(VIEWPORT);
    let sprites = scene.crowd(6, 1);
    let mut batch = scene.batch();
    scene.draw(&mut batch, &frame, &sprites);
    for stage in [RIM, plain] {
        scene.effect = effect(&[stage]).effect;
        batch.set_effect(scene.effect.clone()).unwrap();
        let picture = scene.draw(&mut batch, &frame, &sprites);
        assert_eq!(picture, scene.one_by_one(&frame, &sprites));
    }
}

#[test]
fn a_stage_that_is_off_leaves_the_others_fused() {
    let rim = ShaderSource::text("rim", shader(RIM)).optional();
    let stages = [ShaderSource::file("dissolve"), rim];
    let optional = Shot::new(compile(&stages, &Options::default()).unwrap(), [128, 128]);
    let optional = optional.set("rim.enabled", "false");
    let [alone, off] = [Shot::of("dissolve", [128, 128]), optional]
        .map(|shot| shot.sprite(&Picture::wizard(), Filter::Nearest, |it| it.with_scale(4.0)));
    assert_eq!(alone.differences(&off, 1), 0);
}

#[test]
fn a_frame_too_large_for_scratch_space_is_an_error() {
    let mut scene = Scene::new(&[RIM]);
    scene.atlas = Picture::from_fn([2048, 2], |_, _| RED).texture(&scene.context, Filter::Nearest);
    let values = Values::new(&scene.effect);
    let sprite = Sprite::new(scene.atlas.whole(), [0.0, 0.0]);
    let mut encoder = scene.canvas.encoder();
    let frame = Frame::new(VIEWPORT);
    let outcome = scene
        .batch()
        .prepare_values(&mut encoder, &frame, &[(sprite, &values)]);
    assert!(matches!(
        outcome,
        Err(Error::TooLargeForScratch { limit: 2048, .. })
    ));
}
