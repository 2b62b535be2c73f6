//! 8-bit RGBA texels on the CPU, and their mip levels.

use super::options::{Alpha, TextureOptions};
use super::packing::Packing;
use crate::device::{Device, flat_extent, texture_descriptor};
use crate::error::Error;
use spritefx_core::Filter;
use std::borrow::Cow;
use wgpu::{Extent3d, TextureDimension};

/// The weight of a clear texel's colour, which counts only where all the texels are clear.
const CLEAR_WEIGHT: f32 = 1e-3;

/// Layers of rows from the top.
pub struct Image<'a> {
    pub extent: Extent3d,
    pub texels: Cow<'a, [[u8; 4]]>,
}

impl<'a> Image<'a> {
    pub fn from_rgba([width, height, layers]: [u32; 3], rgba: &'a [u8]) -> Result<Self, Error> {
        let expected = (width as usize * height as usize * 4).saturating_mul(layers as usize);
        if rgba.len() != expected {
            let given = rgba.len();
            return Err(Error::WrongByteCount { expected, given });
        }
        Ok(Self {
            extent: Extent3d {
                width,
                height,
                depth_or_array_layers: layers,
            },
            texels: rgba.as_chunks().0.into(),
        })
    }

    /// Adds a spare layer. A read past the end of the array then still gives the last layer.
    pub fn repeat_last_layer(&mut self) {
        let layer = self.texels.len() / self.extent.depth_or_array_layers as usize;
        let last = self.texels.len() - layer;
        self.texels.to_mut().extend_from_within(last..);
        self.extent.depth_or_array_layers += 1;
    }

    /// One layer of transparent black.
    pub fn clear(size: [u32; 2]) -> Image<'static> {
        Image {
            extent: flat_extent(size),
            texels: vec![[0; 4]; size[0] as usize * size[1] as usize].into(),
        }
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.extent.width, self.extent.height]
    }

    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.extent.width as usize + x as usize
    }

    /// A copy of a rectangle of the first layer.
    pub fn crop(&self, [x, y, width, height]: [u32; 4]) -> Image<'static> {
        let mut texels = Vec::with_capacity(width as usize * height as usize);
        for row in y..y + height {
            texels.extend_from_slice(&self.texels[self.index(x, row)..][..width as usize]);
        }
        Image {
            extent: flat_extent([width, height]),
            texels: texels.into(),
        }
    }

    /// A frame of this atlas as a loose picture: upright, and with what was trimmed.
    pub fn unpack(&self, packing: Packing) -> Image<'static> {
        if packing.is_plain() {
            return self.crop(packing.rect);
        }
        let [left, top, width, height] = packing.kept();
        let mut frame = Image::clear(packing.size());
        for row in 0..height {
            let start = frame.index(left, top + row);
            for (texel, column) in frame.texels.to_mut()[start..].iter_mut().zip(0..width) {
                let [x, y] = packing.locate(column, row);
                *texel = self.texels[self.index(x, y)];
            }
        }
        frame
    }

    /// Copies a smaller image in, with its top left corner here.
    pub fn paste(&mut self, [x, y]: [u32; 2], part: &Image<'_>) {
        for (texels, row) in part.texels.chunks(part.extent.width as usize).zip(y..) {
            let start = self.index(x, row);
            self.texels.to_mut()[start..][..texels.len()].copy_from_slice(texels);
        }
    }

    /// The next mip level: the mean of each box of texels. With straight alpha each colour counts
    /// by its alpha, so that the hidden colour of clear texels does not seep in.
    pub fn next_level(&self, dimension: TextureDimension, alpha: Alpha) -> Image<'static> {
        let sides = |extent: Extent3d| {
            [extent.width, extent.height, extent.depth_or_array_layers].map(|side| side as usize)
        };
        let extent = Extent3d {
            depth_or_array_layers: match dimension {
                TextureDimension::D3 => (self.extent.depth_or_array_layers / 2).max(1),
                _ => self.extent.depth_or_array_layers,
            },
            ..self.extent.mip_level_size(1, TextureDimension::D2)
        };
        let from = sides(self.extent);
        let to = sides(extent);
        let covered = |axis: usize, index: usize| {
            index * from[axis] / to[axis]..((index + 1) * from[axis]).div_ceil(to[axis])
        };
        let mean = |index: usize| {
            let mut mean = Mean::default();
            for z in covered(2, index / to[0] / to[1]) {
                for y in covered(1, index / to[0] % to[1]) {
                    let row = &self.texels[(z * from[1] + y) * from[0]..];
                    for &texel in &row[covered(0, index % to[0])] {
                        mean.add(texel, alpha);
                    }
                }
            }
            mean.texel()
        };
        Image {
            extent,
            texels: (0..to.iter().product()).map(mean).collect(),
        }
    }

    /// Writes it into a mip level of a texture.
    pub fn write(&self, device: &Device, texture: &wgpu::Texture, level: u32, origin: [u32; 2]) {
        let bytes = self.texels.as_flattened();
        device.write_texels(texture, level, origin, self.extent, bytes);
    }

    /// A texture that holds it, and its mip levels if the filter needs them.
    pub fn upload(
        &self,
        device: &Device,
        dimension: TextureDimension,
        options: TextureOptions,
    ) -> Result<wgpu::Texture, Error> {
        let has_mips = options.filter == Filter::Mipmap;
        let texture = create_texture(device, self.extent, dimension, has_mips)?;
        self.fill(device, &texture, options.alpha);
        Ok(texture)
    }

    /// Writes every mip level of a texture of its size.
    pub fn fill(&self, device: &Device, texture: &wgpu::Texture, alpha: Alpha) {
        self.write(device, texture, 0, [0, 0]);
        let mut finer: Option<Image<'_>> = None;
        for level in 1..texture.mip_level_count() {
            let source = finer.as_ref().unwrap_or(self);
            let image = source.next_level(texture.dimension(), alpha);
            image.write(device, texture, level, [0, 0]);
            finer = Some(image);
        }
    }
}

/// A texture for images to be written into.
pub fn create_texture(
    device: &Device,
    size: Extent3d,
    dimension: TextureDimension,
    has_mips: bool,
) -> Result<wgpu::Texture, Error> {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor {
        size,
        dimension,
        mip_level_count: if has_mips {
            size.max_mips(dimension)
        } else {
            1
        },
        ..texture_descriptor([size.width, size.height], format, usage)
    };
    device.checked(|raw| raw.create_texture(&descriptor))
}

#[derive(Default)]
struct Mean {
    color: [f32; 3],
    weights: f32,
    alpha: f32,
    count: f32,
}

impl Mean {
    fn add(&mut self, texel: [u8; 4], alpha: Alpha) {
        let weight = match alpha {
            Alpha::Straight => f32::from(texel[3]) + CLEAR_WEIGHT,
            _ => 1.0,
        };
        for (sum, part) in self.color.iter_mut().zip(texel) {
            *sum += f32::from(part) * weight;
        }
        self.weights += weight;
        self.alpha += f32::from(texel[3]);
        self.count += 1.0;
    }

    fn texel(&self) -> [u8; 4] {
        let [red, green, blue] = self.color.map(|sum| sum / self.weights);
        [red, green, blue, self.alpha / self.count].map(|part| part.round() as u8)
    }
}
