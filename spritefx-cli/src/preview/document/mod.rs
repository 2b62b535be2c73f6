//! What is being previewed. The user edits a [`Setup`]; [`Document::update`] compiles and loads
//! whatever that now asks for, and whatever has been saved.

mod art;
mod build;
mod command;
mod history;
mod saving;
mod setup;
mod watched;

pub use build::{Built, plain_effect};
pub use setup::{Setup, Slot, Stage, StageId};

use crate::args::Inputs;
use crate::atlas::Cut;
use crate::error::describe;
use crate::files;
use crate::images::{self, Images};
use anyhow::{Result, ensure};
use art::Art;
use build::{Build, Stack};
use history::History;
use spritefx::compiler::CompileError;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An effect with all its images.
pub struct Shown {
    pub built: Arc<Built>,
    pub images: Images,
    /// Differs from that of each one before.
    pub version: u64,
}

pub struct Document {
    pub setup: Setup,
    /// The last that could be drawn.
    pub shown: Option<Shown>,
    pub history: History,
    /// Every stage, which gives the controls.
    whole: Build,
    /// While stages are bypassed, the others.
    part: Option<Build>,
    art: Art,
    /// The images and the sheet that were last gathered, and what went wrong.
    gathered: (BTreeMap<Slot, PathBuf>, Option<PathBuf>),
    art_error: Option<anyhow::Error>,
    /// Options that name parameters and textures, until the stages first compile.
    pending: Option<Inputs>,
    stages_made: u32,
}

impl Document {
    /// A shader with errors opens, so that it can be fixed live. A missing file or a bad option
    /// does not.
    pub fn open(inputs: &Inputs) -> Result<Self> {
        let mut art = Art::default();
        let channels = (0..).map(Slot::Channel).zip(inputs.channels());
        let given = channels.chain([(Slot::Backdrop, &inputs.backdrop)]);
        let atlas = inputs.atlas.as_ref().map(|path| art.atlases.get(path));
        let first_cut = atlas.transpose()?.map(|atlas| atlas.first_cut());
        let setup = Setup {
            stages: (0..)
                .zip(&inputs.files)
                .map(|(id, file)| Stage::new(StageId(id), file.clone()))
                .collect(),
            images: given
                .filter_map(|(slot, path)| Some((slot, path.clone()?)))
                .collect(),
            atlas: inputs.atlas.clone(),
            cut: inputs.cut().or(first_cut).unwrap_or_default(),
        };
        let mut document = Self {
            history: History::new(&setup),
            stages_made: setup.stages.len() as u32,
            setup,
            shown: None,
            whole: Build::default(),
            part: None,
            art,
            gathered: Default::default(),
            art_error: None,
            pending: Some(inputs.clone()),
        };
        document.update()?;
        document.art.check(&document.setup)?;
        let size = document.shown.as_ref().and_then(Shown::sprite_size);
        if let Some((rect, size)) = inputs.region.zip(size) {
            let fits = moved_inside(rect, size) == rect;
            ensure!(fits, spritefx::Error::BadRegion { rect, size });
        }
        match document.whole.error.take_if(|error| !is_in_a_file(error)) {
            Some(error) => Err(error),
            None => Ok(document),
        }
    }

    /// Every stage, as they last compiled.
    pub fn built(&self) -> Option<Arc<Built>> {
        self.whole.built.clone()
    }

    /// Why the picture is not of the files as they are now.
    pub fn error(&self) -> Option<String> {
        let of_part = self.part.as_ref().and_then(|part| part.error.as_ref());
        let error = self.whole.error.as_ref().or(of_part);
        error.or(self.art_error.as_ref()).map(describe)
    }

    /// Whether what is shown has the images that are chosen now.
    pub fn is_gathered(&self) -> bool {
        let (images, atlas) = &self.gathered;
        self.art_error.is_none() && *images == self.setup.images && *atlas == self.setup.atlas
    }

    /// Ends a step of the history. The frame for which an event's button is pressed is none.
    pub fn record(&mut self) {
        let is_triggered = self.built().is_some_and(|built| {
            let values = built.values(&self.setup);
            let mut events = values.params().iter().filter(|param| param.event);
            events.any(|param| !param.is_default(values.words()))
        });
        if !is_triggered {
            self.history.record(&self.setup);
        }
    }

