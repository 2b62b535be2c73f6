//! Presets save and load by name.

use crate::derive::{AwkwardMode, AwkwardParams};
use spritefx::ShaderEffect;

#[test]
fn a_preset_is_a_map_of_names_and_loads_as_it_was_saved() {
    let params = AwkwardParams::default()
        .with_type(0.1)
        .with_mode(AwkwardMode::TwoWords);
    let json = serde_json::to_string(&params).unwrap();
    assert_eq!(
        json,
        r#"{"type":0.1,"self":1,"default":true,"mode":"two_words","n2d":[1.0,2.0]}"#
    );
    assert_eq!(
        serde_json::from_str::<AwkwardParams>(&json).unwrap(),
        params
    );
}

#[test]
fn it_still_loads_after_parameters_are_added_or_reordered() {
    let loaded: AwkwardParams = serde_json::from_str(r#"{"n2d": [3, 4], "type": 1}"#).unwrap();
    assert_eq!(
        loaded,
        AwkwardParams::default().with_type(1.0).with_n2d([3.0, 4.0])
    );
}

#[test]
fn the_stages_of_a_stack_are_named() {
    #[derive(ShaderEffect)]
    #[shader(stack = ["flash", "dissolve"])]
    struct Hit;
    let loaded: HitParams =
        serde_json::from_str(r##"{"dissolve.amount": 1, "flash.color": "#ff0000"}"##).unwrap();
    assert_eq!(
        (
            loaded.dissolve.amount(),
            loaded.flash.color(),
            loaded.flash.amount()
        ),
        (1.0, [1.0, 0.0, 0.0], 0.7)
    );
    let error = serde_json::from_str::<HitParams>(r#"{"amount": 1}"#)
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with(
            "`amount` is in several stages; write one of `flash.amount`, `dissolve.amount`"
        ),
        "{error}"
    );
}

#[test]
fn a_bad_name_or_value_is_reported() {
    for (json, expected) in [
        (
            r#"{"typo": 1}"#,
            "no parameter is named `typo`; the effect has `type`, `self`",
        ),
        (r#"{"type": 1.5}"#, "`type` must be in 0.0..1.0, but is 1.5"),
        (r#"{"self": 0.5}"#, "`self` takes a whole number, not `0.5`"),
        (
            r#"{"mode": "three"}"#,
            "`mode` takes one of self|match|two_words, not `three`",
        ),
        (r#"{"n2d": [1, 2, 3]}"#, "`n2d` takes 1 or 2 numbers"),
        (
            r#"{"type": null}"#,
            "invalid type: null, expected a float for `type`",
        ),
    ] {
        let error = serde_json::from_str::<AwkwardParams>(json)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_list_may_hold_hexadecimal_colours() {
    let effect = crate::compiled("uniform vec3 uRamp[2];", "").effect;
    let mut values = spritefx::Values::new(&effect);
    let (params, words) = values.edit();
    let preset = serde_json::json!({ "ramp": ["#f00", [0, 0, "1"]] });
    spritefx::preset::deserialize(params, words, preset).unwrap();
    assert_eq!(params[0].numbers(words), [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}
