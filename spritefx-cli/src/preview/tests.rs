//! The window, driven through egui_kittest on a real device.

use super::{Document, Preview};
use crate::args::Inputs;
use eframe::egui::{self, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use spritefx::headless::Gpu;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const SHADER: &[u8] = b"\xef\xbb\xbf\
    uniform float uRed; // @param 0..1 = 0.2 \"Red\"\r\n\
    // caf\xe9\r\n\
    uniform float uGreen;  // @param 0..1 \"Green\"\r\n\
    uniform float uSpare; // a remark\r\n\
    uniform vec3 uTint; // @param = #102030\r\n\
    void mainImage(out vec4 O, vec2 U) {\r\n\
        bool isTopLeft = iMouse.x < iResolution.x / 2. && iMouse.y > iResolution.y / 2.;\r\n\
        O = vec4(uRed, uGreen, iMouse.z > 0. && isTopLeft, 1);\r\n\
    }";

struct Window {
    harness: Harness<'static, Preview>,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    fn open(shader: &[u8]) -> Self {
        Self::open_with(shader, Inputs::default())
    }

    fn open_with(shader: &[u8], inputs: Inputs) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let gpu = Gpu::new().unwrap();
        std::fs::write(folder.path().join("tone.glsl"), shader).unwrap();
        let document = Document::open(Inputs {
            files: vec![folder.path().join("tone.glsl")],
            ..inputs
        })
        .unwrap();
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let renderer = egui::mutex::RwLock::new(eframe::egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            Default::default(),
        ));
        let preview = Preview::new(document, gpu.context(format), renderer.into());
        let harness = Harness::builder()
            .with_size([900.0, 600.0])
            .build_ui_state(|ui, preview: &mut Preview| preview.show(ui), preview);
        Self { harness, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
    }

    fn slide(&mut self, label: &str, value: f64) {
        self.harness
            .get_by_role_and_label(Role::Slider, label)
            .set_value_accesskit(value);
        self.harness.run_steps(3);
    }

    fn pixels(&self) -> Vec<[u8; 4]> {
        let (canvas, _) = self.harness.state().stage.canvas.as_ref().unwrap();
        canvas
            .read(canvas.encoder())
            .unwrap()
            .as_chunks()
            .0
            .to_vec()
    }

    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "the save was not seen"
            );
            self.harness.step();
        }
        self.harness.step();
    }

    fn edit(&self, from: &str, to: &str) {
        std::fs::write(
            self.path("tone.glsl"),
            replaced(&std::fs::read(self.path("tone.glsl")).unwrap(), from, to),
        )
        .unwrap();
    }
}

fn replaced(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = bytes
        .windows(from.len())
        .position(|window| window == from.as_bytes())
        .unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
}

#[test]
fn a_save_keeps_the_values_and_an_error_shows_over_the_last_good_picture() {
    let mut window = Window::open(SHADER);
    window.slide("Green", 1.0);
    assert_eq!(window.pixels()[0], [51, 255, 0, 255]);
    window.edit("vec4(uRed,", "vec4(uRde,");
    window.wait_until(|window| {
        window
            .harness
            .query_by_label_contains("did you mean `uRed`")
            .is_some()
    });
    assert_eq!(window.pixels()[0], [51, 255, 0, 255]);
    window.edit("vec4(uRde,", "vec4(2. * uRed,");
    window.wait_until(|window| window.harness.state().document.error.is_none());
    assert_eq!(window.pixels()[0], [102, 255, 0, 255]);
}

#[test]
fn time_plays_pauses_scrubs_and_sweeps_a_parameter() {
    let mut window = Window::open(SHADER);
    window.click("Pause");
    let paused = window.harness.state().clock.frame.time;
    window.harness.run_steps(3);
    assert!(paused > 0.0 && window.harness.state().clock.frame.time == paused);
    window
        .harness
        .get_by_role_and_label(Role::ComboBox, "Sweep")
        .click();
    window.harness.run_steps(3);
    window.click("green");
    for (time, green) in [(2.0, 255), (3.2, 102), (0.0, 0)] {
        window.slide("Time", time);
        assert_eq!(window.pixels()[0][1], green);
    }
}

#[test]
fn the_mouse_reaches_the_shader() {
    let mut window = Window::open(SHADER);
    let top_left = window
        .harness
        .get_by_label("Picture")
        .rect()
        .lerp_inside([0.2, 0.2]);
    window.harness.hover_at(top_left);
    window.harness.drag_at(top_left);
    window.harness.run_steps(3);
    assert_eq!(window.pixels()[0][2], 255);
    window.harness.drop_at(top_left);
    window.harness.run_steps(3);
    assert_eq!(window.pixels()[0][2], 0);
}

