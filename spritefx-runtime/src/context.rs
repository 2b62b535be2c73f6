//! The device, the target, and the objects that all effects share.

use crate::pipeline::Pipelines;
use crate::{Error, Target};
use spritefx_core::{Dimension, Filter, Wrap};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Poll, Waker};

/// A device and a target to draw to, with a cache of pipelines. Clones are cheap and share the cache.
#[derive(Clone)]
pub struct Context {
    pub(crate) shared: Arc<Shared>,
    target: Target,
}

pub(crate) struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub pipelines: Mutex<Pipelines>,
    pub scatter: OnceLock<wgpu::ComputePipeline>,
    pub downsample: Mutex<HashMap<wgpu::TextureFormat, wgpu::RenderPipeline>>,
    samplers: Mutex<HashMap<(Filter, Wrap, bool), wgpu::Sampler>>,
    blanks: Mutex<HashMap<Dimension, wgpu::TextureView>>,
}

/// A cache is whole between any two statements, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
    }
}

/// A 2D texture with one layer, level and sample.
pub(crate) fn descriptor(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let size = wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    wgpu::TextureDescriptor {
        label: Some("spritefx"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

impl Context {
    /// A context that draws to `target`: a texture format, or a whole [`Target`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<Target>) -> Self {
        let (pipelines, scatter, downsample, samplers, blanks) = Default::default();
        let shared = Shared {
            device: device.clone(),
            queue: queue.clone(),
            pipelines,
            scatter,
            downsample,
            samplers,
            blanks,
        };
        Self {
            shared: Arc::new(shared),
            target: target.into(),
        }
    }

    /// A context for another target, which shares this one's caches and textures.
    #[must_use]
    pub fn with_target(&self, target: impl Into<Target>) -> Self {
        Self {
            shared: self.shared.clone(),
            target: target.into(),
        }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue. The runtime writes textures through it, and never submits.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// The target.
    pub fn target(&self) -> &Target {
        &self.target
    }

    pub(crate) fn check_size(&self, size: [u32; 2]) -> Result<(), Error> {
        let limit = self.device().limits().max_texture_dimension_2d;
        if size.iter().all(|side| (1..=limit).contains(side)) {
            Ok(())
        } else {
            Err(Error::BadSize { size, limit })
        }
    }

    /// Turns what wgpu would report to its panic handler into an [`Error`]. WebGPU answers only
    /// later, and there an error goes to the browser's console.
    pub(crate) fn checked<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, OutOfMemory, Internal]
            .map(|filter| self.device().push_error_scope(filter));
        let mut result = Ok(create(self.device()));
        for scope in scopes.into_iter().rev() {
            if let Poll::Ready(Some(error)) =
                std::pin::pin!(scope.pop()).poll(&mut std::task::Context::from_waker(Waker::noop()))
            {
                result = Err(Error::Device(
                    error
                        .to_string()
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join(" "),
                ));
            }
        }
        result
    }

    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("spritefx"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// With `blends` false, the sampler only picks texels, from whichever level is asked for.
    pub(crate) fn sampler(&self, filter: Filter, wrap: Wrap, blends: bool) -> wgpu::Sampler {
        let mode = if blends {
            wgpu::FilterMode::Linear
        } else {
            wgpu::FilterMode::Nearest
        };
        let address = if wrap == Wrap::Repeat {
            wgpu::AddressMode::Repeat
        } else {
            wgpu::AddressMode::ClampToEdge
        };
        let descriptor = wgpu::SamplerDescriptor {
            label: Some("spritefx"),
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            mag_filter: mode,
            min_filter: mode,
            mipmap_filter: if blends && filter == Filter::Mipmap {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            ..Default::default()
        };
        lock(&self.shared.samplers)
            .entry((filter, wrap, blends))
            .or_insert_with(|| self.device().create_sampler(&descriptor))
            .clone()
    }

    /// Transparent black, for a channel that has no texture.
    pub(crate) fn blank(&self, dimension: Dimension) -> wgpu::TextureView {
        let create = || {
            let mut descriptor = descriptor(
                [1, 1],
                wgpu::TextureFormat::Rgba8Unorm,
                wgpu::TextureUsages::TEXTURE_BINDING,
            );
            descriptor.dimension = view_dimension(dimension).compatible_texture_dimension();
            // OpenGL tells the kinds of texture apart by their number of layers.
            descriptor.size.depth_or_array_layers = match dimension {
                Dimension::Cube => 6,
                Dimension::D2Array => 2,
                Dimension::D2 | Dimension::D3 => 1,
            };
            let view = wgpu::TextureViewDescriptor {
                dimension: Some(view_dimension(dimension)),
                ..Default::default()
            };
            self.device().create_texture(&descriptor).create_view(&view)
        };
        lock(&self.shared.blanks)
            .entry(dimension)
            .or_insert_with(create)
            .clone()
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context")
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}
