//! An effect over the whole viewport, with any buffers that it has.

use super::buffers::{self, Surface};
use crate::material::{Draw, Material, channel_size};
use crate::pipeline::Variant;
use crate::texture::Reading;
use crate::upload::staging::Staging;
use crate::{Blend, ColorSpace, Context, Dynamic, Error, Frame, Target, Texture, TextureOptions};
use spritefx_core::abi::FrameUniform;
use spritefx_core::{Effect, Input, Parameters, Pass, ShaderEffect, Source, Values};
use std::collections::HashMap;
use std::marker::PhantomData;

/// The effect `E` over the whole viewport.
///
/// In each frame, call [`prepare`](Self::prepare) with the encoder that will hold the pass, and
/// then [`render`](Self::render) in that pass. Each `prepare` runs the effect's buffers once.
pub struct FullscreenPass<E> {
    material: Material,
    staging: Staging,
    surfaces: Vec<Surface>,
    /// By pass, and by which side of each buffer that it reads is current.
    draws: HashMap<(usize, u32), Draw>,
    /// The draw of the picture, once prepared.
    picture: Option<Draw>,
    start_time: f64,
    /// The [`Frame::index`] at which `iFrame` is 0. `None` restarts the buffers at the next frame.
    start_index: Option<u32>,
    effect_type: PhantomData<fn() -> E>,
}

impl<E: ShaderEffect> FullscreenPass<E> {
    /// A pass that replaces what is in the target, and ignores alpha.
    pub fn new(context: &Context) -> Self {
        Self::with_effect(context, E::EFFECT.clone())
    }

    /// Uploads the frame's inputs and the parameters, and runs the buffers.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        params: &E::Params,
    ) -> Result<(), Error> {
        self.run(encoder, frame, bytemuck::cast_slice(&[params.to_uniform()]))
    }

    /// Binds a channel or a named texture.
    pub fn set_texture(&mut self, slot: E::Texture, texture: &Texture) {
        // The type has no variant without a slot.
        self.set_texture_at(slot.into(), texture).ok();
    }
}

impl FullscreenPass<Dynamic> {
    /// A pass of an effect that was compiled at run time.
    pub fn from_effect(context: &Context, effect: Effect) -> Self {
        Self::with_effect(context, effect)
    }

    /// As [`FullscreenPass::prepare`].
    pub fn prepare_values(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        values: &Values,
    ) -> Result<(), Error> {
        self.material.check_words(values.words())?;
        self.run(encoder, frame, values.words())
    }
}

impl<E> FullscreenPass<E> {
    fn with_effect(context: &Context, effect: Effect) -> Self {
        let material = Material::new(context, effect, Blend::Opaque);
        let staging = Staging::new(context.device());
        Self {
            material,
            staging,
            surfaces: Vec::new(),
            draws: HashMap::new(),
            picture: None,
            start_time: 0.0,
            start_index: Some(0),
            effect_type: PhantomData,
        }
    }

