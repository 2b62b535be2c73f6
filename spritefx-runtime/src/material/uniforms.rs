//! The uniform structs of one `prepare`, laid out to go up in one copy.

use spritefx_core::Description;
use spritefx_core::abi::FrameUniform;

/// The words between uniform structs: the largest alignment that a device may ask for.
const STRIDE: usize = 256 / size_of::<u32>();
const FRAME_WORDS: usize = size_of::<FrameUniform>() / size_of::<u32>();
const FRAME_STRIDE: usize = FRAME_WORDS.next_multiple_of(STRIDE);

/// Where a draw finds its uniform structs.
#[derive(Clone)]
pub struct UniformBindings<'a> {
    pub frame: wgpu::BufferBinding<'a>,
    pub params: wgpu::BufferBinding<'a>,
}

/// The parameters, then a [`FrameUniform`] for each draw.
pub struct Uniforms {
    words: Vec<u32>,
    param_words: usize,
}

impl Uniforms {
    pub fn new(effect: &Description, draws: usize) -> Self {
        let mut uniforms = Self {
            words: Vec::new(),
            param_words: effect.uniform_words as usize,
        };
        uniforms.set_draw_count(draws);
        uniforms
    }

    pub fn set_draw_count(&mut self, draws: usize) {
        self.words.resize(self.frame_start(draws), 0);
    }

    /// All of them. The length suits the offset of any kind of binding that follows.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    pub fn params_mut(&mut self) -> &mut [u32] {
        &mut self.words[..self.param_words]
    }

    pub fn set_frame(&mut self, draw: usize, frame: &FrameUniform) {
        let start = self.frame_start(draw);
        let words = bytemuck::cast_slice(std::slice::from_ref(frame));
        self.words[start..][..FRAME_WORDS].copy_from_slice(words);
    }

    /// The bindings of a draw, if [`Self::bytes`] go to the start of `buffer`.
    pub fn bindings<'a>(&self, buffer: &'a wgpu::Buffer, draw: usize) -> UniformBindings<'a> {
        let binding = |start: usize, words: usize| wgpu::BufferBinding {
            buffer,
            offset: (start * size_of::<u32>()) as u64,
            size: wgpu::BufferSize::new((words * size_of::<u32>()) as u64),
        };
        UniformBindings {
            frame: binding(self.frame_start(draw), FRAME_WORDS),
            params: binding(0, self.param_words),
        }
    }

    fn frame_start(&self, draw: usize) -> usize {
        self.param_words.next_multiple_of(STRIDE) + draw * FRAME_STRIDE
    }
}
