//! ISF 2, the Interactive Shader Format: a JSON header, then a shader that runs once for each pass.

mod size;

use super::json::{items, read_json};
use super::passes::{Dialect, PassPlan, Plan, Role};
use super::plain;
use super::prelude::{GL_PRELUDE, inputs};
use crate::compiler::front::glsl::parse::is_keyword;
use crate::compiler::front::glsl::preprocess::preprocess;
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::blank_param;
use crate::compiler::front::interface::{Wire, WireSource};
use crate::compiler::front::names;
use crate::compiler::source::{Error, FileId, Outcome, limits};
use crate::{Buffer, BufferFormat, Choice, Filter, Param, ParamType, Scalar, Wrap};
use serde_json::Value;

const LANGUAGE: Language = Language {
    version: 120,
    es: false,
};

const INPUTS: [(&str, &str, BuiltInput); 7] = [
    ("vec2", "RENDERSIZE", BuiltInput::Resolution),
    ("vec2", "isf_FragNormCoord", BuiltInput::Uv),
    ("vec2", "vv_FragNormCoord", BuiltInput::Uv),
    ("float", "TIME", BuiltInput::Time),
    ("float", "TIMEDELTA", BuiltInput::TimeDelta),
    ("vec4", "DATE", BuiltInput::CalendarDate),
    ("int", "FRAMEINDEX", BuiltInput::Frame),
];

const FUNCTIONS: &str = "
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture(image, pixel / IMG_SIZE(image)); }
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

/// A number, a `bool`, a number in a string, or a list of them.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(list) => list.iter().flat_map(numbers).collect(),
        Value::String(text) => text
            .parse()
            .into_iter()
            .filter(|number: &f64| number.is_finite())
            .collect(),
        _ => value
            .as_f64()
            .or(value.as_bool().map(f64::from))
            .into_iter()
            .collect(),
    }
}

fn is_set(value: &Value) -> bool {
    numbers(value).first().is_some_and(|&number| number > 0.0) || value == "true"
}

/// What a header declares.
#[derive(Default)]
struct Header {
    uniforms: String,
    roles: Vec<(String, Role)>,
    params: Vec<Param>,
    buffers: Vec<(String, Buffer)>,
    /// Each pass's index into `buffers`.
    targets: Vec<Option<u32>>,
}

pub fn plan<'s>(session: &mut Session<'s>, file: FileId, json: &'s str) -> Outcome<Plan<'s>> {
    let span = session.sources[file].beginning();
    let root = read_json(session, file, json, "the ISF header")?;
    if let Some(vertex) = session.sources[file]
        .path
        .as_ref()
        .map(|path| path.with_extension("vs"))
        .filter(|path| path.is_file())
    {
        let message = format!(
            "this ISF effect has its own vertex shader, `{}`, which spritefx does not run",
            vertex.file_name().unwrap_or_default().display()
        );
        return Err(session.errors.error(span, message));
    }
    let header = Header::read(&root, session.sources[file].text).map_err(|message| {
        session
            .errors
            .report(Error::new(span, format!("in the ISF header, {message}")))
    })?;
    let mut prelude = format!("{GL_PRELUDE}{}", plain::OUTPUTS);
    prelude.extend(INPUTS.map(|(ty, name, _)| format!("uniform {ty} {name};")));
    let roles: Vec<_> = inputs(INPUTS.map(|(_, name, input)| (name, input)))
        .chain(header.roles)
        .collect();

    let mut passes = Vec::new();
    for (index, &target) in header.targets.iter().enumerate() {
        let prelude = format!(
            "{prelude}const int PASSINDEX = {index};{FUNCTIONS}{}",
            header.uniforms
        );
        let dialect = Dialect {
            prelude,
            entry: plain::entry,
            roles: roles.clone(),
            spare_channels: Vec::new(),
            comment_defaults: false,
        };
        // A pass with no target draws the picture, which a later pass would draw over.
        if target.is_some() || index + 1 == header.targets.len() {
            passes.push(PassPlan {
                text: preprocess(session, &[file], LANGUAGE)?,
                language: LANGUAGE,
                dialect,
                target,
                span,
            });
        }
    }
    if let Some(&Some(last)) = header.targets.last() {
        let show = session.sources.add_generated(
            "uniform sampler2D last; varying vec2 uv; void main() { gl_FragColor = texture(last, uv); }",
        );
        let text = preprocess(session, &[show], LANGUAGE)?;
        let mut dialect = plain::dialect(&text);
        dialect.roles.push(("last".into(), buffer_role(last)));
        passes.push(PassPlan {
            text,
            language: LANGUAGE,
            dialect,
            target: None,
            span,
        });
    }
    Ok(Plan {
        passes,
        buffers: header
            .buffers
            .into_iter()
            .map(|(_, buffer)| buffer)
            .collect(),
    })
}

