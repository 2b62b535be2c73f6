//! Plans, links and writes each shader of an effect.

use super::front::{Field, Interface, Stack, Unit, Variant};
use super::link::{Edition, Linked, link};
use super::options::Options;
use super::plan::{self, Program, Scratch, Stage, Surface, Words, Work};
use super::source::{Error, Span};
use super::{back, opt};
use crate::{
    Blend, Description, Param, Pass, ScratchRead, ScratchResult, ScratchWork, Shader, Source, abi,
    mixture,
};

pub fn describe(stack: &Stack, options: &Options) -> Result<Description, Error> {
    let interface = &stack.interface;
    let layers = Stage::of_layers(&stack.layers);
    let mut description = Description {
        name: stack.names.join("+").into(),
        uniform_words: interface.uniform_words(),
        sprite_words: interface.sprite_words().into(),
        params: interface.params.clone().into(),
        textures: interface.textures.clone().into(),
        buffers: Vec::new().into(),
        passes: Vec::new().into(),
        sprite: Err("the effect was compiled without its sprite shader".into()),
        scratch: Vec::new().into(),
        addresses: 0,
        blend: blend(stack)?,
    };
    let mut writer = Writer {
        stack,
        options,
        addresses: 0,
    };
    let mut scratch = Scratch::default();
    if !stack.variants.is_empty() {
        let names: Vec<&str> = stack
            .variants
            .iter()
            .map(|variant| &*variant.name)
            .collect();
        description.name = names.join("|").into();
        let program = plan_mixture(stack, &layers, &mut scratch, options)?;
        if options.sprite {
            writer.sprites(&program, scratch, &mut description)?;
            if let Err(why) = &description.sprite {
                return Err(Error::new(Span::default(), why.to_string()));
            }
        }
        return Ok(description);
    }

    let graph = |layers, surface| plan::graph(layers, &stack.buffers, surface, options.optimize);
    let screen_units = units_on_screen(stack);
    let screen_layers = screen_units.as_deref().map(Stage::of_layers);
    let fullscreen = graph(
        screen_layers.as_ref().unwrap_or(&layers),
        Surface::Fullscreen,
    )
    .map_err(|why| Error::new(why.span, why.message))?;
    description.buffers = fullscreen.buffers.into();
    for pass in fullscreen.passes {
        description.passes.to_mut().push(Pass {
            target: pass.target,
            shader: writer.shader(&pass.into())?,
        });
    }
    if options.sprite {
        // That an effect does not suit sprites is an error only once sprites are drawn.
        let pass = graph(&layers, Surface::Sprite)
            .map_err(|why| why.message)
            .and_then(|graph| graph.sprite_pass(&mut scratch))
            .map(Program::from)
            .and_then(|it| {
                check_sprite_words(interface, scratch.addresses(&it.passes)).map(|()| it)
            });
        match pass {
            Ok(program) => writer.sprites(&program, scratch, &mut description)?,
            Err(why) => description.sprite = Err(why.into()),
        }
    }
    Ok(description)
}

/// The stack's units for the full screen, if they are not those for sprites.
fn units_on_screen(stack: &Stack) -> Option<Vec<Vec<Unit>>> {
    let layer = |units: &Vec<Unit>| units.iter().map(Unit::on_screen).collect();
    let differ = stack.layers.iter().flatten().any(Unit::reads_screen);
    differ.then(|| stack.layers.iter().map(layer).collect())
}

/// The blend of the last stage that asks for one. A mixture is one draw, so its variants must
/// agree.
fn blend(stack: &Stack) -> Result<Option<Blend>, Error> {
    let last = |layers: &[Vec<Unit>]| layers.iter().flatten().rev().find_map(|unit| unit.blend);
    let of = |variant: &Variant| last(&stack.layers[variant.layers.clone()]);
    let mut pairs = stack.variants.windows(2);
    let Some([first, second]) = pairs.find(|pair| of(&pair[0]) != of(&pair[1])) else {
        return Ok(last(&stack.layers));
    };
    let [one, other] = [first, second].map(|variant| of(variant).unwrap_or(Blend::Alpha));
    let message = format!(
        "the variant `{}` blends as `{one:?}` and `{}` as `{other:?}`, but all are one draw",
        first.name, second.name
    );
    let help = "draw them as separate effects, or give each a shader with the same `render_mode`";
    Err(Error::new(Span::default(), message).help(Some(help.into())))
}

/// A mixture is drawn only on sprites, so a variant that does not suit them is an error at once.
fn plan_mixture<'a>(
    stack: &Stack,
    layers: &'a [Vec<Stage<'a>>],
    scratch: &mut Scratch<'a>,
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
        passes.push(graph.sprite_pass(scratch).map_err(unfit)?);
    }
    check_sprite_words(&stack.interface, scratch.addresses(&passes)).map_err(unplaced)?;
    plan::mix(passes, &stack.variants).map_err(unplaced)
}

/// Fails if sprites have no room for their parameters, and names the one to start with.
fn check_sprite_words(interface: &Interface, addresses: u32) -> Result<(), String> {
    let words = interface.sprite_words().len() + (addresses * abi::scratch::ADDRESS_WORDS) as usize;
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

struct Writer<'a> {
    stack: &'a Stack,
    options: &'a Options,
    /// Those that each sprite carries.
    addresses: u32,
}

