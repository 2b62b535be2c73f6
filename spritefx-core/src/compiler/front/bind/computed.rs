//! Inputs of other hosts that are worked out in the shader, from the runtime's own inputs.

use crate::compiler::front::glsl::check::{Checker, Symbol};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{FunctionId, Statement, VariableId, each_expr};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::source::{Outcome, Reported};

/// The type and name of each input that a computed one may use.
const OPERANDS: [(&str, &str, BuiltInput); 6] = [
    ("vec2", "position", BuiltInput::FragCoord),
    ("vec2", "resolution", BuiltInput::Resolution),
    ("float", "time", BuiltInput::Time),
    ("float", "time_delta", BuiltInput::TimeDelta),
    ("int", "frame", BuiltInput::Frame),
    ("vec4", "mouse", BuiltInput::Mouse),
];

/// A global that the shader declares as a uniform or a varying, and the GLSL of its value.
pub struct ComputedInput {
    pub variable: VariableId,
    pub glsl: String,
    /// The sampler that the GLSL calls `image`.
    pub image: Option<VariableId>,
}

/// Starts `entry` with the values of the inputs that it reads, so that one that is only declared
/// binds no texture. Gives the new uniforms that those values use.
pub fn assign(
    session: &mut Session<'_>,
    entry: FunctionId,
    inputs: &[ComputedInput],
) -> Outcome<Vec<(VariableId, BuiltInput)>> {
    if inputs.is_empty() {
        return Ok(Vec::new());
    }
    let mut unread: naga::FastHashSet<_> = inputs.iter().map(|input| input.variable).collect();
    for function in session.program.reachable(&[entry]) {
        each_expr(&session.program[function].body, &mut |expr| {
            if let Some(variable) = expr.variable() {
                unread.remove(&variable);
            }
        });
    }
    if unread.len() == inputs.len() {
        return Ok(Vec::new());
    }

    // A checker of its own sees none of the shader's names.
    let mut checker = Checker::new(session);
    let mut operands = Vec::new();
    for (ty, name, input) in OPERANDS {
        checker.generated_items(&format!("uniform {ty} {name};"))?;
        operands.push((checker.variable_named(name).ok_or(Reported)?, input));
    }
    let mut statements = Vec::new();
    for input in inputs
        .iter()
        .filter(|input| !unread.contains(&input.variable))
    {
        if let Some(image) = input.image {
            checker.alias("image", Symbol::Variable(image));
        }
        let value = checker.generated_expression(&input.glsl)?;
        statements.push(Statement::Declare(input.variable, Some(value)));
    }
    session.program[entry].body.splice(..0, statements);
    Ok(operands)
}
