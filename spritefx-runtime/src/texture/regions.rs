//! The frames of an atlas, and the table through which the vertex stage finds them.

use crate::context::descriptor;
use crate::{Context, Error};
use spritefx_core::Filter;
use spritefx_core::abi::{MAX_REGIONS, REGIONS_PER_ROW};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

/// One frame of a [`crate::Texture`], from [`crate::Texture::region`] or [`crate::Texture::whole`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// Its texture's tag, its index in the table, and two bits that a sprite keeps its flips in.
    pub(crate) word: u32,
    size: [u32; 2],
}

/// The bits of [`Region::word`] that tell one texture's regions from another's.
pub(crate) const TAG_BITS: u32 = !(MAX_REGIONS * 4 - 1);

impl Region {
    /// The width and height in texels.
    pub fn size(self) -> [u32; 2] {
        self.size
    }
}

/// Which texels have any alpha.
pub struct Coverage {
    width: usize,
    bits: Vec<u64>,
    /// How far a texel shows beyond its own square.
    spill: f32,
}

impl Coverage {
    pub fn new(width: u32, rgba: &[u8], filter: Filter) -> Self {
        let word = |texels: &[[u8; 4]]| {
            texels
                .iter()
                .rev()
                .fold(0, |bits, texel| bits << 1 | u64::from(texel[3] > 0))
        };
        let spill = if filter == Filter::Nearest { 0.0 } else { 0.5 };
        // A little more, for the rounding of vertices to the rasteriser's grid.
        Self {
            width: width as usize,
            bits: rgba.as_chunks().0.chunks(64).map(word).collect(),
            spill: spill + 1.0 / 32.0,
        }
    }

    /// The octagon round a frame's visible texels: the margins on the left, bottom, right and top,
    /// then the cuts at the corners. Each is a byte, a fraction of the frame's size, rounded down.
    fn shape(&self, [x, y, width, height]: [u32; 4]) -> [u32; 2] {
        let is_visible = |column: u32, row: u32| {
            let index = (y + height - 1 - row) as usize * self.width + (x + column) as usize;
            self.bits[index / 64] >> (index % 64) & 1 == 1
        };
        // For each row from the bottom, the clear space to its left, below, right and above.
        let space = |row: u32| {
            let first = (0..width).find(|&column| is_visible(column, row))?;
            let last = (0..width).rfind(|&column| is_visible(column, row))?;
            Some(
                [first, row, width - 1 - last, height - 1 - row]
                    .map(|texels| texels as f32 - self.spill),
            )
        };
        let rows: Vec<[f32; 4]> = (0..height).filter_map(space).collect();
        if rows.is_empty() {
            return [u32::from_le_bytes([255, 255, 0, 0]), 0];
        }
        let least = |of: &dyn Fn(&[f32; 4]) -> f32| rows.iter().map(of).fold(f32::MAX, f32::min);
        let sides = [width, height, width, height].map(|side| side as f32);
        let bytes = [0, 1, 2, 3].map(|side| (least(&|row| row[side]) / sides[side] * 255.0) as u8);
        let margins = [0, 1, 2, 3].map(|side| f32::from(bytes[side]) / 255.0 * sides[side]);
        let most =
            (sides[0] - margins[0] - margins[2]).min(sides[1] - margins[1] - margins[3]) / 2.0;
        let cut = |(across, up): (usize, usize)| {
            least(&|row| row[across] - margins[across] + row[up] - margins[up]).min(most)
        };
        let cuts = [(0, 1), (2, 1), (0, 3), (2, 3)]
            .map(|corner| (cut(corner) / sides[0].min(sides[1]) * 255.0) as u8);
        [u32::from_le_bytes(bytes), u32::from_le_bytes(cuts)]
    }
}

pub struct Regions {
    size: [u32; 2],
    coverage: Option<Coverage>,
    tag: u32,
    indices: HashMap<[u32; 4], u32>,
    /// Entry 0 is the whole texture.
    entries: Vec<[u32; 4]>,
    uploaded: usize,
    table: Option<wgpu::TextureView>,
}

impl Regions {
    pub fn new(size: [u32; 2], coverage: Option<Coverage>) -> Self {
        static TEXTURES: AtomicU32 = AtomicU32::new(1);
        let tag = TEXTURES.fetch_add(1, Ordering::Relaxed) << TAG_BITS.trailing_zeros();
        let mut regions = Self {
            size,
            coverage,
            tag,
            indices: HashMap::new(),
            entries: Vec::new(),
            uploaded: 0,
            table: None,
        };
        regions.add([0, 0, size[0], size[1]]);
        regions
    }

    pub fn tag(&self) -> u32 {
        self.tag
    }

    pub fn can_trim(&self) -> bool {
        self.coverage.is_some()
    }

    pub fn whole(&self) -> Region {
        Region {
            word: self.tag,
            size: self.size,
        }
    }

    fn add(&mut self, rect @ [x, y, width, height]: [u32; 4]) -> u32 {
        let [margins, cuts] = self
            .coverage
            .as_ref()
            .map_or([0, 0], |coverage| coverage.shape(rect));
        self.entries
            .push([x | y << 16, width | height << 16, margins, cuts]);
        *self
            .indices
            .entry(rect)
            .or_insert(self.entries.len() as u32 - 1)
    }

    pub fn find(&mut self, rect @ [x, y, width, height]: [u32; 4]) -> Result<Region, Error> {
        let fits = |start: u32, length: u32, side: u32| {
            length > 0 && start.saturating_add(length) <= side.min(u16::MAX.into())
        };
        let index = match self.indices.get(&rect) {
            Some(&index) => index,
            None if !fits(x, width, self.size[0]) || !fits(y, height, self.size[1]) => {
                return Err(Error::BadRegion {
                    rect,
                    size: self.size,
                });
            }
            None if self.entries.len() == MAX_REGIONS as usize => {
                return Err(Error::TooManyRegions { limit: MAX_REGIONS });
            }
            None => self.add(rect),
        };
        Ok(Region {
            word: self.tag | index << 2,
            size: [width, height],
        })
    }

    /// The table on the GPU, brought up to date. Entries never change, so earlier draws are safe.
    pub fn table(&mut self, context: &Context) -> &wgpu::TextureView {
        let per_row = REGIONS_PER_ROW as usize;
        let count = self.entries.len();
        let rows = count.div_ceil(per_row) as u32;
        if self
            .table
            .take_if(|table| table.texture().height() < rows)
            .is_some()
        {
            self.uploaded = 0;
        }
        let table = self.table.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let descriptor = descriptor(
                [REGIONS_PER_ROW, rows.next_power_of_two()],
                wgpu::TextureFormat::Rgba32Uint,
                usage,
            );
            context
                .device()
                .create_texture(&descriptor)
                .create_view(&Default::default())
        });
        while self.uploaded < count {
            let x = self.uploaded % per_row;
            let y = self.uploaded / per_row;
            let entries = &self.entries[self.uploaded..count.min((y + 1) * per_row)];
            let target = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d {
                    x: x as u32,
                    y: y as u32,
                    z: 0,
                },
                ..table.texture().as_image_copy()
            };
            let extent = wgpu::Extent3d {
                width: entries.len() as u32,
                ..Default::default()
            };
            context.queue().write_texture(
                target,
                bytemuck::cast_slice(entries),
                Default::default(),
                extent,
            );
            self.uploaded += entries.len();
        }
        table
    }
}
