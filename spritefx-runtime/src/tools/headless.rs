//! Drawing with no window, for tests and tools. Enable a wgpu back end, such as `vulkan`.

use crate::attachments::Attachments;
use crate::context::Context;
use crate::error::Error;
use crate::target::Target;

const NO_ADAPTER: &str = "wgpu found no adapter; on Debian, `mesa-vulkan-drivers` and `libvulkan1` \
                          give a software one";

/// A device of its own. The variables `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose the adapter.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device with all the adapter's limits, which filters 32-bit floats if the adapter can.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub fn new() -> Result<Self, Error> {
        Self::open(|adapter| {
            (
                adapter.limits(),
                adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            )
        })
    }

    /// A device that is held to WebGL2's limits and has no optional features.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub fn webgl2() -> Result<Self, Error> {
        Self::open(|_| {
            (
                wgpu::Limits::downlevel_webgl2_defaults(),
                wgpu::Features::empty(),
            )
        })
    }

    /// A device with the limits and features that `wanted` chooses for the adapter.
    ///
    /// # Errors
    ///
    /// [`Error::NoGpu`] if there is no adapter, or it gives no such device.
    pub fn open(
        wanted: impl FnOnce(&wgpu::Adapter) -> (wgpu::Limits, wgpu::Features),
    ) -> Result<Self, Error> {
        let all = wgpu::InstanceDescriptor::new_without_display_handle_from_env().backends;
        // Starting OpenGL takes longer than most renders, so it is the last resort.
        let find = |backends: wgpu::Backends| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends,
                ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
            });
            let adapters = pollster::block_on(instance.enumerate_adapters(backends));
            let name = std::env::var("WGPU_ADAPTER_NAME")
                .unwrap_or_default()
                .to_lowercase();
            let named = adapters
                .into_iter()
                .filter(|adapter| adapter.get_info().name.to_lowercase().contains(&name));
            named.min_by_key(|adapter| {
                [
                    wgpu::DeviceType::DiscreteGpu,
                    wgpu::DeviceType::IntegratedGpu,
                ]
                .map(|kind| adapter.get_info().device_type != kind)
            })
        };
        let adapter =
            find(all & wgpu::Backends::PRIMARY).or_else(|| find(all & wgpu::Backends::SECONDARY));
        let adapter = adapter.ok_or_else(|| Error::NoGpu(NO_ADAPTER.into()))?;
        let (required_limits, required_features) = wanted(&adapter);
        let request = wgpu::DeviceDescriptor {
            required_limits,
            required_features,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|error| Error::NoGpu(error.to_string()))?;
        Ok(Self {
            adapter,
            device,
            queue,
        })
    }

    /// A context that draws to `target`.
    pub fn context(&self, target: impl Into<Target>) -> Context {
        Context::new(&self.device, &self.queue, target)
    }
}

/// The attachments that a context's [`Target`] describes, to draw to and read back.
#[derive(Debug)]
pub struct Canvas {
    context: Context,
    attachments: Attachments,
}

impl Canvas {
    /// A canvas of this size in pixels.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], or [`Error::Device`] for a target that the device lacks.
    pub fn new(context: &Context, size: [u32; 2]) -> Result<Self, Error> {
        Ok(Self {
            context: context.clone(),
            attachments: Attachments::new(context, size)?,
        })
    }

    /// The texture that holds the picture, which another effect may read.
    pub fn texture(&self) -> &wgpu::Texture {
        self.attachments.texture()
    }

    /// A new encoder.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.context
            .device()
            .create_command_encoder(&Default::default())
    }

    /// Begins a pass that clears the canvas to a colour, depth to 1 and stencil to 0.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clear: wgpu::Color,
    ) -> wgpu::RenderPass<'e> {
        self.attachments.begin(encoder, Some(clear))
    }

    /// Submits an encoder, and waits until the GPU has run it.
    ///
    /// # Errors
    ///
    /// [`Error::Device`] if wgpu refuses the commands.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<(), Error> {
        let device = &self.context.shared.device;
        device.checked(|_| device.queue.submit([encoder.finish()]))?;
        device
            .raw
            .poll(wgpu::PollType::wait_indefinitely())
            .map(drop)
            .map_err(|error| Error::Device(error.to_string()))
    }

    /// Submits an encoder, and gives the picture: the target's own bytes, rows from the top.
    ///
    /// # Errors
    ///
    /// As [`Self::submit`].
    pub fn read(&self, mut encoder: wgpu::CommandEncoder) -> Result<Vec<u8>, Error> {
        let texture = self.texture();
        let row = texture.width() * texture.format().block_copy_size(None).unwrap_or(4);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = stride as usize * texture.height() as usize;
        let device = &self.context.shared.device;
        let buffer = device.buffer(bytes, wgpu::BufferUsages::MAP_READ)?;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.submit(encoder)?;
        let mapped = buffer
            .get_mapped_range(..)
            .map_err(|error| Error::Device(error.to_string()))?;
        Ok(mapped
            .chunks(stride as usize)
            .map(|padded| &padded[..row as usize])
            .collect::<Vec<_>>()
            .concat())
    }
}
