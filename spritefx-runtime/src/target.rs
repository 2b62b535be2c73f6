//! What an effect is drawn into, and how it combines with what is there.

pub use spritefx_core::Blend;
use spritefx_core::abi::OutputFlags;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, TextureFormat};

/// What the numbers in a texture or a target mean to the hardware. Shaders always compute on
/// gamma-encoded values, as on the web, and are converted to and from linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Linear light for sRGB and float formats; gamma-encoded for the rest.
    #[default]
    FromFormat,
    /// Passed through unchanged: right for data, and for a float target that holds gamma values.
    Gamma,
    /// Linear light.
    Linear,
}

fn is_float(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(
        format,
        R16Float
            | Rg16Float
            | Rgba16Float
            | R32Float
            | Rg32Float
            | Rgba32Float
            | Rg11b10Ufloat
            | Rgb9e5Ufloat
            | Bc6hRgbUfloat
            | Bc6hRgbFloat
    )
}

impl ColorSpace {
    pub(crate) fn is_linear(self, format: TextureFormat) -> bool {
        self == Self::Linear || (self == Self::FromFormat && (format.is_srgb() || is_float(format)))
    }
}

/// The attachments of the render pass that effects are drawn in. A format alone converts to one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The format of the colour attachment.
    pub format: TextureFormat,
    /// Its sample count.
    pub samples: u32,
    /// The depth and stencil attachment, if the pass has one, and how to use it.
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    /// What its numbers mean.
    pub color_space: ColorSpace,
}

impl From<TextureFormat> for Target {
    fn from(format: TextureFormat) -> Self {
        Self {
            format,
            samples: 1,
            depth_stencil: None,
            color_space: ColorSpace::FromFormat,
        }
    }
}

impl Target {
    /// The same target, multisampled.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// The same target with a depth attachment that effects neither test nor write. To use the
    /// attachment, set [`Self::depth_stencil`].
    #[must_use]
    pub fn with_depth(self, format: TextureFormat) -> Self {
        let state = wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        };
        Self {
            depth_stencil: Some(state),
            ..self
        }
    }

    /// How a shader must draw into it.
    pub(crate) fn flags(&self, blend: Blend, backend: wgpu::Backend) -> OutputFlags {
        let writes_depth = self.depth_stencil.as_ref().is_some_and(|state| {
            state.depth_write_enabled == Some(true) || state.stencil.is_enabled()
        });
        let is_blended = blend_state(blend).is_some();
        let mut flags = OutputFlags::empty();
        flags.set(OutputFlags::LINEAR, self.color_space.is_linear(self.format));
        flags.set(OutputFlags::CLAMP, is_blended && is_float(self.format));
        flags.set(OutputFlags::ALPHA, blend != Blend::Opaque);
        flags.set(OutputFlags::PREMULTIPLY, blend == Blend::Multiply);
        flags.set(OutputFlags::CUTOUT, is_blended && writes_depth);
        flags.set(OutputFlags::MULTISAMPLED, self.samples > 1);
        // A device does not say whether wgpu found DXC or fell back to FXC.
        flags.set(OutputFlags::FXC, backend == wgpu::Backend::Dx12);
        flags
    }
}

/// Only `Multiply` needs the shader to multiply colour by alpha.
pub(crate) fn blend_state(blend: Blend) -> Option<BlendState> {
    let component = |src_factor, dst_factor| BlendComponent {
        src_factor,
        dst_factor,
        operation: BlendOperation::Add,
    };
    let keep_alpha = |color| {
        Some(BlendState {
            color,
            alpha: component(BlendFactor::Zero, BlendFactor::One),
        })
    };
    let sum = component(BlendFactor::SrcAlpha, BlendFactor::One);
    match blend {
        Blend::Alpha => Some(BlendState::ALPHA_BLENDING),
        Blend::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blend::Additive => keep_alpha(sum),
        Blend::Subtractive => keep_alpha(BlendComponent {
            operation: BlendOperation::ReverseSubtract,
            ..sum
        }),
        Blend::Multiply => keep_alpha(component(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_direct3d_gets_the_shaders_for_fxc() {
        let target = Target::from(TextureFormat::Rgba8Unorm);
        let flags = |backend| target.flags(Blend::Opaque, backend);
        assert_eq!(flags(wgpu::Backend::Dx12), OutputFlags::FXC);
        assert_eq!(flags(wgpu::Backend::Vulkan), OutputFlags::empty());
    }
}
