//! Cuts a stack into passes. Each stage joins the pass before it, unless that would change the
//! picture or cost too much; then a buffer goes between them. On sprites the steps stay in one
//! pass, and `scratch` draws those before a cut.

use super::dependence::{carries_alpha, differentiates_picture};
use super::pass::{Output, Pass, Reading, Step, Surface, atlas_filter};
use super::scratch::Scratch;
use super::stage::Stage;
use crate::compiler::front::{Stack, Texture};
use crate::compiler::source::{Span, limits};
use crate::{Buffer, BufferFormat, Dimension, Source};
use naga::FastHashMap;

/// About the operations of the glue behind one read of a texture.
const READ_SIZE: u64 = 100;
/// The most operations of a light stage.
const LIGHT_SIZE: u64 = 1000;

/// The passes that draw an effect, in running order. The last draws the picture.
pub struct Graph<'a> {
    pub passes: Vec<Pass<'a>>,
    /// The stages' own buffers, and then those between passes.
    pub buffers: Vec<Buffer>,
    /// The name of the first file that has several passes.
    has_own_passes: Option<&'a str>,
}

/// Why an effect cannot be drawn.
pub struct Refusal {
    pub span: Span,
    pub message: String,
}

/// The optimisations that a graph may use.
#[derive(Clone, Copy)]
struct Savings {
    optimize: bool,
    rests: bool,
    /// Whether [`mark_cuts`] has decided for it.
    follows_marks: bool,
}

/// What the steps of a pass cost together.
#[derive(Clone, Copy)]
struct Fused {
    /// Operations, once a driver has inlined every call.
    size: u64,
    /// What that would be if each step's code were there just once.
    least_size: u64,
    /// The samples that each pixel takes of the pass's picture.
    samples: u64,
    /// The steps that take several.
    multipliers: u32,
    has_derivatives: bool,
}

impl Fused {
    const TEXTURE: Self = Self {
        size: READ_SIZE,
        least_size: 0,
        samples: 1,
        multipliers: 0,
        has_derivatives: false,
    };

    fn then(self, step: &Step<'_>) -> Self {
        if step.reads_scratch {
            let alone = Self::TEXTURE.then(&Step {
                reads_scratch: false,
                ..*step
            });
            return if step.is_optional() {
                alone.or(self)
            } else {
                alone
            };
        }
        let cost = step.stage.cost;
        // Being off and being at rest each read the picture at one more place.
        let bypasses = u64::from(step.is_optional()) + u64::from(step.may_rest);
        let (runs, sites, samples) = match step.reading {
            Reading::AtEachSite => (1, cost.sites.saturating_add(bypasses), cost.samples.max(1)),
            Reading::Once => (1, 1, 1),
            Reading::Probed => (2, 1, 1),
        };
        let own = cost.size.saturating_mul(runs);
        let size = own.saturating_add(self.size.saturating_mul(sites));
        Self {
            size,
            least_size: if self.least_size == 0 {
                size
            } else {
                self.least_size.saturating_add(own)
            },
            samples: self.samples.saturating_mul(samples),
            multipliers: self.multipliers + u32::from(samples > 1),
            has_derivatives: self.has_derivatives || step.stage.has_derivatives,
        }
    }

    /// A sprite runs one or the other.
    fn or(self, other: Self) -> Self {
        Self {
            size: self.size.saturating_add(other.size),
            least_size: self.least_size.saturating_add(other.least_size),
            samples: self.samples.max(other.samples),
            multipliers: self.multipliers.max(other.multipliers),
            has_derivatives: self.has_derivatives || other.has_derivatives,
        }
    }
}

/// Each of `layers` is one file of the stack: its passes in order, of which the last draws its
/// picture. `buffers` are theirs.
pub fn graph<'a>(
    layers: &'a [Vec<Stage<'a>>],
    buffers: &[Buffer],
    surface: Surface,
    optimize: bool,
) -> Result<Graph<'a>, Refusal> {
    let with_rests = |rests| {
        let savings = Savings {
            optimize,
            rests,
            follows_marks: surface == Surface::Sprite,
        };
        cut_into_passes(layers, buffers, surface, savings)
    };
    let graph = with_rests(optimize)?;
    // The code for resting must not be what sends a stage to scratch space.
    if optimize && graph.scratch_reads() > 0 {
        let plain = with_rests(false)?;
        if plain.scratch_reads() != graph.scratch_reads() {
            return Ok(plain);
        }
    }
    Ok(graph)
}

