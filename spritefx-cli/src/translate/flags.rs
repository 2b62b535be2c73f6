//! The values that a translation gives to a shader's overrides.

use crate::args::{Language, Translate};
use crate::slots;
use anyhow::{Result, bail};
use spritefx::describe::{Input, Shader, Source};
use spritefx::layout::{self, InputFlags, OutputFlags};
use spritefx::{Effect, Filter};

pub struct Flags {
    pub output: OutputFlags,
    /// One for each of the shader's inputs.
    pub inputs: Vec<InputFlags>,
}

impl Flags {
    pub fn new(
        effect: &Effect,
        shader: &Shader,
        usual_output: OutputFlags,
        args: &Translate,
    ) -> Result<Self> {
        let mut output = args.output_flags.unwrap_or(usual_output);
        if args.to == Language::Hlsl {
            output |= OutputFlags::FXC;
        }
        let mut inputs: Vec<_> = shader.inputs.iter().map(usual_input).collect();
        for choice in &args.input_flags {
            let mut is_used = false;
            for (input, flags) in shader.inputs.iter().zip(&mut inputs) {
                let name = choice.texture.as_deref();
                if name.is_none_or(|name| is_named(effect, input, name)) {
                    *flags = choice.flags;
                    is_used = true;
                }
            }
            if let Some(name) = &choice.texture
                && !is_used
            {
                let names = shader.inputs.iter().map(|input| input_name(effect, input));
                bail!(
                    "the shader reads no texture named `{name}`; it reads {}",
                    slots::list(names)
                );
            }
        }
        Ok(Self { output, inputs })
    }

    pub fn are_zero(&self) -> bool {
        self.output.is_empty() && self.inputs.iter().all(InputFlags::is_empty)
    }

    /// The value of each override, by its id.
    pub fn overrides(&self, shader: &Shader) -> Vec<(u32, u32)> {
        let mut overrides = vec![(layout::OUTPUT_OVERRIDE, self.output.bits())];
        for (input, flags) in shader.inputs.iter().zip(&self.inputs) {
            overrides.push((input.binding, flags.bits()));
        }
        overrides
    }
}

fn usual_input(input: &Input) -> InputFlags {
    match input.filter {
        Some(Filter::Nearest) => InputFlags::NEAREST,
        _ => InputFlags::empty(),
    }
}

/// What `--input-flags` and the list of bindings call an input.
pub fn input_name(effect: &Effect, input: &Input) -> String {
    match input.source {
        Source::Texture(slot) => effect.textures[slot as usize].name.to_string(),
        Source::Buffer(index) => format!("buffer{index}"),
        Source::Field(index) => format!("field{index}"),
        Source::Sheet(index) => format!("sheet{index}"),
        _ => "nothing".into(),
    }
}

fn is_named(effect: &Effect, input: &Input, name: &str) -> bool {
    match input.source {
        Source::Texture(slot) => slots::is_named(&effect.textures[slot as usize], name),
        _ => input_name(effect, input) == name,
    }
}
