//! Finds expressions that the vertex stage can compute in place of every fragment: those that are
//! the same across a sprite, and those that vary linearly across it.

use crate::Scalar;
use crate::compiler::front::glsl::builtins::Native;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Direction, Expr, FunctionId, Op, Program, Statement, Storage, VariableId, each_expr,
    each_root_mut, each_statement,
};
use naga::MathFunction::*;
use naga::{FastHashMap, FastHashSet};

/// The most nodes of one hoisted expression, with the variables that it reads written out.
const MAX_NODES: u32 = 96;
const MAX_DEPTH: u32 = 16;

/// The floats that can still be passed to the fragment stage.
#[derive(Clone, Copy)]
pub struct Room {
    pub flat: u32,
    pub interpolated: u32,
}

/// A new global, and the value that the vertex stage must give it.
pub struct Hoisted {
    pub variable: VariableId,
    pub value: Expr,
    pub is_linear: bool,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// About the instructions that each fragment spends on it.
    work: u32,
    nodes: u32,
    is_linear: bool,
}

struct Hoister<'a> {
    /// The inputs that may be used, each with whether it varies linearly.
    inputs: &'a FastHashMap<VariableId, bool>,
    /// Variables that keep a first value which could be hoisted.
    known: FastHashMap<VariableId, (Expr, Cost)>,
    /// The work of each function whose result depends only on its arguments and steady inputs.
    pure: FastHashMap<FunctionId, u32>,
    room: &'a mut Room,
    hoisted: Vec<Hoisted>,
}

/// Replaces such expressions with new globals for as long as there is room.
pub fn hoist(
    program: &mut Program,
    entry: FunctionId,
    inputs: &FastHashMap<VariableId, bool>,
    room: &mut Room,
) -> Vec<Hoisted> {
    let mut hoister = Hoister {
        inputs,
        known: Default::default(),
        pure: Default::default(),
        room,
        hoisted: Vec::new(),
    };
    let functions = program.reachable(&[entry]);
    let mut calls = FastHashMap::<FunctionId, u32>::default();
    for &id in &functions {
        each_expr(&program[id].body, &mut |expr| {
            if let Op::Call(callee) = expr.op {
                *calls.entry(callee).or_default() += 1;
            }
        });
        hoister
            .pure
            .extend(hoister.pure_work(program, id).map(|work| (id, work)));
    }
    // The vertex stage will call some of the pure functions, so those must keep their own work.
    let mut in_vertex = FastHashSet::<FunctionId>::default();
    for id in functions.into_iter().rev() {
        let first = hoister.hoisted.len();
        let is_shared = in_vertex.contains(&id);
        let mut note_calls = |expr: &Expr| {
            in_vertex.extend(if let Op::Call(callee) = expr.op {
                Some(callee)
            } else {
                None
            })
        };
        if is_shared {
            each_expr(&program[id].body, &mut note_calls);
            continue;
        }
        program.edit_body(id, |program, body| {
            hoister.learn(program, body, &calls);
            each_root_mut(body, &mut |root| hoister.search(program, root));
        });
        hoister.hoisted[first..]
            .iter()
            .for_each(|hoisted| hoisted.value.each(&mut note_calls));
    }
    hoister.hoisted
}

fn components(expr: &Expr) -> u32 {
    u32::from(expr.ty.shape().0 * expr.ty.rows())
}

