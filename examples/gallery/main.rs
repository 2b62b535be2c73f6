//! Writes `docs/gallery.md` and its pictures: each effect of the library, moving where it moves.
//! With names as arguments, it draws only those pictures again.

mod animation;
#[path = "../common/mod.rs"]
mod common;
mod staging;

use spritefx::Effect;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::Gpu;
use spritefx_effects::{EFFECTS, File};
use staging::{Staging, Studio};
use std::fmt::Write;
use std::path::Path;

const INTRODUCTION: &str = "# Gallery

Use an effect by name (`#[shader(path = \"outline\")]`, `spritefx preview outline`), or as a ready \
type
(`spritefx::effects::Outline`, with the `effects` feature). Each picture shows the defaults, unless \
its caption says
otherwise. `cargo run --example gallery` writes this page.

| Subject | Rule |
|---|---|
| Lengths | One whose range ends at 1 or less is a share of the frame, so it suits art of any \
size. Others are texels of the frame, or pixels when full screen |
| Points and angles | A point is 0 to 1 from the bottom left. An angle is anticlockwise from the \
right, unless its label says otherwise |
| Doing nothing | Each effect has values, in its [`@rest`](annotations.md#rest) line, at which it \
leaves the picture as it is |
| Textures | One whose default is \"none\" may stay unset |
| Full screen | Alpha is ignored unless the pass has a blend, which a mask or a dissolve needs. \
`sway` and `squash` move only sprites |
";
const TABLE_HEAD: &str = "| Parameter | Type | Range | Default | Label |\n|---|---|---|---|---|";
/// An effect's named textures follow its channels.
const CHANNELS: usize = 4;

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
        let kind = if slot.is_companion {
            "companion"
        } else {
            "texture"
        };
        let default = if slot.may_be_blank { "none" } else { "" };
        writeln!(
            page,
            "| `{}` | {kind} | | {default} | {} |",
            slot.name, slot.label
        )?;
    }
    Ok(())
}

/// The comment that the file starts with.
fn description(file: &File) -> String {
    let lines = file
        .source
        .lines()
        .map_while(|line| line.strip_prefix("// "));
    lines.collect::<Vec<_>>().join("\n")
}

fn main() -> common::Result {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let studio = Studio::new(Gpu::new()?.context(common::FORMAT))?;
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    std::fs::create_dir_all(docs.join("gallery"))?;
    let links: Vec<_> = EFFECTS
        .iter()
        .map(|it| format!("[{0}](#{0})", it.name))
        .collect();
    let rows: Vec<_> = links.chunks(4).map(|row| row.join(", ")).collect();
    let mut page = format!("{INTRODUCTION}\n{}\n", rows.join(",\n"));
    for file in EFFECTS {
        let name = file.name;
        let effect = compile(&[ShaderSource::file(name)], &Options::default())?.effect;
        let staging = Staging::of(file);
        let extension = if staging.moves() { "gif" } else { "png" };
        let picture = format!("gallery/{name}.{extension}");
        writeln!(page, "\n## {name}\n\n{}\n", description(file))?;
        writeln!(page, "![{name}]({picture}){}\n", staging.caption())?;
        write_table(&mut page, &effect)?;
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            animation::save(&studio.film(effect, &staging)?, &docs.join(picture))?;
        }
    }
    Ok(std::fs::write(docs.join("gallery.md"), page)?)
}
