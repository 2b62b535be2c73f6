//! The results that scratch space holds, and the work that is needed for those that it lacks.

use super::needs::applies;
use super::space::{Full, Space};
use crate::scratch::{self, Job, Slot};
use crate::sprite::artwork::{Artwork, Atlases};
use crate::sprite::instance::{Sprite, instance_words};
use crate::sprite::material::{Setup, max_padding};
use crate::sprite::roster::Roster;
use crate::upload::Receipt;
use hashbrown::{DefaultHashBuilder, HashTable};
use spritefx_core::abi::MAX_PADDING;
use spritefx_core::abi::scratch::{ADDRESS_WORDS, address};
use spritefx_core::{
    Dependence, Description, Field, FieldKind, ScratchInputs, ScratchWork, Shader, Source,
};
use std::hash::BuildHasher;
use std::ops::Range;

/// The padding that a result has where there is no bound on it.
const UNKNOWN_PADDING: u32 = 512;
/// Sets the key of a field apart from that of a drawn result, which starts with its index.
const FIELD_KEY: u32 = 1 << 31;

struct Entry {
    /// Where [`Results::keys`] has what tells it from the others.
    key: Range<usize>,
    slot: Slot,
    /// How far it goes beyond the frame, in the frame's texels.
    offset: [u32; 2],
    address: [u32; ADDRESS_WORDS as usize],
    /// Whether it may differ from one frame to the next.
    is_live: bool,
    /// The last round that filled it.
    round: u64,
    /// That of the first filling that is not known to be lost.
    receipt: Receipt,
}

/// The work of a round for one of the effect's results.
pub struct Work {
    /// The sprites that a shader must draw, each with its layer.
    pub sprites: Roster,
    pub layers: Vec<u32>,
    pub jobs: Vec<Job>,
}

/// All that a round of lookups has in common.
pub struct Round<'a> {
    pub setup: &'a Setup,
    pub atlases: &'a Atlases,
    /// The uniform struct that has the `shared` parameters.
    pub shared: &'a [u32],
    pub receipt: &'a Receipt,
    /// Whether a result counts before the GPU has drawn it.
    pub trusts_pending: bool,
}

/// One sprite's lookup.
struct Lookup<'a> {
    round: &'a Round<'a>,
    sprite: &'a Sprite,
    artwork: &'a Artwork,
    /// That of its picture, rounded up.
    size: [u32; 2],
    /// As [`spritefx_core::ScratchResult`] counts them.
    words: &'a [u32],
}

pub struct Results {
    pub space: Space,
    /// One for each of the effect's results.
    pub work: Vec<Work>,
    /// Whether a result that was looked up in this round is live.
    pub has_live: bool,
    entries: Vec<Entry>,
    keys: Vec<u32>,
    table: HashTable<usize>,
    hasher: DefaultHashBuilder,
    round: u64,
    /// For [`Lookup::words`].
    words: Vec<u32>,
}

