//! The side panel and the transport bar.

use super::Preview;
use super::stage::ZOOMS;
use eframe::egui::{self, Button, CollapsingHeader, ComboBox, DragValue, Slider, Ui};
use spritefx::{Filter, Wrap};
use std::path::PathBuf;

impl Preview {
    pub(super) fn controls(&mut self, ui: &mut Ui) {
        egui::Panel::bottom("actions")
            .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 8)))
            .show(ui, |ui| self.actions(ui));
        ui.add_space(6.0);
        ui.heading(self.document.title());
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            CollapsingHeader::new("View")
                .default_open(true)
                .show(ui, |ui| {
                    egui::Grid::new("view").show(ui, |ui| self.view(ui))
                });
            ui.separator();
            match &mut self.document.loaded {
                Some(loaded) => drop(spritefx::inspect_values(ui, &mut loaded.values)),
                None => drop(ui.weak("The parameters appear once the shader compiles.")),
            }
        });
    }

    fn view(&mut self, ui: &mut Ui) {
        let view = &mut self.stage.view;
        let loaded = self.document.loaded.as_ref();
        ui.label("Draw");
        ui.horizontal(|ui| {
            let obstacle = loaded.and_then(|loaded| loaded.compiled.effect.sprite.as_ref().err());
            let sprite = ui.add_enabled(
                obstacle.is_none(),
                Button::selectable(view.is_sprite, "On a sprite"),
            );
            let sprite = sprite.on_disabled_hover_text(obstacle.map_or("", |why| why));
            if sprite.clicked()
                || ui
                    .selectable_label(!view.is_sprite, "Full screen")
                    .clicked()
            {
                view.is_sprite = sprite.clicked();
                self.stage.zoom = None;
            }
        });
        ui.end_row();

        ui.label("Image");
        ui.horizontal(|ui| {
            for (filter, name) in [
                (Filter::Nearest, "Nearest"),
                (Filter::Linear, "Linear"),
                (Filter::Mipmap, "Mipmap"),
            ] {
                ui.selectable_value(&mut view.filter, filter, name);
            }
            if view.is_sprite {
                ui.checkbox(&mut view.snaps, "Snap");
            }
            let mut repeats = view.wrap == Wrap::Repeat;
            if !view.is_sprite && ui.checkbox(&mut repeats, "Repeat").changed() {
                view.wrap = if repeats { Wrap::Repeat } else { Wrap::Clamp };
            }
        });
        ui.end_row();

        if let Some(image) = loaded
            .and_then(|loaded| loaded.images.by_slot[0].as_ref())
            .filter(|_| view.is_sprite)
        {
            let [mut x, mut y, mut width, mut height] =
                view.region.unwrap_or([0, 0, image.width(), image.height()]);
            let (right, bottom) = image.dimensions();
            ui.label("Region");
            ui.horizontal(|ui| {
                let mut field = |name: &str, value: &mut u32, least: u32, most: u32| {
                    ui.add(
                        DragValue::new(value)
                            .range(least..=most)
                            .speed(0.25)
                            .prefix(name),
                    )
                };
                field("x ", &mut x, 0, right - 1);
                field("y ", &mut y, 0, bottom - 1);
                field("w ", &mut width, 1, right - x);
                field("h ", &mut height, 1, bottom - y);
            });
            view.region = Some([x, y, width, height]).filter(|&rect| rect != [0, 0, right, bottom]);
            ui.end_row();
        }

        let label = ui.label("Zoom").id;
        let mut zoom = self.stage.shown_zoom;
        ui.horizontal(|ui| {
            let slider = Slider::new(&mut zoom, ZOOMS)
                .logarithmic(true)
                .max_decimals(2)
                .suffix("\u{d7}")
                .clamping(egui::SliderClamping::Edits);
            if ui.add(slider).labelled_by(label).changed() {
                self.stage.zoom = Some(zoom);
            }
            if ui
                .add_enabled(self.stage.zoom.is_some(), Button::new("Fit"))
                .clicked()
            {
                self.stage.zoom = None;
            }
        });
        ui.end_row();
    }

    fn actions(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let (true, Some(loaded)) =
                (ui.button("Copy as Rust").clicked(), &self.document.loaded)
            {
                ui.ctx().copy_text(spritefx_codegen::rust_expression(
                    &loaded.compiled.effect.name,
                    &loaded.values,
                ));
                self.report(Ok("Copied the values as Rust.".into()));
            }
            if ui
                .button("Write defaults")
                .on_hover_text("Make these values the @param defaults in the shader's file")
                .clicked()
            {
                let outcome = self.document.write_defaults();
                self.report(outcome);
            }
        });
        ui.horizontal(|ui| {
            let path = PathBuf::from(&self.preset_path);
            let outcome = match (
                ui.button("Save preset").clicked(),
                ui.button("Load preset").clicked(),
            ) {
                (true, _) => Some(self.document.save_preset(&path)),
                (_, true) => Some(self.document.load_preset(&path)),
                _ => None,
            };
            if let Some(outcome) = outcome {
                self.report(outcome);
            }
            let label = ui.label("File").id;
            ui.add(egui::TextEdit::singleline(&mut self.preset_path).desired_width(f32::INFINITY))
                .labelled_by(label);
        });
        match &self.status {
            Ok(message) => ui.label(message),
            Err(message) => ui.colored_label(ui.visuals().error_fg_color, message),
        };
    }

    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let clock = &mut self.clock;
            if ui
                .add(
                    Button::new(if clock.is_playing { "Pause" } else { "Play" })
                        .min_size([52.0, 0.0].into()),
                )
                .on_hover_text("Space")
                .clicked()
            {
                clock.is_playing ^= true;
            }
            if ui.button("Restart").clicked() {
                clock.seek(0.0);
                clock.length = super::Clock::default().length;
            }
            let label = ui.label("Time").id;
            let mut time = clock.frame.time;
            ui.spacing_mut().slider_width = (ui.available_width() - 250.0).max(60.0);
            let slider = Slider::new(&mut time, 0.0..=clock.length)
                .fixed_decimals(2)
                .suffix(" s")
                .clamping(egui::SliderClamping::Edits);
            if ui.add(slider).labelled_by(label).changed() {
                clock.seek(time);
                clock.is_playing = false;
            }
            self.sweep_choice(ui);
        });
        ui.add_space(2.0);
    }

    fn sweep_choice(&mut self, ui: &mut Ui) {
        let params = self
            .document
            .loaded
            .as_ref()
            .map_or(&[][..], |loaded| loaded.values.params());
        let label = ui
            .label("Sweep")
            .on_hover_text("Swing one parameter across its range as time runs")
            .id;
        let list = ComboBox::from_id_salt("sweep")
            .width(120.0)
            .truncate()
            .selected_text(self.swept.as_deref().unwrap_or("nothing"))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.swept, None, "nothing");
                for param in params.iter().filter(|param| param.range.is_some()) {
                    self.clock.is_playing |= ui
                        .selectable_value(&mut self.swept, Some(param.path()), param.path())
                        .clicked();
                }
            });
        list.response.labelled_by(label);
    }
}
