//! Every slider of every effect, along its whole length.

use super::Easel;
use crate::rig::*;
use spritefx::{Blend, Filter, Param};

/// A slider is tried in this many parts, and a colour's in two.
const PARTS: u32 = 8;
const VIEWPORT: [u32; 2] = [96, 96];

/// Values under which all of an effect's sliders count, where its defaults leave some idle.
const BUSY: [(&str, &[(&str, &str)]); 9] = [
    ("bloom", &[("strength", "3"), ("threshold", "1")]),
    ("crossfade", &[("zoom", "1")]),
    ("focus", &[("angle", "30")]),
    ("ground_shadow", &[("feet", "0")]),
    ("iris", &[("shape", "box")]),
    ("mask", &[("roundness", "0.5")]),
    ("palette", &[("row", "100")]),
    ("posterize", &[("dither", "1")]),
    ("wind", &[("dampening", "0.1"), ("light_multiply", "60")]),
];
/// Sliders that go on past what an 8-bit picture can show, and how far they are tried.
const LIMITS: [(&str, &str, f64); 2] = [
    // The rest is for HDR.
    ("bloom", "threshold", 1.0),
    // No two colours are farther apart than the root of 3.
    ("palette", "tolerance", 1.75),
];

/// Small colourful patches, from black to white, in a square with a hole and a notch.
fn patches(side: u32) -> Picture {
    let mut rng = fastrand::Rng::with_seed(18);
    let colors: Vec<_> = (0..1024)
        .map(|_| {
            let (grey, share) = (rng.f32().mul_add(1.2, -0.1), rng.f32());
            [(); 3].map(|()| (255.0 * (grey + (rng.f32() - grey) * share)) as u8)
        })
        .collect();
    Picture::from_fn([side; 2], |x, y| {
        let [column, row] = [x, y].map(|it| it * 32 / side);
        let [red, green, blue] = colors[(32 * row + column) as usize];
        let is_notch = column < 3 && (12..18).contains(&row);
        [red, green, blue, if is_notch { 0 } else { 255 }]
    })
}

fn busy_shot(text: &str, name: &str) -> Shot {
    let mut shot = Shot::of(text, VIEWPORT);
    shot.blend = Blend::Alpha;
    let settings = BUSY.iter().filter(|(effect, _)| *effect == name);
    for (param, value) in settings.flat_map(|(_, values)| *values) {
        shot = shot.set(param, value);
    }
    if name == "palette" {
        let colors = patches(256);
        let rows = Picture::from_fn([4, 256], |x, y| colors.at(100 + 8 * x, y));
        shot = shot.with(4, &rows, Filter::Nearest);
    }
    shot
}

/// The values at which a slider is cut into equal parts, or the choices.
fn stops(param: &Param) -> Vec<f64> {
    if !param.choices.is_empty() {
        return param.choices.iter().map(|it| f64::from(it.value)).collect();
    }
    let Some((low, high)) = param.range else {
        return Vec::new();
    };
    let parts = if param.color { 2 } else { PARTS };
    let stop = |index| {
        let share = f64::from(index) / f64::from(parts);
        let number = match param.log {
            true => low * (high / low).powf(share),
            false => low + (high - low) * share,
        };
        param.ty.scalar.decode(param.ty.scalar.encode(number))
    };
    let mut stops: Vec<_> = (0..=parts).map(stop).collect();
    stops.dedup();
    stops
}

/// Runs `try_it` with one number of a parameter changed.
fn with_number<T>(
    shot: &mut Shot,
    (param, component): (&Param, usize),
    number: f64,
    try_it: impl FnOnce(&mut Shot) -> T,
) -> T {
    let before = shot.values.clone();
    param.set_number(shot.values.edit().1, component, number);
    let result = try_it(shot);
    shot.values = before;
    result
}

fn sliders(params: &[Param]) -> impl Iterator<Item = (&Param, usize)> {
    params
        .iter()
        .flat_map(|param| (0..param.ty.components()).map(move |component| (param, component)))
}

/// A part of a slider may need to be seen from afar or from near, or at another moment.
const VIEWS: [(f32, f64); 5] = [(0.5, 0.1), (0.2, 0.7), (4.0, 1.3), (0.5, 2.9), (0.5, 0.85)];

#[test]
fn every_slider_does_something_along_its_whole_length() {
    let art = patches(160);
    let mut dead = Vec::new();
    for file in spritefx_effects::EFFECTS {
        let mut shot = busy_shot(file.name, file.name);
        let mut easel = Easel::new(&shot, &art);
        let params = shot.values.params().to_vec();
        for slider in sliders(&params) {
            let mut draw = |number, (scale, time)| {
                shot.frame.time = time;
                with_number(&mut shot, slider, number, |shot| easel.draw(shot, scale))
            };
            let mut stops = stops(slider.0);
            for (effect, param, limit) in LIMITS {
                stops.retain(|&stop| {
                    stop <= limit || (effect, param) != (file.name, &slider.0.name)
                });
            }
            let pictures: Vec<_> = stops.iter().map(|&stop| draw(stop, VIEWS[0])).collect();
            let differ = |a: &Picture, b: &Picture| a.differences(b, 2) >= 4;
            for (ends, pictures) in stops.windows(2).zip(pictures.windows(2)) {
                let shows = |&view| differ(&draw(ends[0], view), &draw(ends[1], view));
                if !differ(&pictures[0], &pictures[1]) && !VIEWS[1..].iter().any(shows) {
                    let (param, component) = slider;
                    dead.push(format!(
                        "{} {}[{component}] {ends:?}",
                        file.name, param.name
                    ));
                }
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn no_effect_is_cut_off_by_its_padding_at_either_end_of_any_slider() {
    let solid = Picture::from_fn([40, 24], |_, _| WHITE);
    let mut cut = Vec::new();
    for file in spritefx_effects::EFFECTS {
        if !file.source.contains("@padding") {
            continue;
        }
        let roomy = format!("{}// @padding 48\n", file.source);
        let mut shot = busy_shot(file.source, file.name);
        let mut tight = Easel::new(&shot, &solid);
        let mut roomy = Easel::new(&busy_shot(&roomy, file.name), &solid);
        let params = shot.values.params().to_vec();
        for slider in sliders(&params).filter(|(param, _)| !param.color) {
            let mut ends = stops(slider.0);
            if slider.0.choices.is_empty() {
                ends = slider
                    .0
                    .range
                    .map_or(vec![0.0, 1.0], |(low, high)| vec![low, high]);
            }
            for end in ends {
                let count = with_number(&mut shot, slider, end, |shot| {
                    tight.draw(shot, 1.0).differences(&roomy.draw(shot, 1.0), 3)
                });
                if count > 0 {
                    cut.push(format!("{} {} {end}: {count}", file.name, slider.0.name));
                }
            }
        }
    }
    assert!(cut.is_empty(), "{cut:#?}");
}
