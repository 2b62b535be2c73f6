//! What the user has put together. It holds only names and numbers, so it outlasts any save.

use crate::atlas::Cut;
use spritefx::Param;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// All that undo brings back.
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub stages: Vec<Stage>,
    /// The images that the user has chosen.
    pub images: BTreeMap<Slot, PathBuf>,
    /// The sheet that describes channel 0.
    pub atlas: Option<PathBuf>,
    pub cut: Cut,
}

/// Follows a stage as others come, go and move, which changes its name in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StageId(pub u32);

#[derive(Clone, PartialEq)]
pub struct Stage {
    pub id: StageId,
    /// A file, or the name of an effect of the library.
    pub file: PathBuf,
    pub is_bypassed: bool,
    /// The values that are not defaults, by their parameters' names.
    pub changes: BTreeMap<String, Vec<f64>>,
}

/// A place for an image.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Channel(usize),
    Backdrop,
    /// A stage's texture, by its name in that stage.
    Named(StageId, String),
}

impl Slot {
    pub const SPRITE: Self = Self::Channel(0);
}

impl Setup {
    pub fn stage(&self, id: StageId) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.id == id)
    }

    pub fn stage_mut(&mut self, id: StageId) -> Option<&mut Stage> {
        self.stages.iter_mut().find(|stage| stage.id == id)
    }

    /// Leaves a slot to its fallback. The sprite takes its sheet and its region with it.
    pub fn clear(&mut self, slot: &Slot) {
        self.images.remove(slot);
        if *slot == Slot::SPRITE {
            self.atlas = None;
            self.cut = Cut::Whole;
        }
    }

    pub fn remove_stage(&mut self, id: StageId) {
        self.stages.retain(|stage| stage.id != id);
        self.images
            .retain(|slot, _| !matches!(slot, Slot::Named(owner, _) if *owner == id));
    }

    /// The stages' names, as the compiler joins them.
    pub fn title(&self) -> String {
        let names: Vec<_> = self.stages.iter().map(Stage::name).collect();
        if names.is_empty() {
            "untitled".into()
        } else {
            names.join("+")
        }
    }
}

impl Stage {
    pub fn new(id: StageId, file: PathBuf) -> Self {
        Self {
            id,
            file,
            is_bypassed: false,
            changes: BTreeMap::new(),
        }
    }

    pub fn name(&self) -> String {
        let stem = self.file.file_stem().unwrap_or_default();
        stem.to_string_lossy().into()
    }

    /// Writes its value of a parameter to `words`, unless a save has given that another size.
    pub fn apply(&self, param: &Param, words: &mut [u32]) {
        let changed = self.changes.get(&*param.name);
        if let Some(numbers) = changed.filter(|it| it.len() == param.ty.components()) {
            param.set_numbers(words, numbers);
        }
    }

    /// Takes its value of a parameter from `words`.
    pub fn keep(&mut self, param: &Param, words: &[u32]) {
        if param.is_default(words) {
            self.changes.remove(&*param.name);
        } else {
            self.changes
                .insert(param.name.to_string(), param.numbers(words));
        }
    }
}
