//! One off-screen image of an effect with several passes.

use crate::context::Context;
use crate::device::texture_descriptor;
use crate::error::Error;
use crate::pipeline::Resample;
use crate::upload::begin_pass;
use spritefx_core::{BufferFormat, Description, Filter, Input, Pass, Source};
use wgpu::LoadOp;

const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// Draws a triangle over the whole viewport.
pub fn cover(pass: &mut wgpu::RenderPass<'_>) {
    pass.draw(0..3, 0..1);
}

/// A buffer that a pass both reads and writes has two sides, which it writes in turn.
pub struct Buffer {
    sides: Vec<Side>,
    /// The side that holds the last write.
    current: usize,
    is_persistent: bool,
    /// Whether each frame must empty it, as it does not last and is read before it is written.
    needs_clear: bool,
}

struct Side {
    texture: wgpu::Texture,
    levels: Vec<Level>,
}

struct Level {
    view: wgpu::TextureView,
    /// The level as the source of a resampler.
    source: wgpu::BindGroup,
}

impl Buffer {
    /// The buffer `index` of an effect, at zero.
    pub fn new(
        context: &Context,
        effect: &Description,
        index: usize,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        let device = &context.shared.device;
        device.check_size(size)?;
        let is_source = |input: &Input| input.source == Source::Buffer(index as u32);
        let reads = |pass: &Pass| pass.shader.inputs.iter().any(is_source);
        let writes = |pass: &Pass| pass.target == Some(index as u32);
        let passes = effect.passes.iter();
        let feeds_back = passes.clone().any(|pass| reads(pass) && writes(pass));
        let first_use = passes.clone().find(|pass| reads(pass) || writes(pass));
        let mut inputs = passes.flat_map(|pass| pass.shader.inputs.iter());

        let described = &effect.buffers[index];
        let format = match described.format {
            BufferFormat::Unorm8 => wgpu::TextureFormat::Rgba8Unorm,
            BufferFormat::Float16 => wgpu::TextureFormat::Rgba16Float,
            BufferFormat::Float32 => wgpu::TextureFormat::Rgba32Float,
        };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let mut descriptor = texture_descriptor(size, format, usage);
        if inputs.any(|input| is_source(input) && input.filter == Some(Filter::Mipmap)) {
            descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        }
        let sides = if feeds_back { 0..2 } else { 0..1 };
        let sides = device.checked(|_| sides.map(|_| Side::new(context, &descriptor)).collect())?;
        Ok(Self {
            sides,
            current: 0,
            is_persistent: described.persistent,
            needs_clear: !described.persistent && first_use.is_some_and(reads),
        })
    }

    /// The texture that will hold the last write after this many more.
    pub fn texture_after(&self, writes: usize) -> &wgpu::Texture {
        &self.sides[self.side_after(writes)].texture
    }

    pub fn side_after(&self, writes: usize) -> usize {
        (self.current + writes) % self.sides.len()
    }

    pub fn size(&self) -> [u32; 2] {
        let texture = self.texture_after(0);
        [texture.width(), texture.height()]
    }

    pub fn begin_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.needs_clear {
            for level in &self.sides[self.current].levels {
                begin_pass(encoder, &level.view, CLEAR);
            }
        }
    }

    /// Lets `draw` write the buffer.
    pub fn write(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        self.current = self.side_after(1);
        self.write_current(context, encoder, draw);
    }

    fn write_current(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let levels = &self.sides[self.current].levels;
        let load = if self.is_persistent {
            LoadOp::Load
        } else {
            CLEAR
        };
        draw(&mut begin_pass(encoder, &levels[0].view, load));
        for pair in levels.windows(2) {
            let mut pass = begin_pass(encoder, &pair[1].view, CLEAR);
            pair[0].resample(context, Resample::Halve, &mut pass);
        }
    }

    /// Takes back a [`Self::write`] that the GPU never ran.
    pub fn unwrite(&mut self) {
        self.current = self.side_after(self.sides.len() - 1);
    }

    /// Takes the picture of another buffer as its last write.
    pub fn stretch_from(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        other: &Self,
    ) {
        let source = &other.sides[other.current].levels[0];
        self.write_current(context, encoder, |pass| {
            source.resample(context, Resample::Stretch, pass);
        });
    }
}

impl Side {
    fn new(context: &Context, descriptor: &wgpu::TextureDescriptor<'_>) -> Self {
        let texture = context.device().create_texture(descriptor);
        let level = |level: u32| {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level: level,
                mip_level_count: Some(1),
                ..Default::default()
            });
            let source = context.shared.pipelines.resampler_source(&view);
            Level { view, source }
        };
        Self {
            levels: (0..descriptor.mip_level_count).map(level).collect(),
            texture,
        }
    }
}

impl Level {
    /// Draws it over a pass whose target has the same format.
    fn resample(&self, context: &Context, kind: Resample, pass: &mut wgpu::RenderPass<'_>) {
        let format = self.view.texture().format();
        pass.set_pipeline(&context.shared.pipelines.resampler(kind, format));
        pass.set_bind_group(0, &self.source, &[]);
        cover(pass);
    }
}
