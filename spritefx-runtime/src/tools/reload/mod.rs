//! Compiles an effect again whenever one of its files is saved.

mod error;
mod folders;
mod watcher;

pub use error::ReloadError;
pub use watcher::Watcher;

use crate::material::same_layout;
use spritefx_core::compiler::{CompileError, Compiled, Options, ShaderSource};
use spritefx_core::{Effect, Recipe, ShaderEffect};

/// Watches the files of a derived effect, where they were when the program was built.
///
/// Poll it in each frame, and hand what it gives to `set_effect` of each batch or pass of that
/// effect. Any number of reloaders share one watcher of the operating system.
#[derive(Debug)]
pub struct Reloader {
    watcher: Watcher,
    built: &'static Effect,
    /// The last effect that was given out; at first, the built-in one.
    current: Effect,
    /// Whether the files have given anything but the built-in effect.
    has_changed: bool,
    /// What the last save changed that the effect which it gave cannot show.
    unshown: Option<ReloadError>,
}

impl Reloader {
    /// Starts watching the files of `E`.
    ///
    /// # Errors
    ///
    /// [`ReloadError::Watch`] if the operating system will not watch the folder of a file.
    pub fn new<E: ShaderEffect>() -> Result<Self, ReloadError> {
        let recipe = E::RECIPE;
        let sprite = E::EFFECT.sprite.iter();
        let mut shaders = E::EFFECT
            .passes
            .iter()
            .map(|pass| &pass.shader)
            .chain(sprite);
        let options = Options {
            root: recipe.root.into(),
            fields: fields(&recipe),
            spirv: shaders.any(|shader| !shader.spirv.is_empty()),
            ..Options::default()
        };
        Ok(Self {
            watcher: Watcher::new(sources(&recipe), options)?,
            built: E::EFFECT,
            current: E::EFFECT.clone(),
            has_changed: false,
            unshown: None,
        })
    }

    /// The effect, if it has been saved since the last call; or why that save cannot be used.
    ///
    /// Defaults and ranges are built into the program, so an edited one gives
    /// [`ReloadError::NeedsRebuild`]. If the code has changed too, the effect comes first and the
    /// error with the next call.
    pub fn poll(&mut self) -> Option<Result<Effect, ReloadError>> {
        let Some(saved) = self.watcher.poll() else {
            return self.unshown.take().map(Err);
        };
        self.unshown = None;
        let result = self.accept(saved);
        self.has_changed |= result.as_ref().ok() != Some(self.built);
        self.has_changed.then_some(result)
    }

    fn accept(&mut self, saved: Result<Compiled, CompileError>) -> Result<Effect, ReloadError> {
        let effect = saved?.effect;
        same_layout(self.built, &effect)?;
        if let Err(error) = same_values(self.built, &effect) {
            let mut without_values = effect.description().clone();
            without_values.params = self.current.params.clone();
            if without_values == *self.current {
                return Err(error);
            }
            self.unshown = Some(error);
        }
        self.current = effect.clone();
        Ok(effect)
    }
}

fn fields(recipe: &Recipe) -> Option<Vec<String>> {
    Some(recipe.fields?.iter().map(|&field| field.into()).collect())
}

/// A recipe has stages or variants, and never both.
fn sources(recipe: &Recipe) -> Vec<ShaderSource> {
    let variants = recipe
        .variants
        .iter()
        .map(|(name, variant)| ShaderSource::Variant {
            name: (*name).into(),
            stages: sources(variant),
            fields: fields(variant),
        });
    let mut sources = ShaderSource::derived(recipe.sources, recipe.optional);
    sources.extend(variants);
    sources
}

/// Fails on the first default or range that differs between two effects with the same layout.
fn same_values(built: &Effect, saved: &Effect) -> Result<(), ReloadError> {
    for (old, new) in built.params.iter().zip(&*saved.params) {
        let (what, text) = if old.default != new.default {
            ("default", new.text(&new.default_numbers()))
        } else if old.range != new.range {
            let text = new.range.map_or("unbounded".into(), |_| new.range_text());
            ("range", text)
        } else {
            continue;
        };
        let change = format!("the {what} of `{}` is now {text}", new.path());
        return Err(ReloadError::NeedsRebuild(change));
    }
    Ok(())
}
