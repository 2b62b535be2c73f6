//! Proves that loops end, and counts their iterations.
//!
//! A loop ends if each iteration leaves it unless `counter < limit` (or the like), the counter is
//! a local that changes in just one place, that place runs in every iteration, and it moves the
//! counter towards the limit by a constant that can neither overflow past it nor round away.

use super::constant::literal_number;
use super::visit::{Value, each_block, each_statement, each_use, root};
use crate::Scalar;
use naga::{BinaryOperator, Expression, Function, Statement, UnaryOperator};

/// A float counter always advances while it is within this many steps of zero.
const EXACT_STEPS: f64 = (1 << 22) as f64;
/// Smaller steps may be flushed to zero.
const MIN_FLOAT_STEP: f64 = 1e-30;
/// How many of a loop's exits are tried, and how many statements before it are searched for the
/// counter's first value. These keep the time linear.
const MAX_EXITS: usize = 8;
const MAX_LOOK_BACK: usize = 64;

/// What is known of the number of a loop's iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    AtMost(u64),
    Finite,
    /// It may never end.
    Unproved,
}

/// The bounds of a function's loops, by the address of their statements.
pub struct Bounds(naga::FastHashMap<*const Statement, Bound>);

impl Bounds {
    pub fn of(function: &Function) -> Self {
        let mut bounds = Self(naga::FastHashMap::default());
        bounds.add(function, &function.body);
        bounds
    }

    fn add(&mut self, function: &Function, block: &[Statement]) {
        for (index, statement) in block.iter().enumerate() {
            if let Some(repeat) = Loop::new(function, &block[..index], statement) {
                self.0.insert(statement, repeat.bound());
            }
            each_block(statement, |inner| self.add(function, inner));
        }
    }

    pub fn get(&self, statement: &Statement) -> Bound {
        self.0
            .get(&std::ptr::from_ref(statement))
            .copied()
            .unwrap_or(Bound::Unproved)
    }

    pub fn all_end(&self) -> bool {
        self.0.values().all(|&bound| bound != Bound::Unproved)
    }
}

/// Whether a statement may start the next iteration of the loop that it is in.
pub fn continues(statement: &Statement) -> bool {
    let mut found = matches!(statement, Statement::Continue);
    if !matches!(statement, Statement::Loop { .. }) {
        each_block(statement, |block| {
            found = found || block.iter().any(continues)
        });
    }
    found
}

struct Loop<'a> {
    function: &'a Function,
    before: &'a [Statement],
    statement: &'a Statement,
    /// The statements that every whole iteration runs.
    always: Vec<&'a Statement>,
    break_if: Option<Value>,
}

impl<'a> Loop<'a> {
    fn new(
        function: &'a Function,
        before: &'a [Statement],
        statement: &'a Statement,
    ) -> Option<Self> {
        let Statement::Loop {
            body,
            continuing,
            break_if,
        } = statement
        else {
            return None;
        };
        let always = body.iter().take_while(|statement| !continues(statement));
        let always = always.chain(continuing.iter()).collect();
        Some(Self {
            function,
            before,
            statement,
            always,
            break_if: *break_if,
        })
    }

    fn bound(&self) -> Bound {
        let mut exits = Vec::new();
        for statement in &self.always {
            match statement {
                Statement::Break | Statement::Return { .. } => return Bound::AtMost(1),
                Statement::If {
                    condition,
                    accept,
                    reject,
                } => {
                    for (block, goes_on_if) in [(accept, false), (reject, true)] {
                        if let [Statement::Break] = block[..] {
                            exits.push((*condition, goes_on_if));
                        }
                    }
                }
                _ => {}
            }
        }
        exits.extend(self.break_if.map(|condition| (condition, false)));
        let exits = exits.into_iter().take(MAX_EXITS);
        let bounds =
            exits.filter_map(|(condition, goes_on_if)| self.bound_by(condition, goes_on_if));
        bounds.min().unwrap_or(Bound::Unproved)
    }

    /// The bound that follows from going on only while `condition` has the value `goes_on_if`.
    fn bound_by(&self, condition: Value, goes_on_if: bool) -> Option<Bound> {
        match self.function.expressions[condition] {
            Expression::Literal(naga::Literal::Bool(truth)) if truth != goes_on_if => {
                Some(Bound::AtMost(1))
            }
            Expression::Unary {
                op: UnaryOperator::LogicalNot,
                expr,
            } if !matches!(self.function.expressions[expr], Expression::Unary { .. }) => {
                self.bound_by(expr, !goes_on_if)
            }
            Expression::Binary { op, left, right } => {
                let (is_less, is_strict) = match op {
                    BinaryOperator::Less => (true, true),
                    BinaryOperator::LessEqual => (true, false),
                    BinaryOperator::Greater => (false, true),
                    BinaryOperator::GreaterEqual => (false, false),
                    _ => return None,
                };
                let left_must_rise = is_less == goes_on_if;
                let is_strict = is_strict == goes_on_if;
                self.bound_by_counter(left, right, left_must_rise, is_strict)
                    .or_else(|| self.bound_by_counter(right, left, !left_must_rise, is_strict))
            }
            _ => None,
        }
    }

