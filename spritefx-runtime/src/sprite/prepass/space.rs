//! The sheets of one workspace, within a limit on their memory.

use crate::context::Context;
use crate::error::Error;
use crate::scratch::{FIELD_FORMAT, Sheet, Slot};
use spritefx_core::abi::scratch::{MAX_OFFSET, MAX_SIDE};

/// A sheet has no room for a rectangle.
#[derive(Clone, Copy)]
pub struct Full {
    sheet: usize,
    size: [u32; 2],
}

pub struct Space {
    context: Context,
    sheets: Vec<Sheet>,
}

impl Space {
    /// It has no memory until a sheet is needed.
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            sheets: Vec::new(),
        }
    }

    /// Those that have been needed so far.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    pub fn bytes(&self) -> u64 {
        self.sheets.iter().map(Sheet::bytes).sum()
    }

    /// Frees the rectangles, and keeps the memory.
    pub fn clear(&mut self) {
        self.sheets.iter_mut().for_each(Sheet::clear);
    }

    pub fn release(&mut self) {
        self.sheets.clear();
    }

    /// A rectangle that goes `offset` beyond its frame, and the size of its sheet.
    pub fn allocate(
        &mut self,
        sheet: u32,
        size: [u32; 2],
        offset: [u32; 2],
    ) -> Result<(Slot, [u32; 2]), Full> {
        let sheet = sheet as usize;
        if offset.iter().any(|&texels| texels > MAX_OFFSET) {
            let size = offset.map(|texels| 2 * texels + 1);
            return Err(Full { sheet, size });
        }
        let full = Full { sheet, size };
        let sheet = self.sheets.get_mut(sheet).ok_or(full)?;
        Ok((sheet.allocate(size).ok_or(full)?, sheet.texture().size()))
    }

    /// Makes a full sheet larger, and so empty. Returns false if all of them would then pass
    /// `limit` bytes, or the device has no larger one.
    pub fn grow(&mut self, Full { sheet, size }: Full, limit: u64) -> Result<bool, Error> {
        let device = &self.context.shared.device;
        let side = 1 << device.limits.max_texture_dimension_2d.min(MAX_SIDE).ilog2();
        if size.iter().any(|&needed| needed > side) {
            return Err(Error::TooLargeForScratch { size, limit: side });
        }
        if sheet >= self.sheets.len() {
            while sheet >= self.sheets.len() {
                self.sheets.push(Sheet::new(&self.context, FIELD_FORMAT)?);
            }
            return Ok(true);
        }
        let others = self.bytes() - self.sheets[sheet].bytes();
        self.sheets[sheet].grow(&self.context, size, limit.saturating_sub(others))
    }
}
