//! A separable Gaussian: two passes of unrolled reads, each of which takes two texels.

use super::setup::{bind_group, module, pipeline, sampler, texture};
use spritefx::headless::Gpu;
use wgpu::BindingResource::{Sampler, TextureView};

/// The kernel ends here, in sigmas. What it leaves out moves an edge by under 2/255 in each pass.
const REACH: f32 = 2.5;

const SHARED: &str = "
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2<f32>(vec2(index & 1u, index >> 1u)) * 2.0;
    return Varyings(vec4(corner * 2.0 - 1.0, 0.0, 1.0), vec2(corner.x, 1.0 - corner.y));
}

fn read(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(source, bilinear, uv, 0.0);
}
";

struct Pass {
    pipeline: wgpu::RenderPipeline,
    source: wgpu::BindGroup,
}

pub struct Gaussian {
    rows: Pass,
    between: wgpu::TextureView,
    columns: Pass,
}

/// `step` is one texel along the axis, in texture coordinates.
fn shader(sigma: f32, step: [f32; 2]) -> String {
    let pairs = (REACH * sigma / 2.0).ceil() as u32;
    let height = |texel: u32| (-0.5 * (texel as f32 / sigma).powi(2)).exp();
    let total = 1.0 + 2.0 * (1..=2 * pairs).map(height).sum::<f32>();
    let mut body = format!("var sum = read(in.uv) * {:?};\n", 1.0 / total);
    for near in (1..2 * pairs).step_by(2) {
        let both = height(near) + height(near + 1);
        let [x, y] = step.map(|part| part * (near as f32 + height(near + 1) / both));
        let offset = format!("vec2({x:?}, {y:?})");
        let weight = both / total;
        body +=
            &format!("sum += (read(in.uv + {offset}) + read(in.uv - {offset})) * {weight:?};\n");
    }
    let head = "@fragment fn blur(in: Varyings) -> @location(0) vec4<f32>";
    format!("{SHARED}{head} {{\n{body}return sum;\n}}")
}

impl Pass {
    fn new(gpu: &Gpu, source: &wgpu::TextureView, wgsl: &str) -> Self {
        let module = module(gpu, wgsl);
        let vertex = wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        };
        let pipeline = pipeline(gpu, vertex, &module, None, None);
        let bilinear = sampler(gpu, wgpu::FilterMode::Linear);
        let resources = vec![TextureView(source), Sampler(&bilinear)];
        Self {
            source: bind_group(gpu, &pipeline.get_bind_group_layout(0), resources),
            pipeline,
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.source, &[]);
        pass.draw(0..3, 0..1);
    }
}

impl Gaussian {
    pub fn new(gpu: &Gpu, source: &wgpu::Texture, sigma: f32) -> Self {
        let blank = image::RgbaImage::new(source.width(), source.height());
        let between = texture(gpu, &blank).create_view(&Default::default());
        let across = shader(sigma, [1.0 / source.width() as f32, 0.0]);
        let down = shader(sigma, [0.0, 1.0 / source.height() as f32]);
        Self {
            rows: Pass::new(gpu, &source.create_view(&Default::default()), &across),
            columns: Pass::new(gpu, &between, &down),
            between,
        }
    }

    pub fn blur_rows(&self, encoder: &mut wgpu::CommandEncoder) {
        let color = wgpu::RenderPassColorAttachment {
            view: &self.between,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.rows.draw(&mut pass);
    }

    pub fn blur_columns(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.columns.draw(pass);
    }
}
