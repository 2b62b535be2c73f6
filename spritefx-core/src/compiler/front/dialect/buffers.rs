//! GLSL files that name each other: `@buffer A "trail.glsl"` and `@common "shared.glsl"` in the
//! image's file, and `@channel0 A` in any of them.

use super::passes::{Dialect, PassPlan, Plan, Role, persistent_buffer};
use super::scan::declares;
use super::{plain, shadertoy};
use crate::abi::CHANNELS;
use crate::compiler::front::annotation::{Sampling, keyword, read_sampling};
use crate::compiler::front::glsl::preprocess::{Comment, Preprocessed, preprocess};
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::front::interface::{Wire, WireSource};
use crate::compiler::source::{Error, FileId, Outcome};
use crate::{BufferFormat, Filter, Wrap};

fn load(
    session: &mut Session<'_>,
    from: FileId,
    comment: &Comment<'_>,
    name: &str,
) -> Outcome<FileId> {
    session
        .sources
        .load_beside(from, name)
        .map_err(|message| session.errors.error(comment.span_of(name), message))
}

/// The annotations with a keyword, read.
fn annotations<'a, 's>(
    session: &mut Session<'s>,
    text: &'a Preprocessed<'s>,
    wanted: &str,
) -> Outcome<Vec<(&'a Comment<'s>, Sampling<'s>)>> {
    let found = text.comments.iter().filter_map(|comment| {
        Some((
            comment,
            keyword(comment).filter(|found| found.0 == wanted)?.1,
        ))
    });
    found
        .map(|(comment, rest)| {
            Ok((
                comment,
                read_sampling(comment, rest).map_err(|error| session.errors.report(error))?,
            ))
        })
        .collect()
}

pub fn common<'s>(
    session: &mut Session<'s>,
    image: FileId,
    text: &Preprocessed<'s>,
) -> Outcome<Option<FileId>> {
    match annotations(session, text, "common")?[..] {
        [] => Ok(None),
        [
            (
                comment,
                Sampling {
                    label: Some(name),
                    subject: None,
                    ..
                },
            ),
        ] => load(session, image, comment, name).map(Some),
        [.., (comment, _)] => Err(session
            .errors
            .error(comment.span, "expected one `// @common \"file.glsl\"`")),
    }
}

pub fn plan<'s>(
    session: &mut Session<'s>,
    image: FileId,
    common: Option<FileId>,
    text: Preprocessed<'s>,
    language: Language,
) -> Outcome<Plan<'s>> {
    let mut files: Vec<(String, FileId)> = Vec::new();
    for (comment, buffer) in annotations(session, &text, "buffer")? {
        let letter = buffer.subject.unwrap_or_default().to_ascii_uppercase();
        let is_new = matches!(&*letter, "A" | "B" | "C" | "D")
            && files.iter().all(|(other, _)| *other != letter);
        let Some(name) = buffer.label.filter(|_| is_new) else {
            return Err(session.errors.error(
                comment.span,
                "expected `// @buffer A \"file.glsl\"`, once for each of A to D",
            ));
        };
        files.push((letter, load(session, image, comment, name)?));
    }
    files.sort_by(|left, right| left.0.cmp(&right.0));

    let mut passes = Vec::new();
    for (&(_, file), index) in files.iter().zip(0..) {
        let text = preprocess(session, &[common.as_slice(), &[file]].concat(), language)?;
        passes.push((text, file, Some(index)));
    }
    passes.push((text, image, None));
    let mut plan = Plan {
        passes: Vec::new(),
        buffers: vec![persistent_buffer(BufferFormat::Float32); files.len()],
    };
    for (text, file, target) in passes {
        let dialect = dialect(session, &text, &files)?;
        let span = session.sources[file].beginning();
        plan.passes.push(PassPlan {
            target,
            ..PassPlan::new(text, language, dialect, span)
        });
    }
    Ok(plan)
}

/// The dialect of one pass, wired as its `@channel` lines say. `files` are the buffers' by letter.
pub fn dialect<'s>(
    session: &mut Session<'s>,
    text: &Preprocessed<'s>,
    files: &[(String, FileId)],
) -> Outcome<Dialect> {
    let mut dialect = if declares(text, "main") {
        plain::dialect(text)
    } else {
        shadertoy::dialect(["sampler2D"; 4])
    };
    for index in 0..CHANNELS {
        for (comment, sampling) in annotations(session, text, &format!("channel{index}"))? {
            let wire = wire(index, comment, &sampling, files)
                .map_err(|error| session.errors.report(error))?;
            dialect
                .roles
                .push((format!("iChannel{index}"), Role::Texture(wire)));
        }
    }
    Ok(dialect)
}

fn wire(
    channel: u32,
    comment: &Comment<'_>,
    sampling: &Sampling<'_>,
    files: &[(String, FileId)],
) -> Result<Wire, Error> {
    let &Sampling { filter, wrap, .. } = sampling;
    let Some(letter) = sampling.subject.or(sampling.label) else {
        return Ok(Wire {
            filter,
            wrap,
            ..Wire::new(WireSource::Channel(channel))
        });
    };
    let Some(index) = files
        .iter()
        .position(|(other, _)| other.eq_ignore_ascii_case(letter))
    else {
        let help = "declare one of A to D in the image's file, as `// @buffer A \"file.glsl\"`";
        return Err(Error::new(
            comment.span_of(letter),
            format!("there is no buffer `{letter}`"),
        )
        .help(Some(help.into())));
    };
    Ok(Wire {
        filter: filter.or(Some(Filter::Linear)),
        wrap: wrap.or(Some(Wrap::Clamp)),
        ..Wire::new(WireSource::Buffer(index as u32))
    })
}
