//! A material bound for drawing the frames of an atlas.

use crate::error::Error;
use crate::material::{Draw, DrawDescriptor, Material, UniformBindings};
use crate::texture::{Atlas, Texture};
use crate::view::View;
use spritefx_core::abi::{FrameUniform, OutputFlags};
use spritefx_core::{Effect, Filter, Input, Shader, Source};

/// The slot of an effect's textures that the frames come from.
pub const ATLAS_SLOT: u32 = 0;
const ATLAS: Source = Source::Texture(ATLAS_SLOT);

/// Cutting a sprite's corners pays for its extra edges from about this many pixels.
const MIN_PIXELS_TO_CUT: f32 = 128.0 * 128.0;
const RECTANGLE_VERTICES: u32 = 4;
const OCTAGON_VERTICES: u32 = 8;

pub fn sprite_shader(effect: &Effect) -> Result<&Shader, Error> {
    let shader = effect.sprite.as_ref();
    shader.map_err(|why| Error::NotForSprites(why.to_string()))
}

pub struct Binding {
    pub draw: Draw,
    /// Whether sprites shrink to their visible texels.
    trims: bool,
    channel_sizes: [Option<[u32; 3]>; 4],
    material_version: u64,
    atlas: Atlas,
    uniform_buffer: wgpu::Buffer,
}

impl Binding {
    /// Keeps `old` if it still suits. `texture` is the material's channel 0.
    pub fn refresh(
        old: Option<Self>,
        material: &Material,
        texture: &Texture,
        uniforms: UniformBindings<'_>,
    ) -> Result<Self, Error> {
        let atlas = texture.atlas(material.context())?;
        let still_suits = |old: &Self| {
            old.material_version == material.version()
                && old.atlas == atlas
                && old.uniform_buffer == *uniforms.frame.buffer
        };
        match old.filter(still_suits) {
            Some(binding) => Ok(binding),
            None => Self::new(material, texture, atlas, uniforms),
        }
    }

    fn new(
        material: &Material,
        texture: &Texture,
        atlas: Atlas,
        uniforms: UniformBindings<'_>,
    ) -> Result<Self, Error> {
        let context = material.context();
        let shader = sprite_shader(material.effect())?;
        let own_filter = texture.options().filter;
        let atlas_input = shader.inputs.iter().find(|input| input.source == ATLAS);
        let filter = atlas_input.and_then(|input| input.filter);
        let filter = filter.unwrap_or(own_filter);
        // A region's shape allows for the texture's own filter, at full size, with one sample.
        let suits_shapes = matches!(
            (filter, own_filter),
            (Filter::Nearest, _) | (Filter::Linear, Filter::Linear)
        );
        let is_blended = material.blend().state().is_some();
        let trims = shader.keeps_transparency
            && atlas.has_shapes
            && suits_shapes
            && context.target().samples == 1
            && is_blended;

        let reading = |input: &Input| {
            if input.source != ATLAS {
                return material.reading(input);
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
        let draw = material.bind(DrawDescriptor {
            shader,
            target: context.target().clone(),
            blend: material.blend(),
            flags,
            uniforms,
            readings: shader
                .inputs
                .iter()
                .map(reading)
                .collect::<Result<_, _>>()?,
            regions: Some(&atlas.table),
        })?;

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
            uniform_buffer,
        })
    }

    /// The uniform struct for sprites that typically cover this area of the world.
    pub fn uniform(&self, view: &View, typical_area: f32, depth: f32) -> FrameUniform {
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
