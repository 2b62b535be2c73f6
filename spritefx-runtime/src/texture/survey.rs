//! What sprites can skip, given a texture's texels.

use super::coverage::Coverage;
use super::image::Image;
use super::options::{Alpha, TextureOptions};
use crate::device::Device;
use crate::error::Error;
use spritefx_core::Filter;

/// The ways in which a shader can read a texture faster. The default has none.
#[derive(Default)]
pub struct Shortcuts {
    pub is_opaque: bool,
    /// Whether its texels are all either opaque or clear.
    pub is_cut_out: bool,
    /// For such art, the same with the clear ones black. That is premultiplied with no loss, so a
    /// sampler can filter it.
    pub blackened: Option<wgpu::TextureView>,
}

/// Whether it is one picture, which can have frames.
pub fn is_flat(raw: &wgpu::Texture) -> bool {
    raw.depth_or_array_layers() == 1 && raw.dimension() == wgpu::TextureDimension::D2
}

/// Looks through the image that `raw` is for.
pub fn survey(
    device: &Device,
    image: &Image<'_>,
    raw: &wgpu::Texture,
    options: TextureOptions,
) -> Result<(Shortcuts, Coverage), Error> {
    let mut shortcuts = Shortcuts {
        is_opaque: image.texels.iter().all(|texel| texel[3] == u8::MAX),
        is_cut_out: image
            .texels
            .iter()
            .all(|texel| matches!(texel[3], 0 | u8::MAX)),
        blackened: None,
    };
    if shortcuts.is_opaque || !is_flat(raw) {
        return Ok((shortcuts, Coverage::full(options.filter)));
    }
    if shortcuts.is_cut_out && (options.filter, options.alpha) == (Filter::Linear, Alpha::Straight)
    {
        shortcuts.blackened = Some(blacken(device, image, raw, options)?);
    }
    let coverage = Coverage::new(raw.width(), &image.texels, options.filter);
    Ok((shortcuts, coverage))
}

/// Makes [`Shortcuts::blackened`].
fn blacken(
    device: &Device,
    image: &Image<'_>,
    raw: &wgpu::Texture,
    options: TextureOptions,
) -> Result<wgpu::TextureView, Error> {
    let blacken = |&texel: &[u8; 4]| if texel[3] == 0 { [0; 4] } else { texel };
    let black = Image {
        extent: image.extent,
        texels: image.texels.iter().map(blacken).collect(),
    };
    let texture = if black.texels == image.texels {
        raw.clone()
    } else {
        black.upload(device, raw.dimension(), options)?
    };
    Ok(texture.create_view(&Default::default()))
}
