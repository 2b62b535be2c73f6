//! Textures for effects to read.

pub(crate) mod regions;

use crate::context::{descriptor, lock, view_dimension};
use crate::target::flags;
use crate::texture::regions::{Coverage, Regions};
use crate::{ColorSpace, Context, Error, Region};
use spritefx_core::abi::input;
use spritefx_core::{Dimension, Filter, Input, Wrap};
use std::sync::{Arc, Mutex};

/// How a texture's colour relates to its alpha. Effects always see straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alpha {
    /// Independent, as in a PNG file.
    #[default]
    Straight,
    /// The stored numbers were multiplied by alpha, as a texture packer does.
    Premultiplied,
    /// Left by blending into the texture from transparent black: multiplied in linear light if the
    /// format is sRGB or float.
    Blended,
}

/// How effects read a texture. An effect's own `nearest` or `repeat` comes first. A [`Filter`]
/// alone converts to this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureOptions {
    /// Between texels.
    pub filter: Filter,
    /// Outside 0..1.
    pub wrap: Wrap,
    /// Straight or premultiplied.
    pub alpha: Alpha,
    /// What its numbers mean.
    pub color_space: ColorSpace,
}

impl From<Filter> for TextureOptions {
    fn from(filter: Filter) -> Self {
        Self {
            filter,
            ..Self::default()
        }
    }
}

/// An image, atlas, cube map or volume, with the way to read it. Clones are cheap and equal.
#[derive(Clone)]
pub struct Texture(Arc<Inner>);

struct Inner {
    texture: wgpu::Texture,
    options: TextureOptions,
    is_opaque: bool,
    /// For art whose texels are all either opaque or clear: the same with the clear ones black.
    /// That is premultiplied with no loss, so a sampler can filter it.
    blackened: Option<wgpu::TextureView>,
    regions: Mutex<Regions>,
}

/// All that binding one input needs.
pub(crate) struct Reading {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    pub flags: u32,
    pub is_filterable: bool,
}

