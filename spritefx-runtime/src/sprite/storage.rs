//! A batch's instance buffer: replaced whole, or changed sprite by sprite.

use crate::texture::regions::TAG_BITS;
use crate::upload::staging::Staging;
use crate::{Context, Error, Sprite};
use spritefx_core::abi::SPRITE_WORDS;
use wgpu::BufferUsages;

/// Sprites are packed this many at a time, in the processor's nearest cache, and then copied out
/// in whole lines, as uncached staging memory needs.
const BLOCK: usize = 256;
/// Up to this many changes are copied one by one; more are scattered by a compute shader.
const MAX_COPIES: usize = 16;
const WORKGROUP: usize = 64;

/// Writes one instance. `picked` are the words of the uniform struct that a sprite carries.
#[inline(always)]
pub fn pack(instance: &mut [u32], sprite: &Sprite, words: &[u32], picked: &[u32]) {
    let (head, own) = instance.split_at_mut(SPRITE_WORDS);
    head.copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(sprite)));
    for (word, &index) in own[..picked.len()].iter_mut().zip(picked) {
        *word = words[index as usize];
    }
}

pub struct Instances {
    pub buffer: Option<wgpu::Buffer>,
    pub len: usize,
    /// The area of a sample of the sprites in the world, on average.
    pub typical_area: f32,
    context: Context,
    /// The words of one instance.
    words: usize,
    /// The tag of the texture that regions must come from.
    tag: u32,
    scratch: Vec<u32>,
    /// For each sprite, its place among the current changes. A stale entry fails the check against them.
    change_of: Vec<u32>,
    /// The buffer of changes, bound with the instances.
    scatter: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl Instances {
    pub fn new(context: &Context, param_words: usize, tag: u32) -> Self {
        let (buffer, scratch, change_of, scatter) = Default::default();
        Self {
            buffer,
            len: 0,
            typical_area: 0.0,
            context: context.clone(),
            words: SPRITE_WORDS + param_words,
            tag,
            scratch,
            change_of,
            scatter,
        }
    }

    pub fn bytes(&self, sprites: usize) -> usize {
        sprites.saturating_mul(self.words * 4)
    }

    /// Replaces all the sprites. `write` packs an item and gives its sprite. An error changes nothing.
    #[inline(always)]
    pub fn replace<T>(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        mut items: impl Iterator<Item = T>,
        words: usize,
        mut write: impl FnMut(&mut [u32], T) -> Sprite,
    ) -> Result<(), Error> {
        let limit = usize::try_from(self.context.device().limits().max_buffer_size)
            .unwrap_or(usize::MAX)
            / self.bytes(1);
        let limit = limit.min(i32::MAX as usize / self.bytes(1));
        self.scratch.resize(BLOCK * words, 0);
        let mut len = 0;
        let mut foreign = 0;
        let mut area = 0.0;
        while len % BLOCK == 0 && len + items.size_hint().0 <= limit {
            let mut count = 0;
            for (instance, item) in self.scratch.chunks_exact_mut(words).zip(items.by_ref()) {
                foreign |= write(instance, item).region ^ self.tag;
                count += 1;
            }
            if count == 0 {
                break;
            }
            area += (f32::from_bits(self.scratch[2]) * f32::from_bits(self.scratch[3])).abs();
            staging.push(bytemuck::cast_slice(&self.scratch[..count * words]));
            len += count;
        }
        if len + items.size_hint().0 > limit {
            return Err(Error::TooManySprites { limit });
        }
        if foreign & TAG_BITS != 0 {
            return Err(Error::ForeignRegion);
        }
        self.commit(staging, encoder, len, limit)?;
        self.typical_area = area / len.div_ceil(BLOCK).max(1) as f32;
        Ok(())
    }

    fn commit(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        len: usize,
        limit: usize,
    ) -> Result<(), Error> {
        if self.buffer.as_ref().map_or(0, wgpu::Buffer::size) < self.bytes(len) as u64 {
            let size = self.bytes((len + len / 2).min(limit));
            let usage = if self.can_scatter(size) {
                BufferUsages::VERTEX | BufferUsages::STORAGE
            } else {
                BufferUsages::VERTEX
            };
            self.buffer = Some(
                self.context
                    .checked(|_| self.context.buffer(size as u64, usage))?,
            );
            self.scatter = None;
        }
        self.buffer
            .iter()
            .for_each(|buffer| staging.copy_to(encoder, buffer, 0));
        self.len = len;
        Ok(())
    }

    fn can_scatter(&self, bytes: usize) -> bool {
        let limits = self.context.device().limits();
        limits.max_storage_buffers_per_shader_stage >= 2
            && limits.max_compute_invocations_per_workgroup as usize >= WORKGROUP
            && bytes as u64 * 2
                <= limits
                    .max_storage_buffer_binding_size
                    .min(limits.max_buffer_size)
            && bytes / self.bytes(WORKGROUP) < limits.max_compute_workgroups_per_dimension as usize
    }

    /// Changes some sprites; of two changes to one, the later counts. An error changes nothing.
    #[inline(always)]
    pub fn change<T>(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        items: impl Iterator<Item = (usize, T)>,
        mut write: impl FnMut(&mut [u32], T) -> Sprite,
    ) -> Result<(), Error> {
        let record = self.words + 1;
        self.change_of.resize(self.len, 0);
        self.scratch.clear();
        for (index, item) in items {
            let slot = self.change_of.get_mut(index).ok_or(Error::NoSuchSprite {
                index,
                len: self.len,
            })?;
            if self.scratch.get(*slot as usize * record) != Some(&(index as u32)) {
                *slot = (self.scratch.len() / record) as u32;
                self.scratch
                    .resize(self.scratch.len() + record, index as u32);
            }
            let sprite = write(
                &mut self.scratch[*slot as usize * record + 1..][..self.words],
                item,
            );
            if (sprite.region ^ self.tag) & TAG_BITS != 0 {
                return Err(Error::ForeignRegion);
            }
        }
        match self.buffer.clone() {
            Some(buffer)
                if buffer.usage().contains(BufferUsages::STORAGE)
                    && self.scratch.len() > MAX_COPIES * record =>
            {
                self.scatter(staging, encoder, &buffer)
            }
            Some(buffer) => self.copy_runs(staging, encoder, &buffer),
            None => {}
        }
        Ok(())
    }

    /// One copy for each run of consecutive sprites.
    fn copy_runs(
        &self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) {
        let mut records = self.scratch.chunks_exact(self.words + 1).peekable();
        let mut first = None;
        while let Some(record) = records.next() {
            let start = *first.get_or_insert(record[0]);
            staging.push(bytemuck::cast_slice(&record[1..]));
            if records.peek().is_none_or(|next| next[0] != record[0] + 1) {
                staging.copy_to(encoder, buffer, self.bytes(start as usize) as u64);
                first = None;
            }
        }
    }

    /// wgpu spends about a microsecond on each copy, so many changes go up as one list.
    fn scatter(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        instances: &wgpu::Buffer,
    ) {
        let context = &self.context;
        let count = self.scratch.len() / (self.words + 1);
        let pipeline = context.shared.scatter.get_or_init(|| {
            let module = context
                .device()
                .create_shader_module(wgpu::include_wgsl!("../pipeline/scatter.wgsl"));
            let label = Some("spritefx scatter");
            let compilation_options = Default::default();
            context
                .device()
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label,
                    layout: None,
                    module: &module,
                    entry_point: None,
                    compilation_options,
                    cache: None,
                })
        });
        let bytes = (self.scratch.len() as u64 + 2) * 4;
        self.scatter.take_if(|(changes, _)| changes.size() < bytes);
        let (changes, bind_group) = self.scatter.get_or_insert_with(|| {
            let changes = context.buffer(
                (bytes + bytes / 2).next_multiple_of(4),
                BufferUsages::STORAGE,
            );
            let entries =
                [(0, &changes), (1, instances)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                    binding,
                    resource: buffer.as_entire_binding(),
                });
            let bind_group = context
                .device()
                .create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &pipeline.get_bind_group_layout(0),
                    entries: &entries,
                });
            (changes, bind_group)
        });
        staging.expect(bytes as usize + 1024);
        staging.push(bytemuck::cast_slice(&[self.words as u32, count as u32]));
        staging.push(bytemuck::cast_slice(&self.scratch));
        staging.copy_to(encoder, changes, 0);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &*bind_group, &[]);
        pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
    }
}
