//! The middle of the window: the picture over a checkerboard, and any error over that.

use super::clock::Clock;
use super::document::{Document, Loaded};
use crate::scene::{Scale, Scene, Surface};
use crate::slots;
use anyhow::Result;
use eframe::egui::{self, Color32, Pos2, Rect, Vec2};
use spritefx::headless::Canvas;
use spritefx::{Context, Filter, Frame, TextureOptions, Values, Wrap};
use std::sync::Arc;

pub type Renderer = Arc<egui::mutex::RwLock<eframe::egui_wgpu::Renderer>>;

/// An image up to this size is taken for pixel art.
const MAX_PIXEL_ART: u32 = 256;
const CHECKER: f32 = 12.0;
pub const ZOOMS: std::ops::RangeInclusive<f32> = 0.25..=32.0;

/// What the user has chosen to see. A change builds the scene again.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub is_sprite: bool,
    pub region: Option<[u32; 4]>,
    pub snaps: bool,
    pub filter: Filter,
    pub wrap: Wrap,
}

pub struct Stage {
    pub view: View,
    /// Pixels for each texel, or for each pixel of a full-screen picture. `None` fits the window.
    pub zoom: Option<f32>,
    /// The zoom that is in use.
    pub shown_zoom: f32,
    context: Context,
    renderer: Renderer,
    scene: Option<(View, Result<Scene, String>)>,
    pub canvas: Option<(Canvas, egui::TextureId)>,
    /// What the canvas shows. An effect with feedback must not run again while nothing changes.
    drawn: Option<(Frame, Values, f32)>,
    checkerboard: Option<egui::TextureHandle>,
}

