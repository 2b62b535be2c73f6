//! What the compiler gives back.

use super::front::Origin;
use super::link::Padding;
use crate::{Effect, Param};
use std::path::PathBuf;

/// An effect, and what tools need to know of its sources.
#[derive(Clone)]
pub struct Compiled {
    /// The effect.
    pub effect: Effect,
    /// The names of the stages, which are also the [`Param::stage`]s if there are several, or
    /// if the effect is a mixture.
    pub stages: Vec<String>,
    /// Every file that was read, as the resolver locates it: on disk, by its absolute path.
    pub files: Vec<PathBuf>,
    /// The parameters that [`fields`](super::Options::fields) left out.
    pub baked: Vec<Param>,
    /// For each parameter, where its default is written, if a tool can change it there.
    pub origins: Vec<Option<Origin>>,
    /// What was passed over, such as a Shadertoy export's sound.
    pub notes: Vec<String>,
    pub(super) padding: Padding,
}

impl Compiled {
    /// The texels that a sprite grows by on each side, in x and y, for a frame of this size and
    /// this uniform struct. That includes the `@travel` of its vertices.
    pub fn padding(&self, words: &[u32], size: [u32; 2]) -> [u32; 2] {
        self.padding.texels(&self.effect.params, words, size)
    }
}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compiled")
            .field("name", &self.effect.name)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}
