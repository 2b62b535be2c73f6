//! Joins the stages of a pass, and the glue that they need, into one module.
//!
//! The glue is the GLSL in `glue/`, compiled to IR once. `stage` copies each stage into the module,
//! with calls of the glue in the place of its `reads` and its `uniforms`. `chain` joins the stages,
//! and `surface` adds the `vertex` and `fragment` functions for a sprite or the whole screen.
//! `padding` works out a sprite's padding ahead of drawing.
//! `own_spot` lets the vertex stage do most of a read at the fragment's own position.
//! `atlases` reads a sprite's frame, in one of several textures if the shader is the extended one.
//! `snap` computes the stages at the centres of texels, and `motion` moves a sprite's vertices.
//! `location` says where a stage's spot is in the world and on the screen.
//! `choice` makes the branches on a sprite's variant, and on which stages are off or at rest.
//! `scratch` reads what has been worked out before the pass.

mod atlases;
mod chain;
mod choice;
mod edge;
mod fragment;
mod glue;
mod linker;
mod location;
mod motion;
mod own_spot;
mod padding;
mod params;
mod reads;
mod scratch;
mod snap;
mod stage;
mod surface;
mod uniforms;
mod vertex;

pub use glue::Edition;
pub use padding::Padding;
pub use surface::{Linked, link};
