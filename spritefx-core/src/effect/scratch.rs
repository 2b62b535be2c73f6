//! What the results in scratch space depend on, and who reads them.

use std::borrow::Cow;

/// What a drawn [`crate::ScratchResult`] depends on, besides the frame and the textures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dependence {
    /// The sprite's words.
    pub words: Cow<'static, [u32]>,
    /// The inputs.
    pub inputs: ScratchInputs,
}

bitflags::bitflags! {
    /// The inputs that can make two results differ.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ScratchInputs: u32 {
        /// Something that changes from frame to frame: the clock, the mouse or the camera.
        const FRAME = 1;
        /// The sprite's start.
        const START = 1 << 1;
        /// Its seed.
        const SEED = 1 << 2;
        /// Its flips.
        const FLIPS = 1 << 3;
        /// Where it is in the world.
        const PLACE = 1 << 4;
    }
}

/// A [`crate::ScratchResult`] that a sprite shader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScratchRead {
    /// An index into [`crate::Description::scratch`].
    pub result: u32,
    /// Which of the sprite's addresses says where it is.
    pub address: u32,
    /// Only sprites of this variant read it.
    pub variant: Option<u32>,
    /// Only sprites in which this word is true read it.
    pub switch: Option<u32>,
}
