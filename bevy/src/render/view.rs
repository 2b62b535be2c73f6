//! What one camera draws, and in what order.

use super::batch::{AnyBatch, Batch, Kind, Setup};
use super::filter::AnyFilter;
use crate::effect::FxEffect;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use spritefx::{Texture, wgpu};
use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;

/// One sprite's place in the order.
pub struct Entry {
    z: f32,
    /// The index of its entity, which settles ties the same way in every frame.
    entity: u32,
    batch: u32,
    index: u32,
}

impl Entry {
    #[inline]
    pub fn new(z: f32, entity: Entity, batch: usize, index: u32) -> Self {
        Self {
            // Adding zero makes a negative zero positive.
            z: z + 0.0,
            entity: entity.index_u32(),
            batch: batch as u32,
            index,
        }
    }
}

/// Sprites of one batch that are drawn one after another, with nothing between.
pub struct Run {
    /// That of its first sprite.
    pub z: f32,
    pub batch: usize,
    /// A part of the batch's order.
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct View {
    pub batches: Vec<Box<dyn AnyBatch>>,
    /// Those that have no sprites yet in this frame.
    spare: HashMap<Kind, Vec<Box<dyn AnyBatch>>>,
    pub entries: Vec<Entry>,
    /// For each batch, the indices of its sprites from back to front.
    pub orders: Vec<Vec<u32>>,
    pub runs: Vec<Run>,
    /// Whether it has ever had an opaque or a masked thing. Until then its sprites test no depth,
    /// which lets the runtime skip their hidden pixels.
    pub tests_depth: bool,

    /// Its post effects, by their ranks.
    pub filters: BTreeMap<usize, Box<dyn AnyFilter>>,
    /// The copy of its viewport that those read.
    pub picture: Option<Picture>,
}

pub struct Picture {
    pub raw: wgpu::Texture,
    pub texture: Texture,
    pub target: spritefx::Target,
}

impl View {
    /// Forgets the last frame's sprites.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.runs.clear();
        // Batches are taken from the end, so the same sprites meet the same scratch space again.
        for batch in self.batches.drain(..).rev() {
            self.spare.entry(batch.kind()).or_default().push(batch);
        }
        self.spare.retain(|_, batches| {
            batches.retain_mut(|batch| batch.clear());
            !batches.is_empty()
        });
        if self.filters.is_empty() {
            self.picture = None;
        }
    }

    /// An empty batch, which the caller fills and then adds to [`Self::batches`].
    pub fn take_batch<E: FxEffect>(&mut self, setup: Setup) -> Batch<E> {
        let spare = self.spare.get_mut(&setup.kind::<E>()).and_then(Vec::pop);
        match spare.and_then(|batch| (batch as Box<dyn Any>).downcast::<Batch<E>>().ok()) {
            Some(mut batch) => {
                batch.setup = setup;
                *batch
            }
            None => Batch::new(setup),
        }
    }

    /// Sorts the sprites into runs, round other things with these ascending z values. At the same
    /// z, a sprite comes after those.
    pub fn sort(&mut self, others: impl Iterator<Item = f32>) {
        radsort::sort_by_key(&mut self.entries, |entry| entry.z);
        for tied in self.entries.chunk_by_mut(|a, b| a.z == b.z) {
            tied.sort_unstable_by_key(|entry| entry.entity);
        }
        self.orders.resize_with(self.batches.len(), Vec::new);
        for order in &mut self.orders {
            order.clear();
        }
        let mut others = others.peekable();
        for entry in &self.entries {
            let z = entry.z;
            let mut is_parted = false;
            while others
                .next_if(|other| other.is_nan() || *other <= z)
                .is_some()
            {
                is_parted = true;
            }
            let batch = entry.batch as usize;
            let order = &mut self.orders[batch];
            match self.runs.last_mut() {
                Some(run) if run.batch == batch && !is_parted => run.range.end += 1,
                _ => {
                    let range = order.len()..order.len() + 1;
                    self.runs.push(Run { z, batch, range });
                }
            }
            order.push(entry.index);
        }
    }
}
