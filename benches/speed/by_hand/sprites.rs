//! Instancing by hand: 32 bytes for a sprite, written straight into a staging belt.

use super::setup::{bind_group, module, pipeline, sampler, texture, uniform_buffer};
use crate::crowd::{Crowd, Enemy, Kind};
use image::RgbaImage;
use spritefx::headless::Gpu;
use std::ops::Range;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::util::StagingBelt;
use wgpu::{BufferUsages, CommandEncoder, FilterMode};

/// The glow's quad grows by its radius, and reads as far again.
const GUTTER: u32 = 11;
const GLOW_POINTS: u32 = 31;
const GOLDEN_ANGLE: f32 = 2.399_963;
const INSTANCE_BYTES: usize = size_of::<Instance>();
const GLOBALS_BYTES: usize = size_of::<[f32; 4]>();
/// Room in a chunk of the belt for the globals, and for aligning each write.
const BELT_SLACK: usize = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    position: [f32; 2],
    rotation: f32,
    scale: f32,
    rect: [u16; 4],
    tint: [u8; 4],
    amount: u16,
    seed: u16,
}

/// How a crowd is cut into draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Draws {
    /// This many, each with a buffer of its own, for a crowd of one kind and one atlas.
    Batches(usize),
    /// One for each run of sprites with the same kind and atlas.
    Runs,
    /// One for each kind and atlas, which loses the order.
    Groups,
    /// One for each sprite, with a uniform buffer and no instancing. They all dissolve.
    Singles,
}

struct Draw {
    kind: Kind,
    atlas: u8,
    buffer: usize,
    instances: Range<u32>,
}

pub struct ByHand {
    queue: wgpu::Queue,
    method: Draws,
    /// What all instances have in common.
    template: Instance,
    belt: StagingBelt,
    globals: wgpu::Buffer,
    /// In the order of [`Kind::ALL`].
    pipelines: Vec<wgpu::RenderPipeline>,
    atlases: Vec<wgpu::BindGroup>,
    buffers: Vec<wgpu::Buffer>,
    /// For [`Draws::Singles`], one for each buffer.
    singles: Vec<wgpu::BindGroup>,
    /// For [`Draws::Groups`], by kind and then by atlas.
    groups: Vec<Vec<Instance>>,
    draws: Vec<Draw>,
}

/// The glow's weighted mean of alpha on a disc, unrolled.
fn halo() -> String {
    let distance = |index: u32| ((index as f32 + 0.5) / GLOW_POINTS as f32).sqrt();
    let weight = |index: u32| 1.05 - distance(index);
    let total: f32 = (0..GLOW_POINTS).map(weight).sum();
    let mut body = String::new();
    for index in 0..GLOW_POINTS {
        let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        let [x, y] = [cos, -sin].map(|part| part * distance(index));
        let offset = format!("vec2({x:?}, {y:?}) * GLOW_RADIUS * TEXEL");
        body += &format!(
            "sum += read(uv + {offset}).a * {:?};\n",
            weight(index) / total
        );
    }
    format!("fn halo(uv: vec2<f32>) -> f32 {{\nvar sum = 0.0;\n{body}return sum;\n}}\n")
}

fn shader(effect: &str, [width, height]: [u32; 2]) -> String {
    let shared = include_str!("sprites.wgsl");
    let texel = format!("const TEXEL = 1.0 / vec2<f32>({width}, {height});");
    let head = "@fragment fn shade(in: Varyings) -> @location(0) vec4<f32>";
    let halo = halo();
    format!("{shared}{texel}{halo}{head} {{ return {effect}(in) * in.tint; }}")
}

/// The layouts of the atlas's bind group, and of a single sprite's.
fn layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    use wgpu::{BindingType, ShaderStages};
    let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let image = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let filtering = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let entries = [
        entry(0, ShaderStages::VERTEX, uniform),
        entry(1, ShaderStages::FRAGMENT, image),
        entry(2, ShaderStages::FRAGMENT, filtering),
    ];
    [&entries[..], &entries[..1]].map(|entries| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries,
        })
    })
}