impl Texture {
    /// Uploads 8-bit RGBA, rows from the top. [`Filter::Mipmap`] also makes the mip levels.
    ///
    /// Only a texture made this way tells the runtime where it is transparent, which lets sprites
    /// skip those parts.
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
    pub fn from_layers(
        context: &Context,
        dimension: Dimension,
        [width, height, layers]: [u32; 3],
        rgba: &[u8],
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        let options: TextureOptions = options.into();
        context.check_size([width, height])?;
        let expected = (width as usize * height as usize * 4).saturating_mul(layers as usize);
        if rgba.len() != expected {
            return Err(Error::WrongByteCount {
                expected,
                given: rgba.len(),
            });
        }
        let mut descriptor = descriptor(
            [width, height],
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        descriptor.dimension = view_dimension(dimension).compatible_texture_dimension();
        descriptor.size.depth_or_array_layers = layers;
        if options.filter == Filter::Mipmap {
            descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        }
        let texture = context.checked(|device| device.create_texture(&descriptor))?;
        let mut texels = std::borrow::Cow::Borrowed(rgba.as_chunks::<4>().0);
        let extents: Vec<_> = (0..descriptor.mip_level_count)
            .filter_map(|level| descriptor.mip_level_size(level))
            .collect();
        for (mip_level, &extent) in (0..).zip(&extents) {
            if mip_level > 0 {
                texels = downsample(
                    &texels,
                    extents[mip_level as usize - 1],
                    extent,
                    options.alpha == Alpha::Straight,
                )
                .into();
            }
            upload(context, &texture, mip_level, extent, &texels);
        }
        let texels = rgba.as_chunks::<4>().0;
        let is_opaque = texels.iter().all(|texel| texel[3] == 255);
        let is_cut_out =
            !is_opaque && layers == 1 && texels.iter().all(|texel| matches!(texel[3], 0 | 255));
        let mut blackened = None;
        if is_cut_out && (options.filter, options.alpha) == (Filter::Linear, Alpha::Straight) {
            let black: Vec<[u8; 4]> = texels
                .iter()
                .map(|&texel| if texel[3] == 0 { [0; 4] } else { texel })
                .collect();
            let copy = if black == texels {
                texture.clone()
            } else {
                context.checked(|device| device.create_texture(&descriptor))?
            };
            if copy != texture {
                upload(context, &copy, 0, descriptor.size, &black);
            }
            blackened = Some(copy.create_view(&Default::default()));
        }
        let coverage =
            (!is_opaque && layers == 1).then(|| Coverage::new(width, rgba, options.filter));
        Ok(Self(Arc::new(Inner {
            texture,
            options,
            is_opaque,
            blackened,
            regions: Mutex::new(Regions::new([width, height], coverage)),
        })))
    }

    /// Wraps the program's own texture, such as a render target, in any format of floats or
    /// normalised integers. It is read afresh at every draw. A format that the device cannot
    /// filter is filtered by the shader.
    pub fn from_wgpu(
        context: &Context,
        texture: &wgpu::Texture,
        options: impl Into<TextureOptions>,
    ) -> Result<Self, Error> {
        let format = texture.format();
        let problem = if !texture
            .usage()
            .contains(wgpu::TextureUsages::TEXTURE_BINDING)
        {
            "its usage lacks `TEXTURE_BINDING`".into()
        } else if texture.sample_count() > 1 {
            "it is multisampled; resolve it first".into()
        } else if !matches!(
            format.sample_type(None, Some(context.device().features())),
            Some(wgpu::TextureSampleType::Float { .. })
        ) {
            format!("effects cannot read the format {format:?}")
        } else {
            let regions = Mutex::new(Regions::new([texture.width(), texture.height()], None));
            return Ok(Self(Arc::new(Inner {
                texture: texture.clone(),
                options: options.into(),
                is_opaque: false,
                blackened: None,
                regions,
            })));
        };
        Err(Error::UnsuitableTexture(problem))
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        [self.0.texture.width(), self.0.texture.height()]
    }

    /// One frame of an atlas, in texels from the top left. Asking again gives the same region.
    pub fn region(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Region, Error> {
        self.regions().find([x, y, width, height])
    }

    /// The whole texture as one frame.
    pub fn whole(&self) -> Region {
        self.regions().whole()
    }

    pub(crate) fn regions(&self) -> std::sync::MutexGuard<'_, Regions> {
        lock(&self.0.regions)
    }

    pub(crate) fn options(&self) -> TextureOptions {
        self.0.options
    }

    pub(crate) fn extent(&self) -> [u32; 3] {
        let depth = if self.0.texture.dimension() == wgpu::TextureDimension::D3 {
            self.0.texture.depth_or_array_layers()
        } else {
            1
        };
        [self.0.texture.width(), self.0.texture.height(), depth]
    }

    /// Makes a linear reading faster, for a shader that shows nothing of a clear texel's colour.
    pub(crate) fn forget_hidden_colors(&self, reading: &mut Reading) {
        if let Some(view) = &self.0.blackened {
            reading.view = view.clone();
            reading.flags = reading.flags | input::PREMULTIPLIED;
        }
    }

    pub(crate) fn reading(&self, context: &Context, input: &Input) -> Result<Reading, Error> {
        let mut reading = Reading::new(context, &self.0.texture, self.0.options, input)?;
        reading.flags |= flags([(self.0.is_opaque, input::OPAQUE)]);
        Ok(reading)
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

impl Reading {
    pub fn blank(context: &Context, dimension: Dimension) -> Self {
        Self {
            view: context.blank(dimension),
            sampler: context.sampler(Filter::Linear, Wrap::Clamp, true),
            flags: 0,
            is_filterable: true,
        }
    }

    pub fn new(
        context: &Context,
        texture: &wgpu::Texture,
        options: TextureOptions,
        input: &Input,
    ) -> Result<Self, Error> {
        let filter = input.filter.unwrap_or(options.filter);
        let format = texture.format();
        let dimension = view_dimension(input.dimension);
        let is_filterable = format.sample_type(None, Some(context.device().features()))
            == Some(wgpu::TextureSampleType::Float { filterable: true });
        let is_cube = texture.depth_or_array_layers() == 6 && texture.width() == texture.height();
        if dimension.compatible_texture_dimension() != texture.dimension()
            || (input.dimension == Dimension::Cube && !is_cube)
        {
            return Err(Error::UnsuitableTexture(format!(
                "the effect reads a {dimension:?} texture there"
            )));
        }
        if !is_filterable && filter != Filter::Nearest && input.dimension != Dimension::D2 {
            return Err(Error::UnsuitableTexture(format!(
                "this device cannot filter a {dimension:?} texture of {format:?}"
            )));
        }
        let is_linear = options.color_space.is_linear(format);
        // The sampler would blend linear light, where a browser blends gamma values.
        let in_shader = filter != Filter::Nearest
            && input.dimension == Dimension::D2
            && (is_linear || !is_filterable);
        let levels = if filter == Filter::Mipmap {
            texture.mip_level_count()
        } else {
            1
        };
        let view = wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            mip_level_count: Some(levels),
            array_layer_count: (input.dimension == Dimension::D2).then_some(1),
            ..Default::default()
        };
        let flags = flags([
            (is_linear, input::LINEAR),
            (
                options.alpha == Alpha::Premultiplied
                    || (options.alpha == Alpha::Blended && !is_linear),
                input::PREMULTIPLIED,
            ),
            (
                options.alpha == Alpha::Blended && is_linear,
                input::PREMULTIPLIED_LINEAR,
            ),
            (filter == Filter::Nearest, input::NEAREST),
            (
                levels > 1,
                input::MIPMAP | (levels - 1) << input::LAST_LEVEL_SHIFT,
            ),
            (in_shader, input::SHADER_FILTER),
        ]);
        let sampler = context.sampler(
            filter,
            input.wrap.unwrap_or(options.wrap),
            filter != Filter::Nearest && !in_shader,
        );
        Ok(Self {
            view: context.checked(|_| texture.create_view(&view))?,
            sampler,
            flags,
            is_filterable,
        })
    }
}

fn upload(
    context: &Context,
    texture: &wgpu::Texture,
    mip_level: u32,
    extent: wgpu::Extent3d,
    texels: &[[u8; 4]],
) {
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(extent.width * 4),
        rows_per_image: Some(extent.height),
    };
    context.queue().write_texture(
        wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        },
        texels.as_flattened(),
        layout,
        extent,
    );
}

