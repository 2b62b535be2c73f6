//! Runs a shader on [`Fact`]s in place of numbers, down every branch at once.

use super::facts::Fact;
use crate::compiler::front::glsl::builtins::Native;
use crate::compiler::front::glsl::tree::{
    BinaryOp, Direction, Expr, FunctionId, Op, Program, Statement, Storage, TextureOp, Type,
    VariableId, each_expr, each_statement,
};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::unit::Unit;

/// Past this much work the analysis gives up, and the caller assumes the worst.
const BUDGET: usize = 30_000;
/// Larger values are not tracked.
const MAX_COMPONENTS: usize = 16;

/// One fact for each component; any that is missing is unknown.
type Facts = Vec<Fact>;
/// What is known of the variables, or `None` where the code cannot be reached.
type State = Option<naga::FastHashMap<VariableId, Facts>>;

pub struct Summary {
    pub reads_in_place: bool,
    pub fetches: bool,
    pub is_transparent: bool,
}

struct Interpreter<'a> {
    program: &'a Program,
    unit: &'a Unit,
    /// Whether to assume that the texel at the pixel's own spot has no alpha.
    is_transparent: bool,
    reads_in_place: bool,
    fetches: bool,
    state: State,
    /// All the `return`s of the current function so far, joined.
    returned: (State, Option<Facts>),
    work: usize,
}

pub fn run(program: &Program, unit: &Unit, is_transparent: bool) -> Option<Summary> {
    let known = unit.inputs().filter(|&(id, _)| {
        program[id]
            .ty
            .scalar()
            .is_none_or(|scalar| scalar == crate::Scalar::Float)
    });
    let state = known.filter_map(|(id, input)| match input {
        BuiltInput::FragCoord => Some((id, vec![Fact::Position(0), Fact::Position(1)])),
        BuiltInput::Uv => Some((id, vec![Fact::Uv(0), Fact::Uv(1)])),
        BuiltInput::Resolution | BuiltInput::ChannelResolution => {
            Some((id, vec![Fact::Size(0), Fact::Size(1)]))
        }
        _ => None,
    });
    let mut interpreter = Interpreter {
        program,
        unit,
        is_transparent,
        reads_in_place: true,
        fetches: false,
        state: Some(state.collect()),
        returned: (None, None),
        work: 0,
    };
    let color = interpreter.enter(unit.entry)?;
    Some(Summary {
        reads_in_place: interpreter.reads_in_place,
        fetches: interpreter.fetches,
        is_transparent: interpreter.state.is_none() || at(&color, 3) == Fact::Number(0.0),
    })
}

fn at(facts: &[Fact], index: usize) -> Fact {
    facts.get(index).copied().unwrap_or(Fact::Unknown)
}

fn join(left: &[Fact], right: &[Fact]) -> Facts {
    left.iter()
        .zip(right)
        .map(|(left, right)| left.join(*right))
        .collect()
}

fn join_states(left: State, right: State) -> State {
    match (left, right) {
        (Some(left), Some(right)) => Some(
            left.into_iter()
                .filter_map(|(id, facts)| Some((id, join(&facts, right.get(&id)?))))
                .collect(),
        ),
        (left, right) => left.or(right),
    }
}

