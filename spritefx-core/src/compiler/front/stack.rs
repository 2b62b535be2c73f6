//! Opens the files of an effect, and takes each of their passes to a [`Unit`].

use super::dialect::{PassPlan, Plan};
use super::glsl::session::Session;
use super::interface::{Interface, ParamId};
use super::pass::Entry;
use super::request::ShaderSource;
use super::unit::{Motion, Unit};
#[cfg(feature = "wgsl")]
use super::wgsl::read as read_wgsl;
use super::{dialect, handover, language, motion, names, pass};
use crate::compiler::source::{Error, Errors, FileId, Outcome, Sources, Span, limits};
use crate::{Buffer, SizeOp};
use std::ops::Range;
use std::path::Path;

/// The variants of a mixture.
const MAX_VARIANTS: usize = 256;
/// The stage of a variant that has none.
const PLAIN: &str = "void mainImage(out vec4 color, vec2 position) {
    color = texture(iChannel0, position / iResolution.xy);
}";

const MISPLACED_VARIANT: &str =
    "a variant is no stage: give only stages, or only variants that hold stages";

/// One stack of a mixture.
pub struct Variant {
    pub name: String,
    /// Its part of [`Stack::layers`].
    pub layers: Range<usize>,
}

/// The stages of an effect, or of all the variants of a mixture.
pub struct Stack {
    pub names: Vec<String>,
    /// For each stage, its passes in order. The last draws its picture.
    pub layers: Vec<Vec<Unit>>,
    /// What the other passes draw to.
    pub buffers: Vec<Buffer>,
    pub interface: Interface,
    /// Empty unless it is a mixture.
    pub variants: Vec<Variant>,
    /// What was passed over without harm to the picture.
    pub notes: Vec<String>,
}

/// `fields` are the parameters to keep, if not all. Gives the sources back, for later errors.
pub fn read<'s>(
    sources: Sources<'s>,
    requested: &[ShaderSource],
    fields: Option<Vec<String>>,
) -> (Sources<'s>, Result<Stack, Errors>) {
    let mut session = Session::new(sources);
    let mut stack = Stack {
        names: Vec::new(),
        layers: Vec::new(),
        buffers: Vec::new(),
        interface: Interface::new(fields),
        variants: Vec::new(),
        notes: Vec::new(),
    };
    let outcome = session.stage(|session| match requested.first() {
        Some(ShaderSource::Variant { .. }) => read_variants(session, requested, &mut stack),
        _ => read_stages(session, requested, &mut stack),
    });
    stack.notes = session.notes;
    for (index, name) in session.channel_names.iter().rev() {
        stack.interface.textures[*index].label = format!("Channel {index} ({name})").into();
    }
    (
        session.sources,
        outcome.map(|()| stack).map_err(|_| session.errors),
    )
}

fn read_variants(
    session: &mut Session<'_>,
    requested: &[ShaderSource],
    stack: &mut Stack,
) -> Outcome<()> {
    let mut refuse = |message: String| Err(session.errors.error(Span::default(), message));
    if requested.len() > MAX_VARIANTS {
        let count = requested.len();
        return refuse(format!(
            "a mixture has at most {MAX_VARIANTS} variants, not {count}"
        ));
    }
    let mut labels = Vec::new();
    let mut contents = Vec::new();
    for source in requested {
        let ShaderSource::Variant {
            name,
            stages,
            fields,
        } = source
        else {
            return refuse(MISPLACED_VARIANT.into());
        };
        labels.push(name.as_str());
        contents.push((stages, fields));
    }
    let names = match stack.interface.add_tag(&labels) {
        Ok(names) => names,
        Err(message) => return refuse(message),
    };

    let plain = [ShaderSource::text("plain", PLAIN)];
    let mut outcome = Ok(());
    for ((name, (stages, fields)), index) in names.into_iter().zip(contents).zip(0..) {
        let first = stack.layers.len();
        let stages = if stages.is_empty() {
            &plain[..]
        } else {
            stages
        };
        stack
            .interface
            .begin_variant(index, &name, fields.as_deref());
        outcome = outcome.and(read_stages(session, stages, stack));
        let layers = first..stack.layers.len();
        stack.variants.push(Variant { name, layers });
    }
    outcome?;
    let added = stack.interface.add_slots();
    added.map_err(|message| session.errors.error(Span::default(), message))
}

fn read_stages(
    session: &mut Session<'_>,
    stages: &[ShaderSource],
    stack: &mut Stack,
) -> Outcome<()> {
    if !(1..=limits::PASSES).contains(&stages.len()) {
        let message = format!(
            "a stack has from 1 to {} effects, not {}",
            limits::PASSES,
            stages.len()
        );
        return Err(session.errors.error(Span::default(), message));
    }
    let mut taken: Vec<String> = Vec::new();
    let mut outcome = Ok(());
    for source in stages {
        let name = names::unique(&stem(source), |name| {
            taken.iter().any(|other| other == name)
        });
        let path = stack
            .interface
            .begin_stage(if stages.len() > 1 { &name } else { "" });
        stack
            .names
            .push(if path.is_empty() { name.clone() } else { path });
        match read_file(session, source, &name, stack) {
            Ok(units) => stack.layers.push(units),
            Err(reported) => outcome = Err(reported),
        }
        taken.push(name);
    }
    outcome
}

