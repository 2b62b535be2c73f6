//! All the buffers of an effect, kept at the sizes that the viewport and the parameters ask for.

use super::buffer::Buffer;
use crate::context::Context;
use crate::error::Error;
use spritefx_core::{Description, SizeOp};

/// Buffers that others of a new size took the place of, with their indices.
pub type Replaced = Vec<(usize, Buffer)>;

#[derive(Default)]
pub struct Buffers {
    all: Vec<Buffer>,
    /// What their sizes were worked out from, if they are known to fit it.
    viewport: Option<[u32; 2]>,
    words: Vec<u32>,
    /// Counts the changes of textures.
    version: u64,
}

/// What [`Buffers::fit`] did.
pub enum Fit {
    /// All the buffers are new, and empty.
    Restarted,
    /// These were replaced, if any. Their contents have yet to be carried over.
    Resized(Replaced),
}

impl Buffers {
    pub fn all(&self) -> &[Buffer] {
        &self.all
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Buffer {
        &mut self.all[index]
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Makes the next [`Self::fit`] start afresh.
    pub fn clear(&mut self) {
        self.all.clear();
        self.viewport = None;
    }

    /// Makes the buffers whose size has changed. If the viewport has changed one that lasts, all
    /// start again, as on Shadertoy. An error changes nothing.
    pub fn fit(
        &mut self,
        context: &Context,
        effect: &Description,
        viewport: [u32; 2],
        words: &[u32],
    ) -> Result<Fit, Error> {
        if self.viewport == Some(viewport) && !self.has_other_size_inputs(effect, words) {
            return Ok(Fit::Resized(Vec::new()));
        }
        let size = |index: usize| effect.buffers[index].size(viewport, &effect.params, words);
        let is_outdated = |index: usize| self.all.get(index).map(Buffer::size) != Some(size(index));
        let indices = 0..effect.buffers.len();
        let loses_state = |index: usize| effect.buffers[index].persistent && is_outdated(index);
        let restarts = self.viewport != Some(viewport) && indices.clone().any(loses_state);

        let mut made = Vec::new();
        for index in indices.filter(|&index| restarts || is_outdated(index)) {
            made.push((index, Buffer::new(context, effect, index, size(index))?));
        }
        self.viewport = Some(viewport);
        self.words.clear();
        self.words.extend_from_slice(words);
        self.version += u64::from(!made.is_empty());
        if restarts || self.all.is_empty() {
            self.all = made.drain(..).map(|(_, buffer)| buffer).collect();
        }
        for (index, buffer) in &mut made {
            std::mem::swap(&mut self.all[*index], buffer);
        }
        Ok(if restarts {
            Fit::Restarted
        } else {
            Fit::Resized(made)
        })
    }

    /// Takes back a [`Self::fit`] whose buffers were never filled. The next one looks again.
    pub fn put_back(&mut self, replaced: Replaced) {
        for (index, buffer) in replaced {
            self.all[index] = buffer;
            self.words.clear();
            self.version += 1;
        }
    }

    fn has_other_size_inputs(&self, effect: &Description, words: &[u32]) -> bool {
        let formulas = effect.buffers.iter();
        let mut ops = formulas.flat_map(|buffer| buffer.width.iter().chain(buffer.height.iter()));
        let has_changed = |op: &SizeOp| {
            let &SizeOp::Param(index) = op else {
                return false;
            };
            let word = effect.params[index as usize].offset as usize;
            words.get(word) != self.words.get(word)
        };
        self.words.is_empty() || ops.any(has_changed)
    }
}
