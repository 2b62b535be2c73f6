//! Generates a frame that is sliced and tiled up to the size of the art.

use super::art::Art;
use super::dice::Dice;
use crate::rig::Picture;
use crate::slices::{assembled, tiles};
use spritefx::{Error, Region, Texture};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slicer {
    /// The part of the art that is the frame, from its top left.
    size: [u32; 2],
    borders: [u32; 4],
    /// Whether the pieces are put together beforehand, as a loose picture.
    is_loose: bool,
}

impl Slicer {
    /// One that makes a loose picture, and one that leaves that to the shader.
    pub fn pair(dice: &mut Dice, art: &Art) -> [Self; 2] {
        let size = art.size.map(|side| dice.whole(side.div_ceil(3)..=side));
        let borders = [0, 1, 0, 1].map(|axis| dice.whole(0..=(size[axis] - 1) / 2));
        [true, false].map(|is_loose| Self {
            size,
            borders,
            is_loose,
        })
    }

    pub fn picture(self, art: &Art) -> Picture {
        if !self.is_loose {
            return art.atlas();
        }
        let whole = art.picture();
        let frame = Picture::from_fn(self.size, |x, y| whole.at(x, y));
        assembled(&frame, self.borders, art.size)
    }

    pub fn region(self, art: &Art, texture: &Texture) -> Result<Region, Error> {
        if self.is_loose {
            return Ok(texture.whole());
        }
        let frame = texture.region(art.offset[0], art.offset[1], self.size[0], self.size[1])?;
        texture.sliced_region(frame, tiles(self.borders))
    }
}
