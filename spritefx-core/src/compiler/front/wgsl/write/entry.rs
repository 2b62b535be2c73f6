//! Finds the fragment shader, and writes the `main` that gives it its inputs.

use super::body::Body;
use super::writer::{Writer, Written, name_of};
use crate::Scalar;
use crate::compiler::front::names::snake_case;
use crate::compiler::front::wgsl::annotations::Annotations;
use crate::compiler::front::wgsl::declarations::{Declarations, Key};
use crate::compiler::front::wgsl::parse::Parsed;
use crate::compiler::ir::{Shape, TypeId};
use crate::compiler::source::Error;
use naga::valid::FunctionInfo;
use naga::{Binding, BuiltIn, Expression, Function, ShaderStage};

/// The index of the entry point that is the effect.
pub fn choose(
    parsed: &Parsed,
    declarations: &Declarations<'_>,
    annotations: &Annotations<'_>,
) -> Written<usize> {
    let all = &parsed.module.entry_points;
    let span = |index: usize| {
        let item = declarations.items.get(&*all[index].name);
        item.map_or(parsed.start, |item| item.name.span)
    };
    let of_stage = |stage| (0..all.len()).filter(move |&index| all[index].stage == stage);
    let fragments: Vec<usize> = of_stage(ShaderStage::Fragment).collect();
    let names = || fragments.iter().map(|&index| &*all[index].name);
    if let Some(wanted) = annotations.entry {
        let found = names().position(|name| name == wanted.text);
        let message = format!("there is no `@fragment` function `{}`", wanted.text);
        let error = || Error::new(wanted.span, message).suggest(wanted.text, names());
        return found.map(|it| fragments[it]).ok_or_else(error);
    }
    match (&fragments[..], of_stage(ShaderStage::Compute).next()) {
        (&[only], _) => Ok(only),
        (&[first, second, ..], _) => {
            let help = format!("choose one, as in `// @entry {}`", all[first].name);
            let error = Error::new(span(second), "the shader has several `@fragment` functions");
            Err(error.related(span(first), "the first one").help(Some(help)))
        }
        (_, Some(compute)) => Err(Error::new(
            span(compute),
            "a compute shader cannot be an effect, which needs a `@fragment` function",
        )),
        (_, None) => Err(
            Error::new(parsed.start, "the shader has no `@fragment` function").note(
                "an effect is `@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f`",
            ),
        ),
    }
}

/// One value that the fragment shader takes or gives.
struct Varying<'a> {
    key: Key<'a>,
    ty: TypeId,
    binding: &'a Binding,
    /// Its index in a struct.
    member: Option<u32>,
}

impl Varying<'_> {
    fn location(&self) -> Option<u32> {
        match *self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }

    fn is_named(&self, parts: &[&str]) -> bool {
        let name = snake_case(self.key.1);
        parts.iter().any(|part| name.contains(part))
    }
}

const UV_NAMES: [&str; 3] = ["uv", "tex", "coord"];
const COLOR_NAMES: [&str; 2] = ["col", "tint"];

impl<'a> Writer<'a> {
    pub fn entry(&mut self, index: usize) -> Written<()> {
        let point = &self.module.entry_points[index];
        let function = &point.function;
        let span = self
            .declarations
            .items
            .get(&*point.name)
            .map(|it| it.name.span);
        let span = span.unwrap_or(self.parsed.start);
        let info = self.parsed.info.get_entry_point(index);
        let arguments = self.arguments(function, info)?;
        self.span = span;
        let (output, member) = self.output(function)?;
        let name = self.function(&point.name);
        Body::function(self, &name, function, info)?;

        self.span = span;
        let color = self.names.add("result");
        self.declare(format!("out {output} {color}"));
        let discard = self
            .discarded
            .iter()
            .map(|it| format!("if ({it}) discard;"));
        let discard: String = discard.collect();
        let call = format!("{name}({}){member}", arguments.join(", "));
        self.out.push(
            format!("void main() {{ {color} = {call}; {discard} }}\n"),
            span,
        );
        Ok(())
    }

