//! What egui paints under and over the picture.

use super::view::Background;
use eframe::egui::{self, Align2, Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
/// The reads along each side of a pixel of a picture that is shrunk.
const MAX_TAPS: f32 = 4.0;
/// How wide the split is to the pointer.
const SPLIT_GRIP: f32 = 14.0;

/// `check` is the side of a square.
pub fn background(ui: &Ui, rect: Rect, background: Background, check: f32) {
    let painter = ui.painter_at(rect);
    let (Background::Checks(ground, _) | Background::Plain(ground)) = background;
    painter.rect_filled(rect, 0.0, ground);
    if let Background::Checks(_, color) = background {
        let mut mesh = egui::Mesh::default();
        let counts = (rect.size() / check).ceil();
        for row in 0..counts.y as u32 {
            for column in ((row + 1) % 2..counts.x as u32).step_by(2) {
                let corner = rect.min + Vec2::new(column as f32, row as f32) * check;
                mesh.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(check)), color);
            }
        }
        painter.add(mesh);
    }
}

/// The line between before and after, which can be dragged. `split` is a part of the width.
pub fn divider(ui: &Ui, rect: Rect, split: &mut f32) {
    let x = rect.lerp_inside([*split, 0.0]).x;
    let grip = Rect::from_center_size(
        Pos2::new(x, rect.center().y),
        Vec2::new(SPLIT_GRIP, rect.height()),
    );
    let response = ui.interact(grip, ui.scope_id().with("divider"), Sense::drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, "Divider"));
    let response = response.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
    if let Some(pointer) = response.interact_pointer_pos() {
        *split = ((pointer.x - rect.left()) / rect.width()).clamp(0.02, 0.98);
    }
    // Light on dark shows on any picture.
    for stroke in [(3.0, Color32::BLACK), (1.0, Color32::WHITE)] {
        ui.painter().vline(x, rect.y_range(), Stroke::from(stroke));
    }
    ui.painter()
        .circle(grip.center(), 6.0, Color32::WHITE, (1.0, Color32::BLACK));
}

/// A word in a bottom corner of `rect`.
pub fn caption(ui: &Ui, rect: Rect, corner: Align2, text: &str) {
    let painter = ui.painter();
    let font = egui::TextStyle::Body.resolve(ui.style());
    let galley = painter.layout_no_wrap(text.into(), font, Color32::WHITE);
    let place = corner.align_size_within_rect(galley.size(), rect.shrink(12.0));
    painter.rect_filled(place.expand(4.0), 4.0, Color32::from_black_alpha(170));
    painter.galley(place.min, galley, Color32::WHITE);
}

/// Shows an opaque texture `zoom` times its size. One linear read covers only two texels, so a
/// small picture is the mean of several, or fine patterns such as scanlines would turn to bands.
pub fn shrunk(painter: &egui::Painter, texture: egui::TextureId, rect: Rect, zoom: f32) {
    let taps = (1.0 / zoom).ceil().min(MAX_TAPS) as u32;
    let pixel = Vec2::splat(1.0 / painter.pixels_per_point()) / rect.size();
    for tap in 0..taps * taps {
        let cell = Vec2::new((tap % taps) as f32, (tap / taps) as f32);
        let offset = (cell - Vec2::splat((taps - 1) as f32 / 2.0)) / taps as f32;
        let share = Color32::WHITE.gamma_multiply(1.0 / (tap + 1) as f32);
        painter.image(
            texture,
            rect,
            WHOLE_TEXTURE.translate(offset * pixel),
            share,
        );
    }
}
