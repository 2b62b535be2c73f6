//! `spritefx preview`: a window in which to tune an effect.

mod chooser;
mod clock;
mod defaults;
mod document;
mod panels;
mod picture;
mod swing;
#[cfg(test)]
mod tests;

use crate::args::{self, Inputs};
use anyhow::{Result, anyhow, bail};
use chooser::{Answer, Chooser, Kind, Purpose};
use clock::Clock;
use document::{Document, Slot, StageId};
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use panels::Thumbnails;
use picture::{Comparison, Picture, Renderer, View};
use std::path::{Path, PathBuf};
use swing::Swing;

/// The least size at which every control is whole.
const MIN_WINDOW: [f32; 2] = [740.0, 440.0];

struct Preview {
    document: Document,
    picture: Picture,
    clock: Clock,
    swing: Option<Swing>,
    chooser: Option<Chooser>,
    /// Where the last file was chosen.
    folder: PathBuf,
    /// The preset's file, if the user has named it.
    preset: Option<PathBuf>,
    /// The outcome of the last thing that the user asked for.
    status: Result<String, String>,
    /// A stage that has just been added, to scroll to.
    newest: Option<StageId>,
    thumbnails: Thumbnails,
    title: String,
}

pub fn run(args: args::Preview) -> Result<()> {
    let document = Document::open(&args.inputs)?;
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(all(unix, not(target_os = "macos"))) && !has_display {
        bail!("there is no display to open a window on; `spritefx render` works without one");
    }
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1100.0, 680.0])
        .with_min_inner_size(MIN_WINDOW);
    let title = title(&document);
    let create = |creation: &eframe::CreationContext<'_>| {
        let gpu = creation
            .wgpu_render_state
            .as_ref()
            .ok_or("wgpu did not start")?;
        let context =
            spritefx::Context::new(&gpu.device, &gpu.queue, wgpu::TextureFormat::Rgba8Unorm);
        let preview = Preview::new(document, &args.inputs, context, gpu.renderer.clone());
        Ok(Box::new(preview) as Box<dyn eframe::App>)
    };
    let one_line = |error: eframe::Error| {
        anyhow!(
            "cannot open a window: {}",
            error
                .to_string()
                .rsplit(".rs:")
                .next()
                .unwrap_or_default()
                .trim_start_matches(|c: char| c.is_ascii_digit() || ": ".contains(c))
                .replace('\n', " ")
        )
    };
    eframe::run_native(
        &title,
        eframe::NativeOptions {
            viewport,
            ..Default::default()
        },
        Box::new(create),
    )
    .map_err(one_line)
}

fn title(document: &Document) -> String {
    format!("{} - spritefx", document.setup.title())
}

impl eframe::App for Preview {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// Closing the window does not lose what was done in it.
    fn on_exit(&mut self) {
        let command = self.document.as_command().ok();
        if let Some(command) = command.filter(|_| self.document.history.can_undo()) {
            eprintln!("To carry on from here:\n{command}");
        }
    }
}

impl Preview {
    const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
    const REDO: [KeyboardShortcut; 2] = [
        KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
        KeyboardShortcut::new(Modifiers::COMMAND, Key::Y),
    ];

