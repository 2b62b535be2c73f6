//! egui controls for an effect's parameters.

use egui::{Button, CollapsingHeader, ComboBox, DragValue, Label, Slider, SliderClamping, Ui};
use spritefx_core::{Param, Parameters, Scalar, Values};

/// An array with more rows than this starts folded away.
const MAX_OPEN_ROWS: usize = 4;
/// Rows shrink to the room that there is, between these widths.
const ROW_WIDTHS: (f32, f32) = (260.0, 480.0);
/// The part of a row that its label takes. Labels wrap, so that the controls line up.
const LABEL_SHARE: f32 = 0.29;
/// The room for the button that resets a row.
const RESET_WIDTH: f32 = 50.0;
/// Sliders leave room for a number of at least this many characters, so that most line up.
const NUMBER_LENGTH: usize = 6;
/// That of the button which opens a colour's picker.
const SWATCH_WIDTH: f32 = 28.0;
/// Between the numbers of a vector.
const VECTOR_SPACING: f32 = 3.0;

/// Shows a control for each parameter, and returns whether any has changed. For a mixture,
/// those are the choice of variant and the chosen variant's parameters.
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

/// The events whose buttons were pressed in one frame. They are released in the next, even if
/// their group has been folded away.
#[derive(Clone, Default)]
struct Presses {
    frame: u64,
    /// The words of the uniform struct that were set.
    words: Vec<usize>,
}

impl Presses {
    /// egui may run several passes in a frame, and a press must outlast them.
    fn release_old(&mut self, frame: u64, words: &mut [u32]) {
        if std::mem::replace(&mut self.frame, frame) == frame {
            return;
        }
        for index in self.words.drain(..) {
            if let Some(word) = words.get_mut(index) {
                *word = 0;
            }
        }
    }
}

