//! Hot reload, with real saves.

use crate::rig::*;
use spritefx::compiler::{Options, ShaderSource};
use spritefx::headless::Canvas;
use spritefx::{Filter, Frame, ReloadError, Reloader, ShaderEffect, Sprite, SpriteBatch, Watcher};
use std::path::Path;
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
const EDITED_ROOT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/reload-edited");

/// The derived effect, with its files in a folder that one test may write to.
struct Moved<const EDITED: bool = false>;

impl<const EDITED: bool> ShaderEffect for Moved<EDITED> {
    type Params = BuiltParams;
    type Texture = BuiltTexture;
    const EFFECT: &'static spritefx::Effect = Built::EFFECT;
    const RECIPE: spritefx::__private::Recipe = spritefx::__private::Recipe {
        root: if EDITED { EDITED_ROOT } else { ROOT },
        ..Built::RECIPE
    };
}

#[test]
fn a_running_batch_takes_good_saves_and_keeps_its_sprites() {
    let folder = Path::new(ROOT).join("tests/shaders");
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
        let is_reported = |result: &Result<_, ReloadError>| match result {
            Err(ReloadError::Compile(error)) => error.to_string().contains(message),
            _ => false,
        };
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
        "the effect's parameters or textures have changed (`float new` is new); \
         rebuild the program to use it"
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

#[test]
fn saving_an_include_of_a_wgsl_effect_reloads_it() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let main = "// @include \"version.wgsl\"
        @fragment fn main() -> @location(0) f32 { return f32(version); }";
    save("main.wgsl", main);
    save("version.wgsl", "override version = 1u;");
    let stages = vec![ShaderSource::file(folder.path().join("main.wgsl"))];
    let watcher = Watcher::new(stages, Options::default()).unwrap();
    wait_for_version(&watcher, 1);
    save("version.wgsl", "override version = 2u;");
    wait_for_version(&watcher, 2);
}

/// Saves `main.glsl` in `folder`, with a default that tells this version from others.
fn save_version(folder: &Path, version: u32) {
    std::fs::create_dir_all(folder).unwrap();
    let text = format!(
        "uniform uint version; // @param = {version}\n{}",
        shader("O = vec4(1);")
    );
    std::fs::write(folder.join("main.glsl"), text).unwrap();
}

fn watch(folder: &Path) -> Result<Watcher, ReloadError> {
    let stages = vec![ShaderSource::file(folder.join("main.glsl"))];
    Watcher::new(stages, Options::default())
}

fn wait_for_version(watcher: &Watcher, version: u32) {
    let poll = || watcher.poll()?.ok();
    wait(poll, |compiled| {
        compiled.effect.params[0].default[0] == version
    });
}

