//! `@padding` at build time, for tools that must size a picture before they draw it.

use super::bind::{Binding, BoundTo};
use super::glsl::session::Session;
use super::glsl::tree::{Expr, Program, Words, evaluate};
use super::input::BuiltInput;
use super::interface::{Interface, ParamId};
use super::unit::Unit;
use crate::Param;
use crate::compiler::source::Outcome;

/// The most texels that one stage adds to each side.
pub const MAX_TEXELS: f32 = 4096.0;

/// The deepest expression, which the caller's own stack must be able to evaluate.
pub const MAX_OPERATORS: u32 = 64;

/// The paddings of all the stages.
#[derive(Clone, Default)]
pub struct Padding {
    pub program: Program,
    pub baked: Vec<Param>,
    pub stages: Vec<(Vec<Expr>, Vec<Binding>)>,
}

/// The value of a padding, if it reads only parameters and the resolution.
fn value(
    program: &Program,
    expr: &Expr,
    bindings: &[Binding],
    param: &dyn Fn(ParamId) -> Words,
    size: [u32; 2],
) -> Option<[f32; 2]> {
    let known = |id| match bindings
        .iter()
        .find(|binding| binding.variable == id && binding.path.is_empty())?
        .value
    {
        BoundTo::Param(id) => Some(param(id)),
        BoundTo::Input(BuiltInput::Resolution) => {
            let ty = program[id].ty;
            [size[0], size[1], 1][..ty.rows().into()]
                .iter()
                .map(|&number| Some(ty.scalar()?.encode(number.into())))
                .collect()
        }
        BoundTo::Input(_) => None,
    };
    evaluate(program, expr, &known).map(|words| [0, 1].map(|axis| f32::from_bits(words[axis])))
}

pub fn check(session: &mut Session<'_>, unit: &Unit, interface: &Interface) -> Outcome<()> {
    let default = |id| interface.param(id).default.as_ref().into();
    match unit
        .paddings
        .iter()
        .find(|expr| value(&session.program, expr, &unit.bindings, &default, [1, 1]).is_none())
    {
        Some(expr) => Err(session.errors.error(
            expr.span,
            "a padding can use only parameters, constants, `iResolution` and built-in functions",
        )),
        None => Ok(()),
    }
}

impl Padding {
    pub fn texels(&self, params: &[Param], words: &[u32], size: [u32; 2]) -> [u32; 2] {
        let param = |id| match id {
            ParamId::Live(index) => (0..params[index].ty.components())
                .map(|component| words[params[index].word(component)])
                .collect(),
            ParamId::Baked(index) => self.baked[index].default.as_ref().into(),
        };
        let of_stage = |(paddings, bindings): &(Vec<Expr>, Vec<Binding>), axis: usize| {
            let values = paddings
                .iter()
                .filter_map(|expr| value(&self.program, expr, bindings, &param, size));
            values
                .map(|value| value[axis])
                .fold(0.0, f32::max)
                .min(MAX_TEXELS)
                .ceil() as u32
        };
        [0, 1].map(|axis| self.stages.iter().map(|stage| of_stage(stage, axis)).sum())
    }
}
