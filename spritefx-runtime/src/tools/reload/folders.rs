//! The process's one watcher of the file system. Operating systems allow only a few.

use notify::{EventKind, RecursiveMode, Watcher as _};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Receives the paths that have changed. If there are none, any may have.
pub type Listener = Sender<Vec<PathBuf>>;

/// It has a lock of its own, because `notify` waits for the thread that takes this one.
static LISTENERS: Mutex<Vec<Weak<Listener>>> = Mutex::new(Vec::new());
/// It exists while any folder is watched.
static SHARED: Mutex<Option<Shared>> = Mutex::new(None);

struct Shared {
    notifier: notify::RecommendedWatcher,
    /// How many [`Folder`]s there are for each path.
    users: HashMap<PathBuf, usize>,
}

/// Tells `listener` of the changes in every watched folder, for as long as it lives.
pub fn listen(listener: &Arc<Listener>) {
    let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    listeners.retain(|listener| listener.strong_count() > 0);
    listeners.push(Arc::downgrade(listener));
}

fn announce(event: notify::Result<notify::Event>) {
    let paths = match event {
        Ok(event) if matches!(event.kind, EventKind::Access(_)) => return,
        Ok(event) => event.paths,
        Err(_) => Vec::new(),
    };
    let listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    for listener in listeners.iter().filter_map(Weak::upgrade) {
        listener.send(paths.clone()).ok();
    }
}

/// Keeps a folder watched.
pub struct Folder(PathBuf);

impl Folder {
    /// Watches the folder that is at `path` now, even if another was there before.
    pub fn watch(path: &Path) -> notify::Result<Self> {
        let mut guard = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = match &mut *guard {
            Some(shared) => shared,
            empty => empty.insert(Shared {
                notifier: notify::recommended_watcher(announce)?,
                users: HashMap::new(),
            }),
        };
        if shared.users.contains_key(path) {
            shared.notifier.unwatch(path).ok();
        }
        shared.notifier.watch(path, RecursiveMode::NonRecursive)?;
        *shared.users.entry(path.into()).or_default() += 1;
        Ok(Self(path.into()))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let mut guard = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shared) = &mut *guard
            && let Some(users) = shared.users.get_mut(&self.0)
        {
            *users -= 1;
            if *users == 0 {
                shared.users.remove(&self.0);
                shared.notifier.unwatch(&self.0).ok();
            }
        }
        guard.take_if(|shared| shared.users.is_empty());
    }
}
