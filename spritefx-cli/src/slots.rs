//! Questions about an effect's texture slots.

use spritefx::Effect;
use spritefx::compiler::Compiled;
use spritefx::describe::{Input, Source, TextureSlot};

/// The slots that come before the named textures.
pub const CHANNELS: usize = 4;

/// Every read of a slot by a full-screen pass.
pub fn inputs(effect: &Effect, slot: usize) -> impl Iterator<Item = &Input> {
    effect
        .passes
        .iter()
        .flat_map(|pass| pass.shader.inputs.iter())
        .filter(move |input| input.source == Source::Texture(slot as u32))
}

pub fn is_read(effect: &Effect, slot: usize) -> bool {
    inputs(effect, slot).next().is_some()
}

/// Whether `name` is the slot's uniform, or its Rust name with or without its stage.
pub fn is_named(slot: &TextureSlot, name: &str) -> bool {
    slot.name == name || slot.uniform == name || slot.name.rsplit('.').next() == Some(name)
}

/// The place in the stack of the stage with this name. An effect that is no stack has no name.
pub fn stage_index(compiled: &Compiled, stage: &str) -> usize {
    let mut names = compiled.stages.iter();
    names.position(|name| name == stage).unwrap_or(0)
}

/// Names as a message lists them.
pub fn list(names: impl Iterator<Item = impl std::fmt::Display>) -> String {
    let quoted: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() {
        "none".into()
    } else {
        quoted.join(", ")
    }
}
