//! How the user has chosen to look at the picture. Undo leaves it alone.

use crate::args::Inputs;
use crate::atlas::Cut;
use crate::preview::document::{Document, Shown};
use crate::slots;
use eframe::egui::{Color32, Vec2};
use spritefx::{Filter, Wrap};

/// An image up to this size is taken for pixel art.
const MAX_PIXEL_ART: u32 = 256;
/// The shape of a full-screen picture that has a height of its own and no image.
const WIDESCREEN: Vec2 = Vec2::new(16.0, 9.0);
pub const ZOOMS: std::ops::RangeInclusive<f32> = 0.05..=64.0;

pub struct View {
    pub is_sprite: bool,
    pub snaps: bool,
    pub filter: Filter,
    pub wrap: Wrap,
    pub resolution: Resolution,
    pub comparison: Comparison,
    /// Where the split is, from 0 at the left to 1.
    pub split: f32,
    pub background: Background,
    /// Whether the first button sets `iMouse`. Otherwise it pans, as the others always do.
    pub drags_mouse: bool,
    /// Pixels for each texel, or for each pixel of a full-screen picture. `None` fits the window.
    pub zoom: Option<f32>,
    /// Pixels from the middle of the window's space to the middle of the picture.
    pub pan: Vec2,
    /// The `--filter`, which no image overrules.
    given_filter: Option<Filter>,
}

/// The pixels of a full-screen picture. Each keeps the image's shape.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolution {
    Window,
    Image,
    Height(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Before,
    Split,
    After,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Background {
    Checks(Color32, Color32),
    Plain(Color32),
}

impl Background {
    pub const CHOICES: [(&str, Self); 4] = [
        ("Dark checks", Self::checks(72, 88)),
        ("Light checks", Self::checks(204, 232)),
        ("Black", Self::Plain(Color32::BLACK)),
        ("White", Self::Plain(Color32::WHITE)),
    ];

    const fn checks(dark: u8, light: u8) -> Self {
        Self::Checks(Color32::from_gray(dark), Color32::from_gray(light))
    }
}

impl View {
    /// An effect that reads channel 0 alone starts on a sprite; any other, full screen.
    pub fn new(document: &Document, inputs: &Inputs) -> Self {
        let suits_sprite = document.built().is_none_or(|built| {
            let effect = &built.compiled.effect;
            effect.sprite.is_ok()
                && effect.textures[0].is_image
                && slots::is_read(effect, 0)
                && !slots::is_read(effect, 1)
        });
        let is_sprite = inputs.sprite || inputs.sprite_option().is_some() || suits_sprite;
        Self {
            is_sprite,
            snaps: inputs.snap,
            filter: Filter::Nearest,
            wrap: inputs.wrap.into(),
            resolution: Resolution::Window,
            comparison: Comparison::After,
            split: 0.5,
            background: Background::CHOICES[0].1,
            drags_mouse: !is_sprite,
            zoom: None,
            pan: Vec2::ZERO,
            given_filter: inputs.filter.map(Into::into),
        }
    }

    pub fn fit(&mut self) {
        self.zoom = None;
        self.pan = Vec2::ZERO;
    }

    pub fn is_fitted(&self) -> bool {
        self.zoom.is_none() && self.pan == Vec2::ZERO
    }

    pub fn set_sprite(&mut self, is_sprite: bool) {
        if is_sprite != self.is_sprite {
            self.is_sprite = is_sprite;
            self.drags_mouse = !is_sprite;
            self.fit();
        }
    }

    /// Suits itself to another image on channel 0.
    pub fn adopt(&mut self, size: Option<[u32; 2]>, cut: &Cut) {
        let is_small = size.is_none_or(|[width, height]| width.max(height) <= MAX_PIXEL_ART);
        self.filter = match self.given_filter {
            Some(filter) => filter,
            None if is_small || *cut != Cut::Whole => Filter::Nearest,
            None => Filter::Linear,
        };
        // A screenshot is drawn as the game would draw it.
        self.resolution = match is_small {
            true => Resolution::Window,
            false => Resolution::Image,
        };
        self.fit();
    }

    /// Changes the zoom that is in use, and keeps in place what is `pivot` pixels from the middle.
    pub fn zoom_about(&mut self, pivot: Vec2, from: f32, to: f32) {
        let to = to.clamp(*ZOOMS.start(), *ZOOMS.end());
        self.pan = pivot + (self.pan - pivot) * to / from;
        self.zoom = Some(to);
    }

    /// The pixels of a full-screen picture, in a window that has `room`.
    pub fn fullscreen_size(&self, shown: &Shown, room: Vec2) -> Vec2 {
        let effect = &shown.built.compiled.effect;
        let shows_image = slots::is_read(effect, 0) && effect.textures[0].is_image;
        let image = shown.sprite_size().filter(|_| shows_image).map(to_vec2);
        let size = match (self.resolution, image) {
            (Resolution::Height(height), image) => {
                let shape = image.unwrap_or(WIDESCREEN);
                shape * height as f32 / shape.y
            }
            (Resolution::Image, Some(image)) => image,
            (Resolution::Window, Some(image)) => image * fitting_zoom(image, room),
            (_, None) => room,
        };
        size.round().max(Vec2::splat(1.0))
    }
}

pub fn to_vec2([x, y]: [u32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

/// The greatest zoom at which `size` fits. It is whole if it enlarges, so that texels are even.
pub fn fitting_zoom(size: Vec2, room: Vec2) -> f32 {
    let zoom = (room / size).min_elem();
    if zoom > 1.0 { zoom.floor() } else { zoom }
}
