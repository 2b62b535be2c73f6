//! The middle of the window: the picture over its background, and any error over that.

mod error;
mod output;
mod paint;
mod view;

pub use output::Renderer;
pub use paint::{WHOLE_TEXTURE, background as paint_background};
pub use view::{Background, Comparison, Resolution, View, ZOOMS};

use super::clock::Clock;
use super::document::{self, Document, Shown, Slot};
use crate::error::describe;
use crate::scene::{Placement, Scene, Surface};
use anyhow::{Result, bail};
use eframe::egui::{self, Align2, Color32, PointerButton, Rect, Response, Ui, Vec2};
use output::{Output, Recipe, Shot};
use spritefx::{Context, Effect, Values};
use std::path::PathBuf;
use view::{fitting_zoom, to_vec2};

const CHECK: f32 = 12.0;
/// The part of the window that a sprite's frame fills. The rest is for what its effect adds.
const SPRITE_SHARE: f32 = 0.7;
/// The scrolling that changes the zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 300.0;

pub struct Picture {
    pub view: View,
    /// The zoom that is in use.
    pub zoom: f32,
    pub after: Output,
    pub before: Output,
    /// Where the canvases are in the window.
    pub rect: Rect,
    plain: Option<Effect>,
    /// The image and the sheet that the view was last suited to.
    subject: Option<[Option<PathBuf>; 2]>,
}

impl Picture {
    pub fn new(context: Context, renderer: Renderer, view: View) -> Self {
        Self {
            view,
            zoom: 1.0,
            after: Output::new(context.clone(), renderer.clone()),
            before: Output::new(context, renderer),
            rect: Rect::ZERO,
            plain: None,
            subject: None,
        }
    }

