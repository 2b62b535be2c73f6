//! Sprite sheets from Aseprite and TexturePacker: named frames, pivots and animations.

mod animation;
mod error;
mod file;
mod frame;
mod json;
mod names;

pub use animation::Animation;
pub use error::SheetError;
pub use file::SheetFile;
pub use frame::SheetFrame;

use crate::texture::Texture;
use file::frame_owner;
use names::Names;

/// The frames and animations of one texture.
///
/// ```
/// use spritefx_runtime::{Sheet, SheetError, Sprite, Texture};
///
/// fn hero(atlas: &Texture, json: &[u8], seconds: f64) -> Result<Sprite, SheetError> {
///     let sheet = Sheet::from_json(atlas, json)?;
///     Ok(sheet.animation("walk")?.at(seconds).sprite([100.0, 80.0]))
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Sheet {
    texture: Texture,
    frames: Vec<SheetFrame>,
    frame_names: Names,
    animations: Vec<(String, Animation)>,
    animation_names: Names,
}

impl Sheet {
    /// Reads Aseprite's or TexturePacker's JSON, for the image in `texture`.
    ///
    /// # Errors
    ///
    /// As [`SheetFile::parse`] and [`Self::new`].
    pub fn from_json(texture: &Texture, json: impl AsRef<[u8]>) -> Result<Self, SheetError> {
        Self::new(texture, &SheetFile::parse(json)?)
    }

    /// Makes a region of `texture` for each frame of the file.
    ///
    /// # Errors
    ///
    /// [`SheetError::BadField`] if the texture has another size than the file says, or a frame
    /// reaches outside it.
    pub fn new(texture: &Texture, file: &SheetFile) -> Result<Self, SheetError> {
        file.check_size(texture.size())?;
        let mut frames = Vec::new();
        for frame in &file.frames {
            let region = texture.packed_region(frame.packing).map_err(|error| {
                let problem = format!("does not fit the image: {error}");
                SheetError::bad_field(&frame_owner(&frame.name), "frame", problem)
            })?;
            frames.push(SheetFrame {
                name: frame.name.as_str().into(),
                region,
                pivot: frame.pivot,
                duration: frame.duration,
            });
        }
        let mut animations = Vec::new();
        for tag in &file.tags {
            let shown: Vec<_> = tag.frames.iter().map(|&index| &frames[index]).collect();
            let animation = if tag.is_ping_pong {
                Animation::ping_pong(&shown)
            } else {
                Animation::new(shown)
            };
            let animation = animation.expect("a tag has a frame");
            animations.push((tag.name.clone(), animation.with_repeat(tag.repeat)));
        }
        let animation_names = animations.iter().map(|(name, _)| name.as_str());
        Ok(Self {
            texture: texture.clone(),
            frames,
            frame_names: file.frame_names.clone(),
            animation_names: Names::new("animation", animation_names),
            animations,
        })
    }

    /// The atlas, for a batch to draw from.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// All the frames, in the file's order.
    pub fn frames(&self) -> &[SheetFrame] {
        &self.frames
    }

    /// The frame with this name.
    ///
    /// # Errors
    ///
    /// [`SheetError::NoSuchName`] or [`SheetError::AmbiguousName`].
    pub fn frame(&self, name: &str) -> Result<&SheetFrame, SheetError> {
        Ok(&self.frames[self.frame_names.find(name)?])
    }

    /// All the animations, with their names.
    pub fn animations(&self) -> impl Iterator<Item = (&str, &Animation)> {
        let animations = self.animations.iter();
        animations.map(|(name, animation)| (name.as_str(), animation))
    }

    /// The Aseprite tag, or the entry of TexturePacker's `animations`, with this name.
    ///
    /// # Errors
    ///
    /// As [`Self::frame`].
    pub fn animation(&self, name: &str) -> Result<&Animation, SheetError> {
        Ok(&self.animations[self.animation_names.find(name)?].1)
    }
}
