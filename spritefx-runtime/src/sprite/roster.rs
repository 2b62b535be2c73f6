//! Sprites that have been packed, on the CPU.

use super::instance::Sprite;
use super::supplement::{Extras, NO_EXTRAS, Supplement};
use crate::texture::TextureId;
use spritefx_core::abi::SPRITE_WORDS;
use std::ops::Range;

/// The room that a roster first makes, in sprites.
const MIN_ROOM: usize = 16;

/// Instances as [`Sprite::pack`] leaves them, and their supplements.
#[derive(Clone)]
pub struct Roster {
    len: usize,
    /// The words of one instance.
    stride: usize,
    /// These two go on past `len`, so that filling them again takes no clearing.
    instances: Vec<u32>,
    textures: Vec<TextureId>,
    /// It ends at the last sprite that has any.
    extras: Vec<Extras>,
}

impl Roster {
    /// For instances of this many words.
    pub fn new(stride: usize) -> Self {
        Self {
            len: 0,
            stride,
            instances: Vec::new(),
            textures: Vec::new(),
            extras: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.extras.clear();
    }

    /// Adds items until it has `limit` sprites or they run out. `write` packs one, and `stride` is
    /// the roster's own, as a constant where it can be.
    #[inline(always)]
    pub fn extend<T>(
        &mut self,
        items: &mut impl Iterator<Item = T>,
        limit: usize,
        stride: usize,
        mut write: impl FnMut(&mut [u32], T) -> Supplement,
    ) {
        loop {
            let wanted = self.len.saturating_add(items.size_hint().0.max(1));
            self.make_room(wanted.min(limit));
            let end = self.textures.len().min(limit);
            let instances = self.instances[self.len * stride..].chunks_exact_mut(stride);
            let room = instances.zip(&mut self.textures[self.len..end]);
            let mut len = self.len;
            for ((instance, texture), item) in room.zip(items.by_ref()) {
                let supplement = write(instance, item);
                *texture = supplement.texture;
                if supplement.has_extras() {
                    set_extras(&mut self.extras, len, supplement.extras);
                }
                len += 1;
            }
            self.len = len;
            if len < end || len == limit {
                return;
            }
        }
    }

    /// Adds a sprite that carries these words, as far as they go.
    pub fn push(&mut self, sprite: &Sprite, carried: impl Iterator<Item = u32>) {
        self.make_room(self.len + 1);
        self.len += 1;
        self.set(self.len - 1, sprite, carried);
    }

    pub fn set(&mut self, index: usize, sprite: &Sprite, carried: impl Iterator<Item = u32>) {
        let instance = &mut self.instances[index * self.stride..][..self.stride];
        let supplement = sprite.pack(instance, &[], &[]);
        for (word, value) in instance[SPRITE_WORDS..].iter_mut().zip(carried) {
            *word = value;
        }
        self.textures[index] = supplement.texture;
        if supplement.has_extras() || index < self.extras.len() {
            set_extras(&mut self.extras, index, supplement.extras);
        }
    }

    /// Becomes a part of another.
    pub fn copy_from(&mut self, other: &Self, range: Range<usize>) {
        self.clear();
        self.make_room(range.len());
        self.len = range.len();
        let words = &other.instances[range.start * self.stride..range.end * self.stride];
        self.instances[..words.len()].copy_from_slice(words);
        self.textures[..self.len].copy_from_slice(&other.textures[range.clone()]);
        let extras = other.extras.iter().take(range.end).skip(range.start);
        self.extras.extend(extras);
    }

    #[inline]
    fn make_room(&mut self, sprites: usize) {
        if self.textures.len() < sprites {
            let room = sprites.max(self.textures.len() * 3 / 2).max(MIN_ROOM);
            self.textures.resize(room, 0);
            self.instances.resize(room * self.stride, 0);
        }
    }

    /// The instances, the textures, and the extras as far as any sprite has some.
    #[inline]
    pub fn parts_mut(&mut self) -> (&mut [u32], &[TextureId], &[Extras]) {
        let instances = &mut self.instances[..self.len * self.stride];
        (instances, &self.textures[..self.len], &self.extras)
    }

    pub fn textures(&self) -> &[TextureId] {
        &self.textures[..self.len]
    }

    pub fn sprite(&self, index: usize) -> Sprite {
        Sprite::unpack(self.instance(index), self.supplement(index))
    }

    /// The words that a sprite carries: its parameters, and then its addresses in scratch space.
    pub fn carried(&self, index: usize) -> &[u32] {
        &self.instance(index)[SPRITE_WORDS..]
    }

    pub fn carried_mut(&mut self, index: usize) -> &mut [u32] {
        &mut self.instances[index * self.stride..][SPRITE_WORDS..self.stride]
    }

    /// Packs one of its sprites again, as [`Sprite::pack`] does.
    pub fn write(&self, instance: &mut [u32], index: usize) -> Supplement {
        instance.copy_from_slice(self.instance(index));
        self.supplement(index)
    }

    fn instance(&self, index: usize) -> &[u32] {
        &self.instances[index * self.stride..][..self.stride]
    }

    fn supplement(&self, index: usize) -> Supplement {
        Supplement {
            extras: self.extras.get(index).copied().unwrap_or(NO_EXTRAS),
            texture: self.textures[index],
        }
    }
}

#[inline]
fn set_extras(all: &mut Vec<Extras>, index: usize, extras: Extras) {
    if let Some(own) = all.get_mut(index) {
        *own = extras;
    } else {
        all.resize(index, NO_EXTRAS);
        all.push(extras);
    }
}
