//! An effect over the whole viewport, with any buffers that it has.

use super::buffer::cover;
use super::buffers::{Buffers, Fit, Replaced};
use super::draws::Draws;
use super::fields::Fields;
use crate::context::Context;
use crate::error::Error;
use crate::material::{Draw, Dynamic, Events, Material, Uniforms};
use crate::target::Blend;
use crate::texture::Texture;
use crate::upload::{Loss, Staging, Tracker};
use crate::view::{Frame, View};
use spritefx_core::{Effect, Parameters, ShaderEffect, Source, Values};
use std::marker::PhantomData;

/// The effect `E` over the whole viewport.
///
/// In each frame, call [`prepare`](Self::prepare) with the encoder that will hold the pass, and
/// then [`render`](Self::render) in that pass. Each `prepare` runs the effect's buffers once. If
/// its encoder is dropped, the next one goes on as if it had not been called.
///
/// ```no_run
/// use spritefx_core::ShaderEffect;
/// use spritefx_runtime::{Error, Frame, FullscreenPass, wgpu};
///
/// fn draw<E: ShaderEffect>(
///     effect: &mut FullscreenPass<E>,
///     params: &E::Params,
///     frame: &Frame,
///     encoder: &mut wgpu::CommandEncoder,
///     pass: &wgpu::RenderPassDescriptor<'_>,
/// ) -> Result<(), Error> {
///     effect.prepare(encoder, frame, params)?;
///     effect.render(&mut encoder.begin_render_pass(pass));
///     Ok(())
/// }
/// ```
pub struct FullscreenPass<E> {
    context: Context,
    material: Material,
    buffers: Buffers,
    fields: Fields,
    draws: Draws,
    /// The draw of the picture, once prepared.
    picture: Option<Draw>,

    uniforms: Uniforms,
    /// Made by the first `prepare`, which can report an error.
    uniform_buffer: Option<wgpu::Buffer>,
    staging: Staging,
    /// The first chunk of each frame has its [`Undo`].
    frames: Tracker<Option<Undo>>,

    events: Events,
    /// The words of events that fired in frames which were never run.
    missed_events: Vec<usize>,
    start_time: f64,
    /// The [`Frame::index`] at which `iFrame` is 0.
    start_index: u32,
    /// What `iFrame` must be in the next frame, whatever its index.
    next_index: Option<u32>,
    effect_type: PhantomData<fn() -> E>,
}

/// What it takes to go back to before a frame.
struct Undo {
    /// Its `iFrame`.
    index: u32,
    /// The words of the events that it fired.
    fired: Vec<usize>,
    replaced: Replaced,
}

impl<E: ShaderEffect> FullscreenPass<E> {
    /// A pass that replaces what is in the target, and ignores alpha.
    pub fn new(context: &Context) -> Self {
        Self::with_effect(context, E::EFFECT.clone())
    }