fn stem(source: &ShaderSource) -> String {
    let path = match source {
        ShaderSource::File(path) => path,
        ShaderSource::Text { name, .. } | ShaderSource::Variant { name, .. } => Path::new(name),
        ShaderSource::Optional(stage) => return stem(stage),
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
        ShaderSource::Optional(stage) => return open(session, stage),
        ShaderSource::Variant { .. } => return Err(error(MISPLACED_VARIANT.into())),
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

fn read_file<'s>(
    session: &mut Session<'s>,
    source: &ShaderSource,
    name: &str,
    stack: &mut Stack,
) -> Outcome<Vec<Unit>> {
    let file = open(session, source).map_err(|error| session.errors.report(error))?;
    let mut finish =
        |session: &mut Session<'s>, plan| read_plan(session, plan, source, name, stack);
    if language::is_wgsl(&session.sources[file]) {
        return read_wgsl(session, file, finish);
    }
    let plan = session.stage(|session| dialect::plan(session, file))?;
    finish(session, plan)
}

#[cfg(not(feature = "wgsl"))]
fn read_wgsl<F>(session: &mut Session<'_>, file: FileId, _: F) -> Outcome<Vec<Unit>> {
    let file = &session.sources[file];
    let message = format!("`{}` is WGSL, which needs the `wgsl` feature", file.name);
    let help = "in Cargo.toml, add `features = [\"wgsl\"]` to spritefx, bevy_spritefx or \
                spritefx-codegen";
    let error = Error::new(Span::default(), message).help(Some(help.into()));
    Err(session.errors.report(error))
}

fn read_plan<'s>(
    session: &mut Session<'s>,
    plan: Plan<'s>,
    source: &ShaderSource,
    name: &str,
    stack: &mut Stack,
) -> Outcome<Vec<Unit>> {
    let first_buffer = stack.buffers.len() as u32;
    let interface = &mut stack.interface;
    let mut switch = None;
    if matches!(source, ShaderSource::Optional(_)) {
        let added = interface.add_switch();
        switch = added.map_err(|message| session.errors.error(Span::default(), message))?;
    }
    let unit = |pass| read_pass(session, pass, name, interface, first_buffer);
    // Every pass is checked, so that one run reports the errors of all.
    let units: Vec<Outcome<Unit>> = plan.passes.iter().map(unit).collect();
    let mut units: Vec<Unit> = units.into_iter().collect::<Outcome<_>>()?;
    if let Some(last) = units.last_mut() {
        last.switch = switch;
        if let Some(motion) = &mut last.motion {
            motion.unit.switch = switch;
        }
    }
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
        stack.buffers.push(buffer);
    }
    Ok(units)
}

fn read_pass<'s>(
    session: &mut Session<'s>,
    pass: &PassPlan<'s>,
    name: &str,
    interface: &mut Interface,
    first_buffer: u32,
) -> Outcome<Unit> {
    let mut lower = |session: &mut Session<'s>, entry: Entry<'_>| {
        let checked = pass::check(session, pass, interface, first_buffer, entry)?;
        let lowered = handover::unit(session, &checked, name, pass.span);
        let (unit, filters) = lowered.map_err(|error| session.errors.report(error))?;
        Ok((unit, filters, checked.motion))
    };
    let (mut unit, filters, request) = lower(session, Entry::Main)?;
    unit.target = pass.target.map(|index| first_buffer + index);
    for name in filters {
        let (mut filter, ..) = lower(session, Entry::Filter(&name))?;
        // A field goes on beyond the picture, so what is made from one needs the stage's padding.
        filter.padding.take_if(|_| filter.fields.is_empty());
        if let Some(field) = filter.fields.iter().find(|it| it.filter.is_some()) {
            let message = format!("`{name}` is blurred, so it cannot read a blur of a function");
            return Err(session.errors.error(field.span, message));
        }
        unit.filters.push(filter);
    }
    if let Some(request) = request {
        let (mover, ..) = lower(session, Entry::Vertex(&request.function))?;
        let checked = motion::check_unit(&mover, &request, &interface.textures);
        checked.map_err(|error| session.errors.report(error))?;
        unit.motion = Some(Box::new(Motion {
            unit: mover,
            cells: request.cells,
        }));
    }
    Ok(unit)
}

#[cfg(all(test, not(feature = "wgsl")))]
mod tests {
    use crate::compiler::{Options, ShaderSource, compile};

    #[test]
    fn wgsl_asks_for_its_feature() {
        let error = compile(&[ShaderSource::text("glow.wgsl", "")], &Options::default());
        let expected = "error: `glow.wgsl` is WGSL, which needs the `wgsl` feature\n \
            = help: in Cargo.toml, add `features = [\"wgsl\"]` to spritefx, bevy_spritefx or \
            spritefx-codegen";
        assert_eq!(error.unwrap_err().to_string(), expected);
    }
}
