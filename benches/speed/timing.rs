//! Times ways of drawing one frame against each other.

use crate::Result;
use spritefx::headless::{Canvas, Gpu};
use std::time::{Duration, Instant};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A pixel differs when a channel is further off than this many levels of 255.
const TOLERANCE: u8 = 3;
/// How far two methods' pictures may be apart. A pass rounds to 8 bits where a fused stage does
/// not, so a threshold can fall on the other side.
const MAX_DIFFERENCE: Difference = Difference {
    share: 0.01,
    mean: 1.0,
};
/// Where two methods draw an effect by different means, they may be this share as far apart as the
/// baseline is from a control: its own picture with that effect left out or weakened.
const MAX_SHARE_OF_CONTROL: f64 = 0.5;
const FRAMES_PER_TURN: usize = 5;
const MAX_TIMED_FRAMES: usize = 400;

/// Records a whole frame of the state `S`.
pub type Method<'a, S> = &'a mut dyn FnMut(&S, &mut wgpu::CommandEncoder) -> Result;

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Times {
    /// Up to the return of `submit`.
    pub cpu: f64,
    /// Until the GPU has finished.
    pub frame: f64,
}

/// How far apart two pictures' colours are.
pub struct Difference {
    /// The share of pixels that differ by more than [`TOLERANCE`].
    pub share: f64,
    /// In levels of 255.
    pub mean: f64,
}

impl Difference {
    pub fn between(first: &[u8], second: &[u8]) -> Self {
        let mut differing = 0.0;
        let mut sum = 0.0;
        for (first, second) in first.chunks(4).zip(second.chunks(4)) {
            let errors = (0..3).map(|channel| first[channel].abs_diff(second[channel]));
            let error = errors.fold(0, u8::max);
            differing += f64::from(error > TOLERANCE);
            sum += f64::from(error);
        }
        let pixels = (first.len() / 4) as f64;
        Self {
            share: differing / pixels,
            mean: sum / pixels,
        }
    }
}

pub fn picture<S>(canvas: &Canvas, state: &S, method: Method<'_, S>) -> Result<Vec<u8>> {
    let mut encoder = canvas.encoder();
    method(state, &mut encoder)?;
    Ok(canvas.read(encoder)?)
}

/// Fails unless every method draws the first one's picture, and that picture is not blank.
pub fn check_pictures<S>(canvas: &Canvas, state: &S, methods: &mut [Method<'_, S>]) -> Result {
    let pictures = methods
        .iter_mut()
        .map(|method| picture(canvas, state, *method))
        .collect::<Result<Vec<_>>>()?;
    let first = &pictures[0];
    if first.chunks(4).all(|pixel| pixel == &first[..4]) {
        return Err("the picture is blank".into());
    }
    for other in &pictures[1..] {
        let Difference { share, mean } = Difference::between(first, other);
        if share > MAX_DIFFERENCE.share || mean > MAX_DIFFERENCE.mean {
            let percent = share * 100.0;
            let message = format!(
                "the pictures differ in {percent:.1}% of pixels, by {mean:.2}/255 on average"
            );
            return Err(message.into());
        }
    }
    Ok(())
}

/// The looser check, for effects that the baseline only approximates. The control itself fails it.
pub fn check_likeness(baseline: &[u8], ours: &[u8], control: &[u8]) -> Result {
    let error = Difference::between(baseline, ours).mean;
    let effect = Difference::between(baseline, control).mean;
    if error < effect * MAX_SHARE_OF_CONTROL {
        return Ok(());
    }
    let message = format!(
        "the pictures differ by {error:.2}/255 on average, and the control by only {effect:.2}"
    );
    Err(message.into())
}

fn median(samples: &[Times], part: fn(&Times) -> f64) -> f64 {
    let mut values: Vec<f64> = samples.iter().map(part).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs the methods in turns of a few frames each, so that a change of clock speed falls on all
/// alike. `advance` is the game's own work, and is not timed.
pub fn race<S, const N: usize>(
    gpu: &Gpu,
    budget: Duration,
    state: &mut S,
    advance: fn(&mut S),
    mut methods: [Method<'_, S>; N],
) -> Result<[Times; N]> {
    let start = Instant::now();
    let mut samples = [(); N].map(|()| Vec::new());
    while samples[0].is_empty() || (start.elapsed() < budget && samples[0].len() < MAX_TIMED_FRAMES)
    {
        for (method, samples) in methods.iter_mut().zip(&mut samples) {
            for index in 0..FRAMES_PER_TURN {
                advance(state);
                let begun = Instant::now();
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                method(state, &mut encoder)?;
                gpu.queue.submit([encoder.finish()]);
                let cpu = begun.elapsed().as_secs_f64() * 1e3;
                gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                let frame = begun.elapsed().as_secs_f64() * 1e3;
                // The first frame of a turn finds the caches full of another method's data.
                if index > 0 {
                    samples.push(Times { cpu, frame });
                }
            }
        }
    }
    Ok(samples.map(|samples| Times {
        cpu: median(&samples, |times| times.cpu),
        frame: median(&samples, |times| times.frame),
    }))
}

/// Prints a line, and gives how many times faster our whole frame is.
pub fn report(name: &str, baseline: Times, ours: Times) -> f64 {
    let column = |baseline: f64, ours: f64| {
        format!("{baseline:8.3} -> {ours:7.3} ({:6.2}x)", baseline / ours)
    };
    println!(
        "  {name:44} frame {}   cpu {}",
        column(baseline.frame, ours.frame),
        column(baseline.cpu, ours.cpu)
    );
    baseline.frame / ours.frame
}
