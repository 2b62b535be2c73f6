//! The frames of an atlas, and the table through which the vertex stage finds them.

use super::coverage::{Coverage, Shape};
use super::frame_mips::FrameMips;
use super::image::Image;
use super::inquiry::Inquiry;
use super::packing::Packing;
use super::slices::Slices;
use crate::device::{Device, flat_extent, texture_descriptor};
use crate::error::Error;
use spritefx_core::abi::sprite::region_texel;
use spritefx_core::abi::{MAX_REGIONS, REGIONS_PER_ROW};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

/// The table holds coordinates in 16 bits.
pub const MAX_COORDINATE: u32 = u16::MAX as u32;

/// Tells a texture from the four billion that the program makes before and after it.
pub type TextureId = u32;

/// One frame of a [`crate::Texture`], from [`crate::Texture::region`],
/// [`crate::Texture::packed_region`], [`crate::Texture::sliced_region`] or
/// [`crate::Texture::whole`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub(crate) texture: TextureId,
    /// Its place in that texture's table.
    pub(crate) index: u32,
    size: [u32; 2],
    pub(crate) is_sliced: bool,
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

/// One region.
#[derive(Clone, Copy)]
struct Entry {
    packing: Packing,
    shape: Shape,
    slices: Option<Slices>,
    /// Its number among the frames, which sliced regions share with their originals.
    frame: usize,
}

pub struct Regions {
    id: TextureId,
    size: [u32; 2],
    coverage: Coverage,
    /// It will give a closer coverage.
    inquiry: Option<Inquiry>,
    mips: Option<FrameMips>,
    indices: HashMap<Packing, u32>,
    /// The index of the whole texture, once it has been asked for.
    whole: Option<u32>,
    /// The indices of sliced regions, by their frames and their slices' texels.
    sliced: HashMap<(usize, [[u32; 4]; 2]), u32>,
    entries: Vec<Entry>,
    has_packed_frames: bool,
    table: Option<wgpu::TextureView>,
    /// The entries that the table holds.
    uploaded: usize,
}

impl Regions {
    pub fn new(size: [u32; 2], coverage: Coverage, mips: Option<FrameMips>) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            size,
            coverage,
            inquiry: None,
            mips,
            indices: HashMap::new(),
            whole: None,
            sliced: HashMap::new(),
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
        self.check_room()?;
        let index = self.add(packing);
        self.indices.insert(packing, index);
        Ok(self.region(index, packing.size()))
    }

    /// The frame of `region`, with these slices.
    pub fn slice(&mut self, region: Region, slices: Slices) -> Result<Region, Error> {
        if region.texture != self.id {
            return Err(Error::ForeignRegion);
        }
        let entry = self.entries[region.index as usize];
        slices.check(entry.packing.size())?;
        let key = (entry.frame, slices.texels());
        if !self.sliced.contains_key(&key) {
            self.check_room()?;
            self.sliced.insert(key, self.entries.len() as u32);
            self.entries.push(Entry {
                slices: Some(slices),
                ..entry
            });
        }
        Ok(self.region(self.sliced[&key], entry.packing.size()))
    }

    fn check_room(&self) -> Result<(), Error> {
        if self.indices.len() + self.sliced.len() + 1 == MAX_REGIONS as usize {
            return Err(Error::TooManyRegions { limit: MAX_REGIONS });
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Where the original texture holds a region.
    pub fn packing_of(&self, index: u32) -> Packing {
        self.entries[index as usize].packing.within(self.size)
    }

    /// The texels of the picture that effects see, on a sprite of a region and a size.
    pub fn picture_size(&self, index: u32, sprite: [f32; 2]) -> [f32; 2] {
        let frame = self.packing_of(index).size().map(|side| side as f32);
        let slices = self.entries[index as usize].slices;
        slices.map_or(frame, |slices| slices.picture_size(frame, sprite))
    }

    fn region(&self, index: u32, size: [u32; 2]) -> Region {
        Region {
            texture: self.id,
            index,
            size,
            is_sliced: self.entries[index as usize].slices.is_some(),
        }
    }

    fn add(&mut self, packing: Packing) -> u32 {
        self.entries.push(Entry {
            packing,
            shape: self.coverage.shape(packing),
            slices: None,
            frame: self.entries.len() - self.sliced.len(),
        });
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
        self.set_coverage(coverage);
        if let Some(mips) = &mut self.mips {
            mips.replace(image.crop([0, 0, self.size[0], self.size[1]]));
        }
    }

    /// Takes its coverage from an inquiry, once that has an answer.
    pub fn expect(&mut self, inquiry: Inquiry) {
        self.inquiry = Some(inquiry);
    }

    fn set_coverage(&mut self, coverage: Coverage) {
        for entry in &mut self.entries {
            entry.shape = coverage.shape(entry.packing);
        }
        self.coverage = coverage;
        self.table = None;
    }

    /// Follows a wrapped texture to another size. The whole stays the whole, and other frames are
    /// cut to what there is.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
        if let Some(whole) = self.whole {
            let frame = self.entries[whole as usize].frame;
            for entry in self.entries.iter_mut().filter(|entry| entry.frame == frame) {
                entry.packing = Packing::new(0, 0, size[0], size[1]);
            }
        }
        self.table = None;
    }

    /// Brings the GPU up to date.
    pub fn atlas(&mut self, device: &Device) -> Result<Atlas, Error> {
        if let Some(coverage) = self.inquiry.as_ref().and_then(Inquiry::take_answer) {
            self.inquiry = None;
            self.set_coverage(coverage);
        }
        // Shapes that are still to come count, so that they need no other pipeline.
        let has_shapes =
            !self.coverage.is_full() || self.has_packed_frames || self.inquiry.is_some();
        let copy = match &mut self.mips {
            Some(mips) => mips.texture(device)?.cloned(),
            None => None,
        };
        Ok(Atlas {
            table: self.table(device)?,
            copy,
            has_frame_mips: self.mips.as_ref().is_some_and(FrameMips::is_exact),
            has_shapes,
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

    /// An entry's texels, as `abi::extended` lays them out, less what depends on the reading. The
    /// first two are also those of the left and right halves of the texture's own table.
    pub fn texels(&self, index: usize) -> [[u32; 4]; 4] {
        let entry = self.entries[index];
        let packing = match &self.mips {
            Some(mips) => mips.packing(entry.frame),
            None => entry.packing.within(self.size),
        };
        let [x, y, ..] = packing.rect;
        let [width, height] = packing.size();
        // Slices move the visible texels, and borders may not fit a layer that has shrunk.
        let slices = entry
            .slices
            .filter(|slices| slices.check([width, height]).is_ok());
        let shape = slices.map_or(entry.shape, |_| Shape::default());
        let region = region_texel([x, y, width, height], shape.margins, shape.cuts);
        let [borders, scales] = slices.map(Slices::texels).unwrap_or_default();
        [region, packing.texel(), borders, scales]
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
