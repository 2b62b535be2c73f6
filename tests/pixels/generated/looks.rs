//! Compiles generated stages, and gives each sprite its values for them.

use super::stage::{Scope, Stage, VARIANTS};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::{Effect, Values};
use std::collections::HashMap;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Sprites that follow one another, and are drawn by one batch.
pub struct Run {
    pub effect: Effect,
    /// For each sprite; a pass takes the first.
    pub values: Vec<Values>,
}

/// One effect for all of `sprites` sprites, with its variants and its switches.
pub fn together(stages: &[Stage], sprites: usize, options: &Options) -> Result<Run> {
    let effect = compile_stages(stages, options)?;
    let values = (0..sprites).map(|sprite| values(&effect, stages, sprite, options));
    Ok(Run {
        values: values.collect::<Result<_>>()?,
        effect,
    })
}

/// For each sprite, an ordinary stack of the stages that are on for it.
pub fn one_by_one(stages: &[Stage], sprites: usize, options: &Options) -> Result<Vec<Run>> {
    let mut effects = HashMap::new();
    let mut runs = Vec::new();
    for sprite in 0..sprites {
        let key: Vec<bool> = stages.iter().map(|stage| stage.is_on(sprite)).collect();
        let ordinary = |stage: &Stage| Stage {
            variant: None,
            switch: None,
            ..stage.clone()
        };
        let on = stages.iter().filter(|stage| stage.is_on(sprite));
        let stack: Vec<Stage> = on.map(ordinary).collect();
        if !effects.contains_key(&key) {
            effects.insert(key.clone(), compile_stages(&stack, options)?);
        }
        let effect = effects[&key].clone();
        let values = vec![values(&effect, &stack, sprite, options)?];
        runs.push(Run { effect, values });
    }
    Ok(runs)
}

fn variant_name(variant: usize) -> String {
    format!("look{variant}")
}

/// The path and the text of each value that a sprite has. Without the optimiser, none is baked in.
fn settings(stages: &[Stage], sprite: usize, options: &Options) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    for stage in stages {
        let mut prefix = stage
            .variant
            .map_or(String::new(), |variant| variant_name(variant) + ".");
        if stages
            .iter()
            .filter(|other| other.variant == stage.variant)
            .count()
            > 1
        {
            prefix += &format!("{}.", stage.name);
        }
        if stage.switch.is_some() {
            settings.push((format!("{prefix}enabled"), stage.is_on(sprite).to_string()));
        }
        for param in stage.used_params() {
            if param.scope != Scope::Baked || !options.optimize {
                let value = param.value(sprite).replace(' ', "");
                settings.push((format!("{prefix}{}", param.name), value));
            }
        }
    }
    settings
}

fn is_mixture(stages: &[Stage]) -> bool {
    stages.iter().any(|stage| stage.variant.is_some())
}

fn compile_stages(stages: &[Stage], options: &Options) -> Result<Effect> {
    let source = |stage: &Stage| {
        let source = ShaderSource::text(stage.name, stage.source());
        if stage.switch.is_some() {
            source.optional()
        } else {
            source
        }
    };
    let variant = |index: usize| {
        let own = stages.iter().filter(|stage| stage.variant == Some(index));
        ShaderSource::variant(variant_name(index), own.map(source))
    };
    let sources: Vec<ShaderSource> = match stages {
        [] => vec![ShaderSource::text(
            "plain",
            crate::rig::shader(crate::rig::COPY),
        )],
        _ if is_mixture(stages) => (0..VARIANTS).map(variant).collect(),
        _ => stages.iter().map(source).collect(),
    };
    let paths = settings(stages, 0, options).into_iter();
    let options = Options {
        fields: Some(paths.map(|(path, _)| path.replace('.', "_")).collect()),
        ..options.clone()
    };
    Ok(compile(&sources, &options)?.effect)
}

fn values(effect: &Effect, stages: &[Stage], sprite: usize, options: &Options) -> Result<Values> {
    let mut values = Values::new(effect);
    if is_mixture(stages) {
        values.set("variant", &variant_name(sprite % VARIANTS))?;
    }
    for (path, text) in settings(stages, sprite, options) {
        values.set(&path, &text)?;
    }
    Ok(values)
}