fn buffer_role(index: u32) -> Role {
    Role::Texture(Wire {
        filter: Some(Filter::Linear),
        wrap: Some(Wrap::Clamp),
        ..Wire::new(WireSource::Buffer(index))
    })
}

impl Header {
    fn read(root: &Value, source: &str) -> Result<Self, String> {
        let mut header = Self::default();
        let mut images = Vec::new();
        for input in items(&root["INPUTS"]) {
            let name = input["NAME"].as_str().ok_or("an input has no `NAME`")?;
            match input["TYPE"].as_str().unwrap_or_default() {
                "image" | "audio" | "audioFFT" => images.push((name, input["LABEL"].as_str())),
                kind => {
                    let mut param = param(name, kind, input)?;
                    param.name = names::unique(&param.name, |name| {
                        header.params.iter().any(|other| other.name == name)
                    })
                    .into();
                    header.declare(&param.ty.to_string(), name, Role::Param(param.clone()))?;
                    header.params.push(param);
                }
            }
        }
        images.sort_by_key(|(name, _)| !matches!(*name, "inputImage" | "startImage"));
        for ((name, label), channel) in images.into_iter().zip(0..) {
            let named = WireSource::Named {
                uniform: name.into(),
                label: label.map(str::to_owned),
                file: String::new(),
            };
            header.declare(
                "sampler2D",
                name,
                Role::Texture(Wire::new(if channel < 4 {
                    WireSource::Channel(channel)
                } else {
                    named
                })),
            )?;
            // Hosts declare these undocumented variables too, and some effects read them.
            if source.contains(&format!("_{name}_img")) {
                header.uniforms += &format!(
                    "vec2 _{name}_imgSize = IMG_SIZE({name}); vec4 _{name}_imgRect = vec4(0.0, 0.0, _{name}_imgSize);"
                );
            }
        }
        let by_key = root["IMPORTED"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, image)| (name.as_str(), image));
        for (name, image) in by_key.chain(
            items(&root["IMPORTED"])
                .iter()
                .filter_map(|image| Some((image["NAME"].as_str()?, image))),
        ) {
            let file = image["PATH"].as_str().unwrap_or_default().into();
            header.declare(
                "sampler2D",
                name,
                Role::Texture(Wire::new(WireSource::Named {
                    uniform: name.into(),
                    label: None,
                    file,
                })),
            )?;
        }
        let passes = Some(items(&root["PASSES"]))
            .filter(|passes| !passes.is_empty())
            .unwrap_or(&[Value::Null]);
        if passes.len() > limits::PASSES {
            return Err(format!(
                "{} passes are past the limit of {}",
                passes.len(),
                limits::PASSES
            ));
        }
        for pass in passes {
            let target = pass["TARGET"]
                .as_str()
                .map(|name| header.buffer(name, pass, &root["PERSISTENT_BUFFERS"]))
                .transpose()?;
            header.targets.push(target);
        }
        Ok(header)
    }

    fn declare(&mut self, ty: &str, name: &str, role: Role) -> Result<(), String> {
        let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_built_in = INPUTS.iter().any(|input| input.1 == name)
            || name == "PASSINDEX"
            || name.starts_with("IMG_")
            || name.starts_with("gl_");
        if !is_identifier || is_keyword(name) || is_built_in {
            return Err(format!("`{name}` cannot be the name of a GLSL variable"));
        }
        if self.roles.iter().any(|(other, _)| other == name) {
            return Err(format!("`{name}` is declared twice"));
        }
        if self.roles.len() == limits::UNIFORM_WORDS as usize {
            return Err(format!(
                "the inputs are past the limit of {}",
                limits::UNIFORM_WORDS
            ));
        }
        self.uniforms += &format!("uniform {ty} {name};");
        self.roles.push((name.into(), role));
        Ok(())
    }

    /// The buffer that a pass draws to. Version 1 lists the persistent ones in `kept`.
    fn buffer(&mut self, name: &str, pass: &Value, kept: &Value) -> Result<u32, String> {
        if let Some(index) = self.buffers.iter().position(|(other, _)| other == name) {
            return Ok(index as u32);
        }
        let field = |key: &str| pass.get(key).unwrap_or(&kept[name][key]);
        let buffer = Buffer {
            persistent: is_set(&pass["PERSISTENT"])
                || kept.get(name).is_some()
                || items(kept).iter().any(|other| other == name),
            format: if is_set(field("FLOAT")) {
                BufferFormat::Float32
            } else {
                BufferFormat::Unorm8
            },
            width: size::formula(field("WIDTH"), &self.params)?.into(),
            height: size::formula(field("HEIGHT"), &self.params)?.into(),
        };
        let index = self.buffers.len() as u32;
        self.declare("sampler2D", name, buffer_role(index))?;
        self.buffers.push((name.into(), buffer));
        Ok(index)
    }
}

