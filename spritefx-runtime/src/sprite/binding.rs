//! A material bound for drawing the frames of some atlases, in each of some views.

use super::inputs::Inputs;
use super::page::{Contents, Page};
use crate::context::Context;
use crate::error::Error;
use crate::material::{Draw, Uniforms};
use crate::view::View;
use spritefx_core::Description;
use spritefx_core::abi::FrameUniform;

/// Cutting a sprite's corners pays for its extra edges from about this many pixels.
const MIN_PIXELS_TO_CUT: f32 = 128.0 * 128.0;
const RECTANGLE_VERTICES: u32 = 4;
const OCTAGON_VERTICES: u32 = 8;

/// All that a draw call needs besides its sprites.
#[derive(Clone)]
pub struct SpriteDraw {
    draw: Draw,
    /// The vertices of each sprite.
    vertices: u32,
    is_extended: bool,
}

impl SpriteDraw {
    /// Draws the first `count` instances of a slice, with their `extras` if any of them has some.
    ///
    /// WebGL2 has no first instance. wgpu emulates one by offsetting the buffer in whole strides,
    /// but a list mixes strides in one buffer, so the slices are offset here.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        instances: wgpu::BufferSlice<'_>,
        extras: Option<wgpu::BufferSlice<'_>>,
        count: u32,
    ) {
        self.set(pass, instances, extras);
        self.draw(pass, 0..count);
    }

    pub fn set(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        instances: wgpu::BufferSlice<'_>,
        extras: Option<wgpu::BufferSlice<'_>>,
    ) {
        self.draw.set(pass);
        pass.set_vertex_buffer(0, instances);
        if self.is_extended {
            // The shader ignores the words of a sprite that has no extras, so any will do.
            pass.set_vertex_buffer(1, extras.unwrap_or(instances));
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: std::ops::Range<u32>) {
        pass.draw(0..self.vertices, instances);
    }
}

/// The draws of one view. The atlases are shared out among pages in order, and each has a draw.
#[derive(Clone, Copy)]
pub struct PagedDraw<'a> {
    pub pages: &'a [SpriteDraw],
    pub atlases_per_page: usize,
}

/// The uniforms of some sprites, and a binding for each page and view.
pub struct Bindings {
    uniforms: Uniforms,
    pages: Vec<Option<Page>>,
    /// The buffer that those are bound with.
    buffer: Option<wgpu::Buffer>,
    /// View by view, one for each page.
    draws: Vec<SpriteDraw>,
    atlases_per_page: usize,
}

impl Bindings {
    /// With room for one page in one view.
    pub fn new(effect: &Description) -> Self {
        Self {
            uniforms: Uniforms::new(effect, 1),
            pages: Vec::new(),
            buffer: None,
            draws: Vec::new(),
            atlases_per_page: 1,
        }
    }

    /// Makes room for the pages and the views of the next [`Self::refresh`].
    pub fn make_room(&mut self, pages: usize, views: usize) {
        self.uniforms.set_draw_count(pages * views);
    }

    /// The uniforms, which go to the start of the buffer that they are bound with.
    pub fn bytes(&self) -> &[u8] {
        self.uniforms.bytes()
    }

    pub fn params_mut(&mut self) -> &mut [u32] {
        self.uniforms.params_mut()
    }

    /// Leaves no draws until the next [`Self::refresh`].
    pub fn clear(&mut self) {
        self.draws.clear();
    }

    pub fn draw(&self, view: usize) -> Option<PagedDraw<'_>> {
        Some(PagedDraw {
            pages: self.draws.chunks(self.pages.len().max(1)).nth(view)?,
            atlases_per_page: self.atlases_per_page,
        })
    }

    /// The draws of the [`super::inputs::Phase`]s in a view, if the last refresh was ranked.
    pub fn phases(&self, view: usize) -> Option<[SpriteDraw; 2]> {
        let usual = self.draws.get(view)?;
        let phases = self.pages.first()?.as_ref()?.phases.get(view)?;
        Some(phases.clone().map(|draw| SpriteDraw { draw, ..*usual }))
    }

    /// Brings all but the parameters up to date. After an error there are no draws.
    pub fn refresh(
        &mut self,
        context: &Context,
        buffer: &wgpu::Buffer,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        self.draws.clear();
        self.refresh_pages(context, buffer, inputs)?;
        let view_count = inputs.views.len();
        for (index, view) in inputs.views.iter().enumerate() {
            for (number, page) in self.pages.iter().flatten().enumerate() {
                let frame = frame_uniform(page, view, inputs);
                self.uniforms.set_frame(number * view_count + index, &frame);
                self.draws.push(SpriteDraw {
                    draw: page.draws[index].clone(),
                    vertices: frame.vertices.max(inputs.shader.grid_vertices),
                    is_extended: page.is_extended(),
                });
            }
        }
        Ok(())
    }

    /// Keeps each page that still suits.
    fn refresh_pages(
        &mut self,
        context: &Context,
        buffer: &wgpu::Buffer,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        if self.buffer.as_ref() != Some(buffer) {
            self.buffer = Some(buffer.clone());
            self.pages.clear();
        }
        self.atlases_per_page = inputs.atlases_per_page();
        let chunks = inputs.atlases.all().chunks(self.atlases_per_page);
        self.pages.resize_with(chunks.len(), || None);
        let view_count = inputs.views.len();
        for (number, (page, artworks)) in self.pages.iter_mut().zip(chunks).enumerate() {
            let contents = Contents { inputs, artworks };
            let draws = number * view_count..(number + 1) * view_count;
            let uniforms = draws.map(|draw| self.uniforms.bindings(buffer, draw));
            let mut current = if let Some(mut old) = page.take()
                && old.draws.len() == view_count
                && old.refresh(context, &contents)?
            {
                old
            } else {
                Page::new(context, &contents, uniforms.clone())?
            };
            if inputs.ranked.is_some() {
                current.bind_phases(context, &contents, uniforms)?;
            }
            *page = Some(current);
        }
        Ok(())
    }
}

fn frame_uniform(page: &Page, view: &View, inputs: &Inputs<'_>) -> FrameUniform {
    let is_cut = page.trims && inputs.typical_area * view.pixels_per_area() >= MIN_PIXELS_TO_CUT;
    FrameUniform {
        depth: inputs.depth,
        rank_step: inputs.ranked.map_or(0.0, |count| 1.0 / (count + 1) as f32),
        vertices: if is_cut {
            OCTAGON_VERTICES
        } else {
            RECTANGLE_VERTICES
        },
        ..view.uniform(page.channel_sizes)
    }
}
