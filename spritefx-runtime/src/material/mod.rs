//! What both ways of drawing share: the effect, its textures, and binding them for a shader.

use crate::pipeline::{self, Pipeline, Variant};
use crate::texture::Reading;
use crate::upload::staging::Staging;
use crate::{Blend, Context, Error, Texture};
use spritefx_core::abi::{self, FrameUniform};
use spritefx_core::{Description, Effect, Input, Param, Shader, Source};
use std::sync::Arc;

/// The bytes between uniform structs in a buffer: the largest alignment that a device may ask for.
const UNIFORM_STRIDE: usize = 256;

/// A pipeline and its bindings.
#[derive(Clone)]
pub struct Draw {
    pipeline: Arc<Pipeline>,
    bind_group: wgpu::BindGroup,
}

impl Draw {
    pub fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
    }
}

/// An effect with the textures and the blending that a program has chosen for it.
pub struct Material {
    pub context: Context,
    pub effect: Effect,
    pub textures: Vec<Option<Texture>>,
    pub blend: Blend,
    /// Whether any of those has changed since the draws were bound.
    pub is_stale: bool,
    /// The parameters, then one [`FrameUniform`] for each pass.
    uniforms: wgpu::Buffer,
}

fn params_bytes(effect: &Description) -> usize {
    (effect.uniform_words as usize * 4).next_multiple_of(UNIFORM_STRIDE)
}

fn uniform_buffer(context: &Context, effect: &Description) -> wgpu::Buffer {
    context.buffer(
        (params_bytes(effect) + effect.passes.len().max(1) * UNIFORM_STRIDE) as u64,
        wgpu::BufferUsages::UNIFORM,
    )
}

/// Checks that values and textures meant for `old` suit `new`. Ranges, defaults and labels may differ.
pub fn same_layout(old: &Description, new: &Description) -> Result<(), Error> {
    let describe = |effect: &Description| {
        let param = |param: &Param| {
            let choices = if param.choices.is_empty() {
                String::new()
            } else {
                format!(" {}", param.range_text())
            };
            format!(
                "`{} {}{choices}{}`",
                param.ty,
                param.path(),
                if param.shared { " shared" } else { "" }
            )
        };
        effect
            .params
            .iter()
            .map(param)
            .chain(
                effect
                    .textures
                    .iter()
                    .map(|slot| format!("the texture `{}`", slot.name)),
            )
            .collect::<Vec<_>>()
    };
    let before = describe(old);
    let after = describe(new);
    let change = match (
        after.iter().find(|item| !before.contains(item)),
        before.iter().find(|item| !after.contains(item)),
    ) {
        (Some(added), Some(removed)) => format!("{removed} is now {added}"),
        (Some(added), None) => format!("{added} is new"),
        (None, Some(removed)) => format!("{removed} is gone"),
        _ if before != after
            || old.sprite_words != new.sprite_words
            || old.uniform_words != new.uniform_words =>
        {
            "their order is different".into()
        }
        _ => return Ok(()),
    };
    Err(Error::LayoutChanged(change))
}

impl Material {
    pub fn new(context: &Context, effect: Effect, blend: Blend) -> Self {
        let textures = vec![None; effect.textures.len()];
        let uniforms = uniform_buffer(context, &effect);
        Self {
            context: context.clone(),
            effect,
            textures,
            blend,
            is_stale: true,
            uniforms,
        }
    }

    pub fn set_texture(&mut self, slot: u32, texture: &Texture) -> Result<(), Error> {
        let bound = self
            .textures
            .get_mut(slot as usize)
            .ok_or(Error::NoSuchTexture(slot))?;
        self.is_stale |= bound
            .replace(texture.clone())
            .is_none_or(|old| old != *texture);
        Ok(())
    }

    pub fn set_blend(&mut self, blend: Blend) {
        self.is_stale |= std::mem::replace(&mut self.blend, blend) != blend;
    }

    pub fn set_effect(&mut self, effect: Effect) -> Result<(), Error> {
        same_layout(&self.effect, &effect)?;
        self.uniforms = uniform_buffer(&self.context, &effect);
        self.effect = effect;
        self.is_stale = true;
        Ok(())
    }

