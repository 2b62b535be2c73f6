//! Draws one effect many times over, with one set of pipelines.

use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Dynamic, Filter, Region, SpriteBatch};

pub struct Easel {
    batch: SpriteBatch<Dynamic>,
    canvas: Canvas,
    frame: Region,
}

impl Easel {
    /// Takes the shot's effect, size, blend and textures.
    pub fn new(shot: &Shot, art: &Picture) -> Self {
        let atlas = art.texture(&shot.context, Filter::Linear);
        let effect = shot.compiled.effect.clone();
        let mut batch = SpriteBatch::from_effect(&shot.context, &atlas, effect).unwrap();
        batch.set_blend(shot.blend);
        for (slot, texture) in &shot.textures {
            batch.set_texture_at(*slot, texture).unwrap();
        }
        Self {
            batch,
            canvas: Canvas::new(&shot.context, shot.frame.size).unwrap(),
            frame: atlas.whole(),
        }
    }

    /// The art in the middle, with the shot's values and time.
    pub fn draw(&mut self, shot: &Shot, scale: f32) -> Picture {
        let sprites = [(shot.centered(self.frame).with_scale(scale), &shot.values)];
        let mut encoder = self.canvas.encoder();
        let prepared = self
            .batch
            .prepare_values(&mut encoder, &shot.frame, &sprites);
        prepared.unwrap();
        self.batch
            .render(&mut self.canvas.begin(&mut encoder, shot.clear));
        Picture::read(&self.canvas, encoder)
    }
}
