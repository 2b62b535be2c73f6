//! Some of the stages, compiled again at each save.

use super::setup::{Setup, Slot, Stage, StageId};
use crate::images::{self, Fallback};
use crate::{files, scene, slots};
use anyhow::Result;
use spritefx::compiler::{Compiled, Options, ShaderSource, compile};
use spritefx::{Effect, Param, Values, Watcher};
use std::path::PathBuf;
use std::sync::Arc;

/// What a stack with no stages draws.
const PLAIN: &str = "void mainImage(out vec4 color, vec2 position) {
    color = texture(iChannel0, position / iResolution.xy);
}";

/// The effect that shows its image as it is.
pub fn plain_effect() -> Result<Effect> {
    Ok(compile(&Stack::default().sources(), &Options::default())?.effect)
}

/// The stages to compile, in order.
#[derive(Clone, Default, PartialEq)]
pub struct Stack {
    pub ids: Vec<StageId>,
    pub files: Vec<PathBuf>,
}

impl Stack {
    pub fn of<'a>(stages: impl IntoIterator<Item = &'a Stage>) -> Self {
        let stages = stages.into_iter();
        let (ids, files) = stages.map(|it| (it.id, it.file.clone())).unzip();
        Self { ids, files }
    }

    fn sources(&self) -> Vec<ShaderSource> {
        if self.files.is_empty() {
            vec![ShaderSource::text("plain", PLAIN)]
        } else {
            files::sources(&self.files)
        }
    }
}

#[derive(Default)]
pub struct Build {
    watched: Option<(Stack, Option<Watcher>)>,
    /// The last that compiled. It may be of another stack than the one that is wanted now.
    pub built: Option<Arc<Built>>,
    /// Why the wanted stack does not compile.
    pub error: Option<anyhow::Error>,
}

impl Build {
    /// Follows the stack and its files. Returns whether there is a new effect.
    pub fn follow(&mut self, wanted: Stack) -> bool {
        self.watched.take_if(|(stack, _)| *stack != wanted);
        let (stack, watcher) = self.watched.get_or_insert_with(|| {
            let watcher = Watcher::new(wanted.sources(), Options::default());
            let watcher = watcher.map_err(|error| self.error = Some(error.into()));
            (wanted, watcher.ok())
        });
        match watcher.as_ref().and_then(Watcher::poll) {
            None => return false,
            Some(Err(error)) => self.error = Some(error.into()),
            Some(Ok(compiled)) => {
                self.built = Some(Built::new(stack.clone(), compiled).into());
                self.error = None;
            }
        }
        self.error.is_none()
    }
}

/// A stack that has compiled.
pub struct Built {
    pub stack: Stack,
    pub compiled: Compiled,
    defaults: Values,
    /// The defaults of each stage, as if it stood alone.
    stage_defaults: Vec<Values>,
}

impl Built {
    fn new(stack: Stack, compiled: Compiled) -> Self {
        let mut description = compiled.effect.description().clone();
        let of_stage = |index| {
            let params = compiled.effect.params.iter();
            let own = params.filter(|it| slots::stage_index(&compiled, &it.stage) == index);
            description.params = own.cloned().collect();
            for param in description.params.to_mut() {
                param.stage = "".into();
            }
            Values::new(&description)
        };
        Self {
            stage_defaults: (0..stack.ids.len()).map(of_stage).collect(),
            defaults: Values::new(&compiled.effect),
            stack,
            compiled,
        }
    }

    /// The stage that one of the effect's parameters belongs to.
    pub fn owner(&self, param: &Param) -> StageId {
        self.stack.ids[slots::stage_index(&self.compiled, &param.stage)]
    }

    /// The effect's parameter that is this one of a stage.
    pub fn param(&self, stage: StageId, name: &str) -> Option<&Param> {
        let mut params = self.compiled.effect.params.iter();
        params.find(|param| param.name == name && self.owner(param) == stage)
    }

    /// The values of the whole effect.
    pub fn values(&self, setup: &Setup) -> Values {
        let mut values = self.defaults.clone();
        let (params, words) = values.edit();
        for param in params {
            if let Some(stage) = setup.stage(self.owner(param)) {
                stage.apply(param, words);
            }
        }
        values
    }

    /// Hands the values of the whole effect to its stages.
    pub fn store(&self, values: &Values, setup: &mut Setup) {
        for param in values.params() {
            if let Some(stage) = setup.stage_mut(self.owner(param)) {
                stage.keep(param, values.words());
            }
        }
    }

    /// The values of one stage, if it was compiled.
    pub fn stage_values(&self, stage: &Stage) -> Option<Values> {
        let index = self.stack.ids.iter().position(|&id| id == stage.id)?;
        let mut values = self.stage_defaults[index].clone();
        let (params, words) = values.edit();
        params.iter().for_each(|param| stage.apply(param, words));
        Some(values)
    }

    /// The slot of each of the effect's textures.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let effect = &self.compiled.effect;
        effect.textures.iter().enumerate().map(|(index, texture)| {
            if index < slots::CHANNELS {
                Slot::Channel(index)
            } else if effect.backdrop_slot() == Some(index as u32) {
                Slot::Backdrop
            } else {
                let stage = self.stack.ids[images::owner(&self.compiled, texture)];
                let name = texture.name.rsplit('.').next().unwrap_or_default();
                Slot::Named(stage, name.into())
            }
        })
    }

    /// What one of the effect's textures reads until the user chooses.
    pub fn fallback(&self, index: usize) -> Fallback {
        Fallback::of(&self.compiled, &self.stack.files, index)
    }

    /// What lies behind the sprite until the user chooses.
    pub fn backdrop_fallback(&self) -> Fallback {
        let effect = &self.compiled.effect;
        if effect.backdrop_slot().is_some() || scene::needs_ground(effect) {
            Fallback::BuiltIn(spritefx_effects::RUG_PNG)
        } else {
            Fallback::Unbound
        }
    }
}
