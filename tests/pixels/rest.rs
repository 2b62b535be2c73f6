//! `@rest`: an effect is passed over at the values at which it does nothing.

use crate::library::Easel;
use crate::rig::*;
use spritefx::Filter;
use spritefx::compiler::Options;

/// Changes the picture, and takes a second sample, so that the stage is not a light one.
const SPOIL: &str = "O.r = 1.0 + texture(iChannel0, U).r;";
const VIEWPORT: [u32; 2] = [64, 64];
const SCALE: f32 = 2.5;

/// It has clear texels with a colour, translucent ones, and opaque ones up to its edge.
fn art() -> Picture {
    Picture::from_fn([16, 16], |x, y| {
        let alpha = [255, 0, 120, 255][(x / 3 + y / 2) as usize % 4];
        [15 * x as u8, 240 - 13 * y as u8, (x * y) as u8, alpha]
    })
}

fn shot(stage: &str, optimize: bool, values: &[(&str, &str)]) -> Shot {
    let options = Options {
        optimize,
        ..Options::default()
    };
    let shot = Shot::new(effect_with(&[stage], &options), VIEWPORT);
    values
        .iter()
        .fold(shot, |shot, (name, value)| shot.set(name, value))
}

fn on_sprite(shot: &Shot) -> Picture {
    shot.sprite(&art(), Filter::Linear, |sprite| sprite.with_scale(SCALE))
}

/// The colour of a clear pixel counts too: a later stage can read it.
fn is_same(a: &Picture, b: &Picture) -> bool {
    a.pixels
        .iter()
        .zip(&b.pixels)
        .all(|(&a, &b)| is_near(a, b, 1))
}

/// Each way in which an effect of the library says that it rests, as uniforms and their values.
fn rests(source: &str) -> Vec<Vec<(&str, f64)>> {
    let conditions = source.lines().filter_map(|it| it.strip_prefix("// @rest "));
    let ways = conditions.flat_map(|condition| condition.split(" || "));
    let equalities = |way| {
        let pairs = str::split(way, " && ").map(|it| it.split_once(" == ").unwrap());
        pairs
            .map(|(name, value)| (name, value.parse().unwrap()))
            .collect()
    };
    ways.map(equalities).collect()
}

/// Puts a shot at rest, with all else at its default or as near to `others` as it goes.
fn lay_to_rest(shot: &mut Shot, way: &[(&str, f64)], others: Option<f64>) {
    let (params, words) = shot.values.edit();
    for param in params {
        let all = |number| vec![number; param.ty.components()];
        param.set_numbers(words, &others.map_or(param.default_numbers(), all));
    }
    for &(name, value) in way {
        let (uniform, component) = name.strip_suffix(".a").map_or((name, 0), |it| (it, 3));
        let param = params.iter().find(|it| it.uniform == uniform).unwrap();
        param.set_number(words, component, value);
    }
}

#[test]
fn each_library_effect_does_nothing_at_rest_whatever_its_other_values() {
    let plain = on_sprite(&Shot::of(COPY, VIEWPORT));
    let mut wrong = Vec::new();
    for file in spritefx_effects::EFFECTS {
        let ways = rests(file.source);
        assert!(!ways.is_empty(), "{} has no `@rest`", file.name);
        let mut shot = shot(file.name, false, &[]);
        let mut easel = Easel::new(&shot, &art());
        for way in &ways {
            for others in [None, Some(f64::MIN), Some(f64::MAX)] {
                lay_to_rest(&mut shot, way, others);
                if !is_same(&easel.draw(&shot, SCALE), &plain) {
                    wrong.push(format!("{} at {way:?} and {others:?}", file.name));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_library_is_passed_over_at_rest() {
    let plain = on_sprite(&Shot::of(COPY, VIEWPORT));
    for file in spritefx_effects::EFFECTS {
        // With its code spoilt, only passing over it leaves the picture.
        let spoilt = format!(
            "{}\nvoid mainImage(out vec4 O, vec2 U) {{ unspoilt(O, U); {SPOIL} }}",
            file.source.replace("mainImage", "unspoilt")
        );
        let mut shot = shot(&spoilt, true, &[]);
        let mut easel = Easel::new(&shot, &art());
        assert!(!is_same(&easel.draw(&shot, SCALE), &plain), "{}", file.name);
        for way in rests(file.source) {
            lay_to_rest(&mut shot, &way, None);
            assert!(
                is_same(&easel.draw(&shot, SCALE), &plain),
                "{} at {way:?}",
                file.name
            );
        }
    }
}

#[test]
fn a_light_stage_rests_only_in_a_stack_on_a_sprite() {
    let liar = format!("// @rest 1 == 1\n{COPY} O.r = 1.0;");
    let plain = on_sprite(&Shot::of(COPY, VIEWPORT));
    assert!(!is_same(&on_sprite(&Shot::of(&liar, VIEWPORT)), &plain));
    let stack = Shot::new(effect(&[&liar, &liar]), VIEWPORT);
    assert!(is_same(&on_sprite(&stack), &plain));
}

#[test]
fn a_rest_counts_full_screen_too_and_only_when_optimising() {
    let liar = format!("uniform bool idle;\n// @rest idle\n{COPY} {SPOIL}");
    let draw = |shot: Shot| shot.with(0, &art(), Filter::Nearest).fullscreen();
    let plain = draw(Shot::of(COPY, VIEWPORT));
    assert_eq!(draw(shot(&liar, true, &[("idle", "true")])), plain);
    let red = draw(shot(&liar, true, &[("idle", "false")]));
    assert_ne!(red, plain);
    assert_eq!(draw(shot(&liar, false, &[("idle", "true")])), red);
}
