//! One pass of one stage, taken from tokens to a checked function whose inputs are all known.

use super::bind::{Binder, Binding, Sampled};
use super::dialect::{PassPlan, suggest_version};
use super::glsl::check::Checker;
use super::glsl::parse::{parse, parse_expression};
use super::glsl::session::Session;
use super::glsl::tree::{Expr, FunctionId, Op, Type, VariableId};
use super::input::BuiltInput;
use super::interface::Interface;
use super::padding;
use crate::Source;
use crate::compiler::source::{Outcome, Reported, Span};
use crate::compiler::transform;

pub struct Unit {
    /// The stage's name, for messages.
    pub name: String,
    /// Takes nothing, initialises the globals, runs the shader and returns its colour.
    pub entry: FunctionId,
    pub bindings: Vec<Binding>,
    pub samplers: Vec<Sampled>,
    /// What `iChannelResolution` reports the size of.
    pub channels: [Source; 4],
    /// `vec2` expressions; the largest counts.
    pub paddings: Vec<Expr>,
    /// The buffer that it draws to.
    pub target: Option<u32>,
    pub span: Span,
}

impl Unit {
    /// The variables that hold an input.
    pub fn inputs(&self) -> impl Iterator<Item = (VariableId, BuiltInput)> {
        self.bindings
            .iter()
            .filter_map(|binding| Some((binding.variable, binding.value.input()?)))
    }

    /// The samplers that read channel 0.
    pub fn reads_channel0(&self, sampler: VariableId) -> bool {
        self.samplers
            .iter()
            .any(|sampled| sampled.variable == sampler && sampled.source == Source::Texture(0))
    }
}

pub fn check<'s>(
    session: &mut Session<'s>,
    name: &str,
    pass: &PassPlan<'s>,
    interface: &mut Interface,
    first_buffer: u32,
) -> Outcome<Unit> {
    let items = session.stage(|session| {
        let items = parse(&pass.text.tokens, pass.language, &mut session.errors);
        suggest_version(session, pass);
        Ok(items)
    })?;
    session.stage(|session| {
        let mut checker = Checker::new(session);
        checker.generated_items(&pass.dialect.prelude)?;
        let provided = std::mem::take(&mut checker.interface);
        checker.user_items(&items, pass.language);
        let declared = std::mem::take(&mut checker.interface);
        let is_checked = checker.session.errors.count() == 0;
        suggest_version(checker.session, pass);
        let mut bound =
            Binder::new(checker.session, pass, interface, first_buffer).bind(&provided, &declared);
        if !is_checked {
            return Err(Reported);
        }

        let body = (pass.dialect.entry)(&mut checker, &declared, pass.span)?;
        let mut paddings = Vec::new();
        for comment in pass
            .text
            .comments
            .iter()
            .filter(|comment| !comment.expression.is_empty())
        {
            let written = parse_expression(&comment.expression, &mut checker.session.errors)?;
            if written.height > padding::MAX_OPERATORS {
                return Err(checker.session.errors.error(
                    written.span,
                    format!(
                        "a padding chains at most {} operators",
                        padding::MAX_OPERATORS
                    ),
                ));
            }
            let value = checker.expression(&written)?;
            let size = if value.ty.is_scalar() {
                Type::FLOAT
            } else {
                Type::VEC2
            };
            let span = value.span;
            paddings.push(Expr::new(
                Op::Construct,
                vec![checker.coerce(value, size)?],
                Type::VEC2,
                span,
            ));
        }
        checker.generated_items(&format!("vec4 spritefx_main() {{ {body} }}"))?;
        let entry = *checker
            .functions_named("spritefx_main")
            .first()
            .ok_or(Reported)?;
        let initializers = std::mem::take(&mut checker.initializers);
        checker.session.program[entry]
            .body
            .splice(..0, initializers);
        checker.finish(entry)?;

        bound.compute_inputs(session, entry)?;
        transform::resolve_samplers(session, entry, &bound.samplers)?;
        bound.mirror_cube_maps(session, entry);
        let target = pass.target.map(|index| first_buffer + index);
        let unit = Unit {
            name: name.into(),
            entry,
            bindings: bound.bindings,
            samplers: bound.samplers,
            channels: bound.channels,
            paddings,
            target,
            span: pass.span,
        };
        padding::check(session, &unit, interface)?;
        Ok(unit)
    })
}
