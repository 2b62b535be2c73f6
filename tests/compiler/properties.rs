//! Seeded property tests.

use crate::{MAIN, reparse, try_text};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Whatever the text, the compiler gives valid WGSL or an error at a place in it.
pub fn assert_sound(text: &str) {
    match try_text(text) {
        Ok(compiled) => {
            reparse(&compiled.effect.passes[0].shader.wgsl);
            reparse(&compiled.effect.sprite.as_ref().unwrap().wgsl);
        }
        Err(error) => assert!(
            error
                .diagnostics
                .iter()
                .all(|diagnostic| diagnostic.location.is_some()
                    && !diagnostic.message.contains("naga")),
            "{error}"
        ),
    }
}

const PIECES: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    ";",
    ",",
    "[",
    "]",
    ".",
    "=",
    "..",
    "|",
    "\"",
    "#",
    "\n",
    "\\\n",
    "//",
    "/*",
    "*/",
    "?",
    ":",
    "++",
    "-",
    "1",
    "0.",
    "1e39",
    "é",
    " float ",
    " vec2 ",
    " const ",
    " uniform ",
    " struct ",
    " return ",
    " else ",
    "\n#if ",
    "\n#define ",
    "\n#endif\n",
    " @param ",
    "// @padding ",
    " iChannel0 ",
];

/// A `vec2` expression with awkward constants and side effects.
fn expression() -> impl Strategy<Value = String> {
    let leaves = [
        "U",
        "v",
        "k",
        "vec2(0)",
        "vec2(1, -1)",
        "vec2(1e39, 3.402823466e38)",
        "M[1]",
        "a[n]",
        "v++",
        "iMouse.zx",
    ]
    .map(String::from);
    let forms = [
        "(@ + $)",
        "(@ / $)",
        "(@ * M * $.x)",
        "(v = @, $)",
        "((v.yx *= @).xx * $)",
        "(@.x > 0. && $.y > 0. ? k : -U)",
        "(n > 0 ? @ : $)",
        "pow(@, $)",
        "clamp(U, @, $)",
        "smoothstep(@, $, U)",
        "vec2(ivec2(@) / ivec2($))",
        "vec2(uvec2(@) << ivec2($))",
        "vec2(@[int($.x) & n])",
        "mat2(@, $)[1]",
        "(normalize(@) * log($))",
        "(texture(iChannel0, @).xy - $)",
        "vec2(mat2(@, $) == M)",
        "vec2[](@, $)[n]",
    ];
    select(leaves.to_vec()).prop_recursive(4, 24, 2, move |inner| {
        (select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('@', &a).replace('$', &b))
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_damaged_effect_never_panics(file in select(spritefx_effects::EFFECTS), edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, select(PIECES)), 1..4)) {
        let mut text = file.source.to_owned();
        for (at, removed, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + removed), piece);
        }
        assert_sound(&text);
    }

    #[test]
    fn any_annotation_is_read_or_refused(ty in select(vec!["float", "int", "bool", "vec3", "mat2"]), words in prop::collection::vec(select(vec!["0", "1.", "-2", ".5", "..", "=", ",", "|", "a", " ", "\"", "#f00", "step", "log", "(", "é", "1e99"]), 0..8)) {
        let text = format!("uniform {ty} p; // @param {}\n{MAIN} {{}}", words.concat());
        assert_sound(&text);
        for param in try_text(&text).iter().flat_map(|compiled| compiled.effect.params.iter()) {
            prop_assert!(param.check_all(&param.default_numbers()).is_ok());
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn any_well_typed_expression_gives_valid_wgsl(expression in expression()) {
        let text = format!("const mat2 M = mat2(1, 2, 3, 4); {MAIN} {{ vec2 v = U, k = vec2(2, 0), a[2]; int n = iFrame; O.xy = {expression}; }}");
        prop_assert!(try_text(&text).is_ok());
        assert_sound(&text);
    }

    #[test]
    fn a_setter_always_lands_in_the_range(bits in any::<u32>()) {
        use spritefx::effects::DissolveParams;
        prop_assert!(DissolveParams::NOISE_SCALE_RANGE.contains(&DissolveParams::default().with_noise_scale(f32::from_bits(bits)).noise_scale()));
    }
}
