//! A prepared list: its sprites on the GPU, draw by draw, and what each draw binds.

use super::groups::Groups;
use super::order::{Order, Run};
use super::slots::Slots;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::binding::SpriteDraw;
use crate::sprite::delivery::Delivery;
use crate::upload::Staging;
use crate::view::View;

const WORD: usize = size_of::<u32>();

pub struct Upload {
    context: Context,
    slots: Slots,
    staging: Staging,
    delivery: Delivery,
    sprites: Option<wgpu::Buffer>,

    /// What goes up: the instances run by run, and then the uniforms group by group.
    words: Vec<u32>,
    /// For each run, the word after its last instance.
    ends: Vec<usize>,
    /// The buffers that the uniforms go to, with their bytes.
    uniform_buffers: Vec<(wgpu::Buffer, usize)>,

    /// The runs that can be drawn, each with its first byte.
    runs: Vec<(Run, u64)>,
    /// For each group, a draw for each view. A group that cannot be drawn has none.
    draws: Vec<Option<SpriteDraw>>,
    view_count: usize,
}

impl Upload {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            slots: Slots::default(),
            staging: Staging::new(context.shared.pool.clone()),
            delivery: Delivery::new(context),
            sprites: None,
            words: Vec::new(),
            ends: Vec::new(),
            uniform_buffers: Vec::new(),
            runs: Vec::new(),
            draws: Vec::new(),
            view_count: 0,
        }
    }

    pub fn draw_count(&self) -> usize {
        self.runs.len()
    }

    /// Records `instances`, which are in the order in which they were pushed. A group that cannot
    /// be bound is left out, and the first such error returned.
    pub fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &mut [u32],
        groups: &Groups,
        order: &Order,
        views: &[View],
    ) -> Result<(), Error> {
        self.runs.clear();
        self.delivery.start_over();
        self.words.resize(instances.len(), 0);
        let bound = self.bind(encoder, instances, groups, views);
        self.sort(instances, groups, order);
        if instances.is_empty() {
            return bound;
        }
        self.stage(size_of_val(instances))?;
        self.delivery.send(encoder, &mut self.staging, true);

        let mut start = 0;
        for (&run, &end) in order.runs.iter().zip(&self.ends) {
            if self.draws[run.group * self.view_count].is_some() {
                self.runs.push((run, (start * WORD) as u64));
            }
            start = end;
        }
        bound
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>, view: usize) {
        let Some(sprites) = &self.sprites else {
            return;
        };
        if !self.delivery.ensure_arrival() {
            return;
        }
        self.slots.ensure_arrival();
        for &(run, start) in &self.runs {
            if let Some(draw) = &self.draws[run.group * self.view_count + view] {
                draw.record(pass, sprites.slice(start..), run.sprites);
            }
        }
    }

    fn sort(&mut self, mut instances: &[u32], groups: &Groups, order: &Order) {
        let stride = |run: &Run| groups.all()[run.group].stride;
        // Each end starts at the beginning of its run, and moves on as that is filled.
        self.ends.clear();
        let mut start = 0;
        for run in &order.runs {
            self.ends.push(start);
            start += run.sprites as usize * stride(run);
        }
        for &run in &order.run_of {
            let (instance, rest) = instances.split_at(stride(&order.runs[run as usize]));
            let end = &mut self.ends[run as usize];
            self.words[*end..][..instance.len()].copy_from_slice(instance);
            *end += instance.len();
            instances = rest;
        }
    }

    fn bind(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &mut [u32],
        groups: &Groups,
        views: &[View],
    ) -> Result<(), Error> {
        self.slots.begin_frame();
        self.uniform_buffers.clear();
        self.draws.clear();
        self.view_count = views.len();
        let mut result = Ok(());
        for index in 0..groups.all().len() {
            match self
                .slots
                .bind(&self.context, encoder, (groups, index), instances, views)
            {
                Ok(slot) => {
                    let bytes = slot.bindings.bytes();
                    self.words.extend_from_slice(bytemuck::cast_slice(bytes));
                    self.uniform_buffers
                        .push((slot.buffer.clone(), bytes.len()));
                    let draws = (0..views.len()).map(|view| slot.bindings.draw(view).cloned());
                    self.draws.extend(draws);
                }
                Err(error) => {
                    self.draws.extend(views.iter().map(|_| None));
                    result = result.and(Err(error));
                }
            }
        }
        result
    }

    fn stage(&mut self, sprite_bytes: usize) -> Result<(), Error> {
        let device = &self.context.shared.device;
        let sprites = match &self.sprites {
            Some(buffer) if buffer.size() >= sprite_bytes as u64 => buffer,
            _ => {
                let size = (sprite_bytes + sprite_bytes / 2).min(device.max_vertex_bytes());
                let buffer = device.buffer(size, wgpu::BufferUsages::VERTEX)?;
                self.sprites.insert(buffer)
            }
        };
        self.staging.begin(self.words.len() * WORD);
        self.staging.push(&self.words)?;
        self.staging.route(sprite_bytes, sprites, 0);
        for (buffer, bytes) in &self.uniform_buffers {
            self.staging.route(*bytes, buffer, 0);
        }
        Ok(())
    }
}
