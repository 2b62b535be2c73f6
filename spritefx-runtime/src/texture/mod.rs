//! Textures for effects to read.

mod coverage;
mod frame_mips;
mod image;
mod inquiry;
mod options;
mod packer;
mod packing;
mod reading;
mod regions;
mod slices;
mod survey;
mod table;

pub use options::{Alpha, TextureOptions};
pub use packing::{Packing, Rotation};
pub use reading::Reading;
pub use regions::{Atlas, Region, TextureId};
pub use slices::{Fill, Slices};
pub use table::SharedTable;

use crate::context::Context;
use crate::device::{lock, view_dimension};
use crate::error::Error;
use coverage::Coverage;
use frame_mips::FrameMips;
use image::Image;
use inquiry::Inquiry;
use regions::{MAX_COORDINATE, Regions};
use spritefx_core::abi::InputFlags;
use spritefx_core::{Dimension, Filter, Input};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use survey::{Shortcuts, is_flat, survey};

/// An image, atlas, cube map or volume, with the way to read it. Clones are cheap and equal.
///
/// ```no_run
/// use spritefx_runtime::{Context, Error, Region, Texture, TextureOptions};
///
/// /// A strip of four 32x32 frames.
/// fn walk(context: &Context, rgba: &[u8]) -> Result<(Texture, Vec<Region>), Error> {
///     let atlas = Texture::from_rgba(context, [128, 32], rgba, TextureOptions::default())?;
///     let frames = (0..4).map(|index| atlas.region(32 * index, 0, 32, 32));
///     let frames = frames.collect::<Result<_, _>>()?;
///     Ok((atlas, frames))
/// }
/// ```
#[derive(Clone)]
pub struct Texture(Arc<Inner>);

struct Inner {
    id: TextureId,
    /// A layer swaps it when it resizes.
    raw: Mutex<wgpu::Texture>,
    /// Counts those swaps, and the times that its art is replaced.
    generation: AtomicU64,
    options: TextureOptions,
    /// The width, height and layers that were uploaded. `None` for the program's own texture.
    uploaded: Option<[u32; 3]>,
    /// Whether its texels may change at any time.
    is_live: bool,
    shortcuts: Mutex<Shortcuts>,
    regions: Mutex<Regions>,
}

impl Texture {
    /// Uploads 8-bit RGBA, rows from the top. [`Filter::Mipmap`] also makes the mip levels, and
    /// keeps a copy of the bytes from which to make those of each [`Self::region`].
    ///
    /// # Errors
    ///
    /// As [`Self::from_layers`].
    pub fn from_rgba(
        context: &Context,
        size: [u32; 2],
        rgba: &[u8],
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        Self::from_layers(context, Dimension::D2, [size[0], size[1], 1], rgba, options)
    }

    /// Uploads layers of 8-bit RGBA, one after another: an array, the slices of a volume, or a
    /// cube map's faces in the order +x, -x, +y, -y, +z, -z.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], [`Error::WrongByteCount`], or [`Error::Device`] if the device has no
    /// room for the texture or does not take this many layers.
    pub fn from_layers(
        context: &Context,
        dimension: Dimension,
        [width, height, layers]: [u32; 3],
        rgba: &[u8],
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        let options: TextureOptions = options.into();
        let device = &context.shared.device;
        device.check_size([width, height])?;
        let mut image = Image::from_rgba([width, height, layers], rgba)?;
        if layers == 0 {
            return Err(Error::UnsuitableTexture("it has no layers".into()));
        }
        // OpenGL would take some arrays for a picture or for cube maps.
        let is_gl_array = dimension == Dimension::D2Array && device.backend == wgpu::Backend::Gl;
        if is_gl_array && reading::kind_on_gl(image.extent) != view_dimension(dimension) {
            image.repeat_last_layer();
        }
        let raw_dimension = view_dimension(dimension).compatible_texture_dimension();
        let raw = image.upload(device, raw_dimension, options)?;

        let (shortcuts, coverage) = survey(device, &image, &raw, options)?;
        let mips = (is_flat(&raw) && options.filter == Filter::Mipmap).then(|| {
            let max_side = device.limits.max_texture_dimension_2d.min(MAX_COORDINATE);
            FrameMips::new(image.crop([0, 0, width, height]), options.alpha, max_side)
        });
        let regions = Regions::new([width, height], coverage, mips);
        Ok(Self(Arc::new(Inner {
            id: regions.id(),
            raw: Mutex::new(raw),
            generation: AtomicU64::new(0),
            options,
            uploaded: Some([width, height, layers]),
            is_live: false,
            shortcuts: Mutex::new(shortcuts),
            regions: Mutex::new(regions),
        })))
    }