fn filter_for(document: &Document) -> Filter {
    let image = document
        .loaded
        .as_ref()
        .and_then(|loaded| loaded.images.by_slot[0].as_ref());
    let is_small = document.inputs.region.is_some()
        || image.is_none_or(|image| image.width().max(image.height()) <= MAX_PIXEL_ART);
    document.inputs.filter.map_or(
        if is_small {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        Into::into,
    )
}

impl Stage {
    /// An effect that reads channel 0 alone starts on a sprite; any other, full screen.
    pub fn new(context: Context, renderer: Renderer, document: &Document) -> Self {
        let suits_sprite = document.loaded.as_ref().is_none_or(|loaded| {
            let effect = &loaded.compiled.effect;
            effect.sprite.is_ok()
                && effect.textures[0].is_image
                && slots::is_read(effect, 0)
                && !slots::is_read(effect, 1)
        });
        let inputs = &document.inputs;
        let view = View {
            is_sprite: inputs.sprite || inputs.sprite_option().is_some() || suits_sprite,
            region: inputs.region,
            snaps: inputs.snap,
            filter: filter_for(document),
            wrap: inputs.wrap.into(),
        };
        Self {
            view,
            zoom: None,
            shown_zoom: 1.0,
            context,
            renderer,
            scene: None,
            canvas: None,
            drawn: None,
            checkerboard: None,
        }
    }

    pub fn invalidate(&mut self) {
        self.scene = None;
    }

    pub fn adopt_image(&mut self, document: &Document) {
        self.view.region = None;
        self.view.filter = filter_for(document);
        self.zoom = None;
        self.scene = None;
    }

    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, clock: &mut Clock) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        self.paint_checkerboard(ui, rect);
        let scroll =
            ui.input(|input| (input.smooth_scroll_delta.y / 300.0).exp() * input.zoom_delta());
        if response.hovered() && scroll != 1.0 {
            self.zoom = Some((self.shown_zoom * scroll).clamp(*ZOOMS.start(), *ZOOMS.end()));
        }
        let drawn = document
            .loaded
            .as_ref()
            .map(|loaded| self.draw(ui, &response, loaded, clock));
        if let Some((_, texture)) = &self.canvas {
            ui.painter().image(
                *texture,
                rect,
                Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        if let Some(error) = document.error.clone().or(drawn
            .and_then(Result::err)
            .map(|error| crate::error::describe(&error)))
        {
            show_error(ui, rect, &error);
        }
    }

    fn paint_checkerboard(&mut self, ui: &egui::Ui, rect: Rect) {
        let texture = self.checkerboard.get_or_insert_with(|| {
            ui.ctx().load_texture(
                "checkerboard",
                egui::ColorImage::from_gray([2, 2], &[72, 88, 88, 72]),
                egui::TextureOptions::NEAREST_REPEAT,
            )
        });
        ui.painter().image(
            texture.id(),
            rect,
            Rect::from_min_size(Pos2::ZERO, rect.size() / (2.0 * CHECKER)),
            Color32::WHITE,
        );
    }

    fn draw(
        &mut self,
        ui: &egui::Ui,
        response: &egui::Response,
        loaded: &Loaded,
        clock: &mut Clock,
    ) -> Result<()> {
        let View {
            is_sprite,
            region,
            snaps,
            filter,
            wrap,
        } = self.view;
        self.scene.take_if(|(view, _)| *view != self.view);
        let (_, scene) = self.scene.get_or_insert_with(|| {
            let surface = if is_sprite {
                Surface::Sprite {
                    rect: region,
                    snaps,
                }
            } else {
                Surface::Fullscreen
            };
            let scene = Scene::new(
                &self.context,
                &loaded.compiled.effect,
                &loaded.images,
                TextureOptions {
                    filter,
                    wrap,
                    ..Default::default()
                },
                surface,
            );
            self.drawn = None;
            (self.view, scene.map_err(|error| format!("{error:#}")))
        });
        let scene = scene
            .as_mut()
            .map_err(|message| anyhow::anyhow!("{message}"))?;

        let pixels = response.rect.size() * ui.pixels_per_point();
        let fitting = scene.frame_size().map_or(1.0, |[width, height]| {
            let zoom = 0.7 * (pixels.x / width as f32).min(pixels.y / height as f32);
            if zoom > 1.0 { zoom.floor() } else { zoom }
        });
        self.shown_zoom = self.zoom.unwrap_or(fitting);
        let size = (if is_sprite {
            pixels
        } else {
            pixels / self.shown_zoom
        })
        .round()
        .max(Vec2::splat(1.0));
        clock.frame.size = [size.x as u32, size.y as u32];
        follow_pointer(response, size, &mut clock.frame.mouse);
        if let (Scene::Fullscreen(pass), true) =
            (&mut *scene, std::mem::take(&mut clock.has_rewound))
        {
            pass.restart(0.0);
        }

        let wanted = Some((clock.frame, loaded.values.clone(), self.shown_zoom));
        if self.drawn == wanted {
            return Ok(());
        }
        let device = self.context.device();
        let mut renderer = self.renderer.write();
        let is_outdated = |(canvas, _): &mut (Canvas, _)| {
            [canvas.texture().width(), canvas.texture().height()] != clock.frame.size
        };
        if let Some((_, texture)) = self.canvas.take_if(is_outdated) {
            renderer.free_texture(&texture);
        }
        let (canvas, _) = match &mut self.canvas {
            Some(canvas) => canvas,
            empty => {
                let canvas = Canvas::new(&self.context, clock.frame.size)?;
                let texture = renderer.register_native_texture(
                    device,
                    &canvas.texture().create_view(&Default::default()),
                    wgpu::FilterMode::Nearest,
                );
                empty.insert((canvas, texture))
            }
        };
        let mut encoder = canvas.encoder();
        let scale = Scale {
            sprite: self.shown_zoom,
            backdrop: self.shown_zoom,
        };
        scene.prepare(&mut encoder, &clock.frame, &loaded.values, scale)?;
        scene.draw(canvas, &mut encoder);
        self.context.queue().submit([encoder.finish()]);
        self.drawn = wanted;
        Ok(())
    }
}

fn follow_pointer(response: &egui::Response, size: Vec2, mouse: &mut spritefx::Mouse) {
    let Some(pointer) = response.interact_pointer_pos() else {
        return mouse.release();
    };
    let position = (pointer - response.rect.min) / response.rect.size() * size;
    if response.drag_started() {
        mouse.press(position)
    } else {
        mouse.move_to(position)
    }
}

fn show_error(ui: &mut egui::Ui, rect: Rect, error: &str) {
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(46, 10, 14, 235))
        .inner_margin(10)
        .corner_radius(4);
    let mut overlay = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(10.0)));
    frame.show(&mut overlay, |ui| {
        let text = egui::RichText::new(error)
            .monospace()
            .color(Color32::from_rgb(255, 215, 210));
        egui::ScrollArea::both()
            .max_height(rect.height() / 2.0)
            .auto_shrink([false, true])
            .show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    });
}
