//! The bound passes of a full-screen effect.

use super::buffers::Buffers;
use super::fields::Fields;
use crate::context::Context;
use crate::error::Error;
use crate::material::{Draw, DrawDescriptor, Material, UniformBindings, Uniforms};
use crate::target::{Blend, ColorSpace, Target};
use crate::texture::{Alpha, Reading, Texture, TextureOptions};
use spritefx_core::abi::OutputFlags;
use spritefx_core::{FieldKind, Input, Pass, Source};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

#[derive(Default)]
pub struct Draws {
    /// By pass, and by a bit for each buffer that it reads, which says which side.
    bound: HashMap<(usize, u32), Draw>,
    /// The versions of the material, the buffers and the fields that those are for.
    versions: [u64; 3],
    /// One for each pass of the next frame.
    planned: Vec<Draw>,
    /// While planning, how many times each buffer has been written.
    writes: Vec<usize>,
}

impl Draws {
    /// Binds all the passes of the next frame, so that an error comes before any has run.
    /// `uniforms` go to the start of `uniform_buffer`.
    pub fn plan(
        &mut self,
        context: &Context,
        material: &Material,
        buffers: &Buffers,
        fields: &Fields,
        uniforms: &Uniforms,
        uniform_buffer: &wgpu::Buffer,
    ) -> Result<(), Error> {
        let versions = [material.version(), buffers.version(), fields.version()];
        if std::mem::replace(&mut self.versions, versions) != versions {
            self.bound.clear();
        }
        self.planned.clear();
        self.writes.clear();
        self.writes.resize(buffers.all().len(), 0);
        for (index, pass) in material.effect().passes.iter().enumerate() {
            let mut sides = 0;
            for input in pass.shader.inputs.iter() {
                if let Source::Buffer(read) = input.source {
                    let side = buffers.all()[read as usize].side_after(self.writes[read as usize]);
                    sides = sides << 1 | side as u32;
                }
            }
            let draw = match self.bound.entry((index, sides)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let texture = |buffer: u32| {
                        buffers.all()[buffer as usize].texture_after(self.writes[buffer as usize])
                    };
                    let field = |field: u32| fields.texture(index, field);
                    let uniforms = uniforms.bindings(uniform_buffer, index);
                    entry.insert(bind(context, material, pass, uniforms, texture, field)?)
                }
            };
            self.planned.push(draw.clone());
            if let Some(written) = pass.target {
                self.writes[written as usize] += 1;
            }
        }
        Ok(())
    }

    /// The draws of the last plan, one for each pass.
    pub fn planned(&self) -> &[Draw] {
        &self.planned
    }
}

/// `texture` gives what a buffer holds when the pass runs, and `field` one of its fields.
fn bind<'a>(
    context: &Context,
    material: &Material,
    pass: &Pass,
    uniforms: UniformBindings<'_>,
    texture: impl Fn(u32) -> &'a wgpu::Texture,
    field: impl Fn(u32) -> &'a wgpu::Texture,
) -> Result<Draw, Error> {
    // Between the stages of a stack, a picture is read as channel 0 would be.
    let channel0 = material.texture(Source::Texture(0)).map(Texture::options);
    let TextureOptions { filter, wrap, .. } = channel0.unwrap_or_default();
    let options = TextureOptions {
        filter,
        wrap,
        color_space: ColorSpace::Gamma,
        ..TextureOptions::default()
    };
    let reading = |input: &Input| match input.source {
        Source::Buffer(buffer) => Reading::new(context, texture(buffer), options, input),
        Source::Field(index) => {
            // A distance is no colour: as straight gamma values, it is read unchanged.
            let alpha = match pass.shader.fields[index as usize].kind {
                FieldKind::Blur => Alpha::Premultiplied,
                _ => Alpha::Straight,
            };
            Reading::new(
                context,
                field(index),
                TextureOptions { alpha, ..options },
                input,
            )
        }
        _ => material.reading(context, input),
    };
    let readings = pass.shader.inputs.iter().map(reading);
    let mut draw = DrawDescriptor {
        shader: &pass.shader,
        target: context.target().clone(),
        blend: material.blend(),
        flags: OutputFlags::empty(),
        uniforms,
        readings: readings.collect::<Result<_, _>>()?,
        regions: None,
    };
    if let Some(buffer) = pass.target {
        let is_opaque = draw.blend == Blend::Opaque;
        draw.flags.set(OutputFlags::OPAQUE_PICTURE, is_opaque);
        draw.blend = Blend::Replace;
        draw.target = Target {
            color_space: ColorSpace::Gamma,
            ..texture(buffer).format().into()
        };
    }
    material.bind(context, draw)
}