    /// Takes up saves and edits. It fails once, if an option does not suit the effect.
    pub fn update(&mut self) -> Result<()> {
        let mut has_changed = self.whole.follow(Stack::of(&self.setup.stages));
        let mut outcome = Ok(());
        if let Some(built) = self.built().filter(|_| has_changed) {
            if let Some(inputs) = self.pending.take() {
                outcome = self.take_options(&built, &inputs);
            }
            // A value that has become the default follows the default from now on.
            self.history.amend(&mut self.setup, |setup| {
                built.store(&built.values(setup), setup);
            });
        }
        let active = Stack::of(self.setup.stages.iter().filter(|it| !it.is_bypassed));
        has_changed |= if active.ids.len() < self.setup.stages.len() {
            self.part.get_or_insert_default().follow(active)
        } else {
            self.part.take().is_some()
        };
        let chosen = (self.setup.images.clone(), self.setup.atlas.clone());
        if has_changed | self.art.poll() || self.gathered != chosen {
            self.gathered = chosen;
            self.gather();
        }
        outcome
    }

    fn take_options(&mut self, built: &Built, inputs: &Inputs) -> Result<()> {
        let values = files::initial_values(&built.compiled, inputs)?;
        let given = images::given_paths(&built.compiled.effect, inputs)?;
        self.history.amend(&mut self.setup, |setup| {
            built.store(&values, setup);
            for (slot, path) in built.slots().zip(&given) {
                setup.images.extend(path.clone().map(|path| (slot, path)));
            }
        });
        Ok(())
    }

    fn gather(&mut self) {
        let part = self.part.as_ref().and_then(|part| part.built.clone());
        let Some(built) = part.or(self.built()) else {
            return;
        };
        let version = self.shown.as_ref().map_or(0, |shown| shown.version + 1);
        let shown = self.art.gather(&built, &self.setup).map(|images| Shown {
            built,
            images,
            version,
        });
        self.art_error = shown.map(|shown| self.shown = Some(shown)).err();
    }

    /// Adds a file, or an effect of the library, to the end of the stack.
    pub fn add_stage(&mut self, file: &Path) -> Result<String> {
        let exists = file.is_file() || files::in_library(file).is_some();
        ensure!(exists, "there is no file `{}`", file.display());
        let stage = Stage::new(StageId(self.stages_made), file.into());
        self.stages_made += 1;
        let message = format!("Added {}.", stage.name());
        self.setup.stages.push(stage);
        Ok(message)
    }

    pub fn set_image(&mut self, slot: Slot, path: &Path) -> Result<String> {
        self.art.images.get(path)?;
        self.setup.clear(&slot);
        self.setup.images.insert(slot, path.into());
        Ok(format!("Showing {}.", path.display()))
    }

    /// A sheet that names no image describes the one that is on channel 0.
    pub fn set_atlas(&mut self, path: &Path) -> Result<String> {
        let atlas = self.art.atlases.get(path)?;
        if atlas.file.image().is_some() || !self.setup.images.contains_key(&Slot::SPRITE) {
            self.art.images.get(&atlas.image()?)?;
            self.setup.clear(&Slot::SPRITE);
        }
        self.setup.atlas = Some(path.into());
        self.setup.cut = atlas.first_cut();
        Ok(format!("Showing {}.", path.display()))
    }

    /// The part of the sprite's image to draw. A region stays within an image that has shrunk.
    pub fn cut(&self) -> Cut {
        let image = self.shown.as_ref().and_then(Shown::sprite_size);
        match (&self.setup.cut, image) {
            (&Cut::Rect(rect), Some(size)) => Cut::Rect(moved_inside(rect, size)),
            (cut, _) => cut.clone(),
        }
    }
}

impl Shown {
    /// The size of the image on channel 0.
    pub fn sprite_size(&self) -> Option<[u32; 2]> {
        Some(self.images.by_slot[0].as_ref()?.dimensions().into())
    }
}

/// A rectangle within an image. It shrinks only if it is larger than the image.
pub fn moved_inside([x, y, width, height]: [u32; 4], size: [u32; 2]) -> [u32; 4] {
    let width = width.max(1).min(size[0]);
    let height = height.max(1).min(size[1]);
    [
        x.min(size[0] - width),
        y.min(size[1] - height),
        width,
        height,
    ]
}

/// Whether editing a shader can cure an error.
fn is_in_a_file(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<CompileError>();
    error.is_some_and(|error| error.diagnostics.iter().any(|it| it.location.is_some()))
}
