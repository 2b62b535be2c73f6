//! Times ways of drawing one frame against each other.

use crate::Result;
use spritefx::headless::{Canvas, Gpu};
use std::time::{Duration, Instant};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Records a whole frame of the state `S`.
pub type Method<'a, S> = &'a mut dyn FnMut(&S, &mut wgpu::CommandEncoder) -> Result;

#[derive(Clone, Copy)]
pub struct Times {
    /// Up to the return of `submit`.
    pub cpu: f64,
    /// Until the GPU has finished.
    pub frame: f64,
}

/// The share of pixels that differ by more than 3/255, and the mean difference.
pub fn difference(a: &[u8], b: &[u8]) -> (f64, f64) {
    let errors = a.chunks(4).zip(b.chunks(4)).map(|(a, b)| {
        (0..3)
            .map(|part| a[part].abs_diff(b[part]))
            .fold(0, u8::max)
    });
    let (differing, sum) = errors.fold((0.0, 0.0), |(count, sum), error| {
        (count + f64::from(error > 3), sum + f64::from(error))
    });
    (differing * 4.0 / a.len() as f64, sum * 4.0 / a.len() as f64)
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
    if pictures[0]
        .chunks(4)
        .all(|pixel| pixel == &pictures[0][..4])
    {
        return Err("the picture is blank".into());
    }
    // A pass rounds to 8 bits where a fused stage does not, so a threshold can fall on the other side.
    match pictures
        .iter()
        .map(|other| difference(&pictures[0], other))
        .find(|&(share, mean)| share > 0.01 || mean > 1.0)
    {
        Some((share, mean)) => Err(format!(
            "the pictures differ in {:.1}% of pixels, by {mean:.2}/255 on average",
            share * 100.0
        )
        .into()),
        None => Ok(()),
    }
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
    while start.elapsed() < budget && samples[0].len() < 400 {
        for (method, samples) in methods.iter_mut().zip(&mut samples) {
            for turn in 0..5 {
                advance(state);
                let begun = Instant::now();
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                method(state, &mut encoder)?;
                gpu.queue.submit([encoder.finish()]);
                let cpu = begun.elapsed().as_secs_f64() * 1e3;
                gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                // The first frame of a turn finds the caches full of another method's data.
                samples.extend((turn > 0).then(|| [cpu, begun.elapsed().as_secs_f64() * 1e3]));
            }
        }
    }
    Ok(samples.map(|mut samples| {
        let [cpu, frame] = [0, 1].map(|part| {
            samples.sort_by(|a: &[f64; 2], b| a[part].total_cmp(&b[part]));
            samples[samples.len() / 2][part]
        });
        Times { cpu, frame }
    }))
}

pub fn report(name: &str, baseline: Times, ours: Times) {
    let column = |baseline: f64, ours: f64| {
        format!("{baseline:8.3} -> {ours:7.3} ({:6.2}x)", baseline / ours)
    };
    println!(
        "  {name:44} frame {}   cpu {}",
        column(baseline.frame, ours.frame),
        column(baseline.cpu, ours.cpu)
    );
}
