//! Compiles shader files on a thread of its own whenever they change.

use super::error::ReloadError;
use super::folders::{self, Folder, Listener};
use spritefx_core::compiler::{CompileError, Compiled, Options, ShaderSource, compile};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// An editor's save is several events; a file is read once they have paused for this long.
const QUIET: Duration = Duration::from_millis(25);
/// How often the files themselves are looked at. No event comes when a folder above them is
/// replaced, when a link is pointed elsewhere, or from some network drives.
const INSPECTION_PERIOD: Duration = Duration::from_millis(250);

/// Watches any shader files. For a derived effect, use a [`Reloader`](crate::Reloader).
#[derive(Debug)]
pub struct Watcher {
    results: Mutex<Receiver<Result<Compiled, CompileError>>>,
    /// Dropping it stops the thread.
    _listener: Arc<Listener>,
}

impl Watcher {
    /// Compiles now, and then on a thread of its own after each save. The first result is ready
    /// at once.
    ///
    /// # Errors
    ///
    /// [`ReloadError::Watch`] if the operating system will not watch the folder of a file.
    pub fn new(stages: Vec<ShaderSource>, options: Options) -> Result<Self, ReloadError> {
        let (listener, changes) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        let listener = Arc::new(listener);
        folders::listen(&listener);
        let mut worker = Worker {
            stages,
            options,
            files: HashMap::new(),
            entries: BTreeSet::new(),
            folders: Vec::new(),
        };
        outbox.send(worker.compile()).ok();
        if let Some(cause) = worker
            .folders
            .iter()
            .find_map(|folder| folder.as_ref().err())
        {
            return Err(ReloadError::Watch(cause.clone()));
        }
        // A folder that cannot be watched later on is left to the inspections.
        let run = move || while worker.wait(&changes) && outbox.send(worker.compile()).is_ok() {};
        std::thread::Builder::new()
            .name("spritefx reload".into())
            .spawn(run)
            .map_err(|error| ReloadError::Watch(error.to_string()))?;
        Ok(Self {
            results: Mutex::new(results),
            _listener: listener,
        })
    }

    /// The newest result since the last call, without waiting.
    pub fn poll(&self) -> Option<Result<Compiled, CompileError>> {
        let results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        results.try_iter().last()
    }
}

/// What tells one version of a file from another without reading it.
#[derive(PartialEq)]
struct Stamp {
    real_path: PathBuf,
    length: u64,
    created: Option<SystemTime>,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(file).ok()?;
        Some(Self {
            real_path: file.canonicalize().ok()?,
            length: metadata.len(),
            created: metadata.created().ok(),
            modified: metadata.modified().ok(),
        })
    }
}

struct Worker {
    stages: Vec<ShaderSource>,
    options: Options,
    /// Every file that the compiler has looked for, as it was before the last compilation.
    files: HashMap<PathBuf, Option<Stamp>>,
    /// The paths that an event names when one of the files changes.
    entries: BTreeSet<PathBuf>,
    /// The folders of the entries, or why they are not watched.
    folders: Vec<Result<Folder, String>>,
}

impl Worker {
    fn compile(&mut self) -> Result<Compiled, CompileError> {
        loop {
            self.watch();
            let result = compile(&self.stages, &self.options);
            let read = match &result {
                Ok(compiled) => &compiled.files,
                Err(error) => &error.files,
            };
            // A save between reading a new file and watching it would be missed, so read it again.
            if read.iter().all(|file| self.files.contains_key(file)) {
                return result;
            }
            self.files
                .extend(read.iter().map(|file| (file.clone(), None)));
        }
    }

    /// Watches the files' folders, since an editor that saves by renaming replaces the file
    /// itself. It starts afresh, since a folder that is replaced loses its watch.
    fn watch(&mut self) {
        self.entries.clear();
        for (file, stamp) in &mut self.files {
            *stamp = Stamp::of(file);
            self.entries.extend(nearest_entry(file));
            self.entries.extend(file.canonicalize());
        }
        let paths: BTreeSet<&Path> = self.entries.iter().flat_map(|path| path.parent()).collect();
        let watch = |path: &Path| {
            Folder::watch(path).map_err(|error| format!("`{}`: {error}", path.display()))
        };
        self.folders = paths.into_iter().map(watch).collect();
    }

    /// Waits until one of the files has changed and settled. Returns false if it is time to stop.
    fn wait(&self, changes: &Receiver<Vec<PathBuf>>) -> bool {
        let mut has_changed = false;
        let mut deadline = Instant::now() + INSPECTION_PERIOD;
        loop {
            let now = Instant::now();
            if now >= deadline {
                if has_changed {
                    return true;
                }
                let mut files = self.files.iter();
                has_changed = files.any(|(file, stamp)| Stamp::of(file) != *stamp);
                deadline = now
                    + if has_changed {
                        QUIET
                    } else {
                        INSPECTION_PERIOD
                    };
            }
            match changes.recv_timeout(deadline - now) {
                Ok(paths) if self.is_concerned(&paths) => {
                    has_changed = true;
                    deadline = Instant::now() + QUIET;
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return false,
            }
        }
    }

    fn is_concerned(&self, changed: &[PathBuf]) -> bool {
        changed.is_empty() || changed.iter().any(|path| self.entries.contains(path))
    }
}

/// The file in its real folder; or, if that is missing, the first missing folder on the way.
fn nearest_entry(file: &Path) -> Option<PathBuf> {
    file.ancestors()
        .find_map(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
