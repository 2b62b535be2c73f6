//! Commands that are planned first and recorded later, so that an error comes before any has run.

use crate::device::LABEL;
use std::ops::Range;

/// One command of an upload.
pub enum Step {
    /// Copies `length` bytes from `start` in `chunk` to `offset` in `target`.
    Copy {
        chunk: wgpu::Buffer,
        start: u64,
        length: u64,
        target: wgpu::Buffer,
        offset: u64,
    },
    /// Runs a compute shader on what has been copied.
    Dispatch {
        pipeline: wgpu::ComputePipeline,
        bind_group: wgpu::BindGroup,
        workgroups: u32,
    },
    /// Draws to a texture.
    Draw(DrawStep),
}

/// A draw to one layer of a texture, with no depth.
pub struct DrawStep {
    pub target: wgpu::TextureView,
    /// With `Load`, it shares the render pass of a draw to the same view just before it.
    pub load: wgpu::LoadOp<wgpu::Color>,
    pub pipeline: wgpu::RenderPipeline,
    pub bind_group: wgpu::BindGroup,
    pub vertex_buffer: wgpu::Buffer,
    /// The bytes of the instances in `vertex_buffer`.
    pub bytes: Range<u64>,
    pub vertices: u32,
    pub instances: u32,
}

/// Records steps in order.
pub fn record(steps: &[Step], encoder: &mut wgpu::CommandEncoder) {
    for run in steps.chunk_by(shares_pass) {
        match &run[0] {
            Step::Copy {
                chunk,
                start,
                length,
                target,
                offset,
            } => encoder.copy_buffer_to_buffer(chunk, *start, target, *offset, *length),
            Step::Dispatch {
                pipeline,
                bind_group,
                workgroups,
            } => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bind_group, &[]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
            }
            Step::Draw(first) => {
                let mut pass = begin_pass(encoder, &first.target, first.load);
                for step in run {
                    if let Step::Draw(draw) = step {
                        pass.set_pipeline(&draw.pipeline);
                        pass.set_bind_group(0, &draw.bind_group, &[]);
                        pass.set_vertex_buffer(0, draw.vertex_buffer.slice(draw.bytes.clone()));
                        pass.draw(0..draw.vertices, 0..draw.instances);
                    }
                }
            }
        }
    }
}

fn shares_pass(step: &Step, next: &Step) -> bool {
    matches!(
        (step, next),
        (Step::Draw(draw), Step::Draw(next))
            if draw.target == next.target && next.load == wgpu::LoadOp::Load
    )
}

/// Begins a pass that draws to one of the runtime's own textures.
pub fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'e> {
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: LABEL,
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}
