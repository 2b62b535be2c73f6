//! Presets that were saved for version 0.1.0 still load.

use serde_json::Value;
use spritefx::{ShaderEffect, effects};

/// Loads a preset, and saves it again.
fn reload(effect: &str, preset: &Value) -> serde_json::Result<Value> {
    macro_rules! by_name {
        ($($ty:ident $name:literal)*) => {
            match effect {
                $($name => serde_json::to_value(
                    serde_json::from_value::<<effects::$ty as ShaderEffect>::Params>(preset.clone())?,
                ),)*
                _ => panic!("the library has lost `{effect}`"),
            }
        };
    }
    spritefx_effects::each_effect!(by_name)
}

/// Numbers are compared as the 32-bit floats that they are held in.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(|it| it as f32) == b.as_f64().map(|it| it as f32)
        }
        _ => a == b,
    }
}

/// The file has each parameter at both ends of its range then, and at each of its choices.
#[test]
fn released_presets_load_whole() {
    let released: Value = serde_json::from_str(include_str!("released_presets.json")).unwrap();
    let released = released.as_object().unwrap();
    assert_eq!(released.len(), 24);
    for (effect, presets) in released {
        for preset in presets.as_array().unwrap() {
            let saved = reload(effect, preset).unwrap_or_else(|error| panic!("{effect}: {error}"));
            for (name, value) in preset.as_object().unwrap() {
                assert!(is_same(value, &saved[name]), "{effect}: {name} in {saved}");
            }
        }
    }
}
