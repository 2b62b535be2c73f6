//! Where each uniform of a pass gets its value.

use super::computed::{self, ComputedInput};
use super::samplers::{Sampled, resolve_samplers};
use super::{fields, levels, mirror};
use crate::compiler::front::glsl::preprocess::Comment;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{FunctionId, Program, VariableId, each_expr};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::ParamId;
use crate::compiler::source::Outcome;
use crate::{FieldKind, Source};

/// A uniform, or one field of a uniform struct, and where its value comes from.
#[derive(Clone)]
pub struct Binding {
    pub variable: VariableId,
    /// From the variable to the field, as `.lights[1].color`; empty for the whole variable.
    pub path: String,
    pub value: BoundTo,
}

#[derive(Clone, Copy)]
pub enum BoundTo {
    Input(BuiltInput),
    Param(ParamId),
}

/// A sampler's request for a field.
pub struct FieldRequest<'s> {
    pub kind: FieldKind,
    /// The annotation on the sampler.
    pub comment: Comment<'s>,
}

pub struct Bindings<'s> {
    pub bindings: Vec<Binding>,
    pub samplers: Vec<Sampled>,
    /// What the samplers with a [`Source::Field`] read.
    pub fields: Vec<FieldRequest<'s>>,
    pub channels: [Source; 4],
    pub(super) computed: Vec<ComputedInput>,
    /// The cube maps that are read upside down.
    pub(super) mirrored: Vec<VariableId>,
    /// The samplers for whose mip levels a blur stands in.
    pub(super) blurred: Vec<VariableId>,
}

impl Bindings<'_> {
    /// Changes `entry`, and all that it calls, so that each uniform that it reads is one whole
    /// binding, and each read of a texture names its own sampler.
    pub fn apply(&mut self, session: &mut Session<'_>, entry: FunctionId) -> Outcome<()> {
        for (variable, input) in computed::assign(session, entry, &self.computed)? {
            self.bindings.push(Binding {
                variable,
                path: String::new(),
                value: BoundTo::Input(input),
            });
        }
        resolve_samplers(session, entry, &self.samplers)?;
        mirror::negate_y(&mut session.program, entry, &self.mirrored);
        levels::blur(session, entry, &self.blurred)?;
        self.split_structs(&mut session.program, entry);
        Ok(())
    }

    fn split_structs(&mut self, program: &mut Program, entry: FunctionId) {
        if self.bindings.iter().all(|binding| binding.path.is_empty()) {
            return;
        }
        let mut used = naga::FastHashSet::default();
        for function in program.reachable(&[entry]) {
            each_expr(&program[function].body, &mut |expr| {
                used.extend(expr.variable())
            });
        }
        let mut statements = Vec::new();
        for bindings in self.bindings.chunk_by_mut(|a, b| a.variable == b.variable) {
            let whole = bindings[0].variable;
            if bindings[0].path.is_empty() || !used.contains(&whole) {
                continue;
            }
            for (binding, (uniform, copy)) in bindings.iter_mut().zip(fields::split(program, whole))
            {
                binding.variable = uniform;
                binding.path.clear();
                statements.push(copy);
            }
        }
        program[entry].body.splice(..0, statements);
    }
}
