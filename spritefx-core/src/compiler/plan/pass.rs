//! One shader of a plan: the stages that it fuses, and the textures that it binds.

use super::stage::Stage;
use crate::compiler::front::Texture;
use crate::{Dimension, Input, Param, Source, abi};

/// What a shader draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Fullscreen,
    Sprite,
}

/// How a stage gets its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Each read takes a sample of the texture, or runs the stage before.
    AtEachSite,
    /// Each read is at the pixel's own spot, so the stage before runs once, first.
    Once,
    /// A pixel reads just once, but from one of several places in the code. The stage runs once to
    /// find where it reads, then the stage before runs there, and then the stage runs again.
    Probed,
}

/// A stage in a pass. Its picture is the step before it, or the pass's.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub stage: &'a Stage<'a>,
    pub reading: Reading,
    /// Whether each read may go straight to the pixel's own spot, whatever its arguments.
    pub is_in_place: bool,
    /// Whether a later stage sees its result as opaque when the picture is drawn without alpha.
    pub alpha_is_ignored: bool,
}

pub struct Pass<'a> {
    pub surface: Surface,
    pub steps: Vec<Step<'a>>,
    /// What stands for channel 0 in the first step.
    pub picture: Source,
    /// The buffer that it draws to.
    pub target: Option<u32>,
    /// On a sprite, the first is the atlas.
    pub inputs: Vec<Input>,
}

/// The words of the uniform struct that each sprite carries.
pub fn sprite_words(params: &[Param]) -> Vec<u32> {
    let own = params.iter().filter(|param| !param.shared);
    let words =
        own.flat_map(|param| (0..param.ty.components()).map(|component| param.word(component)));
    words.map(|word| word as u32).collect()
}

impl<'a> Pass<'a> {
    pub(super) fn new(surface: Surface, picture: Source, first: Step<'a>) -> Self {
        let mut pass = Self {
            surface,
            steps: Vec::new(),
            picture,
            target: None,
            inputs: Vec::new(),
        };
        if surface == Surface::Sprite {
            let mut pictures = first
                .stage
                .unit
                .textures
                .iter()
                .filter(|texture| texture.is_picture());
            let filter = pictures.next_back().and_then(|texture| texture.filter);
            pass.inputs.push(Input {
                binding: abi::FIRST_TEXTURE_BINDING,
                source: picture,
                dimension: Dimension::D2,
                filter,
                wrap: None,
            });
        }
        pass.push(first);
        pass
    }

    pub(super) fn push(&mut self, step: Step<'a>) {
        self.inputs = self.inputs_with(&step);
        self.steps.push(step);
    }

    /// The pass's inputs, were it to have one more step.
    pub(super) fn inputs_with(&self, step: &Step<'_>) -> Vec<Input> {
        let mut inputs = self.inputs.clone();
        for texture in &step.stage.unit.textures {
            let Some(source) = self.source_of(self.steps.len(), texture) else {
                continue;
            };
            if source == Source::Nothing
                || inputs.iter().any(|input| serves(input, source, texture))
            {
                continue;
            }
            // A channel keeps its documented binding where it can; everything else follows them.
            let channel = match source {
                Source::Texture(index @ 0..abi::CHANNELS) => Some(index),
                _ => None,
            };
            let slots = channel.into_iter().chain(abi::CHANNELS..);
            let mut bindings = slots.map(|slot| abi::FIRST_TEXTURE_BINDING + 2 * slot);
            let binding =
                bindings.find(|&binding| inputs.iter().all(|input| input.binding != binding));
            let Texture {
                dimension,
                filter,
                wrap,
                ..
            } = *texture;
            inputs.extend(binding.map(|binding| Input {
                binding,
                source,
                dimension,
                filter,
                wrap,
            }));
        }
        inputs
    }

    /// The whole texture that a step's texture reads. `None` is the sprite's frame, or the step
    /// before.
    pub fn source_of(&self, step: usize, texture: &Texture) -> Option<Source> {
        if !texture.is_picture() {
            return Some(texture.source);
        }
        (step == 0 && self.surface == Surface::Fullscreen).then_some(self.picture)
    }

    /// The index of the input through which a texture reads `source`.
    pub fn input_of(&self, source: Source, texture: &Texture) -> Option<usize> {
        self.inputs
            .iter()
            .position(|input| serves(input, source, texture))
    }

    /// What `iChannelResolution` reports the size of.
    pub fn channels(&self) -> [Source; 4] {
        let mut channels = self.steps[0].stage.unit.channels;
        // The vertex stage finds the atlas's size there.
        if self.surface == Surface::Sprite {
            channels[0] = Source::Texture(0);
        }
        channels.map(|source| {
            if source == Source::Texture(0) {
                self.picture
            } else {
                source
            }
        })
    }

    /// Whether a sprite's quad may shrink to its visible texels.
    pub fn keeps_transparency(&self) -> bool {
        self.surface == Surface::Sprite
            && self
                .steps
                .iter()
                .all(|step| step.stage.keeps_transparency())
    }

    /// For a pass that keeps transparency, whether the colour of a transparent texel never shows.
    pub fn hides_clear_colors(&self) -> bool {
        self.steps
            .iter()
            .all(|step| step.stage.sees_only_own_color())
    }
}

fn serves(input: &Input, source: Source, texture: &Texture) -> bool {
    (input.source, input.dimension, input.filter, input.wrap)
        == (source, texture.dimension, texture.filter, texture.wrap)
}