/// The next mip level: the mean of each box of texels. With straight alpha each colour counts by
/// its alpha, so that the hidden colour of clear texels does not seep in.
fn downsample(
    texels: &[[u8; 4]],
    from: wgpu::Extent3d,
    to: wgpu::Extent3d,
    by_alpha: bool,
) -> Vec<[u8; 4]> {
    let [from, to] = [from, to].map(|extent| {
        [extent.width, extent.height, extent.depth_or_array_layers].map(|side| side as usize)
    });
    let covered = |axis: usize, index: usize| {
        index * from[axis] / to[axis]..((index + 1) * from[axis]).div_ceil(to[axis])
    };
    let mean = |index: usize| {
        let mut sums = [0.0_f32; 4];
        let mut weights = 0.0;
        let mut count = 0.0;
        for z in covered(2, index / to[0] / to[1]) {
            for y in covered(1, index / to[0] % to[1]) {
                for texel in &texels[(z * from[1] + y) * from[0]..][covered(0, index % to[0])] {
                    let weight = if by_alpha {
                        f32::from(texel[3]) + 1e-3
                    } else {
                        1.0
                    };
                    (0..3).for_each(|channel| sums[channel] += f32::from(texel[channel]) * weight);
                    sums[3] = sums[3] + f32::from(texel[3]);
                    weights = weights + weight;
                    count = count + 1.0;
                }
            }
        }
        [
            sums[0] / weights,
            sums[1] / weights,
            sums[2] / weights,
            sums[3] / count,
        ]
        .map(|value| value.round() as u8)
    };
    (0..to.iter().product()).map(mean).collect()
}
