//! The bars above and below the picture, and the side panel.

mod actions;
mod image;
mod slot;
mod stages;
mod toolbar;
mod transport;

pub use slot::Thumbnails;

use super::Preview;
use eframe::egui::{self, Button, CollapsingHeader, Panel, Response, Ui};

/// The side panel takes this part of a new window, within its limits.
const SIDE_SHARE: f32 = 0.42;
const SIDE_WIDTHS: (f32, f32) = (350.0, 460.0);
/// The room for the label of a row.
const LABEL_WIDTH: f32 = 62.0;

impl Preview {
    pub(super) fn panels(&mut self, ui: &mut Ui) {
        let width = ui.available_width();
        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui));
        Panel::bottom("transport").show(ui, |ui| self.transport(ui));
        Panel::right("controls")
            .default_size((width * SIDE_SHARE).clamp(SIDE_WIDTHS.0, SIDE_WIDTHS.1))
            .size_range(SIDE_WIDTHS.0..=(width / 2.0).max(SIDE_WIDTHS.0))
            .show(ui, |ui| {
                // In a child, a control that is too wide cannot make the panel grow.
                self.side(&mut ui.new_child(egui::UiBuilder::new()));
                ui.take_available_space();
            });
    }

    fn side(&mut self, ui: &mut Ui) {
        Panel::bottom("actions")
            .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
            .show(ui, |ui| self.actions(ui));
        ui.add_space(4.0);
        // A bar that is always there shows that there is more, and covers no control.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.show(ui, |ui| {
            CollapsingHeader::new(egui::RichText::new("Image").strong())
                .default_open(true)
                .show(ui, |ui| self.image(ui));
            ui.separator();
            self.stages(ui);
        });
    }
}

/// A label, and controls that are given its id.
fn row(ui: &mut Ui, label: &str, width: f32, controls: impl FnOnce(&mut Ui, egui::Id)) {
    ui.horizontal_top(|ui| {
        let label = ui.vertical(|ui| {
            ui.set_width(width);
            ui.add_space(ui.spacing().button_padding.y);
            ui.add(egui::Label::new(label).wrap()).id
        });
        ui.horizontal(|ui| controls(ui, label.inner));
    });
}

/// A button that shows a sign. Its name is for the tooltip and for screen readers.
fn icon_button(ui: &mut Ui, is_enabled: bool, icon: &str, name: &str) -> Response {
    let response = ui.add_enabled(is_enabled, Button::new(icon));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, is_enabled, name));
    response.on_hover_text(name)
}
