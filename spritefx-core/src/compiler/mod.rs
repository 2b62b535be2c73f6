//! The compiler: from an annotated shader to an [`Effect`](crate::Effect).
//!
//! ```text
//! source -> front -> plan -> link -> opt -> back
//! ```
//!
//! They meet at `ir`. `docs/architecture.md` describes each stage.

mod back;
mod compiled;
mod describe;
mod front;
mod ir;
mod link;
mod opt;
mod options;
mod pipeline;
mod plan;
mod source;

pub use compiled::Compiled;
pub use front::{Origin, ShaderSource};
pub use options::Options;
pub use source::{CompileError, Diagnostic, FileSystem, Location, Resolver};

/// For the command line, which writes an effect's WGSL in other languages.
#[doc(hidden)]
pub mod __naga {
    pub use super::back::write_spirv;
    pub use super::ir::validate;
}

/// Compiles one effect, a stack of several that are applied in order, or a mixture of
/// [variants](ShaderSource::variant) that each sprite chooses from.
///
/// The work is done on a thread of its own, whose stack is large enough for any shader within the
/// limits.
///
/// ```
/// use spritefx_core::compiler::{Options, ShaderSource, compile};
///
/// let fade = "uniform float uLevel; // @param 0..1 = 0.5
///     void mainImage(out vec4 color, vec2 position) {
///         color = texture(iChannel0, position / iResolution.xy) * uLevel;
///     }";
/// let stages = [ShaderSource::file("outline"), ShaderSource::text("fade", fade)];
/// let compiled = compile(&stages, &Options::default())?;
/// assert_eq!(compiled.effect.name, "outline+fade");
/// assert!(compiled.effect.params.iter().any(|param| param.path() == "fade.level"));
/// # Ok::<(), spritefx_core::compiler::CompileError>(())
/// ```
///
/// # Errors
///
/// If a file cannot be read, a shader or an annotation is invalid, or a limit is passed. The error
/// has a [`Diagnostic`] for each fault. An effect that cannot be drawn on sprites is no error here:
/// its [`sprite`](crate::Description::sprite) says why. A variant that cannot is one.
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
