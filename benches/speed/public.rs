//! Shadertoy shaders with loops at 1080p, against naga's GLSL front end with wgpu's default checks.

use crate::Result;
use crate::by_hand::{bind_group, pipeline, uniform_buffer};
use crate::scale::screen;
use crate::timing::{Difference, FORMAT, Method, picture, race};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Frame, FullscreenPass, Values};
use std::path::Path;
use std::time::Duration;

const MAX_SHADERS: usize = 60;
/// A shader is left out if more than this share of its pixels differ between the two ways.
const MAX_SHARE: f64 = 0.03;
const BUDGET: Duration = Duration::from_millis(400);
const TIME: f32 = 1.5;

const HEAD: &str = "#version 450
layout(set = 0, binding = 0) uniform Inputs {
    vec3 iResolution;
    float iTime;
    vec4 iMouse;
    vec4 iDate;
    int iFrame;
    float iTimeDelta;
};
layout(location = 0) out vec4 baseline_color;
";
const TAIL: &str = "
void main() {
    vec4 color = vec4(0.0);
    mainImage(color, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));
    baseline_color = color;
}
";
const VERTEX: &str =
    "@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}";

/// The uniform block of [`HEAD`].
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Inputs {
    resolution: [f32; 3],
    time: f32,
    mouse: [f32; 4],
    date: [f32; 4],
    frame: u32,
    time_delta: f32,
    padding: [f32; 2],
}

/// The pipeline, the bindings and each frame's upload through `glsl-in`, if it takes the shader.
fn baseline(
    gpu: &Gpu,
    text: &str,
) -> Option<(wgpu::RenderPipeline, wgpu::BindGroup, impl Fn() + use<>)> {
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
        .map(|filter| gpu.device.push_error_scope(filter));
    let module = |source| {
        gpu.device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source,
            })
    };
    let vertex = module(wgpu::ShaderSource::Wgsl(VERTEX.into()));
    let fragment = module(wgpu::ShaderSource::Glsl {
        shader: format!("{HEAD}{text}{TAIL}").into(),
        stage: naga::ShaderStage::Fragment,
        defines: &[],
    });
    let pipeline = pipeline(
        gpu,
        wgpu::VertexState {
            module: &vertex,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        &fragment,
        None,
        None,
    );
    let [width, height] = screen().map(|side| side as f32);
    let frame = Frame::at(screen(), TIME.into());
    let inputs = Inputs {
        resolution: [width, height, 1.0],
        time: TIME,
        mouse: [0.0; 4],
        date: frame.date,
        frame: frame.index,
        time_delta: frame.delta,
        padding: [0.0; 2],
    };
    let buffer = uniform_buffer(gpu, bytemuck::bytes_of(&inputs));
    let queue = gpu.queue.clone();
    let group = bind_group(
        gpu,
        &pipeline.get_bind_group_layout(0),
        vec![buffer.as_entire_binding()],
    );
    let errors = scopes
        .into_iter()
        .rev()
        .filter_map(|scope| pollster::block_on(scope.pop()))
        .count();
    let upload = move || queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&inputs));
    (errors == 0).then_some((pipeline, group, upload))
}

/// Takes the files in order of name. One counts if it has a loop, reads no texture, and draws the
/// same picture both ways.
pub fn run(gpu: &Gpu, folder: &Path) -> Result {
    let mut paths = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    let context = gpu.context(FORMAT);
    let frame = Frame::at(screen(), TIME.into());
    let mut ratios = Vec::new();
    let canvas = Canvas::new(&context, screen())?;
    println!("\npublic");
    for path in paths {
        if ratios.len() == MAX_SHADERS {
            break;
        }
        let Ok(compiled) = compile(&[ShaderSource::file(&path)], &Options::default()) else {
            continue;
        };
        let effect = compiled.effect;
        let shader = &effect.passes[0].shader;
        if !shader.wgsl.contains("loop {") || !shader.inputs.is_empty() {
            continue;
        }
        let text = std::fs::read_to_string(&path).ok();
        let Some((pipeline, group, upload)) = text.and_then(|text| baseline(gpu, &text)) else {
            continue;
        };
        let mut theirs = |(): &(), encoder: &mut wgpu::CommandEncoder| {
            upload();
            let mut pass = canvas.begin(encoder, wgpu::Color::BLACK);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
            Ok(())
        };
        let values = Values::new(&effect);
        let mut pass = FullscreenPass::from_effect(&context, effect);
        let mut ours = |(): &(), encoder: &mut wgpu::CommandEncoder| {
            pass.prepare_values(encoder, &frame, &values)?;
            pass.render(&mut canvas.begin(encoder, wgpu::Color::BLACK));
            Ok(())
        };
        let name = path.file_stem().unwrap_or_default().display();
        let Difference { share, .. } = Difference::between(
            &picture(&canvas, &(), &mut theirs)?,
            &picture(&canvas, &(), &mut ours)?,
        );
        if share > MAX_SHARE {
            println!(
                "  {name}: left out, as {:.0}% of the pixels differ",
                share * 100.0
            );
            continue;
        }
        let methods: [Method<'_, ()>; 2] = [&mut theirs, &mut ours];
        let [theirs, ours] = race(gpu, BUDGET, &mut (), |()| (), methods)?;
        println!(
            "  {name}: {:8.3} -> {:8.3} ({:.2}x)",
            theirs.frame,
            ours.frame,
            theirs.frame / ours.frame
        );
        ratios.push(theirs.frame / ours.frame);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let least = ratios.iter().copied().fold(f64::MAX, f64::min);
    let most = ratios.iter().copied().fold(0.0, f64::max);
    println!(
        "  {} shaders: geometric mean {mean:.2}x, from {least:.2}x to {most:.2}x",
        ratios.len()
    );
    Ok(())
}
