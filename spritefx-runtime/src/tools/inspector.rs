//! egui controls for an effect's parameters.

use egui::{Button, CollapsingHeader, ComboBox, DragValue, Label, Slider, SliderClamping, Ui};
use spritefx_core::{Param, Parameters, Scalar, Values};

/// An array with more rows than this starts folded away.
const MAX_OPEN_ROWS: usize = 4;
/// Labels wrap at this width, so that the controls of all groups line up and stay in view.
const LABEL_WIDTH: f32 = 120.0;

/// Shows a control for each parameter, and returns whether any has changed.
pub fn inspect<P: Parameters>(ui: &mut Ui, params: &mut P) -> bool {
    let mut uniform = [params.to_uniform()];
    let changed = ui
        .push_id(std::any::type_name::<P>(), |ui| {
            show(ui, P::PARAMS, bytemuck::cast_slice_mut(&mut uniform))
        })
        .inner;
    if changed {
        params.set_uniform(&uniform[0]);
    }
    changed
}

/// As [`inspect`], for an effect that was compiled at run time.
pub fn inspect_values(ui: &mut Ui, values: &mut Values) -> bool {
    let (params, words) = values.edit();
    show(ui, params, words)
}

fn show(ui: &mut Ui, params: &[Param], words: &mut [u32]) -> bool {
    let before = words.to_vec();
    for stage in params.chunk_by(|a, b| a.stage == b.stage) {
        section(ui, &stage[0].stage, &stage[0], |ui| {
            for group in stage.chunk_by(|a, b| a.group == b.group) {
                section(ui, &group[0].group, &group[0], |ui| {
                    egui::Grid::new(("controls", group[0].offset))
                        .num_columns(3)
                        .show(ui, |ui| {
                            group.iter().for_each(|param| row(ui, param, words))
                        });
                });
            }
        });
    }
    if params.is_empty() {
        ui.weak("This effect has no parameters.");
    } else if ui
        .add_enabled(
            params.iter().any(|param| !is_default(param, words)),
            Button::new("Reset all"),
        )
        .clicked()
    {
        params.iter().for_each(|param| reset(param, words));
    }
    before != words
}

fn section(ui: &mut Ui, title: &str, first: &Param, contents: impl FnOnce(&mut Ui)) {
    if title.is_empty() {
        contents(ui);
    } else {
        CollapsingHeader::new(title)
            .id_salt((title, first.offset))
            .default_open(true)
            .show(ui, contents);
    }
}

fn is_default(param: &Param, words: &[u32]) -> bool {
    param.numbers(words) == param.default_numbers()
}

fn reset(param: &Param, words: &mut [u32]) {
    param
        .default_numbers()
        .into_iter()
        .enumerate()
        .for_each(|(component, number)| param.set_number(words, component, number));
}

fn row(ui: &mut Ui, param: &Param, words: &mut [u32]) {
    let label = ui.vertical(|ui| {
        ui.set_width(LABEL_WIDTH);
        ui.add_space(ui.spacing().button_padding.y);
        ui.add(Label::new(&*param.label).wrap())
    });
    let label = label
        .inner
        .on_hover_text(format!(
            "{} {}\nin Rust: {}",
            param.ty,
            param.uniform,
            param.path()
        ))
        .id;
    let mut numbers = param.numbers(words);
    let mut controls = |ui: &mut Ui| {
        for vector in numbers.chunks_mut(param.ty.rows as usize) {
            control(ui, param, vector, label);
        }
    };
    ui.push_id(param.offset, |ui| match param.ty.vectors() as usize {
        count if count > MAX_OPEN_ROWS => drop(ui.collapsing(param.ty.to_string(), controls)),
        _ => drop(ui.vertical(&mut controls)),
    });
    numbers
        .into_iter()
        .enumerate()
        .for_each(|(component, number)| param.set_number(words, component, number));
    let button = ui.add_enabled(!is_default(param, words), Button::new("Reset").small());
    button.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Button,
            button.enabled(),
            format!("Reset {}", param.label),
        )
    });
    if button
        .on_hover_text(format!("Reset to {}", param.text(&param.default_numbers())))
        .clicked()
    {
        reset(param, words);
    }
    ui.end_row();
}

/// The control for a scalar, a vector or one column.
fn control(ui: &mut Ui, param: &Param, vector: &mut [f64], label: egui::Id) {
    if param.color {
        ui.horizontal(|ui| {
            color_button(ui, vector).labelled_by(label);
            vector.iter_mut().for_each(|number| {
                drop(
                    ui.add(drag(param, number).max_decimals(2))
                        .labelled_by(label),
                )
            });
        });
    } else if !param.choices.is_empty() {
        let chosen = param.choice(vector[0]).map_or("", |choice| &choice.label);
        let list = |ui: &mut Ui| {
            param.choices.iter().for_each(|choice| {
                drop(ui.selectable_value(&mut vector[0], choice.value.into(), &*choice.label))
            })
        };
        ComboBox::from_id_salt("choice")
            .selected_text(chosen)
            .show_ui(ui, list)
            .response
            .labelled_by(label);
    } else if let Some((min, max)) = param.range.filter(|_| !param.ty.is_padded()) {
        for number in vector {
            let slider = Slider::new(number, min..=max)
                .logarithmic(param.log)
                .clamping(SliderClamping::Edits);
            let slider = if param.ty.scalar == Scalar::Float {
                slider.max_decimals(decimals(param))
            } else {
                slider.integer()
            };
            ui.add(param.step.into_iter().fold(slider, Slider::step_by))
                .labelled_by(label);
        }
    } else {
        ui.horizontal(|ui| {
            for number in vector {
                let mut is_on = *number != 0.0;
                if param.ty.scalar != Scalar::Bool {
                    ui.add(drag(param, number)).labelled_by(label);
                } else if ui.checkbox(&mut is_on, "").labelled_by(label).changed() {
                    *number = is_on.into();
                }
            }
        });
    }
}

/// Enough places for a thousandth of the range, or for the small end of a logarithmic one.
fn decimals(param: &Param) -> usize {
    let finest = param.range.map_or(1e-3, |(min, max)| {
        if param.log && min > 0.0 {
            min / 10.0
        } else {
            (max - min) / 1e3
        }
    });
    (-finest.min(param.step.unwrap_or(finest)).log10())
        .ceil()
        .clamp(1.0, 9.0) as usize
}

fn drag<'a>(param: &Param, number: &'a mut f64) -> DragValue<'a> {
    let is_float = param.ty.scalar == Scalar::Float;
    let speed = param
        .step
        .or(param.range.map(|(min, max)| (max - min) / 200.0))
        .unwrap_or(if is_float { 0.01 } else { 0.25 });
    DragValue::new(number)
        .speed(speed)
        .max_decimals(if is_float { decimals(param) } else { 0 })
}

/// egui's byte pickers take gamma-encoded colour, as effects do; its float ones, linear light.
fn color_button(ui: &mut Ui, color: &mut [f64]) -> egui::Response {
    let mut bytes = [255; 4];
    bytes
        .iter_mut()
        .zip(&*color)
        .for_each(|(byte, part)| *byte = (part * 255.0).round() as u8);
    let response = match bytes.first_chunk_mut() {
        Some(rgb) if color.len() == 3 => ui.color_edit_button_srgb(rgb),
        _ => ui.color_edit_button_srgba_unmultiplied(&mut bytes),
    };
    if response.changed() {
        color
            .iter_mut()
            .zip(bytes)
            .for_each(|(part, byte)| *part = f64::from(byte) / 255.0);
    }
    response
}
