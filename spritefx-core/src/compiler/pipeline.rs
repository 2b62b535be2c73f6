//! Takes the files of an effect through every stage of the compiler.

use crate::compiler::analyze::analyze;
use crate::compiler::front::bind::BoundTo;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::interface::{Interface, ParamId};
use crate::compiler::front::padding::Padding;
use crate::compiler::front::unit::Unit;
use crate::compiler::front::{dialect, names, unit};
use crate::compiler::link::{Stage, sprite_words};
use crate::compiler::source::{
    CompileError, Error, FileId, Outcome, Reported, Sources, Span, limits,
};
use crate::compiler::stack::{Builder, Layer};
use crate::compiler::{Compiled, Options, ShaderSource, transform};
use crate::{Buffer, Description, Effect, SizeOp};
use std::path::Path;

pub fn run(stages: &[ShaderSource], options: &Options) -> Result<Compiled, CompileError> {
    let arena = typed_arena::Arena::new();
    let mut session = Session::new(Sources::new(
        &arena,
        options.root.clone(),
        options.resolver.clone(),
    ));
    session
        .stage(|session| build(session, stages, options))
        .map_err(|Reported| session.errors.into_error(&session.sources))
}

fn build(
    session: &mut Session<'_>,
    stages: &[ShaderSource],
    options: &Options,
) -> Outcome<Compiled> {
    if !(1..=limits::PASSES).contains(&stages.len()) {
        return Err(session.errors.error(
            Span::default(),
            format!(
                "a stack has from 1 to {} effects, not {}",
                limits::PASSES,
                stages.len()
            ),
        ));
    }
    let mut interface = Interface::new(options.fields.clone());
    let mut buffers = Vec::new();
    let mut stage_names = Vec::<String>::new();
    let mut files = Vec::new();
    for source in stages {
        let name = names::unique(&stem(source), |name| {
            stage_names.iter().any(|other| other == name)
        });
        interface.begin_stage(if stages.len() > 1 { &name } else { "" });
        files.push(check_file(
            session,
            source,
            &name,
            &mut interface,
            &mut buffers,
        ));
        stage_names.push(name);
    }
    let files: Vec<Vec<Unit>> = files.into_iter().collect::<Outcome<_>>()?;
    let layers: Vec<Layer<'_>> = files
        .iter()
        .map(|units| {
            units
                .iter()
                .map(|unit| optimize(session, unit, &interface, options))
                .collect()
        })
        .collect();

    let mut builder = Builder {
        session,
        interface: &interface,
        options,
    };
    let passes = builder.passes(&layers, &mut buffers)?;
    let sprite = if options.sprite {
        builder.sprite(&layers)
    } else {
        Err("the effect was compiled without its sprite shader".into())
    };
    let description = Description {
        name: stage_names.join("+").into(),
        uniform_words: interface.uniform_words(),
        sprite_words: sprite_words(&interface.params).into(),
        params: interface.params.into(),
        textures: interface.textures.into(),
        buffers: buffers.into(),
        passes: passes.into(),
        sprite: sprite.map_err(Into::into),
    };
    let padded = files
        .into_iter()
        .flatten()
        .filter(|unit| !unit.paddings.is_empty());
    let stages: Vec<_> = padded.map(|unit| (unit.paddings, unit.bindings)).collect();
    let padding = Padding {
        program: session.program.only_formulas(),
        baked: interface.baked.clone(),
        stages,
    };
    // SAFETY: the lowering guards each loop that `bound_loops` has not proved, and clamps each
    // index; the linker tests each texel fetch.
    #[allow(unsafe_code)]
    let effect = unsafe { Effect::guarded(description) };
    let files = session.sources.consulted.clone();
    let notes = std::mem::take(&mut session.notes);
    Ok(Compiled {
        effect,
        stages: stage_names,
        files,
        baked: interface.baked,
        origins: interface.origins,
        notes,
        padding,
    })
}

fn stem(source: &ShaderSource) -> String {
    let path = match source {
        ShaderSource::File(path) => path,
        ShaderSource::Text { name, .. } => Path::new(name),
    };
    names::snake_case(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn open(session: &mut Session<'_>, source: &ShaderSource) -> Result<FileId, Error> {
    let sources = &mut session.sources;
    let error = |message: String| Error::new(Span::default(), message);
    let path = match source {
        ShaderSource::Text { name, text } => {
            return sources
                .admit(name, text.len())
                .map(|()| sources.add_text(name, text))
                .map_err(error);
        }
        ShaderSource::File(path) => path,
    };
    let full = sources.resolve(path);
    let wanted = path.to_string_lossy().replace('-', "_");
    match spritefx_effects::EFFECTS
        .iter()
        .find(|effect| effect.name == wanted && !sources.exists(&full))
    {
        Some(effect) => Ok(sources.add_library(&format!("{}.glsl", effect.name), effect.source)),
        None => sources.load(&full).map_err(|message| {
            error(message).suggest(
                &wanted,
                spritefx_effects::EFFECTS.iter().map(|effect| effect.name),
            )
        }),
    }
}

fn check_file(
    session: &mut Session<'_>,
    source: &ShaderSource,
    name: &str,
    interface: &mut Interface,
    buffers: &mut Vec<Buffer>,
) -> Outcome<Vec<Unit>> {
    let file = open(session, source).map_err(|error| session.errors.report(error))?;
    let plan = session.stage(|session| dialect::plan(session, file))?;
    let units: Vec<_> = plan
        .passes
        .iter()
        .map(|pass| unit::check(session, name, pass, interface, buffers.len() as u32))
        .collect();
    let units = units.into_iter().collect::<Outcome<_>>()?;
    for mut buffer in plan.buffers {
        for op in buffer
            .width
            .to_mut()
            .iter_mut()
            .chain(buffer.height.to_mut())
        {
            if let SizeOp::Param(index) = *op {
                *op = match interface.of_stage[index as usize] {
                    ParamId::Live(index) => SizeOp::Param(index as u32),
                    baked => SizeOp::Number(interface.param(baked).default_numbers()[0] as f32),
                };
            }
        }
        buffers.push(buffer);
    }
    Ok(units)
}

fn optimize<'a>(
    session: &mut Session<'_>,
    unit: &'a Unit,
    interface: &Interface,
    options: &Options,
) -> Stage<'a> {
    if options.optimize {
        let baked = unit
            .bindings
            .iter()
            .filter_map(|binding| match binding.value {
                BoundTo::Param(id @ ParamId::Baked(_)) if binding.path.is_empty() => Some((
                    binding.variable,
                    interface.param(id).default.as_ref().into(),
                )),
                _ => None,
            });
        transform::fold(&mut session.program, unit.entry, baked.collect());
    }
    transform::bound_loops(&mut session.program, &[unit.entry]);
    Stage {
        unit,
        behaviour: analyze(&session.program, unit),
    }
}
