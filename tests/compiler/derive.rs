//! The generated items, as a program that forbids `unsafe` uses them.
#![forbid(unsafe_code)]

use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::{Parameters, ShaderEffect};

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/awkward.glsl", spirv)]
pub struct Awkward;

#[test]
fn setters_clamp_and_try_setters_explain() {
    let mut params =
        DissolveParams::default()
            .with_amount(7.0)
            .with_edge_color([f32::NAN, -1.0, 0.25]);
    assert_eq!(
        (params.amount(), params.edge_color()),
        (1.0, [1.0, 0.0, 0.25])
    );
    params.set_amount(f32::NAN);
    assert_eq!(params.amount(), DissolveParams::DEFAULT.amount());
    assert_eq!(
        params.try_set_amount(1.5).unwrap_err().to_string(),
        "`amount` must be in 0.0..1.0, but is 1.5"
    );
    assert!(
        params.try_set_edge_color([0.0, f32::NAN, 0.0]).is_err()
            && params.edge_color() == [1.0, 0.0, 0.25]
    );
    assert_eq!(
        (
            params.try_set_amount(0.1),
            params.amount(),
            DissolveParams::AMOUNT_RANGE
        ),
        (Ok(()), 0.1, 0.0..=1.0)
    );
    assert_eq!(
        bytemuck::cast::<_, [f32; 8]>(params),
        [0.1, 0.12, 0.0, 0.0, 1.0, 0.0, 0.25, 6.0]
    );
}

#[test]
fn keywords_become_usable_names() {
    let params = AwkwardParams::default()
        .with_self(-9)
        .with_default(false)
        .with_mode(AwkwardMode::Self_);
    assert_eq!(
        (
            params.r#type(),
            params.self_(),
            params.default_(),
            params.n2d()
        ),
        (0.5, -5, false, [1.0, 2.0])
    );
    assert_eq!(
        format!("{params:?}"),
        "AwkwardParams { type: 0.5, self_: -5, default_: false, mode: Self_, n2d: [1.0, 2.0] }"
    );
    assert_eq!(
        (AwkwardMode::default(), u32::from(AwkwardTexture::Ref)),
        (AwkwardMode::Match, 4)
    );
}

#[test]
fn the_code_is_embedded_and_spirv_only_on_request() {
    assert!(
        Dissolve::WGSL.contains("fn fs_main") && Dissolve::EFFECT.passes[0].shader.spirv.is_empty()
    );
    assert_eq!(
        [Awkward::SPIRV[0], Awkward::SPRITE_SPIRV[0]],
        [0x0723_0203; 2]
    );
}

#[test]
fn the_embedded_effect_is_what_the_compiler_gives_at_run_time() {
    use spritefx::compiler::{Options, ShaderSource, compile};
    #[derive(ShaderEffect)]
    #[shader(stack = ["shaders/trail.glsl", "tests/shaders/awkward.glsl", "blur"], spirv)]
    struct Many;
    let sources =
        ["shaders/trail.glsl", "tests/shaders/awkward.glsl", "blur"].map(ShaderSource::file);
    let options = Options {
        spirv: true,
        ..Options::default()
    };
    assert!(compile(&sources, &options).unwrap().effect == *Many::EFFECT);
}

#[test]
fn lerp_blends_numbers_and_switches_the_rest() {
    let from = AwkwardParams::DEFAULT;
    let to = AwkwardParams::DEFAULT
        .with_type(1.0)
        .with_self(5)
        .with_default(false)
        .with_mode(AwkwardMode::TwoWords);
    assert_eq!(from.lerp(&to, 0.25), from.with_type(0.625).with_self(2));
    assert_eq!(
        [
            from.lerp(&to, 0.0),
            from.lerp(&to, 1.0),
            from.lerp(&to, 9.0)
        ],
        [from, to, to]
    );
}

#[test]
fn an_own_struct_carries_other_derives_and_other_vector_types() {
    #[derive(ShaderEffect, Clone, Debug, PartialEq, serde::Serialize)]
    #[shader(stack = ["tests/shaders/awkward.glsl", "flash"])]
    struct Param {
        awkward_mode: ParamAwkwardMode,
        flash_color: (f32, f32, f32),
    }
    let defaults = Param::shader_defaults();
    assert_eq!(
        serde_json::to_string(&defaults).unwrap(),
        r#"{"awkward_mode":"match","flash_color":[1.0,1.0,1.0]}"#
    );
    let dark = Param {
        flash_color: (0.0, 0.0, -4.0),
        ..defaults.clone()
    };
    assert_eq!(defaults.lerp(&dark, 0.5).flash_color, (0.5, 0.5, 0.5));
    assert_eq!(Param::PARAMS.len(), 2);
}

#[test]
fn values_copy_as_the_rust_that_builds_them() {
    let mut values = spritefx::Values::new(Awkward::EFFECT);
    for (name, text) in [("mode", "two_words"), ("u_2d", "3"), ("uSelf", "-2")] {
        values.set(name, text).unwrap();
    }
    let expected = "AwkwardParams::default()\n    .with_self(-2)\n    \
        .with_mode(AwkwardMode::TwoWords)\n    .with_n2d([3.0, 3.0])";
    assert_eq!(
        spritefx_codegen::rust_expression("awkward", &values),
        expected
    );
    let built = AwkwardParams::default()
        .with_self(-2)
        .with_mode(AwkwardMode::TwoWords)
        .with_n2d([3.0, 3.0]);
    assert_eq!(bytemuck::cast_slice::<_, u32>(&[built]), values.words());
}
