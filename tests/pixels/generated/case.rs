//! The comparisons. Each generates cases: a stack, a scene, and two routes to the same picture.

use super::art::Edge;
use super::dice::Dice;
use super::effects::{self, Rules};
use super::expressions::Reads;
use super::packed::Packer;
use super::route::{Route, Surface};
use super::scene::Scene;
use super::sliced::Slicer;
use super::stage::{MAX_REACH, Stage, VARIANTS};
use spritefx::{Blend, Filter, HiddenPixels};
use std::fmt;

/// Seeds take these in turn, so that any run covers them all, and the riskiest most.
const COMPARISONS: &[fn(&mut Dice) -> Case] = &[
    optimizer_on_sprites,
    atlas_and_loose,
    optimizer_on_sprites,
    sprite_and_fullscreen,
    optimizer_on_cut_outs,
    atlas_and_loose,
    stack_and_stages_on_a_sprite,
    optimizer_on_sprites,
    optimizer_fullscreen,
    atlas_and_loose,
    optimizer_on_cut_outs,
    stack_and_stages_fullscreen,
    packed_and_loose,
    packed_and_loose,
    mixture_and_one_by_one,
    optional_stages_and_one_by_one,
    optimizer_on_mixtures,
    extended_and_basic,
    sliced_and_loose,
    companion_and_atlas,
    hidden_pixels,
    moving_vertices,
];

/// A frame's mip levels end when its shorter side is one texel, and a loose picture's go on. Scenes
/// of small art read down to level 3.
const MIN_MIPMAPPED_SIDE: u32 = 8;

/// The sprites that the text of a case lists.
const MAX_LISTED_SPRITES: usize = 4;

/// The pixels in which two routes may rightly differ.
#[derive(Clone, Copy)]
pub enum Exempt {
    Nothing,
    /// This many along each side of the viewport.
    Margin(u32),
    /// Those whose centre is on the outline of a sprite's frame. Quads of different shapes round
    /// differently, so one may put such a pixel just beyond the frame, where no nudge can.
    Outlines,
}

#[derive(Clone)]
pub struct Case {
    pub comparison: &'static str,
    pub stages: Vec<Stage>,
    pub scene: Scene,
    pub reference: Route,
    pub subject: Route,
    pub exempt: Exempt,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let comparison = COMPARISONS[(seed % COMPARISONS.len() as u64) as usize];
        comparison(&mut Dice::new(seed))
    }

    pub fn is_exempt(&self, pixel: [u32; 2]) -> bool {
        match self.exempt {
            Exempt::Nothing => false,
            Exempt::Margin(margin) => (0..2)
                .any(|axis| !(margin..self.scene.viewport[axis] - margin).contains(&pixel[axis])),
            Exempt::Outlines => self.scene.is_on_an_outline(pixel),
        }
    }

    /// The cases that lack one stage, step or padding of this one, or half of its sprites.
    pub fn simpler(&self) -> Vec<Self> {
        let mut cases = Vec::new();
        let mut add = |change: &dyn Fn(&mut Self)| {
            let mut case = self.clone();
            change(&mut case);
            cases.push(case);
        };
        for (index, stage) in self.stages.iter().enumerate() {
            if self.stages.len() > 1 {
                add(&|case| drop(case.stages.remove(index)));
            }
            for step in 0..stage.steps.len() {
                add(&|case| drop(case.stages[index].steps.remove(step)));
            }
            if stage.padding.is_some() {
                add(&|case| case.stages[index].padding = None);
            }
        }
        let half = self.scene.placings.len() / 2;
        if half > 0 {
            add(&|case| case.scene.placings.truncate(half));
            add(&|case| drop(case.scene.placings.drain(..half)));
        }
        cases
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = self.scene.clone();
        let placings = std::mem::take(&mut scene.placings);
        writeln!(f, "reference: {:?}", self.reference)?;
        writeln!(f, "subject: {:?}", self.subject)?;
        writeln!(f, "{scene:?}\nsprites: {}", placings.len())?;
        for placing in placings.iter().take(MAX_LISTED_SPRITES) {
            writeln!(f, "  {placing:?}")?;
        }
        for stage in &self.stages {
            let Stage {
                name,
                variant,
                switch,
                ..
            } = stage;
            writeln!(
                f,
                "--- {name}, of variant {variant:?}, with switch {switch:?}"
            )?;
            for param in stage.used_params() {
                let values = [0, 1, 2].map(|sprite| param.value(sprite));
                writeln!(f, "// {}, for each sprite in turn: {values:?}", param.name)?;
            }
            f.write_str(&stage.source())?;
        }
        Ok(())
    }
}

fn optimizer(comparison: &'static str, stages: Vec<Stage>, scene: Scene, subject: Route) -> Case {
    Case {
        comparison,
        stages,
        scene,
        reference: Route {
            is_optimized: false,
            ..subject
        },
        subject,
        exempt: Exempt::Outlines,
    }
}

