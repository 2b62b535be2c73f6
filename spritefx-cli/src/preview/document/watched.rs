//! Files that are read again when they are saved.

use anyhow::{Result, anyhow};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

/// How often the files are looked at. One is read once it has stayed the same for this long, since
/// a paint program takes a while to write it.
const PERIOD: Duration = Duration::from_millis(100);

/// A file's length and time, if it exists.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()))
}

pub struct Watched<T> {
    load: fn(&Path) -> Result<T>,
    entries: BTreeMap<PathBuf, Entry<T>>,
    last_look: Instant,
}

struct Entry<T> {
    content: Result<Arc<T>, String>,
    when_read: Stamp,
    at_last_look: Stamp,
    is_used: bool,
}

impl<T> Entry<T> {
    fn read(path: &Path, load: fn(&Path) -> Result<T>) -> Self {
        let stamp = stamp(path);
        let content = load(path).map(Arc::new);
        Self {
            content: content.map_err(|error| format!("{error:#}")),
            when_read: stamp,
            at_last_look: stamp,
            is_used: true,
        }
    }
}

impl<T> Watched<T> {
    pub fn new(load: fn(&Path) -> Result<T>) -> Self {
        Self {
            load,
            entries: BTreeMap::new(),
            last_look: Instant::now(),
        }
    }

    /// What the file holds. From now on it is watched, even if it is missing.
    pub fn get(&mut self, path: &Path) -> Result<Arc<T>> {
        let entry = self.entries.entry(path.into());
        let entry = entry.or_insert_with(|| Entry::read(path, self.load));
        entry.is_used = true;
        entry.content.clone().map_err(|message| anyhow!(message))
    }

    /// Forgets the files that nothing has asked for since the last call.
    pub fn forget_unused(&mut self) {
        self.entries
            .retain(|_, entry| std::mem::take(&mut entry.is_used));
    }

    /// Returns whether a file has been read again.
    pub fn poll(&mut self) -> bool {
        if self.last_look.elapsed() < PERIOD {
            return false;
        }
        self.last_look = Instant::now();
        let mut has_changed = false;
        for (path, entry) in &mut self.entries {
            let now = stamp(path);
            if std::mem::replace(&mut entry.at_last_look, now) == now && now != entry.when_read {
                *entry = Entry::read(path, self.load);
                has_changed = true;
            }
        }
        has_changed
    }
}
