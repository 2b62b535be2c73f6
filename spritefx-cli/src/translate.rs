//! `spritefx translate`.

use crate::args::{Language, Translate};
use crate::{Usage, files};
use anyhow::{Result, anyhow, bail};
use spritefx::compiler::Options;
use std::io::{IsTerminal, Write};

pub fn run(args: &Translate) -> Result<()> {
    let spirv = args.to == Language::Spirv;
    if spirv && args.output.is_none() && std::io::stdout().is_terminal() {
        bail!(Usage("SPIR-V is binary; name a file with `-o`".into()));
    }
    let compiled = files::compile(
        &args.files,
        &Options {
            spirv,
            sprite: args.sprite,
            ..Options::default()
        },
    )?;
    let effect = &compiled.effect;
    let last = compiled.effect.passes.len() - 1;
    let shader = match args.pass {
        _ if args.sprite => effect
            .sprite
            .as_ref()
            .map_err(|why| spritefx::Error::NotForSprites(why.to_string()))?,
        Some(index) => {
            &effect
                .passes
                .get(index)
                .ok_or_else(|| anyhow!("there is no pass {index}; the last is {last}"))?
                .shader
        }
        None => {
            if last > 0 {
                eprintln!(
                    "note: this is pass {last}, which draws the picture; `--pass` gives the ones before it"
                );
            }
            &effect.passes[last].shader
        }
    };
    let bytes = if spirv {
        bytemuck::cast_slice(&shader.spirv)
    } else {
        shader.wgsl.as_bytes()
    };
    let Some(output) = &args.output else {
        return Ok(std::io::stdout().write_all(bytes)?);
    };
    files::protect(output, &compiled.files)?;
    files::replace(output, |file| Ok(file.write_all(bytes)?))
}