    fn number(&self, value: Value) -> Option<(Scalar, f64)> {
        match self.function.expressions[value] {
            Expression::Literal(literal) => literal_number(literal),
            _ => None,
        }
    }

    /// The local variable that a value is read from, afresh in each iteration.
    fn read_of(&self, value: Value) -> Option<&'a Expression> {
        let Expression::Load { pointer } = self.function.expressions[value] else {
            return None;
        };
        let is_fresh = self.always.iter().any(|statement| {
            let index = value.index() as u32;
            matches!(statement, Statement::Emit(range) if range.index_range().contains(&index))
        });
        let variable = &self.function.expressions[pointer];
        (is_fresh && matches!(variable, Expression::LocalVariable(_))).then_some(variable)
    }

    /// The variable, the type and the step of a value that is a variable plus a constant.
    fn step_of(&self, value: Value) -> Option<(&'a Expression, Scalar, f64)> {
        let Expression::Binary { op, left, right } = self.function.expressions[value] else {
            return None;
        };
        let (scalar, amount) = self.number(right)?;
        let step = match op {
            BinaryOperator::Add => amount,
            BinaryOperator::Subtract => -amount,
            _ => return None,
        };
        Some((self.read_of(left)?, scalar, step))
    }

    /// How many places in a statement may change a variable.
    fn writes(&self, statement: &Statement, variable: &Expression) -> usize {
        let mut count = 0;
        each_statement(std::slice::from_ref(statement), &mut |inner| {
            if matches!(inner, Statement::Store { .. } | Statement::Call { .. }) {
                each_use(inner, |value| {
                    count += usize::from(root(self.function, value) == variable)
                });
            }
        });
        count
    }

    /// The value that a statement stores to a variable.
    fn stored(&self, statement: &Statement, variable: &Expression) -> Option<Value> {
        match *statement {
            Statement::Store { pointer, value }
                if self.function.expressions[pointer] == *variable =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    fn bound_by_counter(
        &self,
        tested: Value,
        limit: Value,
        must_rise: bool,
        is_strict: bool,
    ) -> Option<Bound> {
        let counter = self
            .read_of(tested)
            .or_else(|| Some(self.step_of(tested)?.0))?;
        let next = self
            .always
            .iter()
            .find_map(|statement| self.stored(statement, counter))?;
        let (stepped, scalar, step) = self.step_of(next)?;
        let is_counter = stepped == counter && (tested == next || self.read_of(tested).is_some());
        let moves_to_limit = if must_rise { step > 0.0 } else { step < 0.0 };
        if !is_counter || !moves_to_limit || self.writes(self.statement, counter) != 1 {
            return None;
        }

        let limit = self.number(limit).map(|(_, limit)| limit);
        let start = self.start(counter);
        let ends = match (scalar, limit, start) {
            (Scalar::Float, Some(limit), Some(start)) => {
                step.abs() > MIN_FLOAT_STEP
                    && start.abs().max(limit.abs()) < step.abs() * EXACT_STEPS
            }
            (Scalar::Float, ..) => false,
            // By steps of one, the counter meets any limit before it could wrap.
            _ if is_strict && step.abs() == 1.0 => true,
            // The test may see a value from before the step, so leave room for two.
            (_, Some(limit), _) => {
                let furthest = limit + 2.0 * step;
                scalar.decode(scalar.encode(furthest)) == furthest
            }
            _ => false,
        };
        ends.then(|| match (start, limit) {
            (Some(start), Some(limit)) => {
                let steps = (limit - start) / step;
                let count = if is_strict {
                    steps.ceil()
                } else {
                    steps.floor() + 1.0
                };
                Bound::AtMost(count.max(1.0) as u64)
            }
            _ => Bound::Finite,
        })
    }

    /// The counter's value on entry, if a statement just before the loop gives it a constant.
    fn start(&self, counter: &Expression) -> Option<f64> {
        let mut recent = self.before.iter().rev().take(MAX_LOOK_BACK);
        let last_write = recent.find(|statement| self.writes(statement, counter) > 0)?;
        Some(self.number(self.stored(last_write, counter)?)?.1)
    }
}