#[test]
fn a_dropped_image_becomes_the_sprite_and_zooms() {
    let mut window = Window::open(
        b"void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U / iResolution.xy); }",
    );
    image::RgbaImage::from_pixel(3, 2, image::Rgba([0, 0, 255, 255]))
        .save(window.path("blue.png"))
        .unwrap();
    let dropped = Dropped(window.path("blue.png"));
    window
        .harness
        .input_mut()
        .dropped_files
        .push(std::sync::Arc::new(dropped));
    window.harness.run_steps(2);
    window.slide("Zoom", 10.0);
    let blue = |window: &Window| {
        window
            .pixels()
            .iter()
            .filter(|&&pixel| pixel == [0, 0, 255, 255])
            .count()
    };
    assert_eq!(blue(&window), 600);
    window.click("Full screen");
    assert_eq!(blue(&window), window.pixels().len());
}

#[test]
fn values_copy_as_rust_and_save_as_a_preset() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.6);
    window.harness.get_by_label("Copy as Rust").click();
    window.harness.step();
    let copied = egui::OutputCommand::CopyText("ToneParams::default()\n    .with_red(0.6)".into());
    assert!(
        window
            .harness
            .output()
            .platform_output
            .commands
            .contains(&copied)
    );

    window.click("Save preset");
    window.click("Reset all");
    assert_eq!(window.pixels()[0][0], 51);
    window.click("Load preset");
    assert_eq!(window.pixels()[0][0], 153);

    std::fs::write(window.path("tone.preset.json"), "my notes").unwrap();
    window.click("Save preset");
    assert!(
        window.harness.state().status.is_err()
            && std::fs::read(window.path("tone.preset.json")).unwrap() == b"my notes"
    );
}

#[test]
fn defaults_are_written_back_and_no_other_byte_changes() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.75);
    window.slide("Green", 0.5);
    let values = &mut window
        .harness
        .state_mut()
        .document
        .loaded
        .as_mut()
        .unwrap()
        .values;
    values.set("spare", "3").unwrap();
    values.set("tint", "#ff8000").unwrap();
    window.click("Write defaults");
    let changes = [
        ("= 0.2", "= 0.75"),
        ("0..1 \"Green", "0..1 = 0.5 \"Green"),
        ("uSpare;", "uSpare; // @param = 3.0"),
        ("#102030", "#ff8000"),
    ];
    let expected = changes
        .into_iter()
        .fold(SHADER.to_vec(), |bytes, (from, to)| {
            replaced(&bytes, from, to)
        });
    assert_eq!(std::fs::read(window.path("tone.glsl")).unwrap(), expected);
    window.wait_until(|window| {
        window
            .harness
            .state()
            .document
            .loaded
            .as_ref()
            .unwrap()
            .compiled
            .effect
            .params[2]
            .default_numbers()
            == [3.0]
    });
}

#[test]
fn defaults_are_not_written_over_an_edit() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.75);
    window.edit("= 0.2", "= 0.33");
    let edited = std::fs::read(window.path("tone.glsl")).unwrap();
    assert!(
        window
            .harness
            .state_mut()
            .document
            .write_defaults()
            .unwrap_err()
            .to_string()
            .contains("has been edited")
    );
    assert_eq!(std::fs::read(window.path("tone.glsl")).unwrap(), edited);
}

#[test]
fn a_backdrop_lies_behind_the_sprite_which_reads_it() {
    const TEAL: [u8; 4] = [0, 200, 150, 255];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.png");
    let image = image::RgbaImage::from_pixel(36, 36, image::Rgba(TEAL));
    image.save(&path).unwrap();
    let shader = b"#include <spritefx/backdrop.glsl>\n\
        void mainImage(out vec4 O, vec2 U) { O = behind().gbra; }";
    let inputs = Inputs {
        backdrop: Some(path),
        ..Inputs::default()
    };
    let pixels = Window::open_with(shader, inputs).pixels();
    let count = |color: [u8; 4]| pixels.iter().filter(|&&pixel| pixel == color).count();
    // The built-in sprite is 32 texels a side, and both have one zoom.
    let sprite = count([200, 150, 0, 255]);
    assert!(sprite > 0);
    assert_eq!(count(TEAL) * 32 * 32, sprite * (36 * 36 - 32 * 32));
}
