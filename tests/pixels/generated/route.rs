//! The ways to draw a stack in a scene.

use super::art::second_channel;
use super::looks::{self, Run};
use super::packed::Packer;
use super::scene::{Nudge, Scene};
use super::sliced::Slicer;
use super::stage::Stage;
use crate::rig::{CLEAR, PLAIN, Picture};
use spritefx::compiler::Options;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Blend, Context, Dynamic, Effect, Filter, Frame, FullscreenPass, HiddenPixels, Region,
    SpriteBatch, Target, Texture,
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
    Sliced(Slicer),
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
    /// The atlases of other kinds that the batch has before the art's.
    pub other_atlases: u32,
    /// Whether each sprite's place, turn and scale are in its transform.
    pub is_transformed: bool,
    /// Whether the art is a companion, which the first stage reads in the place of its picture.
    pub is_companion: bool,
    pub hidden_pixels: HiddenPixels,
}

impl From<Surface> for Route {
    /// As a game draws.
    fn from(surface: Surface) -> Self {
        Self {
            surface,
            is_optimized: true,
            is_stage_by_stage: false,
            is_one_by_one: false,
            other_atlases: 0,
            is_transformed: false,
            is_companion: false,
            hidden_pixels: HiddenPixels::Automatic,
        }
    }
}

/// One effect, ready to draw a scene. Its pipelines go when it does.
pub struct Painter<'a> {
    context: Context,
    route: Route,
    scene: &'a Scene,
    runs: Vec<Run>,
    input: Texture,
    /// The input, unless that is its companion.
    atlas: Texture,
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
        let context = context.with_hidden_pixels(self.hidden_pixels);
        let mut input = match self.surface {
            Surface::AtlasSprites => scene.art.atlas(),
            Surface::Packed(packer) => packer.picture(&scene.art),
            Surface::Sliced(slicer) => slicer.picture(&scene.art),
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
        let mut stages = stages.to_vec();
        let mut atlas = input.clone();
        if self.is_companion {
            stages[0].reads_companion = true;
            atlas = Picture::from_fn(input.size(), |_, _| CLEAR).texture(context, scene.filter);
        }
        let stages = &stages;
        let sprites = scene.placings.len().max(1);
        let runs = if self.is_one_by_one {
            looks::one_by_one(stages, sprites, &options)?
        } else {
            vec![looks::together(stages, sprites, &options)?]
        };
        let [x, y] = scene.art.offset;
        let [width, height] = scene.art.size;
        let region = match self.surface {
            Surface::LooseSprites => Some(atlas.whole()),
            Surface::AtlasSprites => Some(atlas.region(x, y, width, height)?),
            Surface::Packed(packer) => Some(packer.region(&scene.art, &atlas)?),
            Surface::Sliced(slicer) => Some(slicer.region(&scene.art, &atlas)?),
            Surface::Fullscreen => None,
        };
        Ok(Painter {
            context: context.clone(),
            route: self,
            scene,
            runs,
            input,
            atlas,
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

    /// An empty batch with its atlases.
    fn batch(&self, effect: &Effect) -> Result<SpriteBatch<Dynamic>> {
        let mut atlases = Vec::new();
        for number in 0..self.route.other_atlases {
            let other = crate::atlases::atlas(&self.context, number).0;
            atlases.push([other.clone(), other]);
        }
        atlases.push([self.atlas.clone(), self.input.clone()]);
        let mut batch = SpriteBatch::from_effect(&self.context, &atlases[0][0], effect.clone())?;
        for [atlas, companion] in &atlases {
            batch.add_atlas(atlas);
            if let Some(slot) = effect.textures.iter().position(|slot| slot.is_companion) {
                batch.set_companion_at(atlas, slot as u32, companion)?;
            }
        }
        Ok(batch)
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
                if self.route.is_transformed {
                    placing.transformed(region, self.scene.art.size, nudge)
                } else {
                    placing.sprite(region, self.scene.art.size, nudge)
                }
            });
            let mut batches = Vec::new();
            for Run { effect, values } in &self.runs {
                let own: Vec<_> = sprites.by_ref().take(values.len()).zip(values).collect();
                let mut batch = self.batch(effect)?;
                batch.set_blend(self.blend);
                batch.set_pixel_snap(self.scene.snaps && self.scene.filter == Filter::Nearest);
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
