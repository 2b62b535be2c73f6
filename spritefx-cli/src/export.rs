//! Writes frames to a file as they are drawn, so that memory does not grow with their number.

use crate::args::Render;
use crate::error::Usage;
use anyhow::{Context, Result, bail};
use std::collections::HashSet;
use std::io::Write;

/// Browsers slow a GIF down if its frames last under 2/100 of a second.
const MAX_GIF_FPS: u16 = 50;
const GIF_COLORS: usize = 256;
/// The palette is learnt from one pixel in this many.
const QUANTIZER_SPEED: i32 = 10;
const FEW_PIXELS: usize = 1 << 12;
const CLEAR: [u8; 4] = [0; 4];
/// One row of a sheet is held in memory.
const MAX_SHEET_ROW_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Png,
    Gif,
    Sheet { columns: u32 },
}

pub struct Export {
    pub kind: Kind,
    pub frames: u32,
    pub fps: u16,
}

/// Draws the frame with an index, as straight RGBA.
pub type Draw<'a> = &'a mut dyn FnMut(u32) -> Result<Vec<u8>>;

impl Export {
    pub fn new(args: &Render) -> Result<Self> {
        let frames = args
            .frames
            .unwrap_or(if args.animate.is_empty() { 1 } else { 30 });
        let extension = args
            .output
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase());
        let kind = match (extension.as_deref(), args.sheet) {
            (Some("png" | "apng") | None, None) => Kind::Png,
            (Some("png") | None, Some(columns)) => Kind::Sheet {
                columns: columns.min(frames),
            },
            (_, Some(_)) => bail!(Usage("a sprite sheet is a `.png` file".into())),
            (Some("gif"), _) if args.fps > MAX_GIF_FPS => {
                bail!(Usage(format!(
                    "a GIF plays at most {MAX_GIF_FPS} frames a second; write a `.png` for more"
                )))
            }
            (Some("gif"), _) => Kind::Gif,
            (Some(other), _) => {
                bail!(Usage(format!(
                    "cannot write a `.{other}` file; the formats are `.png`, `.apng` and `.gif`"
                )))
            }
        };
        Ok(Self {
            kind,
            frames,
            fps: args.fps,
        })
    }

    pub fn write(&self, file: &mut dyn Write, size: [u32; 2], draw: Draw<'_>) -> Result<()> {
        match self.kind {
            Kind::Png => self.png(file, size, draw),
            Kind::Gif => self.gif(file, size, draw),
            Kind::Sheet { columns } => self.sheet(file, size, columns, draw),
        }
    }

    fn png(&self, file: &mut dyn Write, size: [u32; 2], draw: Draw<'_>) -> Result<()> {
        let mut encoder = png_encoder(file, size);
        if self.frames > 1 {
            encoder.set_animated(self.frames, 0)?;
            encoder.set_frame_delay(1, self.fps)?;
        }
        let mut writer = encoder.write_header()?;
        for index in 0..self.frames {
            writer.write_image_data(&draw(index)?)?;
        }
        Ok(writer.finish()?)
    }

    fn gif(&self, file: &mut dyn Write, size: [u32; 2], draw: Draw<'_>) -> Result<()> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            bail!("a GIF is at most {} pixels wide and high", u16::MAX)
        };
        let mut encoder = gif::Encoder::new(file, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        // Delays are whole hundredths, so each frame ends at its own rounded time, and no error
        // builds up.
        let end_of = |count: u32| (f64::from(count) * 100.0 / f64::from(self.fps)).round() as u64;
        for index in 0..self.frames {
            let frame = gif_frame(width, height, draw(index)?);
            encoder.write_frame(&gif::Frame {
                delay: (end_of(index + 1) - end_of(index)) as u16,
                dispose: gif::DisposalMethod::Background,
                ..frame
            })?;
        }
        Ok(encoder.into_inner().map(drop)?)
    }

    fn sheet(
        &self,
        file: &mut dyn Write,
        [width, height]: [u32; 2],
        columns: u32,
        draw: Draw<'_>,
    ) -> Result<()> {
        let rows = self.frames.div_ceil(columns);
        let fits =
            u64::from(width) * u64::from(height) * u64::from(columns) * 4 <= MAX_SHEET_ROW_BYTES;
        let total_height = height
            .checked_mul(rows)
            .filter(|&total| fits && total <= i32::MAX as u32)
            .context("the sprite sheet would be too large")?;
        let mut writer = png_encoder(file, [width * columns, total_height]).write_header()?;
        let mut stream = writer.stream_writer()?;
        let line = width as usize * 4;
        for row in 0..rows {
            let mut band = vec![0; line * columns as usize * height as usize];
            for (column, index) in (row * columns..self.frames.min((row + 1) * columns)).enumerate()
            {
                for (target, source) in band
                    .chunks_mut(line * columns as usize)
                    .zip(draw(index)?.chunks(line))
                {
                    target[column * line..][..line].copy_from_slice(source);
                }
            }
            stream.write_all(&band)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}

/// A GIF's pixel is clear or opaque, and its frame has a palette of its own.
fn gif_frame(width: u16, height: u16, mut rgba: Vec<u8>) -> gif::Frame<'static> {
    let (pixels, _) = rgba.as_chunks_mut::<4>();
    let mut colors = HashSet::new();
    for pixel in &mut *pixels {
        *pixel = match *pixel {
            [red, green, blue, 128..=255] => [red, green, blue, 255],
            _ => CLEAR,
        };
        if colors.len() <= GIF_COLORS {
            colors.insert(*pixel);
        }
    }
    if colors.len() <= GIF_COLORS || !pixels.contains(&CLEAR) {
        return gif::Frame::from_rgba_speed(width, height, &mut rgba, QUANTIZER_SPEED);
    }
    // The `gif` crate would let dark colours share the clear index, so the last is kept for it.
    let clear_index = GIF_COLORS - 1;
    let opaque: Vec<[u8; 4]> = pixels.iter().copied().filter(|&p| p != CLEAR).collect();
    // A small sprite has too few pixels to learn a palette from only some of them.
    let speed = if opaque.len() < FEW_PIXELS {
        1
    } else {
        QUANTIZER_SPEED
    };
    let quantizer = color_quant::NeuQuant::new(speed, clear_index, opaque.as_flattened());
    let index = |pixel: &[u8; 4]| match *pixel {
        CLEAR => clear_index as u8,
        _ => quantizer.index_of(pixel) as u8,
    };
    let indices: Vec<u8> = pixels.iter().map(index).collect();
    let mut palette = quantizer.color_map_rgb();
    palette.extend([0; 3]);
    gif::Frame::from_palette_pixels(width, height, indices, palette, Some(clear_index as u8))
}

fn png_encoder(
    file: &mut dyn Write,
    [width, height]: [u32; 2],
) -> png::Encoder<'static, &mut dyn Write> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder
}
