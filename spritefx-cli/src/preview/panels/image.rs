//! The side panel's section for what the effects are drawn on.

use super::{LABEL_WIDTH, row};
use crate::atlas::{Atlas, Cut};
use crate::images::Fallback;
use crate::preview::Preview;
use crate::preview::document::{Shown, Slot, moved_inside};
use crate::preview::picture::Resolution;
use crate::slots;
use eframe::egui::{Button, ComboBox, DragValue, Id, Ui, WidgetInfo};
use spritefx::{Filter, Wrap};

const HEIGHTS: [u32; 4] = [180, 360, 720, 1080];

impl Preview {
    pub(super) fn image(&mut self, ui: &mut Ui) {
        let is_sprite = self.picture.view.is_sprite;
        let built = self.document.built();
        let effect = built.as_ref().map(|built| &built.compiled.effect);
        let fallback = |index| match &built {
            Some(built) => built.fallback(index),
            None if index == 0 => Fallback::BuiltIn(spritefx_effects::WIZARD_PNG),
            None => Fallback::Unbound,
        };
        for index in 0..slots::CHANNELS {
            let slot = Slot::Channel(index);
            let is_read = effect.is_some_and(|effect| slots::is_read(effect, index));
            if index == 0 && is_sprite {
                self.slot(ui, ("Sprite", LABEL_WIDTH), slot, fallback(index));
                self.cut(ui);
            } else if index == 0 || is_read || self.document.setup.images.contains_key(&slot) {
                let label = format!("Channel {index}");
                self.slot(ui, (&label, LABEL_WIDTH), slot, fallback(index));
            }
        }
        let backdrop = effect.and_then(|effect| effect.backdrop_slot());
        if is_sprite || backdrop.is_some() {
            let fallback = built
                .as_ref()
                .map_or(Fallback::Unbound, |it| it.backdrop_fallback());
            self.slot(ui, ("Backdrop", LABEL_WIDTH), Slot::Backdrop, fallback);
        }
        if !is_sprite {
            row(ui, "Size", LABEL_WIDTH, |ui, label| {
                self.resolution(ui, label)
            });
        }
        self.sampling(ui);
    }

    fn cut(&mut self, ui: &mut Ui) {
        let document = &mut self.document;
        let shown = document.shown.as_ref();
        if let Some(atlas) = shown.and_then(|shown| shown.images.atlas.as_ref()) {
            row(ui, "Show", LABEL_WIDTH, |ui, label| {
                self.clock.is_playing |= frames(ui, label, atlas, &mut document.setup.cut);
            });
        } else if let Some(size) = shown.and_then(Shown::sprite_size) {
            let whole = [0, 0, size[0], size[1]];
            let old = match document.cut() {
                Cut::Rect(rect) => rect,
                _ => whole,
            };
            row(ui, "Region", LABEL_WIDTH, |ui, _| {
                let mut new = region(ui, old, size);
                if ui.add_enabled(old != whole, Button::new("All")).clicked() {
                    new = whole;
                }
                if new != old {
                    document.setup.cut = if new == whole {
                        Cut::Whole
                    } else {
                        Cut::Rect(new)
                    };
                }
            });
        }
    }

    fn resolution(&mut self, ui: &mut Ui, label: Id) {
        let view = &mut self.picture.view;
        let name = |resolution| match resolution {
            Resolution::Window => "Fit the window".into(),
            Resolution::Image => "The image's own".into(),
            Resolution::Height(height) => format!("{height} high"),
        };
        let list = ComboBox::from_id_salt("resolution").selected_text(name(view.resolution));
        let list = list.show_ui(ui, |ui| {
            let choices = [Resolution::Window, Resolution::Image].into_iter();
            for choice in choices.chain(HEIGHTS.map(Resolution::Height)) {
                let item = ui.selectable_value(&mut view.resolution, choice, name(choice));
                if item.clicked() {
                    view.fit();
                }
            }
        });
        list.response.labelled_by(label);
        let [width, height] = self.clock.frame.size;
        ui.weak(format!("{width}\u{d7}{height}"));
    }

    fn sampling(&mut self, ui: &mut Ui) {
        let view = &mut self.picture.view;
        row(ui, "Filter", LABEL_WIDTH, |ui, _| {
            for (filter, name) in [
                (Filter::Nearest, "Nearest"),
                (Filter::Linear, "Linear"),
                (Filter::Mipmap, "Mipmap"),
            ] {
                ui.selectable_value(&mut view.filter, filter, name);
            }
        });
        ui.horizontal(|ui| {
            ui.add_space(LABEL_WIDTH + ui.spacing().item_spacing.x);
            if view.is_sprite {
                let hint = "Keep the effect on the grid of the art's texels";
                ui.checkbox(&mut view.snaps, "Snap").on_hover_text(hint);
            }
            let mut repeats = view.wrap == Wrap::Repeat;
            let hint = "Tile the images beyond their edges; a sprite's own frame never is";
            ui.checkbox(&mut repeats, "Repeat").on_hover_text(hint);
            view.wrap = if repeats { Wrap::Repeat } else { Wrap::Clamp };
            let hint = "A drag sets iMouse. To pan, hold Shift or use another button";
            ui.checkbox(&mut view.drags_mouse, "iMouse")
                .on_hover_text(hint);
        });
    }
}

/// The list of a sheet's animations and frames. Returns whether an animation was picked.
fn frames(ui: &mut Ui, label: Id, atlas: &Atlas, cut: &mut Cut) -> bool {
    let name = |cut: &Cut| match cut {
        Cut::Frame(name) | Cut::Tag(name) => name.clone(),
        _ => "All frames in turn".into(),
    };
    let old = cut.clone();
    let list = ComboBox::from_id_salt("frames")
        .width(ui.available_width())
        .height(320.0)
        .truncate()
        .selected_text(name(cut));
    let list = list.show_ui(ui, |ui| {
        let mut item = |ui: &mut Ui, choice: Cut| {
            let text = name(&choice);
            ui.selectable_value(cut, choice, text);
        };
        ui.weak("Animations");
        for tag in atlas.file.animation_names() {
            item(ui, Cut::Tag(tag.into()));
        }
        item(ui, Cut::AllFrames);
        ui.weak("Frames");
        for frame in atlas.file.frame_names() {
            item(ui, Cut::Frame(frame.into()));
        }
    });
    list.response.labelled_by(label);
    *cut != old && !matches!(cut, Cut::Frame(_))
}

/// A region stops at the image's edge when it is moved, and is pushed back by it when it grows.
fn region(ui: &mut Ui, mut rect: [u32; 4], size: [u32; 2]) -> [u32; 4] {
    ui.spacing_mut().item_spacing.x = 3.0;
    let fields = [
        ("x ", "Left"),
        ("y ", "Top"),
        ("w ", "Width"),
        ("h ", "Height"),
    ];
    for (number, (prefix, name)) in rect.iter_mut().zip(fields) {
        let field = ui.add(DragValue::new(number).speed(0.25).prefix(prefix));
        let field = field.on_hover_text("In pixels. Make it smaller than the image to move it");
        let value = f64::from(*number);
        field.widget_info(|| WidgetInfo {
            label: Some(name.into()),
            ..WidgetInfo::drag_value(true, value)
        });
    }
    moved_inside(rect, size)
}
