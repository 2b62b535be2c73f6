//! Holds Ctrl-C back for a moment in which it would leave litter.

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

struct Handlers {
    /// Whether a signal ends the program at once.
    is_immediate: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    pending: Arc<AtomicUsize>,
}

/// Handlers cannot be removed, so they are installed once, and as late as possible.
static HANDLERS: Mutex<Option<Handlers>> = Mutex::new(None);

impl Handlers {
    fn install() -> Result<Self> {
        let is_immediate = Arc::new(AtomicBool::new(true));
        let pending = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, pending.clone(), signal as usize)?;
            flag::register_conditional_default(signal, is_immediate.clone())?;
        }
        Ok(Self {
            is_immediate,
            pending,
        })
    }
}

/// Runs `work`. An interrupt or a request to terminate takes effect only after it.
pub fn defer(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut installed = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    let handlers = match &mut *installed {
        Some(handlers) => handlers,
        empty => empty.insert(Handlers::install()?),
    };
    handlers.is_immediate.store(false, Ordering::SeqCst);
    let result = work();
    handlers.is_immediate.store(true, Ordering::SeqCst);
    let signal = handlers.pending.load(Ordering::SeqCst);
    if signal != 0 {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    result
}
