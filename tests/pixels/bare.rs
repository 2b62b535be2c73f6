//! A sprite drawn with bare wgpu, from the layout that `docs/without-the-runtime.md` gives.

use crate::rig::*;
use spritefx::effects::{Flash, FlashParams};
use spritefx::headless::Canvas;
use spritefx::layout::{self, FrameUniform};
use spritefx::{Filter, Frame, ShaderEffect, Sprite, SpriteBatch};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

fn buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    GPU.device
        .create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
}

fn view([width, height]: [u32; 2], format: TextureFormat, texels: &[u8]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    GPU.device
        .create_texture_with_data(&GPU.queue, &descriptor, Default::default(), texels)
        .create_view(&Default::default())
}

#[test]
fn the_documented_layout_draws_what_the_runtime_draws() {
    let context = context();
    let frame = Frame::new([64, 64]);
    let art = Picture::wizard();
    let device = &GPU.device;
    let params = FlashParams::default()
        .with_amount(0.4)
        .with_color([0.0, 1.0, 0.0]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let atlas = art.texture(&context, Filter::Linear);
    let sprite =
        Sprite::new(atlas.region(4, 2, 24, 28).unwrap(), [30.0, 34.0]).with_flip(true, false);
    let mut batch = SpriteBatch::<Flash>::new(&context, &atlas);
    let mut encoder = canvas.encoder();
    batch
        .prepare(&mut encoder, &frame, [(sprite, params)])
        .unwrap();
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let expected = Picture::read(&canvas, encoder);

    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&params));
    let instance: Vec<u32> = ([30.0, 34.0, 24.0, 28.0, 0.0].map(f32::to_bits).into_iter())
        .chain([u32::MAX, 2048 | 2048 << 16, 1, 0, 0])
        .chain(
            Flash::EFFECT
                .sprite_words
                .iter()
                .map(|&index| words[index as usize]),
        )
        .collect();
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(Flash::SPRITE_WGSL.into()),
    });
    let compilation_options = wgpu::PipelineCompilationOptions {
        constants: &[("0", layout::output::ALPHA.into())],
        ..Default::default()
    };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(layout::VERTEX_ENTRY),
            compilation_options: compilation_options.clone(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: 4 * instance.len() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32x4, 2 => Uint32x2, 3 => Uint32x4],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(layout::FRAGMENT_ENTRY),
            compilation_options,
            targets: &[Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..PLAIN.into() })],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });

    let uniform = FrameUniform {
        camera: frame.uniform().camera,
        up: -1.0,
        vertices: 4,
        channel_sizes: [[32.0, 32.0, 1.0, 0.0]; 4],
        resolution: [64.0; 2],
        ..Default::default()
    };
    let uniform = buffer(bytemuck::bytes_of(&uniform), BufferUsages::UNIFORM);
    let regions = view(
        [1, 1],
        TextureFormat::Rgba32Uint,
        bytemuck::cast_slice(&[4 | 2 << 16, 24 | 28 << 16, 0, 0_u32]),
    );
    let texture = view(art.size, PLAIN, art.pixels.as_flattened());
    let sampler = device.create_sampler(&Default::default());
    let entries = [
        (layout::FRAME_BINDING, uniform.as_entire_binding()),
        (
            layout::REGIONS_BINDING,
            BindingResource::TextureView(&regions),
        ),
        (
            layout::FIRST_TEXTURE_BINDING,
            BindingResource::TextureView(&texture),
        ),
        (
            layout::FIRST_TEXTURE_BINDING + 1,
            BindingResource::Sampler(&sampler),
        ),
    ]
    .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let layout = pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });

    let mut encoder = canvas.encoder();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::BLACK);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_vertex_buffer(
        0,
        buffer(bytemuck::cast_slice(&instance), BufferUsages::VERTEX).slice(..),
    );
    pass.draw(0..4, 0..1);
    drop(pass);
    assert!(expected.at(30, 34)[1] > 100, "the sprite is drawn");
    assert_eq!(Picture::read(&canvas, encoder).differences(&expected, 1), 0);
}
