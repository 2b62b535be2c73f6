//! Copies each function that takes samplers once for each set that it is called with. After this,
//! the first operand of every texture operation is a sampler of [`Sampled`].

use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{
    Expr, FunctionId, Op, Program, Type, VariableId, each_root_mut,
};
use crate::compiler::source::{Outcome, limits};
use crate::{Filter, Source, Wrap};
use naga::FastHashMap;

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
    pub edge: Option<Wrap>,
    pub is_screen: bool,
}

/// A uniform, and the path from it to something that holds samplers.
type Path = (VariableId, String);

pub fn resolve_samplers(
    session: &mut Session<'_>,
    entry: FunctionId,
    samplers: &[Sampled],
) -> Outcome<()> {
    let mut copies = FastHashMap::<(FunctionId, Vec<Path>), FunctionId>::default();
    // Functions to rewrite, with what their sampler parameters stand for.
    let mut pending = vec![(entry, FastHashMap::<VariableId, Path>::default())];
    let mut copied = 0;
    while let Some((id, arguments)) = pending.pop() {
        session.program.edit_body(id, |program, body| {
            let mut rewrite = |expr: &mut Expr| {
                copied += usize::from(!arguments.is_empty());
                match expr.op {
                    Op::Texture(_) => {
                        let within = path(program, &expr.operands[0], &arguments);
                        if let Some(sampled) = samplers
                            .iter()
                            .find(|sampled| Some(&sampled.within) == within.as_ref())
                        {
                            expr.operands[0] = program.read(sampled.variable, expr.span);
                        }
                    }
                    Op::Call(callee) => {
                        let holds_samplers =
                            |operand: &&Expr| program.types.has_sampler(operand.ty);
                        let paths = expr
                            .operands
                            .iter()
                            .filter(holds_samplers)
                            .filter_map(|operand| path(program, operand, &arguments))
                            .collect();
                        expr.operands
                            .retain(|operand| !is_only_samplers(program, operand.ty));
                        let copy =
                            copies
                                .entry((callee, paths))
                                .or_insert_with_key(|(_, paths)| {
                                    let parameters =
                                        program[callee].parameters.iter().copied().filter(|&id| {
                                            program.types.has_sampler(program[id].ty)
                                        });
                                    let bound = parameters.zip(paths.iter().cloned()).collect();
                                    let copy = if paths.is_empty() {
                                        callee
                                    } else {
                                        without_samplers(program, callee)
                                    };
                                    pending.push((copy, bound));
                                    copy
                                });
                        expr.op = Op::Call(*copy);
                    }
                    _ => {}
                }
            };
            each_root_mut(body, &mut |root| root.each_mut(&mut rewrite));
        });
        if copied > limits::SPECIALISED_EXPRESSIONS {
            return Err(session.errors.error(
                session.program[id].span,
                "this function is called with too many combinations of samplers",
            ));
        }
    }
    Ok(())
}

/// A struct keeps its other members, and so stays a parameter.
fn is_only_samplers(program: &Program, ty: Type) -> bool {
    matches!(
        program.types.array(ty).map_or(ty, |(element, _)| element),
        Type::Sampler(_)
    )
}

fn without_samplers(program: &mut Program, id: FunctionId) -> FunctionId {
    let mut copy = program[id].clone();
    copy.parameters
        .retain(|&parameter| !is_only_samplers(program, program[parameter].ty));
    program.add_function(copy)
}

fn path(program: &Program, expr: &Expr, arguments: &FastHashMap<VariableId, Path>) -> Option<Path> {
    let step = match expr.op {
        Op::Variable(id) => {
            return Some(arguments.get(&id).cloned().unwrap_or((id, String::new())));
        }
        Op::Member(index) => format!(
            ".{}",
            program.types.members(expr.operands[0].ty)[index as usize].name
        ),
        Op::Index => format!("[{}]", expr.operands[1].number()?),
        _ => return None,
    };
    path(program, &expr.operands[0], arguments).map(|(root, path)| (root, path + &step))
}