    /// Wraps the program's own texture, such as a render target, in any format of floats or
    /// normalised integers. It is read afresh at every draw. A format that the device cannot
    /// filter is filtered by the shader. For art, [`Self::from_wgpu_static`] is faster.
    ///
    /// # Errors
    ///
    /// [`Error::UnsuitableTexture`] if it lacks the usage `TEXTURE_BINDING`, is multisampled, or
    /// holds integers or depth.
    pub fn from_wgpu(
        context: &Context,
        texture: &wgpu::Texture,
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        Self::wrap(context, texture, options.into(), true)
    }

    /// As [`Self::from_wgpu`], for a texture whose texels will never change, such as art that an
    /// engine has loaded. Sprites then skip its transparent parts and their hidden pixels, and
    /// keep its blurs and distances from frame to frame.
    ///
    /// This submits work that reads the texture, so whatever fills it must have been submitted, or
    /// written through the queue. It does not wait for the GPU.
    ///
    /// # Errors
    ///
    /// As [`Self::from_wgpu`], or [`Error::Device`].
    pub fn from_wgpu_static(
        context: &Context,
        texture: &wgpu::Texture,
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        let options: TextureOptions = options.into();
        let wrapper = Self::wrap(context, texture, options, false)?;
        if is_flat(texture) {
            let inquiry = Inquiry::new(context, texture, options.filter)?;
            wrapper.regions().expect(inquiry);
        }
        Ok(wrapper)
    }