fn sprite_pipeline(
    gpu: &Gpu,
    layouts: &[wgpu::BindGroupLayout; 2],
    atlas_size: [u32; 2],
    kind: Kind,
    method: Draws,
) -> wgpu::RenderPipeline {
    let effect = format!("{kind:?}").to_lowercase();
    let module = module(gpu, &shader(&effect, atlas_size));
    let instances = [Some(wgpu::VertexBufferLayout {
        array_stride: INSTANCE_BYTES as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4,
            1 => Uint16x4,
            2 => Unorm8x4,
            3 => Uint16x2,
        ],
    })];
    let is_single = method == Draws::Singles && kind == Kind::Dissolve;
    let entry = format!("{}{effect}_vertex", if is_single { "single_" } else { "" });
    let vertex = wgpu::VertexState {
        module: &module,
        entry_point: Some(&entry),
        compilation_options: Default::default(),
        buffers: if is_single { &[] } else { &instances },
    };
    let layout = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &layouts.each_ref().map(Some)[..1 + usize::from(is_single)],
        ..Default::default()
    };
    let layout = gpu.device.create_pipeline_layout(&layout);
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    pipeline(gpu, vertex, &module, blend, Some(&layout))
}

impl Instance {
    #[inline]
    fn of(self, enemy: &Enemy) -> Self {
        Self {
            position: enemy.position,
            amount: (enemy.amount * 65535.0 + 0.5) as u16,
            // As `Sprite::with_seed` hashes it.
            seed: (enemy.seed.wrapping_mul(0x9e37_79b9) >> 16) as u16,
            ..self
        }
    }
}

fn stage(
    belt: &mut StagingBelt,
    encoder: &mut CommandEncoder,
    buffer: &wgpu::Buffer,
) -> wgpu::BufferViewMut {
    let size = wgpu::BufferSize::new(buffer.size()).expect("no buffer is empty");
    belt.write_buffer(encoder, buffer, 0, size)
}

impl ByHand {
    /// For crowds of exactly `count` sprites. The images are of one size.
    pub fn new(
        gpu: &Gpu,
        images: &[RgbaImage],
        filter: FilterMode,
        scale: f32,
        count: usize,
        method: Draws,
    ) -> Self {
        // A linear filter would fade opaque art into a gutter, and only dissolves with it.
        let gutter = if filter == FilterMode::Nearest {
            GUTTER
        } else {
            0
        };
        let (width, height) = images[0].dimensions();
        let atlas_size = [width, height].map(|side| side + 2 * gutter);
        let layouts = layouts(&gpu.device);
        let globals = uniform_buffer(gpu, &[0; GLOBALS_BYTES]);
        let sampler = sampler(gpu, filter);
        let atlas = |image: &RgbaImage| {
            let mut padded = RgbaImage::new(atlas_size[0], atlas_size[1]);
            image::imageops::replace(&mut padded, image, gutter.into(), gutter.into());
            let view = texture(gpu, &padded).create_view(&Default::default());
            let resources = vec![
                globals.as_entire_binding(),
                TextureView(&view),
                Sampler(&sampler),
            ];
            bind_group(gpu, &layouts[0], resources)
        };

        let (buffer_count, usage) = match method {
            Draws::Batches(batches) => (batches, BufferUsages::VERTEX),
            Draws::Runs | Draws::Groups => (1, BufferUsages::VERTEX),
            Draws::Singles => (count, BufferUsages::UNIFORM),
        };
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: (count / buffer_count * INSTANCE_BYTES) as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let buffer = |_| gpu.device.create_buffer(&descriptor);
        let buffers: Vec<_> = (0..buffer_count).map(buffer).collect();
        let uniforms = buffers.iter().filter(|_| method == Draws::Singles);
        let single = |it: &wgpu::Buffer| bind_group(gpu, &layouts[1], vec![it.as_entire_binding()]);
        let pipeline = |kind| sprite_pipeline(gpu, &layouts, atlas_size, kind, method);
        let chunk_bytes = count * INSTANCE_BYTES + BELT_SLACK;
        Self {
            queue: gpu.queue.clone(),
            method,
            template: Instance {
                scale,
                rect: [gutter, gutter, width, height].map(|texels| texels as u16),
                tint: [u8::MAX; 4],
                ..bytemuck::Zeroable::zeroed()
            },
            belt: StagingBelt::new(gpu.device.clone(), chunk_bytes as u64),
            pipelines: Kind::ALL.map(pipeline).into(),
            atlases: images.iter().map(atlas).collect(),
            singles: uniforms.map(single).collect(),
            groups: vec![Vec::new(); Kind::ALL.len() * images.len()],
            draws: Vec::new(),
            globals,
            buffers,
        }
    }