impl Writer<'_> {
    /// Adds the shader for sprites, and the work that comes before it; or else why there is none.
    fn sprites(
        &mut self,
        program: &Program<'_>,
        scratch: Scratch<'_>,
        description: &mut Description,
    ) -> Result<(), Error> {
        let interface = &self.stack.interface;
        self.addresses = scratch.addresses(&program.passes);
        let mut results = Vec::new();
        let mut shader = self.sprite_shader(program)?;
        for plan::Planned { work, sheet } in scratch.results {
            let work = match work {
                Work::Draw(pass) => {
                    let dependence = plan::dependence(&pass, interface);
                    let padding = plan::pass_padding(&pass, interface).into();
                    match self.sprite_shader(&pass.into())? {
                        Ok(drawn) => ScratchWork::Draw(Shader { padding, ..drawn }, dependence),
                        Err(why) => {
                            shader = Err(why);
                            break;
                        }
                    }
                }
                Work::Field(unit, own, of) => {
                    let words = Words::Sprite(interface);
                    ScratchWork::Field(field(unit, own, Source::Scratch(of), words)?)
                }
            };
            results.push(ScratchResult { work, sheet });
        }
        if shader.is_ok() {
            description.addresses = self.addresses;
            description.scratch = results.into();
        }
        description.sprite = shader.map_err(Into::into);
        Ok(())
    }

    fn shader(&self, program: &Program<'_>) -> Result<Shader, Error> {
        self.write(program, self.link(program, 0, Edition::Basic))
    }

    fn link(&self, program: &Program<'_>, addresses: u32, edition: Edition) -> Linked {
        let Self { stack, options, .. } = self;
        link(
            &program.passes,
            &stack.interface,
            addresses,
            edition,
            options.optimize,
        )
    }

    /// The inner error says why the effect does not suit sprites.
    fn sprite_shader(&self, program: &Program<'_>) -> Result<Result<Shader, String>, Error> {
        let link = |edition| self.link(program, self.addresses, edition);
        let linked = link(Edition::Basic);
        let excess = -linked.spare_words();
        if excess > 0 {
            return Ok(Err(format!(
                "with the inputs that it reads, each sprite would carry {excess} more numbers than \
                 WebGL2 has room for; bake in some parameters, or add `shared` to their `@param`"
            )));
        }
        let mut shader = self.write(program, linked)?;
        let extended = link(Edition::Extended);
        if extended.fits_webgl2() {
            // It is built into every program, and only the runtime reads it.
            let code = self.code(program, extended, false)?;
            let lines: Vec<&str> = code.wgsl.lines().map(str::trim_start).collect();
            shader.extended_wgsl = lines.join("\n").into();
        }
        Ok(Ok(shader))
    }

    fn code(
        &self,
        program: &Program<'_>,
        mut linked: Linked,
        spirv: bool,
    ) -> Result<back::Code, Error> {
        opt::optimize(&mut linked, self.options.optimize);
        back::write(linked, spirv).map_err(|cause| {
            let span = program.passes[0]
                .steps
                .first()
                .map(|step| step.stage.unit.span);
            let message = "spritefx made a module that naga refuses; please report this shader";
            Error::new(span.unwrap_or_default(), message).note(cause)
        })
    }

    fn write(&self, program: &Program<'_>, linked: Linked) -> Result<Shader, Error> {
        let Self { stack, options, .. } = *self;
        let passes = &program.passes;
        let first = passes[0].steps.first().map(|step| step.stage.unit);
        let code = self.code(program, linked, options.spirv)?;
        let mut fields = Vec::new();
        if let Some(unit) = first {
            for (own, &of) in unit.fields.iter().zip(&passes[0].fields) {
                fields.push(field(unit, own, of, Words::Uniform(&stack.interface))?);
            }
        }
        let shares = passes.iter().map(|pass| pass.work() / passes.len() as u64);
        let cost = u32::try_from(shares.sum::<u64>()).unwrap_or(u32::MAX);
        let may_shrink =
            |pass: &plan::Pass<'_>| pass.switches_against_shrinking().is_some() || pass.may_idle();
        Ok(Shader {
            wgsl: code.wgsl.into(),
            spirv: code.spirv.into(),
            extended_wgsl: "".into(),
            inputs: passes[0].inputs.clone().into(),
            channels: program.channels,
            padding: Vec::new().into(),
            grid_vertices: passes
                .iter()
                .map(plan::Pass::grid_vertices)
                .max()
                .unwrap_or(0),
            keeps_transparency: options.optimize && passes.iter().any(may_shrink),
            hides_clear_colors: options.optimize
                && passes.iter().all(plan::Pass::hides_clear_colors),
            cost: if options.optimize { cost } else { 0 },
            fields: fields.into(),
            reads: self.reads(passes).into(),
        })
    }

    fn reads(&self, passes: &[plan::Pass<'_>]) -> Vec<ScratchRead> {
        let words = Words::Sprite(&self.stack.interface);
        let mut reads = Vec::new();
        for (pass, variant) in passes.iter().zip(0..) {
            for read in &pass.reads {
                let switch = pass.steps[read.step].stage.unit.switch;
                reads.push(ScratchRead {
                    result: read.result,
                    address: read.address,
                    variant: (passes.len() > 1).then_some(variant),
                    switch: switch.map(|index| words.of(index, 0)),
                });
            }
        }
        reads
    }
}

fn field(unit: &Unit, field: &Field, of: Source, words: Words<'_>) -> Result<crate::Field, Error> {
    let formula =
        plan::radius(unit, field, words).ok_or_else(|| {
            Error::new(field.span, "a blur's radius must be worked out before drawing").note(
            "it can use arithmetic, `min`, `max`, `clamp`, `mix`, `abs`, `floor`, `ceil`, `sqrt`, \
             `length`, `pow`, `exp` and `exp2`",
        )
        })?;
    Ok(crate::Field {
        kind: field.kind,
        of,
        formula: formula.into(),
    })
}
