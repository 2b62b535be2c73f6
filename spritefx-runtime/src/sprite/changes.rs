//! The sprites that one `update` changes, and the two ways in which they reach the GPU.

use crate::context::Context;
use crate::device::{Device, LABEL};
use crate::error::Error;
use crate::pipeline::SCATTER_WORKGROUP;
use crate::upload::{Staging, Step};
use wgpu::BufferUsages;

/// Up to this many changes are copied one by one; more are scattered by a compute shader.
const MAX_COPIES: usize = 16;

/// Whether the device can scatter into a buffer of this many sprites and bytes.
pub fn can_scatter(device: &Device, sprites: usize, bytes: usize) -> bool {
    let limits = &device.limits;
    let max_bytes = limits.max_storage_buffer_binding_size;
    // A list that changes every sprite, with its room to grow, is under twice their size.
    limits.max_storage_buffers_per_shader_stage >= 2
        && limits.max_compute_invocations_per_workgroup as usize >= SCATTER_WORKGROUP
        && bytes as u64 * 2 <= max_bytes.min(limits.max_buffer_size)
        && sprites / SCATTER_WORKGROUP < limits.max_compute_workgroups_per_dimension as usize
}

/// The list of changes on the GPU, bound with the sprites that it is for.
struct Scatter {
    list: wgpu::Buffer,
    sprites: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

pub struct Changes {
    /// The words of one instance.
    words: usize,
    /// For each change, the sprite's index and then its instance.
    records: Vec<u32>,
    /// For each sprite, the number of its record. One left from before fails the check against it.
    record_of: Vec<u32>,
    scatter: Option<Scatter>,
}

impl Changes {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            records: Vec::new(),
            record_of: Vec::new(),
            scatter: None,
        }
    }

    /// Starts a list of changes.
    pub fn clear(&mut self) {
        self.records.clear();
    }

    /// Sets the number of sprites that can be changed.
    pub fn set_len(&mut self, len: usize) {
        self.record_of.resize(len, 0);
    }

    /// The instance to write a sprite's change into. Of two changes to one, the later counts.
    #[inline]
    pub fn instance(&mut self, index: usize) -> Result<&mut [u32], Error> {
        let stride = self.words + 1;
        let len = self.record_of.len();
        let record = self.record_of.get_mut(index);
        let record = record.ok_or(Error::NoSuchSprite { index, len })?;
        if self.records.get(*record as usize * stride) != Some(&(index as u32)) {
            *record = (self.records.len() / stride) as u32;
            self.records
                .resize(self.records.len() + stride, index as u32);
        }
        Ok(&mut self.records[*record as usize * stride + 1..][..self.words])
    }

    /// Each changed sprite's index and instance.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut [u32])> {
        let records = self.records.chunks_exact_mut(self.words + 1);
        records.map(|record| (record[0] as usize, &mut record[1..]))
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The most bytes that [`Self::stage`] adds.
    pub fn bytes(&self) -> usize {
        size_of::<[u32; 2]>() + size_of_val(&self.records[..])
    }

    /// Adds the changes to an upload, for sprites that start at byte `start` of a buffer.
    pub fn stage(
        &mut self,
        context: &Context,
        staging: &mut Staging,
        sprites: &wgpu::Buffer,
        start: usize,
    ) -> Result<(), Error> {
        let records = self.records.chunks_exact(self.words + 1);
        let count = records.len();
        if count <= MAX_COPIES || !sprites.usage().contains(BufferUsages::STORAGE) {
            for record in records {
                let bytes = size_of_val(&record[1..]);
                staging.push(&record[1..])?;
                staging.route(bytes, sprites, start + record[0] as usize * bytes);
            }
            return Ok(());
        }

        // wgpu spends about a microsecond on each copy, so many changes go up as one list.
        let bytes = self.bytes();
        let scatter = match self.scatter.take() {
            Some(old) if old.list.size() >= bytes as u64 && old.sprites == *sprites => old,
            _ => Scatter::new(context, bytes, sprites, start)?,
        };
        let scatter = self.scatter.insert(scatter);
        staging.push(&[self.words as u32, count as u32])?;
        staging.push(&self.records)?;
        staging.route(bytes, &scatter.list, 0);
        staging.then(Step::Dispatch {
            pipeline: context.shared.pipelines.scatter().clone(),
            bind_group: scatter.bind_group.clone(),
            workgroups: count.div_ceil(SCATTER_WORKGROUP) as u32,
        });
        Ok(())
    }
}

impl Scatter {
    fn new(
        context: &Context,
        bytes: usize,
        sprites: &wgpu::Buffer,
        start: usize,
    ) -> Result<Self, Error> {
        let device = &context.shared.device;
        let size = (bytes + bytes / 2).next_multiple_of(size_of::<u32>());
        let list = device.buffer(size, BufferUsages::STORAGE)?;
        let entries = [(0, &list, 0), (1, sprites, start)].map(|(binding, buffer, offset)| {
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: offset as u64,
                size: None,
            });
            wgpu::BindGroupEntry { binding, resource }
        });
        let bind_group = device.checked(|raw| {
            raw.create_bind_group(&wgpu::BindGroupDescriptor {
                label: LABEL,
                layout: &context.shared.pipelines.scatter().get_bind_group_layout(0),
                entries: &entries,
            })
        })?;
        Ok(Self {
            list,
            sprites: sprites.clone(),
            bind_group,
        })
    }
}
