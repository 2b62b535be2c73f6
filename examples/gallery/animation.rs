//! Saves frames in a small file.

use crate::common::Result;
use color_quant::NeuQuant;
use image::RgbaImage;
use std::collections::HashMap;
use std::path::Path;

pub const FRAME_HUNDREDTHS: u16 = 8;
/// The index after these means "as in the frame before".
const COLORS: u8 = 127;
/// The palette is learnt from one pixel in this many.
const QUANTIZER_SPEED: i32 = 4;

/// One frame is saved as it is, and several as a GIF that stores only what changes.
pub fn save(frames: &[RgbaImage], path: &Path) -> Result {
    if let [still] = frames {
        return Ok(still.save(path)?);
    }
    let all: Vec<u8> = frames.iter().flat_map(|it| it.as_raw()).copied().collect();
    let quantizer = NeuQuant::new(QUANTIZER_SPEED, COLORS.into(), &all);
    let palette = [quantizer.color_map_rgb(), vec![0; 3]].concat();
    let [width, height] = [frames[0].width(), frames[0].height()].map(|side| side as u16);
    let mut encoder = gif::Encoder::new(std::fs::File::create(path)?, width, height, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut known = HashMap::new();
    let mut shown = vec![COLORS; frames[0].pixels().len()];
    for frame in frames {
        let mut indices = Vec::new();
        for (pixel, shown) in frame.pixels().zip(&mut shown) {
            let find = || quantizer.index_of(&pixel.0) as u8;
            let index = *known.entry(pixel.0).or_insert_with(find);
            let is_same = std::mem::replace(shown, index) == index;
            indices.push(if is_same { COLORS } else { index });
        }
        encoder.write_frame(&gif::Frame {
            delay: FRAME_HUNDREDTHS,
            dispose: gif::DisposalMethod::Keep,
            ..gif::Frame::from_indexed_pixels(width, height, indices, Some(COLORS))
        })?;
    }
    Ok(encoder.into_inner().map(drop)?)
}
