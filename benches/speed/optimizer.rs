//! Checks that the optimisations keep the picture of each shader in a folder.

use crate::Result;
use crate::timing::{FORMAT, difference};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Context, Effect, Filter, Frame, FullscreenPass, Sprite, SpriteBatch, Texture, Values,
};
use std::path::Path;

const SIZE: [u32; 2] = [128, 128];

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
    let mut tally = [0; 3];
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
            pictures(
                &context,
                &art,
                compile(&[ShaderSource::file(&path)], &options)?.effect,
            )
        };
        let Ok(off) = draw(false) else { continue };
        let on = draw(true)?;
        tally[2] += 1;
        for (index, way) in ["full screen", "on a sprite"].into_iter().enumerate() {
            match difference(&on[index], &off[index]) {
                (..=0.01, _) => tally[index] += 1,
                (share, mean) => println!(
                    "  {} {way}: {:.0}% differ, by {mean:.1}",
                    path.display(),
                    share * 100.0
                ),
            }
        }
    }
    println!(
        "  of {} shaders, {} match full screen and {} on a sprite",
        tally[2], tally[0], tally[1]
    );
    Ok(())
}
