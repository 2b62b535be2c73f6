//! Cuts a stack into passes. Each stage joins the pass before it, unless that would change the
//! picture or cost too much; then a buffer goes between them.

use super::dependence::carries_alpha;
use super::pass::{Pass, Reading, Step, Surface, atlas_filter};
use super::stage::Stage;
use crate::compiler::front::Texture;
use crate::compiler::source::{Span, limits};
use crate::{Buffer, BufferFormat, Dimension, Source};

/// About the operations of the glue behind one read of a texture.
const READ_SIZE: u64 = 100;
/// The most operations of a light stage.
const LIGHT_SIZE: u64 = 1000;

/// The passes that draw an effect, in running order. The last draws the picture.
pub struct Graph<'a> {
    pub passes: Vec<Pass<'a>>,
    /// The stages' own buffers, and then those between passes.
    pub buffers: Vec<Buffer>,
    /// Why the first pass that ends early does.
    first_cut: Option<String>,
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
}

impl Fused {
    const TEXTURE: Self = Self {
        size: READ_SIZE,
        least_size: 0,
        samples: 1,
        multipliers: 0,
    };

    fn then(self, step: &Step<'_>) -> Self {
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
    let with_rests = |rests| cut_into_passes(layers, buffers, surface, Savings { optimize, rests });
    let graph = with_rests(optimize)?;
    // The code for resting must not be what makes a stack too large for sprites.
    if optimize && surface == Surface::Sprite && graph.first_cut.is_some() {
        return with_rests(false);
    }
    Ok(graph)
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
        first_cut: None,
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
        if let Some(pass) = graph.passes.last_mut() {
            let next = step(&layer[0], true);
            match reason_to_cut(pass, &next, fused, layer.len()) {
                None => {
                    check_stage(&layer[0], false)?;
                    pass.push(next);
                    fused = fused.then(&next);
                    pass.size = fused.size;
                    continue;
                }
                Some(reason) => picture = graph.cut(reason),
            }
        }
        for stage in layer {
            check_stage(stage, index == 0 && surface == Surface::Fullscreen)?;
            let first = step(stage, false);
            fused = Fused::TEXTURE.then(&first);
            let pass = Pass {
                target: stage.unit.target,
                size: fused.size,
                ..Pass::new(surface, picture, first)
            };
            check_inputs(&pass)?;
            graph.passes.push(pass);
        }
        if layer.len() > 1 {
            graph
                .first_cut
                .get_or_insert_with(|| several_passes(&layer[0]));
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

fn several_passes(stage: &Stage<'_>) -> String {
    format!(
        "`{}` has several passes, so it can only be drawn full screen",
        stage.unit.name
    )
}

/// Why a step cannot join a pass, whose steps cost `fused`. Its file has `passes` passes.
fn reason_to_cut(pass: &Pass<'_>, next: &Step<'_>, fused: Fused, passes: usize) -> Option<String> {
    let name = &next.stage.unit.name;
    let joined = fused.then(next);
    if passes > 1 {
        return Some(several_passes(next.stage));
    }
    if pass.surface == Surface::Fullscreen && !next.stage.reads_in_place {
        return Some(format!("`{name}` filters the picture before it"));
    }
    // One shader has one `iChannelResolution`.
    if pass.surface == Surface::Fullscreen && pass.channels()[1..] != next.stage.unit.channels[1..]
    {
        return Some(format!("`{name}` has other channels"));
    }
    if pass.inputs_with(next).len() > limits::TEXTURES {
        return Some(format!(
            "with `{name}`, the stack reads more than {} textures",
            limits::TEXTURES
        ));
    }
    let cost = if joined.multipliers > 1 && joined.samples > limits::FUSED_SAMPLES {
        describe_samples(pass, next, joined.samples)
    } else if joined.size
        > joined
            .least_size
            .saturating_add(limits::FUSED_GROWTH)
            .min(limits::INLINED_SIZE)
    {
        format!(
            "grow to {} operations, as a driver copies the stages before `{name}` into each of \
             its {} reads, and the limit is {} more than the stages have apart",
            joined.size,
            next.stage.cost.sites,
            limits::FUSED_GROWTH
        )
    } else {
        return None;
    };
    Some(format!(
        "on a sprite this stack would {cost}; draw the sprites to a texture with the first stages, \
         and apply the rest to that"
    ))
}

fn describe_samples(pass: &Pass<'_>, next: &Step<'_>, total: u64) -> String {
    let count = |samples: u64| match samples {
        u64::MAX => "an unbounded number of".into(),
        _ => samples.to_string(),
    };
    let factors: Vec<String> = (pass.steps.iter().chain([next]))
        .filter(|step| step.reading == Reading::AtEachSite && step.stage.cost.samples > 1)
        .map(|step| {
            format!(
                "`{}` takes {} samples",
                step.stage.unit.name,
                count(step.stage.cost.samples)
            )
        })
        .collect();
    format!(
        "take {} samples for each pixel ({}), and the limit is {}",
        count(total),
        factors.join(", "),
        limits::FUSED_SAMPLES
    )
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

fn check_inputs(pass: &Pass<'_>) -> Result<(), Refusal> {
    let unit = pass.steps[0].stage.unit;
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
    fn cut(&mut self, reason: String) -> Source {
        let index = self.buffers.len() as u32;
        self.buffers.push(Buffer {
            persistent: false,
            format: BufferFormat::Unorm8,
            width: Vec::new().into(),
            height: Vec::new().into(),
        });
        self.first_cut.get_or_insert(reason);
        if let Some(pass) = self.passes.last_mut() {
            pass.target = Some(index);
        }
        Source::Buffer(index)
    }

    /// The one pass that draws sprites, or why there is none.
    pub fn only_pass(mut self) -> Result<Pass<'a>, String> {
        if let Some(reason) = self.first_cut {
            return Err(reason);
        }
        let pass = self.passes.swap_remove(0);
        check_atlas_filter(&pass.steps)?;
        Ok(pass)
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
