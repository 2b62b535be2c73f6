//! One shader of a plan: the stages that it fuses, and the textures that it binds.

use super::stage::Stage;
use crate::compiler::front::Texture;
use crate::generated::PLAIN_SOURCES;
use crate::{Dimension, Filter, Input, Source, abi};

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
    /// Whether the stage is passed over where its `@rest` holds.
    pub may_rest: bool,
    /// Whether the steps before it are drawn to scratch space. They are fused only where it is off.
    pub reads_scratch: bool,
}

/// What a pass makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// What the program sees, or a buffer.
    Final,
    /// In scratch space, the picture for a later stage.
    Picture,
    /// In scratch space, what a field is of. It may pass 1.
    Filter,
}

/// A result in scratch space that a step reads.
#[derive(Clone, Copy)]
pub struct Read {
    pub step: usize,
    /// The index of the unit's field; `None` for its picture.
    pub field: Option<usize>,
    /// As in [`crate::ScratchRead`].
    pub result: u32,
    pub address: u32,
    /// What binds the sheet, but for the binding.
    pub sheet: Input,
}

impl Read {
    pub fn is_distance(&self) -> bool {
        self.sheet.filter.is_none()
    }
}

impl<'a> Step<'a> {
    /// A step whose picture is a texture: the pass's own, or one in scratch space if it `follows`.
    pub fn on_scratch(stage: &'a Stage<'a>, follows: bool) -> Self {
        Self {
            stage,
            reading: Reading::AtEachSite,
            is_in_place: false,
            alpha_is_ignored: false,
            may_rest: false,
            reads_scratch: follows,
        }
    }

    /// Whether its fields may be worked out from the frame, though these steps come before it.
    pub(super) fn sees_frame_through(&self, earlier: &[Step<'_>]) -> bool {
        self.stage.has_only_fields_of_shape() && earlier.iter().all(|step| step.stage.keeps_shape)
    }

    pub fn is_optional(&self) -> bool {
        self.stage.unit.switch.is_some()
    }
}

pub struct Pass<'a> {
    pub surface: Surface,
    pub steps: Vec<Step<'a>>,
    /// What stands for channel 0 in the first step.
    pub picture: Source,
    /// The buffer that it draws to.
    pub target: Option<u32>,
    pub inputs: Vec<Input>,
    /// The index of the input that reads the picture for the pass itself: on a sprite, the atlas;
    /// full screen, what is copied if the first step is off.
    pub picture_input: usize,
    /// About its operations, once a driver has inlined every call.
    pub size: u64,
    pub output: Output,
    /// On a sprite, what it reads in scratch space.
    pub reads: Vec<Read>,
    /// Full screen, the buffer that each field of its first step is of.
    pub fields: Vec<Source>,
}

impl<'a> Pass<'a> {
    /// With no steps, it copies its picture.
    pub(super) fn new(surface: Surface, picture: Source, steps: &[Step<'a>]) -> Self {
        let mut pass = Self {
            surface,
            steps: Vec::new(),
            picture,
            target: None,
            inputs: Vec::new(),
            picture_input: 0,
            size: 0,
            output: Output::Final,
            reads: Vec::new(),
            fields: Vec::new(),
        };
        if surface == Surface::Sprite || steps.first().is_none_or(Step::is_optional) {
            let first = steps.first().filter(|_| surface == Surface::Sprite);
            let filter = first.and_then(atlas_filter);
            let input = Input {
                binding: 0,
                source: picture,
                dimension: Dimension::D2,
                filter,
                wrap: None,
            };
            bind(&mut pass.inputs, input);
        }
        for &step in steps {
            pass.push(step);
        }
        pass
    }

    /// The first step that the shader runs. One that never reads the steps before hides them.
    pub fn first_shown(&self) -> usize {
        let hides = |step: &Step<'_>| {
            (step.stage.cost.sites == 0 || step.reads_scratch) && !step.is_optional()
        };
        self.steps.iter().rposition(hides).unwrap_or(0)
    }

    /// About the operations that each of its pixels runs.
    pub fn work(&self) -> u64 {
        // Rasterising and blending it.
        const BLEND: u64 = 85;
        const READ: u64 = 10;
        // A second texture, and the varyings that say where to read it.
        const SCRATCH_READ: u64 = 50;
        // Loops and reads without a bound count as this many.
        const MAX_SAMPLES: u64 = 64;
        let mut work = READ;
        for step in &self.steps[self.first_shown()..] {
            let cost = step.stage.cost;
            let (before, samples) = match step.reading {
                _ if step.reads_scratch => (READ, cost.samples),
                Reading::AtEachSite => (work, cost.samples),
                Reading::Once | Reading::Probed => (work, 1),
            };
            let reads = before.saturating_mul(samples.min(MAX_SAMPLES));
            work = reads.saturating_add(cost.size);
        }
        work.saturating_add(BLEND + SCRATCH_READ * self.reads.len() as u64)
    }

    /// The addresses that a sprite needs for it. If it draws to scratch space, the first is that.
    pub fn addresses(&self) -> u32 {
        self.reads.len() as u32 + u32::from(self.output != Output::Final)
    }

    /// Adds the textures that the steps read to move a sprite's vertices.
    pub(super) fn bind_movers(&mut self) {
        let movers = self.steps.iter().filter_map(|step| step.stage.unit.mover());
        for texture in movers.flat_map(|unit| &unit.textures) {
            if matches!(texture.source, Source::Texture(1..)) {
                bind(&mut self.inputs, input_for(texture.source, texture));
            }
        }
    }

