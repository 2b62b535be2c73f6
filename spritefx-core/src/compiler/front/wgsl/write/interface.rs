//! Declares each plain value in a uniform as a uniform of its own, with its annotations; and the
//! overrides and textures.

use super::body::Body;
use super::items::shape_name;
use super::writer::{Item, Part, Writer, Written, name_of};
use crate::Scalar;
use crate::abi::CHANNELS;
use crate::compiler::front::interface::past_the_limit;
use crate::compiler::front::names::{rust_name, snake_case};
use crate::compiler::front::wgsl::declarations::Key;
use crate::compiler::ir::{self, GlobalId, Shape, TypeId};
use crate::compiler::source::{Error, limits};
use naga::{AddressSpace, Expression, FastHashSet, Handle, TypeInner};

/// A part of a uniform that is about to be declared.
struct Field<'a> {
    /// Its name, after those of the members that it is in.
    path: String,
    key: Key<'a>,
    ty: TypeId,
    /// Whether it is left out, unless it has an annotation.
    is_spare: bool,
}

/// Whether a name says that its member only fills a gap.
fn is_padding(name: &str) -> bool {
    let words = snake_case(name);
    let is_filler = |word: &str| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        matches!(word, "pad" | "padding" | "unused" | "reserved" | "dummy")
    };
    name.starts_with('_') || words.split('_').any(is_filler)
}

impl<'a> Writer<'a> {
    pub fn interface(&mut self) -> Written<()> {
        let module = self.module;
        let globals = module.global_variables.iter();
        let overrides = module.overrides.iter();
        let mut items: Vec<(&str, Item)> = globals
            .map(|(id, global)| (name_of(&global.name), Item::Global(id)))
            .chain(overrides.map(|(id, it)| (name_of(&it.name), Item::Override(id))))
            .collect();
        items.sort_by_cached_key(|&(name, _)| self.declarations.subject(("", name)));
        let mut taken = FastHashSet::default();
        let mut textures = Vec::new();
        for (name, item) in items {
            self.span = self
                .declarations
                .span(self.declarations.subject(("", name)));
            match item {
                Item::Override(id) => self.pipeline_constant(id, &mut taken)?,
                Item::Global(id) => match module.global_variables[id].space {
                    AddressSpace::Uniform | AddressSpace::Immediate => {
                        self.uniform(id, &mut taken)?
                    }
                    AddressSpace::Handle => textures.push(id),
                    _ => {}
                },
                _ => {}
            }
        }
        self.textures(&textures)
    }

    /// What only the file's other entry points read, such as a camera, is no parameter.
    fn uniform(&mut self, id: GlobalId, taken: &mut FastHashSet<String>) -> Written<()> {
        let global = &self.module.global_variables[id];
        let name = name_of(&global.name);
        let is_spare = self.elsewhere.globals.contains(&id) && !self.uses.globals.contains(&id);
        let members = self.members(global.ty).map(|(key, _)| key);
        let mut subjects = members
            .chain([("", name)])
            .map(|key| self.declarations.subject(key));
        if is_spare && !subjects.any(|subject| self.annotations.describes(subject)) {
            return Ok(());
        }
        let is_struct = matches!(self.module.types[global.ty].inner, TypeInner::Struct { .. });
        let field = Field {
            path: if is_struct { "" } else { name }.into(),
            key: ("", name),
            ty: global.ty,
            is_spare,
        };
        let part = self.field(name, field, taken)?;
        self.uniforms.insert(id, part);
        Ok(())
    }

