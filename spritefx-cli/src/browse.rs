//! `spritefx list` and `params`: finding one's way.

use crate::{files, slots};
use anyhow::Result;
use serde_json::{Value, json};
use spritefx::compiler::Options;
use spritefx::{Param, Values};
use std::io::Write;
use std::path::PathBuf;

/// Columns as wide as their widest cell.
fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(48)
    });
    let line = |row: &[String; N]| {
        row.iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect::<String>()
    };
    rows.iter()
        .map(|row| line(row).trim_end().replace(char::is_control, " ") + "\n")
        .collect()
}

pub fn list() -> Result<()> {
    let effects: Vec<_> = spritefx_effects::EFFECTS
        .iter()
        .map(|file| [file.name.into(), file.summary().into()])
        .collect();
    let includes: Vec<_> = spritefx_effects::INCLUDES
        .iter()
        .map(|file| {
            [
                format!("#include <spritefx/{}.glsl>", file.name),
                file.summary().into(),
            ]
        })
        .collect();
    Ok(write!(
        std::io::stdout(),
        "{}\n{}\nA name works wherever a file does: spritefx preview outline dissolve\n",
        table(&effects),
        table(&includes)
    )?)
}

pub fn params(stack: &[PathBuf], as_json: bool) -> Result<()> {
    let effect = files::compile(
        stack,
        &Options {
            sprite: false,
            ..Options::default()
        },
    )?
    .effect;
    let textures = effect
        .textures
        .iter()
        .zip(0..)
        .filter(|&(_, index)| slots::is_read(&effect, index))
        .map(|(slot, _)| slot);
    let text = if as_json {
        let defaults: Value = serde_json::from_str(&serde_json::to_string(&Values::new(&effect))?)?;
        let params: Vec<Value> = effect
            .params
            .iter()
            .map(|param| param_json(param, &defaults[param.path()]))
            .collect();
        let textures: Vec<Value> = textures
            .map(|slot| json!({ "name": slot.name, "uniform": slot.uniform, "label": slot.label }))
            .collect();
        format!(
            "{:#}\n",
            json!({ "name": effect.name, "params": params, "textures": textures })
        )
    } else {
        let mut rows =
            vec![["NAME", "UNIFORM", "TYPE", "RANGE", "DEFAULT", "LABEL"].map(String::from)];
        rows.extend(effect.params.iter().map(|param| {
            let ty = format!(
                "{}{}{}",
                param.ty,
                if param.color { " color" } else { "" },
                if param.shared { " shared" } else { "" }
            );
            [
                param.path(),
                param.uniform.to_string(),
                ty,
                param.range_text(),
                param.text(&param.default_numbers()),
                param.label.to_string(),
            ]
        }));
        rows.extend(textures.map(|slot| {
            [&*slot.name, &slot.uniform, "texture", "", "", &slot.label].map(String::from)
        }));
        table(&rows)
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

fn param_json(param: &Param, default: &Value) -> Value {
    let number = |number: f64| {
        param
            .ty
            .scalar
            .literal(number)
            .parse::<Value>()
            .unwrap_or_default()
    };
    json!({
        "name": param.path(),
        "uniform": param.uniform,
        "type": param.ty.to_string(),
        "label": param.label,
        "group": param.group,
        "default": default,
        "min": param.range.map(|(min, _)| number(min)),
        "max": param.range.map(|(_, max)| number(max)),
        "step": param.step.map(number),
        "choices": param.choices.iter().map(|choice| &choice.name).collect::<Vec<_>>(),
        "log": param.log,
        "color": param.color,
        "shared": param.shared,
    })
}
