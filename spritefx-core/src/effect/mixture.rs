//! The uniform struct of a mixture: an effect that is one of several variants on each sprite.
//!
//! Its first word is the tag, a parameter that chooses the variant. Each variant's parameters
//! follow, apart from the others'. The last words are the slots, which hold a copy of the chosen
//! variant's. A sprite carries the tag and the slots, so only as many words as the largest variant
//! has. It also carries each event, whose word the runtime must be able to clear.

use crate::Param;

/// The word that holds the index of the variant.
pub const TAG: usize = 0;

/// The words that go to the slots for a variant, in order.
pub fn variant_words(params: &[Param], variant: u32) -> impl Iterator<Item = usize> {
    let is_in_slots = move |param: &&Param| param.variant == Some(variant) && !param.event;
    params.iter().filter(is_in_slots).flat_map(Param::words)
}

/// The word of the first slot.
pub fn first_slot(params: &[Param]) -> usize {
    let end = params
        .last()
        .map_or(0, |last| last.offset + last.ty.words());
    end.next_multiple_of(4) as usize
}

/// Whether these are the parameters of a mixture in which a variant has any.
pub fn has_variant_params(params: &[Param]) -> bool {
    params.last().is_some_and(|last| last.variant.is_some())
}

/// Copies the chosen variant's words to the slots.
pub fn fill_slots(params: &[Param], words: &mut [u32]) {
    let (own, slots) = words.split_at_mut(first_slot(params));
    slots.fill(0);
    for (slot, word) in slots.iter_mut().zip(variant_words(params, own[TAG])) {
        *slot = own[word];
    }
}

impl Param {
    /// Whether it counts in the uniform struct `words`. In a mixture, only the parameters of the
    /// chosen variant do.
    pub fn is_in_use(&self, words: &[u32]) -> bool {
        self.variant.is_none_or(|variant| variant == words[TAG])
    }
}
