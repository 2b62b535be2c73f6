//! ISF 2, the Interactive Shader Format: a JSON header, then a shader that runs once for each pass.

mod header;
mod input;

use super::json::read_json;
use super::passes::{Dialect, PassPlan, Plan};
use super::plain;
use super::prelude::{GL_PRELUDE, inputs};
use crate::Filter;
use crate::compiler::front::glsl::preprocess::preprocess;
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::source::{FileId, Outcome};
use header::Header;

const LANGUAGE: Language = Language::glsl(120, false);

const FUNCTIONS: &str = "
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture(image, pixel / IMG_SIZE(image)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return texture(image, uv, bias); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) {
    return texture(image, pixel / IMG_SIZE(image), bias);
}
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }
";

/// The JSON in the comment that an ISF file starts with.
pub fn header(source: &str) -> Option<&str> {
    let (json, rest) = source.strip_prefix("/*")?.split_once("*/")?;
    let opens_an_object = json
        .trim_start()
        .strip_prefix('{')?
        .trim_start()
        .starts_with(['"', '}']);
    (opens_an_object
        && (json.contains("\"ISFVSN\"")
            || json.contains("\"INPUTS\"")
            || !rest.contains("mainImage")))
    .then_some(json)
}

pub fn plan<'s>(session: &mut Session<'s>, file: FileId, json: &'s str) -> Outcome<Plan<'s>> {
    let span = session.sources[file].beginning();
    let root = read_json(session, file, json, "the ISF header")?;
    let vertex = session.sources[file]
        .path
        .as_ref()
        .map(|path| path.with_extension("vs"));
    if let Some(vertex) = vertex.filter(|path| session.sources.exists(path)) {
        let message = format!(
            "this ISF effect has its own vertex shader, `{}`, which spritefx does not run",
            vertex.file_name().unwrap_or_default().display()
        );
        return Err(session.errors.error(span, message));
    }
    let header = Header::read(&root).map_err(|message| {
        session
            .errors
            .error(span, format!("in the ISF header, {message}"))
    })?;
    // The effect's own names come last, so that they hide nothing from the functions.
    let (built_in, own) = header.declarations();
    let prelude = [GL_PRELUDE, plain::OUTPUTS, &built_in, FUNCTIONS, &own].concat();
    let roles: Vec<_> = inputs([]).chain(header.roles).collect();

    let mut passes = Vec::new();
    for (index, &target) in header.targets.iter().enumerate() {
        // A pass with no target draws the picture, which a later pass would draw over.
        if target.is_none() && index + 1 < header.targets.len() {
            continue;
        }
        let dialect = Dialect {
            prelude: format!("const int PASSINDEX = {index};{prelude}"),
            entry: plain::entry,
            roles: roles.clone(),
            spare_channels: Vec::new(),
            comment_defaults: false,
        };
        let text = preprocess(session, &[file], LANGUAGE)?;
        passes.push(PassPlan {
            target,
            ..PassPlan::new(text, LANGUAGE, dialect, span)
        });
    }
    if let Some(&Some(last)) = header.targets.last() {
        passes.push(plain::show_buffer(session, last, Filter::Linear, span)?);
    }
    let buffers = header
        .buffers
        .into_iter()
        .map(|(_, buffer)| buffer)
        .collect();
    Ok(Plan { passes, buffers })
}
