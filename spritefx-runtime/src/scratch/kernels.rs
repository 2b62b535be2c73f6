//! Turns many jobs into a few instanced draws.

use super::layout::FieldKind;
use super::operations::{Job, Operation, Place, Recipe};
use super::shelves::Shelves;
use super::texture::{ScratchTexture, bind};
use crate::context::Context;
use crate::error::Error;
use crate::pipeline::kernel::{Edges, FIELD_FORMAT, Inputs, Instance, KernelKey, VERTICES};
use crate::upload::{DrawStep, Staging, Step};
use std::ops::Range;

/// The temporaries grow to this side for many jobs, and past it only for one large job.
const USUAL_SIDE: u32 = 1024;

/// Fields of one kind, from rectangles of one texture to rectangles of another.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub kind: FieldKind,
    pub edges: Edges,
    /// No draw both reads it and writes `target`, so they may be one texture.
    pub source: &'a ScratchTexture,
    pub target: &'a ScratchTexture,
    pub jobs: &'a [Job],
}

/// The memory in which fields are worked out. Nothing in it lasts from one [`Work`] to the next.
#[derive(Default)]
pub struct Kernels {
    temporaries: Option<Temporaries>,
    shelves: Shelves,
    operations: Vec<Operation>,
    instances: Option<wgpu::Buffer>,
    /// The bytes of `instances` that this upload has used.
    used: u64,
}

struct Temporaries {
    textures: [ScratchTexture; 2],
    both: wgpu::BindGroup,
}

impl Kernels {
    /// Starts an upload. The steps of the last one must have been recorded, or dropped.
    pub fn begin(&mut self) {
        self.used = 0;
    }

    /// The size of the temporaries.
    #[cfg(all(test, feature = "headless"))]
    pub fn bytes(&self) -> u64 {
        let textures = self.temporaries.iter().flat_map(|both| &both.textures);
        textures.map(ScratchTexture::bytes).sum()
    }

    /// Appends the draws for `work` to `steps`, which must run after the copies of `staging`.
    /// All that `staging` holds so far must have been routed.
    pub fn plan(
        &mut self,
        context: &Context,
        work: Work<'_>,
        staging: &mut Staging,
        steps: &mut Vec<Step>,
    ) -> Result<(), Error> {
        if work.jobs.is_empty() {
            return Ok(());
        }
        let recipe = |job: &Job| Recipe::new(work.kind, work.edges, *job);
        let mut recipes = work.jobs.iter().map(recipe).peekable();
        let size = self.make_room(context, recipes.clone())?;
        // Each round takes the jobs that fit in the temporaries together, which is at least one.
        while recipes.peek().is_some() {
            self.shelves.clear();
            self.operations.clear();
            while let Some(recipe) = recipes.peek()
                && let Some(room) = self.shelves.allocate(recipe.room(), size, 1)
            {
                recipe.add(room, &mut self.operations);
                recipes.next();
            }
            self.operations.sort_unstable_by_key(|(key, _)| *key);
            self.plan_round(context, work, staging, steps)?;
        }
        Ok(())
    }

    /// Grows the temporaries if they are too small. Returns their size.
    fn make_room(
        &mut self,
        context: &Context,
        recipes: impl Iterator<Item = Recipe>,
    ) -> Result<[u32; 2], Error> {
        let current = self.temporaries.as_ref();
        let current = current.map_or([0; 2], |both| both.textures[0].size());
        let mut size = current;
        let mut area_before_last = 0;
        let mut last_area = 0;
        for [width, height] in recipes.map(|recipe| recipe.room()) {
            size = [size[0].max(width), size[1].max(height)];
            area_before_last += last_area;
            last_area = u64::from(width) * u64::from(height);
        }
        // Shelves may be half empty. A single job asks only for its own room.
        let limit = USUAL_SIDE.min(context.shared.device.limits.max_texture_dimension_2d);
        let side = (2 * area_before_last).isqrt().min(limit.into()) as u32;
        let size = size.map(|needed| match needed.max(side) {
            small if small <= limit => small.next_power_of_two().min(limit),
            large => large,
        });
        if size != current {
            let create = || ScratchTexture::new(context, FIELD_FORMAT, size, 1);
            let textures = [create()?, create()?];
            let views = [textures[1].view(), textures[0].view()];
            let both = bind(context, Inputs::Pair, &views);
            self.temporaries = Some(Temporaries { textures, both });
        }
        Ok(size)
    }

    /// Room for the instances of a round. Earlier steps keep a buffer that has been outgrown.
    fn reserve(&mut self, context: &Context) -> Result<(wgpu::Buffer, Range<u64>), Error> {
        let device = &context.shared.device;
        let bytes = (self.operations.len() * size_of::<Instance>()) as u64;
        let buffer = match &self.instances {
            Some(buffer) if self.used + bytes <= buffer.size() => buffer,
            _ => {
                let size = ((self.used + bytes) as usize).next_power_of_two();
                let size = size.min(device.max_vertex_bytes()).max(bytes as usize);
                self.used = 0;
                let buffer = device.buffer(size, wgpu::BufferUsages::VERTEX)?;
                self.instances.insert(buffer)
            }
        };
        self.used += bytes;
        Ok((buffer.clone(), self.used - bytes..self.used))
    }

    fn plan_round(
        &mut self,
        context: &Context,
        work: Work<'_>,
        staging: &mut Staging,
        steps: &mut Vec<Step>,
    ) -> Result<(), Error> {
        let (buffer, room) = self.reserve(context)?;
        let Some(temporaries) = &self.temporaries else {
            return Ok(());
        };
        let texture = |place: Place| match place {
            Place::Source => (work.source, 0),
            Place::Temporary(index) => (&temporaries.textures[index], 0),
            Place::BothTemporaries => (&temporaries.textures[1], 0),
            Place::Target(layer) => (work.target, layer),
        };
        let mut start = room.start;
        for draw in self.operations.chunk_by(|first, next| first.0 == next.0) {
            let key = draw[0].0;
            let (target, layer) = texture(key.writes);
            let target_size = target.size().map(|side| side as f32);
            for &(_, instance) in draw {
                staging.push(bytemuck::cast_slice(&[Instance {
                    target_size,
                    ..instance
                }]))?;
            }
            let (inputs, bind_group) = match key.reads {
                Place::BothTemporaries => (Inputs::Pair, &temporaries.both),
                place => texture(place).0.binding(),
            };
            let pipeline = context.shared.pipelines.kernels.get(KernelKey {
                kernel: key.kernel,
                edges: work.edges,
                inputs,
                reads_picture: key.reads == Place::Source,
            })?;
            let end = start + (draw.len() * size_of::<Instance>()) as u64;
            steps.push(Step::Draw(DrawStep {
                target: target.layer(layer).clone(),
                load: wgpu::LoadOp::Load,
                pipeline,
                bind_group: bind_group.clone(),
                vertex_buffer: buffer.clone(),
                bytes: start..end,
                vertices: VERTICES,
                instances: draw.len() as u32,
            }));
            start = end;
        }
        staging.route(
            (room.end - room.start) as usize,
            &buffer,
            room.start as usize,
        );
        Ok(())
    }
}
