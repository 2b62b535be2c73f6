//! Uploads through reused staging memory, in the order of the program's own encoder. That order
//! is why preparing twice before a submit leaves the first draw whole.

use wgpu::util::StagingBelt;

const MIN_PIECE: usize = 1 << 10;
const MAX_PIECE: usize = 2 << 20;

/// The piece of staging memory that is being filled.
struct Piece {
    buffer: wgpu::Buffer,
    start: u64,
    view: wgpu::BufferViewMut,
    filled: usize,
}

pub struct Staging {
    belt: StagingBelt,
    most_piece: usize,
    piece: Option<Piece>,
    /// What has been pushed since the last copy: buffer, offset and length.
    pushed: Vec<(wgpu::Buffer, u64, u64)>,
    /// The bytes of this upload so far, and a guess at its total.
    total: usize,
    expected: usize,
}

impl Staging {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            belt: StagingBelt::new(device.clone(), MIN_PIECE as u64),
            most_piece: 1
                << device
                    .limits()
                    .max_buffer_size
                    .clamp(MIN_PIECE as u64, MAX_PIECE as u64)
                    .ilog2(),
            piece: None,
            pushed: Vec::new(),
            total: 0,
            expected: 0,
        }
    }

    pub fn expect(&mut self, bytes: usize) {
        self.expected = bytes;
    }

    /// Stages bytes, a multiple of four of them.
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            self.piece.take_if(|piece| piece.filled == piece.view.len());
            let piece = self.piece.get_or_insert_with(|| {
                // Powers of two, so that the belt's pieces fit again as a batch grows and shrinks.
                let wanted = self
                    .expected
                    .checked_sub(self.total)
                    .filter(|&rest| rest > 0)
                    .unwrap_or(self.total)
                    .max(bytes.len());
                let size = wanted.clamp(MIN_PIECE, self.most_piece).next_power_of_two() as u64;
                let slice = self.belt.allocate(
                    size.try_into().unwrap_or(wgpu::BufferSize::MIN),
                    wgpu::BufferSize::MIN,
                );
                let view = slice
                    .get_mapped_range_mut()
                    .expect("the belt hands out mapped memory");
                Piece {
                    buffer: slice.buffer().clone(),
                    start: slice.offset(),
                    view,
                    filled: 0,
                }
            });
            let (now, later) = bytes.split_at(bytes.len().min(piece.view.len() - piece.filled));
            piece
                .view
                .slice(piece.filled..piece.filled + now.len())
                .copy_from_slice(now);
            let offset = piece.start + piece.filled as u64;
            match self.pushed.last_mut() {
                Some((_, _, length)) if piece.filled > 0 => *length += now.len() as u64,
                _ => self
                    .pushed
                    .push((piece.buffer.clone(), offset, now.len() as u64)),
            }
            piece.filled = piece.filled + now.len();
            self.total = self.total + now.len();
            bytes = later;
        }
    }

    /// Copies all that has been pushed since the last copy.
    pub fn copy_to(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        mut offset: u64,
    ) {
        for (source, start, length) in self.pushed.drain(..) {
            encoder.copy_buffer_to_buffer(&source, start, target, offset, length);
            offset += length;
        }
    }

    /// Ends the upload. The memory comes back once the GPU has run the encoder.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.pushed.clear();
        self.piece = None;
        self.total = 0;
        self.belt.finish_and_recall_on_submit(encoder);
    }
}
