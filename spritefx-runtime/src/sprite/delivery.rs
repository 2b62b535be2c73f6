//! Makes sure that a batch's uploads arrive, though the program may drop their encoder.
//!
//! A batch keeps no copy of its sprites. But a chunk that was never submitted still holds its
//! bytes, so it is recorded again.

use crate::context::Context;
use crate::error::Error;
use crate::upload::{Loss, Staging, Tracker};

/// A program may drop every encoder for a long time, while its window is hidden. Past this many
/// lost chunks they are submitted, so that they do not pile up.
const MAX_LOST_CHUNKS: usize = 64;

pub struct Delivery {
    context: Context,
    /// The uploads that change sprites, each of which builds on those before.
    edits: Tracker<()>,
    /// The last upload, if it held only uniforms.
    uniforms: Tracker<()>,
}

impl Delivery {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            edits: Tracker::new(&context.shared.pool),
            uniforms: Tracker::new(&context.shared.pool),
        }
    }

    /// Says that the next upload replaces all the sprites.
    pub fn start_over(&self) {
        self.edits.forget();
    }

    /// Records an upload that holds the uniforms, and perhaps sprites.
    pub fn send(&self, encoder: &mut wgpu::CommandEncoder, staging: &mut Staging, is_edit: bool) {
        self.uniforms.forget();
        let tracker = if is_edit { &self.edits } else { &self.uniforms };
        for chunk in staging.finish() {
            tracker.send(encoder, chunk, ());
        }
    }

    /// Records again what has been lost, ahead of an upload that builds on it.
    pub fn resend(&self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        if self.edits.lost() > MAX_LOST_CHUNKS {
            self.submit_lost();
        }
        resend(&self.edits, encoder)
    }

    /// Whether the sprites can be drawn. With no encoder to record into, what has been lost can
    /// only be submitted.
    pub fn ensure_arrival(&self) -> bool {
        if self.edits.lost() + self.uniforms.lost() == 0 {
            return true;
        }
        self.submit_lost();
        self.edits.lost() == 0
    }

    fn submit_lost(&self) {
        let device = &self.context.shared.device;
        // An upload that may be in an open encoder must not be overtaken.
        device.raw.poll(wgpu::PollType::Poll).ok();
        if !self.edits.is_settled() || !self.uniforms.is_settled() {
            return;
        }
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        let resent = resend(&self.edits, &mut encoder);
        if resent
            .and_then(|()| resend(&self.uniforms, &mut encoder))
            .is_ok()
        {
            device.queue.submit([encoder.finish()]);
        }
    }
}

fn resend(tracker: &Tracker<()>, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
    match tracker.take_loss() {
        Loss::None => {}
        Loss::Latest(lost) => {
            for sent in lost {
                tracker.send(encoder, sent.chunk, ());
            }
        }
        Loss::Earlier => return Err(Error::SpritesLost),
    }
    Ok(())
}