    /// `values` are those of the document's shown effect.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        values: Option<Values>,
        clock: &mut Clock,
    ) {
        let (space, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        paint::background(ui, space, self.view.background, CHECK);
        let mut error = document.error();
        if let Some((shown, values)) = document.shown.as_ref().zip(values) {
            self.follow_subject(document, shown);
            self.navigate(ui, &response);
            let drawn = self.draw(&response, document, shown, values, clock);
            error = error.or(drawn.err().as_ref().map(describe));
        }
        self.paint(ui, space);
        if let Some(error) = error {
            error::show(ui, space, &error);
        }
    }

    fn follow_subject(&mut self, document: &Document, shown: &Shown) {
        let setup = &document.setup;
        let subject = Some([
            setup.images.get(&Slot::SPRITE).cloned(),
            setup.atlas.clone(),
        ]);
        if self.subject != subject && document.is_gathered() {
            self.subject = subject;
            self.view.adopt(shown.sprite_size(), &setup.cut);
        }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response) {
        let pixels_per_point = ui.pixels_per_point();
        let factor = ui.input(|input| {
            (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp() * input.zoom_delta()
        });
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let pivot = (pointer - response.rect.center()) * pixels_per_point;
            self.view.zoom_about(pivot, self.zoom, self.zoom * factor);
        }
        if response.dragged() && !self.is_mouse_held(response) {
            self.view.pan += response.drag_delta() * pixels_per_point;
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
    }

    /// Whether a drag is for `iMouse`.
    fn is_mouse_held(&self, response: &Response) -> bool {
        self.view.drags_mouse
            && response.dragged_by(PointerButton::Primary)
            && !response.ctx.input(|input| input.modifiers.shift)
    }

    fn draw(
        &mut self,
        response: &Response,
        document: &Document,
        shown: &Shown,
        values: Values,
        clock: &mut Clock,
    ) -> Result<()> {
        let effect = &shown.built.compiled.effect;
        if let (true, Err(why)) = (self.view.is_sprite, &effect.sprite) {
            bail!("the effect cannot be drawn on a sprite, so choose Full screen: {why}");
        }
        let recipe = Recipe {
            version: shown.version,
            surface: match self.view.is_sprite {
                true => Surface::Sprite {
                    cut: document.cut(),
                    snaps: self.view.snaps,
                },
                false => Surface::Fullscreen,
            },
            filter: self.view.filter,
            wrap: self.view.wrap,
        };
        let scene = self.after.scene(&recipe, effect, shown)?;
        if let (Scene::Fullscreen(pass), true) =
            (&mut *scene, std::mem::take(&mut clock.has_rewound))
        {
            pass.restart(0.0);
        }
        let sprite = scene.frame_size();
        let (size, rect) = self.lay_out(response, shown, sprite);
        clock.frame.size = [size.x as u32, size.y as u32];
        let pointer = response.interact_pointer_pos();
        match pointer.filter(|_| self.is_mouse_held(response)) {
            None => clock.frame.mouse.release(),
            Some(pointer) => {
                let position = (pointer - rect.min) / rect.size() * size;
                match response.drag_started() {
                    true => clock.frame.mouse.press(position),
                    false => clock.frame.mouse.move_to(position),
                }
            }
        }
        let shot = self.shot(clock, values);
        if self.view.comparison != Comparison::After {
            let plain = match &mut self.plain {
                Some(plain) => plain,
                empty => empty.insert(document::plain_effect()?),
            };
            self.before.scene(&recipe, plain, shown)?;
            let values = Values::new(plain);
            self.before.draw(Shot {
                values,
                ..shot.clone()
            })?;
        }
        self.after.draw(shot)?;
        self.rect = rect;
        Ok(())
    }

    /// Chooses the zoom. Gives the canvas's pixels, and its place in the window. A sprite moves
    /// within a canvas that fills the space; a full-screen picture is a canvas that moves.
    fn lay_out(
        &mut self,
        response: &Response,
        shown: &Shown,
        sprite: Option<[u32; 2]>,
    ) -> (Vec2, Rect) {
        let pixels_per_point = response.ctx.pixels_per_point();
        let room = (response.rect.size() * pixels_per_point).round();
        let room = room.max(Vec2::splat(1.0));
        if let Some(sprite) = sprite {
            let fitting = fitting_zoom(to_vec2(sprite), room * SPRITE_SHARE);
            self.zoom = self.view.zoom.unwrap_or(fitting);
            return (room, response.rect);
        }
        let size = self.view.fullscreen_size(shown, room);
        self.zoom = self.view.zoom.unwrap_or(fitting_zoom(size, room));
        let margin = ((room - size * self.zoom) / 2.0 + self.view.pan).floor();
        let corner = response.rect.min + margin / pixels_per_point;
        let rect = Rect::from_min_size(corner, size * self.zoom / pixels_per_point);
        (size, rect)
    }

    /// Whether the canvas has more pixels than its place in the window.
    fn is_shrunk(&self) -> bool {
        !self.view.is_sprite && self.zoom < 1.0
    }

    fn shot(&self, clock: &Clock, values: Values) -> Shot {
        let is_sprite = self.view.is_sprite;
        // Moving a full-screen picture must not draw it again.
        let scale = if is_sprite { self.zoom } else { 1.0 };
        let pan = if is_sprite { self.view.pan } else { Vec2::ZERO };
        Shot {
            frame: clock.frame,
            values,
            placement: Placement {
                sprite_scale: scale,
                backdrop_scale: scale,
                pan: pan.into(),
            },
            sampling: match self.is_shrunk() {
                true => wgpu::FilterMode::Linear,
                false => wgpu::FilterMode::Nearest,
            },
        }
    }

    fn paint(&mut self, ui: &Ui, space: Rect) {
        let comparison = self.view.comparison;
        let (left, right) = space.split_left_right_at_fraction(match comparison {
            Comparison::Before => 1.0,
            Comparison::Split => self.view.split,
            Comparison::After => 0.0,
        });
        for (output, part) in [(&self.before, left), (&self.after, right)] {
            if let Some((_, texture)) = output.canvas.as_ref().filter(|_| part.is_positive()) {
                let painter = ui.painter_at(part);
                if self.is_shrunk() {
                    paint::shrunk(&painter, *texture, self.rect, self.zoom);
                } else {
                    painter.image(*texture, self.rect, WHOLE_TEXTURE, Color32::WHITE);
                }
            }
        }
        if comparison != Comparison::After {
            paint::caption(ui, space, Align2::LEFT_BOTTOM, "Before");
        }
        if comparison == Comparison::Split {
            paint::caption(ui, space, Align2::RIGHT_BOTTOM, "After");
            paint::divider(ui, space, &mut self.view.split);
        }
    }
}
