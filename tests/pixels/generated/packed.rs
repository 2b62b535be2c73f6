//! Generates the trim and the rotation of a frame.

use super::art::Art;
use super::dice::Dice;
use crate::rig::Picture;
use crate::sheets::{Packed, ROTATIONS, trimmed};
use spritefx::{Error, Region, Rotation, Texture};

/// What a packer does to the art.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packer {
    /// The part of the frame that is not trimmed.
    kept: [u32; 4],
    /// With none, the picture stays loose and is only cleared where it would be trimmed.
    rotation: Option<Rotation>,
}

impl Packer {
    /// One that leaves the picture loose, and one that packs the same texels. The trim may cut
    /// through the art, so that its edge has texels of every alpha.
    pub fn pair(dice: &mut Dice, art: &Art) -> [Self; 2] {
        let [width, height] = art.size;
        let [left, top, right, bottom] = [width, height, width, height].map(|side| {
            let margin = dice.whole(0..=(side - 1) / 3);
            dice.pick(&[0, margin, margin, margin])
        });
        let kept = [left, top, width - left - right, height - top - bottom];
        [None, Some(dice.pick(&ROTATIONS))].map(|rotation| Self { kept, rotation })
    }

    fn pack(self, art: &Art) -> Option<Packed> {
        Some(Packed::new(&art.picture(), self.kept, self.rotation?))
    }

    pub fn picture(self, art: &Art) -> Picture {
        match self.pack(art) {
            Some(packed) => packed.atlas,
            None => trimmed(&art.picture(), self.kept),
        }
    }

    pub fn region(self, art: &Art, texture: &Texture) -> Result<Region, Error> {
        Ok(match self.pack(art) {
            Some(packed) => texture.packed_region(packed.packing)?,
            None => texture.whole(),
        })
    }
}
