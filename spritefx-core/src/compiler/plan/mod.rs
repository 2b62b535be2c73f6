//! Decides how an effect is drawn: which stages share a shader, what each shader binds, and what
//! the runtime may leave out.
//!
//! `bake` fixes the parameters that a program leaves out. `cost`, `interpret` and `dependence` each
//! answer one question about a unit, `stage` gathers the answers, and `graph` decides.
//! `scratch` adds the passes that come before sprites, and `mixture` joins
//! the passes of a mixture's variants.

mod bake;
mod cost;
mod dependence;
mod facts;
mod graph;
mod interpret;
mod max_padding;
mod mixture;
mod pass;
mod scratch;
mod stage;

pub use bake::bake;
pub use graph::{graph, mark_cuts};
pub use max_padding::{Words, max_padding, pass_padding, radius};
pub use mixture::{Program, mix};
pub use pass::{Output, Pass, Read, Reading, Step, Surface};
pub use scratch::{Planned, Scratch, Work, dependence};
pub use stage::Stage;
