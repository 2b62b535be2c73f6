//! The window, driven through egui_kittest on a real device.

mod images;
mod layout;
mod looking;
mod saving;
mod stages;

use super::{Document, Preview};
use crate::args::{Cli, Command};
use clap::Parser;
use eframe::egui::{self, Key, Modifiers, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use image::{Rgba, RgbaImage};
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

const PLAIN: &str =
    "void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U / iResolution.xy); }";
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Folder(tempfile::TempDir);

struct Window {
    harness: Harness<'static, Preview>,
    folder: Folder,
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

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn fill(&self, name: &str, [width, height]: [u32; 2], color: [u8; 4]) {
        let image = RgbaImage::from_pixel(width, height, Rgba(color));
        image.save(self.path(name)).unwrap();
    }

    /// Opens `spritefx preview ARGUMENTS`, in which `@` is this folder.
    fn open(self, arguments: &str) -> Window {
        let here = format!("{}/", self.0.path().display());
        let words = arguments.split_whitespace();
        self.open_words(words.map(|word| word.replace('@', &here)).collect())
    }

    fn open_words(self, words: Vec<String>) -> Window {
        let command = ["spritefx", "preview"].map(String::from).into_iter();
        let Command::Preview(args) = Cli::try_parse_from(command.chain(words)).unwrap().command
        else {
            unreachable!()
        };
        let gpu = Gpu::new().unwrap();
        let document = Document::open(&args.inputs).unwrap();
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let renderer = eframe::egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        let renderer = egui::mutex::RwLock::new(renderer).into();
        let preview = Preview::new(document, &args.inputs, gpu.context(format), renderer);
        let harness = Harness::builder()
            .with_size([800.0, 500.0])
            .build_ui_state(|ui, preview: &mut Preview| preview.show(ui), preview);
        Window {
            harness,
            folder: self,
        }
    }
}

impl Window {
    fn open(shader: &[u8]) -> Self {
        let folder = Folder::new();
        folder.write("tone.glsl", shader);
        folder.open("@tone.glsl")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    fn preview(&self) -> &Preview {
        self.harness.state()
    }

    fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// Works on a control that is scrolled out of view too.
    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click_accesskit();
        self.settle();
    }

    fn pick(&mut self, list: &str, item: &str) {
        let list = self.harness.get_by_role_and_label(Role::ComboBox, list);
        list.click();
        self.settle();
        self.harness.get_by_label(item).click();
        self.settle();
    }

    fn set(&mut self, role: Role, label: &str, value: f64) {
        let control = self.harness.get_by_role_and_label(role, label);
        control.set_value_accesskit(value);
        self.settle();
    }

    fn slide(&mut self, label: &str, value: f64) {
        self.set(Role::Slider, label, value);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types in the open chooser, and presses Enter.
    fn search(&mut self, text: &str) {
        self.harness.get_by_label("Search").type_text(text);
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn drag(&mut self, button: egui::PointerButton, path: &[Pos2]) {
        let event = |pos, pressed| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(path[0]);
        self.harness.event(event(path[0], true));
        for &point in path {
            self.harness.hover_at(point);
            self.harness.step();
        }
        self.harness.event(event(path[path.len() - 1], false));
        self.settle();
    }

    fn drop_file(&mut self, name: &str) {
        self.drop_files(&[name]);
    }

    fn drop_files(&mut self, names: &[&str]) {
        for name in names {
            let file = std::sync::Arc::new(Dropped(self.path(name)));
            self.harness.input_mut().dropped_files.push(file);
        }
        self.settle();
    }

    fn space(&self) -> egui::Rect {
        self.harness.get_by_label("Picture").rect()
    }

    fn picture(&self) -> RgbaImage {
        let (canvas, _) = self.preview().picture.after.canvas.as_ref().unwrap();
        read(canvas)
    }

    fn pixels(&self) -> Vec<[u8; 4]> {
        self.picture().as_chunks().0.to_vec()
    }

    fn middle(&self) -> [u8; 4] {
        let picture = self.picture();
        picture[(picture.width() / 2, picture.height() / 2)].0
    }

    /// The left, top, width and height of the box round the pixels of a colour.
    fn bounds(&self, color: [u8; 4]) -> [u32; 4] {
        let picture = self.picture();
        let mut found = picture.enumerate_pixels().filter(|(.., it)| it.0 == color);
        let (left, top, _) = found.next().expect("the colour is in the picture");
        let (right, bottom, _) = found.last().unwrap();
        [left, top, right + 1 - left, bottom + 1 - top]
    }

    fn says(&self, text: &str) -> bool {
        let mut found = self.harness.query_all_by_label_contains(text);
        found.next().is_some()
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

fn read(canvas: &spritefx::headless::Canvas) -> RgbaImage {
    let bytes = canvas.read(canvas.encoder()).unwrap();
    RgbaImage::from_raw(canvas.texture().width(), canvas.texture().height(), bytes).unwrap()
}
