//! The kinds of shader file. A dialect supplies a prelude, an entry point and the roles of its
//! uniforms; the rest of the compiler does not know which one it is compiling.

mod buffers;
mod export;
mod isf;
mod isf_size;
mod plain;
mod shadertoy;
mod transition;

use super::glsl::check::{Checker, InterfaceVariable};
use super::glsl::preprocess::{Preprocessed, TokenKind, is_blank, preprocess};
use super::glsl::session::{Language, Session};
use super::input::BuiltInput;
use crate::compiler::source::{FileId, Outcome, Span};
use crate::{Buffer, Filter, Param, Wrap};

/// One file's passes, in running order. The last draws the picture.
pub struct Plan<'s> {
    pub passes: Vec<PassPlan<'s>>,
    /// A [`crate::SizeOp::Param`] in these counts the file's own parameters.
    pub buffers: Vec<Buffer>,
}

pub struct PassPlan<'s> {
    pub text: Preprocessed<'s>,
    pub language: Language,
    pub dialect: Dialect,
    /// An index into [`Plan::buffers`].
    pub target: Option<u32>,
    /// Where to report what has no place of its own.
    pub span: Span,
}

pub struct Dialect {
    /// Declarations in a scope outside the shader's.
    pub prelude: String,
    /// Writes the body of a function that runs the shader and returns its colour.
    pub entry: fn(&mut Checker<'_, '_>, &[InterfaceVariable], Span) -> Outcome<String>,
    /// What uniforms with no annotation are, by name. The last entry for a name counts.
    pub roles: Vec<(String, Role)>,
    /// The channels for samplers that have no role or annotation. The rest become named textures.
    pub spare_channels: Vec<u32>,
    /// Whether `// = value` gives a default.
    pub comment_defaults: bool,
}

#[derive(Clone, Debug)]
pub enum Role {
    Input(BuiltInput),
    Param(Param),
    Texture(Wire),
}

/// What a sampler reads, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub source: WireSource,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// Whether v = 0 is the image's bottom row.
    pub upright: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WireSource {
    Channel(u32),
    Named {
        uniform: String,
        label: Option<String>,
        file: String,
    },
    /// A named texture, by its uniform, that reads channel 0 until it is set.
    Unannotated(String),
    Buffer(u32),
    Nothing,
}

impl Wire {
    pub fn new(source: WireSource) -> Self {
        Self {
            source,
            filter: None,
            wrap: None,
            upright: true,
        }
    }
}

impl<'s> Plan<'s> {
    fn single(text: Preprocessed<'s>, language: Language, dialect: Dialect, span: Span) -> Self {
        Self {
            passes: vec![PassPlan {
                text,
                language,
                dialect,
                target: None,
                span,
            }],
            buffers: Vec::new(),
        }
    }
}

/// Whether the tokens declare a function of this name at the top level.
fn declares(text: &Preprocessed<'_>, name: &str) -> bool {
    let mut depth = 0_usize;
    text.tokens.windows(3).any(|window| {
        match window[0].text.as_bytes() {
            b"{" => depth += 1,
            b"}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
            && window[0].kind == TokenKind::Word
            && window[1].text == name
            && window[2].text == "("
    })
}

/// Recognises a file's dialect, and preprocesses its passes.
pub fn plan<'s>(session: &mut Session<'s>, file: FileId) -> Outcome<Plan<'s>> {
    let whole = session.sources[file].text;
    let span = session.sources[file].beginning();
    let source = whole.trim_start_matches(is_blank);
    if source.is_empty() {
        return Err(session.errors.error(span, "the file is empty"));
    }
    if source[..source.floor_char_boundary(1024)].contains('\0') {
        return Err(session.errors.error(
            Span::default(),
            format!("`{}` is not a text file", session.sources[file].name),
        ));
    }
    if source.starts_with(['{', '[']) {
        return export::plan(session, file);
    }
    if let Some(header) = isf::header(source) {
        return isf::plan(session, file, header);
    }

    // The dialect depends on the tokens, and the tokens on the dialect's predefined macros. So
    // this first run keeps its errors aside, in case it has to be made again.
    let earlier = std::mem::take(&mut session.errors);
    let first = preprocess(session, &[file], Language::ES_300);
    let first_errors = std::mem::replace(&mut session.errors, earlier);
    let Ok(first) = first else {
        session.errors.extend(first_errors);
        return Err(crate::compiler::source::Reported);
    };
    let is_plain = declares(&first, "main");
    let is_shadertoy = declares(&first, "mainImage");
    let uses_transition_prelude = || {
        first.tokens.iter().any(|token| token.text == "getToColor")
            && !declares(&first, "getToColor")
    };
    let is_transition =
        !is_plain && declares(&first, "transition") && (!is_shadertoy || uses_transition_prelude());
    let language = first.declared.unwrap_or(if is_plain || is_transition {
        Language::ES_100
    } else {
        Language::ES_300
    });
    let common = buffers::common(session, file, &first)?;
    let text = if language == Language::ES_300 && common.is_none() {
        session.errors.extend(first_errors);
        first
    } else {
        preprocess(session, &[common.as_slice(), &[file]].concat(), language)?
    };
    if is_transition {
        return Ok(Plan::single(text, language, transition::dialect(), span));
    }
    buffers::plan(session, file, common, text, language)
}

/// The dialect of a file that is not ISF or a transition.
fn general(text: &Preprocessed<'_>) -> Dialect {
    if declares(text, "main") {
        plain::dialect(text)
    } else {
        shadertoy::dialect(["sampler2D"; 4])
    }
}

/// Parses `json`, which is part of the file. A web page's non-breaking spaces count as spaces.
fn read_json(
    session: &mut Session<'_>,
    file: FileId,
    json: &str,
    what: &str,
) -> Outcome<serde_json::Value> {
    serde_json::from_str(&json.replace('\u{a0}', " ")).map_err(|error| {
        let line = json
            .split('\n')
            .nth(error.line().saturating_sub(1))
            .unwrap_or(json);
        let column = line.floor_char_boundary(error.column().saturating_sub(1));
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or(&message);
        let span = session.sources[file].span_of(&line[column..column]);
        session
            .errors
            .error(span, format!("{what} is not valid JSON: {cause}"))
    })
}

/// The variables that OpenGL gives every fragment shader.
const GL_PRELUDE: &str = "
uniform vec4 gl_FragCoord;
const bool gl_FrontFacing = true;
const vec2 gl_PointCoord = vec2(0.0);
float gl_FragDepth;
struct gl_DepthRangeParameters { float near, far, diff; };
const gl_DepthRangeParameters gl_DepthRange = gl_DepthRangeParameters(0.0, 1.0, 1.0);
";

fn inputs<'a>(
    names: impl IntoIterator<Item = (&'a str, BuiltInput)>,
) -> impl Iterator<Item = (String, Role)> {
    names
        .into_iter()
        .chain([("gl_FragCoord", BuiltInput::FragCoord)])
        .map(|(name, input)| (name.into(), Role::Input(input)))
}

fn channel(name: &str, index: u32) -> (String, Role) {
    (
        name.into(),
        Role::Texture(Wire::new(WireSource::Channel(index))),
    )
}
