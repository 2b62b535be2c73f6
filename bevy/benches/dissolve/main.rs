//! Times whole frames of moving, dissolving sprites: with `Fx`, and with Bevy's own best.
//!
//! `cargo bench --bench dissolve`. With `-- small` it draws a sixty-fourth of the pixels and the
//! sprites, which checks the pictures on a software renderer. They are saved in `target/tmp`.

mod baseline;
mod crowd;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_spritefx::effects::{Dissolve, DissolveParams};
use bevy_spritefx::{Fx, FxOptions, SpriteFxPlugin};
use crowd::{Member, Motion, Scene, advance, scatter};
use std::time::Instant;

const SCREEN: UVec2 = uvec2(1920, 1080);
/// The number of sprites, and their scale.
const CROWDS: [(u32, f32); 3] = [(2_000, 2.0), (20_000, 1.0), (100_000, 0.5)];
/// The two sides take turns, so that a change in the machine's speed falls on both.
const TURNS: usize = 4;
const FRAMES_PER_TURN: usize = 15;
/// Frames in which Bevy loads its shaders, and then frames of motion before pictures are compared.
const SETTLING_FRAMES: usize = 20;
/// The two sides blend embers in different colour spaces, so they must differ by no more than this
/// share of what those frames of motion change.
const MAX_DIFFERENCE: f64 = 0.25;

fn add_ours(app: &mut App, art: Handle<Image>, crowd: &[Member]) {
    fn burn(mut all: Query<&mut Fx<Dissolve>>) {
        all.par_iter_mut().for_each(|mut fx| {
            let amount = advance(fx.amount());
            fx.set_amount(amount);
        });
    }
    app.add_plugins(SpriteFxPlugin::<Dissolve>::default())
        .add_systems(Update, burn.in_set(Motion));
    for member in crowd {
        app.world_mut().spawn((
            member.body,
            Sprite::from_image(art.clone()),
            Fx::<Dissolve>::new(DissolveParams::default().with_amount(member.amount)),
            FxOptions::default().with_seed(member.index),
        ));
    }
}

/// The pictures before and after some motion.
fn pictures(scene: &mut Scene, name: &str) -> [Image; 2] {
    [false, true].map(|is_moving| {
        scene.set_moving(is_moving);
        for _ in 0..SETTLING_FRAMES {
            scene.step();
        }
        scene.set_moving(false);
        let picture = scene.picture();
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        let file = picture.clone().try_into_dynamic().expect("it is RGBA");
        file.save(path).expect("the picture is saved");
        picture
    })
}

/// The mean difference of a channel, in levels.
fn difference(first: &Image, second: &Image) -> f64 {
    let [first, second] = [first, second].map(|it| it.data.as_deref().expect("it has texels"));
    let levels = first.iter().zip(second).map(|(a, b)| a.abs_diff(*b));
    levels.map(f64::from).sum::<f64>() / first.len() as f64
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    bevy::log::LogPlugin {
        level: bevy::log::Level::ERROR,
        ..default()
    }
    .build(&mut App::new());
    let is_small = std::env::args().any(|argument| argument == "small");
    let shrink = if is_small { 8 } else { 1 };
    let size = SCREEN / shrink;
    let mut adapter = String::new();
    println!("| Sprites | Bevy, ms | `Fx`, ms | Speed-up | Picture difference, levels |");
    println!("|---|---|---|---|---|");
    for (count, scale) in CROWDS {
        let count = count / (shrink * shrink);
        let crowd = scatter(count, scale, size);
        let mut scenes =
            [baseline::add, add_ours].map(|add| Scene::new(size, |app, art| add(app, art, &crowd)));
        let info = scenes[0].app.world().resource::<RenderAdapterInfo>();
        adapter.clone_from(&info.name);

        let [still, theirs] = pictures(&mut scenes[0], &format!("bevy-{count}"));
        let [_, ours] = pictures(&mut scenes[1], &format!("fx-{count}"));
        let error = difference(&theirs, &ours);
        let allowed = MAX_DIFFERENCE * difference(&theirs, &still);
        assert!(
            error < allowed,
            "pictures differ by {error}, not under {allowed}"
        );

        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            for (scene, times) in scenes.iter_mut().zip(&mut times) {
                scene.set_moving(true);
                for _ in 0..FRAMES_PER_TURN {
                    let start = Instant::now();
                    scene.step();
                    times.push(start.elapsed().as_secs_f64() * 1e3);
                }
            }
        }
        let [theirs, ours] = times.map(median);
        let ratio = theirs / ours;
        println!("| {count} | {theirs:.2} | {ours:.2} | {ratio:.2} | {error:.2} |");
    }
    println!("\nMedian frames at {}x{} on {adapter}.", size.x, size.y);
}
