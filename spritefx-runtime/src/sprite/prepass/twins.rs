//! Most sprites need the same results as one shortly before them, and can copy its addresses.

use super::needs::Need;
use crate::sprite::instance::instance_words;
use crate::sprite::roster::Roster;
use crate::sprite::supplement::Supplement;
use spritefx_core::abi::SPRITE_WORDS;
use spritefx_core::abi::scratch::ADDRESS_WORDS;
use spritefx_core::abi::sprite::{FRACTIONS, REGION, SIZE, START};
use spritefx_core::{Description, ScratchInputs, Shader, mixture};
use std::ops::Range;

/// The sprites that are remembered.
const RECENT: usize = 1024;
/// 2^32 over the golden ratio, which spreads numbers evenly.
const HASH: u32 = 0x9e37_79b9;
const SIGN: u32 = 1 << 31;

/// What two sprites of one variant must share, besides their frame, to have the same addresses.
struct Likeness {
    /// Words of the instance, each with the bits that count.
    bits: Vec<(usize, u32)>,
    inputs: ScratchInputs,
}

pub struct Twins {
    /// By variant; `None` for one that needs no results. The last stands for any after it.
    likenesses: Vec<Option<Likeness>>,
    /// The words of one instance, and the first of those that are addresses.
    stride: usize,
    first_address: usize,
    /// By a hash of their likeness, the indices of some sprites.
    recent: Box<[usize; RECENT]>,
}

impl Likeness {
    fn new(Need { words, inputs }: Need, is_mixture: bool) -> Self {
        use ScratchInputs as Inputs;
        let of_inputs = [
            (Inputs::START, START, u32::MAX),
            (Inputs::START, FRACTIONS, u32::MAX >> u16::BITS),
            (Inputs::SEED, FRACTIONS, u32::MAX << u16::BITS),
            (Inputs::FLIPS, SIZE, SIGN),
            (Inputs::FLIPS, SIZE + 1, SIGN),
        ];
        let own = of_inputs.into_iter().filter(|it| inputs.contains(it.0));
        let own = own.map(|(_, word, bits)| (word as usize, bits));
        let carried = words.into_iter().chain(is_mixture.then_some(mixture::TAG));
        let carried = carried.map(|word| (SPRITE_WORDS + word, u32::MAX));
        Self {
            bits: own.chain(carried).collect(),
            inputs,
        }
    }
}

impl Twins {
    pub fn new(effect: &Description, shader: &Shader) -> Self {
        let last = shader.reads.iter().filter_map(|read| read.variant).max();
        let variants = 0..last.map_or(1, |last| last + 2);
        let needs = variants.map(|variant| Need::new(effect, shader, variant));
        Self {
            likenesses: needs
                .map(|need| Some(Likeness::new(need?, last.is_some())))
                .collect(),
            stride: instance_words(effect),
            first_address: SPRITE_WORDS + effect.sprite_words.len(),
            recent: Box::new([0; RECENT]),
        }
    }

    /// Gives sprites in `range` the addresses of their twins, and stops at the first that has none.
    /// All the sprites from `first` to there have their addresses.
    pub fn next_unlike(
        &mut self,
        roster: &mut Roster,
        first: usize,
        range: Range<usize>,
    ) -> Option<usize> {
        let (instances, textures, extras) = roster.parts_mut();
        for index in range {
            let (earlier, own) = instances.split_at_mut(index * self.stride);
            let own = &mut own[..self.stride];
            let tag = own
                .get(SPRITE_WORDS + mixture::TAG)
                .map_or(0, |&it| it as usize);
            let Some(likeness) = &self.likenesses[tag.min(self.likenesses.len() - 1)] else {
                continue;
            };
            // A sliced sprite's size counts, and a transform may mirror.
            let is_singular = |extras| {
                Supplement::is_sliced(extras) || likeness.inputs.contains(ScratchInputs::FLIPS)
            };
            if likeness.inputs.contains(ScratchInputs::PLACE)
                || extras.get(index).is_some_and(is_singular)
            {
                return Some(index);
            }
            let region = own[REGION as usize];
            let mut hash = (region ^ textures[index].rotate_left(u16::BITS)).wrapping_mul(HASH);
            for &(word, bits) in &likeness.bits {
                hash = (hash.rotate_left(5) ^ own[word] & bits).wrapping_mul(HASH);
            }
            let recent = &mut self.recent[(hash >> (u32::BITS - RECENT.ilog2())) as usize];
            let twin = *recent;
            if (first..index).contains(&twin) && !extras.get(twin).is_some_and(is_singular) {
                let other = &earlier[twin * self.stride..][..self.stride];
                let mut unlike = region ^ other[REGION as usize] | textures[index] ^ textures[twin];
                for &(word, bits) in &likeness.bits {
                    unlike |= (own[word] ^ other[word]) & bits;
                }
                if unlike == 0 {
                    copy_addresses(&mut own[self.first_address..], &other[self.first_address..]);
                    continue;
                }
            }
            *recent = index;
            return Some(index);
        }
        None
    }
}

/// A call of `memcpy` would cost more than all the rest, and most sprites have one address.
#[inline(always)]
fn copy_addresses(to: &mut [u32], from: &[u32]) {
    const ONE: usize = ADDRESS_WORDS as usize;
    if to.len() == ONE {
        to[..ONE].copy_from_slice(&from[..ONE]);
    } else {
        to.copy_from_slice(from);
    }
}
