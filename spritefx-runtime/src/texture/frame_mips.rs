//! Gives each frame of a mipmapped atlas the mip levels that it would have as a loose picture.
//!
//! Level `n` of a frame has its corner at `origin >> n` in level `n` of a texture, and goes on
//! while both its sides are a texel or more. So the levels of frames that do not overlap do not
//! overlap either. They are written to a copy of the atlas, as the atlas may also be read whole.
//! A trimmed or rotated frame is unpacked there.

use super::image::{Image, create_texture};
use super::options::Alpha;
use super::packer::Packer;
use super::packing::Packing;
use crate::device::{Device, flat_extent};
use crate::error::Error;
use wgpu::TextureDimension::D2;

/// Each write takes a staging buffer, so more new frames than this go up as whole levels.
const MAX_SINGLE_WRITES: usize = 64;
/// Copies of frames may make the atlas this large on a side, or twice its own size if that is more.
const MAX_SPARE_SIDE: u32 = 4096;
/// The same where frames are unpacked, which may take many times the room that they had.
const MAX_UNPACKED_SIDE: u32 = 8192;

/// A frame of the atlas, and where it is in the texture that sprites read.
#[derive(Clone, Copy)]
struct Placed {
    packing: Packing,
    origin: [u32; 2],
}

enum State {
    /// Every frame lies on the grid of the atlas's own levels, which are then the frame's too.
    Aligned,
    Copied {
        packer: Packer,
        texture: Option<wgpu::Texture>,
        /// The frames that the texture holds.
        written: usize,
    },
    /// Copies of frames have filled the largest texture. The shader makes do with the atlas's own
    /// levels.
    Full,
}

pub struct FrameMips {
    image: Image<'static>,
    alpha: Alpha,
    max_side: u32,
    frames: Vec<Placed>,
    has_packed_frames: bool,
    state: State,
}

fn last_level(packing: Packing) -> u32 {
    let [width, height] = packing.size();
    width.min(height).ilog2()
}

impl FrameMips {
    /// `max_side` is that of the largest texture that there can be.
    pub fn new(image: Image<'static>, alpha: Alpha, max_side: u32) -> Self {
        Self {
            image,
            alpha,
            max_side,
            frames: Vec::new(),
            has_packed_frames: false,
            state: State::Aligned,
        }
    }

    /// Takes new texels of the same size. The frames keep their places.
    pub fn replace(&mut self, image: Image<'static>) {
        self.image = image;
        if let State::Copied { texture, .. } = &mut self.state {
            *texture = None;
        }
    }

    /// Whether each frame has levels of its own.
    pub fn is_exact(&self) -> bool {
        !matches!(self.state, State::Full)
    }

    /// How the texture that sprites read holds the frame that was added `number`th.
    pub fn packing(&self, number: usize) -> Packing {
        let Placed { packing, origin } = self.frames[number];
        let [width, height] = packing.size();
        match self.state {
            State::Copied { .. } => Packing::new(origin[0], origin[1], width, height),
            State::Aligned | State::Full => packing,
        }
    }

    /// Adds a frame. Returns whether earlier ones may have moved.
    pub fn add(&mut self, packing: Packing) -> bool {
        let mut first_unplaced = self.frames.len();
        self.frames.push(Placed {
            packing,
            origin: [0, 0],
        });
        let is_first_packed = !packing.is_plain() && !self.has_packed_frames;
        self.has_packed_frames |= is_first_packed;
        if is_first_packed || (matches!(self.state, State::Aligned) && !self.is_aligned(packing)) {
            first_unplaced = 0;
            self.state = State::Copied {
                packer: self.packer(),
                texture: None,
                written: 0,
            };
        }
        let State::Copied { packer, .. } = &mut self.state else {
            return false;
        };
        for frame in &mut self.frames[first_unplaced..] {
            let place = if frame.packing.is_plain() {
                packer.place(frame.packing.rect)
            } else {
                packer.shelve(frame.packing.size())
            };
            let Some(origin) = place else {
                self.state = State::Full;
                return true;
            };
            frame.origin = origin;
        }
        first_unplaced == 0
    }

    fn packer(&self) -> Packer {
        let size = self.image.size();
        let spare_side = if self.has_packed_frames {
            MAX_UNPACKED_SIDE
        } else {
            MAX_SPARE_SIDE
        };
        let side = spare_side.max(2 * size[0].max(size[1]));
        Packer::new(size, side.min(self.max_side))
    }

    fn is_aligned(&self, packing: Packing) -> bool {
        let size = self.image.size();
        let rect = packing.rect;
        let grid = 1 << last_level(packing);
        rect[2..] == size || rect.iter().chain(&size).all(|edge| edge % grid == 0)
    }

    /// The copy that sprites must read in place of the atlas, if there is one, brought up to date.
    /// What it held before stays as it was, so earlier draws are safe.
    pub fn texture(&mut self, device: &Device) -> Result<Option<&wgpu::Texture>, Error> {
        let State::Copied {
            packer,
            texture,
            written,
        } = &mut self.state
        else {
            return Ok(None);
        };
        let extent = flat_extent(packer.size());
        let new_frames = &self.frames[*written..];
        match texture.as_ref().filter(|texture| texture.size() == extent) {
            Some(texture) if new_frames.len() <= MAX_SINGLE_WRITES => {
                each_level(
                    &self.image,
                    self.alpha,
                    new_frames,
                    |level, origin, part| {
                        part.write(device, texture, level, origin);
                    },
                );
            }
            fitting => {
                let target = match fitting {
                    Some(texture) => texture.clone(),
                    None => create_texture(device, extent, D2, true)?,
                };
                let mut levels: Vec<_> = (0..target.mip_level_count())
                    .map(|level| extent.mip_level_size(level, D2))
                    .map(|extent| Image::clear([extent.width, extent.height]))
                    .collect();
                each_level(
                    &self.image,
                    self.alpha,
                    &self.frames,
                    |level, origin, part| {
                        levels[level as usize].paste(origin, part);
                    },
                );
                for (image, level) in levels.iter().zip(0..) {
                    image.write(device, &target, level, [0, 0]);
                }
                *texture = Some(target);
            }
        }
        *written = self.frames.len();
        Ok(texture.as_ref())
    }
}

/// Makes the levels of each frame, and gives `write` their numbers, corners and texels.
fn each_level(
    atlas: &Image<'_>,
    alpha: Alpha,
    frames: &[Placed],
    mut write: impl FnMut(u32, [u32; 2], &Image<'_>),
) {
    for frame in frames {
        let mut image = atlas.unpack(frame.packing);
        write(0, frame.origin, &image);
        for level in 1..=last_level(frame.packing) {
            image = image.next_level(D2, alpha);
            write(level, frame.origin.map(|edge| edge >> level), &image);
        }
    }
}
