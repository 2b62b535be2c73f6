//! Plans what is drawn to scratch space before sprites are.
//!
//! A sprite's pass keeps all the steps of its stack, as the padding needs them. Where a step reads
//! its picture from scratch space, a shorter pass, of the steps before it, draws that picture.

use super::pass::{Output, Pass, Read, Step, Surface, bind};
use super::stage::Stage;
use crate::compiler::front::{BoundTo, BuiltInput, Field, Interface, ParamId, Unit};
use crate::compiler::source::limits;
use crate::{Dependence, Dimension, FieldKind, Filter, Input, ScratchInputs, Source, Wrap};

/// A [`crate::ScratchResult`] before it is linked.
pub struct Planned<'a> {
    pub work: Work<'a>,
    pub sheet: u32,
}

pub enum Work<'a> {
    Draw(Pass<'a>),
    /// A field of a unit, and the index of the result that it is of.
    Field(&'a Unit, &'a Field, u32),
}

/// The results that an effect's sprites may need, in an order in which they can be made.
#[derive(Default)]
pub struct Scratch<'a> {
    pub results: Vec<Planned<'a>>,
}

impl<'a> Scratch<'a> {
    /// The pass that draws `steps`, or why there is none. Adds the results that it reads.
    pub fn pass(&mut self, steps: &[Step<'a>], output: Output) -> Result<Pass<'a>, String> {
        let mut pass = Pass::new(Surface::Sprite, Source::Texture(0), steps);
        pass.output = output;
        for (index, step) in steps.iter().enumerate().skip(pass.first_shown()) {
            let mut before = &steps[..index];
            if step.reads_scratch && step.stage.cost.sites > 0 {
                let result = self.drawn(before, Output::Picture)?;
                self.add_read(&mut pass, index, None, result);
            }
            if step.sees_frame_through(before) {
                before = &[];
            }
            let unit = step.stage.unit;
            for (number, field) in unit.fields.iter().enumerate() {
                let of = match field.filter {
                    Some(filter) => {
                        let last =
                            Step::on_scratch(&step.stage.filters[filter], !before.is_empty());
                        self.drawn(&[before, &[last]].concat(), Output::Filter)?
                    }
                    None => self.drawn(before, Output::Picture)?,
                };
                let result = self.field(unit, field, of);
                self.add_read(&mut pass, index, Some(number), result);
            }
        }
        if output == Output::Final {
            pass.bind_movers();
        }
        if pass.inputs.len() > limits::TEXTURES {
            let limit = limits::TEXTURES;
            return Err(format!("the stack reads more than {limit} textures"));
        }
        Ok(pass)
    }

    /// The most addresses that a sprite needs, if `passes` draw it.
    pub fn addresses(&self, passes: &[Pass<'_>]) -> u32 {
        let drawn = self.results.iter().filter_map(|result| match &result.work {
            Work::Draw(pass) => Some(pass),
            Work::Field(..) => None,
        });
        drawn.chain(passes).map(Pass::addresses).max().unwrap_or(0)
    }

    fn add_read(&self, pass: &mut Pass<'a>, step: usize, field: Option<usize>, result: u32) {
        let Planned { work, sheet } = &self.results[result as usize];
        let is_distance = matches!(work, Work::Field(_, it, _) if it.kind == FieldKind::Distance);
        let sheet = Input {
            binding: 0,
            source: Source::Sheet(*sheet),
            dimension: Dimension::D2Array,
            // A distance is as crisp as the art, so the runtime gives it the atlas's filter.
            filter: (!is_distance).then_some(Filter::Linear),
            wrap: Some(Wrap::Clamp),
        };
        bind(&mut pass.inputs, sheet);
        pass.reads.push(Read {
            step,
            field,
            result,
            sheet,
            address: pass.addresses(),
        });
    }

    /// The result of some steps. With none, it is a copy of the frame, which all variants share.
    fn drawn(&mut self, steps: &[Step<'a>], output: Output) -> Result<u32, String> {
        let last = |steps: &[Step<'a>]| steps.last().map(|step| step.stage as *const Stage<'_>);
        let is_same =
            |work: &Work<'a>| matches!(work, Work::Draw(it) if last(&it.steps) == last(steps));
        if let Some(index) = self.find(is_same) {
            return Ok(index);
        }
        let pass = self.pass(steps, output)?;
        let read: Vec<u32> = pass.reads.iter().map(|read| read.result).collect();
        Ok(self.add(Work::Draw(pass), &read))
    }

    fn field(&mut self, unit: &'a Unit, field: &'a Field, of: u32) -> u32 {
        let is_same =
            |work: &Work<'a>| matches!(work, Work::Field(_, it, _) if std::ptr::eq(*it, field));
        self.find(is_same)
            .unwrap_or_else(|| self.add(Work::Field(unit, field, of), &[of]))
    }

    fn find(&self, test: impl Fn(&Work<'a>) -> bool) -> Option<u32> {
        let index = self.results.iter().position(|result| test(&result.work))?;
        Some(index as u32)
    }

    /// WebGL2 cannot draw to a texture that it reads, so a result goes on the sheet after those.
    fn add(&mut self, work: Work<'a>, read: &[u32]) -> u32 {
        let after = |&index: &u32| self.results[index as usize].sheet + 1;
        let sheet = read.iter().map(after).max().unwrap_or(0);
        self.results.push(Planned { work, sheet });
        self.results.len() as u32 - 1
    }
}

/// What the picture of a pass depends on.
pub fn dependence(pass: &Pass<'_>, interface: &Interface) -> Dependence {
    let mut params = Vec::new();
    let mut inputs = ScratchInputs::empty();
    for step in &pass.steps {
        let unit = step.stage.unit;
        params.extend(unit.switch);
        let units = std::iter::once(unit).chain(&unit.filters);
        for uniform in units.flat_map(|unit| unit.uniforms.values()) {
            match *uniform {
                BoundTo::Input(input) => inputs |= varies_with(input),
                BoundTo::Param(ParamId::Live(index)) => params.push(index),
                BoundTo::Param(ParamId::Baked(_)) => {}
            }
        }
    }
    let params = params.into_iter().map(|index| &interface.params[index]);
    let mut words: Vec<u32> = params
        .flat_map(|param| interface.words_on_sprite(param))
        .collect();
    words.sort_unstable();
    words.dedup();
    Dependence {
        words: words.into(),
        inputs,
    }
}

fn varies_with(input: BuiltInput) -> ScratchInputs {
    use BuiltInput::*;
    match input {
        FragCoord | Uv | Resolution | Bounds | Aspect | SampleRate | White | ChannelResolution
        | ChannelTime | OnSprite => ScratchInputs::empty(),
        Time => ScratchInputs::FRAME | ScratchInputs::START,
        TimeDelta | FrameRate | Frame | Mouse | MouseUv | Date | CalendarDate | Viewport | View => {
            ScratchInputs::FRAME
        }
        Seed => ScratchInputs::SEED,
        Flipped => ScratchInputs::FLIPS,
        // The camera says which way is up.
        WorldPosition | ScreenPosition | ScreenUv | Pivot | Model => {
            ScratchInputs::PLACE | ScratchInputs::FRAME
        }
    }
}
