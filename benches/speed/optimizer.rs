//! Checks that the optimisations keep the picture of each shader in a folder.

use crate::Result;
use crate::timing::{Difference, FORMAT};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Context, Effect, Filter, Frame, FullscreenPass, Sprite, SpriteBatch, Texture, Values,
};
use std::path::Path;

const SIZE: [u32; 2] = [128, 128];
/// Two pictures match if no more than this share of their pixels differ.
const MAX_SHARE: f64 = 0.01;
const WAYS: [&str; 2] = ["full screen", "on a sprite"];

/// The effect full screen, and on a sprite that fills the screen.
fn pictures(context: &Context, art: &Texture, effect: Effect) -> Result<[Vec<u8>; 2]> {
    let canvas = Canvas::new(context, SIZE)?;
    let frame = Frame::at(SIZE, 1.5);
    let values = Values::new(&effect);
    let mut pass = FullscreenPass::from_effect(context, effect.clone());
    let mut encoder = canvas.encoder();
    pass.set_texture_at(0, art)?;
    pass.prepare_values(&mut encoder, &frame, &values)?;
    pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let fullscreen = canvas.read(encoder)?;

    let mut batch = SpriteBatch::from_effect(context, art, effect)?;
    let mut encoder = canvas.encoder();
    let sprite = Sprite::new(art.whole(), SIZE.map(|side| side as f32 / 2.0))
        .with_size(SIZE.map(|side| side as f32));
    batch.prepare_values(&mut encoder, &frame, &[(sprite, &values)])?;
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    Ok([fullscreen, canvas.read(encoder)?])
}

pub fn run(gpu: &Gpu, folder: &Path) -> Result {
    let image = image::load_from_memory(spritefx_effects::WIZARD_PNG)?.into_rgba8();
    let mut shaders = 0;
    let mut matches = [0; WAYS.len()];
    println!("\noptimizer");
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let context = gpu.context(FORMAT);
        let art = Texture::from_rgba(&context, image.dimensions().into(), &image, Filter::Linear)?;
        let draw = |optimize: bool| {
            let options = Options {
                optimize,
                ..Options::default()
            };
            let effect = compile(&[ShaderSource::file(&path)], &options)?.effect;
            pictures(&context, &art, effect)
        };
        let Ok(off) = draw(false) else { continue };
        let on = draw(true)?;
        shaders += 1;
        for (index, way) in WAYS.into_iter().enumerate() {
            let Difference { share, mean } = Difference::between(&on[index], &off[index]);
            if share <= MAX_SHARE {
                matches[index] += 1;
            } else {
                let percent = share * 100.0;
                println!(
                    "  {} {way}: {percent:.0}% differ, by {mean:.1}",
                    path.display()
                );
            }
        }
    }
    let [fullscreen, sprite] = matches;
    println!("  of {shaders} shaders, {fullscreen} match full screen and {sprite} on a sprite");
    Ok(())
}
