//! The bar below the picture: time, the sweep and the zoom.

use crate::preview::Preview;
use crate::preview::clock::Clock;
use crate::preview::picture::ZOOMS;
use crate::preview::swing::Swing;
use eframe::egui::{self, Button, ComboBox, DragValue, Slider, SliderClamping, Ui};

/// The room for all that follows the scrub bar.
const AFTER_SCRUB_BAR: f32 = 420.0;
const SWEEP_WIDTH: f32 = 130.0;

impl Preview {
    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            time(ui, &mut self.clock);
            self.sweep_choice(ui);
            ui.separator();
            self.zoom(ui);
        });
        ui.add_space(2.0);
    }

    fn sweep_choice(&mut self, ui: &mut Ui) {
        let Some(built) = self.document.built() else {
            return;
        };
        let swing = self.swing.as_ref();
        let swept = swing.and_then(|swing| built.param(swing.stage, &swing.name));
        let hint = "Swing one parameter across its range as time runs";
        let label = ui.label("Sweep").on_hover_text(hint).id;
        let choices = |ui: &mut Ui| {
            ui.selectable_value(&mut self.swing, None, "nothing");
            let params = built.compiled.effect.params.iter();
            for param in params.filter(|param| param.range.is_some()) {
                let swing = Swing {
                    stage: built.owner(param),
                    name: param.name.to_string(),
                };
                let choice = ui.selectable_value(&mut self.swing, Some(swing), param.path());
                self.clock.is_playing |= choice.clicked();
            }
        };
        let list = ComboBox::from_id_salt("sweep")
            .width(SWEEP_WIDTH)
            .truncate()
            .selected_text(swept.map_or("nothing".into(), |param| param.path()));
        let size = egui::vec2(SWEEP_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui(size, |ui| {
            list.show_ui(ui, choices).response.labelled_by(label);
        });
    }

    fn zoom(&mut self, ui: &mut Ui) {
        let picture = &mut self.picture;
        let hint = "Scroll over the picture to zoom, and drag it to pan";
        let label = ui.label("Zoom").on_hover_text(hint).id;
        let mut zoom = picture.zoom;
        let field = DragValue::new(&mut zoom)
            .range(ZOOMS)
            .clamp_existing_to_range(false)
            .speed(0.01 * picture.zoom)
            .max_decimals(2)
            .suffix("\u{d7}");
        if ui.add(field).labelled_by(label).changed() {
            picture
                .view
                .zoom_about(egui::Vec2::ZERO, picture.zoom, zoom);
        }
        let fit = ui.add_enabled(!picture.view.is_fitted(), Button::new("Fit"));
        if fit
            .on_hover_text("Fit the image to the window (F)")
            .clicked()
        {
            picture.view.fit();
        }
    }
}

fn time(ui: &mut Ui, clock: &mut Clock) {
    let play = Button::new(if clock.is_playing { "Pause" } else { "Play" });
    let play = ui.add(play.min_size([52.0, 0.0].into()));
    clock.is_playing ^= play.on_hover_text("Space").clicked();
    if ui.button("Restart").clicked() {
        clock.seek(0.0);
        clock.length = Clock::default().length;
    }
    let label = ui.label("Time").id;
    let mut time = clock.frame.time;
    let width = (ui.available_width() - AFTER_SCRUB_BAR).max(60.0);
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(&mut time, 0.0..=clock.length)
        .fixed_decimals(2)
        .suffix(" s")
        .clamping(SliderClamping::Edits);
    // The number grows as time runs, and must not push the controls after it about.
    let response = ui.scope(|ui| {
        ui.set_min_width(width + 76.0);
        ui.add(slider).labelled_by(label)
    });
    if response.inner.changed() {
        clock.seek(time);
        clock.is_playing = false;
    }
}
