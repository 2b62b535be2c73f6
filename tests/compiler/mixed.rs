//! Enums of effects, optional stages and `@rest`, as far as they need no GPU.

use crate::{MAIN, reparse, try_text};
use egui::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::{Parameters, ShaderEffect, Values};

#[derive(ShaderEffect, Clone, Copy, Debug, PartialEq)]
#[shader(spirv)]
enum Look {
    Plain,
    #[shader(path = "outline")]
    Picked,
    #[shader(stack = ["flash", "dissolve"])]
    Hurt {
        flash_amount: f32,
        dissolve_amount: f32,
    },
    #[shader(path = "chromatic_aberration", optional)]
    SplitUp {
        enabled: bool,
        direction: LookSplitUpDirection,
        distance: f32,
    },
}

const HURT: Look = Look::Hurt {
    flash_amount: 0.25,
    dissolve_amount: 0.5,
};
const COPY: &str = "O = texture(iChannel0, U / iResolution.xy);";

fn carried(words: &[u32]) -> Vec<u32> {
    let indices = Look::EFFECT.sprite_words.iter();
    indices.map(|&index| words[index as usize]).collect()
}

#[test]
fn a_sprite_carries_a_tag_and_the_words_of_the_largest_variant_by_every_route() {
    let expected = [2, 0.25_f32.to_bits(), 0.5_f32.to_bits(), 0];
    assert_eq!(
        carried(bytemuck::cast_slice(&[HURT.to_uniform()])),
        expected
    );
    let params = LookParams::DEFAULT
        .with_variant(LookVariant::Hurt)
        .with_hurt_flash(|flash| flash.with_amount(0.25))
        .with_hurt_dissolve(|dissolve| dissolve.with_amount(0.5));
    assert_eq!(
        carried(bytemuck::cast_slice(&[params.to_uniform()])),
        expected
    );
    assert_eq!(Look::from(params), HURT);

    let mut values = Values::new(Look::EFFECT);
    assert_eq!(carried(values.words()), [0; 4]);
    values.set("variant", "hurt").unwrap();
    values.set("hurt.flash.amount", "0.25").unwrap();
    assert_ne!(carried(values.words()), expected);
    let (params, words) = values.edit();
    params[2].set_number(words, 0, 0.5);
    assert_eq!(carried(values.words()), expected);
    assert_eq!(Look::SPRITE_SPIRV[0], 0x0723_0203);
}

#[test]
fn a_preset_names_the_variant_and_holds_only_its_values() {
    let json = serde_json::to_string(&HURT.to_uniform()).unwrap();
    assert_eq!(
        json,
        r#"{"variant":"hurt","hurt.flash.amount":0.25,"hurt.dissolve.amount":0.5}"#
    );
    assert_eq!(
        Look::from(serde_json::from_str::<LookParams>(&json).unwrap()),
        HURT
    );

    let changed = HURT.to_uniform().with_variant(LookVariant::Plain);
    let json = serde_json::to_string(&changed).unwrap();
    assert_eq!(serde_json::from_str::<LookParams>(&json).unwrap(), changed);
}

#[test]
fn lerp_switches_variants_half_way_and_keeps_their_values() {
    assert_eq!(HURT.lerp(&Look::Picked, 0.4), HURT);
    assert_eq!(Look::Picked.lerp(&HURT, 0.6), HURT);
    let hurt = |flash_amount| Look::Hurt {
        flash_amount,
        dissolve_amount: 0.5,
    };
    assert_eq!(HURT.lerp(&hurt(0.75), 0.5), hurt(0.5));
}

#[test]
fn the_inspector_shows_only_the_chosen_variant() {
    let show = |ui: &mut egui::Ui, look: &mut Look| _ = spritefx::inspect(ui, look);
    let mut harness = Harness::new_ui_state(show, Look::Plain);
    harness.run();
    assert!(harness.query_by_role(Role::Slider).is_none());
    harness
        .get_by_role_and_label(Role::ComboBox, "Variant")
        .click();
    harness.run();
    harness.get_by_label("SplitUp").click();
    harness.run();
    harness
        .get_by_role_and_label(Role::Slider, "Distance")
        .set_value_accesskit(3.0);
    harness.run();
    assert!(
        harness
            .query_by_role_and_label(Role::Slider, "Amount")
            .is_none()
    );
    let direction = LookSplitUpDirection::Horizontal;
    assert_eq!(
        *harness.state(),
        Look::SplitUp {
            enabled: true,
            direction,
            distance: 3.0
        }
    );
}

fn stage(head: &str, body: &str) -> ShaderSource {
    ShaderSource::text("test", format!("{head}\n{MAIN} {{ {body} }}"))
}

fn sprite_wgsl(sources: &[ShaderSource]) -> String {
    let effect = compile(sources, &Options::default()).unwrap().effect;
    effect.sprite.as_ref().unwrap().wgsl.to_string()
}

