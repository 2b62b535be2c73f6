//! `spritefx preview`: a window in which to tune an effect.

mod clock;
mod defaults;
mod document;
mod panels;
mod stage;
#[cfg(test)]
mod tests;

use crate::args::{self, Inputs};
use anyhow::{Result, anyhow, bail};
use clock::Clock;
use document::Document;
use eframe::egui;
use stage::Stage;

struct Preview {
    document: Document,
    stage: Stage,
    clock: Clock,
    /// The parameter that swings across its range, by its path.
    swept: Option<String>,
    preset_path: String,
    /// The outcome of the last thing that the user asked for.
    status: Result<String, String>,
}

pub fn run(args: args::Preview) -> Result<()> {
    let document = Document::open(args.inputs)?;
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(all(unix, not(target_os = "macos"))) && !has_display {
        bail!("there is no display to open a window on; `spritefx render` works without one");
    }
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1100.0, 680.0])
        .with_min_inner_size([640.0, 400.0]);
    let title = format!("{} - spritefx", document.title());
    let create = |creation: &eframe::CreationContext<'_>| {
        let gpu = creation
            .wgpu_render_state
            .as_ref()
            .ok_or("wgpu did not start")?;
        let context =
            spritefx::Context::new(&gpu.device, &gpu.queue, wgpu::TextureFormat::Rgba8Unorm);
        Ok(Box::new(Preview::new(document, context, gpu.renderer.clone())) as Box<dyn eframe::App>)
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

impl eframe::App for Preview {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Preview {
    fn new(document: Document, context: spritefx::Context, renderer: stage::Renderer) -> Self {
        let Inputs { preset, files, .. } = &document.inputs;
        let beside = || {
            files
                .last()
                .map(|file| file.with_file_name(format!("{}.preset.json", document.title())))
        };
        let preset_path = preset
            .clone()
            .or_else(beside)
            .unwrap_or_default()
            .display()
            .to_string();
        let status = Ok("Drop an image or a preset on the window to use it.".into());
        Self {
            stage: Stage::new(context, renderer, &document),
            clock: Clock::default(),
            swept: None,
            preset_path,
            status,
            document,
        }
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        if self.document.poll() {
            self.stage.invalidate();
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.take_dropped(file.path());
        }
        if ui.memory(|memory| memory.focused().is_none())
            && ui.input(|input| input.key_pressed(egui::Key::Space))
        {
            self.clock.is_playing ^= true;
        }
        self.clock.tick(ui.input(|input| input.stable_dt));
        self.sweep();

        egui::Panel::right("controls")
            .default_size(465.0)
            .show(ui, |ui| self.controls(ui));
        egui::Panel::bottom("transport").show(ui, |ui| self.transport(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.stage.show(ui, &self.document, &mut self.clock)
        });
        // Even when paused, look for a saved file often enough that the reload seems instant.
        ui.ctx()
            .request_repaint_after_secs(if self.clock.is_playing { 0.0 } else { 0.05 });
    }

    fn report(&mut self, outcome: Result<String>) {
        self.status = outcome.map_err(|error| format!("{error:#}"));
    }

    fn take_dropped(&mut self, path: &std::path::Path) {
        let outcome = if path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            self.preset_path = path.display().to_string();
            self.document.load_preset(path)
        } else {
            self.document
                .set_image(path)
                .inspect(|_| self.stage.adopt_image(&self.document))
        };
        self.report(outcome);
    }

    /// Swings the swept parameter from one end of its range to the other and back, every four
    /// seconds.
    fn sweep(&mut self) {
        let Some((name, loaded)) = self.swept.as_ref().zip(self.document.loaded.as_mut()) else {
            return;
        };
        match name
            .parse()
            .ok()
            .and_then(|spec| crate::sweep::Sweep::new(&spec, &loaded.values).ok())
        {
            Some(sweep) => sweep.apply(
                &mut loaded.values,
                (1.0 - (self.clock.frame.time / 2.0 % 2.0 - 1.0).abs()) as f32,
            ),
            None => self.swept = None,
        }
    }
}
