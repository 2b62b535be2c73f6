//! Uploads through reused staging memory, in the order of the program's own encoder. That order
//! is why preparing twice before a submit leaves the first draw whole.
//!
//! A [`Staging`] fills chunks from the context's [`Pool`], and a [`Tracker`] sends them and learns
//! whether their encoder was submitted or dropped.
//!
//! A buffer must be unmapped before a submit that reads it, and the runtime is not told of a
//! submit beforehand. So a chunk serves one upload at a time, and what is shared is the pool.

mod pool;
mod receipt;
mod staging;
mod step;
mod tracker;

pub use pool::Pool;
pub use receipt::Receipt;
pub use staging::Staging;
pub use step::{DrawStep, Step, begin_pass, record};
pub use tracker::{Loss, Tracker};
