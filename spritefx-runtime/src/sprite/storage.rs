//! Sprites on the GPU: replaced whole, or changed one by one.
//!
//! Each upload starts with a header of uniforms, whose meaning is the caller's. A small batch keeps
//! it in the same buffer as its sprites, so that a `prepare` is one copy.

use super::artwork::Atlases;
use super::binding::{PagedDraw, SpriteDraw};
use super::changes::{Changes, can_scatter};
use super::delivery::Delivery;
use super::roster::Roster;
use super::samples::Samples;
use super::supplement::{Extras, Needs, Supplement, Supplements, set_atlas};
use crate::context::Context;
use crate::device::Device;
use crate::error::Error;
use crate::material::Events;
use crate::texture::TextureId;
use crate::upload::Staging;
use spritefx_core::Description;
use spritefx_core::abi::extended;
use std::ops::Range;
use wgpu::BufferUsages;

/// Sprites are packed this many at a time, in the processor's nearest cache, and then copied out
/// in whole lines, as uncached staging memory needs.
const BLOCK: usize = 256;
/// The largest buffer that holds both the header and the sprites. Beside more sprites a second
/// copy costs little, and Direct3D 11 under WebGL2 has no larger uniform buffer.
const MAX_JOINT_BYTES: usize = 64 << 10;

struct Buffers {
    header: wgpu::Buffer,
    /// The longest header that fits.
    header_room: usize,
    sprites: wgpu::Buffer,
    /// The byte of `sprites` at which they start.
    start: usize,
    capacity: usize,
    /// It is made when a sprite first has extras, with the same capacity.
    extras: Option<wgpu::Buffer>,
}

impl Buffers {
    fn extras(&mut self, device: &Device) -> Result<&wgpu::Buffer, Error> {
        let bytes = self.capacity * size_of::<Extras>();
        let buffer = match self.extras.take() {
            Some(buffer) => buffer,
            None => device.buffer(bytes, vertex_usage(device, self.capacity, bytes))?,
        };
        Ok(self.extras.insert(buffer))
    }
}

fn vertex_usage(device: &Device, sprites: usize, bytes: usize) -> BufferUsages {
    let mut usage = BufferUsages::VERTEX;
    usage.set(BufferUsages::STORAGE, can_scatter(device, sprites, bytes));
    usage
}

pub struct Storage {
    context: Context,
    header_bytes: usize,
    /// The words of one instance.
    words: usize,
    buffers: Option<Buffers>,
    len: usize,
    /// The atlases that the sprites' indices count.
    atlas_ids: Vec<TextureId>,
    supplements: Supplements,
    /// What `supplements` becomes if the sprites that are being staged are accepted.
    next_supplements: Supplements,
    samples: Samples,
    next_samples: Samples,

    staging: Staging,
    /// Whether the staged upload changes any sprite.
    is_edit: bool,
    delivery: Delivery,
    block: Roster,
    changes: Changes,
    extra_changes: Changes,
    /// The index of each changed sprite, and of its atlas.
    atlas_changes: Vec<(usize, u32)>,

    events: SpriteEvents,
    /// What `events` becomes if the sprites that are being staged are accepted.
    next_events: SpriteEvents,
}

#[derive(Default)]
struct SpriteEvents {
    watched: Events,
    /// The words of the buffer that hold an event which is true, until the next upload.
    fired: Vec<usize>,
}

impl SpriteEvents {
    fn filter(&mut self, index: usize, instance: &mut [u32]) {
        let first = index * instance.len();
        let fire = |word| self.fired.push(first + word);
        self.watched.filter(index, instance, fire);
    }
}

impl Storage {
    /// For instances of this many words. It watches no events.
    pub fn new(context: &Context, words: usize, header_bytes: usize) -> Self {
        Self {
            context: context.clone(),
            header_bytes,
            words,
            buffers: None,
            len: 0,
            atlas_ids: Vec::new(),
            supplements: Supplements::default(),
            next_supplements: Supplements::default(),
            samples: Samples::default(),
            next_samples: Samples::default(),
            staging: Staging::new(context.shared.pool.clone()),
            is_edit: false,
            delivery: Delivery::new(context),
            block: Roster::new(words),
            changes: Changes::new(words),
            extra_changes: Changes::new(extended::WORDS as usize),
            atlas_changes: Vec::new(),
            events: SpriteEvents::default(),
            next_events: SpriteEvents::default(),
        }
    }