fn optimizer_on_sprites(dice: &mut Dice) -> Case {
    let stages = effects::stack(dice, Rules::ANY);
    let scene = Scene::sprites(dice);
    let surface = dice.pick(&[Surface::AtlasSprites, Surface::LooseSprites]);
    optimizer("optimiser, sprites", stages, scene, surface.into())
}

/// The scenes in which the most is optimised: the sprite shrinks, and a filter may skip the colours
/// of clear texels.
fn optimizer_on_cut_outs(dice: &mut Dice) -> Case {
    let rules = Rules {
        must_keep_transparency: true,
        ..Rules::ANY
    };
    let stages = effects::stack(dice, rules);
    let mut scene = Scene::sprites(dice);
    scene.art.edge = Edge::Hard;
    scene.filter = dice.pick(&[Filter::Nearest, Filter::Linear, Filter::Linear]);
    scene.blend = dice.pick(&[Blend::Alpha, Blend::Additive, Blend::Multiply]);
    scene.samples = 1;
    let surface = dice.pick(&[Surface::AtlasSprites, Surface::LooseSprites]);
    optimizer("optimiser, cut-outs", stages, scene, surface.into())
}

fn hidden_pixels(dice: &mut Dice) -> Case {
    let stages = effects::stack(dice, Rules::ANY);
    let mut scene = Scene::sprites(dice);
    scene.blend = Blend::Alpha;
    scene.samples = 1;
    let route = |hidden_pixels| Route {
        hidden_pixels,
        ..Surface::AtlasSprites.into()
    };
    Case {
        comparison: "hidden pixels",
        stages,
        scene,
        reference: route(HiddenPixels::Drawn),
        subject: route(HiddenPixels::Skipped),
        exempt: Exempt::Nothing,
    }
}

fn optimizer_fullscreen(dice: &mut Dice) -> Case {
    let stages = effects::stack(dice, Rules::ANY);
    let scene = Scene::fullscreen(dice);
    let route = Surface::Fullscreen.into();
    optimizer("optimiser, full screen", stages, scene, route)
}

fn atlas_and_loose(dice: &mut Dice) -> Case {
    let stages = effects::stack(dice, Rules::ANY);
    let mut scene = Scene::sprites(dice);
    // Mip levels are where an atlas differs most from its frames.
    scene.filter = dice.pick(&[scene.filter, scene.filter, Filter::Mipmap]);
    let [width, height] = scene.art.size;
    if scene.filter == Filter::Mipmap && width.min(height) < MIN_MIPMAPPED_SIDE {
        scene.filter = Filter::Linear;
    }
    Case {
        comparison: "atlas and loose",
        stages,
        scene,
        reference: Surface::LooseSprites.into(),
        subject: Surface::AtlasSprites.into(),
        exempt: Exempt::Nothing,
    }
}

fn packed_and_loose(dice: &mut Dice) -> Case {
    let mut case = atlas_and_loose(dice);
    // A sampler may round a faint edge's alpha to zero and give its hidden colour, seen here.
    if (case.scene.art.edge, case.scene.blend) == (Edge::Soft, Blend::Opaque) {
        case.scene.blend = Blend::Alpha;
    }
    let [loose, packed] = Packer::pair(dice, &case.scene.art).map(Surface::Packed);
    Case {
        comparison: "packed and loose",
        reference: loose.into(),
        subject: packed.into(),
        ..case
    }
}

/// Between texels, a sprite runs the earlier stages where a pass filters their picture. Beyond the
/// frame, a sprite reads nothing where a pass reads the edge.
fn sprite_and_fullscreen(dice: &mut Dice) -> Case {
    let rules = Rules {
        reads: Reads::WholeTexels,
        ..Rules::ANY
    };
    let stages = effects::stack(dice, rules);
    Case {
        comparison: "sprite and full screen",
        // A derivative reaches one pixel more.
        exempt: Exempt::Margin(MAX_REACH * stages.len() as u32 + 1),
        stages,
        scene: Scene::texel_for_pixel(dice),
        reference: Surface::AtlasSprites.into(),
        subject: Surface::Fullscreen.into(),
    }
}

/// A stage's picture is the next one's frame, so it has no room for padding.
fn stack_and_stages(comparison: &'static str, dice: &mut Dice, surface: Surface) -> Case {
    let rules = Rules {
        min_stages: 2,
        reads: Reads::WholeTexels,
        may_pad: false,
        may_ignore_input: surface == Surface::Fullscreen,
        ..Rules::ANY
    };
    Case {
        comparison,
        stages: effects::stack(dice, rules),
        scene: Scene::texel_for_pixel(dice),
        reference: surface.into(),
        subject: Route {
            is_stage_by_stage: true,
            ..surface.into()
        },
        // A derivative there looks beyond the frame, where a stack still has its earlier stages.
        exempt: Exempt::Margin(1),
    }
}

