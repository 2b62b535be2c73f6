//! Loading the demo art, and saving a picture.

use spritefx::headless::Canvas;
use spritefx::{Context, Filter, Texture};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const NIGHT: wgpu::Color = wgpu::Color {
    r: 0.16,
    g: 0.17,
    b: 0.25,
    a: 1.0,
};

pub fn pixel_art(context: &Context, png: &[u8]) -> Result<Texture> {
    let image = image::load_from_memory(png)?.into_rgba8();
    Ok(Texture::from_rgba(
        context,
        image.dimensions().into(),
        &image,
        Filter::Nearest,
    )?)
}

/// Submits the encoder, and saves the canvas where the first argument says, or else to `default`.
pub fn save(canvas: &Canvas, encoder: wgpu::CommandEncoder, default: &str) -> Result {
    let path = std::env::args().nth(1).unwrap_or(default.into());
    image::save_buffer(
        &path,
        &canvas.read(encoder)?,
        canvas.texture().width(),
        canvas.texture().height(),
        image::ColorType::Rgba8,
    )?;
    println!("wrote {path}");
    Ok(())
}
