//! The ways to draw a stack in a scene.

use super::art::second_channel;
use super::looks::{self, Run};
use super::packed::Packer;
use super::scene::Scene;
use super::stage::Stage;
use crate::rig::{PLAIN, Picture};
use spritefx::compiler::Options;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Blend, Context, Filter, Frame, FullscreenPass, Region, SpriteBatch, Target, Texture,
};

pub use super::looks::Result;

const TIME: f64 = 0.7;
/// Every blend shows on it.
const BACKGROUND: wgpu::Color = wgpu::Color {
    r: 0.4,
    g: 0.4,
    b: 0.6,
    a: 1.0,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// Sprites of a texture that holds only the art.
    LooseSprites,
    AtlasSprites,
    Packed(Packer),
    Fullscreen,
}

#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub surface: Surface,
    /// Whether the optimiser runs, and the baked parameters are baked.
    pub is_optimized: bool,
    /// Whether each stage is an effect of its own, which reads the picture of the one before.
    pub is_stage_by_stage: bool,
    /// Whether each sprite has a batch of its own, with only the stages that are on for it.
    pub is_one_by_one: bool,
}

impl From<Surface> for Route {
    /// As a game draws.
    fn from(surface: Surface) -> Self {
        Self {
            surface,
            is_optimized: true,
            is_stage_by_stage: false,
            is_one_by_one: false,
        }
    }
}

/// A slight change to every sprite, in pixels.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    pub shift: [f32; 2],
    pub growth: f32,
}

/// One effect, ready to draw a scene. Its pipelines go when it does.
pub struct Painter<'a> {
    context: Context,
    scene: &'a Scene,
    runs: Vec<Run>,
    input: Texture,
    /// The sprites' frame. A full-screen pass has none.
    region: Option<Region>,
    second_channel: Texture,
    blend: Blend,
    background: wgpu::Color,
}

impl Route {
    /// Draws all but the last effect of the route, and gives what draws that.
    pub fn painter<'a>(self, gpu: &Gpu, stages: &[Stage], scene: &'a Scene) -> Result<Painter<'a>> {
        let context = gpu.context(Target::from(PLAIN).with_samples(scene.samples));
        let mut input = match self.surface {
            Surface::AtlasSprites => scene.art.atlas(),
            Surface::Packed(packer) => packer.picture(&scene.art),
            _ => scene.art.picture(),
        }
        .texture(&context, scene.filter);
        let earlier = if self.is_stage_by_stage {
            stages.len() - 1
        } else {
            0
        };
        for stage in &stages[..earlier] {
            let alone = std::slice::from_ref(stage);
            let painter = Painter {
                // Unless the scene asks for alpha, a stage that makes its own picture is opaque.
                blend: match (stage.own_read, scene.blend) {
                    (None, Blend::Opaque) => Blend::Opaque,
                    _ => Blend::Replace,
                },
                background: wgpu::Color::TRANSPARENT,
                ..self.one_effect(&context, alone, scene, input)?
            };
            input = painter
                .draw(Nudge::default())?
                .texture(&context, Filter::Nearest);
        }
        self.one_effect(&context, &stages[earlier..], scene, input)
    }

    fn one_effect<'a>(
        self,
        context: &Context,
        stages: &[Stage],
        scene: &'a Scene,
        input: Texture,
    ) -> Result<Painter<'a>> {
        let options = Options {
            optimize: self.is_optimized,
            sprite: self.surface != Surface::Fullscreen,
            ..Options::default()
        };
        let sprites = scene.placings.len().max(1);
        let runs = if self.is_one_by_one {
            looks::one_by_one(stages, sprites, &options)?
        } else {
            vec![looks::together(stages, sprites, &options)?]
        };
        let [x, y] = scene.art.offset;
        let [width, height] = scene.art.size;
        let region = match self.surface {
            Surface::LooseSprites => Some(input.whole()),
            Surface::AtlasSprites => Some(input.region(x, y, width, height)?),
            Surface::Packed(packer) => Some(packer.region(&scene.art, &input)?),
            Surface::Fullscreen => None,
        };
        Ok(Painter {
            context: context.clone(),
            scene,
            runs,
            input,
            region,
            second_channel: second_channel().texture(context, Filter::Linear),
            blend: scene.blend,
            background: BACKGROUND,
        })
    }
}

impl Painter<'_> {
    pub fn draws_sprites(&self) -> bool {
        self.region.is_some()
    }

    /// Whether the compiler lets its sprites shrink.
    pub fn keeps_transparency(&self) -> bool {
        let shader = self.runs[0].effect.sprite.as_ref();
        shader.is_ok_and(|shader| shader.keeps_transparency)
    }

    pub fn draw(&self, nudge: Nudge) -> Result<Picture> {
        let frame = Frame {
            camera: self.scene.camera,
            ..Frame::at(self.scene.viewport, TIME)
        };
        let canvas = Canvas::new(&self.context, frame.size)?;
        let mut encoder = canvas.encoder();
        if let Some(region) = self.region {
            let mut sprites = self.scene.placings.iter().map(|placing| {
                let mut sprite = placing.sprite(region);
                for axis in 0..2 {
                    sprite.position[axis] += nudge.shift[axis];
                    sprite.size[axis] += nudge.growth;
                }
                sprite
            });
            let mut batches = Vec::new();
            for Run { effect, values } in &self.runs {
                let own: Vec<_> = sprites.by_ref().take(values.len()).zip(values).collect();
                let mut batch =
                    SpriteBatch::from_effect(&self.context, &self.input, effect.clone())?;
                batch.set_blend(self.blend);
                batch.set_texture_at(1, &self.second_channel)?;
                batch.prepare_values(&mut encoder, &frame, &own)?;
                batches.push(batch);
            }
            let mut pass = canvas.begin(&mut encoder, self.background);
            for batch in &batches {
                batch.render(&mut pass);
            }
        } else {
            let Run { effect, values } = &self.runs[0];
            let mut pass = FullscreenPass::from_effect(&self.context, effect.clone());
            pass.set_blend(self.blend);
            pass.set_texture_at(0, &self.input)?;
            pass.set_texture_at(1, &self.second_channel)?;
            pass.prepare_values(&mut encoder, &frame, &values[0])?;
            pass.render(&mut canvas.begin(&mut encoder, self.background));
        }
        Ok(Picture::read(&canvas, encoder))
    }
}
