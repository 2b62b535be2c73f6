//! Follows chunks into the program's encoders, which it may submit or drop.
//!
//! wgpu runs an encoder's callbacks once the GPU has run it, and drops them with an encoder that
//! is never submitted. A [`Receipt`] in a callback tells the two apart.

use super::pool::{Chunk, Pool};
use super::step::record;
use crate::device::lock;
use std::sync::{Arc, Mutex, Weak};

/// A chunk that has been recorded, and its sender's note about it.
pub struct Sent<T> {
    serial: u64,
    pub chunk: Chunk,
    pub note: T,
}

/// What has been lost with dropped encoders.
pub enum Loss<T> {
    None,
    /// The latest chunks, in order. They can be sent again, or what they stood for undone.
    Latest(Vec<Sent<T>>),
    /// A chunk that a later one, which was not lost, builds on. This lasts until
    /// [`Tracker::forget`].
    Earlier,
}

struct Ledger<T> {
    /// The serial number of the next chunk.
    next: u64,
    /// The loss of a chunk before this one does not matter.
    first: u64,
    /// The chunks that have been neither run nor lost.
    pending: usize,
    lost: Vec<Sent<T>>,
}

/// Its links are weak because the device holds it, and both of them hold the device.
struct Receipt<T> {
    ledger: Weak<Mutex<Ledger<T>>>,
    pool: Weak<Pool>,
    /// Still here when the receipt is dropped only if the encoder was never submitted.
    sent: Option<Sent<T>>,
}

impl<T> Receipt<T> {
    fn confirm(mut self, is_mapped: bool) {
        if let Some(sent) = self.sent.take()
            && let Some(pool) = self.pool.upgrade()
            && is_mapped
        {
            pool.put(sent.chunk);
        }
    }
}

impl<T> Drop for Receipt<T> {
    fn drop(&mut self) {
        let Some(ledger) = self.ledger.upgrade() else {
            return;
        };
        let mut ledger = lock(&ledger);
        ledger.pending -= 1;
        if let Some(sent) = self.sent.take_if(|sent| sent.serial >= ledger.first) {
            ledger.lost.push(sent);
        }
    }
}

/// Sends a series of chunks, each with a note of type `T`.
pub struct Tracker<T> {
    ledger: Arc<Mutex<Ledger<T>>>,
    pool: Weak<Pool>,
}

impl<T: wgpu::WasmNotSend + 'static> Tracker<T> {
    pub fn new(pool: &Arc<Pool>) -> Self {
        let ledger = Ledger {
            next: 0,
            first: 0,
            pending: 0,
            lost: Vec::new(),
        };
        Self {
            ledger: Arc::new(Mutex::new(ledger)),
            pool: Arc::downgrade(pool),
        }
    }

    /// Records an unmapped chunk. It goes back to the pool once the GPU has run the encoder.
    pub fn send(&self, encoder: &mut wgpu::CommandEncoder, chunk: Chunk, note: T) {
        record(&chunk.steps, encoder);
        let buffer = chunk.buffer.clone();
        let serial = {
            let mut ledger = lock(&self.ledger);
            ledger.pending += 1;
            ledger.next += 1;
            ledger.next - 1
        };
        let receipt = Receipt {
            ledger: Arc::downgrade(&self.ledger),
            pool: self.pool.clone(),
            sent: Some(Sent {
                serial,
                chunk,
                note,
            }),
        };
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., |mapped| {
            receipt.confirm(mapped.is_ok());
        });
    }

    /// Stops caring about all the chunks so far.
    pub fn forget(&self) {
        let mut ledger = lock(&self.ledger);
        ledger.first = ledger.next;
        ledger.lost.clear();
    }

    /// The number of chunks that are lost.
    pub fn lost(&self) -> usize {
        lock(&self.ledger).lost.len()
    }

    /// Whether every chunk has been either run or lost.
    pub fn is_settled(&self) -> bool {
        lock(&self.ledger).pending == 0
    }

    /// Hands over the lost chunks if they are the latest, and goes on as if they were never sent.
    pub fn take_loss(&self) -> Loss<T> {
        let mut ledger = lock(&self.ledger);
        ledger.lost.sort_unstable_by_key(|sent| sent.serial);
        let Some(earliest) = ledger.lost.first().map(|sent| sent.serial) else {
            return Loss::None;
        };
        if earliest + ledger.lost.len() as u64 != ledger.next {
            return Loss::Earlier;
        }
        ledger.next = earliest;
        Loss::Latest(std::mem::take(&mut ledger.lost))
    }
}
