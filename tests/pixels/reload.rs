//! Hot reload, with real saves.

use crate::rig::*;
use spritefx::compiler::{Options, ShaderSource};
use spritefx::headless::Canvas;
use spritefx::{Filter, Frame, ReloadError, Reloader, ShaderEffect, Sprite, SpriteBatch, Watcher};
use std::time::{Duration, Instant};

/// Polls until there is a result that `is_wanted`. A save may be seen half done first.
fn wait<T>(mut poll: impl FnMut() -> Option<T>, is_wanted: impl Fn(&T) -> bool) -> T {
    let start = Instant::now();
    loop {
        match poll() {
            Some(result) if is_wanted(&result) => return result,
            _ => assert!(
                start.elapsed() < Duration::from_secs(30),
                "the save was not seen"
            ),
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/paint.glsl")]
struct Built;

const ROOT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/reload");

/// The derived effect, with its files in a folder that the test may write to.
struct Moved;

impl ShaderEffect for Moved {
    type Params = BuiltParams;
    type Texture = BuiltTexture;
    const EFFECT: &'static spritefx::Effect = Built::EFFECT;
    const RECIPE: spritefx::__private::Recipe = spritefx::__private::Recipe {
        root: ROOT,
        ..Built::RECIPE
    };
}

#[test]
fn a_running_batch_takes_good_saves_and_keeps_its_sprites() {
    let folder = std::path::Path::new(ROOT).join("tests/shaders");
    let original = include_str!("../shaders/paint.glsl");
    let save = |name: &str, text: &str| std::fs::write(folder.join(name), text).unwrap();
    std::fs::create_dir_all(&folder).unwrap();
    save("paint.glsl", original);
    let mut reloader = Reloader::new::<Moved>().unwrap();
    assert!(reloader.poll().is_none(), "nothing has changed yet");

    let context = context();
    let frame = Frame::new([2, 2]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let atlas = Picture::corners().texture(&context, Filter::Linear);
    let mut batch = SpriteBatch::<Moved>::new(&context, &atlas);
    let mut encoder = canvas.encoder();
    batch
        .prepare(
            &mut encoder,
            &frame,
            [(
                Sprite::new(atlas.whole(), [1.0; 2]),
                BuiltParams::default().with_color([0.0, 0.0, 1.0]),
            )],
        )
        .unwrap();
    canvas.submit(encoder).unwrap();
    let mut reloaded = |reloader: &mut Reloader| {
        batch
            .set_effect(wait(|| reloader.poll(), Result::is_ok).unwrap())
            .unwrap();
        let mut encoder = canvas.encoder();
        batch
            .update(
                &mut encoder,
                &frame,
                std::iter::empty::<(_, _, BuiltParams)>(),
            )
            .unwrap();
        batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
        Picture::read(&canvas, encoder).at(0, 0)
    };

    save("order.glsl", "#define ORDER bgr");
    let edited = format!(
        "#include \"order.glsl\"\n{}",
        original.replace("uColor *", "uColor.ORDER *")
    );
    save("paint.glsl", &edited);
    assert_eq!(reloaded(&mut reloader), RED);
    save("order.glsl", "#define ORDER rbg");
    assert_eq!(reloaded(&mut reloader), GREEN);

    for (broken, message) in [
        ("", "empty"),
        (&edited[..edited.len() - 20], "expected"),
        (
            &edited.replace("uAlpha)", "uAlpah)"),
            "did you mean `uAlpha`",
        ),
    ] {
        save("paint.glsl", broken);
        let is_reported = |result: &Result<_, ReloadError>| matches!(result, Err(ReloadError::Compile(error)) if error.to_string().contains(message));
        wait(|| reloader.poll(), is_reported).unwrap_err();
    }
    save("paint.glsl", &format!("uniform float uNew;\n{original}"));
    let error = wait(
        || reloader.poll(),
        |result| matches!(result, Err(ReloadError::Unsuitable(_))),
    )
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the effect's parameters or textures have changed (`float new` is new); rebuild the program to use it"
    );

    for (text, expected) in [(original, BLUE), (&edited, GREEN)] {
        save("paint.glsl.tmp", text);
        std::fs::rename(folder.join("paint.glsl.tmp"), folder.join("paint.glsl")).unwrap();
        assert_eq!(reloaded(&mut reloader), expected);
    }
}

#[test]
fn an_include_that_appears_later_cures_the_error() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("main.glsl"),
        shader("#include \"lib/level.glsl\"\nO = vec4(LEVEL);"),
    )
    .unwrap();
    let watcher = Watcher::new(
        vec![ShaderSource::file(folder.path().join("main.glsl"))],
        Options::default(),
    )
    .unwrap();
    assert!(
        watcher
            .poll()
            .unwrap()
            .unwrap_err()
            .to_string()
            .contains("cannot find")
    );
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    std::fs::write(folder.path().join("lib/level.glsl"), "#define LEVEL 1").unwrap();
    assert_eq!(
        wait(|| watcher.poll(), Result::is_ok).unwrap().files.len(),
        2
    );
}
