//! Parameters that a host describes more loosely than a `@param` may.

use crate::compiler::front::names;
use crate::{Choice, Param};

/// A range, widened to hold a parameter's default.
pub fn covering_default(range: (f64, f64), param: &Param) -> (f64, f64) {
    let widen = |(min, max): (f64, f64), number: f64| (min.min(number), max.max(number));
    param.default_numbers().into_iter().fold(range, widen)
}

/// Adds a choice whose label is any text, unless one has its value.
pub fn add_choice(param: &mut Param, value: i32, label: String) {
    if param.choice(value.into()).is_some() {
        return;
    }
    let is_taken = |name: &str| {
        let mut choices = param.choices.iter();
        choices.any(|choice| choice.name.replace('_', "") == name.replace('_', ""))
    };
    let name = Some(names::snake_case(&label))
        .filter(|name| !is_taken(name))
        .unwrap_or_else(|| names::unique(&format!("choice{}", param.choices.len()), is_taken));
    param.choices.to_mut().push(Choice {
        name: name.into(),
        label: label.into(),
        value,
    });
}