fn show(ui: &mut Ui, params: &[Param], words: &mut [u32]) -> bool {
    let before = words.to_vec();
    let id = ui.next_auto_id().with("presses");
    let mut presses: Presses = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    presses.release_old(ui.ctx().cumulative_frame_nr(), words);
    for stage in params.chunk_by(|a, b| a.stage == b.stage) {
        if !stage[0].is_in_use(words) {
            continue;
        }
        section(ui, &stage[0].stage, &stage[0], |ui| {
            for group in stage.chunk_by(|a, b| a.group == b.group) {
                section(ui, &group[0].group, &group[0], |ui| {
                    let width = ui.available_width().clamp(ROW_WIDTHS.0, ROW_WIDTHS.1);
                    for param in group {
                        ui.horizontal_top(|ui| row(ui, width, param, words, &mut presses));
                    }
                });
            }
        });
    }
    if params.is_empty() {
        ui.weak("This effect has no parameters.");
    } else if ui
        .add_enabled(
            params.iter().any(|param| !param.is_default(words)),
            Button::new("Reset all"),
        )
        .clicked()
    {
        for param in params {
            reset(param, words);
        }
    }
    ui.data_mut(|data| data.insert_temp(id, presses));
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

fn reset(param: &Param, words: &mut [u32]) {
    param.set_numbers(words, &param.default_numbers());
}

fn row(ui: &mut Ui, width: f32, param: &Param, words: &mut [u32], presses: &mut Presses) {
    let label_width = (width * LABEL_SHARE).floor();
    let label = ui.vertical(|ui| {
        ui.set_width(label_width);
        ui.add_space(ui.spacing().button_padding.y);
        ui.add(Label::new(&*param.label).wrap())
    });
    let names = format!("{} {}\nin Rust: {}", param.ty, param.uniform, param.path());
    let hint = format!("{}\n\n{names}", param.doc);
    let label = label.inner.on_hover_text(hint.trim_start()).id;
    if !param.event {
        let room = width - label_width - RESET_WIDTH - 2.0 * ui.spacing().item_spacing.x;
        ui.vertical(|ui| {
            ui.set_width(room);
            controls(ui, param, words, label);
        });
        ui.horizontal(|ui| reset_button(ui, param, words));
    } else if ui.button("Trigger").labelled_by(label).clicked() {
        param.set_number(words, 0, 1.0);
        presses.words.push(param.word(0));
        ui.ctx().request_repaint();
    }
}

fn controls(ui: &mut Ui, param: &Param, words: &mut [u32], label: egui::Id) {
    let mut numbers = param.numbers(words);
    let vectors = |ui: &mut Ui| {
        for (index, vector) in numbers.chunks_mut(param.ty.rows as usize).enumerate() {
            ui.push_id(index, |ui| control(ui, param, vector, label));
        }
    };
    ui.push_id(param.offset, |ui| {
        if param.ty.vectors() as usize > MAX_OPEN_ROWS {
            ui.collapsing(param.ty.to_string(), vectors);
        } else {
            ui.vertical(vectors);
        }
    });
    param.set_numbers(words, &numbers);
}

fn reset_button(ui: &mut Ui, param: &Param, words: &mut [u32]) {
    let button = ui.add_enabled(!param.is_default(words), Button::new("Reset").small());
    button.widget_info(|| {
        let name = format!("Reset {}", param.label);
        egui::WidgetInfo::labeled(egui::Role::Button, button.enabled(), name)
    });
    let hint = format!("Reset to {}", param.text(&param.default_numbers()));
    if button.on_hover_text(hint).clicked() {
        reset(param, words);
    }
}

/// The control for a scalar, a vector or one column.
fn control(ui: &mut Ui, param: &Param, vector: &mut [f64], label: egui::Id) {
    if param.color && vector.len() >= 3 {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = VECTOR_SPACING;
            ui.scope(|ui| {
                ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
                color_button(ui, vector).labelled_by(label);
            });
            for number in vector {
                ui.add(drag(param, number).max_decimals(2))
                    .labelled_by(label);
            }
        });
    } else if !param.choices.is_empty() {
        let chosen = param.choice(vector[0]).map_or("", |choice| &choice.label);
        let list = |ui: &mut Ui| {
            for choice in param.choices.iter() {
                ui.selectable_value(&mut vector[0], choice.value.into(), &*choice.label);
            }
        };
        ComboBox::from_id_salt("choice")
            .selected_text(chosen)
            .truncate()
            .show_ui(ui, list)
            .response
            .labelled_by(label);
    } else if let Some((min, max)) = param.range.filter(|_| !param.ty.is_padded()) {
        ui.spacing_mut().slider_width = ui.available_width() - number_width(ui, param, min, max);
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
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = VECTOR_SPACING;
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

/// The room that the longest number of a range needs beside its slider.
fn number_width(ui: &Ui, param: &Param, min: f64, max: f64) -> f32 {
    let is_float = param.ty.scalar == Scalar::Float;
    let places = if is_float { decimals(param) } else { 0 };
    let length = |end: f64| format!("{end:.places$}").len();
    let length = length(min).max(length(max)).max(NUMBER_LENGTH);
    let font = ui.style().drag_value_text_style.resolve(ui.style());
    let digit = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
    let spacing = ui.spacing();
    let width = length as f32 * digit + 2.0 * spacing.button_padding.x + spacing.item_spacing.x;
    width.min(ui.available_width() * 0.75)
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

/// A colour that is brighter than white keeps its intensity, which is its greatest component:
/// the picker chooses only its hue and saturation.
fn color_button(ui: &mut Ui, color: &mut [f64]) -> egui::Response {
    let (rgb, alpha) = color.split_at_mut(3);
    let intensity = rgb.iter().copied().fold(1.0, f64::max);
    let to_byte = |part: f64| (part * 255.0).round() as u8;
    let old_rgb = [0, 1, 2].map(|index| to_byte(rgb[index] / intensity));
    let mut new_rgb = old_rgb;

    // egui's byte pickers take gamma-encoded colour, as effects do; its float ones, linear light.
    let response = if let [alpha] = alpha {
        let [red, green, blue] = old_rgb;
        let mut bytes = [red, green, blue, to_byte(*alpha)];
        let response = ui.color_edit_button_srgba_unmultiplied(&mut bytes);
        new_rgb.copy_from_slice(&bytes[..3]);
        if response.changed() && bytes[3] != to_byte(*alpha) {
            *alpha = f64::from(bytes[3]) / 255.0;
        }
        response
    } else {
        ui.color_edit_button_srgb(&mut new_rgb)
    };

    let full = if intensity > 1.0 {
        new_rgb.into_iter().fold(0, u8::max)
    } else {
        u8::MAX
    };
    if response.changed() && new_rgb != old_rgb && full > 0 {
        for (part, byte) in rgb.iter_mut().zip(new_rgb) {
            *part = f64::from(byte) / f64::from(full) * intensity;
        }
    }
    response
}
