//! Gives sprites their addresses, and decides when scratch space is emptied and when it grows.

use super::needs::Needs;
use super::results::{Results, Round};
use super::roster::Roster;
use super::space::{Full, Space};
use crate::context::Context;
use crate::error::Error;
use crate::sprite::material::sprite_shader;
use spritefx_core::{Effect, Shader};
use std::ops::Range;

/// A sheet that fills again within this many uploads grows, so that the results which last are
/// seldom thrown out with those that do not.
const MIN_UPLOADS_TO_FILL: u64 = 8;
/// The sprites whose addresses are remembered for later ones to copy.
const RECENT: usize = 1024;
/// 2^32 over the golden ratio, which spreads numbers evenly.
const HASH: u32 = 0x9e37_79b9;

pub struct Placer {
    pub results: Results,
    needs: Needs,
    /// By a hash of what decides their addresses, some sprites that have been placed.
    recent: Vec<usize>,
    /// Since the results were last thrown out.
    uploads: u64,
}

impl Placer {
    pub fn new(context: &Context, effect: &Effect, shader: &Shader) -> Self {
        Self {
            results: Results::new(Space::new(context), effect),
            needs: Needs::new(effect, shader),
            recent: vec![0; RECENT],
            uploads: 0,
        }
    }

    /// Places sprites from the start of `range`, for as long as scratch space can stay within
    /// `limit` bytes, but at least one. Returns where it stopped. Earlier addresses may be lost.
    pub fn place(
        &mut self,
        round: &Round<'_>,
        roster: &mut Roster,
        range: Range<usize>,
        limit: u64,
    ) -> Result<usize, Error> {
        let shader = sprite_shader(round.setup.material.effect())?;
        self.uploads += 1;
        loop {
            let was_empty = self.results.is_empty();
            let Err((end, full)) = self.try_range(round, shader, roster, range.clone()) else {
                return Ok(range.end);
            };
            let is_first = was_empty && end == range.start;
            let should_grow = was_empty || self.uploads < MIN_UPLOADS_TO_FILL;
            let limit = if is_first { u64::MAX } else { limit };
            let has_grown = should_grow && self.results.space.grow(full, limit)?;
            if was_empty && !has_grown {
                return if is_first {
                    Err(Error::TooManySprites { limit: 0 })
                } else {
                    Ok(end)
                };
            }
            self.results.clear();
            self.uploads = 0;
        }
    }

    /// Places some sprites, if that keeps the addresses of the others. Returns whether it did.
    pub fn place_more(
        &mut self,
        round: &Round<'_>,
        roster: &mut Roster,
        indices: &[usize],
    ) -> Result<bool, Error> {
        let shader = sprite_shader(round.setup.material.effect())?;
        self.uploads += 1;
        self.results.begin_round();
        Ok(indices.iter().all(|&index| {
            let (sprite, words) = roster.get_mut(index);
            self.results.look_up(round, shader, sprite, words).is_ok()
        }))
    }

    /// Fails with the first sprite for which there is no room.
    fn try_range(
        &mut self,
        round: &Round<'_>,
        shader: &Shader,
        roster: &mut Roster,
        range: Range<usize>,
    ) -> Result<(), (usize, Full)> {
        let params = round.setup.material.effect().sprite_words.len();
        self.results.begin_round();
        if shader.reads.is_empty() {
            return Ok(());
        }
        for index in range.clone() {
            let (sprite, words) = roster.get(index);
            let (variant, need) = self.needs.of(words);
            if need.is_empty {
                continue;
            }
            let picture = sprite.as_seen_by(need.inputs);
            let mix = |hash: u32, word: u32| (hash.rotate_left(5) ^ word).wrapping_mul(HASH);
            let mut hash = mix(variant as u32, picture.digest());
            for &word in &need.words {
                hash = mix(hash, words[word]);
            }
            let recent = &mut self.recent[(hash >> (u32::BITS - RECENT.ilog2())) as usize];
            if (range.start..index).contains(recent) {
                let (other, others) = roster.get(*recent);
                if other.as_seen_by(need.inputs) == picture
                    && self.needs.of(others).0 == variant
                    && need.words.iter().all(|&word| words[word] == others[word])
                {
                    roster.copy_words(*recent, index, params);
                    continue;
                }
            }
            *recent = index;
            let (sprite, words) = roster.get_mut(index);
            let placed = self.results.look_up(round, shader, sprite, words);
            placed.map_err(|full| (index, full))?;
        }
        Ok(())
    }
}