/// Decides where a sprite's stacks are cut. Scratch space has one texel for each of the frame's, so
/// a cut shows. It is therefore decided before baking, and whether or not the optimiser runs.
pub fn mark_cuts(stack: &mut Stack) {
    let mut ranges: Vec<_> = stack.variants.iter().map(|it| it.layers.clone()).collect();
    if ranges.is_empty() {
        ranges.push(0..stack.layers.len());
    }
    for range in ranges.into_iter().filter(|range| range.len() > 1) {
        let units = &mut stack.layers[range];
        let layers = Stage::of_layers(units);
        let savings = Savings {
            optimize: true,
            rests: false,
            follows_marks: false,
        };
        let Ok(graph) = cut_into_passes(&layers, &[], Surface::Sprite, savings) else {
            continue;
        };
        let steps = graph.passes[0].steps.iter();
        let cuts: Vec<bool> = steps.map(|step| step.reads_scratch).collect();
        for (layer, is_cut) in units.iter_mut().zip(cuts) {
            layer[0].is_cut = is_cut;
        }
    }
}

fn cut_into_passes<'a>(
    layers: &'a [Vec<Stage<'a>>],
    buffers: &[Buffer],
    surface: Surface,
    savings: Savings,
) -> Result<Graph<'a>, Refusal> {
    let mut graph = Graph {
        passes: Vec::new(),
        buffers: buffers.into(),
        has_own_passes: None,
    };
    let mut picture = Source::Texture(0);
    let mut fused = Fused::TEXTURE;
    for (index, layer) in layers.iter().enumerate() {
        let is_read_later = index + 1 < layers.len();
        let step = |stage: &'a Stage<'a>, follows: bool| Step {
            alpha_is_ignored: surface == Surface::Fullscreen
                && is_read_later
                && stage.unit.target.is_none()
                && !passes_alpha_on(stage, layer),
            may_rest: savings.rests
                && can_rest(stage)
                && (!is_light(stage) || (surface == Surface::Sprite && layers.len() > 1)),
            ..step(stage, surface, follows, savings.optimize)
        };
        for filter in layer.iter().flat_map(|stage| &stage.filters) {
            check_stage(filter, false)?;
        }
        if let Some(pass) = graph.passes.last_mut() {
            let mut next = step(&layer[0], true);
            let is_wanted = if savings.follows_marks {
                !layer[0].unit.is_cut
            } else {
                should_join(pass, &next, fused)
            };
            let joins = layer.len() == 1 && is_wanted && can_join(pass, &next, fused);
            if joins || (layer.len() == 1 && surface == Surface::Sprite) {
                check_stage(&layer[0], false)?;
                if !joins {
                    next = Step {
                        reads_scratch: true,
                        ..step(&layer[0], false)
                    };
                }
                pass.push(next);
                fused = fused.then(&next);
                pass.size = fused.size;
                continue;
            }
            picture = graph.cut(BufferFormat::Unorm8);
        }
        for stage in layer {
            let reads_channel = index == 0 && surface == Surface::Fullscreen;
            check_stage(stage, reads_channel && stage.unit.fields.is_empty())?;
            let first = step(stage, false);
            fused = Fused::TEXTURE.then(&first);
            let mut pass = Pass {
                target: stage.unit.target,
                size: fused.size,
                ..Pass::new(surface, picture, &[first])
            };
            if surface == Surface::Fullscreen {
                pass.fields =
                    graph.add_field_sources(stage, picture, &mut FastHashMap::default())?;
            }
            check_inputs(&pass, stage)?;
            graph.passes.push(pass);
        }
        if layer.len() > 1 {
            graph.has_own_passes.get_or_insert(&layer[0].unit.name);
        }
    }
    Ok(graph)
}

