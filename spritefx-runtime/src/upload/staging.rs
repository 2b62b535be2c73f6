//! One upload while it is being written.

use super::pool::{Chunk, Pool};
use super::step::Step;
use crate::error::Error;
use std::ops::Range;
use std::sync::Arc;

/// A chunk that is open for writing.
struct Piece {
    /// Dropped before the chunk, whose memory it is.
    view: wgpu::BufferViewMut,
    chunk: Chunk,
    /// The position of its first byte in the upload.
    start: usize,
}

impl Piece {
    /// The positions in `range` that it holds.
    fn overlap(&self, range: &Range<usize>) -> Range<usize> {
        range.start.max(self.start)..range.end.min(self.start + self.view.len())
    }
}

/// A run of bytes over as many chunks as it needs, and where they go. Lengths are multiples of 4.
pub struct Staging {
    pool: Arc<Pool>,
    pieces: Vec<Piece>,
    /// A guess at the final `len`.
    expected: usize,
    len: usize,
    /// The bytes that have been given a target.
    routed: usize,
}

impl Staging {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self {
            pool,
            pieces: Vec::new(),
            expected: 0,
            len: 0,
            routed: 0,
        }
    }

    /// Starts an upload of about this many bytes, and forgets any that was not finished.
    pub fn begin(&mut self, expected: usize) {
        for Piece { view, chunk, .. } in self.pieces.drain(..) {
            drop(view);
            self.pool.put(chunk);
        }
        self.expected = expected;
        self.len = 0;
        self.routed = 0;
    }

    /// Appends room for [`Self::write`] to fill.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Error> {
        self.len += bytes;
        loop {
            let last = self.pieces.last();
            let start = last.map_or(0, |piece| piece.start + piece.view.len());
            if start >= self.len {
                return Ok(());
            }
            // Past the guess, the room doubles.
            let end = if self.len <= self.expected {
                self.expected
            } else {
                self.len.max(2 * start)
            };
            let chunk = self.pool.take(end - start)?;
            let view = chunk.buffer.get_mapped_range_mut(..);
            let view = view.map_err(|error| Error::Device(error.to_string()))?;
            self.pieces.push(Piece { view, chunk, start });
        }
    }

    /// Fills reserved room.
    pub fn write(&mut self, position: usize, bytes: &[u8]) {
        let range = position..position + bytes.len();
        for piece in &mut self.pieces {
            let Range { start, end } = piece.overlap(&range);
            if start < end {
                let mut room = piece.view.slice(start - piece.start..end - piece.start);
                room.copy_from_slice(&bytes[start - position..end - position]);
            }
        }
    }

    /// Appends words.
    pub fn push(&mut self, words: &[u32]) -> Result<(), Error> {
        let position = self.len;
        self.reserve(size_of_val(words))?;
        self.write(position, bytemuck::cast_slice(words));
        Ok(())
    }

    /// Sends the first `bytes` bytes that have no target yet to `offset` in `target`. A run that
    /// continues the one before shares its copy.
    pub fn route(&mut self, bytes: usize, target: &wgpu::Buffer, offset: usize) {
        let range = self.routed..self.routed + bytes;
        self.routed = range.end;
        for piece in &mut self.pieces {
            let part = piece.overlap(&range);
            if part.is_empty() {
                continue;
            }
            let offset = (offset + part.start - range.start) as u64;
            match piece.chunk.steps.last_mut() {
                Some(Step::Copy {
                    length,
                    target: last_target,
                    offset: last_offset,
                    ..
                }) if *last_offset + *length == offset && last_target == target => {
                    *length += part.len() as u64;
                }
                _ => piece.chunk.steps.push(Step::Copy {
                    chunk: piece.chunk.buffer.clone(),
                    start: (part.start - piece.start) as u64,
                    length: part.len() as u64,
                    target: target.clone(),
                    offset,
                }),
            }
        }
    }

    /// Adds a step after all the copies.
    pub fn then(&mut self, step: Step) {
        if let Some(piece) = self.pieces.last_mut() {
            piece.chunk.steps.push(step);
        }
    }

    /// Ends the upload, and gives its chunks in order, unmapped.
    pub fn finish(&mut self) -> impl Iterator<Item = Chunk> {
        self.pieces.drain(..).map(|Piece { view, chunk, .. }| {
            drop(view);
            chunk.buffer.unmap();
            chunk
        })
    }
}
