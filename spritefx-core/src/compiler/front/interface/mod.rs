//! Gathers the parameters and textures of an effect from all its stages and passes.

mod wire;

pub use wire::{Wire, WireSource};

use super::annotation::Origin;
use super::names;
use crate::abi::CHANNELS;
use crate::compiler::source::limits;
use crate::{Choice, Param, ParamType, Scalar, Source, TextureSlot, mixture};

/// The parameter that chooses a mixture's variant.
const TAG_NAME: &str = "variant";
/// The parameter that says whether an optional stage is on.
const SWITCH_NAME: &str = "enabled";

/// A parameter as a uniform with no annotation gives it.
pub fn blank_param(uniform: &str, ty: ParamType) -> Param {
    let name = names::rust_name(uniform);
    Param {
        label: names::label(&name).into(),
        name: name.into(),
        stage: "".into(),
        variant: None,
        uniform: uniform.to_owned().into(),
        doc: "".into(),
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

/// A parameter that no shader declares.
fn own_param(name: &str, scalar: Scalar) -> Param {
    let ty = ParamType {
        scalar,
        rows: 1,
        columns: 1,
        length: None,
    };
    Param {
        uniform: "".into(),
        ..blank_param(name, ty)
    }
}

pub fn past_the_limit() -> String {
    let size = limits::UNIFORM_WORDS / 256;
    format!("the parameters are past the limit of {size} KiB of uniforms")
}

/// The variant whose stages are being read.
struct OpenVariant {
    index: u32,
    name: String,
    /// Those that it keeps, by their whole names, if it does not follow the effect's.
    fields: Option<Vec<String>>,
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
    /// The slots that end a mixture's uniform struct.
    slots: u32,
    variant: Option<OpenVariant>,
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
            is_companion: false,
            may_be_blank: false,
            blank: [0; 4],
        };
        Self {
            params: Vec::new(),
            origins: Vec::new(),
            baked: Vec::new(),
            textures: (0..CHANNELS).map(channel).collect(),
            of_stage: Default::default(),
            slots: 0,
            variant: None,
            stage: String::new(),
            stages_begun: 0,
            words: 0,
            fields,
        }
    }

    /// Makes the effect a mixture of variants with these labels, and gives their names.
    pub fn add_tag(&mut self, labels: &[&str]) -> Result<Vec<String>, String> {
        let mut choices: Vec<Choice> = Vec::new();
        for (&label, value) in labels.iter().zip(0..) {
            let name = names::snake_case(label);
            if let Some(first) = choices.iter().find(|choice| choice.name == name) {
                let first = &first.label;
                return Err(format!(
                    "the variants `{first}` and `{label}` are both named `{name}`"
                ));
            }
            choices.push(Choice {
                name: name.into(),
                label: label.to_owned().into(),
                value,
            });
        }
        let names = choices
            .iter()
            .map(|choice| choice.name.to_string())
            .collect();
        let tag = Param {
            choices: choices.into(),
            ..own_param(TAG_NAME, Scalar::Int)
        };
        self.add_live(tag, None);
        Ok(names)
    }

    /// `fields` lack the variant's name.
    pub fn begin_variant(&mut self, index: u32, name: &str, fields: Option<&[String]>) {
        let whole = |field: &String| format!("{name}_{field}");
        self.variant = Some(OpenVariant {
            index,
            name: name.into(),
            fields: fields.map(|fields| fields.iter().map(whole).collect()),
        });
        self.stages_begun = 0;
    }

    /// Ends a mixture's uniform struct with room for the words of its largest variant.
    pub fn add_slots(&mut self) -> Result<(), String> {
        let variants = 0..self.variant.as_ref().map_or(0, |last| last.index + 1);
        let words = variants.map(|variant| mixture::variant_words(&self.params, variant).count());
        self.slots = words.max().unwrap_or(0) as u32;
        self.words = mixture::first_slot(&self.params) as u32 + self.slots;
        if self.words > limits::UNIFORM_WORDS {
            return Err(past_the_limit());
        }
        Ok(())
    }

    /// The words of the uniform struct that each sprite carries.
    pub fn sprite_words(&self) -> Vec<u32> {
        let is_carried = |param: &&Param| !param.shared && (param.variant.is_none() || param.event);
        let own = self.params.iter().filter(is_carried).flat_map(Param::words);
        let slots = self.words - self.slots..self.words;
        own.map(|word| word as u32).chain(slots).collect()
    }

    /// Where a parameter's components are among a sprite's words, as [`crate::ScratchResult`]
    /// counts them.
    pub fn words_on_sprite(&self, param: &Param) -> Vec<u32> {
        let carried = self.sprite_words();
        if param.shared {
            return param
                .words()
                .map(|it| (carried.len() + it) as u32)
                .collect();
        }
        let mut word = param.word(0);
        if let Some(variant) = param.variant.filter(|_| !param.event) {
            let before = mixture::variant_words(&self.params, variant).take_while(|&it| it < word);
            word = mixture::first_slot(&self.params) + before.count();
        }
        let first = carried.partition_point(|&carried| (carried as usize) < word) as u32;
        (first..first + param.ty.components() as u32).collect()
    }

    /// Makes the current stage optional. Gives the index of its switch, unless that is baked in.
    pub fn add_switch(&mut self) -> Result<Option<usize>, String> {
        let switch = Param {
            default: vec![true.into()].into(),
            ..own_param(SWITCH_NAME, Scalar::Bool)
        };
        Ok(match self.add_param(switch, None)? {
            ParamId::Live(index) => Some(index),
            ParamId::Baked(_) => None,
        })
    }

    /// Gives the stage's [`Param::stage`]. `name` is empty for a stage that is in no stack.
    ///
    /// Each stage's parameters are a Rust struct of their own, so they start at a multiple of
    /// 16 bytes.
    pub fn begin_stage(&mut self, name: &str) -> String {
        self.stage = match &self.variant {
            Some(variant) if name.is_empty() => variant.name.clone(),
            Some(variant) => format!("{}.{name}", variant.name),
            None => name.into(),
        };
        self.stages_begun += 1;
        self.words = self.words.next_multiple_of(4);
        self.of_stage.clear();
        self.stage.clone()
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
        param.variant = self.variant.as_ref().map(|variant| variant.index);
        // A batch takes its shared values from one sprite, which has those of only one variant.
        param.shared &= param.variant.is_none();
        if let Some(&id) = self.of_stage.get(&*param.name) {
            let first = self.param(id);
            let as_first = |param: &Param| Param {
                offset: first.offset,
                stage: first.stage.clone(),
                variant: first.variant,
                group: first.group.clone(),
                ..param.clone()
            };
            let blank = as_first(&blank_param(&param.uniform, param.ty));
            return match (id, as_first(&param)) {
                _ if first.uniform.is_empty() => Err(format!(
                    "`{}` has the Rust name `{}`, which is that of an optional stage's switch",
                    param.uniform, param.name
                )),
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
        let own_fields = self
            .variant
            .as_ref()
            .and_then(|variant| variant.fields.as_ref());
        let fields = own_fields.or(self.fields.as_ref());
        let id = if fields.is_some_and(|fields| !fields.contains(&param.field_name())) {
            self.baked.push(param);
            ParamId::Baked(self.baked.len() - 1)
        } else {
            self.add_live(param, origin)
        };
        if self.words > limits::UNIFORM_WORDS || self.baked.len() > limits::UNIFORM_WORDS as usize {
            return Err(past_the_limit());
        }
        self.of_stage.insert(name, id);
        Ok(id)
    }

    fn add_live(&mut self, mut param: Param, origin: Option<Origin>) -> ParamId {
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
    }

    /// The source of a wire in a stage whose buffers start at `first_buffer`.
    pub fn source(&mut self, wire: &Wire, first_buffer: u32) -> Result<Source, String> {
        let index = match &wire.source {
            WireSource::Buffer(index) => return Ok(Source::Buffer(first_buffer + index)),
            WireSource::Field(index) => return Ok(Source::Field(*index)),
            WireSource::Backdrop => self.backdrop_slot()?,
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
        self.textures[index].is_companion |= wire.is_companion;
        self.textures[index].may_be_blank |= wire.may_be_blank;
        Ok(Source::Texture(index as u32))
    }

    /// The one slot for the backdrop, which has no uniform of its own.
    fn backdrop_slot(&mut self) -> Result<usize, String> {
        let stage = std::mem::take(&mut self.stage);
        let slot = self.named_slot(TextureSlot::BACKDROP, None, "", false);
        self.stage = stage;
        slot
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
                    is_companion: false,
                    may_be_blank: false,
                    blank: [0; 4],
                });
                Ok(self.textures.len() - 1)
            }
        }
    }
}
