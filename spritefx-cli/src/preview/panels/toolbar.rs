//! The bar above the picture: undo, and ways to look.

use crate::preview::Preview;
use crate::preview::picture::{Background, Comparison, paint_background};
use eframe::egui::{self, Button, Color32, Sense, Ui};

const SWATCH_CHECK: f32 = 6.0;
/// What the colour picker starts from.
const FIRST_COLOR: Color32 = Color32::from_rgb(74, 110, 72);

impl Preview {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            self.undo_buttons(ui);
            ui.separator();
            self.surface_choice(ui);
            ui.separator();
            for (comparison, name, hint) in [
                (Comparison::Before, "Before", "The image with no effect (B)"),
                (Comparison::Split, "Split", "Both, with a line to drag (S)"),
                (Comparison::After, "After", "The image with its effects"),
            ] {
                ui.selectable_value(&mut self.picture.view.comparison, comparison, name)
                    .on_hover_text(hint);
            }
            ui.separator();
            self.background_choice(ui);
        });
        ui.add_space(1.0);
    }

    fn undo_buttons(&mut self, ui: &mut Ui) {
        let document = &mut self.document;
        let mut button = |name, is_enabled, shortcut| {
            let hint = ui.ctx().format_shortcut(shortcut);
            let button = ui.add_enabled(is_enabled, Button::new(name));
            button.on_hover_text(hint).clicked()
        };
        if button("Undo", document.history.can_undo(), &Self::UNDO) {
            document.history.undo(&mut document.setup);
        }
        if button("Redo", document.history.can_redo(), &Self::REDO[0]) {
            document.history.redo(&mut document.setup);
        }
    }

    fn surface_choice(&mut self, ui: &mut Ui) {
        let view = &mut self.picture.view;
        let shown = self.document.shown.as_ref();
        let obstacle = shown.and_then(|shown| shown.built.compiled.effect.sprite.as_ref().err());
        let sprite = Button::selectable(view.is_sprite, "On a sprite");
        let sprite = ui.add_enabled(obstacle.is_none(), sprite);
        let sprite = sprite.on_disabled_hover_text(obstacle.map_or("", |why| why));
        let full_screen = ui.selectable_label(!view.is_sprite, "Full screen");
        if sprite.clicked() || full_screen.clicked() {
            view.set_sprite(sprite.clicked());
        }
    }

    fn background_choice(&mut self, ui: &mut Ui) {
        let chosen = &mut self.picture.view.background;
        let label = ui.label("Background").id;
        ui.spacing_mut().item_spacing.x = 5.0;
        for (name, background) in Background::CHOICES {
            let size = egui::Vec2::splat(ui.spacing().interact_size.y);
            let (rect, response) = ui.allocate_exact_size(size, Sense::click());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
            paint_background(ui, rect, background, SWATCH_CHECK);
            let stroke = match *chosen == background {
                true => egui::Stroke::new(2.0, ui.visuals().selection.stroke.color),
                false => ui.visuals().widgets.noninteractive.bg_stroke,
            };
            ui.painter()
                .rect_stroke(rect, 1.0, stroke, egui::StrokeKind::Outside);
            if response.on_hover_text(name).clicked() {
                *chosen = background;
            }
        }
        // The picker keeps its colour while another background is in use.
        let id = ui.scope_id().with("background");
        let color = ui.data(|data| data.get_temp(id)).unwrap_or(FIRST_COLOR);
        let mut rgb = [color.r(), color.g(), color.b()];
        let picker = ui.color_edit_button_srgb(&mut rgb).labelled_by(label);
        if picker.clicked() || picker.changed() {
            let color = Color32::from_rgb(rgb[0], rgb[1], rgb[2]);
            ui.data_mut(|data| data.insert_temp(id, color));
            *chosen = Background::Plain(color);
        }
    }
}
