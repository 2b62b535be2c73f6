//! Writes `docs/gallery.md` and its pictures: each effect of the library at its defaults.

mod common;

use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Context, Effect, Frame, FullscreenPass, Sprite, SpriteBatch, Values};
use std::fmt::Write;
use std::path::Path;

const INTRODUCTION: &str = "# Gallery

Each effect of the library at its defaults. Use one by name (`#[shader(path = \"outline\")]`, \
`spritefx preview outline`), or
as a ready type (`spritefx::effects::Outline`, with the `effects` feature). Distances are in \
texels of the sprite's frame, or
in pixels when full screen. `cargo run --example gallery` writes this page.
";
const TABLE_HEAD: &str = "| Parameter | Type | Range | Default | Label |\n|---|---|---|---|---|";

const FULLSCREEN_EFFECTS: [&str; 2] = ["crt", "vignette"];
/// These move texels about, which shows better on the rug than on the wizard.
const DISTORTIONS: [&str; 4] = ["wind", "ripple", "shockwave", "twist"];
/// An effect's named textures follow its channels.
const CHANNELS: usize = 4;

fn draw(context: &Context, effect: Effect) -> common::Result<image::RgbaImage> {
    let frame = Frame::at([256, 192], 0.05);
    let values = Values::new(&effect);
    let is_fullscreen = FULLSCREEN_EFFECTS.contains(&&*effect.name);
    let (png, scale) = if is_fullscreen || DISTORTIONS.contains(&&*effect.name) {
        (spritefx_effects::RUG_PNG, 3.0)
    } else {
        (spritefx_effects::WIZARD_PNG, 4.0)
    };
    let art = common::pixel_art(context, png)?;
    let canvas = Canvas::new(context, frame.size)?;
    let mut encoder = canvas.encoder();
    if is_fullscreen {
        let mut pass = FullscreenPass::from_effect(context, effect);
        pass.set_texture_at(0, &art)?;
        pass.prepare_values(&mut encoder, &frame, &values)?;
        pass.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    } else {
        let palette = common::pixel_art(context, spritefx_effects::PALETTE_PNG)?;
        let named_slots = CHANNELS..effect.textures.len();
        let mut batch = SpriteBatch::from_effect(context, &art, effect)?;
        for slot in named_slots {
            batch.set_texture_at(slot as u32, &palette)?;
        }
        let middle = frame.size.map(|side| side as f32 / 2.0);
        let sprite = Sprite::new(art.whole(), middle).with_scale(scale);
        batch.prepare_values(&mut encoder, &frame, &[(sprite, &values)])?;
        batch.render(&mut canvas.begin(&mut encoder, common::NIGHT));
    }
    let [width, height] = frame.size;
    let image = image::RgbaImage::from_raw(width, height, canvas.read(encoder)?);
    Ok(image.ok_or("the canvas is not RGBA")?)
}

fn write_table(page: &mut String, effect: &Effect) -> std::fmt::Result {
    writeln!(page, "{TABLE_HEAD}")?;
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
    for slot in &effect.textures[CHANNELS..] {
        writeln!(page, "| `{}` | texture | | | {} |", slot.name, slot.label)?;
    }
    Ok(())
}

fn main() -> common::Result {
    let context = Gpu::new()?.context(common::FORMAT);
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    std::fs::create_dir_all(docs.join("gallery"))?;
    let mut page = INTRODUCTION.to_owned();
    for file in spritefx_effects::EFFECTS {
        let name = file.name;
        let summary = file.summary();
        let picture = format!("gallery/{name}.png");
        let effect = compile(&[ShaderSource::file(name)], &Options::default())?.effect;
        writeln!(page, "\n## {name}\n\n{summary}\n\n![{name}]({picture})\n")?;
        write_table(&mut page, &effect)?;
        draw(&context, effect)?.save(docs.join(picture))?;
    }
    Ok(std::fs::write(docs.join("gallery.md"), page)?)
}