    /// Uploads the frame's inputs and the parameters, and runs the buffers.
    ///
    /// # Errors
    ///
    /// [`Error::MissingTexture`], [`Error::UnsuitableTexture`], [`Error::BadSize`] for a buffer,
    /// [`Error::OnlyForSprites`] or [`Error::Device`]. No buffer runs then, and nothing is drawn.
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
    ///
    /// # Errors
    ///
    /// As [`FullscreenPass::prepare`], or [`Error::LayoutChanged`] for values of another effect.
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
        Self {
            buffers: Buffers::default(),
            fields: Fields::default(),
            draws: Draws::default(),
            picture: None,
            uniforms: Uniforms::new(&effect, effect.passes.len()),
            uniform_buffer: None,
            staging: Staging::new(context.shared.pool.clone()),
            frames: Tracker::new(&context.shared.pool),
            events: Events::in_uniform(&effect),
            missed_events: Vec::new(),
            start_time: 0.0,
            start_index: 0,
            next_index: None,
            context: context.clone(),
            material: Material::new(effect, Blend::Opaque),
            effect_type: PhantomData,
        }
    }

    /// Binds a texture by its index in [`spritefx_core::Description::textures`]: 0 to 3 are the
    /// channels.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTexture`].
    pub fn set_texture_at(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        self.material.set_texture(slot, texture)
    }

    /// Sets how the picture combines with the target, from the next `prepare`.
    pub fn set_blend(&mut self, blend: Blend) {
        self.material.set_blend(blend);
    }

    /// Starts again: `iTime` is zero at this [`Frame::time`], and at the next `prepare` `iFrame`
    /// is zero and the buffers are empty. A resize of the viewport does the same to buffers and
    /// `iFrame` alone.
    pub fn restart(&mut self, time: f64) {
        self.start_time = time;
        self.next_index = Some(0);
        self.clear_buffers();
    }

    /// Swaps in a new version of the effect, keeping the textures and emptying the buffers.
    ///
    /// # Errors
    ///
    /// [`Error::LayoutChanged`] if its parameters or textures differ.
    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        self.material.set_effect(effect)?;
        let effect = self.material.effect();
        self.uniforms = Uniforms::new(effect, effect.passes.len());
        self.uniform_buffer = None;
        self.events.replace(Events::in_uniform(effect));
        self.clear_buffers();
        Ok(())
    }

    /// Draws the picture over the pass's viewport, whose size should be the frame's.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(draw) = &self.picture {
            draw.set(pass);
            cover(pass);
        }
    }

    /// The effect.
    pub fn effect(&self) -> &Effect {
        self.material.effect()
    }

    /// A new pass with the same effect, textures and blend.
    pub(crate) fn twin(&self) -> (&Context, FullscreenPass<Dynamic>) {
        let mut twin = FullscreenPass::from_effect(&self.context, self.effect().clone());
        twin.material = self.material.clone();
        (&self.context, twin)
    }

    fn clear_buffers(&mut self) {
        self.buffers.clear();
        self.fields.clear();
        self.frames.forget();
    }

    fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        words: &[u32],
    ) -> Result<(), Error> {
        self.picture = None;
        if self.material.effect().passes.is_empty() {
            return Err(Error::OnlyForSprites);
        }
        // A minimised window has no size, and nothing to draw.
        if frame.size.contains(&0) {
            return Ok(());
        }
        self.undo_lost_frames();
        let replaced = self.fit_buffers(frame, words)?;
        if let Err(error) = self.bind(words) {
            self.buffers.put_back(replaced);
            return Err(error);
        }

        // Nothing fails from here on.
        for (index, old) in &replaced {
            if self.material.effect().buffers[*index].persistent {
                self.buffers.all()[*index].stretch_from(&self.context, encoder, old);
            }
        }
        let mut undo = Some(Undo {
            index: self.set_frame(frame),
            fired: self.set_params(words),
            replaced,
        });
        self.staging.write(0, self.uniforms.bytes());
        for chunk in self.staging.finish() {
            self.frames.send(encoder, chunk, undo.take());
        }
        self.record_passes(encoder);
        Ok(())
    }

    /// Goes back to before the frames whose encoders were dropped.
    fn undo_lost_frames(&mut self) {
        let effect = self.material.effect();
        let has_state = effect.buffers.iter().any(|buffer| buffer.persistent);
        match self.frames.take_loss() {
            Loss::None => {}
            Loss::Latest(lost) => {
                for undo in lost.into_iter().rev().filter_map(|sent| sent.note) {
                    for written in effect.passes.iter().filter_map(|pass| pass.target) {
                        self.buffers.get_mut(written as usize).unwrite();
                    }
                    self.buffers.put_back(undo.replaced);
                    self.missed_events.extend(undo.fired);
                    if has_state {
                        self.next_index = Some(undo.index);
                    }
                }
            }
            // Later frames have built on what was never drawn.
            Loss::Earlier => self.clear_buffers(),
        }
    }

    fn fit_buffers(&mut self, frame: &Frame, words: &[u32]) -> Result<Replaced, Error> {
        let context = &self.context;
        let effect = self.material.effect();
        match self.buffers.fit(context, effect, frame.size, words)? {
            Fit::Resized(replaced) => Ok(replaced),
            Fit::Restarted => {
                // Shaders know by `iFrame` that they must fill their buffers.
                self.next_index = Some(0);
                self.frames.forget();
                Ok(Vec::new())
            }
        }
    }

    /// Binds the passes, plans their fields, and makes room for their uniforms.
    fn bind(&mut self, words: &[u32]) -> Result<(), Error> {
        let effect = self.material.effect();
        self.fields
            .fit(&self.context, effect, &self.buffers, words)?;
        let bytes = self.uniforms.bytes().len();
        let buffer = match &self.uniform_buffer {
            Some(buffer) => buffer,
            None => {
                let device = &self.context.shared.device;
                let buffer = device.buffer(bytes, wgpu::BufferUsages::UNIFORM)?;
                self.uniform_buffer.insert(buffer)
            }
        };
        self.draws.plan(
            &self.context,
            &self.material,
            &self.buffers,
            &self.fields,
            &self.uniforms,
            buffer,
        )?;
        self.staging.begin(bytes);
        self.staging.reserve(bytes)?;
        self.staging.route(bytes, buffer, 0);
        self.fields.plan(&self.context, &mut self.staging)
    }

    /// Sets each pass's uniform struct. Returns `iFrame`.
    fn set_frame(&mut self, frame: &Frame) -> u32 {
        if let Some(index) = self.next_index.take() {
            self.start_index = frame.index.wrapping_sub(index);
        }
        let index = frame.index.wrapping_sub(self.start_index);
        let view = View::new(&Frame {
            time: frame.time - self.start_time,
            index,
            ..*frame
        });
        let buffer_size = |buffer: u32| self.buffers.all()[buffer as usize].size();
        let extent = |source: Source| match source {
            Source::Buffer(buffer) => {
                let [width, height] = buffer_size(buffer);
                Some([width, height, 1])
            }
            _ => self.material.texture(source).map(Texture::extent),
        };
        for (number, pass) in self.material.effect().passes.iter().enumerate() {
            let mut uniform = view.uniform(pass.shader.channels.map(extent));
            if let Some(buffer) = pass.target {
                uniform.resolution = buffer_size(buffer).map(|side| side as f32);
            }
            self.uniforms.set_frame(number, &uniform);
        }
        index
    }

    /// Sets the parameters. Returns the words of the events that fire.
    fn set_params(&mut self, words: &[u32]) -> Vec<usize> {
        let params = self.uniforms.params_mut();
        params.copy_from_slice(words);
        let mut fired = std::mem::take(&mut self.missed_events);
        self.events.filter(0, params, |word| fired.push(word));
        fired.sort_unstable();
        fired.dedup();
        for &word in &fired {
            params[word] = true.into();
        }
        fired
    }

    fn record_passes(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for buffer in self.buffers.all() {
            buffer.begin_frame(encoder);
        }
        let passes = self.material.effect().passes.iter();
        for (index, (pass, draw)) in passes.zip(self.draws.planned()).enumerate() {
            self.fields.record(index, encoder);
            let Some(buffer) = pass.target else {
                self.picture = Some(draw.clone());
                continue;
            };
            self.buffers
                .get_mut(buffer as usize)
                .write(&self.context, encoder, |pass| {
                    draw.set(pass);
                    cover(pass);
                });
        }
    }
}

impl<E> std::fmt::Debug for FullscreenPass<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FullscreenPass")
            .field("effect", &self.material.effect().name)
            .finish_non_exhaustive()
    }
}
