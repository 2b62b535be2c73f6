//! `spritefx translate`.

mod backends;
mod flags;

use crate::args::{Language, Stage, Translate};
use crate::error::Usage;
use crate::files;
use anyhow::{Context, Result, bail};
use backends::Specialized;
use flags::Flags;
use spritefx::Effect;
use spritefx::compiler::Options;
use spritefx::describe::Shader;
use spritefx::layout::OutputFlags;
use std::io::{IsTerminal, Write};

pub fn run(args: &Translate) -> Result<()> {
    check_usage(args)?;
    let options = Options {
        spirv: args.to == Language::Spirv,
        sprite: args.sprite,
        ..Options::default()
    };
    let compiled = files::compile(&args.files, &options)?;
    let bytes = translate(&compiled.effect, args)?;
    let Some(output) = &args.output else {
        return Ok(std::io::stdout().write_all(&bytes)?);
    };
    files::protect(output, &compiled.files)?;
    files::replace(output, |file| Ok(file.write_all(&bytes)?))
}

fn check_usage(args: &Translate) -> Result<()> {
    let has_flags = args.output_flags.is_some() || !args.input_flags.is_empty();
    let mistake = match args.to {
        Language::Spirv if args.output.is_none() && std::io::stdout().is_terminal() => {
            "SPIR-V is binary; name a file with `-o`"
        }
        Language::Wgsl if has_flags => {
            "WGSL keeps the flags as overrides; set them when you make the pipeline"
        }
        language if language != Language::Glsl && args.stage.is_some() => {
            "`--stage` is for GLSL; the other languages have both stages in one file"
        }
        _ => return Ok(()),
    };
    bail!(Usage(mistake.into()))
}

fn translate(effect: &Effect, args: &Translate) -> Result<Vec<u8>> {
    let (shader, usual_output) = choose_shader(effect, args)?;
    let flags = Flags::new(effect, shader, usual_output, args)?;
    let specialized = || Specialized::new(effect, shader, &flags);
    Ok(match args.to {
        Language::Wgsl => shader.wgsl.as_bytes().into(),
        Language::Spirv if flags.are_zero() => bytemuck::cast_slice(&shader.spirv).into(),
        Language::Spirv => bytemuck::cast_slice(&specialized()?.spirv()?).into(),
        Language::Glsl => {
            let stage = args.stage.unwrap_or(Stage::Fragment);
            specialized()?.glsl(stage)?.into()
        }
        Language::Hlsl => specialized()?.hlsl()?.into(),
        Language::Msl => specialized()?.msl()?.into(),
    })
}

/// The shader to write, and its usual output flags: sprites and buffers keep their alpha.
fn choose_shader<'a>(effect: &'a Effect, args: &Translate) -> Result<(&'a Shader, OutputFlags)> {
    if args.sprite {
        return match &effect.sprite {
            Ok(shader) => Ok((shader, OutputFlags::ALPHA)),
            Err(why) => bail!(spritefx::Error::NotForSprites(why.to_string())),
        };
    }
    let last = effect.passes.len() - 1;
    if args.pass.is_none() && last > 0 {
        eprintln!(
            "note: this is pass {last}, which draws the picture; `--pass` gives the ones before it"
        );
    }
    let index = args.pass.unwrap_or(last);
    let pass = effect
        .passes
        .get(index)
        .with_context(|| format!("there is no pass {index}; the last is {last}"))?;
    let mut output = OutputFlags::empty();
    output.set(OutputFlags::ALPHA, pass.target.is_some());
    Ok((&pass.shader, output))
}
