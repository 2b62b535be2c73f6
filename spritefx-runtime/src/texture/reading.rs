//! The view, the sampler and the flags with which a shader reads a texture.

use super::options::{Alpha, TextureOptions};
use crate::context::Context;
use crate::device::view_dimension;
use crate::error::Error;
use spritefx_core::abi::InputFlags;
use spritefx_core::{Dimension, Filter, Input, Wrap};
use wgpu::TextureViewDimension;

const CUBE_FACES: u32 = 6;

/// All that binding one input needs.
#[derive(Clone)]
pub struct Reading {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    pub flags: InputFlags,
    pub is_filterable: bool,
}

impl Reading {
    /// Transparent black.
    pub fn blank(context: &Context, dimension: Dimension) -> Self {
        Self::filled(context, dimension, [0; 4])
    }

    /// One colour everywhere.
    pub fn filled(context: &Context, dimension: Dimension, color: [u8; 4]) -> Self {
        Self {
            view: context.filled(dimension, color),
            sampler: context.sampler(Filter::Linear, Wrap::Clamp, true),
            flags: InputFlags::empty(),
            is_filterable: true,
        }
    }

    pub fn new(
        context: &Context,
        texture: &wgpu::Texture,
        options: TextureOptions,
        input: &Input,
    ) -> Result<Self, Error> {
        let device = &context.shared.device;
        let is_gl = device.backend == wgpu::Backend::Gl;
        let filter = input.filter.unwrap_or(options.filter);
        let format = texture.format();
        let dimension = view_dimension(input.dimension);
        let is_flat = input.dimension == Dimension::D2;
        let is_filterable = format.sample_type(None, Some(device.features))
            == Some(wgpu::TextureSampleType::Float { filterable: true });
        check_kind(texture, dimension, is_gl)?;
        if !is_filterable && filter != Filter::Nearest && !is_flat {
            return Err(Error::UnsuitableTexture(format!(
                "this device cannot filter a {dimension:?} texture of {format:?}"
            )));
        }

        let is_linear = options.color_space.is_linear(format);
        // The sampler would blend linear light, where a browser blends gamma values.
        let in_shader = filter != Filter::Nearest && is_flat && (is_linear || !is_filterable);
        let levels = match filter {
            Filter::Mipmap => texture.mip_level_count(),
            Filter::Nearest | Filter::Linear => 1,
        };
        let mut flags = InputFlags::mip_levels(levels);
        flags.set(InputFlags::LINEAR, is_linear);
        flags.set(InputFlags::NEAREST, filter == Filter::Nearest);
        flags.set(InputFlags::SHADER_FILTER, in_shader);
        flags |= match options.alpha {
            Alpha::Straight => InputFlags::empty(),
            Alpha::Blended if is_linear => InputFlags::PREMULTIPLIED_LINEAR,
            Alpha::Blended | Alpha::Premultiplied => InputFlags::PREMULTIPLIED,
        };

        let view = wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            // On OpenGL the range of levels belongs to the texture, and the last view to be bound
            // sets it for all. So there every view has them all, and the sampler limits them.
            mip_level_count: (!is_gl).then_some(levels),
            array_layer_count: is_flat.then_some(1),
            ..Default::default()
        };
        let wrap = input.wrap.unwrap_or(options.wrap);
        Ok(Self {
            view: device.checked(|_| texture.create_view(&view))?,
            sampler: context.sampler(filter, wrap, filter != Filter::Nearest && !in_shader),
            flags,
            is_filterable,
        })
    }
}

/// The only kind of view that a 2D texture has on OpenGL, where wgpu must guess it from the size.
pub fn kind_on_gl(size: wgpu::Extent3d) -> TextureViewDimension {
    match size.depth_or_array_layers {
        1 => TextureViewDimension::D2,
        _ if size.width != size.height => TextureViewDimension::D2Array,
        CUBE_FACES => TextureViewDimension::Cube,
        layers if layers % CUBE_FACES == 0 => TextureViewDimension::CubeArray,
        _ => TextureViewDimension::D2Array,
    }
}

fn check_kind(
    texture: &wgpu::Texture,
    wanted: TextureViewDimension,
    is_gl: bool,
) -> Result<(), Error> {
    let guessed = kind_on_gl(texture.size());
    let is_cube = guessed == TextureViewDimension::Cube;
    let problem = if wanted.compatible_texture_dimension() != texture.dimension()
        || (wanted == TextureViewDimension::Cube && !is_cube)
    {
        format!("the effect reads a {wanted:?} texture there")
    } else if is_gl && wanted != TextureViewDimension::D3 && wanted != guessed {
        format!(
            "the effect reads a {wanted:?} texture there, and on OpenGL a texture of this size \
             and number of layers is {guessed:?}; make it with `from_layers` as {wanted:?}"
        )
    } else {
        return Ok(());
    };
    Err(Error::UnsuitableTexture(problem))
}
