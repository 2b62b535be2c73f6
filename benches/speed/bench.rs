//! Some art and a target, and the ways of drawing a crowd of that art on it.

use crate::Result;
use crate::by_hand::{ByHand, Draws};
use crate::crowd::{Art, Crowd, Enemy, Kind};
use crate::scale::{budget, screen};
use crate::timing::{FORMAT, Method, check_likeness, check_pictures, picture, race, report};
use image::RgbaImage;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Context, Filter, Region, ShaderEffect, Sprite, SpriteBatch, Texture};
use std::rc::Rc;
use wgpu::{Color, CommandEncoder, FilterMode};

#[derive(ShaderEffect, Clone, Copy)]
pub enum Plain {
    Plain,
}

/// Only the parameter that the game changes. The others are baked in, as the baseline's are.
#[derive(ShaderEffect)]
#[shader(path = "dissolve")]
pub struct Burn {
    pub amount: f32,
}

#[derive(Clone)]
pub struct Bench {
    pub gpu: Gpu,
    pub context: Context,
    pub canvas: Rc<Canvas>,
    pub images: Vec<RgbaImage>,
    pub atlases: Vec<Texture>,
    pub filter: FilterMode,
    /// Pixels to a texel.
    pub scale: f32,
}

#[inline]
pub fn sprite(region: Region, enemy: &Enemy) -> Sprite {
    Sprite::new(region, enemy.position).with_seed(enemy.seed)
}

/// The baseline samples a ring or a disc for these, and the library need not.
fn is_approximated(kind: Kind) -> bool {
    matches!(kind, Kind::Outline | Kind::Glow)
}

impl Bench {
    pub fn new(gpu: &Gpu, art: Art, side: u32, filter: FilterMode) -> Result<Self> {
        Self::of_images(gpu, vec![art.image(side)?], filter)
    }

    pub fn of_images(gpu: &Gpu, images: Vec<RgbaImage>, filter: FilterMode) -> Result<Self> {
        let context = gpu.context(FORMAT);
        let our_filter = match filter {
            FilterMode::Nearest => Filter::Nearest,
            FilterMode::Linear => Filter::Linear,
        };
        let mut atlases = Vec::new();
        for image in &images {
            let size = image.dimensions().into();
            atlases.push(Texture::from_rgba(&context, size, image, our_filter)?);
        }
        Ok(Self {
            gpu: gpu.clone(),
            canvas: Rc::new(Canvas::new(&context, screen())?),
            context,
            images,
            atlases,
            filter,
            scale: 1.0,
        })
    }

    pub fn by_hand(
        &self,
        count: usize,
        draws: Draws,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
        let mut renderer = ByHand::new(
            &self.gpu,
            &self.images,
            self.filter,
            self.scale,
            count,
            draws,
        );
        move |crowd, encoder| {
            renderer.prepare(encoder, crowd);
            renderer.render(&mut self.canvas.begin(encoder, Color::BLACK));
            Ok(())
        }
    }

    /// The first atlas, at one pixel to a texel, in some batches.
    pub fn ours<E: ShaderEffect>(
        &self,
        batches: usize,
        params: impl Fn(&Enemy) -> E::Params,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
        self.ours_from::<E>(&self.atlases[0], self.atlases[0].whole(), batches, params)
    }

    pub fn ours_from<E: ShaderEffect>(
        &self,
        atlas: &Texture,
        region: Region,
        batches: usize,
        params: impl Fn(&Enemy) -> E::Params,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result {
        let mut batches: Vec<_> = (0..batches)
            .map(|_| SpriteBatch::<E>::new(&self.context, atlas))
            .collect();
        move |crowd, encoder| {
            let parts = crowd.enemies.chunks(crowd.enemies.len() / batches.len());
            for (batch, enemies) in batches.iter_mut().zip(parts) {
                let sprites = enemies
                    .iter()
                    .map(|enemy| (sprite(region, enemy), params(enemy)));
                batch.prepare(encoder, &crowd.frame, sprites)?;
            }
            let mut pass = self.canvas.begin(encoder, Color::BLACK);
            for batch in &batches {
                batch.render(&mut pass);
            }
            Ok(())
        }
    }

    /// Fails unless both draw the same picture. With outlines or glows the check is the looser
    /// one, and its control has those sprites plain.
    pub fn check(
        &self,
        crowd: &Crowd,
        baseline: Method<'_, Crowd>,
        ours: Method<'_, Crowd>,
    ) -> Result {
        if !crowd.enemies.iter().any(|it| is_approximated(it.kind)) {
            return check_pictures(&self.canvas, crowd, &mut [baseline, ours]);
        }
        let control = crowd.recast(|kind| {
            if is_approximated(kind) {
                Kind::Plain
            } else {
                kind
            }
        });
        check_likeness(
            &picture(&self.canvas, crowd, baseline)?,
            &picture(&self.canvas, crowd, ours)?,
            &picture(&self.canvas, &control, baseline)?,
        )
    }

    /// Checks the pictures, races, and gives how many times faster our frame is.
    pub fn compare(
        &self,
        name: &str,
        mut crowd: Crowd,
        baseline: Method<'_, Crowd>,
        ours: Method<'_, Crowd>,
    ) -> Result<f64> {
        let checked = self.check(&crowd, baseline, ours);
        checked.map_err(|error| format!("{name}: {error}"))?;
        let methods: [Method<'_, Crowd>; 2] = [baseline, ours];
        let [baseline, ours] = race(&self.gpu, budget(), &mut crowd, Crowd::advance, methods)?;
        Ok(report(name, baseline, ours))
    }
}
