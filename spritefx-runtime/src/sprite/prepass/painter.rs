//! Carries out a round's work: draws and kernels, in the order of the effect's results.

use super::drawing::Drawing;
use super::results::Results;
use crate::context::Context;
use crate::error::Error;
use crate::scratch::{self, Edges, FIELD_FORMAT, Kernels};
use crate::sprite::delivery::Delivery;
use crate::sprite::inputs::Inputs;
use crate::target::{Blend, ColorSpace, Target};
use crate::upload::{Staging, Step, begin_pass, record};
use crate::view::MAIN_VIEW;
use spritefx_core::{Description, ScratchWork, Source};
use std::ops::Range;

enum Task {
    /// Draws some of the sprites of a result's drawing to a layer.
    Draw(usize, Range<usize>, wgpu::TextureView),
    /// Records some of the steps.
    Kernels(Range<usize>),
}

pub struct Painter {
    /// Its target is a sheet.
    context: Context,
    /// For each result that a shader has had to draw.
    drawings: Vec<Option<Drawing>>,
    /// The sprites of one drawing, by layer.
    order: Vec<usize>,
    kernels: Kernels,
    staging: Staging,
    delivery: Delivery,
    steps: Vec<Step>,
    tasks: Vec<Task>,
}

/// A sheet, as something to draw to.
pub fn scratch_target() -> Target {
    Target {
        color_space: ColorSpace::Gamma,
        ..FIELD_FORMAT.into()
    }
}

impl Painter {
    pub fn new(context: &Context, effect: &Description) -> Self {
        Self {
            context: context.with_target(scratch_target()),
            drawings: effect.scratch.iter().map(|_| None).collect(),
            order: Vec::new(),
            kernels: Kernels::default(),
            staging: Staging::new(context.shared.pool.clone()),
            delivery: Delivery::new(context),
            steps: Vec::new(),
            tasks: Vec::new(),
        }
    }

    /// Whether the last round had no work.
    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Records the uploads for a round, which [`Self::paint`] then draws. `inputs` are those of
    /// the sprites themselves.
    pub fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        results: &Results,
        inputs: &Inputs<'_>,
        shared: &[u32],
    ) -> Result<(), Error> {
        let effect = inputs.setup.material.effect();
        let sheets = results.space.sheets();
        let sheet = |result: usize| sheets[effect.scratch[result].sheet as usize].texture();
        self.tasks.clear();
        self.steps.clear();
        self.kernels.begin();
        self.staging.begin(0);
        for (index, (result, work)) in effect.scratch.iter().zip(&results.work).enumerate() {
            match &result.work {
                ScratchWork::Draw(shader, _) if !work.layers.is_empty() => {
                    self.order.clear();
                    self.order.extend(0..work.layers.len());
                    self.order.sort_unstable_by_key(|&it| work.layers[it]);
                    let inputs = Inputs {
                        shader,
                        blend: Blend::Replace,
                        snaps: false,
                        sheets,
                        views: &inputs.views[MAIN_VIEW..=MAIN_VIEW],
                        ..*inputs
                    };
                    let create = || Drawing::new(&self.context, effect);
                    let drawing = self.drawings[index].get_or_insert_with(create);
                    let order = self.order.iter().copied();
                    drawing.send(encoder, &work.sprites, order, &inputs, shared)?;
                    let mut start = 0;
                    for run in self
                        .order
                        .chunk_by(|&a, &b| work.layers[a] == work.layers[b])
                    {
                        let layer = sheet(index).layer(work.layers[run[0]]).clone();
                        let range = start..start + run.len();
                        start = range.end;
                        self.tasks.push(Task::Draw(index, range, layer));
                    }
                }
                ScratchWork::Field(field)
                    if let Source::Scratch(of) = field.of
                        && !work.jobs.is_empty() =>
                {
                    let work = scratch::Work {
                        kind: field.kind,
                        edges: Edges::Clear,
                        source: sheet(of as usize),
                        target: sheet(index),
                        jobs: &work.jobs,
                    };
                    let start = self.steps.len();
                    self.kernels
                        .plan(&self.context, work, &mut self.staging, &mut self.steps)?;
                    self.tasks.push(Task::Kernels(start..self.steps.len()));
                }
                _ => {}
            }
        }
        self.delivery.start_over();
        self.delivery.send(encoder, &mut self.staging, true);
        Ok(())
    }

    /// Records the last round's draws. If its encoder was dropped, they can be recorded again.
    pub fn paint(&self, encoder: &mut wgpu::CommandEncoder) {
        if !self.delivery.ensure_arrival() {
            return;
        }
        for task in &self.tasks {
            match task {
                Task::Draw(result, range, layer) => {
                    if let Some(drawing) = &self.drawings[*result] {
                        let mut pass = begin_pass(encoder, layer, wgpu::LoadOp::Load);
                        drawing.draw(&mut pass, MAIN_VIEW, range.clone());
                    }
                }
                Task::Kernels(range) => record(&self.steps[range.clone()], encoder),
            }
        }
    }
}
