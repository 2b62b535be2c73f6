//! Decides how an effect is drawn: which stages share a shader, what each shader binds, and what
//! the runtime may leave out.
//!
//! `bake` fixes the parameters that a program leaves out. `cost`, `interpret` and `dependence` each
//! answer one question about a unit, `stage` gathers the answers, and `graph` decides.
//! `mixture` joins the passes of a mixture's variants.

mod bake;
mod cost;
mod dependence;
mod facts;
mod graph;
mod interpret;
mod max_padding;
mod mixture;
mod pass;
mod stage;

pub use bake::bake;
pub use graph::graph;
pub use max_padding::max_padding;
pub use mixture::{Program, mix};
pub use pass::{Pass, Reading, Step, Surface};
pub use stage::Stage;
