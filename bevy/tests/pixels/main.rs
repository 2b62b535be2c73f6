//! Draws with a headless Bevy, and looks at the pixels. Each picture that fails a comparison is
//! saved in `target/tmp`.

mod cameras;
mod effects;
mod images;
mod order;
mod post;
mod reflection;
mod reload;
mod sprites;
mod stage;
