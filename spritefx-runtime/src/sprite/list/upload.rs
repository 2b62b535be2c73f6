//! A prepared list: its sprites on the GPU, draw by draw, and what each draw binds.

use super::groups::Groups;
use super::order::{Entry, Order, Run};
use super::slots::Slots;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::binding::SpriteDraw;
use crate::sprite::delivery::Delivery;
use crate::sprite::supplement::{Extras, set_atlas};
use crate::upload::Staging;
use crate::view::View;

const WORD: usize = size_of::<u32>();
const EXTRA_WORDS: usize = size_of::<Extras>() / WORD;

/// A list's sprites, in the order in which they were pushed.
#[derive(Default)]
pub struct Pushed {
    pub entries: Vec<Entry>,
    /// The entries' instances, one after another.
    pub instances: Vec<u32>,
    /// Those of the entries that have extras, each with its index.
    pub extras: Vec<(usize, Extras)>,
}

/// Where a run is in the buffer of sprites, in words.
#[derive(Clone, Copy)]
struct Placed {
    run: Run,
    instances: usize,
    extras: Option<usize>,
    /// Its sprites that have been written so far.
    filled: usize,
}

pub struct Upload {
    context: Context,
    slots: Slots,
    staging: Staging,
    delivery: Delivery,
    sprites: Option<wgpu::Buffer>,

    /// What goes up: the instances and extras run by run, and then the uniforms group by group.
    words: Vec<u32>,
    /// The buffers that the uniforms go to, with their bytes.
    uniform_buffers: Vec<(wgpu::Buffer, usize)>,

    /// The runs that can be drawn.
    runs: Vec<Placed>,
    /// For each page, a draw for each view. A group that cannot be drawn has none.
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
            uniform_buffers: Vec::new(),
            runs: Vec::new(),
            draws: Vec::new(),
            view_count: 0,
        }
    }

    pub fn draw_count(&self) -> usize {
        self.runs.len()
    }

    /// Records the sprites. A group that cannot be bound is left out, and the first such error
    /// returned.
    pub fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pushed: &mut Pushed,
        groups: &Groups,
        order: &Order,
        views: &[View],
    ) -> Result<(), Error> {
        self.delivery.start_over();
        self.lay_out(groups, order);
        let sprite_bytes = self.words.len() * WORD;
        let bound = self.bind(encoder, &mut pushed.instances, groups, views);
        self.sort(pushed, groups, order);
        if sprite_bytes == 0 {
            return bound;
        }
        self.stage(sprite_bytes)
            .inspect_err(|_| self.runs.clear())?;
        self.delivery.send(encoder, &mut self.staging, true);
        self.runs
            .retain(|placed| self.draws[placed.run.page * self.view_count].is_some());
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
        let from = |word: usize| sprites.slice((word * WORD) as u64..);
        for placed in &self.runs {
            if let Some(draw) = &self.draws[placed.run.page * self.view_count + view] {
                let extras = placed.extras.map(from);
                draw.record(pass, from(placed.instances), extras, placed.run.sprites);
            }
        }
    }

    /// Makes room for each run.
    fn lay_out(&mut self, groups: &Groups, order: &Order) {
        self.runs.clear();
        let mut end = 0;
        for &run in &order.runs {
            let group = groups.of_page(run.page);
            let mut take = |words: usize| {
                let start = end;
                end += run.sprites as usize * words;
                start
            };
            self.runs.push(Placed {
                run,
                instances: take(group.stride),
                extras: group.needs.extras.then(|| take(EXTRA_WORDS)),
                filled: 0,
            });
        }
        self.words.resize(end, 0);
    }

    /// Copies each sprite to its run.
    fn sort(&mut self, pushed: &Pushed, groups: &Groups, order: &Order) {
        let mut instances = &pushed.instances[..];
        let mut extras = pushed.extras.iter().peekable();
        for (index, (entry, &run)) in pushed.entries.iter().zip(&order.run_of).enumerate() {
            let member = groups.member(entry.member);
            let (instance, rest) = instances.split_at(groups.all()[member.group].stride);
            let placed = &mut self.runs[run as usize];
            let start = placed.instances + placed.filled * instance.len();
            let copy = &mut self.words[start..][..instance.len()];
            copy.copy_from_slice(instance);
            set_atlas(copy, member.atlas);
            if let Some((_, own)) = extras.next_if(|(owner, _)| *owner == index)
                && let Some(start) = placed.extras
            {
                self.words[start + placed.filled * EXTRA_WORDS..][..EXTRA_WORDS]
                    .copy_from_slice(own);
            }
            placed.filled += 1;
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
        for (index, group) in groups.all().iter().enumerate() {
            match self
                .slots
                .bind(&self.context, encoder, (groups, index), instances, views)
            {
                Ok(slot) => {
                    let bytes = slot.bindings.bytes();
                    self.words.extend_from_slice(bytemuck::cast_slice(bytes));
                    self.uniform_buffers
                        .push((slot.buffer.clone(), bytes.len()));
                    for page in 0..group.pages.len() {
                        let draw = |view| Some(slot.bindings.draw(view)?.pages[page].clone());
                        self.draws.extend((0..views.len()).map(draw));
                    }
                }
                Err(error) => {
                    self.draws.resize(group.pages.end * views.len(), None);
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
