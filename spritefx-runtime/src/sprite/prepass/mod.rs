//! What comes before sprites are drawn: the stages that are drawn apart, and the fields.
//!
//! The effect says which results its sprites read. The `placer` gives each sprite of a roster the
//! addresses of those that it `needs`, from the `results` that are kept in the `space`, or
//! from its `twins`. The
//! `painter` fills the new ones. A `workspace` joins
//! these. A `batch` also has its sprites `kept`, and `flattened` if they need too much space.

mod batch;
mod drawing;
mod flattened;
mod kept;
mod needs;
mod painter;
mod placer;
mod results;
mod space;
mod twins;
mod workspace;

pub use batch::Prepass;
pub use painter::scratch_target;
pub use workspace::Workspace;