fn stack_and_stages_on_a_sprite(dice: &mut Dice) -> Case {
    stack_and_stages("stack and stages, sprite", dice, Surface::LooseSprites)
}

fn stack_and_stages_fullscreen(dice: &mut Dice) -> Case {
    stack_and_stages("stack and stages, full screen", dice, Surface::Fullscreen)
}

/// A stack in which each stage is optional with this probability.
fn optional_stack(dice: &mut Dice, min_stages: u32, probability: f32) -> Vec<Stage> {
    let rules = Rules {
        min_stages,
        has_switches: true,
        ..Rules::ANY
    };
    let mut stages = effects::stack(dice, rules);
    for stage in &mut stages {
        let turns = std::array::from_fn(|_| dice.chance(0.6));
        stage.switch = dice.chance(probability).then_some(turns);
    }
    stages
}

/// The stages of all the variants but one, which is plain.
fn mixture(dice: &mut Dice) -> Vec<Stage> {
    let plain = dice.whole(0..=VARIANTS as u32 - 1) as usize;
    let mut stages = Vec::new();
    for variant in (0..VARIANTS).filter(|&variant| variant != plain) {
        let variant = Some(variant);
        let stack = optional_stack(dice, 1, 0.2);
        stages.extend(stack.into_iter().map(|stage| Stage { variant, ..stage }));
    }
    stages
}

fn one_by_one(comparison: &'static str, dice: &mut Dice, stages: Vec<Stage>) -> Case {
    let subject = Route::from(dice.pick(&[Surface::AtlasSprites, Surface::LooseSprites]));
    Case {
        comparison,
        stages,
        scene: Scene::sprites(dice),
        reference: Route {
            is_one_by_one: true,
            ..subject
        },
        subject,
        exempt: Exempt::Outlines,
    }
}

fn mixture_and_one_by_one(dice: &mut Dice) -> Case {
    let stages = mixture(dice);
    one_by_one("mixture and one by one", dice, stages)
}

fn optional_stages_and_one_by_one(dice: &mut Dice) -> Case {
    let stages = optional_stack(dice, 2, 0.8);
    one_by_one("optional stages and one by one", dice, stages)
}

fn optimizer_on_mixtures(dice: &mut Dice) -> Case {
    let stages = mixture(dice);
    let scene = Scene::sprites(dice);
    optimizer(
        "optimiser, mixtures",
        stages,
        scene,
        Surface::AtlasSprites.into(),
    )
}

/// Sprites of a loose, a plain or a packed frame, by the same route twice.
fn any_frame(comparison: &'static str, dice: &mut Dice) -> Case {
    let case = dice.pick(&[atlas_and_loose, packed_and_loose])(dice);
    Case {
        comparison,
        reference: case.subject,
        exempt: Exempt::Outlines,
        ..case
    }
}

fn extended_and_basic(dice: &mut Dice) -> Case {
    let mut case = any_frame("extended and basic", dice);
    if dice.chance(0.3) {
        case.stages = mixture(dice);
    }
    case.subject.other_atlases = dice.whole(0..=9);
    case.subject.is_transformed = case.subject.other_atlases == 0 || dice.chance(0.5);
    case
}

fn companion_and_atlas(dice: &mut Dice) -> Case {
    let mut case = any_frame("companion and atlas", dice);
    // A stage's rest and its fields are of the atlas, and a stack is cut by how it reads that.
    case.stages.truncate(1);
    case.stages[0].rests = false;
    case.stages[0]
        .steps
        .retain(|step| !step.declarations.contains("// @"));
    case.subject.other_atlases = dice.pick(&[0, 2, 7]);
    case.subject.is_companion = true;
    case
}

fn sliced_and_loose(dice: &mut Dice) -> Case {
    let mut case = any_frame("sliced and loose", dice);
    // The mip levels of tiles are those of their frame, and not those of the whole picture.
    if case.scene.filter == Filter::Mipmap {
        case.scene.filter = Filter::Linear;
    }
    if (case.scene.art.edge, case.scene.blend) == (Edge::Soft, Blend::Opaque) {
        case.scene.blend = Blend::Alpha;
    }
    [case.reference, case.subject] = Slicer::pair(dice, &case.scene.art).map(|slicer| Route {
        is_transformed: true,
        ..Surface::Sliced(slicer).into()
    });
    case
}

/// Both routes give a moving sprite the same grid, so they round alike.
fn moving_vertices(dice: &mut Dice) -> Case {
    let comparisons = [
        optimizer_on_sprites,
        mixture_and_one_by_one,
        optional_stages_and_one_by_one,
        extended_and_basic,
    ];
    let mut case = dice.pick(&comparisons)(dice);
    for stage in &mut case.stages {
        stage.grid = dice.pick(&[None, Some(""), Some("1x4"), Some("5x2")]);
    }
    Case {
        comparison: "moving vertices",
        ..case
    }
}