/// `follows` says whether the stage's picture is another step.
fn step<'a>(stage: &'a Stage<'a>, surface: Surface, follows: bool, optimize: bool) -> Step<'a> {
    // Full screen, a stage follows another only if it reads in place.
    let is_in_place = match surface {
        Surface::Fullscreen => follows,
        Surface::Sprite => optimize && stage.reads_in_place && !stage.fetches,
    };
    let reading = match stage.cost.sites {
        _ if !follows => Reading::AtEachSite,
        1.. if is_in_place => Reading::Once,
        2.. if stage.cost.samples <= 1 => Reading::Probed,
        // With a second place for when it is off, each such stage would double the code.
        1 if stage.cost.samples <= 1 && stage.unit.switch.is_some() => Reading::Probed,
        _ => Reading::AtEachSite,
    };
    Step {
        stage,
        reading,
        is_in_place,
        alpha_is_ignored: false,
        may_rest: false,
        reads_scratch: false,
    }
}

/// The test of a `@rest` adds about a tenth to such a stage. So it rests only in a sprite's stack,
/// where most stages are idle most of the time.
fn is_light(stage: &Stage<'_>) -> bool {
    stage.cost.samples <= 1 && stage.cost.size <= LIGHT_SIZE
}

/// Whether a stage has a `@rest`, and a picture to give back.
fn can_rest(stage: &Stage<'_>) -> bool {
    let unit = stage.unit;
    let mut pictures = unit.textures.iter().filter(|texture| texture.is_picture());
    unit.rest.is_some()
        && unit.target.is_none()
        && stage.cost.sites > 0
        && pictures.all(|texture| texture.dimension == Dimension::D2)
}

/// Whether a stage's alpha comes from an image's. A shader for the whole screen often leaves its
/// alpha unset, or sets it to anything.
fn passes_alpha_on(stage: &Stage<'_>, layer: &[Stage<'_>]) -> bool {
    let in_buffers = layer
        .iter()
        .any(|stage| stage.unit.target.is_some() && stage.cost.sites > 0);
    carries_alpha(stage.unit, |texture| match texture.source {
        Source::Buffer(_) => in_buffers,
        source => source != Source::Nothing,
    })
}

/// Whether fusing a step with a pass, whose steps cost `fused`, is right and worth while.
fn should_join(pass: &Pass<'_>, next: &Step<'_>, fused: Fused) -> bool {
    // A derivative of a derivative is undefined.
    if fused.has_derivatives && differentiates_picture(next.stage.unit) {
        return false;
    }
    let suits_surface = match pass.surface {
        // One shader has one `iChannelResolution`.
        Surface::Fullscreen => {
            next.stage.reads_in_place && pass.channels()[1..] == next.stage.unit.channels[1..]
        }
        // A derivative must be taken between a stage's own pixels, and not between displaced reads.
        Surface::Sprite => next.stage.reads_in_place || !fused.has_derivatives,
    };
    let joined = fused.then(next);
    suits_surface && (joined.multipliers <= 1 || joined.samples <= limits::FUSED_SAMPLES)
}

/// Whether one shader can hold both.
fn can_join(pass: &Pass<'_>, next: &Step<'_>, fused: Fused) -> bool {
    let joined = fused.then(next);
    let max_size = joined.least_size.saturating_add(limits::FUSED_GROWTH);
    let sees_frame = pass.surface == Surface::Sprite && next.sees_frame_through(&pass.steps);
    (next.stage.unit.fields.is_empty() || sees_frame)
        && pass.inputs_with(next).len() <= limits::TEXTURES
        && joined.size <= max_size.min(limits::INLINED_SIZE)
}

