//! What each effect is shown on, and what moves.

use crate::animation::FRAME_HUNDREDTHS;
use crate::common::{self, Result};
use image::RgbaImage;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::Canvas;
use spritefx::{
    Context, Effect, Filter, Frame, FullscreenPass, Sprite, SpriteBatch, Texture, Values,
};
use spritefx_effects::File;
use std::f64::consts::TAU;

const SIZE: [u32; 2] = [208, 156];
const CARD_SIZE: [u32; 2] = [88, 116];
const FRAMES: u32 = 25;
/// Noise does not compress, and a short loop of it looks the same.
const FRAMES_OF_NOISE: u32 = 6;
/// For an effect in which most of the picture changes all the time.
const FRAMES_OF_FLOW: u32 = 13;
const BACKGROUND: wgpu::Color = wgpu::Color {
    r: 0.22,
    g: 0.24,
    b: 0.34,
    a: 1.0,
};

#[derive(Clone, Copy, PartialEq)]
enum Art {
    Wizard,
    Rug,
    /// Smooth art as a sprite.
    Card,
    /// Smooth art, full screen.
    Valley,
}

pub struct Staging {
    art: Art,
    /// A parameter's first number, which goes from one value to another and back.
    sweep: Option<(&'static str, f64, f64)>,
    settings: &'static [(&'static str, &'static str)],
    frames: u32,
}

impl Staging {
    pub fn of(file: &File) -> Self {
        let art = match file.name {
            "ripple" | "shockwave" | "twist" | "wind" => Art::Rug,
            "card_tilt" | "displace" | "mask" => Art::Card,
            "bloom" | "color_grade" | "crossfade" | "crt" | "film_grain" | "focus" | "god_rays"
            | "halftone" | "heat_haze" | "iris" | "page_turn" | "posterize" | "tile_wipe"
            | "vhs" | "vignette" | "water" | "zoom_blur" => Art::Valley,
            _ => Art::Wizard,
        };
        let sweep = match file.name {
            "crossfade" | "iris" | "page_turn" | "shockwave" | "tile_wipe" => {
                Some(("progress", 0.0, 1.0))
            }
            "directional_dissolve"
            | "dissolve"
            | "dither_fade"
            | "flash"
            | "freeze"
            | "radial_wipe"
            | "texture_dissolve" => Some(("amount", 0.0, 1.0)),
            "bulge" => Some(("strength", -0.6, 0.8)),
            "card_tilt" => Some(("yaw", -40.0, 40.0)),
            "lighting" => Some(("position", -0.2, 1.2)),
            "twist" => Some(("angle", -200.0, 200.0)),
            _ => None,
        };
        let settings: &[_] = match file.name {
            "displace" => &[("scroll", "0,-0.2")],
            "film_grain" => &[("age", "0.7")],
            _ => &[],
        };
        let frames = match file.name {
            "film_grain" | "glitch" | "vhs" | "wobble" => FRAMES_OF_NOISE,
            "displace" | "flames" | "god_rays" | "heat_haze" | "water" => FRAMES_OF_FLOW,
            // One ring passes in this time.
            "ripple" => 10,
            _ if sweep.is_some() || file.source.contains("iTime") => FRAMES,
            _ => 1,
        };
        Self {
            art,
            sweep,
            settings,
            frames,
        }
    }

    pub fn moves(&self) -> bool {
        self.frames > 1
    }

    /// What is not at its default, after a space.
    pub fn caption(&self) -> String {
        let swept = self
            .sweep
            .map(|(name, from, to)| format!(" `{name}` from {from} to {to}"));
        let set = self
            .settings
            .iter()
            .map(|(name, value)| format!(" `{name}` at {value}"));
        swept.into_iter().chain(set).collect()
    }

    fn values(&self, effect: &Effect, index: u32) -> Result<Values> {
        let mut values = Values::new(effect);
        for (name, value) in self.settings {
            values.set(name, value)?;
        }
        if let Some((name, from, to)) = self.sweep {
            // It starts part of the way, so that the first frame shows the effect.
            let turn = f64::from(index + self.frames / 5) / f64::from(self.frames);
            let number = from + (to - from) * (0.5 - 0.5 * (TAU * turn).cos());
            let param = values.param(name)?.clone();
            param.set_number(values.edit().1, 0, number);
        }
        Ok(values)
    }
}

pub struct Studio {
    context: Context,
    wizard: Texture,
    rug: Texture,
    palette: Texture,
    card: Texture,
    day: Texture,
    night: Texture,
}

fn valley(context: &Context, size: [u32; 2], night: &str) -> Result<Texture> {
    let source = ShaderSource::text("valley", include_str!("valley.glsl"));
    let effect = compile(&[source], &Options::default())?.effect;
    let mut values = Values::new(&effect);
    values.set("night", night)?;
    let canvas = Canvas::new(context, size)?;
    let mut encoder = canvas.encoder();
    let mut pass = FullscreenPass::from_effect(context, effect);
    pass.prepare_values(&mut encoder, &Frame::new(size), &values)?;
    pass.render(&mut canvas.begin(&mut encoder, BACKGROUND));
    let pixels = canvas.read(encoder)?;
    Ok(Texture::from_rgba(context, size, &pixels, Filter::Linear)?)
}

impl Studio {
    pub fn new(context: Context) -> Result<Self> {
        Ok(Self {
            wizard: common::pixel_art(&context, spritefx_effects::WIZARD_PNG)?,
            rug: common::pixel_art(&context, spritefx_effects::RUG_PNG)?,
            palette: common::pixel_art(&context, spritefx_effects::PALETTE_PNG)?,
            card: valley(&context, CARD_SIZE, "0")?,
            day: valley(&context, SIZE, "0")?,
            night: valley(&context, SIZE, "1")?,
            context,
        })
    }

    pub fn film(&self, effect: Effect, staging: &Staging) -> Result<Vec<RgbaImage>> {
        let (art, scale) = match staging.art {
            Art::Wizard => (&self.wizard, 3.0),
            Art::Rug => (&self.rug, 2.0),
            Art::Card | Art::Valley => (&self.card, 1.0),
        };
        let sprite = Sprite::new(art.whole(), SIZE.map(|side| side as f32 / 2.0)).with_scale(scale);
        let mut batch = SpriteBatch::from_effect(&self.context, art, effect.clone())?;
        if let Some(slot) = effect.textures.iter().position(|it| it.name == "palette") {
            batch.set_texture_at(slot as u32, &self.palette)?;
        }
        let mut pass = FullscreenPass::from_effect(&self.context, effect.clone());
        pass.set_texture_at(0, &self.day)?;
        pass.set_texture_at(1, &self.night)?;

        let canvas = Canvas::new(&self.context, SIZE)?;
        let draw = |index: u32| {
            let frame = Frame::at(SIZE, f64::from(index * u32::from(FRAME_HUNDREDTHS)) / 100.0);
            let values = staging.values(&effect, index)?;
            let mut encoder = canvas.encoder();
            if staging.art == Art::Valley {
                pass.prepare_values(&mut encoder, &frame, &values)?;
                pass.render(&mut canvas.begin(&mut encoder, BACKGROUND));
            } else {
                batch.prepare_values(&mut encoder, &frame, &[(sprite, &values)])?;
                batch.render(&mut canvas.begin(&mut encoder, BACKGROUND));
            }
            let image = RgbaImage::from_raw(SIZE[0], SIZE[1], canvas.read(encoder)?);
            Ok(image.ok_or("the canvas is not RGBA")?)
        };
        (0..staging.frames).map(draw).collect()
    }
}
