//! The row for a texture: its picture and its file, which a click changes.

use super::{icon_button, row};
use crate::images::Fallback;
use crate::preview::Preview;
use crate::preview::chooser::Purpose;
use crate::preview::document::{Shown, Slot};
use crate::preview::picture::{Background, WHOLE_TEXTURE, paint_background};
use eframe::egui::{self, Align, Button, Layout, RichText, TextureHandle, Ui, Vec2};
use image::RgbaImage;
use std::collections::HashMap;
use std::path::Path;

/// The longer side of a thumbnail, in texels.
const THUMBNAIL_SIDE: u32 = 96;

/// Small copies of the images that are in use.
#[derive(Default)]
pub struct Thumbnails {
    version: Option<u64>,
    by_slot: HashMap<Slot, TextureHandle>,
}

impl Thumbnails {
    fn get(&mut self, ui: &Ui, shown: &Shown, slot: &Slot) -> Option<&TextureHandle> {
        if self.version.replace(shown.version) != Some(shown.version) {
            let images = shown.built.slots().zip(&shown.images.by_slot);
            let images = images.chain([(Slot::Backdrop, &shown.images.backdrop)]);
            let small = |(slot, image): (Slot, &Option<std::sync::Arc<RgbaImage>>)| {
                let image = thumbnail(image.as_ref()?);
                let options = egui::TextureOptions::LINEAR;
                Some((slot, ui.ctx().load_texture("thumbnail", image, options)))
            };
            self.by_slot = images.filter_map(small).collect();
        }
        self.by_slot.get(slot)
    }
}

fn thumbnail(image: &RgbaImage) -> egui::ColorImage {
    let longer = image.width().max(image.height());
    let size = [image.width(), image.height()].map(|side| (side * THUMBNAIL_SIDE / longer).max(1));
    let small = RgbaImage::from_fn(size[0], size[1], |x, y| {
        *image.get_pixel(x * image.width() / size[0], y * image.height() / size[1])
    });
    egui::ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &small)
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into()
}

/// It fills the room that is left.
fn file_button(ui: &mut Ui, label: &str, text: RichText, file: Option<&Path>) -> egui::Response {
    let button = Button::new((text, egui::Atom::grow())).truncate();
    let button = ui.add_sized(ui.available_size(), button);
    let name = format!("Choose {label}");
    button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
    button.on_hover_text(match file {
        Some(path) => format!("{}\nIt reloads when it is saved.", path.display()),
        None => "Click to choose a file".into(),
    })
}

impl Preview {
    pub(super) fn slot(&mut self, ui: &mut Ui, label: (&str, f32), slot: Slot, fallback: Fallback) {
        let (label, label_width) = label;
        let setup = &self.document.setup;
        let atlas = setup.atlas.as_ref().filter(|_| slot == Slot::SPRITE);
        let chosen = atlas.or(setup.images.get(&slot)).cloned();
        let (text, file) = match (chosen.clone(), fallback) {
            (Some(path), _) | (_, Fallback::File(path)) => (file_name(&path).into(), Some(path)),
            (_, Fallback::BuiltIn(_)) => (RichText::new("built in").italics(), None),
            (_, Fallback::Missing) => {
                let color = ui.visuals().warn_fg_color;
                (RichText::new("choose an image").color(color), None)
            }
            _ => (RichText::new("none").italics(), None),
        };
        row(ui, label, label_width, |ui, _| {
            self.thumbnail(ui, &slot);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let clear = format!("Clear {label}");
                if icon_button(ui, chosen.is_some(), "\u{1f5d9}", &clear).clicked() {
                    self.document.setup.clear(&slot);
                }
                if file_button(ui, label, text, file.as_deref()).clicked() {
                    self.choose(Purpose::Image(slot.clone(), label.into()), file.as_deref());
                }
            });
        });
    }

    fn thumbnail(&mut self, ui: &mut Ui, slot: &Slot) {
        let side = Vec2::splat(ui.spacing().interact_size.y);
        let (rect, response) = ui.allocate_exact_size(side, egui::Sense::hover());
        paint_background(ui, rect, Background::CHOICES[0].1, side.x / 4.0);
        let shown = self.document.shown.as_ref();
        if let Some(texture) = shown.and_then(|shown| self.thumbnails.get(ui, shown, slot)) {
            let size = texture.resolution_vec2() / THUMBNAIL_SIDE as f32 * side;
            let size = size.max(side / 4.0);
            let place = egui::Rect::from_center_size(rect.center(), size);
            ui.painter()
                .image(texture.id(), place, WHOLE_TEXTURE, egui::Color32::WHITE);
            response.on_hover_ui(|ui| _ = ui.image(texture));
        }
    }
}
