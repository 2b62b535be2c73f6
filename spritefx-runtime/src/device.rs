//! The program's device and queue, with what the runtime needs to know about them.

use crate::error::Error;
use spritefx_core::Dimension;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use wgpu::Backend;

/// The label of the runtime's objects in wgpu's messages.
pub const LABEL: Option<&str> = Some("spritefx");

/// A device and its queue. The rest is asked for once, as on WebGPU each answer takes many calls.
pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub features: wgpu::Features,
    pub backend: Backend,
}

impl Device {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            raw: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            features: device.features(),
            backend: device.adapter_info().backend,
        }
    }

    pub fn check_size(&self, size: [u32; 2]) -> Result<(), Error> {
        let limit = self.limits.max_texture_dimension_2d;
        if size.iter().all(|side| (1..=limit).contains(side)) {
            Ok(())
        } else {
            Err(Error::BadSize { size, limit })
        }
    }

    /// The size of the largest vertex buffer. OpenGL's offsets are 32-bit signed numbers.
    pub fn max_vertex_bytes(&self) -> usize {
        let bytes = self.limits.max_buffer_size.min(i32::MAX as u64) as usize;
        bytes - bytes % size_of::<u32>()
    }

    /// Turns what wgpu would report to its panic handler into an [`Error`].
    ///
    /// WebGPU answers an error scope only after this has returned, and a scope keeps its errors
    /// from everyone else. So there none is opened, and an error goes to the program's own scope,
    /// its `on_uncaptured_error` handler, or the browser's console.
    pub fn checked<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        if self.backend == Backend::BrowserWebGpu {
            return Ok(create(&self.raw));
        }
        let scopes =
            [Validation, OutOfMemory, Internal].map(|filter| self.raw.push_error_scope(filter));
        let mut result = Ok(create(&self.raw));
        for scope in scopes.into_iter().rev() {
            if let Some(error) = pop_now(scope) {
                let text = error.to_string();
                let words: Vec<&str> = text.split_whitespace().collect();
                result = Err(Error::Device(words.join(" ")));
            }
        }
        result
    }

    /// A buffer that can be copied to.
    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer, Error> {
        self.checked(|device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: LABEL,
                size: size as u64,
                usage: usage | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })
    }

    /// Writes a box of whole texels, with no gaps between its rows, before the next submit.
    pub fn write_texels(
        &self,
        texture: &wgpu::Texture,
        mip_level: u32,
        [x, y]: [u32; 2],
        extent: wgpu::Extent3d,
        bytes: &[u8],
    ) {
        let target = wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        };
        let rows = extent.height as usize * extent.depth_or_array_layers as usize;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some((bytes.len() / rows) as u32),
            rows_per_image: Some(extent.height),
        };
        self.queue.write_texture(target, bytes, layout, extent);
    }
}

/// Closes a scope on a back end that answers at once.
fn pop_now(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    let mut task = std::task::Context::from_waker(Waker::noop());
    match std::pin::pin!(scope.pop()).poll(&mut task) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// What the runtime locks is whole between any two statements, so a panic does not spoil it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
    }
}

/// The extent of one layer.
pub fn flat_extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

/// A 2D texture with one layer, level and sample.
pub fn texture_descriptor(
    size: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: LABEL,
        size: flat_extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use super::*;

    #[test]
    fn a_device_error_is_returned_or_on_webgpu_left_for_the_program() {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (raw, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let mut device = Device::new(&raw, &queue);
        let too_large = device.limits.max_buffer_size as usize + 4;
        for (backend, is_returned) in [(device.backend, true), (Backend::BrowserWebGpu, false)] {
            device.backend = backend;
            let programs_scope = raw.push_error_scope(wgpu::ErrorFilter::Validation);
            let result = device.buffer(too_large, wgpu::BufferUsages::VERTEX);
            assert_eq!(result.is_err(), is_returned);
            assert_eq!(pop_now(programs_scope).is_some(), !is_returned);
        }
    }
}