#[test]
fn a_variant_may_have_a_parameter_named_as_the_tag() {
    let variants = [ShaderSource::variant(
        "only",
        [stage("uniform float variant;", COPY)],
    )];
    let mut values = Values::new(&compile(&variants, &Options::default()).unwrap().effect);
    values.set("variant", "only").unwrap();
    values.set("only.variant", "0.5").unwrap();
}

#[test]
fn a_switch_that_is_baked_in_costs_nothing() {
    #[derive(ShaderEffect)]
    #[shader(stack = ["outline", "flash"], optional)]
    struct Optional {
        flash_amount: f32,
    }
    #[derive(ShaderEffect)]
    #[shader(stack = ["outline", "flash"])]
    struct Fixed {
        flash_amount: f32,
    }
    assert_eq!(Optional::EFFECT, Fixed::EFFECT);
}

#[test]
fn the_shader_grows_in_step_with_the_variants_and_its_varyings_do_not() {
    let measure = |count: usize| {
        let variant = |index| {
            ShaderSource::variant(
                format!("look{index}"),
                ["ripple", "shine"].map(ShaderSource::file),
            )
        };
        let wgsl = sprite_wgsl(&(0..count).map(variant).collect::<Vec<_>>());
        let (module, _) = reparse(&wgsl);
        (wgsl.len(), module.entry_points[1].function.arguments.len())
    };
    let [few, many] = [8, 64].map(measure);
    assert!(
        many.0 < 9 * few.0 && many.1 == few.1,
        "{few:?} and {many:?}"
    );
}

#[test]
fn the_longest_stack_of_optional_stages_is_one_shader() {
    let shifted = stage("", "O = texture(iChannel0, U.yx / iResolution.xy);").optional();
    reparse(&sprite_wgsl(&vec![shifted; 32]));
}

#[test]
fn resting_never_makes_a_stack_too_large() {
    reparse(&sprite_wgsl(&vec![ShaderSource::file("twist"); 12]));
}

#[test]
fn bad_mixtures_and_switches_say_what_is_wrong() {
    let file = ShaderSource::file;
    let variant =
        |name: &str, stages: &[ShaderSource]| ShaderSource::variant(name, stages.to_vec());
    let numbered = |count: usize, stages: &[ShaderSource]| {
        (0..count)
            .map(|index| variant(&format!("v{index}"), stages))
            .collect()
    };
    let measure = "O = vec4(iChannelResolution[1], 1);";
    let rewired = stage("uniform sampler2D iChannel1; // @texture", measure);
    let crisp = stage(
        "uniform sampler2D art; // @input channel0 nearest",
        "O = texture(art, U);",
    );
    let cases: [(Vec<ShaderSource>, &str); 11] = [
        (
            vec![variant("a", &[]), file("flash")],
            "a variant is no stage",
        ),
        (
            vec![file("flash"), variant("a", &[])],
            "a variant is no stage",
        ),
        (
            vec![variant("a", &[variant("b", &[])])],
            "a variant is no stage",
        ),
        (
            vec![variant("Hit", &[]), variant("HIT", &[])],
            "`Hit` and `HIT` are both named `hit`",
        ),
        (numbered(257, &[]), "at most 256 variants, not 257"),
        (
            numbered(15, &[file("palette")]),
            "with `v14`, the variants read more than 15 textures",
        ),
        (
            vec![variant("trail", &[file("shaders/trail.glsl")])],
            "the variant `trail` does not suit sprites",
        ),
        (
            vec![variant("big", &[stage("uniform vec4 a[12];", COPY)])],
            "carry 49 numbers, and WebGL2 has room for 48; bake in some parameters",
        ),
        (
            vec![
                variant("a", &[stage("", measure)]),
                variant("b", &[rewired]),
            ],
            "`a` and `b` both read `iChannelResolution`",
        ),
        (
            vec![stage("uniform bool uEnabled;", COPY).optional()],
            "that of an optional stage's switch",
        ),
        (
            vec![variant("a", &[crisp.optional()])],
            "`test` demands a filter for channel 0",
        ),
    ];
    for (sources, expected) in cases {
        let error = compile(&sources, &Options::default())
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_bad_rest_is_an_error_and_prose_is_none() {
    let with = |rest: &str| {
        try_text(&format!(
            "uniform float level;\n// @rest {rest}\n{MAIN} {{ {COPY} }}"
        ))
    };
    for (rest, expected) in [
        ("level", "expected `bool`, found `float`"),
        ("levle == 0.0", "`levle`"),
        ("level = 0.0", "level"),
        ("level ==", "expected an expression"),
        (
            "iTime < 1.0",
            "a `@rest` can use only parameters, constants",
        ),
    ] {
        let error = with(rest).unwrap_err().to_string();
        assert!(
            error.contains(expected) && error.contains("test.glsl:2"),
            "{error}"
        );
    }
    for prose in ["", "of the level", "here", "pose, as drawn"] {
        assert_eq!(with(prose).unwrap().effect, with("").unwrap().effect);
    }
}