fn param(name: &str, kind: &str, input: &Value) -> Result<Param, String> {
    let (scalar, rows) = match kind {
        "bool" | "event" => (Scalar::Bool, 1),
        "long" => (Scalar::Int, 1),
        "float" => (Scalar::Float, 1),
        "point2D" => (Scalar::Float, 2),
        "color" => (Scalar::Float, 4),
        _ => return Err(format!("the input `{name}` has the unknown type `{kind}`")),
    };
    let mut param = blank_param(
        name,
        ParamType {
            scalar,
            rows,
            columns: 1,
            length: None,
        },
    );
    param.color = kind == "color";
    param.event = kind == "event";
    if let Some(label) = input["LABEL"].as_str().filter(|label| !label.is_empty()) {
        param.label = label.to_owned().into();
    }
    let stored = |key: &str| {
        numbers(&input[key])
            .into_iter()
            .map(|number| scalar.decode(scalar.encode(number.clamp(-3e38, 3e38))))
            .collect::<Vec<_>>()
    };
    let mut default = stored("DEFAULT");
    let min = stored("MIN");
    let max = stored("MAX");
    let values = if scalar == Scalar::Int {
        stored("VALUES")
    } else {
        Vec::new()
    };
    for (index, &value) in values
        .iter()
        .enumerate()
        .take(limits::UNIFORM_WORDS as usize)
    {
        if param.choice(value).is_none() {
            let label = input["LABELS"][index]
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            let is_taken = |name: &str| {
                param
                    .choices
                    .iter()
                    .any(|choice| choice.name.replace('_', "") == name.replace('_', ""))
            };
            let name = Some(names::snake_case(&label))
                .filter(|name| !is_taken(name))
                .unwrap_or_else(|| names::unique(&format!("choice{index}"), is_taken));
            param.choices.to_mut().push(Choice {
                name: name.into(),
                label: label.into(),
                value: value as i32,
            });
        }
    }
    if !values.is_empty()
        && default
            .first()
            .is_none_or(|&value| param.choice(value).is_none())
    {
        default = vec![values[0]];
    }
    if values.is_empty() && scalar != Scalar::Bool && !min.is_empty() && !max.is_empty() {
        // The range covers every component, and a default that the header puts outside it.
        let all = min.iter().chain(&max).chain(&default).copied();
        param.range = Some((
            all.clone().fold(f64::MAX, f64::min),
            all.fold(f64::MIN, f64::max),
        ));
    }
    let component = |index: usize| {
        default.get(index).map_or_else(
            || param.clamp(0, scalar.encode(f64::from(index == 3))),
            |&number| scalar.encode(number),
        )
    };
    param.default = (0..rows as usize).map(component).collect();
    Ok(param)
}
