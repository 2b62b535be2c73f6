//! A material bound for drawing the frames of its atlas, in each of some views.

use super::material::{ATLAS_SLOT, Setup, sprite_shader};
use crate::context::Context;
use crate::error::Error;
use crate::material::{Draw, DrawDescriptor, UniformBindings, Uniforms};
use crate::scratch::Sheet;
use crate::target::Blend;
use crate::texture::{Atlas, Reading, Texture, TextureOptions};
use crate::view::View;
use spritefx_core::abi::{FrameUniform, OutputFlags};
use spritefx_core::{Description, Filter, Input, Shader, Source};

const ATLAS: Source = Source::Texture(ATLAS_SLOT);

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
}

impl SpriteDraw {
    /// Draws the first `count` instances of a slice.
    ///
    /// WebGL2 has no first instance. wgpu emulates one by offsetting the buffer in whole strides,
    /// but a list mixes strides in one buffer, so the slice is offset here.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        instances: wgpu::BufferSlice<'_>,
        count: u32,
    ) {
        self.draw.set(pass);
        pass.set_vertex_buffer(0, instances);
        pass.draw(0..self.vertices, 0..count);
    }
}

/// What some sprites are drawn with in one frame.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub setup: &'a Setup,
    /// One of the effect's: its own for sprites, or one that draws to scratch space.
    pub shader: &'a Shader,
    pub blend: Blend,
    /// Those of scratch space.
    pub sheets: &'a [Sheet],
    pub depth: f32,
    /// The area of the world that a sprite typically covers.
    pub typical_area: f32,
    pub views: &'a [View],
}

impl<'a> Inputs<'a> {
    /// For drawing sprites as the setup says, with no scratch space.
    pub fn new(setup: &'a Setup, depth: f32, views: &'a [View]) -> Result<Self, Error> {
        Ok(Self {
            setup,
            shader: sprite_shader(setup.material.effect())?,
            blend: setup.material.blend(),
            sheets: &[],
            depth,
            typical_area: 0.0,
            views,
        })
    }

    /// The sheet that an input reads, once a sprite has needed it.
    fn sheet(&self, input: &Input) -> Option<&'a wgpu::Texture> {
        let Source::Sheet(index) = input.source else {
            return None;
        };
        Some(self.sheets.get(index as usize)?.texture().raw())
    }

    fn sheets_read(&self) -> impl Iterator<Item = &'a wgpu::Texture> {
        self.shader
            .inputs
            .iter()
            .filter_map(|input| self.sheet(input))
    }
}

/// The uniforms of some sprites, and a binding for each view.
pub struct Bindings {
    uniforms: Uniforms,
    by_view: Vec<Option<Binding>>,
}

impl Bindings {
    /// With room for one view.
    pub fn new(effect: &Description) -> Self {
        Self {
            uniforms: Uniforms::new(effect, 1),
            by_view: Vec::new(),
        }
    }

    /// Makes room for the views of the next [`Self::refresh`].
    pub fn set_view_count(&mut self, count: usize) {
        self.uniforms.set_draw_count(count);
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
        self.by_view.clear();
    }

    pub fn draw(&self, view: usize) -> Option<&SpriteDraw> {
        Some(&self.by_view.get(view)?.as_ref()?.draw)
    }

    /// Brings all but the parameters up to date. After an error there are no draws.
    pub fn refresh(
        &mut self,
        context: &Context,
        buffer: &wgpu::Buffer,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        let mut by_view = std::mem::take(&mut self.by_view);
        by_view.resize_with(inputs.views.len(), || None);
        for (index, (old, view)) in by_view.iter_mut().zip(inputs.views).enumerate() {
            let uniforms = self.uniforms.bindings(buffer, index);
            let mut binding = Binding::refresh(old.take(), context, inputs, uniforms)?;
            let frame = binding.uniform(view, inputs.typical_area, inputs.depth);
            binding.draw.vertices = frame.vertices;
            self.uniforms.set_frame(index, &frame);
            *old = Some(binding);
        }
        self.by_view = by_view;
        Ok(())
    }
}

