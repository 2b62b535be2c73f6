//! The compiler: from annotated GLSL to an [`Effect`](crate::Effect).
//!
//! ```text
//! dialect -> preprocess -> parse -> check -> bind -> transform -> analyze -> link -> lower -> write
//! ```
//!
//! `docs/architecture.md` describes each stage.

mod analyze;
mod compiled;
mod front;
mod link;
mod options;
mod pipeline;
mod source;
mod stack;
mod transform;
mod write;

pub use compiled::Compiled;
pub use front::annotation::Origin;
pub use options::{Options, ShaderSource};
pub use source::{CompileError, Diagnostic, Location};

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