impl Results {
    pub fn new(space: Space, effect: &Description) -> Self {
        let work = |_| Work {
            sprites: Roster::new(instance_words(effect)),
            layers: Vec::new(),
            jobs: Vec::new(),
        };
        Self {
            space,
            work: effect.scratch.iter().map(work).collect(),
            has_live: false,
            entries: Vec::new(),
            keys: Vec::new(),
            table: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            round: 0,
            words: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether every lookup of this round has found its results ready.
    pub fn has_no_work(&self) -> bool {
        let is_idle = |work: &Work| work.layers.is_empty() && work.jobs.is_empty();
        self.work.iter().all(is_idle)
    }

    /// Forgets every result, and so makes every address that has been given out useless.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.keys.clear();
        self.table.clear();
        self.space.clear();
    }

    /// Starts with no work.
    pub fn begin_round(&mut self) {
        self.round += 1;
        self.has_live = false;
        for work in &mut self.work {
            work.sprites.clear();
            work.layers.clear();
            work.jobs.clear();
        }
    }

    /// Writes the addresses at the end of a sprite's `carried` words, for the shader that draws it.
    pub fn look_up(
        &mut self,
        round: &Round<'_>,
        shader: &Shader,
        sprite: &Sprite,
        carried: &mut [u32],
    ) -> Result<(), Full> {
        let effect = round.setup.material.effect();
        let (params, addresses) = carried.split_at_mut(effect.sprite_words.len());
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        words.extend_from_slice(params);
        words.extend_from_slice(round.shared);
        let artwork = round.atlases.of(sprite);
        let lookup = Lookup {
            round,
            sprite,
            artwork,
            size: artwork.picture_size(sprite).map(|side| side.ceil() as u32),
            words: &words,
        };
        let outcome = self.find_reads(&lookup, shader, |word, value| addresses[word] = value);
        self.words = words;
        self.has_live |= outcome?;
        Ok(())
    }

    /// Gives `write` each word of the addresses of what a shader reads. Says whether any is live.
    fn find_reads(
        &mut self,
        lookup: &Lookup<'_>,
        shader: &Shader,
        mut write: impl FnMut(usize, u32),
    ) -> Result<bool, Full> {
        let mut is_live = false;
        for read in shader.reads.iter() {
            if applies(read, lookup.words) {
                let index = self.find(lookup, read.result)?;
                let entry = &self.entries[index];
                is_live |= entry.is_live;
                let first = (read.address * ADDRESS_WORDS) as usize;
                for (word, value) in (first..).zip(entry.address) {
                    write(word, value);
                }
            }
        }
        Ok(is_live)
    }

    /// The index of the entry that will hold a result once the round's work is done.
    fn find(&mut self, lookup: &Lookup<'_>, result: u32) -> Result<usize, Full> {
        let effect = lookup.round.setup.material.effect();
        let described = &effect.scratch[result as usize];
        match &described.work {
            ScratchWork::Draw(shader, dependence) => {
                self.find_drawn(lookup, (result, described.sheet), shader, dependence)
            }
            ScratchWork::Field(field) => self.find_field(lookup, (result, described.sheet), field),
        }
    }

    fn find_drawn(
        &mut self,
        lookup: &Lookup<'_>,
        (result, sheet): (u32, u32),
        shader: &Shader,
        dependence: &Dependence,
    ) -> Result<usize, Full> {
        let start = self.keys.len();
        let picture = [lookup.sprite.as_seen_by(dependence.inputs)];
        self.keys.push(result);
        self.keys.extend_from_slice(bytemuck::cast_slice(&picture));
        self.keys.extend(lookup.artwork.stamp());
        let words = dependence.words.iter();
        self.keys.extend(words.map(|&it| lookup.words[it as usize]));
        let index = match self.take_key(start) {
            Some(index) if self.is_fresh(lookup, index) => return Ok(index),
            Some(index) => index,
            None => {
                let padding = max_padding(
                    shader,
                    lookup.words,
                    lookup.artwork.picture_size(lookup.sprite),
                );
                let offset = padding.map(|texels| match texels as u32 {
                    MAX_PADDING.. => UNKNOWN_PADDING,
                    texels => texels,
                });
                let size = [0, 1].map(|axis| lookup.size[axis].saturating_add(2 * offset[axis]));
                self.add(lookup, start, sheet, size, offset, 0)?
            }
        };

        let setup = lookup.round.setup;
        let params = setup.material.effect().sprite_words.len();
        let Entry { slot, address, .. } = self.entries[index];
        let mut addresses = [0; spritefx_core::abi::MAX_SPRITE_PARAM_WORDS];
        addresses[..address.len()].copy_from_slice(&address);
        let reads_live = self.find_reads(lookup, shader, |word, value| addresses[word] = value)?;
        let work = &mut self.work[result as usize];
        let words = lookup.words[..params].iter().copied().chain(addresses);
        work.sprites.push(lookup.sprite, words);
        work.layers.push(slot.layer);

        let is_live = reads_live
            || dependence.inputs.contains(ScratchInputs::FRAME)
            || setup.reads_live_texture(shader, lookup.artwork);
        self.mark_filled(lookup, index, is_live);
        Ok(index)
    }

    fn find_field(
        &mut self,
        lookup: &Lookup<'_>,
        (result, sheet): (u32, u32),
        field: &Field,
    ) -> Result<usize, Full> {
        let Source::Scratch(of) = field.of else {
            unreachable!("on sprites, a field is of an earlier result");
        };
        let source = self.find(lookup, of)?;
        let radius = field.radius(lookup.words, lookup.size);
        let radius = match field.kind {
            FieldKind::Distance => scratch::distance_bucket(radius),
            FieldKind::Blur => radius,
        };
        let start = self.keys.len();
        let key = [
            FIELD_KEY | field.kind as u32,
            source as u32,
            radius.to_bits(),
        ];
        self.keys.extend(key);
        let Entry {
            slot: source,
            offset,
            is_live,
            ..
        } = self.entries[source];
        let index = match self.take_key(start) {
            Some(index) if self.is_fresh(lookup, index) => return Ok(index),
            Some(index) => index,
            None => {
                let layout = scratch::layout(field.kind, [source.width, source.height], radius);
                let offset = offset.map(|texels| texels + layout.margin);
                self.add(lookup, start, sheet, layout.size, offset, layout.level)?
            }
        };
        self.work[result as usize].jobs.push(Job {
            source,
            target: self.entries[index].slot,
            radius,
        });
        self.mark_filled(lookup, index, is_live);
        Ok(index)
    }

    /// Finds the entry whose key is the end of `keys` from `start`. If there is one, that goes.
    fn take_key(&mut self, start: usize) -> Option<usize> {
        let key = &self.keys[start..];
        let is_same = |&index: &usize| self.keys[self.entries[index].key.clone()] == *key;
        let index = *self.table.find(self.hasher.hash_one(key), is_same)?;
        self.keys.truncate(start);
        Some(index)
    }

    /// Adds an entry whose key is the end of `keys` from `start`.
    fn add(
        &mut self,
        lookup: &Lookup<'_>,
        start: usize,
        sheet: u32,
        size: [u32; 2],
        offset: [u32; 2],
        level: u32,
    ) -> Result<usize, Full> {
        let (slot, sheet_size) = self.space.allocate(sheet, size, offset)?;
        self.entries.push(Entry {
            key: start..self.keys.len(),
            slot,
            offset,
            address: address(sheet_size, slot.layer, [slot.x, slot.y], offset, level),
            // It is not fresh until it has been filled.
            is_live: true,
            round: 0,
            receipt: lookup.round.receipt.clone(),
        });
        let index = self.entries.len() - 1;
        let hash = |&index: &usize| {
            let key = &self.keys[self.entries[index].key.clone()];
            self.hasher.hash_one(key)
        };
        self.table.insert_unique(hash(&index), index, hash);
        Ok(index)
    }

    fn is_fresh(&self, lookup: &Lookup<'_>, index: usize) -> bool {
        let entry = &self.entries[index];
        let has_arrived =
            entry.receipt.is_done() || (lookup.round.trusts_pending && !entry.receipt.is_lost());
        entry.round == self.round || (has_arrived && !entry.is_live)
    }

    fn mark_filled(&mut self, lookup: &Lookup<'_>, index: usize, is_live: bool) {
        let entry = &mut self.entries[index];
        entry.is_live = is_live;
        entry.round = self.round;
        // The GPU is some frames behind, so the latest receipt would never be done.
        if entry.receipt.is_lost() {
            entry.receipt = lookup.round.receipt.clone();
        }
    }
}
