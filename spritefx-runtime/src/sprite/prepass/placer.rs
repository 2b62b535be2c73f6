//! Gives sprites their addresses, and decides when scratch space is emptied and when it grows.

use super::results::{Results, Round};
use super::space::{Full, Space};
use super::twins::Twins;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::material::sprite_shader;
use crate::sprite::roster::Roster;
use spritefx_core::{Effect, Shader};
use std::ops::Range;

/// A sheet that fills again within this many uploads grows, so that the results which last are
/// seldom thrown out with those that do not.
const MIN_UPLOADS_TO_FILL: u64 = 8;

pub struct Placer {
    pub results: Results,
    twins: Twins,
    /// Since the results were last thrown out.
    uploads: u64,
}

impl Placer {
    pub fn new(context: &Context, effect: &Effect, shader: &Shader) -> Self {
        Self {
            results: Results::new(Space::new(context), effect),
            twins: Twins::new(effect, shader),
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
            let sprite = roster.sprite(index);
            let carried = roster.carried_mut(index);
            self.results
                .look_up(round, shader, &sprite, carried)
                .is_ok()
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
        self.results.begin_round();
        let mut next = range.start;
        while let Some(index) = self.twins.next_unlike(roster, range.start, next..range.end) {
            let sprite = roster.sprite(index);
            let carried = roster.carried_mut(index);
            let placed = self.results.look_up(round, shader, &sprite, carried);
            placed.map_err(|full| (index, full))?;
            next = index + 1;
        }
        Ok(())
    }
}
