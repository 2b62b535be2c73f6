//! Which part of channel 0 is the sprite: a rectangle, or frames of a sheet.

use anyhow::{Context as _, Result};
use spritefx::{Animation, Region, Sheet, SheetFile, SheetFrame, Texture};
use std::path::{Path, PathBuf};

/// The JSON of a sheet.
pub struct Atlas {
    pub path: PathBuf,
    pub file: SheetFile,
}

/// The part of channel 0 that is drawn as the sprite.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cut {
    #[default]
    Whole,
    Rect([u32; 4]),
    /// One frame of the sheet.
    Frame(String),
    /// One of the sheet's animations.
    Tag(String),
    /// Every frame of the sheet in turn.
    AllFrames,
}

/// What a [`Cut`] gives on a texture.
pub enum Frames {
    Still(Region),
    /// The frames' pivots lie on one point, so that the sprite stands still as it does in a game.
    Playing {
        animation: Animation,
        /// Where that point is in the box that holds every frame.
        anchor: [i32; 2],
        /// The size of that box.
        size: [u32; 2],
    },
}

impl Atlas {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<_> { Ok(SheetFile::parse(std::fs::read(path)?)?) };
        let file = read().with_context(|| format!("cannot load the sheet `{}`", path.display()))?;
        Ok(Self {
            path: path.into(),
            file,
        })
    }

    /// The image that the sheet names.
    pub fn image(&self) -> Result<PathBuf> {
        let named = self.file.image().with_context(|| {
            let sheet = self.path.display();
            format!("the sheet `{sheet}` has no `meta.image`; give its image with `--channel0`")
        })?;
        let as_named = self.path.with_file_name(named.replace('\\', "/"));
        // Old versions of Aseprite write the whole path that the image had on the artist's machine.
        let beside = as_named
            .file_name()
            .map(|name| self.path.with_file_name(name));
        let moved = beside.filter(|beside| !as_named.exists() && beside.exists());
        Ok(moved.unwrap_or(as_named))
    }

    /// What to show until the user chooses: the first animation, or else the first frame.
    pub fn first_cut(&self) -> Cut {
        let tag = self.file.animation_names().next();
        let frame = self.file.frame_names().next();
        tag.map(|name| Cut::Tag(name.into()))
            .or(frame.map(|name| Cut::Frame(name.into())))
            .unwrap_or_default()
    }

    fn frames(&self, cut: &Cut, texture: &Texture) -> Result<Frames> {
        let sheet = Sheet::new(texture, &self.file)?;
        Ok(match cut {
            Cut::Frame(name) => Frames::Still(sheet.frame(name)?.region),
            Cut::Tag(name) => Frames::playing(sheet.animation(name)?.clone()),
            _ => Frames::playing(Animation::new(sheet.frames()).context("it has no frames")?),
        })
    }
}

/// The whole texels from a frame's top left to its pivot.
fn pivot_texels(frame: &SheetFrame) -> [i32; 2] {
    [0, 1].map(|axis| (frame.pivot[axis] * frame.region.size()[axis] as f32).round() as i32)
}

impl Frames {
    pub fn new(cut: &Cut, texture: &Texture, atlas: Option<&Atlas>) -> Result<Self> {
        match (cut, atlas) {
            (&Cut::Rect([x, y, width, height]), _) => {
                Ok(Self::Still(texture.region(x, y, width, height)?))
            }
            (Cut::Whole, _) | (_, None) => Ok(Self::Still(texture.whole())),
            (_, Some(atlas)) => atlas
                .frames(cut, texture)
                .with_context(|| format!("cannot use the sheet `{}`", atlas.path.display())),
        }
    }

    fn playing(animation: Animation) -> Self {
        let greatest = |measure: &dyn Fn(&SheetFrame) -> i32| {
            animation.frames().iter().map(measure).max().unwrap_or(0)
        };
        let anchor = [0, 1].map(|axis| greatest(&|frame| pivot_texels(frame)[axis]));
        let size = [0, 1].map(|axis| {
            let beyond =
                greatest(&|frame| frame.region.size()[axis] as i32 - pivot_texels(frame)[axis]);
            (anchor[axis] + beyond) as u32
        });
        Self::Playing {
            // One that a game plays once is looped, to be looked at.
            animation: animation.with_repeat(0),
            anchor,
            size,
        }
    }

    /// The size in texels of the box that holds every frame.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Still(region) => region.size(),
            Self::Playing { size, .. } => *size,
        }
    }

    /// The frame to show, and where its top left is in that box.
    pub fn at(&self, time: f64) -> (Region, [i32; 2]) {
        match self {
            Self::Still(region) => (*region, [0, 0]),
            Self::Playing {
                animation, anchor, ..
            } => {
                let frame = animation.at(time);
                let pivot = pivot_texels(frame);
                (frame.region, [0, 1].map(|axis| anchor[axis] - pivot[axis]))
            }
        }
    }
}
