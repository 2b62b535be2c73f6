//! Gathers the parameters and textures of an effect from all its stages and passes.

mod wire;

pub use wire::{Wire, WireSource};

use super::annotation::Origin;
use super::names;
use crate::abi::CHANNELS;
use crate::compiler::source::limits;
use crate::{Param, ParamType, Source, TextureSlot};

/// A parameter as a uniform with no annotation gives it.
pub fn blank_param(uniform: &str, ty: ParamType) -> Param {
    let name = names::rust_name(uniform);
    Param {
        label: names::label(&name).into(),
        name: name.into(),
        stage: "".into(),
        uniform: uniform.to_owned().into(),
        group: "".into(),
        ty,
        offset: 0,
        range: None,
        default: vec![0; ty.components()].into(),
        choices: Vec::new().into(),
        step: None,
        log: false,
        color: false,
        shared: false,
        event: false,
    }
}

/// Where a parameter's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamId {
    /// An index into [`Interface::params`].
    Live(usize),
    /// An index into [`Interface::baked`].
    Baked(usize),
}

pub struct Interface {
    pub params: Vec<Param>,
    pub origins: Vec<Option<Origin>>,
    /// Parameters that the program's own struct leaves out, fixed at their defaults.
    pub baked: Vec<Param>,
    pub textures: Vec<TextureSlot>,
    /// The current stage's parameters by Rust name, in order.
    pub of_stage: naga::FastIndexMap<String, ParamId>,
    stage: String,
    stages_begun: usize,
    words: u32,
    fields: Option<Vec<String>>,
}

impl Interface {
    pub fn new(fields: Option<Vec<String>>) -> Self {
        let channel = |index: u32| TextureSlot {
            name: format!("channel{index}").into(),
            uniform: format!("iChannel{index}").into(),
            label: format!("Channel {index}").into(),
            optional: false,
            is_image: true,
            file: "".into(),
        };
        Self {
            params: Vec::new(),
            origins: Vec::new(),
            baked: Vec::new(),
            textures: (0..CHANNELS).map(channel).collect(),
            of_stage: Default::default(),
            stage: String::new(),
            stages_begun: 0,
            words: 0,
            fields,
        }
    }

    /// Each stage's parameters are a Rust struct of their own, so they start at a multiple of
    /// 16 bytes.
    pub fn begin_stage(&mut self, name: &str) {
        self.stage = name.into();
        self.stages_begun += 1;
        self.words = self.words.next_multiple_of(4);
        self.of_stage.clear();
    }

    pub fn uniform_words(&self) -> u32 {
        self.words.next_multiple_of(4).max(4)
    }

    pub fn param(&self, id: ParamId) -> &Param {
        match id {
            ParamId::Live(index) => &self.params[index],
            ParamId::Baked(index) => &self.baked[index],
        }
    }

    /// Adds a parameter, or finds it if another pass of the stage has declared it.
    pub fn add_param(
        &mut self,
        mut param: Param,
        origin: Option<Origin>,
    ) -> Result<ParamId, String> {
        param.stage = self.stage.clone().into();
        if let Some(&id) = self.of_stage.get(&*param.name) {
            let first = self.param(id);
            let as_first = |param: &Param| Param {
                offset: first.offset,
                stage: first.stage.clone(),
                group: first.group.clone(),
                ..param.clone()
            };
            let blank = as_first(&blank_param(&param.uniform, param.ty));
            return match (id, as_first(&param)) {
                _ if first.uniform != param.uniform => Err(format!(
                    "`{}` and `{}` both have the Rust name `{}`",
                    first.uniform, param.uniform, param.name
                )),
                (_, again) if first.ty == again.ty && (*first == again || again == blank) => Ok(id),
                (ParamId::Live(index), again) if *first == blank => {
                    self.params[index] = again;
                    self.origins[index] = origin;
                    Ok(id)
                }
                (ParamId::Baked(index), again) if *first == blank => {
                    self.baked[index] = again;
                    Ok(id)
                }
                _ => Err(format!(
                    "another pass declares `{}` with another type or annotation",
                    param.uniform
                )),
            };
        }
        let name = param.name.to_string();
        let id = if self
            .fields
            .as_ref()
            .is_some_and(|fields| !fields.contains(&param.field_name()))
        {
            self.baked.push(param);
            ParamId::Baked(self.baked.len() - 1)
        } else {
            let alignment = if param.ty.is_padded() {
                4
            } else {
                param.ty.rows.next_power_of_two()
            };
            param.offset = self.words.next_multiple_of(alignment);
            self.words = param.offset + param.ty.words();
            self.params.push(param);
            self.origins.push(origin);
            ParamId::Live(self.params.len() - 1)
        };
        if self.words > limits::UNIFORM_WORDS || self.baked.len() > limits::UNIFORM_WORDS as usize {
            return Err(format!(
                "the parameters are past the limit of {} KiB of uniforms",
                limits::UNIFORM_WORDS / 256
            ));
        }
        self.of_stage.insert(name, id);
        Ok(id)
    }

    /// The source of a wire in a stage whose buffers start at `first_buffer`.
    pub fn source(&mut self, wire: &Wire, first_buffer: u32) -> Result<Source, String> {
        let index = match &wire.source {
            WireSource::Buffer(index) => return Ok(Source::Buffer(first_buffer + index)),
            WireSource::Nothing => return Ok(Source::Nothing),
            // Here channel 0 is the stage before, which says nothing of the slot.
            WireSource::Channel(0) if self.stages_begun > 1 => return Ok(Source::Texture(0)),
            WireSource::Channel(index) => *index as usize,
            WireSource::Named {
                uniform,
                label,
                file,
            } => self.named_slot(uniform, label.as_deref(), file, false)?,
            WireSource::Unannotated(uniform) => self.named_slot(uniform, None, "", true)?,
        };
        self.textures[index].is_image &= wire.is_image;
        Ok(Source::Texture(index as u32))
    }

    /// Adds a named texture, or finds it if another pass of the stage has declared it.
    fn named_slot(
        &mut self,
        uniform: &str,
        label: Option<&str>,
        file: &str,
        optional: bool,
    ) -> Result<usize, String> {
        let own_name = names::rust_name(uniform);
        let name = if self.stage.is_empty() {
            own_name.clone()
        } else {
            format!("{}.{own_name}", self.stage)
        };
        let flat = |name: &str| name.replace(['_', '.'], "");
        match self
            .textures
            .iter()
            .position(|slot| flat(&slot.name) == flat(&name))
        {
            Some(index)
                if self.textures[index].uniform == uniform && index >= CHANNELS as usize =>
            {
                Ok(index)
            }
            Some(index) => Err(format!(
                "`{}` and `{uniform}` both have the Rust name `{name}`",
                self.textures[index].uniform
            )),
            None if self.textures.len() > limits::TEXTURES * limits::PASSES => {
                Err("the effect has too many textures".into())
            }
            None => {
                let label = label.map_or_else(|| names::label(&own_name), str::to_owned);
                self.textures.push(TextureSlot {
                    name: name.into(),
                    uniform: uniform.to_owned().into(),
                    label: label.into(),
                    optional,
                    is_image: true,
                    file: file.replace('\\', "/").into(),
                });
                Ok(self.textures.len() - 1)
            }
        }
    }
}
