//! Keeps scratch space up to date for a roster of sprites.

use super::painter::Painter;
use super::placer::Placer;
use super::results::Round;
use crate::context::Context;
use crate::device::lock;
use crate::error::Error;
use crate::scratch::Sheet;
use crate::sprite::inputs::Inputs;
use crate::sprite::roster::Roster;
use crate::upload::Receipt;
use spritefx_core::{Effect, Shader};
use std::ops::Range;
use std::sync::Mutex;

/// Memory past the limit is given back after this many uploads, in case it is no longer needed.
const MAX_UPLOADS_PAST_LIMIT: u32 = 256;

pub struct Workspace {
    context: Context,
    placer: Placer,
    painter: Painter,
    /// The version of the material that the results are for.
    version: u64,
    /// The words of the `shared` parameters that the addresses are for, and the atlases' stamps.
    shared: Vec<u32>,
    /// Whether the addresses of the last [`Self::fill`] need more work in each frame.
    is_live: bool,
    /// That of the last work.
    receipt: Mutex<Receipt>,
    uploads_past_limit: u32,
}

impl Workspace {
    /// `shader` is the effect's own for sprites.
    pub fn new(context: &Context, effect: &Effect, shader: &Shader) -> Self {
        Self {
            context: context.clone(),
            placer: Placer::new(context, effect, shader),
            painter: Painter::new(context, effect),
            version: 0,
            shared: Vec::new(),
            is_live: true,
            receipt: Mutex::default(),
            uploads_past_limit: 0,
        }
    }

    pub fn sheets(&self) -> &[Sheet] {
        self.placer.results.space.sheets()
    }

    pub fn bytes(&self) -> u64 {
        self.placer.results.space.bytes()
    }

    /// Gives addresses to sprites from the start of `range`, and records the work for them.
    /// Returns where it stopped, which is early only if `may_stop`, at the context's limit.
    pub fn fill(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        roster: &mut Roster,
        range: Range<usize>,
        (inputs, shared): (&Inputs<'_>, &[u32]),
        may_stop: bool,
    ) -> Result<usize, Error> {
        let limit = self.context.scratch_limit();
        let results = &mut self.placer.results;
        let is_past_limit = results.space.bytes() > limit;
        self.uploads_past_limit = (self.uploads_past_limit + 1) * u32::from(is_past_limit);
        if self.uploads_past_limit > MAX_UPLOADS_PAST_LIMIT {
            results.clear();
            results.space.release();
        }
        let version = inputs.setup.material.version();
        if std::mem::replace(&mut self.version, version) != version {
            results.clear();
        }
        self.shared.clear();
        self.shared.extend(shared_words(inputs, shared));

        let receipt = lock(&self.receipt).renewed();
        let round = Round {
            setup: inputs.setup,
            atlases: inputs.atlases,
            shared,
            receipt: &receipt,
            trusts_pending: false,
        };
        let limit = if may_stop { limit } else { u64::MAX };
        let placed = self.placer.place(&round, roster, range.clone(), limit);
        let placed = placed.and_then(|end| match end {
            _ if may_stop || end == range.end => Ok(end),
            limit => Err(Error::TooManySprites { limit }),
        });
        self.is_live = false;
        self.paint(encoder, placed, receipt, inputs, shared)
    }

    /// As [`Self::fill`] for sprites that have changed since, if all the others can keep their
    /// addresses. Returns whether they can.
    pub fn fill_changed(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        roster: &mut Roster,
        changed: &[usize],
        (inputs, shared): (&Inputs<'_>, &[u32]),
    ) -> Result<bool, Error> {
        let is_current = !self.is_live
            && !lock(&self.receipt).is_lost()
            && self.version == inputs.setup.material.version()
            && shared_words(inputs, shared).eq(self.shared.iter().copied());
        if !is_current || changed.is_empty() {
            return Ok(is_current);
        }
        let receipt = Receipt::default();
        let round = Round {
            setup: inputs.setup,
            atlases: inputs.atlases,
            shared,
            receipt: &receipt,
            trusts_pending: true,
        };
        if !self.placer.place_more(&round, roster, changed)? {
            receipt.lose();
            return Ok(false);
        }
        // The last work stays, in case it is lost and must be recorded again.
        if self.placer.results.has_no_work() {
            return Ok(true);
        }
        self.paint(encoder, Ok(true), receipt, inputs, shared)
    }

    fn paint<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        placed: Result<T, Error>,
        receipt: Receipt,
        inputs: &Inputs<'_>,
        shared: &[u32],
    ) -> Result<T, Error> {
        let results = &mut self.placer.results;
        let sent = placed.and_then(|placed| {
            self.painter.send(encoder, results, inputs, shared)?;
            Ok(placed)
        });
        self.is_live |= results.has_live || sent.is_err();
        if sent.is_err() {
            results.clear();
        } else if !self.painter.is_idle() {
            self.painter.paint(encoder);
            receipt.watch(encoder);
        }
        *lock(&self.receipt) = receipt;
        sent
    }

    /// Submits the last work if the program has dropped its encoder.
    pub fn ensure_arrival(&self) {
        let mut receipt = lock(&self.receipt);
        if receipt.is_lost() {
            let device = &self.context.shared.device;
            let mut encoder = device.raw.create_command_encoder(&Default::default());
            self.painter.paint(&mut encoder);
            device.queue.submit([encoder.finish()]);
            *receipt = Receipt::default();
        }
    }
}

fn shared_words(inputs: &Inputs<'_>, shared: &[u32]) -> impl Iterator<Item = u32> {
    let stamps = inputs
        .atlases
        .all()
        .iter()
        .flat_map(|artwork| artwork.stamp());
    inputs
        .setup
        .shared_words
        .iter()
        .map(|&word| shared[word])
        .chain(stamps)
}
