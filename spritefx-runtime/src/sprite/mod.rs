//! Drawing sprites. A batch joins a material, the sprites' storage and a view.

mod batch;
mod binding;
mod changes;
mod delivery;
mod instance;
mod storage;
mod updates;

pub use batch::SpriteBatch;
pub use instance::Sprite;
pub use updates::Updates;
