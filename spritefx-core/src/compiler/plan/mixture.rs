//! The passes that share one shader: one alone, or one for each variant of a mixture.

use super::pass::{Pass, bind};
use crate::Source;
use crate::compiler::front::{BoundTo, BuiltInput, Variant};
use crate::compiler::source::limits;

pub struct Program<'a> {
    /// A sprite runs the one that its tag chooses. They all have the same inputs.
    pub passes: Vec<Pass<'a>>,
    /// What `iChannelResolution` reports the size of.
    pub channels: [Source; 4],
}

impl<'a> From<Pass<'a>> for Program<'a> {
    fn from(pass: Pass<'a>) -> Self {
        Self {
            channels: pass.channels(),
            passes: vec![pass],
        }
    }
}

/// Joins the sprite passes of `variants`, of which there is at least one, or says why it cannot.
pub fn mix<'a>(mut passes: Vec<Pass<'a>>, variants: &[Variant]) -> Result<Program<'a>, String> {
    let mut inputs = Vec::new();
    let mut size = 0_u64;
    for (pass, Variant { name, .. }) in passes.iter_mut().zip(variants) {
        pass.picture_input = bind(&mut inputs, pass.inputs[pass.picture_input]);
        for &input in &pass.inputs {
            bind(&mut inputs, input);
        }
        size = size.saturating_add(pass.size);
        if inputs.len() > limits::TEXTURES {
            let limit = limits::TEXTURES;
            return Err(format!(
                "with `{name}`, the variants read more than {limit} textures"
            ));
        }
        if size > limits::INLINED_SIZE {
            return Err(format!(
                "with `{name}`, and every call inlined as drivers do, the variants are past the \
                 limit of {} operations",
                limits::INLINED_SIZE
            ));
        }
    }
    for pass in &mut passes {
        pass.inputs.clone_from(&inputs);
    }
    Ok(Program {
        channels: channels(&passes, variants)?,
        passes,
    })
}

/// One shader has one `iChannelResolution`, so the variants that read it must agree.
fn channels(passes: &[Pass<'_>], variants: &[Variant]) -> Result<[Source; 4], String> {
    let mut readers = passes
        .iter()
        .zip(variants)
        .filter(|(pass, _)| measures_channels(pass));
    let Some((first, first_variant)) = readers.next() else {
        return Ok(passes[0].channels());
    };
    match readers.find(|(pass, _)| pass.channels() != first.channels()) {
        Some((_, other)) => Err(format!(
            "`{}` and `{}` both read `iChannelResolution`, but wire their channels differently; \
             use `textureSize` in one of them",
            first_variant.name, other.name
        )),
        None => Ok(first.channels()),
    }
}

fn measures_channels(pass: &Pass<'_>) -> bool {
    let mut uniforms = pass
        .steps
        .iter()
        .flat_map(|step| step.stage.unit.uniforms.values());
    uniforms.any(|uniform| matches!(uniform, BoundTo::Input(BuiltInput::ChannelResolution)))
}
