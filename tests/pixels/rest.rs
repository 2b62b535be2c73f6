//! `@rest`: an effect is passed over at the values at which it does nothing.

use crate::rig::*;
use spritefx::Filter;
use spritefx::compiler::Options;

/// An effect of the library, and values at which it rests: one row for each way.
/// Changes the picture, and takes a second sample, so that the stage is not a light one.
const SPOIL: &str = "O.r = 1.0 + texture(iChannel0, U).r;";
const RESTS: [(&str, &[(&str, &str)]); 29] = [
    ("bloom", &[("strength", "0")]),
    ("blur", &[("radius", "0")]),
    ("chromatic_aberration", &[("distance", "0")]),
    ("dissolve", &[("amount", "0")]),
    ("dither_fade", &[("amount", "0")]),
    ("drop_shadow", &[("color", "1,0,0,0")]),
    ("flash", &[("amount", "0")]),
    ("glitch", &[("amount", "0")]),
    ("glitch", &[("shift", "0")]),
    ("glow", &[("strength", "0")]),
    ("gradient_map", &[("amount", "0")]),
    ("hologram", &[("amount", "0")]),
    (
        "hsv_adjust",
        &[("hue", "0"), ("saturation", "1"), ("value", "1")],
    ),
    ("inner_outline", &[("thickness", "0")]),
    ("inner_outline", &[("color", "1,0,0,0")]),
    ("outline", &[("thickness", "0")]),
    ("outline", &[("color", "1,0,0,0")]),
    ("palette", &[("row", "0")]),
    ("radial_wipe", &[("amount", "0")]),
    ("radial_wipe", &[("remains", "1")]),
    ("ripple", &[("height", "0")]),
    ("shine", &[("color", "1,0,0,0")]),
    ("shockwave", &[("progress", "0")]),
    ("shockwave", &[("progress", "1")]),
    ("shockwave", &[("strength", "0")]),
    ("sway", &[("amount", "0"), ("lean", "0")]),
    ("twist", &[("angle", "0")]),
    ("vignette", &[("color", "1,0,0,0")]),
    ("wind", &[("dampening", "0"), ("min_brightness", "1")]),
];
const VIEWPORT: [u32; 2] = [64, 64];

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
    shot.sprite(&art(), Filter::Linear, |sprite| sprite.with_size([40.0; 2]))
}

/// The colour of a clear pixel counts too: a later stage can read it.
fn is_same(a: &Picture, b: &Picture) -> bool {
    a.pixels
        .iter()
        .zip(&b.pixels)
        .all(|(&a, &b)| is_near(a, b, 1))
}

#[test]
fn each_library_effect_does_nothing_at_rest_whatever_its_other_values() {
    let plain = on_sprite(&Shot::of(COPY, VIEWPORT));
    for (name, values) in RESTS {
        let mut shot = shot(name, false, values);
        assert!(is_same(&on_sprite(&shot), &plain), "{name} at {values:?}");
        for end in [f64::MIN, f64::MAX] {
            let (params, words) = shot.values.edit();
            for param in params {
                if values.iter().all(|&(name, _)| param.name != name) {
                    param.set_numbers(words, &vec![end; param.ty.components()]);
                }
            }
            assert!(
                is_same(&on_sprite(&shot), &plain),
                "{name} at {values:?} and {end:e}"
            );
        }
    }
}

#[test]
fn the_library_declares_those_values_and_no_others() {
    let plain = on_sprite(&Shot::of(COPY, VIEWPORT));
    for file in spritefx_effects::EFFECTS {
        let rows: Vec<_> = RESTS
            .iter()
            .filter(|(name, _)| *name == file.name)
            .collect();
        let conditions = file.source.lines().filter(|line| line.contains("@rest"));
        let ways: usize = conditions.map(|line| line.split("||").count()).sum();
        assert_eq!(ways, rows.len(), "{}", file.name);
        if rows.is_empty() {
            continue;
        }
        // With its code spoilt, only passing over it leaves the picture.
        let spoilt = format!(
            "{}\nvoid mainImage(out vec4 O, vec2 U) {{ unspoilt(O, U); {SPOIL} }}",
            file.source.replace("mainImage", "unspoilt")
        );
        let mut shot = shot(&spoilt, true, &[]);
        assert!(!is_same(&on_sprite(&shot), &plain), "{}", file.name);
        for (name, values) in rows {
            shot.values = spritefx::Values::new(&shot.compiled.effect);
            shot = values
                .iter()
                .fold(shot, |shot, (name, value)| shot.set(name, value));
            assert!(is_same(&on_sprite(&shot), &plain), "{name} at {values:?}");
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
