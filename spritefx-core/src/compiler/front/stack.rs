//! Opens the files of an effect, and takes each of their passes to a [`Unit`].

use super::glsl::session::Session;
use super::interface::{Interface, ParamId};
use super::unit::Unit;
use super::{dialect, handover, names, pass};
use crate::compiler::source::{Error, Errors, FileId, Outcome, Sources, Span, limits};
use crate::{Buffer, SizeOp};
use std::path::{Path, PathBuf};

/// One stage of an effect, before it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShaderSource {
    /// A file. If there is none, the name of an effect of the library, such as `outline`.
    File(PathBuf),
    /// Text from elsewhere. Its includes are looked for in [`root`](crate::compiler::Options::root).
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

/// The stages of an effect.
pub struct Stack {
    pub names: Vec<String>,
    /// For each stage, its passes in order. The last draws its picture.
    pub layers: Vec<Vec<Unit>>,
    /// What the other passes draw to.
    pub buffers: Vec<Buffer>,
    pub interface: Interface,
    /// What was passed over without harm to the picture.
    pub notes: Vec<String>,
}

/// `fields` are the parameters to keep, if not all. Gives the sources back, for later errors.
pub fn read<'s>(
    sources: Sources<'s>,
    stages: &[ShaderSource],
    fields: Option<Vec<String>>,
) -> (Sources<'s>, Result<Stack, Errors>) {
    let mut session = Session::new(sources);
    let stack = session.stage(|session| read_stages(session, stages, fields));
    (session.sources, stack.map_err(|_| session.errors))
}

fn read_stages(
    session: &mut Session<'_>,
    stages: &[ShaderSource],
    fields: Option<Vec<String>>,
) -> Outcome<Stack> {
    if !(1..=limits::PASSES).contains(&stages.len()) {
        let message = format!(
            "a stack has from 1 to {} effects, not {}",
            limits::PASSES,
            stages.len()
        );
        return Err(session.errors.error(Span::default(), message));
    }
    let mut stack = Stack {
        names: Vec::new(),
        layers: Vec::new(),
        buffers: Vec::new(),
        interface: Interface::new(fields),
        notes: Vec::new(),
    };
    let mut layers = Vec::new();
    for source in stages {
        let name = names::unique(&stem(source), |name| {
            stack.names.iter().any(|other| other == name)
        });
        stack
            .interface
            .begin_stage(if stages.len() > 1 { &name } else { "" });
        layers.push(read_file(session, source, &name, &mut stack));
        stack.names.push(name);
    }
    stack.layers = layers.into_iter().collect::<Outcome<_>>()?;
    stack.notes = std::mem::take(&mut session.notes);
    Ok(stack)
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

fn read_file(
    session: &mut Session<'_>,
    source: &ShaderSource,
    name: &str,
    stack: &mut Stack,
) -> Outcome<Vec<Unit>> {
    let file = open(session, source).map_err(|error| session.errors.report(error))?;
    let plan = session.stage(|session| dialect::plan(session, file))?;
    let first_buffer = stack.buffers.len() as u32;
    let interface = &mut stack.interface;
    let unit = |pass| {
        let checked = pass::check(session, pass, interface, first_buffer)?;
        let target = pass.target.map(|index| first_buffer + index);
        handover::unit(session, &checked, name, target, pass.span)
            .map_err(|error| session.errors.report(error))
    };
    // Every pass is checked, so that one run reports the errors of all.
    let units: Vec<Outcome<Unit>> = plan.passes.iter().map(unit).collect();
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
        stack.buffers.push(buffer);
    }
    Ok(units)
}
