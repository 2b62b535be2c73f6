//! Enums of effects, and stages that are off for some sprites. `generated` covers many more.

use crate::rig::*;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::Canvas;
use spritefx::{Blend, Context, Filter, Frame, ShaderEffect, Sprite, SpriteBatch, Values};

const VIEWPORT: [u32; 2] = [200, 80];
const BACKGROUND: wgpu::Color = wgpu::Color::BLUE;

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(path = "outline")]
    Picked,
    #[shader(stack = ["flash", "dissolve"])]
    Hurt {
        flash_amount: f32,
        dissolve_amount: f32,
    },
    #[shader(path = "glow")]
    Charged {
        radius: f32,
        color: [f32; 3],
    },
    #[shader(path = "palette")]
    Team {
        row: i32,
    },
}

/// Stages, and values for them.
type Alone = (
    &'static [&'static str],
    &'static [(&'static str, &'static str)],
);

/// Each look, and the same as an effect of its own.
const LOOKS: [(Look, Alone); 6] = [
    (Look::Picked, (&["outline"], &[])),
    (
        Look::Hurt {
            flash_amount: 0.4,
            dissolve_amount: 0.3,
        },
        (
            &["flash", "dissolve"],
            &[("flash.amount", "0.4"), ("dissolve.amount", "0.3")],
        ),
    ),
    (Look::Plain, (&[COPY], &[])),
    (
        Look::Charged {
            radius: 7.0,
            color: [1.0, 0.5, 0.0],
        },
        (&["glow"], &[("radius", "7"), ("color", "1,0.5,0")]),
    ),
    (Look::Team { row: 2 }, (&["palette"], &[("row", "2")])),
    (
        Look::Hurt {
            flash_amount: 7.0,
            dissolve_amount: 0.0,
        },
        (
            &["flash", "dissolve"],
            &[("flash.amount", "1"), ("dissolve.amount", "0")],
        ),
    ),
];

/// Each overlaps the one before.
fn place(atlas: &spritefx::Texture, index: usize, side: f32) -> Sprite {
    Sprite::new(atlas.whole(), [35.25 + 26.0 * index as f32, 40.25]).with_size([side; 2])
}

fn assert_mixed_is_one_by_one(context: &Context, filter: Filter, side: f32) {
    let frame = Frame::at(VIEWPORT, 0.7);
    let atlas = Picture::wizard().texture(context, filter);
    let palette = Picture::png(spritefx_effects::PALETTE_PNG).texture(context, Filter::Nearest);
    let canvas = Canvas::new(context, VIEWPORT).unwrap();

    let mut encoder = canvas.encoder();
    let mut batch = SpriteBatch::<Look>::new(context, &atlas);
    batch.set_texture(LookTexture::TeamPalette, &palette);
    let sprites = LOOKS
        .iter()
        .enumerate()
        .map(|(index, (look, _))| (place(&atlas, index, side), look));
    batch.prepare(&mut encoder, &frame, sprites).unwrap();
    batch.render(&mut canvas.begin(&mut encoder, BACKGROUND));
    let mixed = Picture::read(&canvas, encoder);

    let mut encoder = canvas.encoder();
    let mut batches = Vec::new();
    for (index, (_, (stages, settings))) in LOOKS.into_iter().enumerate() {
        let effect = effect(stages).effect;
        let mut values = Values::new(&effect);
        for (name, text) in settings {
            values.set(name, text).unwrap();
        }
        let last_slot = effect.textures.len() as u32 - 1;
        let mut batch = SpriteBatch::from_effect(context, &atlas, effect).unwrap();
        batch.set_texture_at(last_slot, &palette).unwrap();
        let sprite = (place(&atlas, index, side), &values);
        batch
            .prepare_values(&mut encoder, &frame, &[sprite])
            .unwrap();
        batches.push(batch);
    }
    let mut pass = canvas.begin(&mut encoder, BACKGROUND);
    for batch in &batches {
        batch.render(&mut pass);
    }
    drop(pass);
    let one_by_one = Picture::read(&canvas, encoder);
    assert!(mixed.pixels.iter().filter(|&&pixel| pixel != BLUE).count() > 200);
    // Between two of its colours, a palette enlarges the last bit of a filtered read.
    assert_eq!(mixed.differences(&one_by_one, 4), 0, "{filter:?} at {side}");
}

#[test]
fn an_enum_draws_as_its_sprites_do_one_by_one_within_webgl2() {
    let context = WEBGL2.context(PLAIN);
    assert_mixed_is_one_by_one(&context, Filter::Nearest, 64.0);
    assert_mixed_is_one_by_one(&context, Filter::Linear, 49.3);
    assert_mixed_is_one_by_one(&context, Filter::Mipmap, 13.0);
}

fn text(name: &str, text: &str) -> ShaderSource {
    ShaderSource::text(name, shader(text))
}

