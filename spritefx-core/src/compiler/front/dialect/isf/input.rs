//! The parameter for one of an ISF header's `INPUTS`.

use crate::compiler::front::dialect::described::add_choice;
use crate::compiler::front::dialect::json::numbers;
use crate::compiler::front::interface::blank_param;
use crate::compiler::source::limits;
use crate::{Param, ParamType, Scalar};
use serde_json::Value;

pub fn param(name: &str, kind: &str, input: &Value) -> Result<Param, String> {
    let (scalar, rows) = match kind {
        "bool" | "event" => (Scalar::Bool, 1),
        "long" => (Scalar::Int, 1),
        "float" => (Scalar::Float, 1),
        "point2D" => (Scalar::Float, 2),
        "color" => (Scalar::Float, 4),
        _ => return Err(format!("the input `{name}` has the unknown type `{kind}`")),
    };
    let mut param = blank_param(
        name,
        ParamType {
            scalar,
            rows,
            columns: 1,
            length: None,
        },
    );
    param.color = kind == "color";
    param.event = kind == "event";
    if let Some(label) = input["LABEL"].as_str().filter(|label| !label.is_empty()) {
        param.label = label.to_owned().into();
    }
    let stored = |key: &str| {
        numbers(&input[key])
            .into_iter()
            .map(|number| {
                scalar.decode(scalar.encode(number.clamp(f32::MIN.into(), f32::MAX.into())))
            })
            .collect::<Vec<_>>()
    };
    let mut default = stored("DEFAULT");
    let mut min = stored("MIN");
    let mut max = stored("MAX");
    if kind == "float" && default.is_empty() {
        // As in VVISF, the reference host: the middle of the range, which is 0..1 unless given.
        if min.is_empty() || max.is_empty() {
            min = vec![0.0];
            max = vec![1.0];
        }
        default = vec![min[0].midpoint(max[0])];
    }
    let values = if scalar == Scalar::Int {
        stored("VALUES")
    } else {
        Vec::new()
    };
    add_choices(&mut param, &values, &input["LABELS"]);
    if !values.is_empty()
        && default
            .first()
            .is_none_or(|&value| param.choice(value).is_none())
    {
        default = vec![values[0]];
    }
    if values.is_empty() && scalar != Scalar::Bool && !min.is_empty() && !max.is_empty() {
        // The range covers every component, and a default that the header puts outside it.
        let all = min.iter().chain(&max).chain(&default).copied();
        param.range = Some((
            all.clone().fold(f64::MAX, f64::min),
            all.fold(f64::MIN, f64::max),
        ));
    }
    let component = |index: usize| {
        default.get(index).map_or_else(
            || param.clamp(0, scalar.encode(f64::from(index == 3))),
            |&number| scalar.encode(number),
        )
    };
    param.default = (0..rows as usize).map(component).collect();
    Ok(param)
}

/// Gives a `long` a choice for each distinct value.
fn add_choices(param: &mut Param, values: &[f64], labels: &Value) {
    for (index, &value) in values
        .iter()
        .enumerate()
        .take(limits::UNIFORM_WORDS as usize)
    {
        let label = labels[index]
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        add_choice(param, value as i32, label);
    }
}
