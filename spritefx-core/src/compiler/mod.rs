//! The compiler: from annotated GLSL to an [`Effect`].
//!
//! ```text
//! dialect -> preprocess -> parse -> check -> bind -> transform -> analyze -> link -> lower -> write
//! ```
//!
//! `docs/architecture.md` describes each stage.

mod analyze;
mod front;
mod link;
mod pipeline;
mod source;
mod stack;
mod transform;
mod write;

pub use front::annotation::Origin;
pub use source::{CompileError, Diagnostic, Location};

use crate::{Effect, Param};
use std::path::PathBuf;

/// One stage of an effect, before it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShaderSource {
    /// A file. If there is none, the name of an effect of the library, such as `outline`.
    File(PathBuf),
    /// Text from elsewhere. Its includes are looked for in [`Options::root`].
    Text {
        /// What messages call it.
        name: String,
        /// The shader.
        text: String,
    },
}

impl ShaderSource {
    /// A file, or an effect of the library.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

    /// Text from elsewhere.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text {
            name: name.into(),
            text: text.into(),
        }
    }
}

/// How to compile.
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder that relative paths start from; by default the current one.
    pub root: PathBuf,
    /// Whether to write SPIR-V as well as WGSL.
    pub spirv: bool,
    /// Whether to build the shader for sprites as well as the full-screen passes.
    pub sprite: bool,
    /// Whether to run the optimisations. They keep the picture, and are off only to test that.
    pub optimize: bool,
    /// The [`Param::field_name`]s of the parameters to keep. The others are baked in at their defaults.
    pub fields: Option<Vec<String>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            root: PathBuf::new(),
            spirv: false,
            sprite: true,
            optimize: true,
            fields: None,
        }
    }
}

/// An effect, and what tools need to know of its sources.
#[derive(Clone)]
pub struct Compiled {
    /// The effect.
    pub effect: Effect,
    /// The names of the stages, which are also the [`Param::stage`]s if there are several.
    pub stages: Vec<String>,
    /// Every file that was read, by its absolute path.
    pub files: Vec<PathBuf>,
    /// The parameters that [`Options::fields`] left out.
    pub baked: Vec<Param>,
    /// For each parameter of the effect, where its default is written, if a tool can change it there.
    pub origins: Vec<Option<Origin>>,
    /// What was passed over, such as a Shadertoy export's sound.
    pub notes: Vec<String>,
    padding: front::padding::Padding,
}

impl Compiled {
    /// The texels that a sprite grows by on each side, in x and y, for a frame of this size and
    /// this uniform struct.
    pub fn padding(&self, words: &[u32], size: [u32; 2]) -> [u32; 2] {
        self.padding.texels(&self.effect.params, words, size)
    }
}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compiled")
            .field("name", &self.effect.name)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}

/// Compiles one effect, or a stack of several that are applied in order.
///
/// The work is done on a thread of its own, whose stack is large enough for any shader within the limits.
pub fn compile(stages: &[ShaderSource], options: &Options) -> Result<Compiled, CompileError> {
    let failed =
        |cause: String| CompileError::general(format!("the compiler could not run: {cause}"));
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new()
            .name("spritefx compiler".into())
            .stack_size(source::limits::STACK_BYTES);
        let thread = builder
            .spawn_scoped(scope, || pipeline::run(stages, options))
            .map_err(|error| failed(error.to_string()))?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
