//! The device, the target, and the objects that all effects share.

use crate::device::{Device, LABEL, texture_descriptor, view_dimension};
use crate::pipeline::Pipelines;
use crate::target::Target;
use crate::upload::Pool;
use spritefx_core::{Dimension, Filter, Wrap};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use wgpu::util::DeviceExt;

pub(crate) use crate::device::lock;

/// A device and a target to draw to, with the pipelines and the staging memory that its batches
/// and passes share. Clones are cheap, share those too, and may be used from several threads.
///
/// ```no_run
/// use spritefx_runtime::{Context, Target, wgpu};
///
/// # fn example(device: &wgpu::Device, queue: &wgpu::Queue) {
/// let window = Context::new(device, queue, wgpu::TextureFormat::Bgra8UnormSrgb);
/// let scene = window.with_target(Target::from(wgpu::TextureFormat::Rgba16Float).with_samples(4));
/// # }
/// ```
#[derive(Clone)]
pub struct Context {
    pub(crate) shared: Arc<Shared>,
    target: Target,
    scratch_limit: u64,
    hidden_pixels: HiddenPixels,
}

/// What a batch does about the pixels of its sprites that later ones hide.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HiddenPixels {
    /// It skips them where that is faster.
    Automatic,
    /// It skips them wherever that keeps the picture.
    Skipped,
    /// It draws them.
    Drawn,
}

pub(crate) struct Shared {
    pub device: Arc<Device>,
    pub pipelines: Pipelines,
    pub pool: Arc<Pool>,
    samplers: Mutex<HashMap<(Filter, Wrap, bool), wgpu::Sampler>>,
    blanks: Mutex<HashMap<(Dimension, [u8; 4]), wgpu::TextureView>>,
}

impl Context {
    /// The bytes of scratch space that each batch may use, unless [`Self::with_scratch_limit`] says
    /// otherwise.
    pub const DEFAULT_SCRATCH_LIMIT: u64 = 256 << 20;

    /// A context that draws to `target`: a texture format, or a whole [`Target`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<Target>) -> Self {
        let device = Arc::new(Device::new(device, queue));
        let shared = Shared {
            pipelines: Pipelines::new(device.clone()),
            pool: Arc::new(Pool::new(device.clone())),
            samplers: Mutex::default(),
            blanks: Mutex::default(),
            device,
        };
        Self {
            shared: Arc::new(shared),
            scratch_limit: Self::DEFAULT_SCRATCH_LIMIT,
            hidden_pixels: HiddenPixels::Automatic,
            target: target.into(),
        }
    }

    /// A context for another target, which shares this one's caches and textures.
    #[must_use]
    pub fn with_target(&self, target: impl Into<Target>) -> Self {
        Self {
            target: target.into(),
            ..self.clone()
        }
    }

    /// A context whose batches each keep their scratch space within this many bytes. Reaching the
    /// limit costs time, and leaves the picture as it is.
    #[must_use]
    pub fn with_scratch_limit(&self, bytes: u64) -> Self {
        Self {
            scratch_limit: bytes,
            ..self.clone()
        }
    }

    /// For tests and benchmarks, which compare the choices.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hidden_pixels(&self, hidden_pixels: HiddenPixels) -> Self {
        Self {
            hidden_pixels,
            ..self.clone()
        }
    }

    pub(crate) fn hidden_pixels(&self) -> HiddenPixels {
        self.hidden_pixels
    }

    pub(crate) fn scratch_limit(&self) -> u64 {
        self.scratch_limit
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device.raw
    }

    /// The queue. The runtime writes textures through it, and submits only to deliver sprites
    /// whose encoder was dropped.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.device.queue
    }

    /// The target.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// How many pipelines have been made for it and for the contexts that share its caches. A
    /// `prepare` that adds to this has stalled, which a [`crate::WarmUp`] prevents.
    pub fn pipelines_made(&self) -> usize {
        self.shared.pipelines.made()
    }

    /// With `blends` false, the sampler only picks texels. It leaves the first mip level only if
    /// the filter is [`Filter::Mipmap`].
    pub(crate) fn sampler(&self, filter: Filter, wrap: Wrap, blends: bool) -> wgpu::Sampler {
        let address = match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        };
        let mut descriptor = wgpu::SamplerDescriptor {
            label: LABEL,
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            ..Default::default()
        };
        if blends {
            descriptor.mag_filter = wgpu::FilterMode::Linear;
            descriptor.min_filter = wgpu::FilterMode::Linear;
        }
        if filter != Filter::Mipmap {
            descriptor.lod_max_clamp = 0.0;
        } else if blends {
            descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear;
        }
        lock(&self.shared.samplers)
            .entry((filter, wrap, blends))
            .or_insert_with(|| self.device().create_sampler(&descriptor))
            .clone()
    }

    /// Transparent black, for a channel that has no texture.
    pub(crate) fn blank(&self, dimension: Dimension) -> wgpu::TextureView {
        self.filled(dimension, [0; 4])
    }

    /// The same in any colour.
    pub(crate) fn filled(&self, dimension: Dimension, color: [u8; 4]) -> wgpu::TextureView {
        let create = || {
            let mut descriptor = texture_descriptor(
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
            let texels = color.repeat(descriptor.size.depth_or_array_layers as usize);
            let order = Default::default();
            self.device()
                .create_texture_with_data(self.queue(), &descriptor, order, &texels)
                .create_view(&view)
        };
        lock(&self.shared.blanks)
            .entry((dimension, color))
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
