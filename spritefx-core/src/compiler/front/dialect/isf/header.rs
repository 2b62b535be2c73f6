//! The uniforms, buffers and passes that an ISF header declares.

use super::input::param;
use crate::abi::CHANNELS;
use crate::compiler::front::dialect::json::{is_set, items};
use crate::compiler::front::dialect::passes::Role;
use crate::compiler::front::dialect::size;
use crate::compiler::front::glsl::parse::is_always_keyword;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::{Wire, WireSource};
use crate::compiler::front::names;
use crate::compiler::source::limits;
use crate::{Buffer, BufferFormat, Filter, Param};
use serde_json::Value;

const INPUTS: [(&str, &str, BuiltInput); 6] = [
    ("vec2", "RENDERSIZE", BuiltInput::Resolution),
    ("vec2", "isf_FragNormCoord", BuiltInput::Uv),
    ("vec2", "vv_FragNormCoord", BuiltInput::Uv),
    ("float", "TIME", BuiltInput::Time),
    ("vec4", "DATE", BuiltInput::CalendarDate),
    ("int", "FRAMEINDEX", BuiltInput::Frame),
];

/// What a header declares.
#[derive(Default)]
pub struct Header {
    /// The declaration for each role.
    uniforms: Vec<String>,
    pub roles: naga::FastIndexMap<String, Role>,
    /// How many roles come before the header's own.
    built_in: usize,
    params: Vec<Param>,
    pub buffers: Vec<(String, Buffer)>,
    /// Each pass's index into `buffers`.
    pub targets: Vec<Option<u32>>,
}

impl Header {
    pub fn read(root: &Value) -> Result<Self, String> {
        let mut header = Self::default();
        for (ty, name, input) in INPUTS {
            header.add(ty, name, Role::Input(input));
        }
        header.add(
            "float",
            "TIMEDELTA",
            Role::computed("float", "frame == 0 ? 0.0 : time_delta"),
        );
        header.built_in = header.roles.len();
        header.read_inputs(items(&root["INPUTS"]))?;
        header.read_imports(&root["IMPORTED"])?;
        header.read_passes(root)?;
        header.add_image_variables();
        Ok(header)
    }

    fn read_inputs(&mut self, inputs: &[Value]) -> Result<(), String> {
        let mut images = Vec::new();
        for input in inputs {
            let name = input["NAME"].as_str().ok_or("an input has no `NAME`")?;
            match input["TYPE"].as_str().unwrap_or_default() {
                "image" | "audio" | "audioFFT" => images.push((name, input)),
                kind => {
                    let mut param = param(name, kind, input)?;
                    let is_taken = |name: &str| self.params.iter().any(|other| other.name == name);
                    param.name = names::unique(&param.name, is_taken).into();
                    self.declare(&param.ty.to_string(), name, Role::Param(param.clone()))?;
                    self.params.push(param);
                }
            }
        }
        images.sort_by_key(|(name, _)| !matches!(*name, "inputImage" | "startImage"));
        for ((name, input), channel) in images.into_iter().zip(0..) {
            let source = if channel < CHANNELS {
                WireSource::Channel(channel)
            } else {
                WireSource::Named {
                    uniform: name.into(),
                    label: input["LABEL"].as_str().map(str::to_owned),
                    file: String::new(),
                }
            };
            let wire = Wire {
                is_image: input["TYPE"] == "image",
                ..Wire::new(source)
            };
            self.declare("sampler2D", name, Role::Texture(wire))?;
        }
        Ok(())
    }

    /// Version 2 has the imported images by name, and version 1 has a list.
    fn read_imports(&mut self, imported: &Value) -> Result<(), String> {
        let by_key = imported.as_object().into_iter().flatten();
        let by_key = by_key.map(|(name, image)| (name.as_str(), image));
        let listed = items(imported)
            .iter()
            .filter_map(|image| Some((image["NAME"].as_str()?, image)));
        for (name, image) in by_key.chain(listed) {
            let source = WireSource::Named {
                uniform: name.into(),
                label: None,
                file: image["PATH"].as_str().unwrap_or_default().into(),
            };
            self.declare("sampler2D", name, Role::Texture(Wire::new(source)))?;
        }
        Ok(())
    }

    /// Hosts declare these undocumented variables for every image, and some effects read them.
    fn add_image_variables(&mut self) {
        let images: Vec<String> = self
            .roles
            .iter()
            .filter(|(_, role)| matches!(role, Role::Texture(_)))
            .map(|(name, _)| name.clone())
            .collect();
        for image in images {
            let rect = Role::of_image("vec4", "vec4(0, 0, textureSize(image, 0))", &image);
            self.add("vec2", &format!("_{image}_imgSize"), Role::size_of(&image));
            self.add("vec4", &format!("_{image}_imgRect"), rect);
            self.add(
                "bool",
                &format!("_{image}_flip"),
                Role::computed("bool", "false"),
            );
        }
    }

    fn read_passes(&mut self, root: &Value) -> Result<(), String> {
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
                .map(|name| self.buffer(name, pass, &root["PERSISTENT_BUFFERS"]))
                .transpose()?;
            self.targets.push(target);
        }
        Ok(())
    }

    fn declare(&mut self, ty: &str, name: &str, role: Role) -> Result<(), String> {
        let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_built_in = self
            .roles
            .get_index_of(name)
            .is_some_and(|index| index < self.built_in)
            || name == "PASSINDEX"
            || name.starts_with("IMG_")
            || name.starts_with("gl_");
        if !is_identifier || is_always_keyword(name) || is_built_in {
            return Err(format!("`{name}` cannot be the name of a GLSL variable"));
        }
        if self.roles.contains_key(name) {
            return Err(format!("`{name}` is declared twice"));
        }
        if self.roles.len() - self.built_in == limits::UNIFORM_WORDS as usize {
            return Err(format!(
                "the inputs are past the limit of {}",
                limits::UNIFORM_WORDS
            ));
        }
        self.add(ty, name, role);
        Ok(())
    }

    /// Adds a uniform, unless its name is taken.
    fn add(&mut self, ty: &str, name: &str, role: Role) {
        if !self.roles.contains_key(name) {
            self.uniforms.push(format!("uniform {ty} {name};"));
            self.roles.insert(name.into(), role);
        }
    }

    /// The declarations of the built-in uniforms, and those of the effect's own.
    pub fn declarations(&self) -> (String, String) {
        let (built_in, own) = self.uniforms.split_at(self.built_in);
        (built_in.concat(), own.concat())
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
        self.declare("sampler2D", name, Role::buffer(index, Filter::Linear))?;
        self.buffers.push((name.into(), buffer));
        Ok(index)
    }
}
