//! How a program wants a texture read.

use crate::target::ColorSpace;
use spritefx_core::{Filter, Wrap};

/// How a texture's colour relates to its alpha. Effects always see straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alpha {
    /// Independent, as in a PNG file.
    #[default]
    Straight,
    /// The stored numbers were multiplied by alpha, as a texture packer does.
    Premultiplied,
    /// Left by blending into the texture from transparent black: multiplied in linear light if the
    /// format is sRGB or float.
    Blended,
}

/// How effects read a texture. An effect's own `nearest` or `repeat` comes first. A [`Filter`]
/// alone converts to this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureOptions {
    /// Between texels.
    pub filter: Filter,
    /// Outside 0..1.
    pub wrap: Wrap,
    /// Straight or premultiplied.
    pub alpha: Alpha,
    /// What its numbers mean.
    pub color_space: ColorSpace,
}

impl From<Filter> for TextureOptions {
    fn from(filter: Filter) -> Self {
        Self {
            filter,
            ..Self::default()
        }
    }
}
