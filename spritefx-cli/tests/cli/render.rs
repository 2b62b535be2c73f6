//! `render`: exact pixels, the images that it binds, and what it leaves behind.

use crate::Folder;
use image::{Rgba, RgbaImage};

const COPY: &str =
    "void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U / iResolution.xy); }";

fn fill(folder: &Folder, name: &str, size: u32, color: [u8; 4]) {
    let image = RgbaImage::from_pixel(size, size, Rgba(color));
    image.save(folder.path(name)).unwrap();
}

#[test]
fn a_blended_sprite_keeps_every_colour_at_every_alpha() {
    let folder = Folder::new();
    folder.write("copy.glsl", COPY);
    let texel = |x: u32, y: u32| [x as u8, 255 - x as u8, 1, y as u8];
    let art = RgbaImage::from_fn(256, 256, |x, y| Rgba(texel(x, y)));
    art.save(folder.path("art.png")).unwrap();
    for filter in ["nearest", "linear"] {
        folder.ok(&format!(
            "render copy.glsl --sprite --channel0 art.png --filter {filter} -o out.png"
        ));
        for (x, y, pixel) in folder.image("out.png").enumerate_pixels() {
            // Blending leaves nothing of a clear texel's colour.
            let expected = if y == 0 { [0; 4] } else { texel(x, y) };
            assert_eq!(pixel.0, expected, "{filter}");
        }
    }
}

#[test]
fn a_sprite_is_clamped_as_on_a_screen() {
    let folder = Folder::new();
    folder.write(
        "bright.glsl",
        "void mainImage(out vec4 O, vec2 U) { O = vec4(9, -1, 0.2, U.x < 1. ? 0.4 : 3.); }",
    );
    folder.ok("render bright.glsl --sprite -o out.png");
    let image = folder.image("out.png");
    assert_eq!(image[(0, 0)].0, [255, 0, 51, 102]);
    assert_eq!(image[(1, 0)].0, [255, 0, 51, 255]);
}

#[test]
fn a_gif_of_many_colours_is_clear_only_where_the_picture_is() {
    let folder = Folder::new();
    fill(&folder, "white.png", 256, [255; 4]);
    for (condition, expected) in [("U.x < 1. && U.y < 1.", 1), ("U.x > 100.", 156 * 256)] {
        folder.write(
            "holes.glsl",
            &format!(
                "void mainImage(out vec4 O, vec2 U) {{
                    vec2 uv = U / iResolution.xy;
                    O = vec4(uv * uv, uv.x * uv.y, {condition} ? 0. : 1.);
                }}"
            ),
        );
        folder.ok("render holes.glsl --sprite --channel0 white.png -o out.gif");
        let image = folder.image("out.gif");
        let clear = image.pixels().filter(|pixel| pixel[3] == 0);
        assert_eq!(clear.count(), expected);
        assert!(image[(0, 0)][1] > 220 && image[(0, 0)][0] < 30);
    }
}

#[test]
fn each_stage_finds_its_default_image_beside_its_own_file() {
    let folder = Folder::new();
    let shader = r#"/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }],
        "IMPORTED": { "paint": { "PATH": "paint.png" } } }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage) + IMG_THIS_NORM_PIXEL(paint); }"#;
    for (name, color) in [("red", [255, 0, 0, 255]), ("blue", [0, 0, 255, 255])] {
        std::fs::create_dir(folder.path(name)).unwrap();
        folder.write(&format!("{name}/add.fs"), shader);
        fill(&folder, &format!("{name}/paint.png"), 2, color);
    }
    fill(&folder, "black.png", 2, [0, 0, 0, 255]);
    let arguments = "render red/add.fs blue/add.fs --channel0 black.png --size 2x2 -o out.png";
    folder.ok(arguments);
    assert_eq!(folder.image("out.png")[(0, 0)].0, [255, 0, 255, 255]);

    std::fs::remove_file(folder.path("blue/paint.png")).unwrap();
    let (status, _, stderr) = folder.run_with(arguments, &[]);
    assert!(status == 1 && stderr.contains("paint.png"), "{stderr}");
    folder.ok(&format!("{arguments} --texture paint=black.png"));
}

#[test]
fn an_annotation_names_a_default_image() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("fx")).unwrap();
    let shader = COPY.replace("iChannel0", "uNoise");
    let head = r#"uniform sampler2D uNoise; // @texture "Noise" = "noise.png""#;
    folder.write("fx/noisy.glsl", &format!("{head}\n{shader}"));
    fill(&folder, "fx/noise.png", 2, [0, 90, 0, 255]);
    folder.ok("render flash fx/noisy.glsl --size 1x1 -o out.png");
    assert_eq!(folder.image("out.png")[(0, 0)].0, [0, 90, 0, 255]);
}

#[test]
fn a_keyboard_gets_no_demo_sprite() {
    let folder = Folder::new();
    let code = "void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U / 32.); }";
    let keyboard = serde_json::json!({ "id": 33, "ctype": "keyboard", "channel": 0 });
    let pass = serde_json::json!({ "type": "image", "code": code, "inputs": [keyboard] });
    let export = serde_json::json!({ "Shader": { "renderpass": [pass] } });
    folder.write("keys.json", &export.to_string());
    folder.ok("render keys.json --size 32x32 -o out.png");
    let image = folder.image("out.png");
    assert!(image.pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_render_that_is_stopped_leaves_the_folder_as_it_was() {
    use std::process::Command;
    use std::time::{Duration, Instant};

    let folder = Folder::new();
    folder.write("out.gif", "the old one");
    let count = || std::fs::read_dir(folder.0.path()).unwrap().count();
    let before = count();
    for signal in ["INT", "TERM", "KILL"] {
        // A shell may have started the tests with Ctrl-C ignored.
        let mut child = Command::new("env")
            .args(["--default-signal", env!("CARGO_BIN_EXE_spritefx")])
            .args("render flash --frames 1000000 --size 64x64 -o out.gif".split(' '))
            .current_dir(folder.0.path())
            .spawn()
            .unwrap();
        let id = child.id();
        let is_writing = || {
            let open = std::fs::read_dir(format!("/proc/{id}/fd")).unwrap();
            open.filter_map(|entry| std::fs::read_link(entry.ok()?.path()).ok())
                .any(|path| path.starts_with(folder.0.path()))
        };
        let start = Instant::now();
        while !is_writing() {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
        let kill = format!("kill -{signal} {id}");
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        assert_eq!(count(), before, "{signal}");
        assert_eq!(
            std::fs::read(folder.path("out.gif")).unwrap(),
            b"the old one"
        );
    }
}

#[test]
fn a_snapped_sprite_is_its_picture_at_one_pixel_to_a_texel_enlarged() {
    let folder = Folder::new();
    let render = "render dissolve --sprite --filter nearest";
    folder.ok(&format!("{render} --snap -o small.png"));
    folder.ok(&format!("{render} --snap --scale 3 -o snapped.png"));
    folder.ok(&format!("{render} --scale 3 -o smooth.png"));
    let small = folder.image("small.png");
    let enlarged = RgbaImage::from_fn(96, 96, |x, y| small[(x / 3, y / 3)]);
    assert!(folder.image("snapped.png") == enlarged);
    assert!(folder.image("smooth.png") != enlarged);
    let (status, _, stderr) = folder.run_with("render dissolve --snap -o out.png", &[]);
    assert!(status == 2 && stderr.contains("`--snap` needs `--sprite`"));
}
