//! One effect, drawn to a texture that egui can show.

use crate::preview::document::Shown;
use crate::scene::{Placement, Scene, Surface};
use anyhow::{Result, anyhow};
use eframe::egui;
use spritefx::headless::Canvas;
use spritefx::{Context, Effect, Filter, Frame, TextureOptions, Values, Wrap};
use std::sync::Arc;

pub type Renderer = Arc<egui::mutex::RwLock<eframe::egui_wgpu::Renderer>>;

/// What a scene is built from. A change builds it again.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    /// That of the [`Shown`].
    pub version: u64,
    pub surface: Surface,
    pub filter: Filter,
    pub wrap: Wrap,
}

/// What changes from one picture of a scene to the next.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub frame: Frame,
    pub values: Values,
    pub placement: Placement,
    /// How egui reads the canvas.
    pub sampling: wgpu::FilterMode,
}

pub struct Output {
    context: Context,
    renderer: Renderer,
    scene: Option<(Recipe, Result<Scene, String>)>,
    pub canvas: Option<(Canvas, egui::TextureId)>,
    /// What the canvas shows. An effect with feedback must not run again while nothing changes.
    drawn: Option<Shot>,
}

impl Output {
    pub fn new(context: Context, renderer: Renderer) -> Self {
        Self {
            context,
            renderer,
            scene: None,
            canvas: None,
            drawn: None,
        }
    }

    pub fn scene(&mut self, recipe: &Recipe, effect: &Effect, shown: &Shown) -> Result<&mut Scene> {
        self.scene.take_if(|(old, _)| old != recipe);
        let (_, scene) = self.scene.get_or_insert_with(|| {
            let options = TextureOptions {
                filter: recipe.filter,
                wrap: recipe.wrap,
                ..Default::default()
            };
            let images = &shown.images;
            let scene = Scene::new(&self.context, effect, images, options, &recipe.surface);
            self.drawn = None;
            (recipe.clone(), scene.map_err(|error| format!("{error:#}")))
        });
        scene.as_mut().map_err(|message| anyhow!("{message}"))
    }

    /// Draws the scene that [`Self::scene`] last gave.
    pub fn draw(&mut self, shot: Shot) -> Result<()> {
        let Some((_, Ok(scene))) = &mut self.scene else {
            return Ok(());
        };
        if self.drawn.as_ref() == Some(&shot) {
            return Ok(());
        }
        let mut renderer = self.renderer.write();
        let old = self.drawn.as_ref().map(|it| (it.frame.size, it.sampling));
        let fresh = match &self.canvas {
            Some(_) if old == Some((shot.frame.size, shot.sampling)) => None,
            _ => Some(Canvas::new(&self.context, shot.frame.size)?),
        };
        let kept = self.canvas.as_ref().map(|(canvas, _)| canvas);
        let canvas = fresh.as_ref().or(kept).expect("one was kept or made");
        let mut encoder = canvas.encoder();
        scene.prepare(&mut encoder, &shot.frame, &shot.values, shot.placement)?;
        scene.draw(canvas, &mut encoder);
        self.context.queue().submit([encoder.finish()]);

        // The old canvas goes only now, so that an error leaves the last good picture.
        if let Some(canvas) = fresh {
            let view = canvas.texture().create_view(&Default::default());
            let id = renderer.register_native_texture(self.context.device(), &view, shot.sampling);
            if let Some((_, old)) = self.canvas.replace((canvas, id)) {
                renderer.free_texture(&old);
            }
        }
        self.drawn = Some(shot);
        Ok(())
    }
}
