//! The staging buffers of a context.

use super::step::Step;
use crate::device::{Device, LABEL, lock};
use crate::error::Error;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// Chunks have the sizes from this one on, each twice the one before.
const MIN_CHUNK_BYTES: usize = 1 << 10;
const CHUNK_SIZES: usize = 12;
/// A chunk that has not been needed for at least this many frames is freed.
const MAX_IDLE_FRAMES: u64 = 256;

/// A staging buffer, and the commands that deliver its bytes. They are kept together so that they
/// can be recorded again if their encoder is dropped.
pub struct Chunk {
    pub buffer: wgpu::Buffer,
    pub steps: Vec<Step>,
}

/// Mapped chunks that nothing is using.
///
/// wgpu's `StagingBelt` cannot be shared: it hands out any chunk that is large enough, so small
/// uploads take the large ones, it never frees one, and finishing it closes other threads' chunks.
pub struct Pool {
    device: Arc<Device>,
    max_chunk_bytes: usize,
    shelves: Mutex<Shelves>,
}

#[derive(Default)]
struct Shelves {
    /// By size, the chunks with the value of `taken` when each came back, oldest first.
    free: [VecDeque<(u64, Chunk)>; CHUNK_SIZES],
    /// How many times a chunk has been taken.
    taken: u64,
    /// The chunks that have been made and not freed for being idle. A frame takes no more than
    /// this many, which is how frames are counted.
    count: u64,
}

impl Shelves {
    fn take(&mut self, bytes: usize) -> Option<Chunk> {
        self.taken += 1;
        let chunk = self.free[size_index(bytes)].pop_back();
        self.count += u64::from(chunk.is_none());

        // Each call looks for an idle chunk of one size, in turn.
        let shelf = &mut self.free[(self.taken % CHUNK_SIZES as u64) as usize];
        let idle_before = self.taken.saturating_sub(MAX_IDLE_FRAMES * self.count);
        let idle = shelf.pop_front_if(|(returned, _)| *returned < idle_before);
        self.count -= u64::from(idle.is_some());
        chunk.map(|(_, chunk)| chunk)
    }
}

fn size_index(bytes: usize) -> usize {
    (bytes / MIN_CHUNK_BYTES).ilog2() as usize
}

impl Pool {
    pub fn new(device: Arc<Device>) -> Self {
        let smallest = MIN_CHUNK_BYTES as u64;
        let largest = smallest << (CHUNK_SIZES - 1);
        let allowed = device.limits.max_buffer_size.clamp(smallest, largest);
        Self {
            device,
            max_chunk_bytes: 1 << allowed.ilog2(),
            shelves: Mutex::default(),
        }
    }

    /// A mapped chunk that holds this many bytes, or the largest one.
    pub fn take(&self, bytes: usize) -> Result<Chunk, Error> {
        let bytes = bytes.clamp(MIN_CHUNK_BYTES, self.max_chunk_bytes);
        let bytes = bytes.next_power_of_two();
        if let Some(chunk) = lock(&self.shelves).take(bytes) {
            return Ok(chunk);
        }
        let descriptor = wgpu::BufferDescriptor {
            label: LABEL,
            size: bytes as u64,
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        };
        let buffer = self.device.checked(|raw| raw.create_buffer(&descriptor))?;
        Ok(Chunk {
            buffer,
            steps: Vec::new(),
        })
    }

    /// Takes back a chunk that is mapped.
    pub fn put(&self, mut chunk: Chunk) {
        chunk.steps.clear();
        let index = size_index(chunk.buffer.size() as usize);
        let mut shelves = lock(&self.shelves);
        let now = shelves.taken;
        shelves.free[index].push_back((now, chunk));
    }
}
