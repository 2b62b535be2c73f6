//! Decides what each uniform of a shader is: a built-in input, a parameter or a texture.

mod bindings;
mod computed;
mod fields;
mod hinted;
mod levels;
mod mirror;
mod params;
mod samplers;

pub use bindings::{Binding, Bindings, BoundTo, FieldRequest};

use super::annotation::{self, Attached};
use super::dialect::{Computed, HintedTexture, PassPlan, Role};
use super::glsl::check::{InterfaceKind, InterfaceVariable};
use super::glsl::session::Session;
use super::glsl::tree::{Storage, Type, Variable, VariableId};
use super::input::{BuiltInput, NAMED};
use super::interface::{Interface, Wire, WireSource};
use super::names;
use crate::abi::CHANNELS;
use crate::compiler::source::{Error, limits};
use crate::{FieldKind, Filter, Scalar, Source, TextureSlot, Wrap};
use computed::ComputedInput;
use naga::FastHashMap;
use samplers::Sampled;
use std::sync::Arc;

/// The names that `@input` takes on a sampler, besides the channels.
const PICTURE_INPUTS: [&str; 2] = ["distance", TextureSlot::BACKDROP];

pub struct Binder<'a, 's> {
    session: &'a mut Session<'s>,
    pass: &'a PassPlan<'s>,
    interface: &'a mut Interface,
    first_buffer: u32,
    roles: FastHashMap<&'a str, &'a Role>,
    /// The `sampler2D` uniforms by name.
    images: FastHashMap<Arc<str>, VariableId>,
    spare_channels: std::slice::Iter<'a, u32>,
    groups: Vec<(usize, String)>,
    bound: Bindings<'s>,
}

impl<'a, 's> Binder<'a, 's> {
    /// `own_roles` are those that the pass's host gives.
    pub fn new(
        session: &'a mut Session<'s>,
        pass: &'a PassPlan<'s>,
        own_roles: &'a [(String, Role)],
        interface: &'a mut Interface,
        first_buffer: u32,
    ) -> Self {
        let groups = annotation::groups(&pass.text.comments);
        Self {
            session,
            pass,
            interface,
            first_buffer,
            roles: pass
                .dialect
                .roles
                .iter()
                .chain(own_roles)
                .map(|(name, role)| (name.as_str(), role))
                .collect(),
            images: FastHashMap::default(),
            spare_channels: pass.dialect.spare_channels.iter(),
            groups,
            bound: Bindings {
                bindings: Vec::new(),
                samplers: Vec::new(),
                fields: Vec::new(),
                channels: [0, 1, 2, 3].map(Source::Texture),
                computed: Vec::new(),
                mirrored: Vec::new(),
                blurred: Vec::new(),
            },
        }
    }