impl Hoister<'_> {
    /// The work of one node, if it has no effect and needs no neighbouring pixel.
    fn own_work(&self, expr: &Expr) -> Option<u32> {
        let each = match expr.op {
            Op::Constant(_)
            | Op::Variable(_)
            | Op::Construct
            | Op::Swizzle(_)
            | Op::Member(_)
            | Op::Unary(_)
            | Op::Index => 0,
            Op::Call(callee) => return self.pure.get(&callee).copied(),
            Op::Binary(BinaryOp::Divide) => 4,
            Op::Binary(op) if op.is_matrix_product(expr.operands[0].ty, expr.operands[1].ty) => 3,
            Op::Binary(_)
            | Op::Conditional
            | Op::Same
            | Op::Native(Native::Each(Abs | Min | Max | Step | Clamp | Radians, _)) => 1,
            Op::Native(Native::Each(Mix | Floor | Ceil | Fract | Sign, _)) => 2,
            Op::Native(Native::Derivative(_))
            | Op::Texture(_)
            | Op::Assign(_)
            | Op::Step { .. }
            | Op::Sequence => {
                return None;
            }
            Op::Native(_) => 5,
        };
        Some(each * components(expr))
    }

    fn pure_work(&self, program: &Program, id: FunctionId) -> Option<u32> {
        let function = &program[id];
        let mut is_pure = function
            .parameters
            .iter()
            .all(|&parameter| program.direction(parameter) == Direction::In);
        // A loop's guard counts for one stage, so a loop must stay in the stage that it is in.
        each_statement(&function.body, &mut |statement| {
            is_pure &= !matches!(statement, Statement::Discard | Statement::Loop(_))
        });
        let mut total = is_pure.then_some(0_u32);
        each_expr(&function.body, &mut |expr| {
            let is_own = |id: VariableId| {
                matches!(program[id].storage, Storage::Local | Storage::Parameter(_))
            };
            let work = match expr.op {
                Op::Variable(id) => {
                    (is_own(id) || self.inputs.get(&id) == Some(&false)).then_some(0)
                }
                Op::Assign(op) => Some(u32::from(op.is_some()) * components(expr)),
                Op::Step { .. } | Op::Sequence => Some(1),
                _ => self.own_work(expr),
            };
            total = total
                .zip(work)
                .map(|(total, work)| total.saturating_add(work));
        });
        total
    }

    /// Notes the variables of a body, and the parameters of functions that only it calls, once.
    fn learn(
        &mut self,
        program: &Program,
        body: &[Statement],
        calls: &FastHashMap<FunctionId, u32>,
    ) {
        let mut note = |id: VariableId, value: &Expr| {
            let is_fixed = !program[id].written && program.direction(id) == Direction::In;
            match self.cost(value, 0).filter(|_| is_fixed) {
                Some(cost) => self.known.insert(id, (self.written_out(value), cost)),
                None => self.known.remove(&id),
            };
        };
        each_statement(body, &mut |statement| {
            if let Statement::Declare(id, Some(value)) = statement {
                note(*id, value);
            }
        });
        // Copies of a function for different samplers share their variables, so only the one that
        // the dialect calls is sure to have no twin.
        each_expr(body, &mut |expr| match expr.op {
            Op::Call(callee)
                if calls[&callee] == 1
                    && matches!(&*program[callee].name, "mainImage" | "transition") =>
            {
                program[callee]
                    .parameters
                    .iter()
                    .zip(&expr.operands)
                    .for_each(|(&parameter, argument)| note(parameter, argument));
            }
            _ => {}
        });
    }

    /// The cost of an expression, if it could be hoisted.
    fn cost(&self, expr: &Expr, depth: u32) -> Option<Cost> {
        if let Some(id) = expr.variable() {
            // An input takes an instruction to fetch. A variable is computed once, whoever reads it.
            let input = self.inputs.get(&id).map(|&is_linear| Cost {
                work: if is_linear {
                    0
                } else {
                    components(expr).min(1)
                },
                nodes: 1,
                is_linear,
            });
            return input.or_else(|| {
                self.known
                    .get(&id)
                    .map(|(_, cost)| Cost { work: 0, ..*cost })
            });
        }
        let mut total = Cost {
            work: self.own_work(expr).filter(|_| depth < MAX_DEPTH)?,
            nodes: 1,
            is_linear: false,
        };
        for (index, operand) in expr.operands.iter().enumerate() {
            let cost = self.cost(operand, depth + 1)?;
            let stays_linear = match expr.op {
                Op::Construct
                | Op::Swizzle(_)
                | Op::Unary(_)
                | Op::Binary(BinaryOp::Add | BinaryOp::Subtract) => true,
                Op::Binary(BinaryOp::Multiply) => !total.is_linear,
                Op::Binary(BinaryOp::Divide) => index == 0,
                _ => false,
            };
            if cost.is_linear && !(stays_linear && expr.ty.scalar() == Some(Scalar::Float)) {
                return None;
            }
            total = Cost {
                work: total.work.saturating_add(cost.work),
                nodes: total.nodes + cost.nodes,
                is_linear: total.is_linear || cost.is_linear,
            };
        }
        (total.nodes <= MAX_NODES).then_some(total)
    }

    fn written_out(&self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        copy.each_mut(&mut |part| {
            if let Some((value, _)) = part.variable().and_then(|id| self.known.get(&id)) {
                *part = value.clone();
            }
        });
        copy
    }

    fn search(&mut self, program: &mut Program, expr: &mut Expr) {
        if self.room.flat + self.room.interpolated > 0 && !self.try_replace(program, expr) {
            expr.operands
                .iter_mut()
                .for_each(|operand| self.search(program, operand));
        }
    }

    fn try_replace(&mut self, program: &mut Program, expr: &mut Expr) -> bool {
        let is_float = expr.ty.scalar() == Some(Scalar::Float) && !expr.operands.is_empty();
        let Some(Cost {
            work, is_linear, ..
        }) = is_float.then(|| self.cost(expr, 0)).flatten()
        else {
            return false;
        };
        // Reading a flat float takes one instruction, and an interpolated one two.
        let size = components(expr);
        let (room, price) = if is_linear {
            (&mut self.room.interpolated, 2)
        } else {
            (&mut self.room.flat, 1)
        };
        if size > *room || work < 2 * price * size {
            return false;
        }
        *room -= size;
        let variable = program.add_variable("hoisted", expr.ty, Storage::Private, expr.span);
        self.hoisted.push(Hoisted {
            variable,
            value: self.written_out(expr),
            is_linear,
        });
        *expr = program.read(variable, expr.span);
        true
    }
}
