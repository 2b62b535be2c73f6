//! Sprites that are kept on the CPU, as their addresses in scratch space may have to change.

use crate::sprite::instance::Sprite;
use crate::sprite::supplement::Supplement;
use spritefx_core::Description;
use spritefx_core::abi::SPRITE_WORDS;

/// Sprites, each with the words that it carries: its parameters, and then its addresses.
#[derive(Clone, Default)]
pub struct Roster {
    sprites: Vec<Sprite>,
    words: Vec<u32>,
    stride: usize,
}

impl Roster {
    pub fn new(effect: &Description) -> Self {
        Self {
            stride: effect.carried_words(),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.sprites.len()
    }

    pub fn clear(&mut self) {
        self.sprites.clear();
        self.words.clear();
    }

    /// Adds a sprite whose first words are these. The others are zero.
    #[inline(always)]
    pub fn push(&mut self, sprite: Sprite, words: impl Iterator<Item = u32>) {
        self.sprites.push(sprite);
        self.words.extend(words);
        self.words.resize(self.sprites.len() * self.stride, 0);
    }

    /// Adds a sprite with the `picked` words of the parameters' struct.
    #[inline(always)]
    pub fn push_picked(&mut self, sprite: Sprite, params: &[u32], picked: &[u32]) {
        self.push(sprite, picked.iter().map(|&word| params[word as usize]));
    }

    pub fn set(&mut self, index: usize, (sprite, words): (&Sprite, &[u32])) {
        self.sprites[index] = *sprite;
        self.words_mut(index).copy_from_slice(words);
    }

    #[inline]
    pub fn get(&self, index: usize) -> (&Sprite, &[u32]) {
        let words = &self.words[index * self.stride..][..self.stride];
        (&self.sprites[index], words)
    }

    pub fn get_mut(&mut self, index: usize) -> (&Sprite, &mut [u32]) {
        let words = &mut self.words[index * self.stride..][..self.stride];
        (&self.sprites[index], words)
    }

    pub fn words_mut(&mut self, index: usize) -> &mut [u32] {
        self.get_mut(index).1
    }

    /// Gives a sprite the words of another, from the word `first` on.
    #[inline]
    pub fn copy_words(&mut self, from: usize, to: usize, first: usize) {
        let source = from * self.stride + first..(from + 1) * self.stride;
        self.words.copy_within(source, to * self.stride + first);
    }

    /// Packs an item of [`Self::get`], as [`Sprite::pack`] does.
    #[inline(always)]
    pub fn write(instance: &mut [u32], (sprite, words): (&Sprite, &[u32])) -> Supplement {
        instance[SPRITE_WORDS..][..words.len()].copy_from_slice(words);
        sprite.pack(instance, &[], &[])
    }
}