    /// A value with a binding, or the members of a struct.
    fn varyings(&self, key: Key<'a>, ty: TypeId, binding: &'a Option<Binding>) -> Vec<Varying<'a>> {
        if let Some(binding) = binding {
            let member = None;
            return vec![Varying {
                key,
                ty,
                binding,
                member,
            }];
        }
        let members = self.members(ty).zip(0..);
        let varyings = members.filter_map(|((key, member), index)| {
            Some(Varying {
                key,
                ty: member.ty,
                binding: member.binding.as_ref()?,
                member: Some(index),
            })
        });
        varyings.collect()
    }

    fn arguments(&mut self, function: &'a Function, info: &FunctionInfo) -> Written<Vec<String>> {
        let owner = name_of(&function.name);
        let inputs: Vec<Vec<Varying<'a>>> = (function.arguments.iter())
            .map(|it| self.varyings((owner, name_of(&it.name)), it.ty, &it.binding))
            .collect();
        let uv = self.uv(inputs.iter().flatten());
        let mut is_read = vec![false; inputs.len()];
        for (value, expression) in function.expressions.iter() {
            if let Expression::FunctionArgument(index) = *expression {
                is_read[index as usize] |= info[value].ref_count > 0;
            }
        }
        let mut arguments = Vec::new();
        for ((argument, inputs), is_read) in function.arguments.iter().zip(inputs).zip(is_read) {
            let mut parts = Vec::new();
            for input in inputs {
                let members = &self.uses.members;
                let is_named = input
                    .member
                    .is_none_or(|it| members.contains(&(argument.ty, it)));
                parts.push(self.input(&input, is_read && is_named, uv)?);
            }
            arguments.push(match argument.binding {
                Some(_) => parts.concat(),
                None => self.compose(argument.ty, parts)?,
            });
        }
        Ok(arguments)
    }

    fn shape(&self, varying: &Varying<'_>) -> Option<Shape> {
        Shape::of(&self.module.types[varying.ty].inner)
    }

    /// The location of the UV: the `vec2f` whose name says so, or else the one at location 0.
    fn uv<'v>(&self, inputs: impl Iterator<Item = &'v Varying<'v>>) -> Option<u32> {
        let rank = |input: &Varying<'_>| {
            let subject = self.declarations.subject(input.key);
            let is_named = input.is_named(&UV_NAMES) || input.key.1 == "st";
            let location = input.location().filter(|&it| is_named || it == 0)?;
            let fits = self.shape(input) == Some(Shape::VEC2);
            (fits && !self.annotations.describes(subject)).then_some((!is_named, location))
        };
        inputs.filter_map(rank).min().map(|(_, location)| location)
    }

    fn input(&mut self, input: &Varying<'a>, is_read: bool, uv: Option<u32>) -> Written<String> {
        let name = input.key.1;
        let subject = self.declarations.subject(input.key);
        self.span = self.declarations.span(subject);
        let is_color = self
            .shape(input)
            .is_some_and(|it| it.scalar == Scalar::Float && it.rows > 2)
            && input.is_named(&COLOR_NAMES);
        match *input.binding {
            Binding::Location { .. } if self.annotations.describes(subject) => {
                self.follow_group(subject);
                self.value(name, subject, input.ty, None)
            }
            _ if !is_read => self.zero(input.ty),
            Binding::BuiltIn(BuiltIn::Position { .. }) => Ok("gl_FragCoord".into()),
            Binding::BuiltIn(BuiltIn::FrontFacing) => Ok("true".into()),
            Binding::BuiltIn(_) => Err(self
                .refusal(&format!("the built-in value in `{name}`"))
                .note("an effect has `@builtin(position)` and `@builtin(front_facing)`")),
            Binding::Location { location, .. } if uv == Some(location) => {
                let name = self.names.add(name);
                self.declare(format!("in vec2 {name}"));
                Ok(name)
            }
            // The sprite's tint is applied to the result.
            Binding::Location { .. } if is_color => Ok(format!("{}(1.0)", self.ty(input.ty)?)),
            Binding::Location { .. } => {
                let message = format!(
                    "nothing supplies the input `{name}`: an effect's only inputs from the vertex \
                     stage are a `vec2f` UV and a colour"
                );
                let help = "say what it is with `// @input NAME`, or make it a `// @param`";
                Err(Error::new(self.span, message).help(Some(help.into())))
            }
        }
    }

    /// The type of the colour, and the way to it from the function's result. Other targets and the
    /// depth have nowhere to go.
    fn output(&mut self, function: &'a Function) -> Written<(String, String)> {
        let outputs = function.result.iter();
        let outputs: Vec<_> = outputs
            .flat_map(|it| self.varyings(("", ""), it.ty, &it.binding))
            .collect();
        for output in &outputs {
            match *output.binding {
                Binding::BuiltIn(BuiltIn::SampleMask) => return Err(self.refusal("`sample_mask`")),
                Binding::Location {
                    blend_src: Some(_), ..
                } => {
                    return Err(self.refusal("dual-source blending"));
                }
                _ => {}
            }
        }
        let is_color = |output: &&Varying<'_>| {
            output.location() == Some(0)
                && self
                    .shape(output)
                    .is_some_and(|it| it.scalar == Scalar::Float)
        };
        let (Some(result), Some(color)) = (&function.result, outputs.iter().find(is_color)) else {
            let message = "an effect must give a `vec4f`, or fewer floats, at `@location(0)`";
            return Err(Error::new(self.span, message));
        };
        let member = color
            .member
            .map(|it| format!(".{}", self.member(result.ty, it)));
        Ok((self.ty(color.ty)?, member.unwrap_or_default()))
    }
}
