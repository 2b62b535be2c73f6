//! Learns whether the GPU has run what was recorded in one of the program's encoders.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

const PENDING: u8 = 0;
const DONE: u8 = 1;
const LOST: u8 = 2;

/// Clones share their state. A new one is pending.
#[derive(Clone, Default)]
pub struct Receipt(Arc<AtomicU8>);

/// wgpu drops a callback with an encoder that is never submitted.
struct Watch(Receipt);

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.settle(LOST);
    }
}

impl Receipt {
    /// A pending one. It takes this one's memory if nothing else holds that.
    pub fn renewed(&mut self) -> Self {
        match Arc::get_mut(&mut self.0) {
            Some(state) => *state.get_mut() = PENDING,
            None => return Self::default(),
        }
        self.clone()
    }

    /// Follows an encoder.
    pub fn watch(&self, encoder: &wgpu::CommandEncoder) {
        let watch = Watch(self.clone());
        encoder.on_submitted_work_done(move || watch.settle_as_done());
    }

    /// Says that the work was never recorded.
    pub fn lose(&self) {
        self.settle(LOST);
    }

    pub fn is_done(&self) -> bool {
        self.0.load(Ordering::Acquire) == DONE
    }

    pub fn is_lost(&self) -> bool {
        self.0.load(Ordering::Acquire) == LOST
    }

    /// Only the first call counts.
    fn settle(&self, state: u8) {
        let (success, failure) = (Ordering::Release, Ordering::Relaxed);
        let _ = self.0.compare_exchange(PENDING, state, success, failure);
    }
}

impl Watch {
    fn settle_as_done(self) {
        self.0.settle(DONE);
    }
}
