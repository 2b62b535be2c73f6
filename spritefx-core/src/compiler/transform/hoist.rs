//! Finds costly expressions that are the same across a sprite, for the vertex stage to compute.

use crate::Scalar;
use crate::compiler::builtins::Native;
use crate::compiler::tree::{
    BinaryOp, Expr, FunctionId, Op, Program, Statement, Storage, Type, VariableId, each_root_mut, each_statement,
};
use naga::MathFunction::*;
use naga::{FastHashMap, FastHashSet};

/// The least work, in multiplications, that is worth passing one more float to each fragment.
const WORTH: u32 = 6;
/// The most nodes of one hoisted expression, with the locals that it reads written out.
const MOST_NODES: u32 = 64;

struct Hoister<'a> {
    uniforms: &'a FastHashSet<VariableId>,
    /// Variables that keep a first value which is the same across the sprite.
    steady: FastHashMap<VariableId, (Expr, Cost)>,
    room: u32,
    hoisted: Vec<(VariableId, Expr)>,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    work: u32,
    nodes: u32,
}

/// Replaces such expressions with new globals, up to `room` floats, and returns their values.
/// `uniforms` are the variables that are the same across a sprite.
pub fn hoist(
    program: &mut Program,
    entry: FunctionId,
    uniforms: &FastHashSet<VariableId>,
    room: u32,
) -> Vec<(VariableId, Expr)> {
    let mut hoister = Hoister { uniforms, steady: Default::default(), room, hoisted: Vec::new() };
    for id in program.reachable(&[entry]).into_iter().rev() {
        program.edit_body(id, |program, body| {
            each_statement(body, &mut |statement| {
                if let Statement::Declare(id, Some(value)) = statement
                    && let Some(cost) = hoister.cost(program, value, 0).filter(|_| !program[*id].written)
                {
                    hoister.steady.insert(*id, (hoister.written_out(value), cost));
                }
            });
            each_root_mut(body, &mut |root| hoister.search(program, root));
        });
    }
    hoister.hoisted
}

impl Hoister<'_> {
    /// The cost of an expression in each fragment, if it is the same across the sprite.
    fn cost(&self, program: &Program, expr: &Expr, depth: u32) -> Option<Cost> {
        let each = match expr.op {
            _ if depth > 16 => return None,
            Op::Variable(id) if self.uniforms.contains(&id) => 0,
            // The variable is computed once, whoever reads it.
            Op::Variable(id) => return self.steady.get(&id).map(|(_, cost)| Cost { work: 0, ..*cost }),
            Op::Constant(_) | Op::Construct | Op::Swizzle(_) | Op::Member(_) | Op::Unary(_) => 0,
            Op::Binary(BinaryOp::Divide) => 5,
            Op::Binary(_)
            | Op::Conditional
            | Op::Native(Native::Each(Abs | Min | Max | Floor | Ceil | Fract | Step | Clamp, _)) => 1,
            Op::Native(Native::Each(Mix | Radians | Degrees | Sign, _)) => 2,
            Op::Native(Native::Each(..) | Native::Whole(..)) => 6,
            Op::Call(callee) if program[callee].name == "glsl_mod" => 8,
            _ => return None,
        };
        let mut total = Cost { work: each * u32::from(expr.ty.shape().0 * expr.ty.rows()), nodes: 1 };
        for operand in &expr.operands {
            let cost = self.cost(program, operand, depth + 1)?;
            total = Cost { work: total.work + cost.work, nodes: total.nodes + cost.nodes };
        }
        (total.nodes <= MOST_NODES).then_some(total)
    }

    fn written_out(&self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        copy.each_mut(&mut |part| {
            if let Some((value, _)) = part.variable().and_then(|id| self.steady.get(&id)) {
                *part = value.clone();
            }
        });
        copy
    }

    fn search(&mut self, program: &mut Program, expr: &mut Expr) {
        if self.room > 0 && !self.try_replace(program, expr) {
            expr.operands.iter_mut().for_each(|operand| self.search(program, operand));
        }
    }

    fn try_replace(&mut self, program: &mut Program, expr: &mut Expr) -> bool {
        let Type::Vector(Scalar::Float, size) = expr.ty else { return false };
        let size = u32::from(size);
        if size > self.room || self.cost(program, expr, 0).is_none_or(|cost| cost.work < WORTH * size) {
            return false;
        }
        let id = program.add_variable("hoisted", expr.ty, Storage::Private, expr.span);
        self.room -= size;
        self.hoisted.push((id, self.written_out(expr)));
        *expr = program.read(id, expr.span);
        true
    }
}
