//! The target that `render` draws to, and how its bytes become straight-alpha RGBA.

use anyhow::{Result, bail};
use spritefx::headless::Gpu;
use spritefx::{ColorSpace, Target};
use wgpu::{Features, TextureFormat, TextureFormatFeatureFlags};

/// A device that can filter and blend 32-bit floats, if its adapter can.
pub fn open_gpu() -> Result<Gpu, spritefx::Error> {
    let wanted = Features::FLOAT32_FILTERABLE | Features::FLOAT32_BLENDABLE;
    Gpu::open(|adapter| (adapter.limits(), adapter.features() & wanted))
}

#[derive(Clone, Copy)]
pub enum Storage {
    /// A full-screen picture, which is written as it is.
    Bytes,
    /// A sprite is blended, as in a game, which multiplies its colour by its alpha. Half floats
    /// are precise enough to undo that for every 8-bit colour and alpha.
    Halves,
    /// Likewise, and a colour between two 8-bit values also rounds as it would on the screen.
    Floats,
}

impl Storage {
    pub fn for_sprite(gpu: &Gpu) -> Result<Self> {
        let can_blend = |storage: Self| {
            let features = gpu.adapter.get_texture_format_features(storage.format());
            features
                .flags
                .contains(TextureFormatFeatureFlags::BLENDABLE)
        };
        if gpu.device.features().contains(Features::FLOAT32_BLENDABLE) && can_blend(Self::Floats) {
            Ok(Self::Floats)
        } else if can_blend(Self::Halves) {
            Ok(Self::Halves)
        } else {
            bail!("`--sprite` needs a GPU that can blend floats, and this one cannot")
        }
    }

    fn format(self) -> TextureFormat {
        match self {
            Self::Bytes => TextureFormat::Rgba8Unorm,
            Self::Halves => TextureFormat::Rgba16Float,
            Self::Floats => TextureFormat::Rgba32Float,
        }
    }

    pub fn target(self) -> Target {
        Target {
            color_space: ColorSpace::Gamma,
            ..self.format().into()
        }
    }

    /// Converts what was read from the target.
    pub fn to_rgba(self, bytes: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Bytes => bytes,
            Self::Halves => unmultiply(&bytes, |half| half::f16::from_le_bytes(half).into()),
            Self::Floats => unmultiply(&bytes, f32::from_le_bytes),
        }
    }
}

fn unmultiply<const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> f32) -> Vec<u8> {
    let to_byte = |value: f32| (value * 255.0).round_ties_even() as u8;
    let (components, _) = bytes.as_chunks::<N>();
    let mut rgba = Vec::with_capacity(components.len());
    for pixel in components.as_chunks::<4>().0 {
        let [red, green, blue, alpha] = pixel.map(&decode);
        rgba.extend(match to_byte(alpha) {
            0 => [0; 4],
            _ => [red / alpha, green / alpha, blue / alpha, alpha].map(to_byte),
        });
    }
    rgba
}
