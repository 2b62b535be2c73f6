//! A stack at 4K, a blur, and the cost of the library's pipelines.

use crate::Result;
use crate::by_hand::Gaussian;
use crate::scale::{budget, screen};
use crate::timing::{FORMAT, Method, check_likeness, check_pictures, picture, race, report};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::effects::{Blur, BlurParams, BlurTexture};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Context, Dynamic, Filter, Frame, FullscreenPass, Sprite, SpriteBatch, Texture, Values,
};
use std::time::Instant;

const BLUR_RADIUS: f32 = 32.0;

const STACKS: [[&str; 5]; 2] = [
    ["flash", "gradient_map", "shine", "vignette", "flash"],
    [
        "color_replace",
        "hsv_adjust",
        "gradient_map",
        "shine",
        "vignette",
    ],
];

fn pass(
    context: &Context,
    names: &[&str],
    input: &Texture,
) -> Result<(FullscreenPass<Dynamic>, Values)> {
    let sources: Vec<_> = names.iter().map(ShaderSource::file).collect();
    let effect = compile(&sources, &Options::default())?.effect;
    let values = Values::new(&effect);
    let mut pass = FullscreenPass::from_effect(context, effect);
    pass.set_texture_at(0, input)?;
    Ok((pass, values))
}

/// One fused pass against the same five effects as five passes.
pub fn stack(gpu: &Gpu) -> Result {
    let context = gpu.context(FORMAT);
    let size = screen().map(|side| 2 * side);
    let frame = Frame::new(size);
    let photo = image::RgbaImage::from_fn(size[0], size[1], |x, y| {
        image::Rgba([(x / 15) as u8, (y / 9) as u8, (x ^ y) as u8, 255])
    });
    let input = Texture::from_rgba(&context, size, &photo, Filter::Linear)?;
    let canvases = [Canvas::new(&context, size)?, Canvas::new(&context, size)?];
    for names in STACKS {
        let mut passes = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let other_canvas = canvases[(index + 1) % 2].texture();
            let before = Texture::from_wgpu(&context, other_canvas, Filter::Linear)?;
            let source = if index == 0 { &input } else { &before };
            passes.push(pass(&context, &[name], source)?);
        }
        let draw_all = |mut passes: Vec<(FullscreenPass<Dynamic>, Values)>| {
            let canvases = &canvases;
            move |(): &(), encoder: &mut wgpu::CommandEncoder| {
                for ((pass, values), canvas) in passes.iter_mut().zip(canvases.iter().cycle()) {
                    pass.prepare_values(encoder, &frame, values)?;
                    pass.render(&mut canvas.begin(encoder, wgpu::Color::BLACK));
                }
                Ok(())
            }
        };
        let mut methods: [Method<'_, ()>; 2] = [
            &mut draw_all(passes),
            &mut draw_all(vec![pass(&context, &names, &input)?]),
        ];
        check_pictures(&canvases[0], &(), &mut methods)?;
        let [five, fused] = race(gpu, budget(), &mut (), |()| (), methods)?;
        report(&names.map(|name| &name[..5]).join(" "), five, fused);
    }
    Ok(())
}

/// Against a separable Gaussian. The picture is a render target's, which may change in any frame.
pub fn blur(gpu: &Gpu) -> Result<String> {
    let context = gpu.context(FORMAT);
    let frame = Frame::new(screen());
    let canvas = Canvas::new(&context, frame.size)?;
    let [width, height] = frame.size;
    let tiles = image::RgbaImage::from_fn(width, height, |x, y| {
        let checks = |side: u32| 255 * ((x / side + y / side) % 2) as u8;
        image::Rgba([checks(23), checks(57), checks(140), 255])
    });
    let scene = crate::by_hand::texture(gpu, &tiles);
    let by_hand = |radius: f32| {
        let gaussian = Gaussian::new(gpu, &scene, radius / 2.0);
        let canvas = &canvas;
        move |(): &(), encoder: &mut wgpu::CommandEncoder| {
            gaussian.blur_rows(encoder);
            gaussian.blur_columns(&mut canvas.begin(encoder, wgpu::Color::BLACK));
            Ok(())
        }
    };
    let mut baseline = by_hand(BLUR_RADIUS);

    let mut pass = FullscreenPass::<Blur>::new(&context);
    let input = Texture::from_wgpu(&context, &scene, Filter::Linear)?;
    pass.set_texture(BlurTexture::Channel0, &input);
    let params = BlurParams::DEFAULT.with_radius(BLUR_RADIUS);
    let mut ours = |(): &(), encoder: &mut wgpu::CommandEncoder| {
        pass.prepare(encoder, &frame, &params)?;
        pass.render(&mut canvas.begin(encoder, wgpu::Color::BLACK));
        Ok(())
    };
    check_likeness(
        &picture(&canvas, &(), &mut baseline)?,
        &picture(&canvas, &(), &mut ours)?,
        &picture(&canvas, &(), &mut by_hand(0.8 * BLUR_RADIUS))?,
    )?;
    let [baseline, ours] = race(gpu, budget(), &mut (), |()| (), [&mut baseline, &mut ours])?;
    Ok(format!("{:.2}x", report("radius 32", baseline, ours)))
}

/// The first `prepare` of each effect of the library, which makes its pipeline; then the same with
/// the cache warm.
pub fn pipelines(gpu: &Gpu) -> Result {
    let context = gpu.context(FORMAT);
    let frame = Frame::new([64, 64]);
    let canvas = Canvas::new(&context, frame.size)?;
    let atlas = Texture::from_rgba(&context, [1, 1], &[255; 4], Filter::Nearest)?;
    let mut effects = Vec::new();
    for file in spritefx_effects::EFFECTS {
        effects.push(compile(&[ShaderSource::file(file.name)], &Options::default())?.effect);
    }
    let sprite = Sprite::new(atlas.whole(), [0.0; 2]);
    let mut alive = Vec::new();
    for state in ["new", "cached"] {
        let start = Instant::now();
        let mut encoder = canvas.encoder();
        for effect in &effects {
            let mut batch = SpriteBatch::from_effect(&context, &atlas, effect.clone())?;
            for slot in 1..effect.textures.len() as u32 {
                batch.set_texture_at(slot, &atlas)?;
            }
            batch.prepare_values(&mut encoder, &frame, &[(sprite, &Values::new(effect))])?;
            alive.push(batch);
        }
        canvas.submit(encoder)?;
        println!(
            "  {} sprite pipelines, {state}: {:.1}",
            effects.len(),
            start.elapsed().as_secs_f64() * 1e3
        );
    }
    Ok(())
}
