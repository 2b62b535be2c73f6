//! Sorts a list's sprites into groups: those that one draw call could hold.
//!
//! The sprites of a group have equal setups, the same depth and the same `shared` parameters.

use crate::sprite::instance::{Sprite, instance_words};
use crate::sprite::material::Setup;
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

pub struct Group {
    pub setup: Arc<Setup>,
    pub depth: f32,
    /// The words of one instance.
    pub stride: usize,
    /// The sum of its sprites' areas in the world.
    pub area: f32,
    pub sprites: usize,
    /// Where [`Groups::words`] has the key that tells it from the others.
    key: Range<usize>,
    /// Where that has its first sprite's uniform struct.
    params: Range<usize>,
}

#[derive(Default)]
pub struct Groups {
    groups: Vec<Group>,
    words: Vec<u32>,
    /// By group, the sprites that need scratch space, each with the first word of its instance.
    kept: Vec<Vec<(Sprite, usize)>>,
    /// The groups' indices, by their keys.
    table: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// Equal setups have one number.
    numbers: HashMap<Arc<Setup>, u32>,
    /// The same by address, as comparing setups is slow. Holding each keeps its address its own.
    addresses: HashMap<usize, (u32, Arc<Setup>)>,
}

impl Groups {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.words.clear();
        self.kept.iter_mut().for_each(Vec::clear);
        self.table.clear();
        self.numbers.clear();
        self.addresses.clear();
    }

    pub fn all(&self) -> &[Group] {
        &self.groups
    }

    /// A uniform struct that has a group's `shared` parameters.
    pub fn params(&self, group: &Group) -> &[u32] {
        &self.words[group.params.clone()]
    }

    /// Counts a sprite with this uniform struct and area, and gives the index of its group.
    pub fn add(&mut self, setup: &Arc<Setup>, depth: f32, params: &[u32], area: f32) -> usize {
        let index = self.find(setup, depth, params);
        self.groups[index].area += area;
        self.groups[index].sprites += 1;
        index
    }

    /// Notes a sprite that needs scratch space, whose instance starts at the word `start`.
    pub fn keep(&mut self, group: usize, sprite: Sprite, start: usize) {
        if self.kept.len() <= group {
            self.kept.resize_with(group + 1, Vec::new);
        }
        self.kept[group].push((sprite, start));
    }

    /// What [`Self::keep`] has noted for a group.
    pub fn kept(&self, group: usize) -> &[(Sprite, usize)] {
        self.kept.get(group).map_or(&[], Vec::as_slice)
    }

    fn find(&mut self, setup: &Arc<Setup>, depth: f32, params: &[u32]) -> usize {
        let number = self.number(setup);
        let start = self.words.len();
        self.words.extend([number, depth.to_bits()]);
        let shared = setup.shared_words.iter().map(|&word| params[word]);
        self.words.extend(shared);
        let end = self.words.len();

        let key = &self.words[start..];
        let key_of = |&index: &usize| &self.words[self.groups[index].key.clone()];
        let is_same = |index: &usize| key_of(index) == key;
        let hash = |index: &usize| self.hasher.hash_one(key_of(index));
        match self.table.entry(self.hasher.hash_one(key), is_same, hash) {
            Entry::Occupied(entry) => {
                self.words.truncate(start);
                *entry.get()
            }
            Entry::Vacant(entry) => {
                self.words.extend_from_slice(params);
                let index = *entry.insert(self.groups.len()).get();
                self.groups.push(Group {
                    setup: setup.clone(),
                    depth,
                    stride: instance_words(setup.material.effect()),
                    area: 0.0,
                    sprites: 0,
                    key: start..end,
                    params: end..self.words.len(),
                });
                index
            }
        }
    }

    fn number(&mut self, setup: &Arc<Setup>) -> u32 {
        let next = self.numbers.len() as u32;
        let by_value = || {
            (
                *self.numbers.entry(setup.clone()).or_insert(next),
                setup.clone(),
            )
        };
        let known = self.addresses.entry(Arc::as_ptr(setup).addr());
        known.or_insert_with(by_value).0
    }
}
