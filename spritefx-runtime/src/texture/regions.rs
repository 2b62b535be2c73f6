//! The frames of an atlas, and the table through which the vertex stage finds them.

use super::coverage::{Coverage, Shape};
use super::frame_mips::FrameMips;
use super::image::Image;
use super::packing::Packing;
use crate::device::{Device, flat_extent, texture_descriptor};
use crate::error::Error;
use spritefx_core::abi::sprite::region_texel;
use spritefx_core::abi::{MAX_REGIONS, REGIONS_PER_ROW};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// The table holds coordinates in 16 bits.
pub const MAX_COORDINATE: u32 = u16::MAX as u32;

/// Tells a texture from every other that the program ever makes.
pub type TextureId = u64;

/// One frame of a [`crate::Texture`], from [`crate::Texture::region`],
/// [`crate::Texture::packed_region`] or [`crate::Texture::whole`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub(crate) texture: TextureId,
    /// Its place in that texture's table.
    pub(crate) index: u32,
    size: [u32; 2],
}

impl Region {
    /// The width and height in texels: upright, and with what was trimmed.
    pub fn size(self) -> [u32; 2] {
        self.size
    }
}

/// What sprites bind to read the regions of a texture. It serves all the regions that there were
/// when it was made, for good.
#[derive(Clone, PartialEq)]
pub struct Atlas {
    pub table: wgpu::TextureView,
    /// The texture that the table refers to, if that is not the original.
    pub copy: Option<wgpu::Texture>,
    /// Whether each frame has mip levels of its own.
    pub has_frame_mips: bool,
    /// Whether the table has the shapes of the frames.
    pub has_shapes: bool,
    /// Whether some frames are trimmed or rotated. In the `copy`, they no longer are.
    pub has_packed_frames: bool,
}

pub struct Regions {
    id: TextureId,
    size: [u32; 2],
    coverage: Coverage,
    mips: Option<FrameMips>,
    indices: HashMap<Packing, u32>,
    /// The index of the whole texture, once it has been asked for.
    whole: Option<u32>,
    entries: Vec<(Packing, Shape)>,
    has_packed_frames: bool,
    table: Option<wgpu::TextureView>,
    /// The entries that the table holds.
    uploaded: usize,
}

