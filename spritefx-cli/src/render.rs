//! `spritefx render`.

use crate::args::Render;
use crate::error::Usage;
use crate::export::Export;
use crate::files;
use crate::images::Images;
use crate::pixels::{self, Storage};
use crate::scene::{Placement, Scene, Surface};
use crate::slots;
use crate::sweep::Sweep;
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use spritefx::compiler::{Compiled, Options};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Effect, Frame, TextureOptions, Values};

/// The rate at which [`Frame::at`] counts frames, and so at which buffers are run.
const STEPS_PER_SECOND: f64 = 60.0;

pub fn run(args: &Render) -> Result<()> {
    let export = Export::new(args)?;
    if let Some(option) = args.inputs.sprite_option().filter(|_| !args.inputs.sprite) {
        bail!(Usage(format!("`{option}` needs `--sprite`")));
    }
    if args.inputs.atlas.is_some() && args.inputs.cut().is_none() {
        bail!(Usage("`--atlas` needs `--frame` or `--tag`".into()));
    }
    // A driver takes longer to start than most shaders take to compile, so both go at once.
    let opening = std::thread::spawn(pixels::open_gpu);
    let job = Job::load(args, export.frames);
    let gpu = opening.join();
    let job = job?;
    let Ok(gpu) = gpu else {
        bail!("the graphics driver failed to start")
    };
    let mut player = Player::new(&job, &gpu?)?;
    files::replace(&args.output, |file| {
        export.write(file, player.size, &mut |index| player.draw(index))
    })?;
    player.progress.finish_and_clear();
    Ok(())
}

/// What to draw: all that is known without a GPU.
struct Job<'a> {
    args: &'a Render,
    frames: u32,
    compiled: Compiled,
    values: Values,
    images: Images,
    sweeps: Vec<Sweep>,
}

impl<'a> Job<'a> {
    fn load(args: &'a Render, frames: u32) -> Result<Self> {
        let inputs = &args.inputs;
        let options = Options {
            sprite: inputs.sprite,
            ..Options::default()
        };
        let compiled = files::compile(&inputs.files, &options)?;
        let values = files::initial_values(&compiled, inputs)?;
        let images = Images::load(&compiled, inputs)?;
        note_empty_channels(&compiled.effect, &images);
        let sweeps = args.animate.iter().map(|spec| Sweep::new(spec, &values));
        let sweeps = sweeps.collect::<Result<_>>()?;
        let read = compiled.files.iter().chain(&images.paths);
        files::protect(&args.output, read.chain(&inputs.preset))?;
        Ok(Self {
            args,
            frames,
            compiled,
            values,
            images,
            sweeps,
        })
    }

    fn time(&self, index: u32) -> f64 {
        self.args.time + f64::from(index) / f64::from(self.args.fps)
    }

    fn values(&self, index: u32) -> Values {
        let mut values = self.values.clone();
        for sweep in &self.sweeps {
            sweep.apply(&mut values, index as f32 / (self.frames - 1).max(1) as f32);
        }
        values
    }

    /// The pixels that hold a sprite with the widest padding of any frame.
    fn sprite_size(&self, frame: [u32; 2]) -> [u32; 2] {
        let different = if self.sweeps.is_empty() {
            1
        } else {
            self.frames
        };
        let mut widest = [0, 0];
        for index in 0..different {
            let padding = self.compiled.padding(self.values(index).words(), frame);
            widest = [0, 1].map(|axis| widest[axis].max(padding[axis]));
        }
        [0, 1].map(|axis| (frame[axis] + 2 * widest[axis]) * self.args.scale)
    }
}

/// A channel with no image is clear, which can leave the whole picture so.
fn note_empty_channels(effect: &Effect, images: &Images) {
    let channels = effect.textures.iter().zip(&images.by_slot);
    for (index, (slot, image)) in channels.enumerate().take(slots::CHANNELS) {
        if image.is_none() && slots::is_read(effect, index) {
            eprintln!(
                "note: {} has no image, and reads as clear; give it one with `--channel{index} \
                 IMAGE`, or read the picture from channel 0",
                slot.label
            );
        }
    }
}

struct Player<'a> {
    job: &'a Job<'a>,
    canvas: Canvas,
    storage: Storage,
    scene: Scene,
    size: [u32; 2],
    /// For an effect with state, the first of its steps that has not been run.
    next_step: Option<u32>,
    progress: ProgressBar,
}

impl<'a> Player<'a> {
    fn new(job: &'a Job<'a>, gpu: &Gpu) -> Result<Self> {
        let inputs = &job.args.inputs;
        let effect = &job.compiled.effect;
        let (surface, storage) = if inputs.sprite {
            let surface = Surface::Sprite {
                cut: inputs.cut().unwrap_or_default(),
                snaps: inputs.snap,
            };
            (surface, Storage::for_sprite(gpu)?)
        } else {
            (Surface::Fullscreen, Storage::Bytes)
        };
        let context = gpu.context(storage.target());
        let options = TextureOptions {
            filter: inputs.filter.map(Into::into).unwrap_or_default(),
            wrap: inputs.wrap.into(),
            ..Default::default()
        };
        let scene = Scene::new(&context, effect, &job.images, options, &surface)?;
        let size = match (&job.images.backdrop, scene.frame_size()) {
            (Some(backdrop), _) => backdrop.dimensions().into(),
            (None, Some(frame)) => job.sprite_size(frame),
            (None, None) => job.args.size,
        };
        let has_state = effect.buffers.iter().any(|buffer| buffer.persistent);
        let steps = if has_state {
            let last = Frame::at(size, job.time(job.frames - 1));
            last.index.saturating_add(1)
        } else {
            job.frames
        };
        Ok(Self {
            job,
            canvas: Canvas::new(&context, size)?,
            storage,
            scene,
            size,
            next_step: has_state.then_some(0),
            progress: progress_bar(steps)?,
        })
    }

    /// The frame with this index, as straight RGBA.
    fn draw(&mut self, index: u32) -> Result<Vec<u8>> {
        let wanted = Frame::at(self.size, self.job.time(index));
        let values = self.job.values(index);
        let placement = Placement {
            sprite_scale: self.job.args.scale as f32,
            backdrop_scale: 1.0,
            pan: [0.0; 2],
        };
        let first = self.next_step.unwrap_or(wanted.index);
        for step in first..wanted.index {
            let frame = Frame::at(self.size, f64::from(step) / STEPS_PER_SECOND);
            let mut encoder = self.canvas.encoder();
            self.scene
                .prepare(&mut encoder, &frame, &values, placement)?;
            self.canvas.submit(encoder)?;
            self.progress.inc(1);
        }
        let mut encoder = self.canvas.encoder();
        // Above the rate of the steps, several frames show the same one.
        if first <= wanted.index {
            self.scene
                .prepare(&mut encoder, &wanted, &values, placement)?;
            self.progress.inc(1);
        }
        if let Some(next) = &mut self.next_step {
            *next = first.max(wanted.index.saturating_add(1));
        }
        self.scene.draw(&self.canvas, &mut encoder);
        Ok(self.storage.to_rgba(self.canvas.read(encoder)?))
    }
}

fn progress_bar(steps: u32) -> Result<ProgressBar> {
    if steps <= 1 {
        return Ok(ProgressBar::hidden());
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
    Ok(ProgressBar::new(steps.into()).with_style(style))
}