/// `reads_channel` says whether its channel 0 is what the program binds there, whole.
fn check_stage(stage: &Stage<'_>, reads_channel: bool) -> Result<(), Refusal> {
    if stage.cost.size > limits::INLINED_SIZE {
        let message = format!(
            "with every call inlined, as drivers do, `{}` is past the limit of {} operations",
            stage.unit.name,
            limits::INLINED_SIZE
        );
        return Err(Refusal {
            span: stage.unit.span,
            message,
        });
    }
    let is_unfit = |texture: &&Texture| texture.is_picture() && texture.dimension != Dimension::D2;
    match stage
        .unit
        .textures
        .iter()
        .find(is_unfit)
        .filter(|_| !reads_channel)
    {
        Some(texture) => {
            let message = format!(
                "`{}` must read channel 0 as a `sampler2D`: here it is a 2D picture",
                stage.unit.name
            );
            Err(Refusal {
                span: texture.span,
                message,
            })
        }
        None => Ok(()),
    }
}

fn check_inputs(pass: &Pass<'_>, stage: &Stage<'_>) -> Result<(), Refusal> {
    let unit = stage.unit;
    if pass.inputs.len() <= limits::TEXTURES {
        return Ok(());
    }
    Err(Refusal {
        span: unit
            .textures
            .last()
            .map_or(unit.span, |texture| texture.span),
        message: format!("a shader reads at most {} textures", limits::TEXTURES),
    })
}

impl<'a> Graph<'a> {
    /// Makes the last pass draw to a new buffer, and gives that.
    fn cut(&mut self, format: BufferFormat) -> Source {
        let index = self.buffers.len() as u32;
        self.buffers.push(Buffer {
            persistent: false,
            format,
            width: Vec::new().into(),
            height: Vec::new().into(),
        });
        if let Some(pass) = self.passes.last_mut() {
            pass.target = Some(index);
        }
        Source::Buffer(index)
    }

    /// Adds the full-screen passes that draw what a stage's fields are of, and gives their buffers.
    /// `drawn` has those so far, by their filters.
    fn add_field_sources(
        &mut self,
        stage: &'a Stage<'a>,
        picture: Source,
        drawn: &mut FastHashMap<Option<usize>, Source>,
    ) -> Result<Vec<Source>, Refusal> {
        if let Source::Buffer(_) = picture {
            drawn.insert(None, picture);
        }
        let mut sources = Vec::new();
        for field in &stage.unit.fields {
            if !drawn.contains_key(&field.filter) {
                let filter = field.filter.map(|index| &stage.filters[index]);
                let step = filter.map(|filter| Step::on_scratch(filter, false));
                let mut pass = Pass::new(Surface::Fullscreen, picture, step.as_slice());
                if let Some(filter) = filter {
                    pass.fields = self.add_field_sources(filter, picture, drawn)?;
                }
                check_inputs(&pass, stage)?;
                self.passes.push(pass);
                drawn.insert(field.filter, self.cut(BufferFormat::Float16));
            }
            sources.push(drawn[&field.filter]);
        }
        Ok(sources)
    }

    /// The pass that draws sprites, or why there is none. Adds what it reads to `scratch`.
    pub fn sprite_pass(self, scratch: &mut Scratch<'a>) -> Result<Pass<'a>, String> {
        if let Some(name) = self.has_own_passes {
            return Err(format!(
                "`{name}` has several passes, so it can only be drawn full screen"
            ));
        }
        let Pass { steps, size, .. } = &self.passes[0];
        check_atlas_filter(steps)?;
        Ok(Pass {
            size: *size,
            ..scratch.pass(steps, Output::Final)?
        })
    }

    fn scratch_reads(&self) -> usize {
        let steps = self.passes.iter().flat_map(|pass| &pass.steps);
        steps.filter(|step| step.reads_scratch).count()
    }
}

/// The first stage that is on says how the atlas is filtered, and a pass has one way.
fn check_atlas_filter(steps: &[Step<'_>]) -> Result<(), String> {
    let optional = steps.iter().take_while(|step| step.is_optional()).count();
    let leaders = &steps[..steps.len().min(optional + 1)];
    let filter = steps.get(optional).and_then(atlas_filter);
    if leaders.iter().all(|step| atlas_filter(step) == filter) {
        return Ok(());
    }
    let demanding = leaders.iter().find(|step| atlas_filter(step).is_some());
    Err(format!(
        "`{}` demands a filter for channel 0, so whether it is the first stage cannot depend on \
         the sprite; make the first stage not optional",
        demanding.unwrap_or(&steps[0]).stage.unit.name
    ))
}
