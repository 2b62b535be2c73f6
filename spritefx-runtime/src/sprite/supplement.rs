//! What some sprites need besides their instance: an atlas other than the first, extras, or slices.

use crate::texture::TextureId;
use spritefx_core::abi::extended::{self, ATLAS_PERIOD, ATLAS_SHIFT, HAS_EXTRAS};
use spritefx_core::abi::sprite::REGION;
use std::ops::Range;

/// A sprite's words in the second vertex buffer.
pub type Extras = [u32; extended::WORDS as usize];

const ONE: u32 = 1.0_f32.to_bits();
/// Those of a sprite with no transform, z, bright tint or slices.
pub const NO_EXTRAS: Extras = [ONE, 0, 0, ONE, 0, 0];
/// This byte of the [`extended::BRIGHT`] word says that a sprite is sliced. The shader ignores it.
const SLICED_BYTE: u32 = u32::from_ne_bytes([0, 0, 0, u8::MAX]);

/// What a set of sprites needs of its shader.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs {
    pub extras: bool,
    pub slices: bool,
}

impl Needs {
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.extras |= other.extras;
        self.slices |= other.slices;
    }
}

/// The part of a sprite that is not in its instance.
#[derive(Clone, Copy)]
pub struct Supplement {
    pub extras: Extras,
    pub texture: TextureId,
}

impl Supplement {
    /// Whether it is an ordinary sprite of this atlas, whose instance is all that there is to it.
    #[inline(always)]
    pub fn is_ordinary(&self, atlas: TextureId) -> bool {
        !self.has_extras() && self.texture == atlas
    }

    /// Whether it has a transform, a z, a bright tint or slices.
    #[inline(always)]
    pub fn has_extras(&self) -> bool {
        // Word by word, so that the words which are constants drop out.
        let words = self.extras.into_iter().zip(NO_EXTRAS);
        words.fold(0, |any, (word, usual)| any | word ^ usual) != 0
    }

    pub fn is_sliced(extras: &Extras) -> bool {
        extras[extended::BRIGHT as usize] & SLICED_BYTE != 0
    }

    /// Says in the sprite's instance whether it has extras, and gives what it needs.
    #[inline(always)]
    pub fn mark(&self, instance: &mut [u32]) -> Needs {
        let mut extras = self.extras;
        let slices = Self::is_sliced(&extras);
        extras[extended::BRIGHT as usize] &= !SLICED_BYTE;
        let extras = Self { extras, ..*self }.has_extras();
        instance[REGION as usize] |= u32::from(extras) * HAS_EXTRAS;
        Needs { extras, slices }
    }
}

/// Puts the index of its atlas in an instance that has none.
#[inline]
pub fn set_atlas(instance: &mut [u32], index: u32) {
    instance[REGION as usize] |= (index % ATLAS_PERIOD) << ATLAS_SHIFT;
}

/// The supplements of a batch. Each list ends at the last sprite that needs it.
#[derive(Default)]
pub struct Supplements {
    pub needs: Needs,
    /// For each sprite, the index of its atlas.
    atlases: Vec<u32>,
    /// The extras that go up with the sprites. Those of a sprite that has none are never read.
    pub extras: Vec<Extras>,
}

impl Supplements {
    pub fn clear(&mut self) {
        self.needs = Needs::default();
        self.atlases.clear();
        self.extras.clear();
    }

    /// Adds the extras of a sprite, after all those with lower indices.
    #[inline]
    pub fn add_extras(&mut self, index: usize, instance: &mut [u32], supplement: Supplement) {
        let needs = supplement.mark(instance);
        self.needs.add(needs);
        if needs.extras {
            self.extras.resize(index, NO_EXTRAS);
            self.extras.push(supplement.extras);
        }
    }

    /// Gives the indices of the atlases of `count` sprites from `first`, which are to be written.
    pub fn add_atlases(&mut self, first: usize, count: usize) -> &mut [u32] {
        self.atlases.resize(first + count, 0);
        &mut self.atlases[first..]
    }

    #[inline]
    pub fn set_atlas(&mut self, index: usize, atlas: u32) {
        if let Some(known) = self.atlases.get_mut(index) {
            *known = atlas;
        } else if atlas > 0 {
            self.atlases.resize(index, 0);
            self.atlases.push(atlas);
        }
    }

    /// Cuts a range of sprites wherever the page changes, and gives each part with its page.
    pub fn runs(
        &self,
        mut range: Range<usize>,
        pages: usize,
        atlases_per_page: usize,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let page_of = move |index: usize| {
            self.atlases
                .get(index)
                .map_or(0, |&atlas| atlas as usize / atlases_per_page)
        };
        std::iter::from_fn(move || {
            let start = range.clone().next()?;
            let page = page_of(start);
            let mut searched = start..if pages > 1 { range.end } else { start };
            range.start = searched
                .find(|&index| page_of(index) != page)
                .unwrap_or(range.end);
            Some((page, start..range.start))
        })
    }
}
