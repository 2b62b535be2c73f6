//! Takes the files of an effect through every stage of the compiler.

use super::compiled::Compiled;
use super::front::{self, Interface, ShaderSource, Stack};
use super::link::{Padding, link};
use super::options::Options;
use super::plan::{self, Stage, Surface};
use super::source::{CompileError, Error, Errors, Sources};
use super::{back, opt};
use crate::{Description, Effect, Pass, Shader};

pub fn run(stages: &[ShaderSource], options: &Options) -> Result<Compiled, CompileError> {
    let arena = typed_arena::Arena::new();
    let sources = Sources::new(&arena, options.root.clone(), options.resolver.clone());
    let (sources, stack) = front::read(sources, stages, options.fields.clone());
    let mut stack = stack.map_err(|errors| errors.into_error(&sources))?;
    for unit in stack.layers.iter_mut().flatten() {
        plan::bake(unit, &stack.interface, options.optimize);
    }
    let description =
        describe(&stack, options).map_err(|error| Errors::from(error).into_error(&sources))?;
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
        padding: Padding::new(stack.layers.into_iter().flatten()),
    })
}

fn describe(stack: &Stack, options: &Options) -> Result<Description, Error> {
    let interface = &stack.interface;
    let layers = stack
        .layers
        .iter()
        .map(|units| units.iter().map(Stage::new).collect());
    let layers: Vec<Vec<Stage<'_>>> = layers.collect();
    let graph = |surface| plan::graph(&layers, &stack.buffers, surface, options.optimize);

    let fullscreen = graph(Surface::Fullscreen).map_err(|why| Error::new(why.span, why.message))?;
    let mut passes = Vec::new();
    for pass in &fullscreen.passes {
        passes.push(Pass {
            shader: shader(pass, interface, options)?,
            target: pass.target,
        });
    }
    // That an effect does not suit sprites is an error only once sprites are drawn.
    let sprite = match options.sprite.then(|| graph(Surface::Sprite)) {
        None => Err("the effect was compiled without its sprite shader".into()),
        Some(Err(why)) => Err(why.message),
        Some(Ok(graph)) => match graph.only_pass(&interface.params) {
            Ok(pass) => Ok(shader(pass, interface, options)?),
            Err(why) => Err(why),
        },
    };
    Ok(Description {
        name: stack.names.join("+").into(),
        uniform_words: interface.uniform_words(),
        sprite_words: plan::sprite_words(&interface.params).into(),
        params: interface.params.clone().into(),
        textures: interface.textures.clone().into(),
        buffers: fullscreen.buffers.into(),
        passes: passes.into(),
        sprite: sprite.map_err(Into::into),
    })
}

fn shader(
    pass: &plan::Pass<'_>,
    interface: &Interface,
    options: &Options,
) -> Result<Shader, Error> {
    let mut linked = link(pass, &interface.params, interface.uniform_words());
    opt::optimize(&mut linked, options.optimize);
    let code = back::write(linked, options.spirv).map_err(|cause| {
        let message = "spritefx made a module that naga refuses; please report this shader";
        Error::new(pass.steps[0].stage.unit.span, message).note(cause)
    })?;
    let keeps_transparency = options.optimize && pass.keeps_transparency();
    Ok(Shader {
        wgsl: code.wgsl.into(),
        spirv: code.spirv.into(),
        inputs: pass.inputs.clone().into(),
        channels: pass.channels(),
        keeps_transparency,
        hides_clear_colors: keeps_transparency && pass.hides_clear_colors(),
    })
}