    fn wrap(
        context: &Context,
        texture: &wgpu::Texture,
        options: TextureOptions,
        is_live: bool,
    ) -> Result<Self, Error> {
        let format = texture.format();
        let usage = texture.usage();
        let sample_type = format.sample_type(None, Some(context.shared.device.features));
        let problem = if !usage.contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            "its usage lacks `TEXTURE_BINDING`".into()
        } else if texture.sample_count() > 1 {
            "it is multisampled; resolve it first".into()
        } else if !matches!(sample_type, Some(wgpu::TextureSampleType::Float { .. })) {
            format!("effects cannot read the format {format:?}")
        } else {
            let coverage = Coverage::full(options.filter);
            let regions = Regions::new([texture.width(), texture.height()], coverage, None);
            return Ok(Self(Arc::new(Inner {
                id: regions.id(),
                raw: Mutex::new(texture.clone()),
                generation: AtomicU64::new(0),
                options,
                uploaded: None,
                is_live,
                shortcuts: Mutex::default(),
                regions: Mutex::new(regions),
            })));
        };
        Err(Error::UnsuitableTexture(problem))
    }

    /// Replaces the texels with others of the same size, for art that has been reloaded. `rgba`
    /// has all the layers. Clones, regions, batches and passes keep working, and draw the new art.
    ///
    /// Call it before the frame's `prepare` or `update`, from which a batch learns where the new
    /// art is transparent.
    ///
    /// # Errors
    ///
    /// [`Error::WrongByteCount`], [`Error::Device`], or [`Error::UnsuitableTexture`] for another
    /// size or a texture from [`Self::from_wgpu`]. The old art then stays.
    pub fn replace(&self, context: &Context, size: [u32; 2], rgba: &[u8]) -> Result<(), Error> {
        let raw = &self.raw();
        let options = &self.0.options;
        let Some(extent @ [width, height, _]) = self.0.uploaded else {
            let problem = "it wraps the program's own texture; write to that";
            return Err(Error::UnsuitableTexture(problem.into()));
        };
        if size != [width, height] {
            return Err(Error::UnsuitableTexture(format!(
                "it is {width}x{height} and the new art is {}x{}; make a new texture",
                size[0], size[1]
            )));
        }
        let mut image = Image::from_rgba(extent, rgba)?;
        if self.has_spare_layer() {
            image.repeat_last_layer();
        }
        let device = &context.shared.device;
        let (shortcuts, coverage) = survey(device, &image, raw, *options)?;
        // No batch may bind the new table with the old shortcuts.
        let mut regions = lock(&self.0.regions);
        device.checked(|_| image.fill(device, raw, options.alpha))?;
        *lock(&self.0.shortcuts) = shortcuts;
        regions.replace(coverage, &image);
        self.0.generation.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Makes a texture of [`Self::from_wgpu`] wrap another of the same format, at any size.
    pub(crate) fn rewrap(&self, raw: &wgpu::Texture) {
        let mut regions = lock(&self.0.regions);
        regions.resize([raw.width(), raw.height()]);
        *lock(&self.0.raw) = raw.clone();
        self.0.generation.fetch_add(1, Ordering::Relaxed);
    }

    /// Grows with each [`Self::rewrap`] and [`Self::replace`], after which earlier bindings and
    /// results are out of date.
    pub(crate) fn generation(&self) -> u64 {
        self.0.generation.load(Ordering::Relaxed)
    }

    /// Whether its texels may change at any time.
    pub(crate) fn is_live(&self) -> bool {
        self.0.is_live
    }

    /// Whether each texel is known to be either opaque or clear.
    pub(crate) fn is_cut_out(&self) -> bool {
        lock(&self.0.shortcuts).is_cut_out
    }

    pub(crate) fn raw(&self) -> wgpu::Texture {
        lock(&self.0.raw).clone()
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        let raw = lock(&self.0.raw);
        [raw.width(), raw.height()]
    }

    /// One frame of an atlas, in texels from the top left. Asking again gives the same region.
    /// Regions may overlap.
    ///
    /// # Errors
    ///
    /// [`Error::BadRegion`] if it is empty or reaches outside, or [`Error::TooManyRegions`].
    pub fn region(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Region, Error> {
        self.packed_region(Packing::new(x, y, width, height))
    }

    /// A frame that a packer has trimmed or rotated. Sprites and effects see the upright, untrimmed
    /// frame, which is transparent black where it was trimmed.
    ///
    /// # Errors
    ///
    /// As [`Self::region`], [`Error::BadTrim`], or [`Error::BadSize`] for a side over 32,767.
    pub fn packed_region(&self, packing: Packing) -> Result<Region, Error> {
        lock(&self.0.regions).find(packing)
    }

    /// A frame that fills a sprite of any size with nine slices, or with tiles. An effect sees one
    /// picture of the sprite's whole size. Asking again gives the same region.
    ///
    /// # Errors
    ///
    /// [`Error::BadSlices`], [`Error::TooManyRegions`], or [`Error::ForeignRegion`] for a frame of
    /// another texture.
    pub fn sliced_region(&self, frame: Region, slices: Slices) -> Result<Region, Error> {
        lock(&self.0.regions).slice(frame, slices)
    }

    /// The whole texture as one frame.
    pub fn whole(&self) -> Region {
        lock(&self.0.regions).whole()
    }

    pub(crate) fn id(&self) -> TextureId {
        self.0.id
    }

    pub(crate) fn regions(&self) -> MutexGuard<'_, Regions> {
        lock(&self.0.regions)
    }

    pub(crate) fn options(&self) -> TextureOptions {
        self.0.options
    }

    fn has_spare_layer(&self) -> bool {
        let stored = self.raw().depth_or_array_layers();
        self.0.uploaded.is_some_and(|[.., layers]| layers < stored)
    }

    /// Its entry in `iChannelResolution`.
    pub(crate) fn extent(&self) -> [u32; 3] {
        let raw = lock(&self.0.raw);
        let depth = match raw.dimension() {
            wgpu::TextureDimension::D3 => raw.depth_or_array_layers(),
            _ => 1,
        };
        [raw.width(), raw.height(), depth]
    }

    /// What sprites need in order to read all its regions so far.
    pub(crate) fn atlas(&self, context: &Context) -> Result<Atlas, Error> {
        lock(&self.0.regions).atlas(&context.shared.device)
    }

    /// How to read it whole or, given its `atlas`, frame by frame.
    pub(crate) fn reading(
        &self,
        context: &Context,
        input: &Input,
        atlas: Option<&Atlas>,
    ) -> Result<Reading, Error> {
        let copy = atlas.and_then(|atlas| atlas.copy.as_ref());
        let raw = &copy.cloned().unwrap_or_else(|| self.raw());
        let mut reading = Reading::new(context, raw, self.0.options, input)?;
        let has_frame_mips = atlas.is_some_and(|atlas| atlas.has_frame_mips)
            && reading.flags.contains(InputFlags::MIPMAP);
        reading.flags.set(InputFlags::FRAME_MIPS, has_frame_mips);
        let is_packed = atlas.is_some_and(|atlas| atlas.has_packed_frames);
        // In the copy, frames are unpacked, and have the clear texels that were trimmed.
        let is_unpacked = is_packed && copy.is_some();
        reading
            .flags
            .set(InputFlags::PACKED, is_packed && !is_unpacked);
        let is_opaque = lock(&self.0.shortcuts).is_opaque && !is_unpacked;
        reading.flags.set(InputFlags::OPAQUE, is_opaque);
        let has_spare_layer = self.has_spare_layer();
        reading.flags.set(InputFlags::SPARE_LAYER, has_spare_layer);
        Ok(reading)
    }

    /// Makes a linear reading faster, for a shader that shows nothing of a clear texel's colour.
    pub(crate) fn forget_hidden_colors(&self, reading: &mut Reading) {
        if let Some(view) = &lock(&self.0.shortcuts).blackened {
            reading.view = view.clone();
            reading.flags |= InputFlags::PREMULTIPLIED;
        }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Texture")
            .field("size", &self.size())
            .field("options", &self.0.options)
            .finish_non_exhaustive()
    }
}
