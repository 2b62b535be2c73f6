//! Takes the files of an effect through every stage of the compiler.

use super::compiled::Compiled;
use super::front::{self, Interface, ShaderSource, Stack};
use super::link::{Linked, Padding, link};
use super::options::Options;
use super::plan::{self, Program, Stage, Surface};
use super::source::{CompileError, Error, Errors, Sources, Span};
use super::{back, opt};
use crate::{Description, Effect, Param, Pass, Shader, abi, mixture};

pub fn run(stages: &[ShaderSource], options: &Options) -> Result<Compiled, CompileError> {
    let arena = typed_arena::Arena::new();
    let sources = Sources::new(&arena, options.root.clone(), options.resolver.clone());
    let (sources, stack) = front::read(sources, stages, options.fields.clone());
    let mut stack = stack.map_err(|errors| errors.into_error(&sources))?;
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

fn describe(stack: &Stack, options: &Options) -> Result<Description, Error> {
    let interface = &stack.interface;
    let layers = stack
        .layers
        .iter()
        .map(|units| units.iter().map(Stage::new).collect());
    let layers: Vec<Vec<Stage<'_>>> = layers.collect();
    let mut description = Description {
        name: stack.names.join("+").into(),
        uniform_words: interface.uniform_words(),
        sprite_words: interface.sprite_words().into(),
        params: interface.params.clone().into(),
        textures: interface.textures.clone().into(),
        buffers: Vec::new().into(),
        passes: Vec::new().into(),
        sprite: Err("the effect was compiled without its sprite shader".into()),
    };
    if !stack.variants.is_empty() {
        let names: Vec<&str> = stack
            .variants
            .iter()
            .map(|variant| &*variant.name)
            .collect();
        description.name = names.join("|").into();
        let program = plan_mixture(stack, &layers, options)?;
        if options.sprite {
            let shader = sprite_shader(&program, interface, options)?;
            description.sprite = Ok(shader.map_err(|why| Error::new(Span::default(), why))?);
        }
        return Ok(description);
    }

    let graph = |surface| plan::graph(&layers, &stack.buffers, surface, options.optimize);
    let fullscreen = graph(Surface::Fullscreen).map_err(|why| Error::new(why.span, why.message))?;
    description.buffers = fullscreen.buffers.into();
    for pass in fullscreen.passes {
        description.passes.to_mut().push(Pass {
            target: pass.target,
            shader: shader(&pass.into(), interface, options)?,
        });
    }
    if options.sprite {
        // That an effect does not suit sprites is an error only once sprites are drawn.
        let pass = graph(Surface::Sprite)
            .map_err(|why| why.message)
            .and_then(|graph| graph.only_pass())
            .and_then(|pass| check_sprite_words(interface).map(|()| pass));
        description.sprite = match pass {
            Ok(pass) => sprite_shader(&pass.into(), interface, options)?.map_err(Into::into),
            Err(why) => Err(why.into()),
        };
    }
    Ok(description)
}

/// A mixture is drawn only on sprites, so a variant that does not suit them is an error at once.
fn plan_mixture<'a>(
    stack: &Stack,
    layers: &'a [Vec<Stage<'a>>],
    options: &Options,
) -> Result<Program<'a>, Error> {
    let unplaced = |message: String| Error::new(Span::default(), message);
    let mut passes = Vec::new();
    for variant in &stack.variants {
        let name = &variant.name;
        let own = &layers[variant.layers.clone()];
        let graph = plan::graph(own, &stack.buffers, Surface::Sprite, options.optimize);
        let graph = graph.map_err(|why| Error::new(why.span, why.message))?;
        let unfit = |why| unplaced(format!("the variant `{name}` does not suit sprites: {why}"));
        passes.push(graph.only_pass().map_err(unfit)?);
    }
    check_sprite_words(&stack.interface).map_err(unplaced)?;
    plan::mix(passes, &stack.variants).map_err(unplaced)
}

/// Fails if sprites have no room for their parameters, and names the one to start with.
fn check_sprite_words(interface: &Interface) -> Result<(), String> {
    let words = interface.sprite_words().len();
    let params = &interface.params;
    let weight = |param: &&Param| {
        let of_variant = param
            .variant
            .map(|it| mixture::variant_words(params, it).count());
        (of_variant, param.ty.components())
    };
    if words <= abi::MAX_SPRITE_PARAM_WORDS {
        return Ok(());
    }
    let largest = params
        .iter()
        .filter(|param| !param.shared)
        .max_by_key(weight);
    let remedy = if mixture::has_variant_params(params) {
        "bake in some parameters of the largest variant by leaving out their fields"
    } else {
        "add `shared` to the `@param` of those that are the same for a whole batch"
    };
    Err(format!(
        "each sprite would carry {words} numbers, and WebGL2 has room for {}; \
         {remedy}, such as `{}`",
        abi::MAX_SPRITE_PARAM_WORDS,
        largest.map(Param::path).unwrap_or_default()
    ))
}

fn shader(
    program: &Program<'_>,
    interface: &Interface,
    options: &Options,
) -> Result<Shader, Error> {
    write(program, link(&program.passes, interface), options)
}

/// The inner error says why the effect does not suit sprites.
fn sprite_shader(
    program: &Program<'_>,
    interface: &Interface,
    options: &Options,
) -> Result<Result<Shader, String>, Error> {
    let linked = link(&program.passes, interface);
    let excess = -linked.spare_words();
    if excess > 0 {
        return Ok(Err(format!(
            "with the inputs that it reads, each sprite would carry {excess} more numbers than \
             WebGL2 has room for; bake in some parameters, or add `shared` to their `@param`"
        )));
    }
    write(program, linked, options).map(Ok)
}

fn write(program: &Program<'_>, mut linked: Linked, options: &Options) -> Result<Shader, Error> {
    let passes = &program.passes;
    opt::optimize(&mut linked, options.optimize);
    let code = back::write(linked, options.spirv).map_err(|cause| {
        let message = "spritefx made a module that naga refuses; please report this shader";
        Error::new(passes[0].steps[0].stage.unit.span, message).note(cause)
    })?;
    let may_shrink = |pass: &plan::Pass<'_>| pass.switches_against_shrinking().is_some();
    Ok(Shader {
        wgsl: code.wgsl.into(),
        spirv: code.spirv.into(),
        inputs: passes[0].inputs.clone().into(),
        channels: program.channels,
        padding: Vec::new().into(),
        keeps_transparency: options.optimize && passes.iter().any(may_shrink),
        hides_clear_colors: options.optimize && passes.iter().all(plan::Pass::hides_clear_colors),
    })
}