#[test]
fn it_goes_on_after_a_folder_is_replaced() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    let folder = path("assets/shaders");
    save_version(&folder, 0);
    let watcher = watch(&folder).unwrap();
    let mut version = 0;
    for replaced in ["assets/shaders", "assets"] {
        for is_deleted in [false, true] {
            version += 2;
            if is_deleted {
                std::fs::remove_dir_all(path(replaced)).unwrap();
            } else {
                std::fs::rename(path(replaced), path(&format!("old{version}"))).unwrap();
            }
            for version in [version, version + 1] {
                save_version(&folder, version);
                wait_for_version(&watcher, version);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn it_follows_a_link_that_is_pointed_elsewhere() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    save_version(&path("a"), 1);
    save_version(&path("b"), 2);
    std::os::unix::fs::symlink(path("a"), path("link")).unwrap();
    std::os::unix::fs::symlink(path("b"), path("new")).unwrap();
    let watcher = watch(&path("link")).unwrap();
    std::fs::rename(path("new"), path("link")).unwrap();
    wait_for_version(&watcher, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_watched_is_an_error() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let allow = |mode| std::fs::set_permissions(&folder, PermissionsExt::from_mode(mode)).unwrap();
    save_version(folder.path(), 1);
    allow(0o300);
    // The superuser may watch any folder.
    let is_readable = std::fs::read_dir(&folder).is_ok();
    let result = watch(folder.path());
    allow(0o700);
    assert_eq!(matches!(result, Err(ReloadError::Watch(_))), !is_readable);
}

#[test]
fn many_watchers_share_one_of_the_operating_system() {
    let folder = tempfile::tempdir().unwrap();
    save_version(folder.path(), 1);
    let mut watchers: Vec<_> = (0..24).map(|_| watch(folder.path()).unwrap()).collect();
    if cfg!(target_os = "linux") {
        let open = std::fs::read_dir("/proc/self/fd").unwrap();
        let targets = open.filter_map(|entry| std::fs::read_link(entry.ok()?.path()).ok());
        let instances = targets.filter(|target| target == Path::new("anon_inode:inotify"));
        // One that another test has just dropped may still be closing.
        assert!((1..=3).contains(&instances.count()));
    }
    watchers.truncate(3);
    save_version(folder.path(), 2);
    for watcher in &watchers {
        wait_for_version(watcher, 2);
    }
}

#[test]
fn an_edited_default_or_range_gets_a_message_and_code_still_reloads() {
    let folder = Path::new(EDITED_ROOT).join("tests/shaders");
    let original = include_str!("../shaders/paint.glsl");
    let save = |text: &str| {
        std::fs::write(folder.join("draft"), text).unwrap();
        std::fs::rename(folder.join("draft"), folder.join("paint.glsl")).unwrap();
    };
    std::fs::create_dir_all(&folder).unwrap();
    save(original);
    let mut reloader = Reloader::new::<Moved<true>>().unwrap();
    let mut next = || wait(|| reloader.poll(), |_| true).map_err(|error| error.to_string());
    let with_alpha = |annotation: &str| {
        let line = original
            .lines()
            .find(|line| line.contains("uAlpha;"))
            .unwrap();
        original.replace(
            line,
            &format!("uniform float uAlpha; // @param {annotation}"),
        )
    };
    let message = "the default of `alpha` is now 0.25; rebuild the program to use it";

    save(&with_alpha("0..1 = 0.25"));
    assert_eq!(next().unwrap_err(), message);
    save(&with_alpha("0..1 = 0.25").replace("uColor *", "uColor.bgr *"));
    assert!(next().unwrap().passes != Built::EFFECT.passes);
    assert_eq!(next().unwrap_err(), message);
    save(original);
    assert!(next().unwrap() == *Built::EFFECT);
    save(&with_alpha("0..4 = 1"));
    let error = wait(|| reloader.poll(), Result::is_err).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("the range of `alpha` is now 0.0..4.0")
    );
}

#[derive(ShaderEffect)]
enum Look {
    Plain,
    #[shader(stack = ["tests/shaders/paint.glsl", "flash"], optional)]
    Painted {
        paint_color: [f32; 3],
        flash_enabled: bool,
    },
}

const MIXED_ROOT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/reload-mixed");

struct MovedLook;

impl ShaderEffect for MovedLook {
    type Params = Look;
    type Texture = LookTexture;
    const EFFECT: &'static spritefx::Effect = Look::EFFECT;
    const RECIPE: spritefx::__private::Recipe = spritefx::__private::Recipe {
        root: MIXED_ROOT,
        ..Look::RECIPE
    };
}

#[test]
fn a_batch_of_an_enum_takes_a_save_of_one_variant() {
    let folder = Path::new(MIXED_ROOT).join("tests/shaders");
    let original = include_str!("../shaders/paint.glsl");
    let save = |text: &str| std::fs::write(folder.join("paint.glsl"), text).unwrap();
    std::fs::create_dir_all(&folder).unwrap();
    save(original);
    let mut reloader = Reloader::new::<MovedLook>().unwrap();
    assert!(reloader.poll().is_none(), "the files give the built effect");

    let context = context();
    let frame = Frame::new([2, 1]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let atlas = Picture::from_fn([1, 1], |_, _| WHITE).texture(&context, Filter::Nearest);
    let painted = Look::Painted {
        paint_color: [0.0, 0.0, 1.0],
        flash_enabled: false,
    };
    let sprites = [(0.5, &Look::Plain), (1.5, &painted)]
        .map(|(x, look)| (Sprite::new(atlas.whole(), [x, 0.5]), look));
    let draw = |batch: &mut SpriteBatch<MovedLook>| {
        let mut encoder = canvas.encoder();
        batch.prepare(&mut encoder, &frame, sprites).unwrap();
        batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
        Picture::read(&canvas, encoder).pixels
    };
    let mut batch = SpriteBatch::<MovedLook>::new(&context, &atlas);
    assert_eq!(draw(&mut batch), [WHITE, BLUE]);

    let inner = original.replace("mainImage", "inner");
    save(&format!(
        "{inner}\nvoid mainImage(out vec4 O, vec2 U) {{ inner(O, U); O = O.bgra; }}"
    ));
    let effect = wait(|| reloader.poll(), Result::is_ok).unwrap();
    batch.set_effect(effect).unwrap();
    assert_eq!(draw(&mut batch), [WHITE, RED]);
}
