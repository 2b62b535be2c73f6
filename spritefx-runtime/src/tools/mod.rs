//! What sits behind features. Nothing that draws depends on it.

#[cfg(feature = "headless")]
pub mod headless;
#[cfg(feature = "egui")]
pub mod inspector;
#[cfg(feature = "hot-reload")]
pub mod reload;
