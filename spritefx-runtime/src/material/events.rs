//! Parameters that a shader sees as true for only the first frame in which they are set.

use spritefx_core::Description;
use spritefx_core::abi::SPRITE_WORDS;

/// Watches the events in numbered sets of values: one set for a pass, or one for each sprite.
#[derive(Clone, Default)]
pub struct Events {
    /// Where the events are in a set.
    words: Vec<usize>,
    /// For each set, whether each event was set when last seen.
    held: Vec<bool>,
}

impl Events {
    /// The events in the parameters' uniform struct.
    pub fn in_uniform(effect: &Description) -> Self {
        let events = effect.params.iter().filter(|param| param.event);
        Self {
            words: events.map(|param| param.offset as usize).collect(),
            held: Vec::new(),
        }
    }

    /// The events in a sprite's instance.
    pub fn in_instance(effect: &Description) -> Self {
        Self::in_carried(effect, SPRITE_WORDS)
    }

    /// The events in the parameters that a sprite carries, if those start at the word `first`.
    pub fn in_carried(effect: &Description, first: usize) -> Self {
        let mut events = Self::in_uniform(effect);
        let carried = effect.sprite_words.iter().zip(first..);
        events.words = carried
            .filter(|&(&word, _)| events.words.contains(&(word as usize)))
            .map(|(_, place)| place)
            .collect();
        events
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Takes the place of `self` unless it watches the same words.
    pub fn replace(&mut self, other: Self) {
        if self.words != other.words {
            *self = other;
        }
    }

    /// Becomes the same as `other`, in memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.held.clone_from(&other.held);
    }

    /// Forgets all but the first sets.
    pub fn truncate(&mut self, sets: usize) {
        self.held.truncate(sets * self.words.len());
    }

    /// Clears each event that was already set last time, and gives `fire` the words of the rest.
    pub fn filter(&mut self, set: usize, values: &mut [u32], mut fire: impl FnMut(usize)) {
        let first = set * self.words.len();
        let needed = self.held.len().max(first + self.words.len());
        self.held.resize(needed, false);
        for (&word, held) in self.words.iter().zip(&mut self.held[first..]) {
            let was_set = std::mem::replace(held, values[word] != 0);
            if was_set {
                values[word] = 0;
            } else if *held {
                fire(word);
            }
        }
    }
}
