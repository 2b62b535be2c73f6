//! `spritefx render`.

use crate::args::Render;
use crate::error::Usage;
use crate::export::Export;
use crate::files;
use crate::images::Images;
use crate::scene::{Scene, Surface};
use crate::sweep::Sweep;
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use spritefx::compiler::Options;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Blend, Frame, TextureOptions, Values};

pub fn run(args: &Render) -> Result<()> {
    let inputs = &args.inputs;
    let export = Export::new(args)?;
    if inputs.region.is_some() && !inputs.sprite {
        bail!(Usage("`--region` needs `--sprite`".into()));
    }
    // A driver takes longer to start than most shaders take to compile, so both go at once.
    let opening = std::thread::spawn(Gpu::new);
    let prepared = files::compile(
        &inputs.files,
        &Options {
            sprite: inputs.sprite,
            ..Options::default()
        },
    )
    .and_then(|compiled| {
        let values = files::initial_values(&compiled, inputs)?;
        let images = Images::load(&compiled, inputs)?;
        let sweeps = args
            .animate
            .iter()
            .map(|spec| Sweep::new(spec, &values))
            .collect::<Result<Vec<_>>>()?;
        files::protect(
            &args.output,
            compiled
                .files
                .iter()
                .chain(&images.paths)
                .chain(&inputs.preset),
        )?;
        Ok((compiled, values, images, sweeps))
    });
    let gpu = opening.join();
    let (compiled, values, images, sweeps) = prepared?;
    let Ok(gpu) = gpu else {
        bail!("the graphics driver failed to start")
    };

    let context = gpu?.context(wgpu::TextureFormat::Rgba8Unorm);
    let options = TextureOptions {
        filter: inputs.filter.map(Into::into).unwrap_or_default(),
        wrap: inputs.wrap.into(),
        ..Default::default()
    };
    let surface = if inputs.sprite {
        Surface::Sprite(inputs.region, Blend::Replace)
    } else {
        Surface::Fullscreen
    };
    let scene = Scene::new(&context, &compiled.effect, &images, options, surface)?;
    let values_at = |index: u32| {
        let mut values = values.clone();
        sweeps.iter().for_each(|sweep| {
            sweep.apply(
                &mut values,
                index as f32 / (export.frames - 1).max(1) as f32,
            )
        });
        values
    };
    let size = scene.frame_size().map_or(args.size, |frame| {
        let paddings = (0..if sweeps.is_empty() { 1 } else { export.frames })
            .map(|index| compiled.padding(values_at(index).words(), frame));
        let padding = paddings.fold([0, 0], |most, padding| {
            [most[0].max(padding[0]), most[1].max(padding[1])]
        });
        [0, 1].map(|axis| (frame[axis] + 2 * padding[axis]) * args.scale)
    });

    let time_of = |index: u32| args.time + f64::from(index) / f64::from(args.fps);
    let has_state = compiled
        .effect
        .buffers
        .iter()
        .any(|buffer| buffer.persistent);
    let steps = if has_state {
        Frame::at(size, time_of(export.frames - 1))
            .index
            .saturating_add(1)
    } else {
        export.frames
    };
    let progress = if steps > 1 {
        ProgressBar::new(steps.into())
    } else {
        ProgressBar::hidden()
    };
    progress.set_style(ProgressStyle::with_template(
        "{wide_bar} {pos}/{len} frames, {eta} left",
    )?);
    let mut player = Player {
        canvas: Canvas::new(&context, size)?,
        scene,
        size,
        scale: args.scale as f32,
        next_step: has_state.then_some(0),
        progress,
    };
    files::replace(&args.output, |file| {
        export.write(file, size, &mut |index| {
            player.draw(time_of(index), &values_at(index))
        })
    })?;
    player.progress.finish_and_clear();
    Ok(())
}

struct Player {
    canvas: Canvas,
    scene: Scene,
    size: [u32; 2],
    scale: f32,
    /// For an effect with state, the first of its 60 frames a second that has not been run.
    next_step: Option<u32>,
    progress: ProgressBar,
}

impl Player {
    fn draw(&mut self, time: f64, values: &Values) -> Result<Vec<u8>> {
        let wanted = Frame::at(self.size, time);
        let mut encoder = self.canvas.encoder();
        let first = self.next_step.unwrap_or(wanted.index);
        for step in first..=wanted.index {
            let frame = if step == wanted.index {
                wanted
            } else {
                Frame::at(self.size, f64::from(step) / 60.0)
            };
            self.scene
                .prepare(&mut encoder, &frame, values, self.scale)?;
            self.progress.inc(1);
            if step < wanted.index {
                self.canvas
                    .submit(std::mem::replace(&mut encoder, self.canvas.encoder()))?;
            }
        }
        self.next_step = self
            .next_step
            .map(|_| first.max(wanted.index.saturating_add(1)));
        self.scene.draw(&self.canvas, &mut encoder);
        Ok(self.canvas.read(encoder)?)
    }
}
