//! Writes `docs/gallery.md` and its pictures: each effect of the library at its defaults.

mod common;

use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Context, Effect, Frame, FullscreenPass, Sprite, SpriteBatch, Values};
use std::fmt::Write;
use std::path::Path;

const INTRODUCTION: &str = "# Gallery

Each effect of the library at its defaults. Use one by name (`#[shader(path = \"outline\")]`, `spritefx preview outline`), or
as a ready type (`spritefx::effects::Outline`, with the `effects` feature). Distances are in texels of the sprite's frame, or
in pixels when full screen. `cargo run --example gallery` writes this page.
";

fn draw(context: &Context, effect: Effect) -> common::Result<image::RgbaImage> {
    let frame = Frame::at([256, 192], 0.05);
    let values = Values::new(&effect);
    let is_for_screens = ["crt", "vignette"].contains(&&*effect.name);
    let is_rug =
        is_for_screens || ["wind", "ripple", "shockwave", "twist"].contains(&&*effect.name);
    let art = common::pixel_art(
        context,
        if is_rug {
            spritefx_effects::RUG_PNG
        } else {
            spritefx_effects::WIZARD_PNG
        },
    )?;
    let canvas = Canvas::new(context, frame.size)?;
    let mut encoder = canvas.encoder();
    if is_for_screens {
        let mut pass = FullscreenPass::from_effect(context, effect);
        pass.set_texture_at(0, &art)?;
        pass.prepare_values(&mut encoder, &frame, &values)?;
        pass.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    } else {
        let palette = common::pixel_art(context, spritefx_effects::PALETTE_PNG)?;
        let slots = effect.textures.len() as u32;
        let mut batch = SpriteBatch::from_effect(context, &art, effect)?;
        (4..slots).try_for_each(|slot| batch.set_texture_at(slot, &palette))?;
        batch.prepare_values(
            &mut encoder,
            &frame,
            &[(
                Sprite::new(art.whole(), [128.0, 96.0]).with_scale(if is_rug { 3.0 } else { 4.0 }),
                &values,
            )],
        )?;
        batch.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    }
    Ok(
        image::RgbaImage::from_raw(frame.size[0], frame.size[1], canvas.read(encoder)?)
            .ok_or("the canvas is not RGBA")?,
    )
}

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    std::fs::create_dir_all(docs.join("gallery"))?;
    let mut page = INTRODUCTION.to_owned();
    for file in spritefx_effects::EFFECTS {
        let name = file.name;
        let effect = compile(&[ShaderSource::file(file.name)], &Options::default())?.effect;
        writeln!(
            page,
            "\n## {name}\n\n{}\n\n![{name}](gallery/{name}.png)\n\n| Parameter | Type | Range | Default | Label |\n|---|---|---|---|---|",
            file.summary()
        )?;
        for param in effect.params.iter() {
            let rounded: Vec<f64> = param
                .default_numbers()
                .iter()
                .map(|number| (number * 1e3).round() / 1e3)
                .collect();
            writeln!(
                page,
                "| `{}` | `{}` | {} | {} | {} |",
                param.name,
                param.ty,
                param.range_text().replace('|', ", "),
                param.text(&rounded),
                param.label
            )?;
        }
        effect.textures[4..].iter().try_for_each(|slot| {
            writeln!(page, "| `{}` | texture | | | {} |", slot.name, slot.label)
        })?;
        draw(&context, effect)?.save(docs.join(format!("gallery/{name}.png")))?;
    }
    Ok(std::fs::write(docs.join("gallery.md"), page)?)
}