impl Regions {
    pub fn new(size: [u32; 2], coverage: Coverage, mips: Option<FrameMips>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            size,
            coverage,
            mips,
            indices: HashMap::new(),
            whole: None,
            entries: Vec::new(),
            has_packed_frames: false,
            table: None,
            uploaded: 0,
        }
    }

    pub fn id(&self) -> TextureId {
        self.id
    }

    /// The whole texture, for which the table always keeps an entry free.
    pub fn whole(&mut self) -> Region {
        let index = match self.whole {
            Some(index) => index,
            None => self.add(Packing::new(0, 0, self.size[0], self.size[1])),
        };
        self.whole = Some(index);
        self.region(index, self.size)
    }

    pub fn find(&mut self, packing: Packing) -> Result<Region, Error> {
        let rect @ [x, y, width, height] = packing.rect;
        let fits = |start: u32, length: u32, side: u32| {
            length > 0 && start.saturating_add(length) <= side.min(MAX_COORDINATE)
        };
        if !fits(x, width, self.size[0]) || !fits(y, height, self.size[1]) {
            let size = self.size;
            return Err(Error::BadRegion { rect, size });
        }
        let packing = packing.checked()?;
        if packing.is_plain() && [width, height] == self.size {
            return Ok(self.whole());
        }
        if let Some(&index) = self.indices.get(&packing) {
            return Ok(self.region(index, packing.size()));
        }
        if self.indices.len() + 1 == MAX_REGIONS as usize {
            return Err(Error::TooManyRegions { limit: MAX_REGIONS });
        }
        let index = self.add(packing);
        self.indices.insert(packing, index);
        Ok(self.region(index, packing.size()))
    }

    pub fn size_of(&self, index: u32) -> [u32; 2] {
        self.entries[index as usize].0.size()
    }

    fn region(&self, index: u32, size: [u32; 2]) -> Region {
        Region {
            texture: self.id,
            index,
            size,
        }
    }

    fn add(&mut self, packing: Packing) -> u32 {
        self.entries.push((packing, self.coverage.shape(packing)));
        let is_first_packed = !packing.is_plain() && !self.has_packed_frames;
        self.has_packed_frames |= is_first_packed;
        let has_moved = self.mips.as_mut().is_some_and(|mips| mips.add(packing));
        // An entry of a table never changes, so that earlier draws are safe.
        if has_moved || is_first_packed {
            self.table = None;
        }
        self.entries.len() as u32 - 1
    }

    /// Follows the texture's new texels. The next [`Atlas`] differs from every earlier one, so
    /// that batches bind afresh.
    pub fn replace(&mut self, coverage: Coverage, image: &Image<'_>) {
        for (packing, shape) in &mut self.entries {
            *shape = coverage.shape(*packing);
        }
        self.coverage = coverage;
        if let Some(mips) = &mut self.mips {
            mips.replace(image.crop([0, 0, self.size[0], self.size[1]]));
        }
        self.table = None;
    }

    /// Follows a wrapped texture to another size. The whole stays the whole, and other frames are
    /// cut to what there is.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
        if let Some(whole) = self.whole {
            self.entries[whole as usize].0 = Packing::new(0, 0, size[0], size[1]);
        }
        self.table = None;
    }

    /// Brings the GPU up to date.
    pub fn atlas(&mut self, device: &Device) -> Result<Atlas, Error> {
        let copy = match &mut self.mips {
            Some(mips) => mips.texture(device)?.cloned(),
            None => None,
        };
        Ok(Atlas {
            table: self.table(device)?,
            copy,
            has_frame_mips: self.mips.as_ref().is_some_and(FrameMips::is_exact),
            has_shapes: !self.coverage.is_full() || self.has_packed_frames,
            has_packed_frames: self.has_packed_frames,
        })
    }

    fn table(&mut self, device: &Device) -> Result<wgpu::TextureView, Error> {
        let count = self.entries.len() as u32;
        let rows = count.div_ceil(REGIONS_PER_ROW).next_power_of_two();
        let texels_per_region = 1 + u32::from(self.has_packed_frames);
        let table = match &self.table {
            Some(table) if table.texture().height() >= rows => table.clone(),
            _ => {
                self.uploaded = 0;
                let size = [REGIONS_PER_ROW * texels_per_region, rows];
                self.table.insert(create_table(device, size)?).clone()
            }
        };
        while self.uploaded < self.entries.len() {
            let x = self.uploaded as u32 % REGIONS_PER_ROW;
            let y = self.uploaded as u32 / REGIONS_PER_ROW;
            let end = count.min((y + 1) * REGIONS_PER_ROW) as usize;
            for half in 0..texels_per_region {
                let texel = |index| self.texels(index)[half as usize];
                let texels: Vec<_> = (self.uploaded..end).map(texel).collect();
                let origin = [x + half * REGIONS_PER_ROW, y];
                let extent = flat_extent([texels.len() as u32, 1]);
                let bytes = bytemuck::cast_slice(&texels);
                device.write_texels(table.texture(), 0, origin, extent, bytes);
            }
            self.uploaded = end;
        }
        Ok(table)
    }

    /// An entry's texels in the left and right halves of the table.
    fn texels(&self, index: usize) -> [[u32; 4]; 2] {
        let (packing, shape) = self.entries[index];
        let packing = match &self.mips {
            Some(mips) => mips.packing(index),
            None => packing.within(self.size),
        };
        let [x, y, ..] = packing.rect;
        let [width, height] = packing.size();
        let region = region_texel([x, y, width, height], shape.margins, shape.cuts);
        [region, packing.texel()]
    }
}

fn create_table(device: &Device, size: [u32; 2]) -> Result<wgpu::TextureView, Error> {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let format = wgpu::TextureFormat::Rgba32Uint;
    let descriptor = texture_descriptor(size, format, usage);
    device.checked(|raw| {
        let texture = raw.create_texture(&descriptor);
        texture.create_view(&Default::default())
    })
}
