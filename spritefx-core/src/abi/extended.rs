//! What [`crate::Shader::extended_wgsl`] has beyond the basic sprite shader. Only the runtime
//! draws it, so any version may change this.
//!
//! An input that is read by frame (the atlas, or a companion) has a *slot* for each atlas of a
//! draw. Its override has the flags that all its slots share, and above them those that differ.
//!
//! The table of regions is an array. Its layers go slot by slot, and within a slot by those inputs.
//! A region has [`TEXELS_PER_REGION`] texels side by side:
//!
//! | Texel | Words |
//! |---|---|
//! | 0 | [`super::sprite::region_texel`] |
//! | 1 | The first two of [`super::sprite::packing_texel`]; the texture's size; its flags |
//! | 2 | The left and top borders; the other two; the corners' scale, or 0 if unsliced |
//! | 3 | The scale of the sides' tiles; that of the centre's in x; and in y |
//!
//! A second vertex buffer has each sprite's *extras*, which count only with [`HAS_EXTRAS`].

use super::sprite::{Attribute, shared_with_glue};
use crate::{Input, Scalar, Source, TextureSlot};

shared_with_glue! {
    /// The first of four words of the extras: a matrix of `f32`, column by column.
    TRANSFORM = 0;
    /// The word of the extras that is added to the batch's depth, as `f32`.
    Z = 4;
    /// The word of the extras that has the high bytes of the tint's red, green and blue.
    BRIGHT = 5;
    /// The words of the extras.
    WORDS = 6;

    /// A bit of the region's word.
    HAS_EXTRAS = 1 << 21;
    /// The bits of the region's word from here up are the atlas's index, modulo [`ATLAS_PERIOD`].
    ATLAS_SHIFT = 22;
    /// The flags that differ between slots are shifted left by this.
    DIFFERING_SHIFT = 16;
    /// The texels of one region in the table.
    TEXELS_PER_REGION = 4;

    /// The bits of the features that say which bits of a slot's index may be set.
    SLOT_MASK = 7;
    /// The feature of a draw in which some sprite is sliced.
    SLICED = 1 << 3;
    /// The feature of a draw whose effect is computed at the centres of texels.
    SNAPPED = 1 << 4;
}

/// The id of the override that holds the features.
pub const FEATURES_OVERRIDE: u32 = 1;
/// The most atlases of one draw.
pub const MAX_SLOTS: u32 = SLOT_MASK + 1;
/// Every number of slots divides this.
pub const ATLAS_PERIOD: u32 = 840;
/// The scale of a tile that is stretched: a tile is never larger than its space.
pub const STRETCHED: f32 = 1e18;

/// The textures that one pipeline can bind on WebGL2, besides the table of regions.
const MAX_TEXTURES: usize = 15;
const BINDINGS_PER_SLOT: u32 = 64;

/// Whether a sprite shader's input is read by frame.
pub fn is_by_frame(input: &Input, textures: &[TextureSlot]) -> bool {
    matches!(input.source, Source::Texture(index)
        if index == 0 || textures.get(index as usize).is_some_and(|slot| slot.is_companion))
}

/// The slots of a shader with these inputs.
pub fn slot_count(inputs: &[Input], textures: &[TextureSlot]) -> u32 {
    let by_frame = inputs
        .iter()
        .filter(|input| is_by_frame(input, textures))
        .count();
    let more = MAX_TEXTURES.saturating_sub(inputs.len()) / by_frame.max(1);
    MAX_SLOTS.min(1 + more as u32)
}

/// The binding of an input's texture in a slot. Its sampler has the next.
pub fn binding(input: &Input, slot: u32) -> u32 {
    input.binding + slot * BINDINGS_PER_SLOT
}

/// The attributes over the extras, whose locations follow those of the instance.
pub fn attributes() -> [Attribute; 2] {
    [(TRANSFORM..Z, Scalar::Float), (Z..WORDS, Scalar::Uint)]
        .map(|(words, scalar)| Attribute { words, scalar })
}
