//! The table of regions of an extended shader, which holds those of all the atlases of a draw.
//! `abi::extended` has its layout.

use super::reading::kind_on_gl;
use crate::device::{Device, flat_extent, texture_descriptor};
use crate::error::Error;
use spritefx_core::abi::REGIONS_PER_ROW;
use spritefx_core::abi::extended::TEXELS_PER_REGION;
use wgpu::TextureViewDimension::D2Array;

/// The texels of one region.
pub type Entry = [[u32; 4]; TEXELS_PER_REGION as usize];

/// An entry never changes once it is written, so that earlier draws are safe.
pub struct SharedTable {
    pub view: wgpu::TextureView,
}

impl SharedTable {
    /// A table with room for this many regions in each of its layers.
    pub fn new(device: &Device, layers: usize, regions: usize) -> Result<Self, Error> {
        let rows = (regions as u32)
            .div_ceil(REGIONS_PER_ROW)
            .next_power_of_two();
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = [REGIONS_PER_ROW * TEXELS_PER_REGION, rows];
        let mut descriptor = texture_descriptor(size, wgpu::TextureFormat::Rgba32Uint, usage);
        descriptor.size.depth_or_array_layers = layers as u32;
        if kind_on_gl(descriptor.size) != D2Array {
            descriptor.size.depth_or_array_layers += 1;
        }
        let view = wgpu::TextureViewDescriptor {
            dimension: Some(D2Array),
            ..Default::default()
        };
        let view = device.checked(|raw| raw.create_texture(&descriptor).create_view(&view))?;
        Ok(Self { view })
    }

    /// The regions that a layer has room for.
    pub fn capacity(&self) -> usize {
        (self.view.texture().height() * REGIONS_PER_ROW) as usize
    }

    /// Writes regions into a layer, from the index `first` on.
    pub fn write(&self, device: &Device, layer: u32, mut first: u32, mut regions: &[Entry]) {
        while !regions.is_empty() {
            let column = first % REGIONS_PER_ROW;
            let count = (REGIONS_PER_ROW - column).min(regions.len() as u32);
            let (row, rest) = regions.split_at(count as usize);
            let origin = wgpu::Origin3d {
                x: column * TEXELS_PER_REGION,
                y: first / REGIONS_PER_ROW,
                z: layer,
            };
            let target = wgpu::TexelCopyTextureInfo {
                origin,
                ..self.view.texture().as_image_copy()
            };
            let extent = flat_extent([count * TEXELS_PER_REGION, 1]);
            let bytes = bytemuck::cast_slice(row);
            device
                .queue
                .write_texture(target, bytes, Default::default(), extent);
            first += count;
            regions = rest;
        }
    }
}