struct Binding {
    draw: SpriteDraw,
    /// Whether sprites shrink to their visible texels.
    trims: bool,
    channel_sizes: [Option<[u32; 3]>; 4],
    material_version: u64,
    atlas: Atlas,
    sheets: Vec<wgpu::Texture>,
    uniform_buffer: wgpu::Buffer,
}

impl Binding {
    /// Keeps `old` if it still suits.
    fn refresh(
        old: Option<Self>,
        context: &Context,
        inputs: &Inputs<'_>,
        uniforms: UniformBindings<'_>,
    ) -> Result<Self, Error> {
        let setup = inputs.setup;
        let atlas = setup.atlas.atlas(context)?;
        let still_suits = |old: &Self| {
            old.material_version == setup.material.version()
                && old.atlas == atlas
                && old.sheets.iter().eq(inputs.sheets_read())
                && old.uniform_buffer == *uniforms.frame.buffer
        };
        match old.filter(still_suits) {
            Some(binding) => Ok(binding),
            None => Self::new(context, inputs, atlas, uniforms),
        }
    }

    fn new(
        context: &Context,
        inputs: &Inputs<'_>,
        atlas: Atlas,
        uniforms: UniformBindings<'_>,
    ) -> Result<Self, Error> {
        let Inputs {
            setup,
            shader,
            blend,
            ..
        } = *inputs;
        let material = &setup.material;
        let texture = &setup.atlas;
        let own_filter = texture.options().filter;
        let atlas_input = shader.inputs.iter().find(|input| input.source == ATLAS);
        let filter = atlas_input.and_then(|input| input.filter);
        let filter = filter.unwrap_or(own_filter);
        // A region's shape allows for the texture's own filter, at full size, with one sample.
        let suits_shapes = matches!(
            (filter, own_filter),
            (Filter::Nearest, _) | (Filter::Linear, Filter::Linear)
        );
        let is_blended = blend.state().is_some();
        let trims = shader.keeps_transparency
            && atlas.has_shapes
            && suits_shapes
            && context.target().samples == 1
            && is_blended;

        let reading = |input: &Input| {
            if let Some(sheet) = inputs.sheet(input) {
                return Reading::new(context, sheet, TextureOptions::default(), input);
            }
            if input.source != ATLAS {
                return material.reading(context, input);
            }
            let mut reading = texture.reading(context, input, Some(&atlas))?;
            if trims && shader.hides_clear_colors && filter == Filter::Linear {
                texture.forget_hidden_colors(&mut reading);
            }
            Ok(reading)
        };
        let mut flags = OutputFlags::empty();
        flags.set(OutputFlags::TRIM, trims);
        let uniform_buffer = uniforms.frame.buffer.clone();
        let descriptor = DrawDescriptor {
            shader,
            target: context.target().clone(),
            blend,
            flags,
            uniforms,
            readings: shader
                .inputs
                .iter()
                .map(reading)
                .collect::<Result<_, _>>()?,
            regions: Some(&atlas.table),
        };
        let draw = SpriteDraw {
            draw: material.bind(context, descriptor)?,
            vertices: RECTANGLE_VERTICES,
        };

        let size = |source| material.texture(source).map(Texture::extent);
        let mut channel_sizes = shader.channels.map(size);
        if let Some(copy) = &atlas.copy {
            channel_sizes[0] = Some([copy.width(), copy.height(), 1]);
        }
        Ok(Self {
            draw,
            trims,
            channel_sizes,
            material_version: material.version(),
            atlas,
            sheets: inputs.sheets_read().cloned().collect(),
            uniform_buffer,
        })
    }

    /// The uniform struct for sprites that typically cover this area of the world.
    fn uniform(&self, view: &View, typical_area: f32, depth: f32) -> FrameUniform {
        let is_cut = self.trims && typical_area * view.pixels_per_area() >= MIN_PIXELS_TO_CUT;
        FrameUniform {
            depth,
            vertices: if is_cut {
                OCTAGON_VERTICES
            } else {
                RECTANGLE_VERTICES
            },
            ..view.uniform(self.channel_sizes)
        }
    }
}
