//! Drawing sprites. A batch joins a material, the sprites' storage and its views. A list does the
//! same for many materials.

mod artwork;
mod batch;
mod binding;
mod changes;
mod delivery;
mod inputs;
mod instance;
mod list;
mod material;
mod occlusion;
mod overlay;
mod page;
mod prepass;
mod rehearsal;
mod roster;
mod samples;
mod storage;
mod supplement;
mod updates;

pub use batch::SpriteBatch;
pub use instance::Sprite;
pub use list::SpriteList;
pub use material::SpriteMaterial;
pub use rehearsal::Rehearsal;
pub use updates::Updates;