    /// The vertices of the strip that covers its finest grid; 0 if no step moves any.
    pub fn grid_vertices(&self) -> u32 {
        let motions = self
            .steps
            .iter()
            .filter_map(|step| step.stage.unit.motion.as_ref());
        let cells = motions.map(|motion| motion.cells);
        let finest = cells.reduce(|a, b| [0, 1].map(|axis| a[axis].max(b[axis])));
        let Some(cells) = finest.filter(|_| self.draws_sprite()) else {
            return 0;
        };
        // The glue's `grid_position` lays them out.
        let [columns, rows] = cells.map(|cells| cells + 2 * u32::from(self.is_padded()));
        (2 * columns.max(rows) + 4) * columns.min(rows) - 2
    }

    /// Whether it draws the sprite itself, and not to the whole screen or to scratch space.
    pub fn draws_sprite(&self) -> bool {
        self.surface == Surface::Sprite && self.output == Output::Final
    }

    pub fn is_padded(&self) -> bool {
        self.steps
            .iter()
            .any(|step| step.stage.unit.padding.is_some())
    }

    pub(super) fn push(&mut self, step: Step<'a>) {
        self.inputs = self.inputs_with(&step);
        self.steps.push(step);
    }

    /// The pass's inputs, were it to have one more step.
    pub(super) fn inputs_with(&self, step: &Step<'_>) -> Vec<Input> {
        let mut inputs = self.inputs.clone();
        if step.reads_scratch && !step.is_optional() {
            inputs.truncate(1);
        }
        for texture in &step.stage.unit.textures {
            let Some(source) = self.source_of(self.steps.len(), texture) else {
                continue;
            };
            let is_on_sheet = self.surface == Surface::Sprite && texture.field().is_some();
            if source != Source::Nothing && !is_on_sheet {
                bind(&mut inputs, input_for(source, texture));
            }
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
        find(&self.inputs, input_for(source, texture))
    }

    /// The index of the input that a read of scratch space goes through.
    pub fn sheet_of(&self, read: &Read) -> usize {
        find(&self.inputs, read.sheet).expect("the plan binds each sheet")
    }

    /// What `iChannelResolution` reports the size of.
    pub fn channels(&self) -> [Source; 4] {
        let first = self.steps.first();
        let mut channels = first.map_or(PLAIN_SOURCES, |step| step.stage.unit.channels);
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

    /// The switches that must be off for a sprite's quad to shrink to its visible texels; `None` if
    /// it never may.
    pub fn switches_against_shrinking(&self) -> Option<Vec<usize>> {
        // The runtime decides for the filter of the first input.
        if self.surface != Surface::Sprite
            || self.picture_input != 0
            || self.output != Output::Final
        {
            return None;
        }
        let stages = self.steps.iter().map(|step| step.stage);
        stages
            .filter(|stage| !stage.keeps_transparency())
            .map(|stage| stage.unit.switch)
            .collect()
    }

    /// Whether it is a stack on a sprite whose stages can all be at rest, and none off. The vertex
    /// stage then finds out if they are.
    pub fn may_idle(&self) -> bool {
        let may_rest = |step: &Step<'_>| {
            step.may_rest && !step.is_optional() && step.stage.unit.motion.is_none()
        };
        self.draws_sprite()
            && self.picture_input == 0
            && self.steps.len() > 1
            && self.steps.iter().all(may_rest)
    }

    /// As [`Self::switches_against_shrinking`], for a sprite's alpha to be its frame's.
    pub fn switches_against_shape(&self) -> Option<Vec<usize>> {
        let changes_shape = |step: &&Step<'_>| !step.stage.keeps_shape || step.reads_scratch;
        let steps = self.steps.iter().filter(changes_shape);
        steps.map(|step| step.stage.unit.switch).collect()
    }

    /// Whether the colour of a transparent texel never shows.
    pub fn hides_clear_colors(&self) -> bool {
        self.switches_against_shrinking()
            .is_some_and(|switches| switches.is_empty())
            && self
                .steps
                .iter()
                .all(|step| step.stage.sees_only_own_color())
    }
}

/// The filter that a step demands for the atlas, if it is the first on a sprite.
pub(super) fn atlas_filter(step: &Step<'_>) -> Option<Filter> {
    let textures = &step.stage.unit.textures;
    textures
        .iter()
        .rfind(|texture| texture.is_picture())?
        .filter
}

/// It has no binding yet.
fn input_for(source: Source, texture: &Texture) -> Input {
    Input {
        binding: 0,
        source,
        dimension: texture.dimension,
        filter: texture.filter,
        wrap: texture.wrap,
    }
}

/// The index of the input that is `wanted` in all but its binding.
fn find(inputs: &[Input], wanted: Input) -> Option<usize> {
    inputs.iter().position(|&input| {
        input
            == Input {
                binding: input.binding,
                ..wanted
            }
    })
}

/// As [`find`], but adds the input if it is not there.
pub(super) fn bind(inputs: &mut Vec<Input>, wanted: Input) -> usize {
    if let Some(index) = find(inputs, wanted) {
        return index;
    }
    // A channel keeps its documented binding where it can; everything else follows them.
    let channel = match wanted.source {
        Source::Texture(index @ 0..abi::CHANNELS) => Some(index),
        _ => None,
    };
    let slots = channel.into_iter().chain(abi::CHANNELS..);
    let mut bindings = slots.map(|slot| abi::FIRST_TEXTURE_BINDING + 2 * slot);
    let binding = bindings.find(|&binding| inputs.iter().all(|input| input.binding != binding));
    inputs.extend(binding.map(|binding| Input { binding, ..wanted }));
    inputs.len() - 1
}
