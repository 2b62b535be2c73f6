//! Measures how solid the sprites are. No analysis can say that of an effect such as a dissolve.

use crate::context::Context;
use crate::device::flat_extent;
use crate::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// The rows of the picture that are read.
const ROWS: u32 = 8;
/// The uploads from one measurement to the next.
const INTERVAL: u32 = 64;
/// Rows that are all solid give only a bound, which is taken as this share.
const MAX_SOLID: f32 = 0.998;

#[derive(Default)]
pub struct Probe {
    /// The bits of one more than the last solidity, or zero.
    last: Arc<AtomicU32>,
    /// Those left until the next measurement.
    uploads: u32,
}

impl Probe {
    /// The share of the sprites' area that is solid, once the GPU has answered.
    pub fn solidity(&self) -> Option<f32> {
        let bits = self.last.load(Ordering::Relaxed);
        (bits != 0).then(|| f32::from_bits(bits) - 1.0)
    }

    /// Counts an upload.
    pub fn is_due(&mut self) -> bool {
        self.uploads = self.uploads.checked_sub(1).unwrap_or(INTERVAL);
        self.uploads == INTERVAL
    }

    /// Reads a `picture` that has only the solid pixels of sprites which cover it `layers` times.
    pub fn record(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::Texture,
        layers: f32,
    ) -> Result<(), Error> {
        let texel_bytes = picture.format().block_copy_size(None).unwrap_or(1);
        let row_bytes = (picture.width() * texel_bytes) as usize;
        let device = &context.shared.device;
        let buffer = device.buffer(ROWS as usize * row_bytes, wgpu::BufferUsages::MAP_READ)?;
        for row in 0..ROWS {
            let y = (2 * row + 1) * picture.height() / (2 * ROWS);
            let source = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..picture.as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout {
                offset: u64::from(row) * row_bytes as u64,
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            };
            encoder.copy_texture_to_buffer(source, target, flat_extent([picture.width(), 1]));
        }
        let last = self.last.clone();
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok()) else {
                return;
            };
            // A texel ends with its alpha, or with the high byte of that.
            let texels = bytes.chunks_exact(texel_bytes as usize);
            let total = texels.len();
            let solid = texels.filter(|texel| texel.last() != Some(&0)).count();
            let share = (solid as f32 / total as f32).min(MAX_SOLID);
            // Sprites that are scattered at random leave e^(-solidity * layers) uncovered.
            let solidity = (-(1.0 - share).ln() / layers).clamp(0.0, 1.0);
            last.store((solidity + 1.0).to_bits(), Ordering::Relaxed);
        });
        Ok(())
    }
}
