//! The `spritefx` binary, run as a user runs it.

mod atlas;
mod backdrop;
mod manifests;
mod render;
mod translate;
mod wgsl;

use image::{AnimationDecoder, Rgba, RgbaImage};
use std::io::BufReader;

struct Folder(tempfile::TempDir);

const LEVEL: &str = "uniform float uLevel; // @param 0..1 = 0.2\n\
    void mainImage(out vec4 O, vec2 U) { O = vec4(uLevel, iTime, 0, 0); }";

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("level.glsl", LEVEL);
        folder.write(
            "broken.glsl",
            "void mainImage(out vec4 O, vec2 U) {\n    O.x = 1;\n}",
        );
        RgbaImage::from_fn(8, 4, |x, y| Rgba([30 * x as u8, 60 * y as u8, 0, 128]))
            .save(folder.path("atlas.png"))
            .unwrap();
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The exit status, standard output and standard error.
    fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> (i32, String, String) {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_spritefx"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_remove("XDG_RUNTIME_DIR");
        let output = command.envs(variables.iter().copied()).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8_lossy(&output.stdout).into(),
            String::from_utf8_lossy(&output.stderr).into(),
        )
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let (status, stdout, stderr) = self.run_with(arguments, &[]);
        assert_eq!(status, 0, "{stderr}");
        stdout
    }
}

const NO_GPU: (&str, &str) = ("WGPU_ADAPTER_NAME", "none by this name");

#[test]
fn check_needs_no_gpu_and_reports_every_file() {
    let folder = Folder::new();
    let (status, stdout, stderr) =
        folder.run_with("check broken.glsl level.glsl outline", &[NO_GPU]);
    assert_eq!((status, &*stdout), (1, "level.glsl: ok\noutline: ok\n"));
    assert!(stderr.contains("broken.glsl:2:11"), "{stderr}");
    insta::assert_snapshot!(folder.run_with("check --format json broken.glsl", &[]).1);
    assert_eq!(folder.ok("check --format json level.glsl"), "[]\n");
}

#[test]
fn translate_writes_both_languages_for_both_ways_of_drawing() {
    let folder = Folder::new();
    assert!(
        !folder
            .ok("translate level.glsl --to wgsl")
            .contains("var regions")
    );
    assert!(
        folder
            .ok("translate level.glsl --to wgsl --sprite")
            .contains("var regions")
    );
    folder.ok("translate level.glsl --to spirv -o out.spv");
    assert_eq!(
        std::fs::read(folder.path("out.spv")).unwrap()[..4],
        0x0723_0203_u32.to_ne_bytes()
    );
}

#[test]
fn render_takes_values_a_preset_and_a_time_and_writes_an_opaque_picture() {
    let folder = Folder::new();
    folder.write("preset.json", "\u{feff}{ \"level\": 0.6 }");
    for (options, expected) in [
        ("--time 0.4", [51, 102]),
        ("--set uLevel=1", [255, 0]),
        ("--preset preset.json", [153, 0]),
        ("--preset preset.json --set level=0", [0, 0]),
    ] {
        folder.ok(&format!(
            "render level.glsl --size 3x2 -o out.png {options}"
        ));
        assert_eq!(
            folder.image("out.png"),
            RgbaImage::from_pixel(3, 2, Rgba([expected[0], expected[1], 0, 255])),
            "{options}"
        );
    }
}

#[test]
fn a_sprite_is_its_region_and_padding_with_its_alpha() {
    let folder = Folder::new();
    folder.ok(
        "render flash --set amount=0 --sprite --channel0 atlas.png --region 2,1,4,2 -o out.png",
    );
    assert_eq!(
        folder.image("out.png"),
        image::imageops::crop_imm(&folder.image("atlas.png"), 2, 1, 4, 2).to_image()
    );
    folder.ok("render outline drop_shadow --set thickness=3 --sprite --scale 2 -o out.png");
    assert_eq!(folder.image("out.png").dimensions(), (84, 84));
}

#[test]
fn buffers_run_through_every_frame_up_to_the_time() {
    let folder = Folder::new();
    folder.write(
        "count.glsl",
        "// @channel0 A\n\
         void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U) + 1. / 255.; }",
    );
    folder.write(
        "show.glsl",
        "// @buffer A \"count.glsl\"\n// @channel0 A\n\
        void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U); }",
    );
    folder.ok("render show.glsl --size 1x1 --time 0.5 --frames 3 --fps 20 --sheet -o out.png");
    assert_eq!(
        folder
            .image("out.png")
            .pixels()
            .map(|pixel| pixel[0])
            .collect::<Vec<_>>(),
        [31, 34, 37]
    );
}

#[test]
fn animations_go_over_time_and_over_a_parameter() {
    let folder = Folder::new();
    let open = |name: &str| BufReader::new(std::fs::File::open(folder.path(name)).unwrap());
    for output in ["a.gif", "a.png", "sheet.png --sheet=2"] {
        folder.ok(&format!(
            "render level.glsl --size 2x2 --frames 3 --fps 5 --animate level=1..0.2 -o {output}"
        ));
    }
    let expected = [[255, 0, 0, 255], [153, 51, 0, 255], [51, 102, 0, 255]];
    let gif = image::codecs::gif::GifDecoder::new(open("a.gif"))
        .unwrap()
        .into_frames();
    for frames in [
        gif,
        image::codecs::png::PngDecoder::new(open("a.png"))
            .unwrap()
            .apng()
            .unwrap()
            .into_frames(),
    ] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(
            frames
                .iter()
                .map(|frame| frame.buffer()[(0, 0)].0)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(
            std::time::Duration::from(frames[0].delay()).as_millis(),
            200
        );
    }
    let sheet = folder.image("sheet.png");
    assert_eq!(
        [(1, 1), (2, 0), (0, 3), (3, 3)].map(|at| sheet[at].0),
        [expected[0], expected[1], expected[2], [0; 4]]
    );
}

