//! Asks the GPU where a texture is transparent.

use super::coverage::Coverage;
use crate::context::Context;
use crate::device::{lock, texture_descriptor};
use crate::error::Error;
use crate::pipeline::Resample;
use crate::upload::begin_pass;
use spritefx_core::Filter;
use std::sync::{Arc, Mutex};
use wgpu::TextureUsages;

/// That of [`Resample::Coverage`].
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const TEXEL_BYTES: u32 = 4;

/// A question that the GPU answers a frame or so later. Nothing waits for it.
pub struct Inquiry(Arc<Mutex<Option<Coverage>>>);

impl Inquiry {
    /// Submits the work, for a texture that is one picture.
    pub fn new(context: &Context, texture: &wgpu::Texture, filter: Filter) -> Result<Self, Error> {
        let device = &context.shared.device;
        let pipelines = &context.shared.pipelines;
        let size = [texture.width().div_ceil(u32::BITS), texture.height()];
        let row_bytes =
            (size[0] * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = row_bytes as usize * size[1] as usize;
        let buffer = device.buffer(bytes, wgpu::BufferUsages::MAP_READ)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let encoder = device.checked(|raw| {
            let bits = raw.create_texture(&texture_descriptor(size, FORMAT, usage));
            let source = pipelines.resampler_source(&texture.create_view(&Default::default()));
            let mut encoder = raw.create_command_encoder(&Default::default());
            let view = bits.create_view(&Default::default());
            let clear = wgpu::LoadOp::Clear(wgpu::Color::WHITE);
            let mut pass = begin_pass(&mut encoder, &view, clear);
            pass.set_pipeline(&pipelines.resampler(Resample::Coverage, FORMAT));
            pass.set_bind_group(0, &source, &[]);
            pass.draw(0..3, 0..1);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            };
            encoder.copy_texture_to_buffer(bits.as_image_copy(), target, bits.size());
            encoder
        })?;

        let answer = Arc::new(Mutex::new(None));
        let inquiry = Self(answer.clone());
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let bytes = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok());
            *lock(&answer) = bytes.map(|it| Coverage::from_bits(&it, row_bytes as usize, filter));
        });
        device.checked(|_| device.queue.submit([encoder.finish()]))?;
        Ok(inquiry)
    }

    /// Gives the answer once.
    pub fn take_answer(&self) -> Option<Coverage> {
        lock(&self.0).take()
    }
}