    fn new(
        document: Document,
        inputs: &Inputs,
        context: spritefx::Context,
        renderer: Renderer,
    ) -> Self {
        let first_file = inputs.files.iter().find(|file| file.is_file());
        Self {
            picture: Picture::new(context, renderer, View::new(&document, inputs)),
            clock: Clock::default(),
            swing: None,
            chooser: None,
            folder: first_file
                .and_then(|file| file.parent())
                .unwrap_or(Path::new(""))
                .into(),
            preset: inputs.preset.clone(),
            status: Ok("Drop an image, a sheet, a shader or a preset here.".into()),
            newest: None,
            thumbnails: Thumbnails::default(),
            title: title(&document),
            document,
        }
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        let mut dropped = ui.input(|input| input.raw.dropped_files.clone());
        dropped.sort_by_cached_key(|file| Kind::of(file.path()));
        for file in dropped {
            self.take_file(file.path());
        }
        self.show_chooser(ui.ctx());
        if self.chooser.is_none() && !ui.ctx().text_edit_focused() {
            self.take_keys(ui);
        }
        if let Err(error) = self.document.update() {
            self.report(Err(error));
        }
        self.clock.tick(ui.input(|input| input.stable_dt));
        self.panels(ui);
        let values = self.shown_values();
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.picture
                .show(ui, &self.document, values, &mut self.clock)
        });

        // A whole drag, or a whole number that is typed, is one step to undo.
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.document.record();
        }
        let title = title(&self.document);
        if title != self.title {
            self.title.clone_from(&title);
            ui.ctx()
                .send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
        // Even when paused, look for a saved file often enough that the reload seems instant.
        ui.ctx()
            .request_repaint_after_secs(if self.clock.is_playing { 0.0 } else { 0.05 });
    }

    fn shown_values(&self) -> Option<spritefx::Values> {
        let built = &self.document.shown.as_ref()?.built;
        let mut values = built.values(&self.document.setup);
        if let Some(swing) = &self.swing {
            swing.apply(built, &mut values, self.clock.frame.time);
        }
        Some(values)
    }

    fn take_keys(&mut self, ui: &egui::Ui) {
        let take = |shortcut: &_| ui.input_mut(|input| input.consume_shortcut(shortcut));
        let pressed = |key| take(&KeyboardShortcut::new(Modifiers::NONE, key));
        let document = &mut self.document;
        // Redo comes first, since egui lets a shortcut match with Shift held too.
        if Self::REDO.iter().any(take) {
            document.history.redo(&mut document.setup);
        } else if take(&Self::UNDO) {
            document.history.undo(&mut document.setup);
        }
        let view = &mut self.picture.view;
        for (key, comparison) in [(Key::B, Comparison::Before), (Key::S, Comparison::Split)] {
            if pressed(key) {
                let is_on = view.comparison == comparison;
                view.comparison = if is_on { Comparison::After } else { comparison };
            }
        }
        if pressed(Key::F) {
            view.fit();
        }
        if pressed(Key::A) {
            self.choose(Purpose::Stage, None);
        }
        // Space presses the button that has the focus.
        if ui.memory(|memory| memory.focused().is_none()) && pressed(Key::Space) {
            self.clock.is_playing ^= true;
        }
    }

    fn report(&mut self, outcome: Result<String>) {
        self.status = outcome.map_err(|error| format!("{error:#}"));
    }

    /// Opens the chooser, beside the file that is to be replaced if there is one.
    fn choose(&mut self, purpose: Purpose, old: Option<&Path>) {
        let beside = old.filter(|old| old.is_file()).and_then(Path::parent);
        self.chooser = Some(Chooser::new(purpose, beside.unwrap_or(&self.folder)));
    }

    fn show_chooser(&mut self, context: &egui::Context) {
        match self.chooser.as_mut().and_then(|it| it.show(context)) {
            Some(Answer::Chosen(path)) => self.take_file(&path),
            Some(Answer::Cancelled) => self.chooser = None,
            None => {}
        }
    }

    /// Uses a file that was chosen or dropped: as the open chooser asks, or else by its kind.
    fn take_file(&mut self, path: &Path) {
        let here = std::env::current_dir().unwrap_or_default();
        let short = path.strip_prefix(&here).unwrap_or(path);
        let purpose = self.chooser.as_ref().map(|it| it.purpose.clone());
        let document = &mut self.document;
        let outcome = match (purpose, Kind::of(path)) {
            (Some(Purpose::Stage), _) | (None, Kind::Shader) => {
                let outcome = document.add_stage(short);
                let last = document.setup.stages.last();
                self.newest = last.filter(|_| outcome.is_ok()).map(|stage| stage.id);
                outcome
            }
            (Some(Purpose::Preset), _) | (None, Kind::Preset) => {
                let outcome = document.load_preset(short);
                outcome.inspect(|_| self.preset = Some(short.into()))
            }
            (Some(Purpose::Image(Slot::SPRITE, _)) | None, Kind::Sheet) => {
                let outcome = document.set_atlas(short);
                outcome.inspect(|_| self.picture.view.set_sprite(true))
            }
            (Some(Purpose::Image(slot, _)), _) => document.set_image(slot, short),
            (None, Kind::Image) => document.set_image(Slot::SPRITE, short),
        };
        match (&mut self.chooser, outcome) {
            (Some(chooser), Err(error)) => chooser.refusal = Some(format!("{error:#}")),
            (_, outcome) => {
                if let Some(folder) = path.parent().filter(|_| path.is_file()) {
                    self.folder = folder.into();
                }
                self.chooser = None;
                self.report(outcome);
            }
        }
    }
}
