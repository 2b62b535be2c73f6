//! One pass of one stage, taken from tokens to a checked function whose inputs are all known.

use super::bind::{Binder, Bindings};
use super::dialect::{PassPlan, suggest_version};
use super::field::{self, CheckedField};
use super::glsl::check::Checker;
use super::glsl::parse::parse;
use super::glsl::session::Session;
use super::glsl::tree::{Expr, FunctionId};
use super::interface::Interface;
use super::{annotation, motion, padding, rest};
use crate::Blend;
use crate::compiler::source::{Outcome, Reported};

pub struct Checked<'s> {
    /// Takes nothing, initialises the globals, runs the shader and returns its colour.
    pub entry: FunctionId,
    pub bound: Bindings<'s>,
    pub paddings: Vec<Expr>,
    pub rests: Vec<Expr>,
    pub fields: Vec<CheckedField>,
    pub motion: Option<motion::Request>,
    pub blend: Option<Blend>,
}

/// What of a pass is checked as the shader.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// What its dialect says.
    Main,
    /// The function with this name, which a field is of.
    Filter(&'a str),
    /// The function with this name, which moves vertices. Its travel stands for the padding.
    Vertex(&'a str),
}

/// The stage's buffers start at `first_buffer`.
pub fn check<'s>(
    session: &mut Session<'s>,
    pass: &PassPlan<'s>,
    interface: &mut Interface,
    first_buffer: u32,
    entry: Entry<'_>,
) -> Outcome<Checked<'s>> {
    let items = session.stage(|session| {
        let items = parse(&pass.text.tokens, pass.language, &mut session.errors);
        suggest_version(session, pass);
        Ok(items)
    })?;
    session.stage(|session| {
        let mut checker = Checker::new(session);
        checker.generated_items(&pass.dialect.prelude)?;
        if let Some(host) = &pass.host {
            host.declare(&mut checker)?;
        }
        let provided = std::mem::take(&mut checker.interface);
        checker.user_items(&items, pass.language);
        let declared = std::mem::take(&mut checker.interface);
        let hosts = pass.host.iter();
        let roles: Vec<_> = hosts
            .flat_map(|host| host.roles(&mut checker, &declared))
            .collect();
        let is_checked = checker.session.errors.count() == 0;
        suggest_version(checker.session, pass);
        let binder = Binder::new(checker.session, pass, &roles, interface, first_buffer);
        let mut bound = binder.bind(&provided, &declared);
        if !is_checked {
            return Err(Reported);
        }

        let mover = match &pass.host {
            Some(host) => host.finish(&mut checker)?,
            None => None,
        };
        let comments = &pass.text.comments;
        let mut rests = Vec::new();
        let mut motion = None;
        let body = match entry {
            Entry::Main => {
                // A misspelling on a uniform has been reported by now.
                if checker.session.errors.count() == 0 {
                    annotation::check_spelling(checker.session, comments);
                }
                let body = (pass.dialect.entry)(&mut checker, &declared, pass.span)?;
                rests = rest::check(&mut checker, comments, &bound.bindings)?;
                motion = motion::request(&mut checker, comments, mover)?;
                body
            }
            Entry::Filter(name) => format!("return {name}(gl_FragCoord.xy);"),
            Entry::Vertex(name) => {
                format!("return vec4({name}(gl_FragCoord.xy), 0.0, 0.0);")
            }
        };
        let paddings = match entry {
            Entry::Vertex(_) => motion::travels(&mut checker, comments, &bound.bindings)?,
            _ => padding::check(&mut checker, comments, &bound.bindings)?,
        };
        let fields = field::check(&mut checker, comments, &bound)?;
        checker.generated_items(&format!("vec4 run_shader() {{ {body} }}"))?;
        let entry = checker
            .functions_named("run_shader")
            .pop()
            .ok_or(Reported)?;
        let initializers = std::mem::take(&mut checker.initializers);
        checker.session.program[entry]
            .body
            .splice(..0, initializers);
        checker.finish(entry)?;
        bound.apply(session, entry)?;
        Ok(Checked {
            entry,
            bound,
            paddings,
            rests,
            fields,
            motion,
            blend: pass.blend,
        })
    })
}
