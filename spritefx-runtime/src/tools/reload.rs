//! Compiles an effect again whenever one of its files is saved.

use crate::Error;
use crate::material::same_layout;
use notify::{EventKind, RecursiveMode, Watcher as _};
use spritefx_core::compiler::{CompileError, Compiled, Options, ShaderSource, compile};
use spritefx_core::{Effect, ShaderEffect};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// An editor's save is several events; a file is read once they have paused for this long.
const QUIET: Duration = Duration::from_millis(25);

/// Why a saved shader was not taken. The last good one stays in use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// It does not compile.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// It compiles, but does not suit the running program.
    #[error(transparent)]
    Unsuitable(#[from] Error),
    /// The operating system would not watch files.
    #[error("cannot watch for changes: {0}")]
    Watch(String),
}

enum Message {
    /// These paths changed; if there are none, any may have.
    Changed(Vec<PathBuf>),
    Stop,
}

/// Watches any shader files. For a derived effect, use a [`Reloader`].
#[derive(Debug)]
pub struct Watcher {
    results: Mutex<Receiver<Result<Compiled, CompileError>>>,
    messages: Sender<Message>,
}

struct Worker {
    stages: Vec<ShaderSource>,
    options: Options,
    notifier: notify::RecommendedWatcher,
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Watcher {
    /// Compiles now, and then on a thread of its own after each save. The first result is ready at once.
    pub fn new(stages: Vec<ShaderSource>, options: Options) -> Result<Self, ReloadError> {
        let (messages, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        let events = messages.clone();
        let notifier =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
                Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
                event => drop(events.send(Message::Changed(
                    event.map(|event| event.paths).unwrap_or_default(),
                ))),
            });
        let notifier = notifier.map_err(|error| ReloadError::Watch(error.to_string()))?;
        let mut worker = Worker {
            stages,
            options,
            notifier,
            files: HashSet::new(),
            folders: HashSet::new(),
        };
        outbox.send(worker.compile()).ok();
        let run =
            move || while worker.wait(&inbox).is_some() && outbox.send(worker.compile()).is_ok() {};
        std::thread::Builder::new()
            .name("spritefx reload".into())
            .spawn(run)
            .map_err(|error| ReloadError::Watch(error.to_string()))?;
        Ok(Self {
            results: Mutex::new(results),
            messages,
        })
    }

    /// The newest result since the last call, without waiting.
    pub fn poll(&self) -> Option<Result<Compiled, CompileError>> {
        crate::context::lock(&self.results).try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

impl Worker {
    fn compile(&mut self) -> Result<Compiled, CompileError> {
        let result = compile(&self.stages, &self.options);
        let files = result
            .as_ref()
            .map_or_else(|error| &error.files, |compiled| &compiled.files);
        // A save between reading a new file and watching it would be missed, so read it again.
        if files.iter().fold(false, |any, file| self.watch(file) | any) {
            self.compile()
        } else {
            result
        }
    }

    /// Watches a file's folder, since an editor that saves by renaming replaces the file itself.
    /// Returns whether the folder is new.
    fn watch(&mut self, file: &Path) -> bool {
        let in_real_folder = file
            .ancestors()
            .zip(file.ancestors().skip(1))
            .find_map(|(path, parent)| Some(parent.canonicalize().ok()?.join(path.file_name()?)));
        let mut is_new = false;
        for path in [in_real_folder, file.canonicalize().ok()]
            .into_iter()
            .flatten()
        {
            if let Some(folder) = path
                .parent()
                .filter(|folder| !self.folders.contains(*folder))
            {
                is_new |= self
                    .notifier
                    .watch(folder, RecursiveMode::NonRecursive)
                    .is_ok()
                    && self.folders.insert(folder.into());
            }
            self.files.insert(path);
        }
        is_new
    }

    /// Waits until one of the files has changed and settled. `None` means stop.
    fn wait(&mut self, inbox: &Receiver<Message>) -> Option<()> {
        let mut settled_at = None::<std::time::Instant>;
        loop {
            let message = match settled_at {
                None => inbox.recv().ok()?,
                Some(time) => match inbox
                    .recv_timeout(time.saturating_duration_since(std::time::Instant::now()))
                {
                    Ok(message) => message,
                    Err(_) => return Some(()),
                },
            };
            let Message::Changed(paths) = message else {
                return None;
            };
            // A folder that is replaced loses its watch.
            let lost_folder = paths.iter().fold(false, |any, path| {
                (!path.exists() && self.folders.remove(path)) | any
            });
            if lost_folder || paths.is_empty() || paths.iter().any(|path| self.files.contains(path))
            {
                settled_at = Some(std::time::Instant::now() + QUIET);
            }
        }
    }
}

/// Watches the files of a derived effect, where they were when the program was built.
///
/// Poll it in each frame, and hand what it gives to `set_effect` of each batch or pass of that effect.
#[derive(Debug)]
pub struct Reloader {
    watcher: Watcher,
    built: &'static Effect,
    /// Whether the files have given anything but the built-in effect.
    has_changed: bool,
}

impl Reloader {
    /// Starts watching the files of `E`.
    pub fn new<E: ShaderEffect>() -> Result<Self, ReloadError> {
        let fields = E::RECIPE
            .fields
            .map(|fields| fields.iter().map(|&field| field.into()).collect());
        let spirv = E::EFFECT
            .passes
            .iter()
            .any(|pass| !pass.shader.spirv.is_empty());
        let options = Options {
            root: E::RECIPE.root.into(),
            fields,
            spirv,
            ..Options::default()
        };
        let watcher = Watcher::new(
            E::RECIPE.sources.iter().map(ShaderSource::file).collect(),
            options,
        )?;
        Ok(Self {
            watcher,
            built: E::EFFECT,
            has_changed: false,
        })
    }

    /// The effect, if it has been saved since the last call; or why that save cannot be used.
    pub fn poll(&mut self) -> Option<Result<Effect, ReloadError>> {
        let result = self
            .watcher
            .poll()?
            .map_err(ReloadError::from)
            .and_then(|compiled| {
                same_layout(self.built, &compiled.effect)?;
                Ok(compiled.effect)
            });
        self.has_changed |= result.as_ref().ok() != Some(self.built);
        self.has_changed.then_some(result)
    }
}
