//! Saving a shader.

use crate::stage::*;
use bevy_spritefx::{Fx, SpriteFxPlugin};
use spritefx::__private::Recipe;
use spritefx::{Effect, ShaderEffect};
use std::time::{Duration, Instant};

const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/reload");
const SOURCE: &str = include_str!("../shaders/paint.glsl");
const PATIENCE: Duration = Duration::from_secs(60);

/// [`Paint`], as if derived from a copy that the test may change.
struct Edited;

impl ShaderEffect for Edited {
    type Params = PaintParams;
    type Texture = PaintTexture;
    const EFFECT: &'static Effect = Paint::EFFECT;
    const RECIPE: Recipe = Recipe {
        root: FOLDER,
        sources: &["paint.glsl"],
        ..Paint::RECIPE
    };
}

/// Saves the shader with this expression for its colour.
fn save(color: &str) {
    std::fs::create_dir_all(FOLDER).unwrap();
    let source = SOURCE.replace("vec4(uColor", &format!("vec4({color}"));
    std::fs::write(format!("{FOLDER}/paint.glsl"), source).unwrap();
}

fn wait_for(stage: &mut Stage, color: Rgb) {
    let start = Instant::now();
    while stage.frame().at(0, 0) != color {
        assert!(start.elapsed() < PATIENCE, "it never became {color:?}");
    }
}

#[test]
fn sprites_and_cameras_follow_and_outlast_a_mistake() {
    save("uColor");
    let mut stage = Stage::with(SpriteFxPlugin::<Edited>::default());
    let sprite = stage.spawn((square(WHITE, 8.0), Fx::<Edited>::default()));
    assert_eq!(stage.frame().at(0, 0), RED);
    save("uColor.grb");
    wait_for(&mut stage, GREEN);

    save("uColour");
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(stage.settle().at(0, 0), GREEN);

    stage.entity(sprite).despawn();
    stage.insert(stage.camera, Fx::<Edited>::default());
    assert_eq!(stage.frame().at(0, 0), GREEN);
    save("uColor.gbr");
    wait_for(&mut stage, BLUE);
}