    /// `provided` are the dialect's own uniforms, and `declared` the shader's.
    pub fn bind(
        mut self,
        provided: &[InterfaceVariable],
        declared: &[InterfaceVariable],
    ) -> Bindings<'s> {
        let comments = &self.pass.text.comments;
        let defaults = self.pass.dialect.comment_defaults;
        let Session {
            program, errors, ..
        } = &mut *self.session;
        let is_image = |id: VariableId| Type::from_name("sampler2D") == Some(program[id].ty);
        let attached = annotation::attach(comments, declared, defaults, is_image, errors);
        for &InterfaceVariable { id, .. } in provided.iter().chain(declared) {
            let variable = &self.session.program[id];
            if Type::from_name("sampler2D") == Some(variable.ty) {
                self.images.insert(variable.name.clone(), id);
            }
        }
        for variable in provided.iter().chain(declared) {
            let result = match variable.kind {
                _ if self.session.errors.is_full() => break,
                InterfaceKind::Uniform => {
                    self.uniform(variable, attached.get(&variable.id).copied())
                }
                InterfaceKind::Input => self.varying(variable.id),
                InterfaceKind::Output => Ok(()),
            };
            if let Err(error) = result {
                self.session.errors.report(error);
            }
        }
        if let Some(host) = &self.pass.host {
            let shared = hinted::share_excess(self.interface, &self.roles, host.room());
            self.session.notes.extend(shared);
        }
        self.bound
    }

    fn hinted_texture(&self, id: VariableId) -> Option<&'a HintedTexture> {
        match self.roles.get(&*self.session.program[id].name) {
            Some(Role::HintedTexture(hinted)) => Some(hinted),
            _ => None,
        }
    }

    fn error(&self, id: VariableId, message: impl Into<String>) -> Error {
        let span = self.session.program[id].span;
        let is_generated = self
            .session
            .sources
            .file_at(span.start)
            .is_none_or(|file| file.generated);
        Error::new(if is_generated { self.pass.span } else { span }, message)
    }

    fn input(&mut self, variable: VariableId, input: BuiltInput) -> Result<(), Error> {
        self.bound.bindings.push(Binding {
            variable,
            path: String::new(),
            value: BoundTo::Input(input),
        });
        Ok(())
    }

    /// A variable as a computed input, if it has the host's type and its image is there.
    fn as_computed(&self, variable: VariableId, computed: &Computed) -> Option<ComputedInput> {
        let program = &self.session.program;
        let image = match &computed.image {
            Some(name) => Some(*self.images.get(name.as_str())?),
            None => None,
        };
        (program.types.name(program[variable].ty) == computed.ty).then(|| ComputedInput {
            variable,
            glsl: computed.glsl.clone(),
            image,
        })
    }

    /// Binds a variable whose role is to be computed, and says whether it did.
    fn try_computed(&mut self, id: VariableId) -> bool {
        let Some(Role::Computed(computed)) = self.roles.get(&*self.session.program[id].name) else {
            return false;
        };
        let Some(input) = self.as_computed(id, computed) else {
            return false;
        };
        self.session.program[id].storage = Storage::Private;
        self.bound.computed.push(input);
        true
    }

    fn varying(&mut self, id: VariableId) -> Result<(), Error> {
        if self.try_computed(id) {
            return Ok(());
        }
        let variable = &self.session.program[id];
        let name = variable.name.to_lowercase();
        match variable.ty {
            Type::VEC2 => self.input(id, BuiltInput::Uv),
            Type::Vector(Scalar::Float, 3 | 4) if name.contains("col") || name.contains("tint") => {
                self.input(id, BuiltInput::White)
            }
            Type::Vector(Scalar::Float, 3 | 4) if name.contains("tex") || name.contains("uv") => {
                self.input(id, BuiltInput::Uv)
            }
            // It is refused if it is read.
            _ => Ok(()),
        }
    }

    fn uniform(
        &mut self,
        variable: &InterfaceVariable,
        attached: Option<Attached<'_, 's>>,
    ) -> Result<(), Error> {
        let id = variable.id;
        let ty = self.session.program[id].ty;
        match attached {
            Some(attached) if attached.keyword == "input" => {
                return self.annotated_input(id, attached);
            }
            Some(attached) if attached.keyword == "blur" => {
                return self.field(id, FieldKind::Blur, attached);
            }
            Some(attached) => self.check_annotation(id, attached)?,
            None if self.try_computed(id) => return Ok(()),
            None => {
                let program = &self.session.program;
                match self.roles.get(&*program[id].name).copied() {
                    Some(&Role::Input(input)) if input.fits(ty, &program.types) => {
                        return self.input(id, input);
                    }
                    Some(Role::Texture(wire)) if matches!(ty, Type::Sampler(_)) => {
                        return self.sampler(id, String::new(), ty, wire);
                    }
                    Some(Role::Param(param)) if program.types.param_type(ty) == Some(param.ty) => {
                        return self.add_param(id, String::new(), param.clone(), None);
                    }
                    _ => {}
                }
            }
        }
        self.fields(variable, attached, String::new(), ty, &mut 0)
    }

    /// Refuses a `@texture` or a `@param` on a uniform of the wrong type.
    fn check_annotation(&self, id: VariableId, attached: Attached<'_, 's>) -> Result<(), Error> {
        let types = &self.session.program.types;
        let Variable { name, ty, .. } = &self.session.program[id];
        let element = types.array(*ty).map_or(*ty, |(element, _)| element);
        let is_sampler = matches!(element, Type::Sampler(_));
        let type_name = types.name(*ty);
        let error = |message: String| Error::new(attached.comment.span, message);
        match attached.keyword {
            "texture" if !is_sampler => Err(error(format!(
                "`@texture` needs a sampler, but `{name}` is a `{type_name}`"
            ))),
            "param" if types.param_type(*ty).is_none() => {
                let help = if is_sampler {
                    "write `@texture`"
                } else {
                    "each field is a parameter without one"
                };
                Err(error(format!("a `{type_name}` cannot have a `@param`"))
                    .help(Some(help.into())))
            }
            _ => Ok(()),
        }
    }

    fn annotated_input(&mut self, id: VariableId, attached: Attached<'_, 's>) -> Result<(), Error> {
        let sampling = annotation::read_sampling(attached.comment, attached.rest)?;
        let word = sampling.subject.unwrap_or_default();
        let program = &self.session.program;
        let wanted = names::snake_case(word);
        let ty = program[id].ty;
        let channel = (0..CHANNELS).find(|index| wanted == format!("channel{index}"));
        let is_image = Type::from_name("sampler2D") == Some(ty);
        let is_picture_input = PICTURE_INPUTS.contains(&&*wanted);
        match (NAMED.iter().find(|(name, _)| *name == wanted), channel) {
            (Some(&(_, input)), _) if input.fits(ty, &program.types) => self.input(id, input),
            (_, Some(channel)) if matches!(ty, Type::Sampler(_)) => self.sampler(
                id,
                String::new(),
                ty,
                &Wire {
                    filter: sampling.filter,
                    wrap: sampling.wrap,
                    ..Wire::new(WireSource::Channel(channel))
                },
            ),
            _ if is_image && wanted == "distance" => self.field(id, FieldKind::Distance, attached),
            _ if is_image && wanted == TextureSlot::BACKDROP => {
                let wire = Wire {
                    filter: sampling.filter,
                    wrap: sampling.wrap,
                    ..Wire::new(WireSource::Backdrop)
                };
                self.sampler(id, String::new(), ty, &wire)
            }
            (None, None) if !is_picture_input => {
                let names = [&NAMED.map(|(name, _)| name)[..], &PICTURE_INPUTS].concat();
                let error =
                    Error::new(attached.comment.span, format!("there is no input `{word}`"))
                        .suggest(word, names.iter().copied());
                Err(error.note(format!(
                    "the inputs are {}, and channel0 to channel3",
                    names.join(", ")
                )))
            }
            _ => Err(Error::new(
                attached.comment.span,
                format!(
                    "a `{}` cannot hold the input `{wanted}`",
                    program.types.name(ty)
                ),
            )),
        }
    }

    fn field(
        &mut self,
        id: VariableId,
        kind: FieldKind,
        attached: Attached<'_, 's>,
    ) -> Result<(), Error> {
        let wire = Wire {
            filter: Some(Filter::Linear),
            wrap: Some(Wrap::Clamp),
            ..Wire::new(WireSource::Field(self.bound.fields.len() as u32))
        };
        let comment = attached.comment.clone();
        self.bound.fields.push(FieldRequest { kind, comment });
        self.sampler(id, String::new(), self.session.program[id].ty, &wire)
    }

    /// Binds each plain value and sampler inside a uniform. `first` counts the components so far.
    fn fields(
        &mut self,
        variable: &InterfaceVariable,
        attached: Option<Attached<'_, 's>>,
        path: String,
        ty: Type,
        first: &mut usize,
    ) -> Result<(), Error> {
        let types = &self.session.program.types;
        let uniform = format!("{}{path}", self.session.program[variable.id].name);
        if let Some(plain) = types.param_type(ty) {
            *first += plain.components();
            let initial = variable
                .initial
                .as_ref()
                .map(|words| words[*first - plain.components()..*first].to_vec());
            return self.param(variable, attached, (uniform, path), plain, initial);
        }
        if let Type::Sampler(_) = ty {
            let texture = attached.filter(|attached| attached.keyword == "texture");
            let sampling = texture
                .map(|texture| annotation::read_texture(texture.comment, texture.rest))
                .transpose()?;
            let is_companion = sampling.as_ref().is_some_and(|it| it.is_companion);
            let may_be_blank = sampling.as_ref().is_some_and(|it| it.may_be_blank);
            if is_companion && Type::from_name("sampler2D") != Some(ty) {
                let message = format!("the companion `{uniform}` must be a `sampler2D`");
                return Err(self.error(variable.id, message));
            }
            if let Some(hinted) = self.hinted_texture(variable.id) {
                let wire = hinted::wire(hinted, &path, sampling.unwrap_or_default());
                return self.sampler(variable.id, path, ty, &wire);
            }
            let source = match &sampling {
                Some(sampling) => WireSource::Named {
                    uniform,
                    label: sampling.label.map(str::to_owned),
                    file: sampling.file.unwrap_or_default().into(),
                },
                None => self
                    .spare_channels
                    .next()
                    .map_or(WireSource::Unannotated(uniform), |&channel| {
                        WireSource::Channel(channel)
                    }),
            };
            let annotation::Sampling { filter, wrap, .. } = sampling.unwrap_or_default();
            return self.sampler(
                variable.id,
                path,
                ty,
                &Wire {
                    filter,
                    wrap,
                    is_companion,
                    may_be_blank,
                    ..Wire::new(source)
                },
            );
        }
        let steps: Vec<(String, Type)> = match types.array(ty) {
            Some((element, length)) => (0..length)
                .map(|index| (format!("[{index}]"), element))
                .collect(),
            None => types
                .members(ty)
                .iter()
                .map(|member| (format!(".{}", member.name), member.ty))
                .collect(),
        };
        for (step, part) in steps {
            self.fields(variable, attached, format!("{path}{step}"), part, first)?;
        }
        Ok(())
    }

    fn sampler(
        &mut self,
        id: VariableId,
        path: String,
        ty: Type,
        wire: &Wire,
    ) -> Result<(), Error> {
        if self.bound.samplers.len() > limits::TEXTURES * limits::PASSES {
            return Err(self.error(
                id,
                format!("a shader reads at most {} textures", limits::TEXTURES),
            ));
        }
        let source = self
            .interface
            .source(wire, self.first_buffer)
            .map_err(|message| self.error(id, message))?;
        let hinted = self.hinted_texture(id);
        if let (Some(hinted), Source::Texture(slot @ CHANNELS..)) = (hinted, source)
            && wire.may_be_blank
            && !wire.is_companion
        {
            self.interface.textures[slot as usize].blank = hinted.blank;
        }
        let program = &mut self.session.program;
        let name = program[id].name.clone();
        let span = program[id].span;
        if let Some(channel) = (0..CHANNELS).find(|index| *name == format!("iChannel{index}")) {
            self.bound.channels[channel as usize] = source;
        }
        let variable = if path.is_empty() {
            id
        } else {
            program.add_variable(&format!("{name}{path}"), ty, Storage::Uniform, span)
        };
        if wire.mirrored {
            self.bound.mirrored.push(variable);
        }
        if hinted.is_some_and(|hinted| hinted.blurs_levels) {
            self.bound.blurred.push(variable);
        }
        self.bound.samplers.push(Sampled {
            variable,
            within: (id, path),
            source,
            filter: wire.filter,
            wrap: wire.wrap,
            upright: hinted.map_or(wire, |hinted| &hinted.wire).upright,
            edge: hinted.and_then(|hinted| hinted.edge),
            is_screen: hinted.is_some() && wire.source == WireSource::Backdrop,
        });
        Ok(())
    }
}
