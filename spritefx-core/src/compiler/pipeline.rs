//! Takes the files of an effect through every stage of the compiler.

use super::compiled::Compiled;
use super::describe::describe;
use super::front::{self, ShaderSource};
use super::link::Padding;
use super::options::Options;
use super::plan;
use super::source::{CompileError, Errors, Sources};
use crate::Effect;

pub fn run(stages: &[ShaderSource], options: &Options) -> Result<Compiled, CompileError> {
    let arena = typed_arena::Arena::new();
    let sources = Sources::new(&arena, options.root.clone(), options.resolver.clone());
    let (sources, stack) = front::read(sources, stages, options.fields.clone());
    let mut stack = stack.map_err(|errors| errors.into_error(&sources))?;
    if options.sprite {
        plan::mark_cuts(&mut stack);
    }
    for unit in stack.layers.iter_mut().flatten() {
        plan::bake(unit, &stack.interface, options.optimize);
    }
    let mut description =
        describe(&stack, options).map_err(|error| Errors::from(error).into_error(&sources))?;
    if let Ok(shader) = &mut description.sprite {
        shader.padding = plan::max_padding(&stack, options.optimize).into();
    }
    // SAFETY: `opt::guard` bounds each loop that is not proved to end and clamps each index, and
    // the glue tests each texel fetch.
    #[allow(unsafe_code)]
    let effect = unsafe { Effect::guarded(description) };
    Ok(Compiled {
        effect,
        stages: stack.names,
        files: sources.consulted,
        baked: stack.interface.baked,
        origins: stack.interface.origins,
        notes: stack.notes,
        padding: Padding::new(stack.layers, &stack.variants),
    })
}
