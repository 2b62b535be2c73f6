//! A list knows how far each sprite's padding reaches.

use super::Strip;
use crate::rig::*;
use spritefx::{ShaderEffect, SpriteMaterial, Values};

#[test]
fn the_bound_is_never_under_the_padding_and_is_tight_for_arithmetic() {
    let head = "uniform vec2 a; // @param -9..9
        uniform int n; // @param 0..9
        uniform float list[3]; // @param 0..9
        uniform bool on;";
    let written = [
        ("abs(a.yx) * 1.5 + 1.0", true),
        ("length(a) - list[2]", true),
        ("vec2(n * 2 + 1, n / 2)", true),
        (
            "clamp(a, 1.0, 5.0) / (1.0 + list[1]) + 0.1 * iResolution.yx",
            true,
        ),
        ("mix(floor(a.x), ceil(a.y), 0.3) + sqrt(list[0])", true),
        ("on ? a : vec2(round(list[0]))", false),
        ("float(uint(n) - 3u)", false),
        ("4.0 * sin(a) + step(0.0, a) + float(a.x > 1.0)", false),
        ("pow(list[0], 1.5)", false),
        ("mat2(1.0, 2.0, 3.0, 4.0) * a", false),
    ];
    let written = written.map(|(padding, is_tight)| {
        let text = format!("{head}\n// @padding {padding}\nO = vec4(1.0);");
        (vec![text], is_tight)
    });
    let library = [
        "blur",
        "drop_shadow",
        "glitch",
        "shockwave",
        "twist",
        "wind",
    ];
    let library = library.map(|name| (vec!["pixelate".into(), name.into()], true));
    let mut rng = fastrand::Rng::with_seed(0);
    for (stages, is_tight) in written.into_iter().chain(library) {
        let compiled = effect(&stages.iter().map(String::as_str).collect::<Vec<_>>());
        let shader = compiled.effect.sprite.as_ref().unwrap();
        let mut values = Values::new(&compiled.effect);
        for _ in 0..20 {
            let (params, words) = values.edit();
            for param in params {
                let (low, high) = param.range.unwrap_or((0.0, 1.0));
                for component in 0..param.ty.components() {
                    param.set_number(words, component, low + (high - low) * rng.f64());
                }
            }
            let size = [rng.u32(1..64), rng.u32(1..64)];
            let exact = compiled.padding(values.words(), size);
            let bound = shader.max_padding(values.words(), size);
            for axis in 0..2 {
                let excess = bound[axis] - exact[axis] as f32;
                let is_right = excess >= 0.0 && (excess <= 2.0 || !is_tight);
                assert!(is_right, "{stages:?}: {bound:?} for {exact:?}");
            }
        }
    }
}

#[test]
fn a_sprite_passes_another_that_its_own_variant_does_not_reach() {
    #[derive(ShaderEffect)]
    enum Look {
        Plain,
        #[shader(path = "outline")]
        Picked {
            thickness: f32,
        },
    }
    let picked = |thickness| Look::Picked { thickness };
    for (look, draws) in [(Look::Plain, 2), (picked(1.0), 2), (picked(4.0), 3)] {
        let mut strip = Strip::new(&WEBGL2, 16);
        let material = SpriteMaterial::<Look>::new(&strip.row.atlas);
        strip.paint(0, RED);
        let (sprite, _) = strip.row.dot(8, RED);
        strip.list.push(&material, sprite, &look).unwrap();
        strip.paint(12, BLUE);
        assert_eq!(strip.show().1, draws);
    }
}
