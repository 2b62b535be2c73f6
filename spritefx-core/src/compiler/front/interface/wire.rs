//! How a dialect or an annotation connects a sampler.

use crate::{Filter, Wrap};

/// What a sampler reads, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub source: WireSource,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// Whether v = 0 is the image's bottom row. A cube map's faces are read as they are stored.
    pub upright: bool,
    /// Whether a cube map is read with the y of each direction negated.
    pub mirrored: bool,
    /// Whether the texture is a picture, and not keys or sound.
    pub is_image: bool,
    /// Whether it has the atlas's layout.
    pub is_companion: bool,
    /// Whether it is transparent black until it is set.
    pub may_be_blank: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WireSource {
    Channel(u32),
    Named {
        uniform: String,
        label: Option<String>,
        file: String,
    },
    /// A named texture, by its uniform, that reads channel 0 until it is set.
    Unannotated(String),
    Backdrop,
    Buffer(u32),
    /// An index into the pass's fields.
    Field(u32),
    Nothing,
}

impl Wire {
    pub fn new(source: WireSource) -> Self {
        Self {
            source,
            filter: None,
            wrap: None,
            upright: true,
            mirrored: false,
            is_image: true,
            is_companion: false,
            may_be_blank: false,
        }
    }
}
