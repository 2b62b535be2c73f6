//! Textures for effects to read.

mod coverage;
mod frame_mips;
mod image;
mod options;
mod packer;
mod packing;
mod reading;
mod regions;

pub use options::{Alpha, TextureOptions};
pub use packing::{Packing, Rotation};
pub use reading::Reading;
pub use regions::{Atlas, Region, TextureId};

use crate::context::Context;
use crate::device::{Device, lock, view_dimension};
use crate::error::Error;
use coverage::Coverage;
use frame_mips::FrameMips;
use image::Image;
use regions::{MAX_COORDINATE, Regions};
use spritefx_core::abi::InputFlags;
use spritefx_core::{Dimension, Filter, Input};
use std::sync::{Arc, Mutex};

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
    raw: wgpu::Texture,
    options: TextureOptions,
    is_opaque: bool,
    has_spare_layer: bool,
    /// For art whose texels are all either opaque or clear: the same with the clear ones black.
    /// That is premultiplied with no loss, so a sampler can filter it.
    blackened: Option<wgpu::TextureView>,
    regions: Mutex<Regions>,
}

impl Inner {
    /// A texture of whose texels nothing is known.
    fn new(raw: wgpu::Texture, options: TextureOptions, regions: Regions) -> Self {
        Self {
            id: regions.id(),
            raw,
            options,
            is_opaque: false,
            has_spare_layer: false,
            blackened: None,
            regions: Mutex::new(regions),
        }
    }
}

impl Texture {
    /// Uploads 8-bit RGBA, rows from the top. [`Filter::Mipmap`] also makes the mip levels, and
    /// keeps a copy of the bytes from which to make those of each [`Self::region`].
    ///
    /// Only a texture made this way tells the runtime where it is transparent, which lets sprites
    /// skip those parts.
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
        let expected = (width as usize * height as usize * 4).saturating_mul(layers as usize);
        if rgba.len() != expected {
            let given = rgba.len();
            return Err(Error::WrongByteCount { expected, given });
        }
        if layers == 0 {
            return Err(Error::UnsuitableTexture("it has no layers".into()));
        }
        let mut image = Image {
            extent: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: layers,
            },
            texels: rgba.as_chunks().0.into(),
        };
        if dimension == Dimension::D2Array && device.backend == wgpu::Backend::Gl {
            make_array_for_gl(&mut image);
        }
        let raw_dimension = view_dimension(dimension).compatible_texture_dimension();
        let raw = image.upload(device, raw_dimension, options)?;

        let is_opaque = image.texels.iter().all(|texel| texel[3] == u8::MAX);
        let is_flat = layers == 1 && raw_dimension == wgpu::TextureDimension::D2;
        let mut blackened = None;
        let mut coverage = Coverage::full(options.filter);
        if is_flat && !is_opaque {
            blackened = blacken(device, &image, &raw, options)?;
            coverage = Coverage::new(width, &image.texels, options.filter);
        }
        let mips = (is_flat && options.filter == Filter::Mipmap).then(|| {
            let max_side = device.limits.max_texture_dimension_2d.min(MAX_COORDINATE);
            FrameMips::new(image.crop([0, 0, width, height]), options.alpha, max_side)
        });
        let regions = Regions::new([width, height], coverage, mips);
        Ok(Self(Arc::new(Inner {
            is_opaque,
            has_spare_layer: image.extent.depth_or_array_layers > layers,
            blackened,
            ..Inner::new(raw, options, regions)
        })))
    }

    /// Wraps the program's own texture, such as a render target, in any format of floats or
    /// normalised integers. It is read afresh at every draw. A format that the device cannot
    /// filter is filtered by the shader.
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
            let options: TextureOptions = options.into();
            let coverage = Coverage::full(options.filter);
            let regions = Regions::new([texture.width(), texture.height()], coverage, None);
            let inner = Inner::new(texture.clone(), options, regions);
            return Ok(Self(Arc::new(inner)));
        };
        Err(Error::UnsuitableTexture(problem))
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        [self.0.raw.width(), self.0.raw.height()]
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

    /// The whole texture as one frame.
    pub fn whole(&self) -> Region {
        lock(&self.0.regions).whole()
    }

    pub(crate) fn id(&self) -> TextureId {
        self.0.id
    }

    pub(crate) fn options(&self) -> TextureOptions {
        self.0.options
    }

    /// Its entry in `iChannelResolution`.
    pub(crate) fn extent(&self) -> [u32; 3] {
        let raw = &self.0.raw;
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
        let raw = copy.unwrap_or(&self.0.raw);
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
        let is_opaque = self.0.is_opaque && !is_unpacked;
        reading.flags.set(InputFlags::OPAQUE, is_opaque);
        let has_spare_layer = self.0.has_spare_layer;
        reading.flags.set(InputFlags::SPARE_LAYER, has_spare_layer);
        Ok(reading)
    }

    /// Makes a linear reading faster, for a shader that shows nothing of a clear texel's colour.
    pub(crate) fn forget_hidden_colors(&self, reading: &mut Reading) {
        if let Some(view) = &self.0.blackened {
            reading.view = view.clone();
            reading.flags |= InputFlags::PREMULTIPLIED;
        }
    }
}

/// Repeats the last layer of an array that OpenGL would take for a picture or for cube maps. A
/// read past the end then still gives the last layer.
fn make_array_for_gl(image: &mut Image<'_>) {
    if reading::kind_on_gl(image.extent) != wgpu::TextureViewDimension::D2Array {
        let layer = image.texels.len() / image.extent.depth_or_array_layers as usize;
        let last = image.texels.len() - layer;
        image.texels.to_mut().extend_from_within(last..);
        image.extent.depth_or_array_layers += 1;
    }
}

/// [`Inner::blackened`] for an image that has been uploaded to `raw`.
fn blacken(
    device: &Device,
    image: &Image<'_>,
    raw: &wgpu::Texture,
    options: TextureOptions,
) -> Result<Option<wgpu::TextureView>, Error> {
    let is_cut_out = |texel: &[u8; 4]| matches!(texel[3], 0 | u8::MAX);
    if (options.filter, options.alpha) != (Filter::Linear, Alpha::Straight)
        || !image.texels.iter().all(is_cut_out)
    {
        return Ok(None);
    }
    let blacken = |&texel: &[u8; 4]| if texel[3] == 0 { [0; 4] } else { texel };
    let black = Image {
        extent: image.extent,
        texels: image.texels.iter().map(blacken).collect(),
    };
    let texture = if black.texels == image.texels {
        raw.clone()
    } else {
        black.upload(device, raw.dimension(), options)?
    };
    Ok(Some(texture.create_view(&Default::default())))
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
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
