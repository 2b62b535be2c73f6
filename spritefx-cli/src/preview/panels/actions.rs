//! The foot of the side panel: saving and copying, and how the last request went.

use super::icon_button;
use crate::preview::Preview;
use crate::preview::chooser::Purpose;
use anyhow::Result;
use eframe::egui::{self, Ui};
use std::path::PathBuf;

/// A longer message scrolls, so that it leaves room for the controls.
const MAX_STATUS_HEIGHT: f32 = 64.0;

impl Preview {
    pub(super) fn actions(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Copy as Rust").clicked() {
                self.copy(ui, self.document.as_rust(), "the values as Rust");
            }
            let hint = "The command that opens these effects, values and images again";
            if ui.button("Copy command").on_hover_text(hint).clicked() {
                self.copy(ui, self.document.as_command(), "the command");
            }
            let hint = "Make these values the defaults in the shader's file";
            if ui.button("Write defaults").on_hover_text(hint).clicked() {
                let outcome = self.document.write_defaults();
                self.report(outcome);
            }
        });
        ui.horizontal(|ui| self.preset(ui));
        let area = egui::ScrollArea::vertical().id_salt("status");
        let area = area.min_scrolled_height(MAX_STATUS_HEIGHT);
        area.max_height(MAX_STATUS_HEIGHT)
            .show(ui, |ui| match &self.status {
                Ok(message) => ui.label(message),
                Err(message) => ui.colored_label(ui.visuals().error_fg_color, message),
            });
    }

    fn copy(&mut self, ui: &Ui, text: Result<String>, what: &str) {
        let copied = text.map(|text| ui.ctx().copy_text(text));
        self.report(copied.map(|()| format!("Copied {what}.")));
    }

    fn preset(&mut self, ui: &mut Ui) {
        let path = self.preset_path();
        if ui.button("Save preset").clicked() {
            self.report(self.document.save_preset(&path));
        }
        if ui.button("Load preset").clicked() {
            let outcome = self.document.load_preset(&path);
            self.report(outcome);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if icon_button(ui, true, "\u{2026}", "Browse for a preset").clicked() {
                self.choose(Purpose::Preset, Some(&path));
            }
            let mut text = path.display().to_string();
            let field = ui.add(egui::TextEdit::singleline(&mut text).desired_width(f32::INFINITY));
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Preset"));
            if field.on_hover_text(&text).changed() {
                self.preset = Some(text.into());
            }
        });
    }

    /// Until the user names a preset, it is named after the stack, beside its last file.
    fn preset_path(&self) -> PathBuf {
        self.preset.clone().unwrap_or_else(|| {
            let setup = &self.document.setup;
            let name = format!("{}.preset.json", setup.title());
            let last = setup.stages.iter().rfind(|stage| stage.file.is_file());
            last.map_or(name.clone().into(), |stage| stage.file.with_file_name(name))
        })
    }
}
