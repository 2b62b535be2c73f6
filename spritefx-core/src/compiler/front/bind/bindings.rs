//! Where each uniform of a pass gets its value.

use super::computed::{self, ComputedInput};
use super::mirror;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{FunctionId, VariableId};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::ParamId;
use crate::compiler::source::Outcome;
use crate::{Filter, Source, Wrap};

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

impl BoundTo {
    pub fn input(self) -> Option<BuiltInput> {
        if let Self::Input(input) = self {
            Some(input)
        } else {
            None
        }
    }
}

/// One sampler, and what it reads.
#[derive(Clone)]
pub struct Sampled {
    pub variable: VariableId,
    /// The uniform array or struct that it is part of, and the path to it there.
    pub within: (VariableId, String),
    pub source: Source,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub upright: bool,
}

pub struct Bindings {
    pub bindings: Vec<Binding>,
    pub samplers: Vec<Sampled>,
    pub channels: [Source; 4],
    pub(super) computed: Vec<ComputedInput>,
    /// The cube maps that are read upside down.
    pub(super) mirrored: Vec<VariableId>,
}

impl Bindings {
    /// Makes `entry` start by giving each computed input that it reads its value.
    pub fn compute_inputs(&mut self, session: &mut Session<'_>, entry: FunctionId) -> Outcome<()> {
        for (variable, input) in computed::assign(session, entry, &self.computed)? {
            self.bindings.push(Binding {
                variable,
                path: String::new(),
                value: BoundTo::Input(input),
            });
        }
        Ok(())
    }

    /// Mirrors the reads of flipped cube maps. Each read must already name its own sampler.
    pub fn mirror_cube_maps(&self, session: &mut Session<'_>, entry: FunctionId) {
        mirror::negate_y(&mut session.program, entry, &self.mirrored);
    }
}
