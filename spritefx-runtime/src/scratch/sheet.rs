//! An array texture that hands out rectangles, and grows when asked to.

use super::shelves::{Shelves, Slot};
use super::texture::ScratchTexture;
use crate::context::Context;
use crate::device::flat_extent;
use crate::error::Error;
use spritefx_core::abi::scratch::{MAX_LAYERS, MAX_SIDE};

const MIN_SIDE: u32 = 16;
/// Past this side a sheet grows by layers, while it can, unless one rectangle needs more.
const USUAL_SIDE: u32 = 1024;
/// On OpenGL, wgpu takes a texture of one layer for a 2D one.
const MIN_LAYERS: u32 = 2;
/// It takes a square one whose layers are a multiple of this for cubes.
const CUBE_FACES: u32 = 6;

/// A 2D array texture whose layers are squares, with a side that is a power of two.
pub struct Sheet {
    texture: ScratchTexture,
    shelves: Shelves,
}

impl Sheet {
    /// A tiny sheet.
    pub fn new(context: &Context, format: wgpu::TextureFormat) -> Result<Self, Error> {
        Ok(Self {
            texture: ScratchTexture::new(context, format, [MIN_SIDE; 2], MIN_LAYERS)?,
            shelves: Shelves::default(),
        })
    }

    pub fn texture(&self) -> &ScratchTexture {
        &self.texture
    }

    pub fn bytes(&self) -> u64 {
        self.texture.bytes()
    }

    /// A rectangle that holds whatever was last drawn there, or `None` if there is no room.
    /// Its corner has even coordinates.
    pub fn allocate(&mut self, size: [u32; 2]) -> Option<Slot> {
        let layers = self.layers();
        let even = size.map(|side| side.next_multiple_of(2));
        let slot = self.shelves.allocate(even, self.texture.size(), layers)?;
        Some(slot.with_size(size))
    }

    /// Frees all the rectangles.
    pub fn clear(&mut self) {
        self.shelves.clear();
    }

    /// Swaps the texture for a larger, empty one that can hold a rectangle of the size `needed`,
    /// and frees all the rectangles. Returns false, and changes nothing, if that would pass the
    /// device's limits or `budget` bytes. Only a sheet too small for `needed` may pass the budget.
    pub fn grow(
        &mut self,
        context: &Context,
        needed: [u32; 2],
        budget: u64,
    ) -> Result<bool, Error> {
        let Some((side, layers)) = self.larger(&context.shared.device.limits, needed, budget)
        else {
            return Ok(false);
        };
        let format = self.texture.raw().format();
        self.texture = ScratchTexture::new(context, format, [side; 2], layers)?;
        self.clear();
        Ok(true)
    }

    fn layers(&self) -> u32 {
        self.texture.raw().depth_or_array_layers()
    }

    /// The side and the layers of the next texture.
    fn larger(&self, limits: &wgpu::Limits, needed: [u32; 2], budget: u64) -> Option<(u32, u32)> {
        let format = self.texture.raw().format();
        let max_side = limits.max_texture_dimension_2d.min(MAX_SIDE);
        let affordable_layers = |side: u32, wanted: u32| {
            let affordable = budget / format.theoretical_memory_footprint(flat_extent([side; 2]));
            let layers = affordable.min(wanted.min(MAX_LAYERS).into()) as u32;
            layers.saturating_sub(layers.is_multiple_of(CUBE_FACES).into())
        };
        let side = self.texture.raw().width();
        let needed_side = needed[0].max(needed[1]).checked_next_power_of_two()?;
        if needed_side > side {
            return (needed_side <= max_side).then_some((needed_side, MIN_LAYERS));
        }
        let doubled = 2 * side;
        if doubled <= max_side
            && (doubled <= USUAL_SIDE || self.layers() == MAX_LAYERS)
            && affordable_layers(doubled, self.layers()) == self.layers()
        {
            return Some((doubled, self.layers()));
        }
        let layers = affordable_layers(side, 2 * self.layers());
        (layers > self.layers()).then_some((side, layers))
    }
}