    pub fn prepare(&mut self, encoder: &mut CommandEncoder, crowd: &Crowd) {
        let [width, height] = crowd.frame.size.map(|side| side as f32);
        let globals = [2.0 / width, -2.0 / height, crowd.frame.time as f32, 0.0];
        stage(&mut self.belt, encoder, &self.globals).copy_from_slice(bytemuck::bytes_of(&globals));
        self.draws.clear();
        match self.method {
            Draws::Batches(_) | Draws::Runs => self.write_in_order(encoder, &crowd.enemies),
            Draws::Groups => self.write_groups(encoder, &crowd.enemies),
            Draws::Singles => {
                for (buffer, enemy) in self.buffers.iter().zip(&crowd.enemies) {
                    let instance = self.template.of(enemy);
                    self.queue
                        .write_buffer(buffer, 0, bytemuck::bytes_of(&instance));
                }
            }
        }
        self.belt.finish_and_recall_on_submit(encoder);
    }

    fn write_in_order(&mut self, encoder: &mut CommandEncoder, enemies: &[Enemy]) {
        let template = self.template;
        for (buffer, batch) in enemies
            .chunks(enemies.len() / self.buffers.len())
            .enumerate()
        {
            let mut staged = stage(&mut self.belt, encoder, &self.buffers[buffer]);
            let (slots, _) = staged.slice(..).into_chunks::<INSTANCE_BYTES>();
            slots.write_iter(batch.iter().map(|enemy| bytemuck::cast(template.of(enemy))));

            let mut start = 0;
            let mut add = |run: &[Enemy]| {
                let end = start + run.len() as u32;
                self.draws.push(Draw {
                    kind: run[0].kind,
                    atlas: run[0].atlas,
                    buffer,
                    instances: std::mem::replace(&mut start, end)..end,
                });
            };
            if self.method == Draws::Runs {
                let runs = batch.chunk_by(|a, b| a.kind == b.kind && a.atlas == b.atlas);
                runs.for_each(add);
            } else {
                add(batch);
            }
        }
    }

    fn write_groups(&mut self, encoder: &mut CommandEncoder, enemies: &[Enemy]) {
        let atlases = self.atlases.len();
        for enemy in enemies {
            let group = enemy.kind as usize * atlases + usize::from(enemy.atlas);
            self.groups[group].push(self.template.of(enemy));
        }
        let mut staged = stage(&mut self.belt, encoder, &self.buffers[0]);
        let mut start = 0;
        for (index, group) in self.groups.iter_mut().enumerate() {
            let end = start + group.len();
            let mut bytes = staged.slice(start * INSTANCE_BYTES..end * INSTANCE_BYTES);
            bytes.copy_from_slice(bytemuck::cast_slice(group));
            self.draws.push(Draw {
                kind: Kind::ALL[index / atlases],
                atlas: (index % atlases) as u8,
                buffer: 0,
                instances: start as u32..end as u32,
            });
            group.clear();
            start = end;
        }
    }

    /// Sets only the state that changes.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        let mut last: Option<&Draw> = None;
        for draw in &self.draws {
            if last.is_none_or(|last| last.kind != draw.kind) {
                pass.set_pipeline(&self.pipelines[draw.kind as usize]);
            }
            if last.is_none_or(|last| last.atlas != draw.atlas) {
                pass.set_bind_group(0, &self.atlases[usize::from(draw.atlas)], &[]);
            }
            if last.is_none_or(|last| last.buffer != draw.buffer) {
                pass.set_vertex_buffer(0, self.buffers[draw.buffer].slice(..));
            }
            pass.draw(0..4, draw.instances.clone());
            last = Some(draw);
        }
        if self.method == Draws::Singles {
            pass.set_pipeline(&self.pipelines[Kind::Dissolve as usize]);
            pass.set_bind_group(0, &self.atlases[0], &[]);
            for single in &self.singles {
                pass.set_bind_group(1, single, &[]);
                pass.draw(0..4, 0..1);
            }
        }
    }
}