    /// Nothing, unless it is a struct.
    pub fn members(
        &self,
        id: TypeId,
    ) -> impl Iterator<Item = (Key<'a>, &'a naga::StructMember)> + use<'a> {
        let ty = &self.module.types[id];
        let members = match &ty.inner {
            TypeInner::Struct { members, .. } => &members[..],
            _ => &[],
        };
        members
            .iter()
            .map(|member| ((name_of(&ty.name), name_of(&member.name)), member))
    }

    /// The parts of a struct, or of an array that cannot be one parameter.
    fn fields_of(&self, whole: &Field<'a>) -> Option<Box<dyn Iterator<Item = Field<'a>> + 'a>> {
        let prefix = whole.path.clone();
        let path = move |step: &str| match &*prefix {
            "" => step.to_owned(),
            _ => format!("{prefix}_{step}"),
        };
        let &Field {
            key, ty, is_spare, ..
        } = whole;
        let (uses, elsewhere) = (self.uses, self.elsewhere);
        match self.module.types[ty].inner {
            TypeInner::Struct { .. } => {
                let field = move |((key, member), index): ((Key<'a>, &naga::StructMember), u32)| {
                    let is_wanted = uses.members.contains(&(ty, index))
                        || !(is_padding(key.1) || elsewhere.members.contains(&(ty, index)));
                    Field {
                        path: path(key.1),
                        key,
                        ty: member.ty,
                        is_spare: is_spare || !is_wanted,
                    }
                };
                Some(Box::new(self.members(ty).zip(0..).map(field)))
            }
            ref inner @ TypeInner::Array { base, .. }
                if Shape::of(&self.module.types[base].inner).is_none() =>
            {
                let field = move |index: u32| Field {
                    path: path(&index.to_string()),
                    key,
                    ty: base,
                    is_spare,
                };
                Some(Box::new((0..ir::element_count(inner)?).map(field)))
            }
            _ => None,
        }
    }

    /// Gives the index of its part. `taken` holds the Rust names so far.
    fn field(
        &mut self,
        uniform: &str,
        field: Field<'a>,
        taken: &mut FastHashSet<String>,
    ) -> Written<usize> {
        let subject = self.declarations.subject(field.key);
        self.span = self.declarations.span(subject);
        if self.parts.len() > 2 * limits::UNIFORM_WORDS as usize {
            return Err(Error::new(self.span, past_the_limit()));
        }
        // A struct inside another is in the group of the member that holds it.
        if self.depth <= 1 {
            self.follow_group(subject);
        }
        let is_described = self.annotations.describes(subject);
        let is_struct = self.members(field.ty).next().is_some();
        let part = match self.fields_of(&field) {
            Some(_) if is_struct && is_described => {
                let message = format!("`{}` holds a struct, so it has no annotation", field.key.1);
                let help = "annotate the struct's members";
                return Err(Error::new(self.span, message).help(Some(help.into())));
            }
            Some(fields) => {
                let parts = fields.map(|part| self.inside(|it| it.field(uniform, part, taken)));
                Part::Whole(field.ty, parts.collect::<Written<_>>()?)
            }
            None if field.is_spare && !is_described => Part::Zero(field.ty),
            None => {
                // Two structs may have a member of one name.
                let mut name = field.path;
                if !taken.insert(rust_name(&name)) {
                    name = format!("{uniform}_{name}");
                }
                Part::Value(self.value(&name, subject, field.ty, None)?)
            }
        };
        self.parts.push(part);
        Ok(self.parts.len() - 1)
    }

    /// An override is a parameter, unless it follows from others.
    fn pipeline_constant(
        &mut self,
        id: Handle<naga::Override>,
        taken: &mut FastHashSet<String>,
    ) -> Written<()> {
        let naga::Override { name, ty, init, .. } = &self.module.overrides[id];
        let name = name_of(name);
        let subject = self.declarations.subject(("", name));
        let constant = init.filter(|&init| {
            matches!(
                self.module.global_expressions[init],
                Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_)
            )
        });
        let is_spare = self.elsewhere.overrides.contains(&id) && !self.uses.overrides.contains(&id);
        if (is_spare || constant != *init) && !self.annotations.describes(subject) {
            return Ok(());
        }
        taken.insert(rust_name(name));
        self.follow_group(subject);
        let initial = constant
            .map(|init| Body::global_value(self, init))
            .transpose()?;
        let code = self.value(name, subject, *ty, initial)?;
        self.items.insert(Item::Override(id), code);
        Ok(())
    }

    /// A uniform buffer has no `bool`, and choices are often a `u32`. So the annotation says what
    /// a parameter's scalars are.
    fn annotated_scalar(&self, subject: Option<usize>, own: Scalar) -> Scalar {
        let text = self
            .annotations
            .text_of(subject, "param")
            .unwrap_or_default();
        let text = text.split(['"', '\u{201c}']).next().unwrap_or(text);
        let default = text.split_once('=').map_or("", |(_, it)| it.trim_start());
        let default = default.to_ascii_lowercase();
        match own {
            Scalar::Uint | Scalar::Int if text.contains('|') => Scalar::Int,
            _ if default.starts_with("true") || default.starts_with("false") => Scalar::Bool,
            _ => own,
        }
    }

    /// Declares a parameter or an input, and gives the code for its value.
    pub fn value(
        &mut self,
        name: &str,
        subject: Option<usize>,
        ty: TypeId,
        initial: Option<String>,
    ) -> Written<String> {
        let own = self.ty(ty)?;
        let declared = match Shape::of(&self.module.types[ty].inner) {
            Some(shape) if shape.columns == 1 => shape_name(Shape {
                scalar: self.annotated_scalar(subject, shape.scalar),
                ..shape
            }),
            _ => own.clone(),
        };
        let name = self.names.add(name);
        let initial = initial.map_or(String::new(), |value| format!(" = {declared}({value})"));
        self.declare_uniform(format!("{declared} {name}{initial}"), subject)?;
        Ok(if declared == own {
            name
        } else {
            format!("{own}({name})")
        })
    }

    /// Puts the parameters that follow under the `@group` that covers a subject.
    pub fn follow_group(&mut self, subject: Option<usize>) {
        let annotations = self.annotations;
        let position = subject.map_or(0, |it| self.declarations.subjects[it].tokens.start);
        let groups = annotations
            .groups
            .partition_point(|it| it.position <= position);
        let group = groups.checked_sub(1);
        match (std::mem::replace(&mut self.group, group), group) {
            (last, _) if last == group => {}
            (_, Some(group)) => self.out.copy_comment(&annotations.groups[group]),
            (_, None) => self.out.push_comment("@group", self.span),
        }
    }

    fn declare_uniform(&mut self, declarator: String, subject: Option<usize>) -> Written<()> {
        let annotations = self.annotations;
        let span = self.declarations.span(subject);
        let blur = annotations.blur_of(subject);
        let blur = blur
            .map(|index| Ok::<_, Error>((self.formula(index)?, index)))
            .transpose()?;
        self.out.push(format!("uniform {declarator} "), span);
        if let Some((text, index)) = blur {
            self.out
                .push_comment(&text, annotations.formulas[index].comment.span);
        }
        for comment in subject
            .and_then(|it| annotations.attached.get(&it))
            .into_iter()
            .flatten()
        {
            self.out.copy_comment(comment);
        }
        self.out.push(";\n", span);
        self.described.extend(subject);
        Ok(())
    }

    /// Those with no annotation take the free channels, in order.
    fn textures(&mut self, handles: &[GlobalId]) -> Written<()> {
        let mut textures = Vec::new();
        let mut channels: Vec<String> = (0..CHANNELS).map(|it| format!("iChannel{it}")).collect();
        for &id in handles {
            let global = &self.module.global_variables[id];
            let name = name_of(&global.name);
            let subject = self.declarations.subject(("", name));
            let is_used = self.uses.globals.contains(&id);
            let is_spare = self.elsewhere.globals.contains(&id) && !is_used;
            // One that an effect cannot have is refused where it is used.
            let Ok(ty) = self.simple_type(&self.module.types[global.ty].inner) else {
                continue;
            };
            if is_spare && !self.annotations.describes(subject) {
                continue;
            }
            let input = self
                .annotations
                .text_of(subject, "input")
                .unwrap_or_default();
            let input = input.to_ascii_lowercase();
            let is_named = |channel: &String| {
                let word = channel[1..].to_ascii_lowercase();
                channel == name || input.split_whitespace().any(|it| it == word)
            };
            let channel = channels
                .iter()
                .position(is_named)
                .map(|it| channels.remove(it));
            textures.push((id, subject, ty, channel));
        }
        let mut free = channels.into_iter();
        for (id, subject, ty, own) in textures {
            let channel =
                own.or_else(|| (!self.annotations.describes(subject)).then(|| free.next())?);
            let name = name_of(&self.module.global_variables[id].name);
            let name = channel.unwrap_or_else(|| self.names.add(name));
            self.declare_uniform(format!("{ty} {name}"), subject)?;
            self.items.insert(Item::Global(id), name);
        }
        Ok(())
    }
}