#[test]
fn no_input_is_overwritten() {
    let folder = Folder::new();
    let before = std::fs::read(folder.path("atlas.png")).unwrap();
    for arguments in [
        "render flash --channel0 atlas.png -o ./atlas.png",
        "translate level.glsl --to wgsl -o level.glsl",
        "new level",
        "render broken.glsl -o atlas.png",
    ] {
        assert_eq!(folder.run_with(arguments, &[]).0, 1, "{arguments}");
    }
    assert_eq!(
        (
            std::fs::read(folder.path("atlas.png")).unwrap(),
            std::fs::read_to_string(folder.path("level.glsl")).unwrap()
        ),
        (before, LEVEL.into())
    );
}

#[test]
fn each_bad_input_gets_one_line_and_its_status() {
    let folder = Folder::new();
    folder.write(
        "named.glsl",
        "uniform sampler2D uMask; // @texture\n\
         void mainImage(out vec4 O, vec2 U) { O = texture(uMask, U); }",
    );
    for (arguments, variables, expected, words) in [
        (
            "render gone.glsl -o a.png",
            &[][..],
            1,
            "cannot find `gone.glsl`",
        ),
        (
            "render flash --channel0 level.glsl -o a.png",
            &[],
            1,
            "cannot read the image `level.glsl`",
        ),
        ("render flash --size 0x4 -o a.png", &[], 2, "above zero"),
        ("render flash --size 900000x4 -o a.png", &[], 1, "900000x4"),
        ("render flash --time nan -o a.png", &[], 2, "seconds"),
        ("render flash --set amount -o a.png", &[], 2, "`=`"),
        (
            "render flash --set amuont=1 -o a.png",
            &[],
            1,
            "no parameter is named `amuont`",
        ),
        (
            "render flash --set amount=2 -o a.png",
            &[],
            1,
            "must be in 0.0..1.0",
        ),
        (
            "render flash --set amount=0,5 -o a.png",
            &[],
            1,
            "decimal comma",
        ),
        (
            "render flash --preset level.glsl -o a.png",
            &[],
            1,
            "cannot load the preset",
        ),
        (
            "render flash --sprite --region 30,0,8,8 -o a.png",
            &[],
            1,
            "outside the 32x32 texture",
        ),
        (
            "render flash --region 0,0,8,8 -o a.png",
            &[],
            2,
            "needs `--sprite`",
        ),
        ("render flash -o a.jpg", &[], 2, "the formats are"),
        ("render flash -o nowhere/a.png", &[], 1, "cannot write"),
        ("render named.glsl -o a.png", &[], 1, "--texture mask=IMAGE"),
        ("render flash -o a.png", &[NO_GPU], 1, "no GPU"),
        #[cfg(target_os = "linux")]
        (
            "preview flash",
            &[("DISPLAY", ""), ("WAYLAND_DISPLAY", "")],
            1,
            "no display",
        ),
    ] {
        let (status, _, stderr) = folder.run_with(arguments, variables);
        let lines: Vec<&str> = stderr
            .lines()
            .filter(|line| !line.starts_with("libEGL"))
            .collect();
        assert!(
            status == expected && lines.len() == 1 && lines[0].contains(words),
            "{arguments}: {status}, {stderr}"
        );
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_new_user_finds_their_way() {
    let folder = Folder::new();
    folder.ok("new ember");
    folder.ok("render ember.glsl palette --sprite -o out.png");
    assert!(
        spritefx_effects::EFFECTS
            .iter()
            .all(|file| folder.ok("list").contains(file.name))
    );
    assert!(folder.ok("--help").contains("Examples:"));
    insta::assert_snapshot!(
        folder.ok("params ember.glsl palette") + &folder.ok("params level.glsl --json")
    );
}

#[test]
fn new_copies_an_effect_of_the_library_and_overwrites_nothing() {
    let folder = Folder::new();
    let read = |name: &str| std::fs::read_to_string(folder.path(name)).unwrap();
    for effect in spritefx_effects::EFFECTS {
        let name = effect.name;
        folder.ok(&format!("new my_{name} --from {}", name.replace('_', "-")));
        assert_eq!(read(&format!("my_{name}.glsl")), effect.source);
    }
    folder.ok("render my_dissolve.glsl --sprite -o copy.png");
    folder.ok("render dissolve --sprite -o original.png");
    assert_eq!(folder.image("copy.png"), folder.image("original.png"));

    let (status, _, stderr) = folder.run_with("new level --from glow", &[]);
    assert!(status == 1 && stderr.contains("it exists"), "{stderr}");
    assert_eq!(read("level.glsl"), LEVEL);
    let (status, _, stderr) = folder.run_with("new burn --from disolve", &[]);
    assert_eq!(
        (status, &*stderr),
        (
            1,
            "error: the library has no effect `disolve`; `spritefx list` shows them all\n  \
             = help: did you mean `dissolve`?\n"
        )
    );
    assert!(!folder.path("burn.glsl").exists());
}