fn shot(sources: &[ShaderSource]) -> Shot {
    let compiled = compile(sources, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
    Shot::new(compiled, [48, 48])
}

fn on_wizard(shot: &Shot) -> Picture {
    shot.sprite(&Picture::wizard(), Filter::Linear, |sprite| {
        sprite.with_size([40.0; 2])
    })
}

#[test]
fn each_variant_keeps_the_filter_that_it_demands() {
    let crisp = format!(
        "uniform sampler2D art; // @input channel0 nearest\n{}",
        COPY.replace("iChannel0", "art")
    );
    let variants = [
        ShaderSource::variant("crisp", [text("crisp", &crisp)]),
        ShaderSource::variant("plain", []),
    ];
    let pictures = [("crisp", &*crisp), ("plain", COPY)].map(|(name, alone)| {
        let mut shots = [
            shot(&variants).set("variant", name),
            shot(&[text(name, alone)]),
        ];
        for shot in &mut shots {
            shot.blend = Blend::Alpha;
        }
        let [mixed, alone] = shots.each_ref().map(on_wizard);
        assert_eq!(mixed.differences(&alone, 1), 0, "{name}");
        mixed
    });
    assert!(pictures[0].differences(&pictures[1], 8) > 100);
}

#[test]
fn the_largest_variant_fits_webgl2_with_parameters_of_every_kind() {
    let large = "uniform float a[40]; // @param = 0.25 shared
        uniform mat2 m; uniform bool b; uniform ivec2 i;
        O = vec4(a[int(U.x)] + 0.0 * sin(iTime * iSeed), m[1].x, b ? 0.2 * float(i.y) : 0.0, 1);";
    let variants = [
        ShaderSource::variant("plain", []),
        ShaderSource::variant("large", [text("large", large)]),
    ];
    let mut shot = shot(&variants)
        .set("variant", "large")
        .set("a", "0.6")
        .set("m", "0,0,1,0")
        .set("b", "true")
        .set("i", "0,2");
    assert_eq!(
        shot.compiled.effect.sprite_words.len(),
        spritefx::layout::MAX_SPRITE_PARAM_WORDS
    );
    shot.context = WEBGL2.context(PLAIN);
    assert_near(on_wizard(&shot).at(24, 24), [153, 255, 102, 255]);
}

#[test]
fn an_event_of_a_variant_fires_once_and_leaves_the_others_alone() {
    let isf = r#"/*{ "INPUTS": [{ "NAME": "bang", "TYPE": "event" }] }*/
        void main() { gl_FragColor = vec4(bang, 0, 0, 1); }"#;
    let variants = [
        ShaderSource::variant("event", [ShaderSource::text("event.fs", isf)]),
        ShaderSource::variant(
            "level",
            [text(
                "level",
                "uniform float level;\nO = vec4(0, level, 0, 1);",
            )],
        ),
    ];
    let Shot {
        context,
        compiled,
        values,
        ..
    } = shot(&variants).set("bang", "true").set("level", "1");
    let mut other = values.clone();
    other.set("variant", "level").unwrap();
    let atlas = Picture::from_fn([1, 1], |_, _| WHITE).texture(&context, Filter::Nearest);
    let sprites = [(0.5, &values), (1.5, &other)]
        .map(|(x, values)| (Sprite::new(atlas.whole(), [x, 0.5]), values));
    let canvas = Canvas::new(&context, [2, 1]).unwrap();
    let mut batch = SpriteBatch::from_effect(&context, &atlas, compiled.effect).unwrap();
    for first in [RED, [0, 0, 0, 255]] {
        let mut encoder = canvas.encoder();
        batch
            .prepare_values(&mut encoder, &Frame::new([2, 1]), &sprites)
            .unwrap();
        batch.render(&mut canvas.begin(&mut encoder, BACKGROUND));
        assert_eq!(Picture::read(&canvas, encoder).pixels, [first, GREEN]);
    }
}

/// Compares a stack of optional stages, at each setting of its switches, with the stack of those
/// that are on.
fn assert_each_setting(stages: &[ShaderSource], draw: impl Fn(&mut Shot) -> Picture) {
    let optional: Vec<_> = stages.iter().cloned().map(ShaderSource::optional).collect();
    let mut switched = shot(&optional);
    for setting in 0..1 << stages.len() {
        let mut on = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let is_on = setting >> index & 1 == 1;
            let switch = format!("{}.enabled", switched.compiled.stages[index]);
            switched = switched.set(&switch, &is_on.to_string());
            on.extend(is_on.then(|| stage.clone()));
        }
        if on.is_empty() {
            on.push(text("plain", COPY));
        }
        let mut without = shot(&on);
        let padding = |shot: &Shot| shot.compiled.padding(shot.values.words(), [32, 32]);
        assert_eq!(padding(&switched), padding(&without), "{setting:b}");
        assert_eq!(
            draw(&mut switched).differences(&draw(&mut without), 2),
            0,
            "{setting:b}"
        );
    }
}

#[test]
fn a_stage_that_is_off_is_not_there() {
    let stages = [
        text(
            "holes",
            &format!("{COPY} if (U.x < 12.0) discard; O *= 1.5;"),
        ),
        text("paint", "// @padding 2\nO = vec4(U / 32.0, 0.5, 1.0);"),
        ShaderSource::file("outline"),
        ShaderSource::file("vignette"),
    ];
    assert_each_setting(&stages, |shot| {
        shot.clear = BACKGROUND;
        shot.sprite(&Picture::wizard(), Filter::Nearest, |sprite| {
            sprite.with_tint([0.5, 0.5, 0.5, 1.0])
        })
    });
}

#[test]
fn a_stage_can_be_off_full_screen() {
    let stages = ["flash", "pixelate", "hsv_adjust"].map(ShaderSource::file);
    assert_each_setting(&stages, |shot| {
        shot.frame.size = [32, 32];
        shot.textures = vec![(0, Picture::wizard().texture(&shot.context, Filter::Nearest))];
        shot.fullscreen()
    });
}

#[test]
fn a_mixture_is_refused_full_screen() {
    #[derive(spritefx::ShaderEffect, Clone, Copy)]
    enum Only {
        Plain,
    }

    let mut pass = spritefx::FullscreenPass::<Only>::new(&context());
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let result = pass.prepare(&mut encoder, &spritefx::Frame::new([4, 4]), &Only::Plain);
    assert_eq!(result, Err(spritefx::Error::OnlyForSprites));
}
