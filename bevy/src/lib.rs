//! [spritefx] effects on Bevy's sprites and cameras, with one component.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_spritefx::effects::Dissolve;
//! use bevy_spritefx::{Fx, SpriteFxPlugin};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn((Sprite::from_image(assets.load("wizard.png")), Fx::<Dissolve>::default()));
//! }
//!
//! fn burn(mut all: Query<&mut Fx<Dissolve>>, time: Res<Time>) {
//!     for mut fx in &mut all {
//!         fx.set_amount(time.elapsed_secs().fract());
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, SpriteFxPlugin::<Dissolve>::default()))
//!     .add_systems(Startup, spawn)
//!     .add_systems(Update, burn)
//!     .run();
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `effects` (default) | The library's effects as ready types, in `effects` |
//! | `hot-reload` | Saving a shader reloads it |
//! | `wgsl` | Effects may be written in WGSL |

// Each group of modules uses only the groups above it.
mod effect;
mod options;
mod takeover;

mod fields;

mod fx;

mod reflect;
mod render;

mod plugin;

pub use effect::{FxEffect, FxParams};
pub use fx::Fx;
pub use options::{FxBlend, FxOptions};
pub use plugin::SpriteFxPlugin;
pub use spritefx;
#[cfg(feature = "effects")]
pub use spritefx::effects;

/// Compiles the Rust snippets of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
