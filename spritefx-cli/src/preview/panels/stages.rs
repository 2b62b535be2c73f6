//! The side panel's list of stages, each with its textures and parameters.

use super::icon_button;
use crate::preview::Preview;
use crate::preview::chooser::Purpose;
use crate::preview::document::{Built, Slot, Stage, StageId};
use crate::{files, slots};
use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, Label, RichText, Sense, Ui};

/// The part of a row that a texture's label takes, which is about that of a parameter's.
const LABEL_SHARE: f32 = 0.29;

/// A change to the list. It waits until the list has been shown.
enum Edit {
    Move { from: usize, to: usize },
    Remove(StageId),
}

/// The place in the list of the stage that is being dragged.
struct Dragged(usize);

impl Preview {
    pub(super) fn stages(&mut self, ui: &mut Ui) {
        egui::Sides::new().show(
            ui,
            |ui| {
                ui.strong("Effects")
                    .on_hover_text("They apply from the top down")
            },
            |ui| {
                let add = ui
                    .button("Add effect")
                    .on_hover_text("From the library or a file (A)");
                if add.clicked() {
                    self.choose(Purpose::Stage, None);
                }
            },
        );
        let built = self.document.built();
        let count = self.document.setup.stages.len();
        let mut edit = None;
        for index in 0..count {
            let id = self.document.setup.stages[index].id;
            let block = ui.push_id(id, |ui| {
                let state = CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id(), true);
                let stage = &mut self.document.setup.stages[index];
                state
                    .show_header(ui, |ui| header(ui, stage, index, count, &mut edit))
                    .body(|ui| self.stage_body(ui, built.as_deref(), index));
            });
            edit = edit.or(drop_target(ui, &block.response, index));
            if self.newest.take_if(|newest| *newest == id).is_some() {
                ui.scroll_to_rect(block.response.rect, Some(egui::Align::Min));
            }
        }
        if count == 0 {
            ui.weak("There are none yet. Add one, or drop a shader on the window.");
        }
        let setup = &mut self.document.setup;
        match edit {
            Some(Edit::Move { from, to }) if from < count => {
                let stage = setup.stages.remove(from);
                setup.stages.insert(to, stage);
            }
            Some(Edit::Remove(id)) => setup.remove_stage(id),
            _ => {}
        }
    }

    fn stage_body(&mut self, ui: &mut Ui, built: Option<&Built>, index: usize) {
        let stage = &self.document.setup.stages[index];
        let id = stage.id;
        let Some((built, mut values)) = built.zip(built.and_then(|it| it.stage_values(stage)))
        else {
            ui.weak("The parameters appear once the shader compiles.");
            return;
        };
        if stage.is_bypassed {
            ui.multiply_opacity(0.5);
        }
        let effect = &built.compiled.effect;
        let label_width = (ui.available_width() * LABEL_SHARE).floor();
        for (index, slot) in built.slots().enumerate() {
            let is_own = matches!(slot, Slot::Named(owner, _) if owner == id);
            if is_own && slots::is_read(effect, index) {
                let label = (&*effect.textures[index].label, label_width);
                self.slot(ui, label, slot, built.fallback(index));
            }
        }
        if let Some(swing) = &self.swing {
            swing.apply_to_stage(id, &mut values, self.clock.frame.time);
        }
        let old = values.clone();
        spritefx::inspect_values(ui, &mut values);
        for param in values.params() {
            if param.numbers(values.words()) != param.numbers(old.words()) {
                self.document.setup.stages[index].keep(param, values.words());
                // Taking hold of a swinging slider stops it.
                self.swing
                    .take_if(|it| it.stage == id && it.name == param.name);
            }
        }
    }
}

fn header(ui: &mut Ui, stage: &mut Stage, index: usize, count: usize, edit: &mut Option<Edit>) {
    let name = stage.name();
    let mut is_on = !stage.is_bypassed;
    let switch = ui.add(egui::Checkbox::without_text(&mut is_on));
    let apply = format!("Apply {name}");
    switch.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_on, &apply));
    switch.on_hover_text("Untick to see the picture without it");
    stage.is_bypassed = !is_on;

    let title = |ui: &mut Ui| {
        let text = RichText::new(&name);
        let text = if is_on {
            text.strong()
        } else {
            text.weak().strikethrough()
        };
        let label = Label::new(text).truncate().selectable(false);
        let label = ui.add(label.sense(Sense::drag()));
        label.dnd_set_drag_payload(Dragged(index));
        let source = match files::in_library(&stage.file) {
            Some(effect) => effect.summary().into(),
            None => stage.file.display().to_string(),
        };
        label.on_hover_text(format!("{source}\nDrag it to change the order."));
    };
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if icon_button(ui, true, "\u{1f5d9}", &format!("Remove {name}")).clicked() {
            *edit = Some(Edit::Remove(stage.id));
        }
        let later = Some(index + 1).filter(|&later| later < count);
        for (to, icon, way) in [
            (later, "\u{23f7}", "down"),
            (index.checked_sub(1), "\u{23f6}", "up"),
        ] {
            let button = icon_button(ui, to.is_some(), icon, &format!("Move {name} {way}"));
            if let Some(to) = to.filter(|_| button.clicked()) {
                *edit = Some(Edit::Move { from: index, to });
            }
        }
    };
    egui::Sides::new()
        .shrink_left()
        .truncate()
        .show(ui, title, buttons);
}

/// A stage that is dropped on another takes its place. A line shows where that is.
fn drop_target(ui: &Ui, block: &egui::Response, to: usize) -> Option<Edit> {
    let from = block.dnd_hover_payload::<Dragged>()?.0;
    let edge = match from.cmp(&to) {
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Less => block.rect.bottom(),
        std::cmp::Ordering::Greater => block.rect.top(),
    };
    let stroke = (2.0, ui.visuals().selection.stroke.color);
    ui.painter().hline(block.rect.x_range(), edge, stroke);
    block.dnd_release_payload::<Dragged>()?;
    Some(Edit::Move { from, to })
}