    pub fn check_words(&self, words: &[u32]) -> Result<(), Error> {
        let fits = words.len() == self.effect.uniform_words as usize;
        if fits {
            Ok(())
        } else {
            Err(Error::LayoutChanged(
                "the values belong to another effect".into(),
            ))
        }
    }

    pub fn texture(&self, source: Source) -> Option<&Texture> {
        let Source::Texture(slot) = source else {
            return None;
        };
        let fallback = self.textures.first()?.as_ref().filter(|_| {
            self.effect
                .textures
                .get(slot as usize)
                .is_some_and(|slot| slot.optional)
        });
        self.textures.get(slot as usize)?.as_ref().or(fallback)
    }

    /// How to read an input that is no buffer. An unset channel is transparent black.
    pub fn reading(&self, input: &Input) -> Result<Reading, Error> {
        match (self.texture(input.source), input.source) {
            (Some(texture), _) => texture.reading(&self.context, input),
            (None, Source::Texture(index @ 4..)) => {
                match self.effect.textures.get(index as usize) {
                    Some(slot) if slot.optional => {
                        Ok(Reading::blank(&self.context, input.dimension))
                    }
                    Some(slot) => Err(Error::MissingTexture(slot.name.to_string())),
                    None => Err(Error::NoSuchTexture(index)),
                }
            }
            (None, _) => Ok(Reading::blank(&self.context, input.dimension)),
        }
    }

    /// Binds one of the effect's shaders, with the frame uniform of pass `index`.
    pub fn bind(
        &self,
        shader: &Shader,
        index: usize,
        mut variant: Variant,
        readings: &[Reading],
        regions: Option<&wgpu::TextureView>,
    ) -> Result<Draw, Error> {
        use wgpu::BindingResource::{Buffer, Sampler, TextureView};
        variant.inputs = readings
            .iter()
            .map(|reading| (reading.flags, reading.is_filterable))
            .collect();
        let pipeline = pipeline::find(&self.context, &self.effect, shader, variant)?;
        let uniform = |offset: usize, size: usize| {
            Buffer(wgpu::BufferBinding {
                buffer: &self.uniforms,
                offset: offset as u64,
                size: wgpu::BufferSize::new(size as u64),
            })
        };
        let mut resources = vec![
            (
                abi::FRAME_BINDING,
                uniform(
                    params_bytes(&self.effect) + index * UNIFORM_STRIDE,
                    size_of::<FrameUniform>(),
                ),
            ),
            (
                abi::PARAMS_BINDING,
                uniform(0, self.effect.uniform_words as usize * 4),
            ),
        ];
        resources.extend(regions.map(|view| (abi::REGIONS_BINDING, TextureView(view))));
        for (input, reading) in shader.inputs.iter().zip(readings) {
            resources.extend([
                (input.binding, TextureView(&reading.view)),
                (input.binding + 1, Sampler(&reading.sampler)),
            ]);
        }
        let entries: Vec<_> = resources
            .into_iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some("spritefx"),
            layout: &pipeline.layout,
            entries: &entries,
        };
        let bind_group = self
            .context
            .checked(|device| device.create_bind_group(&descriptor))?;
        Ok(Draw {
            pipeline,
            bind_group,
        })
    }

    /// The bytes that [`Self::upload`] stages.
    pub fn uniform_bytes(&self) -> usize {
        self.uniforms.size() as usize
    }

    pub fn upload(
        &self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        params: &[u32],
        frames: impl Iterator<Item = FrameUniform>,
    ) {
        let mut push_padded = |bytes: &[u8]| {
            staging.push(bytes);
            staging.push(
                &[0; UNIFORM_STRIDE][..bytes.len().next_multiple_of(UNIFORM_STRIDE) - bytes.len()],
            );
        };
        push_padded(bytemuck::cast_slice(params));
        frames.for_each(|frame| push_padded(bytemuck::bytes_of(&frame)));
        staging.copy_to(encoder, &self.uniforms, 0);
    }
}

/// An entry of `iChannelResolution`; zero for a channel with nothing in it.
pub fn channel_size(size: Option<[u32; 3]>) -> [f32; 4] {
    size.map_or([0.0; 4], |[width, height, depth]| {
        [width as f32, height as f32, depth as f32, 0.0]
    })
}