    /// Follows a version of the effect, which has the same layout but may have other events.
    pub fn watch_events(&mut self, effect: &Description) {
        self.events.watched.replace(Events::in_instance(effect));
    }

    /// Sets the length of the header, from the next upload.
    pub fn set_header_bytes(&mut self, bytes: usize) {
        self.header_bytes = bytes;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// From the last time that all the sprites were replaced.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    pub fn needs(&self) -> Needs {
        self.supplements.needs
    }

    /// The buffer that starts with the header, once there have been sprites.
    pub fn header_buffer(&self) -> Option<&wgpu::Buffer> {
        self.buffers.as_ref().map(|buffers| &buffers.header)
    }

    /// The parts of a range that each take a draw call, with their pages.
    pub fn runs(
        &self,
        range: Range<usize>,
        draw: PagedDraw<'_>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let range = range.start..range.end.min(self.len);
        self.supplements
            .runs(range, draw.pages.len(), draw.atlases_per_page)
    }

    /// Draws those of the sprites that are in `range`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, range: Range<usize>, draw: PagedDraw<'_>) {
        let Some(buffers) = self
            .buffers
            .as_ref()
            .filter(|_| self.delivery.ensure_arrival())
        else {
            return;
        };
        let extras = buffers.extras.as_ref().filter(|_| self.needs().extras);
        for (page, run) in self.runs(range, draw) {
            let offset = buffers.start + self.bytes(run.start);
            let sprites = buffers.sprites.slice(offset as u64..);
            let extras = extras.map(|it| it.slice((run.start * size_of::<Extras>()) as u64..));
            draw.pages[page].record(pass, sprites, extras, run.len() as u32);
        }
    }

    /// Draws parts of a batch with one page, in which each instance's index is its sprite's.
    pub fn draw_parts(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        parts: impl Iterator<Item = Range<usize>>,
        draw: &SpriteDraw,
    ) {
        let Some(buffers) = &self.buffers else {
            return;
        };
        let extras = buffers.extras.as_ref().filter(|_| self.needs().extras);
        let sprites = buffers.sprites.slice(buffers.start as u64..);
        draw.set(pass, sprites, extras.map(|extras| extras.slice(..)));
        for part in parts {
            draw.draw(pass, part.start as u32..part.end as u32);
        }
    }

    /// Stages sprites of `atlases` to replace all the others. `write` packs an item, and gives the
    /// rest of its sprite. `words` is the size of an instance, as a constant where it can be.
    ///
    /// An error changes nothing. Otherwise [`Self::send`] must follow.
    #[inline(always)]
    pub fn replace<T>(
        &mut self,
        atlases: &Atlases,
        mut items: impl Iterator<Item = T>,
        words: usize,
        mut write: impl FnMut(&mut [u32], T) -> Supplement,
    ) -> Result<(), Error> {
        let limit = self.max_sprites();
        self.begin_replace(items.size_hint())?;
        let mut len = 0_usize;
        loop {
            if len.saturating_add(items.size_hint().0) > limit {
                return Err(Error::TooManySprites { limit });
            }
            if !len.is_multiple_of(BLOCK) {
                break;
            }
            self.block.clear();
            self.block.extend(&mut items, BLOCK, words, &mut write);
            if self.block.len() == 0 {
                break;
            }
            self.stage_block(atlases, len)?;
            len += self.block.len();
        }
        self.end_replace(atlases, len)
    }

    /// As [`Self::replace`], for the first `len` sprites of a roster.
    pub fn replace_packed(
        &mut self,
        atlases: &Atlases,
        roster: &Roster,
        len: usize,
    ) -> Result<(), Error> {
        self.begin_replace((len, Some(len)))?;
        for first in (0..len).step_by(BLOCK) {
            self.block.copy_from(roster, first..len.min(first + BLOCK));
            self.stage_block(atlases, first)?;
        }
        self.end_replace(atlases, len)
    }

    fn begin_replace(&mut self, size_hint: (usize, Option<usize>)) -> Result<(), Error> {
        let expected = match size_hint {
            (min, Some(max)) if min == max => min,
            (min, _) => min.max(self.len),
        };
        self.next_events.watched.copy_from(&self.events.watched);
        self.next_events.fired.clear();
        self.next_supplements.clear();
        self.next_samples.clear(expected);
        self.begin(self.bytes(expected))
    }

    /// Stages the block, whose first sprite has the index `first`.
    fn stage_block(&mut self, atlases: &Atlases, first: usize) -> Result<(), Error> {
        let (block, textures, extras) = self.block.parts_mut();
        let first_atlas = atlases.ids()[0];
        if textures.iter().fold(0, |any, &it| any | it ^ first_atlas) != 0 {
            let indices = self.next_supplements.add_atlases(first, textures.len());
            let instances = block.chunks_exact_mut(self.words);
            for ((instance, &texture), index) in instances.zip(textures).zip(indices) {
                let Some(found) = atlases.index_of(texture) else {
                    return Err(Error::ForeignRegion);
                };
                *index = found;
                set_atlas(instance, found);
            }
        }
        let instances = block.chunks_exact_mut(self.words).zip(first..);
        for ((&extras, &texture), (instance, index)) in extras.iter().zip(textures).zip(instances) {
            let supplement = Supplement { extras, texture };
            self.next_supplements
                .add_extras(index, instance, supplement);
        }
        if !self.next_events.watched.is_empty() {
            for (instance, index) in block.chunks_exact_mut(self.words).zip(first..) {
                self.next_events.filter(index, instance);
            }
        }
        self.next_samples.add(block, self.words, first);
        self.staging.push(block)
    }

    fn end_replace(&mut self, atlases: &Atlases, len: usize) -> Result<(), Error> {
        let bytes = self.bytes(len);
        let extras = self.next_supplements.extras.as_flattened();
        self.staging.push(extras)?;
        let device = &self.context.shared.device;
        if self
            .buffers
            .as_ref()
            .is_none_or(|buffers| buffers.capacity < len)
        {
            let mut grown = self.create_buffers(len + len / 2)?;
            if !extras.is_empty() {
                grown.extras(device)?;
            }
            self.buffers = Some(grown);
        }
        if let Some(buffers) = &mut self.buffers {
            self.staging.route(self.header_bytes, &buffers.header, 0);
            self.staging.route(bytes, &buffers.sprites, buffers.start);
            if !extras.is_empty() {
                self.staging
                    .route(size_of_val(extras), buffers.extras(device)?, 0);
            }
        }
        std::mem::swap(&mut self.supplements, &mut self.next_supplements);
        std::mem::swap(&mut self.samples, &mut self.next_samples);
        atlases.ids().clone_into(&mut self.atlas_ids);
        self.len = len;
        self.is_edit = true;
        self.delivery.start_over();
        std::mem::swap(&mut self.events, &mut self.next_events);
        self.events.watched.truncate(len);
        Ok(())
    }

    /// Stages changes to some sprites, each with its index. The rest is as [`Self::replace`].
    #[inline(always)]
    pub fn change<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        atlases: &Atlases,
        items: impl Iterator<Item = (usize, T)>,
        mut write: impl FnMut(&mut [u32], T) -> Supplement,
    ) -> Result<(), Error> {
        if self.len > 0 && !atlases.ids().starts_with(&self.atlas_ids) {
            return Err(Error::AtlasChanged);
        }
        self.changes.clear();
        self.changes.set_len(self.len);
        self.extra_changes.clear();
        self.atlas_changes.clear();
        let mut needs = self.needs();
        for (index, item) in items {
            let instance = self.changes.instance(index)?;
            let supplement = write(instance, item);
            if atlases.ids().len() == 1 && supplement.is_ordinary(atlases.ids()[0]) {
                continue;
            }
            let atlas = atlases
                .index_of(supplement.texture)
                .ok_or(Error::ForeignRegion)?;
            set_atlas(instance, atlas);
            let own = supplement.mark(instance);
            needs.add(own);
            self.atlas_changes.push((index, atlas));
            if own.extras {
                self.extra_changes.set_len(self.len);
                self.extra_changes
                    .instance(index)?
                    .copy_from_slice(&supplement.extras);
            }
        }
        self.delivery.resend(encoder)?;
        self.stage_changes()?;
        self.supplements.needs = needs;
        for &(index, atlas) in &self.atlas_changes {
            self.supplements.set_atlas(index, atlas);
        }
        atlases.ids().clone_into(&mut self.atlas_ids);
        Ok(())
    }

    fn stage_changes(&mut self) -> Result<(), Error> {
        const WORD: usize = size_of::<u32>();
        self.begin(self.events.fired.len() * WORD + self.changes.bytes())?;
        self.is_edit = !self.changes.is_empty() || !self.events.fired.is_empty();
        let Some(buffers) = &mut self.buffers else {
            return Ok(());
        };
        self.staging.route(self.header_bytes, &buffers.header, 0);
        for word in &self.events.fired {
            let offset = buffers.start + word * WORD;
            self.staging.push(&[0])?;
            self.staging.route(WORD, &buffers.sprites, offset);
        }
        self.events.fired.clear();
        if !self.events.watched.is_empty() {
            for (index, instance) in self.changes.iter_mut() {
                self.events.filter(index, instance);
            }
        }
        let Buffers { sprites, start, .. } = buffers;
        self.changes
            .stage(&self.context, &mut self.staging, sprites, *start)?;
        if self.extra_changes.is_empty() {
            return Ok(());
        }
        let extras = buffers.extras(&self.context.shared.device)?;
        self.extra_changes
            .stage(&self.context, &mut self.staging, extras, 0)
    }

    /// Records what has been staged, with this header.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder, header: &[u8]) {
        // With no buffers there is nothing to copy, and the next upload takes the memory back.
        if self.buffers.is_some() {
            self.staging.write(0, header);
            self.delivery.send(encoder, &mut self.staging, self.is_edit);
        }
    }

    fn begin(&mut self, bytes: usize) -> Result<(), Error> {
        // A header that has outgrown its room moves out, and the sprites stay where they are.
        if let Some(buffers) = &mut self.buffers
            && buffers.header_room < self.header_bytes
        {
            let device = &self.context.shared.device;
            buffers.header = device.buffer(self.header_bytes, BufferUsages::UNIFORM)?;
            buffers.header_room = self.header_bytes;
        }
        self.staging.begin(bytes.saturating_add(self.header_bytes));
        self.staging.reserve(self.header_bytes)
    }

    fn bytes(&self, sprites: usize) -> usize {
        sprites.saturating_mul(self.words * size_of::<u32>())
    }

    fn max_sprites(&self) -> usize {
        self.context.shared.device.max_vertex_bytes() / self.bytes(1)
    }

    fn create_buffers(&self, capacity: usize) -> Result<Buffers, Error> {
        let device = &self.context.shared.device;
        let capacity = capacity.max(1).min(self.max_sprites());
        let bytes = self.bytes(capacity);
        let usage = vertex_usage(device, capacity, bytes);

        let joint_bytes = self.header_bytes + bytes;
        if joint_bytes <= MAX_JOINT_BYTES && joint_bytes as u64 <= device.limits.max_buffer_size {
            let joint = device.buffer(joint_bytes, usage | BufferUsages::UNIFORM)?;
            return Ok(Buffers {
                header: joint.clone(),
                header_room: self.header_bytes,
                sprites: joint,
                start: self.header_bytes,
                capacity,
                extras: None,
            });
        }
        Ok(Buffers {
            header: device.buffer(self.header_bytes, BufferUsages::UNIFORM)?,
            header_room: self.header_bytes,
            sprites: device.buffer(bytes, usage)?,
            start: 0,
            capacity,
            extras: None,
        })
    }
}