    /// Binds a texture by its index in [`spritefx_core::Description::textures`]: 0 to 3 are the channels.
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        self.material.set_texture(slot, texture)
    }

    /// Sets how the picture combines with the target, from the next `prepare`.
    pub fn set_blend(&mut self, blend: Blend) {
        self.material.set_blend(blend);
    }

    /// Starts again: `iTime` is zero at this [`Frame::time`], and at the next `prepare` `iFrame`
    /// is zero and the buffers are empty. A resize does the same to buffers and `iFrame` alone.
    pub fn restart(&mut self, time: f64) {
        self.start_time = time;
        self.start_index = None;
    }

    /// Swaps in a new version of the effect, keeping the textures and emptying the buffers. It is
    /// refused if its parameters or textures differ.
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        self.material.set_effect(effect)?;
        self.surfaces.clear();
        Ok(())
    }

    /// Draws the picture over the pass's viewport, whose size should be the frame's.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.picture.iter().for_each(|draw| cover(draw, pass));
    }

    fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        words: &[u32],
    ) -> Result<(), Error> {
        // A minimised window has no size, and nothing to draw.
        if frame.size.contains(&0) {
            self.picture = None;
            return Ok(());
        }
        self.allocate(frame, words)?;
        if std::mem::take(&mut self.material.is_stale) {
            self.draws.clear();
        }
        let material = &self.material;
        let index = frame
            .index
            .wrapping_sub(*self.start_index.get_or_insert(frame.index));
        let common = Frame {
            time: frame.time - self.start_time,
            index,
            ..*frame
        }
        .uniform();
        let size_of = |source: Source| match source {
            Source::Buffer(index) => self
                .surfaces
                .get(index as usize)
                .map(|surface| [surface.size[0], surface.size[1], 1]),
            _ => material.texture(source).map(Texture::extent),
        };
        let uniforms = material.effect.passes.iter().map(|pass| {
            let own_size = pass.target.and_then(|index| size_of(Source::Buffer(index)));
            let resolution = own_size.map_or(common.resolution, |[width, height, _]| {
                [width as f32, height as f32]
            });
            FrameUniform {
                resolution,
                channel_sizes: pass
                    .shader
                    .channels
                    .map(|source| channel_size(size_of(source))),
                ..common
            }
        });
        self.staging.expect(material.uniform_bytes());
        material.upload(&mut self.staging, encoder, words, uniforms);
        self.staging.finish(encoder);

        for (index, pass) in material.effect.passes.iter().enumerate() {
            let side = |input: &Input| {
                if let Source::Buffer(index) = input.source {
                    self.surfaces[index as usize].current as u32
                } else {
                    0
                }
            };
            let key = (
                index,
                pass.shader
                    .inputs
                    .iter()
                    .fold(0, |sides, input| sides << 1 | side(input)),
            );
            if !self.draws.contains_key(&key) {
                self.draws.insert(key, self.bind(index, pass)?);
            }
            let draw = &self.draws[&key];
            match pass.target.map(|buffer| buffer as usize) {
                Some(buffer) => self.surfaces[buffer].write(
                    &material.context,
                    encoder,
                    material.effect.buffers[buffer].persistent,
                    |pass| cover(draw, pass),
                ),
                None => self.picture = Some(draw.clone()),
            }
        }
        Ok(())
    }

    /// Makes the buffers whose size has changed. If one of those carries state, all start again,
    /// and so does `iFrame`, by which shaders know to fill them.
    fn allocate(&mut self, frame: &Frame, words: &[u32]) -> Result<(), Error> {
        let context = &self.material.context;
        let effect = &self.material.effect;
        let size = |index: usize| effect.buffers[index].size(frame.size, &effect.params, words);
        let is_outdated = |surfaces: &[Surface], index: usize| {
            surfaces
                .get(index)
                .is_none_or(|surface| surface.size != size(index))
        };
        let indices = 0..effect.buffers.len();
        if self.start_index.is_none()
            || indices
                .clone()
                .any(|index| effect.buffers[index].persistent && is_outdated(&self.surfaces, index))
        {
            self.surfaces.clear();
            self.start_index = Some(frame.index);
        }
        for index in indices {
            if is_outdated(&self.surfaces, index) {
                self.draws.clear();
                let surface = Surface::new(context, effect, index, size(index))?;
                self.surfaces
                    .splice(index..self.surfaces.len().min(index + 1), [surface]);
            }
        }
        Ok(())
    }

    fn bind(&self, index: usize, pass: &Pass) -> Result<Draw, Error> {
        let material = &self.material;
        let (target, blend) = match pass.target {
            None => (material.context.target().clone(), material.blend),
            Some(buffer) => (
                Target {
                    color_space: ColorSpace::Gamma,
                    ..buffers::format(material.effect.buffers[buffer as usize].format).into()
                },
                Blend::Replace,
            ),
        };
        // Between the stages of a stack, a picture is read as channel 0 would be.
        let TextureOptions { filter, wrap, .. } = material
            .texture(Source::Texture(0))
            .map(Texture::options)
            .unwrap_or_default();
        let options = TextureOptions {
            filter,
            wrap,
            color_space: ColorSpace::Gamma,
            ..TextureOptions::default()
        };
        let reading = |input: &Input| match input.source {
            Source::Buffer(buffer) => Reading::new(
                &material.context,
                self.surfaces[buffer as usize].texture(),
                options,
                input,
            ),
            _ => material.reading(input),
        };
        let readings = pass
            .shader
            .inputs
            .iter()
            .map(reading)
            .collect::<Result<Vec<_>, _>>()?;
        let variant = Variant {
            output: target.flags(blend),
            target,
            blend,
            inputs: Vec::new(),
            instance_words: None,
        };
        material.bind(&pass.shader, index, variant, &readings, None)
    }
}

fn cover(draw: &Draw, pass: &mut wgpu::RenderPass<'_>) {
    draw.set(pass);
    pass.draw(0..3, 0..1);
}

impl<E> std::fmt::Debug for FullscreenPass<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FullscreenPass")
            .field("effect", &self.material.effect.name)
            .finish_non_exhaustive()
    }
}