impl Interpreter<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work < BUDGET).then_some(())
    }

    fn snapshot(&mut self) -> Option<State> {
        self.spend(self.state.as_ref().map_or(0, |known| known.len() / 4))?;
        Some(self.state.clone())
    }

    fn size(&self, ty: Type) -> usize {
        Some(self.program.types.components(ty))
            .filter(|&size| size <= MAX_COMPONENTS)
            .unwrap_or(0)
    }

    fn set(&mut self, id: VariableId, facts: Option<Facts>) {
        let facts =
            facts.unwrap_or_else(|| vec![Fact::Number(0.0); self.size(self.program[id].ty)]);
        self.state
            .iter_mut()
            .for_each(|known| drop(known.insert(id, facts.clone())));
    }

    fn get(&self, id: VariableId) -> Facts {
        self.state
            .as_ref()
            .and_then(|known| known.get(&id))
            .cloned()
            .unwrap_or_default()
    }

    /// Runs a function whose parameters are set.
    fn enter(&mut self, id: FunctionId) -> Option<Facts> {
        let outer = std::mem::take(&mut self.returned);
        self.block(&self.program[id].body)?;
        self.leave(Facts::new());
        let (state, value) = std::mem::replace(&mut self.returned, outer);
        self.state = state;
        Some(value.unwrap_or_default())
    }

    fn leave(&mut self, value: Facts) {
        if self.state.is_some() {
            let (state, earlier) = std::mem::take(&mut self.returned);
            self.returned = (
                join_states(state, self.state.take()),
                Some(earlier.map_or_else(|| value.clone(), |earlier| join(&earlier, &value))),
            );
        }
    }

    fn block(&mut self, block: &[Statement]) -> Option<()> {
        for statement in block {
            self.spend(1)?;
            match statement {
                _ if self.state.is_none() => break,
                Statement::Expr(expr) => drop(self.expr(expr)?),
                Statement::Declare(id, value) => {
                    let facts = if let Some(value) = value {
                        Some(self.expr(value)?)
                    } else {
                        None
                    };
                    self.set(*id, facts);
                }
                Statement::If(arms, otherwise) => {
                    let mut after = None;
                    for (condition, arm) in arms {
                        after =
                            join_states(after, self.branch(condition, |this| this.block(arm))?.0);
                    }
                    self.block(otherwise)?;
                    self.state = join_states(after, self.state.take());
                }
                Statement::Loop(repeat) => {
                    self.block(&repeat.init)?;
                    self.forget_writes(statement)?;
                    for head in repeat.condition.iter().chain(&repeat.step) {
                        self.aside(|this| this.expr(head))?;
                    }
                    self.aside(|this| this.block(&repeat.body))?;
                }
                Statement::Switch(selector, cases) => {
                    self.expr(selector)?;
                    self.forget_writes(statement)?;
                    cases
                        .iter()
                        .try_for_each(|case| self.aside(|this| this.block(&case.body)))?;
                }
                Statement::Break | Statement::Continue | Statement::Discard => self.state = None,
                Statement::Return(value) => {
                    let facts = if let Some(value) = value {
                        self.expr(value)?
                    } else {
                        Facts::new()
                    };
                    self.leave(facts);
                }
            }
        }
        Some(())
    }

    /// Runs `taken` where a condition holds, and gives the state after it. The current state
    /// becomes the one where the condition fails.
    fn branch<T>(
        &mut self,
        condition: &Expr,
        taken: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(State, T)> {
        let truth = at(&self.expr(condition)?, 0);
        let otherwise = self.snapshot()?.filter(|_| truth != Fact::Number(1.0));
        self.state.take_if(|_| truth == Fact::Number(0.0));
        let result = taken(self)?;
        Some((std::mem::replace(&mut self.state, otherwise), result))
    }

    /// Runs code for its reads and returns, and keeps the current state.
    fn aside<T>(&mut self, run: impl FnOnce(&mut Self) -> Option<T>) -> Option<()> {
        let before = self.snapshot()?;
        run(self)?;
        self.state = before;
        Some(())
    }

    /// Forgets every variable that a loop or a switch may change.
    fn forget_writes(&mut self, statement: &Statement) -> Option<()> {
        let program = self.program;
        let block = std::slice::from_ref(statement);
        let mut work = 0;
        if let Some(known) = &mut self.state {
            known.retain(|&id, _| program[id].storage != Storage::Private || !program[id].written);
            each_expr(block, &mut |expr| {
                work += 1;
                expr.each_write(program, |id| drop(known.remove(&id)));
            });
            each_statement(block, &mut |inner| {
                if let Statement::Declare(id, _) = inner {
                    known.remove(id);
                }
            });
        }
        self.spend(work)
    }

    /// The components of its operand that an access picks, if they are fixed.
    fn picked(&self, expr: &Expr) -> Option<Vec<usize>> {
        let size = self.size(expr.ty);
        let first = match expr.op {
            Op::Swizzle(pattern) => {
                return Some(
                    pattern[..size]
                        .iter()
                        .map(|&component| component.into())
                        .collect(),
                );
            }
            Op::Member(index) => {
                self.program.types.members(expr.operands[0].ty)[index as usize].first
            }
            _ => {
                let (_, length) = self.program.types.indexed(expr.operands[0].ty)?;
                (expr.operands[1].number()? as usize).min(length as usize - 1) * size
            }
        };
        Some((first..first + size).collect())
    }

    /// Stores to a target whose indices have already run.
    fn store(&mut self, target: &Expr, facts: Facts) {
        if let Some(id) = target.variable() {
            return self.set(id, Some(facts));
        }
        let base = &target.operands[0];
        let mut whole = Facts::new();
        if let Some(picked) = self.picked(target).filter(|_| self.size(base.ty) > 0) {
            let old = self.peek(base);
            whole = (0..self.size(base.ty))
                .map(|index| at(&old, index))
                .collect();
            picked
                .into_iter()
                .enumerate()
                .for_each(|(from, to)| whole[to] = at(&facts, from));
        }
        self.store(base, whole);
    }

    /// Reads a target without running its indices.
    fn peek(&self, target: &Expr) -> Facts {
        target.variable().map_or_else(
            || self.pick(target, &self.peek(&target.operands[0])),
            |id| self.get(id),
        )
    }

    fn pick(&self, access: &Expr, base: &[Fact]) -> Facts {
        self.picked(access)
            .unwrap_or_default()
            .into_iter()
            .map(|index| at(base, index))
            .collect()
    }

    fn binary(
        &self,
        op: BinaryOp,
        (left_type, left): (Type, &[Fact]),
        (right_type, right): (Type, &[Fact]),
        ty: Type,
    ) -> Facts {
        let (Type::Vector(scalar, _), Type::Vector(..)) = (left_type, right_type) else {
            return Facts::new();
        };
        let part = |facts: &[Fact], ty: Type, index: usize| {
            at(facts, if ty.is_scalar() { 0 } else { index })
        };
        (0..self.size(ty))
            .map(|index| {
                Fact::binary(
                    op,
                    scalar,
                    part(left, left_type, index),
                    part(right, right_type, index),
                )
            })
            .collect()
    }

    fn expr(&mut self, expr: &Expr) -> Option<Facts> {
        self.spend(1)?;
        let operands = &expr.operands;
        match expr.op {
            Op::Conditional => {
                let (after, accept) = self.branch(&operands[0], |this| this.expr(&operands[1]))?;
                let reject = self.expr(&operands[2])?;
                let value = match (&after, &self.state) {
                    (Some(_), Some(_)) => join(&accept, &reject),
                    (Some(_), None) => accept,
                    (None, _) => reject,
                };
                self.state = join_states(after, self.state.take());
                return Some(value);
            }
            Op::Binary(BinaryOp::And | BinaryOp::Or) => {
                self.expr(&operands[0])?;
                let skipped = self.snapshot()?;
                self.expr(&operands[1])?;
                self.state = join_states(skipped, self.state.take());
                return Some(Facts::new());
            }
            _ => {}
        }
        let mut values: Vec<Facts> = operands
            .iter()
            .map(|operand| self.expr(operand))
            .collect::<Option<_>>()?;
        let size = self.size(expr.ty);
        Some(match &expr.op {
            Op::Constant(words) => expr.ty.scalar().map_or(Facts::new(), |scalar| {
                words
                    .iter()
                    .map(|&word| Fact::Number(scalar.decode(word)))
                    .collect()
            }),
            Op::Variable(id) => self.get(*id),
            Op::Binary(op) => self.binary(
                *op,
                (operands[0].ty, &values[0]),
                (operands[1].ty, &values[1]),
                expr.ty,
            ),
            Op::Assign(op) => {
                let right = values.swap_remove(1);
                let value = op.map_or_else(
                    || right.clone(),
                    |op| {
                        self.binary(
                            op,
                            (expr.ty, &self.peek(&operands[0])),
                            (operands[1].ty, &right),
                            expr.ty,
                        )
                    },
                );
                self.store(&operands[0], value.clone());
                value
            }
            Op::Step { .. } => {
                self.store(&operands[0], Facts::new());
                Facts::new()
            }
            Op::Sequence => values.swap_remove(1),
            Op::Swizzle(_) | Op::Member(_) | Op::Index => self.pick(expr, &values[0]),
            Op::Construct => self.construct(expr, &values),
            Op::Native(Native::Each(function, value)) => {
                let arguments = |index: usize| {
                    values
                        .iter()
                        .map(|facts| at(facts, index))
                        .collect::<Facts>()
                };
                (0..size)
                    .map(|index| Fact::math(*function, *value, &arguments(index)))
                    .collect()
            }
            Op::Texture(op)
                if operands[0]
                    .variable()
                    .is_some_and(|id| self.unit.reads_channel0(id)) =>
            {
                self.read(*op, &values)
            }
            Op::Call(callee) => self.call(*callee, operands, values)?,
            _ => Facts::new(),
        })
    }

    fn construct(&self, expr: &Expr, values: &[Facts]) -> Facts {
        let Type::Vector(to, size) = expr.ty else {
            return Facts::new();
        };
        let flat = expr
            .operands
            .iter()
            .zip(values)
            .flat_map(|(operand, facts)| {
                (0..self.size(operand.ty)).map(move |index| {
                    at(facts, index).convert(operand.ty.scalar().unwrap_or(to), to)
                })
            });
        flat.cycle().take(size.into()).collect()
    }

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &[Expr],
        values: Vec<Facts>,
    ) -> Option<Facts> {
        let parameters = &self.program[callee].parameters;
        for (&parameter, facts) in parameters.iter().zip(values) {
            self.set(
                parameter,
                (self.program.direction(parameter) != Direction::Out).then_some(facts),
            );
        }
        let result = self.enter(callee)?;
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            if self.program.direction(parameter) != Direction::In {
                self.store(argument, self.get(parameter));
            }
        }
        Some(result)
    }

    fn read(&mut self, op: TextureOp, values: &[Facts]) -> Facts {
        let spot = [0, 1].map(|axis| at(&values[1], axis));
        let is_base_level = values
            .last()
            .is_some_and(|level| at(level, 0) == Fact::Number(0.0));
        let in_place = match op {
            TextureOp::Size => {
                return if is_base_level {
                    vec![Fact::Size(0), Fact::Size(1)]
                } else {
                    Facts::new()
                };
            }
            TextureOp::Fetch => is_base_level && spot == [Fact::Texel(0), Fact::Texel(1)],
            TextureOp::Sample | TextureOp::Lod => {
                (op == TextureOp::Sample || is_base_level) && spot == [Fact::Uv(0), Fact::Uv(1)]
            }
            TextureOp::Bias | TextureOp::Grad => false,
        };
        self.reads_in_place &= in_place || self.state.is_none();
        self.fetches |= op == TextureOp::Fetch;
        let alpha = if in_place && self.is_transparent {
            Fact::Number(0.0)
        } else {
            Fact::Unknown
        };
        vec![Fact::Unknown, Fact::Unknown, Fact::Unknown, alpha]
    }
}
