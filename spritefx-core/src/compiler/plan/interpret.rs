//! Runs a unit on [`Fact`]s in place of numbers, down every branch at once.

use super::facts::{DOWN, Fact};
use crate::compiler::front::{BoundTo, BuiltInput, Unit};
use crate::compiler::ir::visit::{each_operand, each_statement, each_use, root};
use crate::compiler::ir::{self, FunctionId, GlobalId, Shape, Value};
use naga::proc::TypeResolution;
use naga::{Expression, FastHashMap, Function, ImageQuery, SampleLevel, Statement, TypeInner};
use std::rc::Rc;

/// Past this much work the analysis gives up, and the caller assumes the worst.
const BUDGET: usize = 60_000;

/// One fact for each component of a vector. A scalar has its fact in all four.
type Facts = [Fact; 4];

const UNKNOWN: Facts = [Fact::Unknown; 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(FunctionId, naga::Handle<naga::LocalVariable>),
    Global(GlobalId),
}

/// What an expression gives. Only scalars and vectors are followed.
#[derive(Clone, Copy)]
enum Slot {
    Value(Facts),
    Whole(Variable),
    Component(Variable, usize),
    /// Some other part of a variable.
    Inside(Variable),
}

/// What is known of the variables, or `None` where the code cannot be reached.
type State = Option<FastHashMap<Variable, Facts>>;

pub struct Summary {
    /// Whether every read of the picture is at the pixel's own spot.
    pub reads_in_place: bool,
    /// The same for its fields.
    pub reads_fields_in_place: bool,
    /// Whether the result is always transparent.
    pub is_clear: bool,
    /// Whether the result always has the picture's alpha.
    pub keeps_alpha: bool,
}

struct Interpreter<'a> {
    unit: &'a Unit,
    /// Whether to assume that the picture is transparent at the pixel's own spot.
    assumes_clear: bool,
    reads_in_place: bool,
    reads_fields_in_place: bool,
    may_discard: bool,
    state: State,
    types: FastHashMap<FunctionId, Rc<[TypeResolution]>>,
    work: usize,
}

/// One call of a function.
struct Frame<'a> {
    id: FunctionId,
    function: &'a Function,
    types: Rc<[TypeResolution]>,
    arguments: Vec<Slot>,
    slots: Vec<Option<Slot>>,
    /// The states and the values at all the returns so far, joined.
    returned: State,
    result: Option<Facts>,
}

pub fn run(unit: &Unit, assumes_clear: bool) -> Option<Summary> {
    let mut interpreter = Interpreter {
        unit,
        assumes_clear,
        reads_in_place: true,
        reads_fields_in_place: true,
        may_discard: false,
        state: Some(FastHashMap::default()),
        types: FastHashMap::default(),
        work: 0,
    };
    let color = interpreter.call(unit.entry, Vec::new())?;
    Some(Summary {
        reads_in_place: interpreter.reads_in_place,
        reads_fields_in_place: interpreter.reads_fields_in_place,
        is_clear: interpreter.state.is_none() || color[3].is_clear(),
        keeps_alpha: color[3] == Fact::OwnAlpha && !interpreter.may_discard,
    })
}

fn each(fact: impl FnMut(usize) -> Fact) -> Facts {
    std::array::from_fn(fact)
}

fn pair(fact: fn(u8) -> Fact) -> Facts {
    [fact(0), fact(1), Fact::Unknown, Fact::Unknown]
}

/// The pixel's own spot in a texture, whose rows count from the bottom if it is `upright`.
fn own_spot(fact: fn(u8) -> Fact, upright: bool) -> [Fact; 2] {
    [fact(0), fact(if upright { 1 } else { DOWN })]
}

fn join(left: Facts, right: Facts) -> Facts {
    each(|index| left[index].join(right[index]))
}

fn join_states(left: State, right: State) -> State {
    match (left, right) {
        (Some(left), Some(right)) => {
            let both = |(variable, facts)| Some((variable, join(facts, *right.get(&variable)?)));
            Some(left.into_iter().filter_map(both).collect())
        }
        (left, right) => left.or(right),
    }
}

impl Slot {
    fn variable(self) -> Option<Variable> {
        match self {
            Self::Whole(variable) | Self::Component(variable, _) | Self::Inside(variable) => {
                Some(variable)
            }
            Self::Value(_) => None,
        }
    }
}

impl<'a> Interpreter<'a> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work < BUDGET).then_some(())
    }

    fn snapshot(&mut self) -> Option<State> {
        self.spend(self.state.as_ref().map_or(0, |known| known.len() / 4))?;
        Some(self.state.clone())
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Slot>) -> Option<Facts> {
        let module = &self.unit.module;
        let function = &module.functions[id];
        self.spend(function.expressions.len())?;
        let types = self
            .types
            .entry(id)
            .or_insert_with(|| ir::expression_types(module, function).into());
        let mut frame = Frame {
            id,
            function,
            types: types.clone(),
            arguments,
            slots: vec![None; function.expressions.len()],
            returned: None,
            result: None,
        };
        self.block(&mut frame, &function.body)?;
        self.state = join_states(frame.returned, self.state.take());
        if let Some(known) = &mut self.state {
            for (local, _) in function.local_variables.iter() {
                known.remove(&Variable::Local(id, local));
            }
        }
        Some(frame.result.unwrap_or(UNKNOWN))
    }

    fn block(&mut self, frame: &mut Frame<'a>, block: &[Statement]) -> Option<()> {
        for statement in block {
            if self.state.is_some() {
                self.statement(frame, statement)?;
            }
        }
        Some(())
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &Statement) -> Option<()> {
        self.spend(1)?;
        match *statement {
            Statement::Emit(ref range) => {
                for value in range.clone() {
                    frame.slots[value.index()] = Some(self.expression(frame, value));
                }
            }
            Statement::If {
                condition,
                ref accept,
                ref reject,
            } => {
                let truth = self.facts(frame, condition)[0];
                let otherwise = self.snapshot()?.filter(|_| truth != Fact::Number(1.0));
                self.state.take_if(|_| truth == Fact::Number(0.0));
                self.block(frame, accept)?;
                let after = std::mem::replace(&mut self.state, otherwise);
                self.block(frame, reject)?;
                self.state = join_states(after, self.state.take());
            }
            // What is left once all that these may change is forgotten holds anywhere in them.
            Statement::Loop { .. } | Statement::Switch { .. } | Statement::Block(_) => {
                self.forget_writes(frame, statement)?;
                let mut blocks = Vec::new();
                ir::visit::each_block(statement, |block| blocks.push(block));
                for block in blocks {
                    let before = self.snapshot()?;
                    self.block(frame, block)?;
                    self.state = before;
                }
            }
            Statement::Return { value } => {
                let facts = value.map_or(UNKNOWN, |value| self.facts(frame, value));
                frame.result = Some(frame.result.map_or(facts, |earlier| join(earlier, facts)));
                frame.returned = join_states(frame.returned.take(), self.state.take());
            }
            Statement::Store { pointer, value } => {
                let facts = self.facts(frame, value);
                self.store(self.slot(frame, pointer), facts);
            }
            Statement::Call {
                function,
                ref arguments,
                result,
            } => {
                let arguments = arguments.iter().map(|&argument| self.slot(frame, argument));
                let facts = self.call(function, arguments.collect())?;
                if let Some(result) = result {
                    frame.slots[result.index()] = Some(Slot::Value(facts));
                }
            }
            _ => {
                self.may_discard |= matches!(statement, Statement::Kill);
                self.state = None;
            }
        }
        Some(())
    }

    fn forget_writes(&mut self, frame: &Frame<'a>, statement: &Statement) -> Option<()> {
        let mut written = Vec::new();
        let mut calls = false;
        let mut work = 0;
        each_statement(std::slice::from_ref(statement), &mut |inner| {
            work += 1;
            calls |= matches!(inner, Statement::Call { .. });
            if matches!(inner, Statement::Store { .. } | Statement::Call { .. }) {
                each_use(inner, |value| {
                    written.extend(self.leaf(frame, root(frame.function, value)).variable())
                });
            }
        });
        if let Some(known) = &mut self.state {
            known.retain(|variable, _| !calls || matches!(variable, Variable::Local(..)));
            for variable in written {
                known.remove(&variable);
            }
        }
        self.spend(work)
    }

    fn store(&mut self, target: Slot, facts: Facts) {
        let Some(known) = &mut self.state else { return };
        match target {
            Slot::Whole(variable) => drop(known.insert(variable, facts)),
            Slot::Component(variable, index) => {
                known.entry(variable).or_insert(UNKNOWN)[index] = facts[0]
            }
            Slot::Inside(variable) => drop(known.remove(&variable)),
            Slot::Value(_) => {}
        }
    }

    fn slot(&self, frame: &Frame<'a>, value: Value) -> Slot {
        frame.slots[value.index()]
            .unwrap_or_else(|| self.leaf(frame, &frame.function.expressions[value]))
    }

    /// A value, or what a pointer points to now.
    fn facts(&self, frame: &Frame<'a>, value: Value) -> Facts {
        let stored = |variable| {
            self.state
                .as_ref()
                .and_then(|known| known.get(&variable))
                .copied()
                .unwrap_or(UNKNOWN)
        };
        match self.slot(frame, value) {
            Slot::Value(facts) => facts,
            Slot::Whole(variable) => stored(variable),
            Slot::Component(variable, index) => [stored(variable)[index]; 4],
            Slot::Inside(_) => UNKNOWN,
        }
    }

    /// An expression with no operands. A uniform stands for its value.
    fn leaf(&self, frame: &Frame<'a>, expression: &Expression) -> Slot {
        Slot::Value(match *expression {
            Expression::FunctionArgument(index) => return frame.arguments[index as usize],
            Expression::LocalVariable(local) => {
                return Slot::Whole(Variable::Local(frame.id, local));
            }
            Expression::Literal(literal) => {
                ir::literal_number(literal).map_or(UNKNOWN, |(_, number)| [Fact::Number(number); 4])
            }
            Expression::GlobalVariable(global) => {
                let ty = &self.unit.module.types[self.unit.module.global_variables[global].ty];
                let is_float =
                    Shape::of(&ty.inner).is_none_or(|shape| shape.scalar == crate::Scalar::Float);
                let measures_picture = self.unit.channels[0] == crate::Source::Texture(0);
                match self.unit.uniforms.get(&global) {
                    None => return Slot::Whole(Variable::Global(global)),
                    Some(BoundTo::Input(BuiltInput::FragCoord)) if is_float => pair(Fact::Position),
                    Some(BoundTo::Input(BuiltInput::Uv)) if is_float => pair(Fact::Uv),
                    Some(BoundTo::Input(BuiltInput::Resolution)) => pair(Fact::Size),
                    // Of an array, the facts are those of its first element.
                    Some(BoundTo::Input(BuiltInput::ChannelResolution)) if measures_picture => {
                        pair(Fact::Size)
                    }
                    Some(_) => UNKNOWN,
                }
            }
            _ => UNKNOWN,
        })
    }

    fn ty(&self, frame: &Frame<'a>, value: Value) -> TypeInner {
        let module = &self.unit.module;
        ir::pointee(module, frame.types[value.index()].inner_with(&module.types))
    }

    /// The type of a scalar or a vector.
    fn vector(&self, frame: &Frame<'a>, value: Value) -> Option<Shape> {
        Shape::of(frame.types[value.index()].inner_with(&self.unit.module.types))
            .filter(|shape| shape.columns == 1)
    }

    fn access(&self, frame: &Frame<'a>, base: Value, index: Option<usize>) -> Slot {
        match (self.slot(frame, base), self.ty(frame, base), index) {
            (Slot::Value(facts), TypeInner::Vector { .. }, Some(index)) => {
                Slot::Value([facts[index]; 4])
            }
            (Slot::Value(facts), TypeInner::Array { .. }, Some(0))
                if self.is_uniform(frame, base) =>
            {
                Slot::Value(facts)
            }
            (Slot::Whole(variable), TypeInner::Vector { .. }, Some(index)) => {
                Slot::Component(variable, index)
            }
            (slot, ..) => slot.variable().map_or(Slot::Value(UNKNOWN), Slot::Inside),
        }
    }

    fn is_uniform(&self, frame: &Frame<'a>, value: Value) -> bool {
        matches!(
            frame.function.expressions[value],
            Expression::GlobalVariable(_)
        )
    }

    fn expression(&mut self, frame: &Frame<'a>, value: Value) -> Slot {
        let expression = &frame.function.expressions[value];
        match *expression {
            Expression::AccessIndex { base, index } => {
                return self.access(frame, base, Some(index as usize));
            }
            Expression::Access { base, .. } => return self.access(frame, base, None),
            _ => {}
        }
        if let Some(texture) = self.unit.texture_of(frame.function, expression) {
            let upright = texture.upright;
            if texture.field().is_some() {
                self.reads_fields_in_place &= matches!(*expression,
                    Expression::ImageSample { coordinate, .. }
                        if self.facts(frame, coordinate)[..2] == own_spot(Fact::Uv, upright));
            }
            return Slot::Value(if texture.is_picture() {
                self.read(frame, expression, upright)
            } else {
                UNKNOWN
            });
        }
        let Some(shape) = self.vector(frame, value) else {
            return Slot::Value(UNKNOWN);
        };
        let facts = self.arithmetic(frame, expression, shape);
        Slot::Value(if shape.rows == 1 {
            [facts[0]; 4]
        } else {
            facts
        })
    }

    /// An expression that gives a scalar or a vector of this shape.
    fn arithmetic(&self, frame: &Frame<'a>, expression: &Expression, shape: Shape) -> Facts {
        let facts = |value: Value| self.facts(frame, value);
        match *expression {
            Expression::Load { pointer: only } | Expression::Splat { value: only, .. } => {
                facts(only)
            }
            Expression::Swizzle {
                vector, pattern, ..
            } => {
                let vector = facts(vector);
                pattern.map(|component| vector[component as usize])
            }
            Expression::Compose { ref components, .. } => {
                let mut parts = components.iter().flat_map(|&component| {
                    let rows = self.vector(frame, component).map_or(1, |shape| shape.rows);
                    facts(component).into_iter().take(rows.into())
                });
                each(|_| parts.next().unwrap_or(Fact::Unknown))
            }
            Expression::Unary {
                op: naga::UnaryOperator::LogicalNot,
                expr,
            } => facts(expr).map(Fact::not),
            Expression::Binary { op, left, right } => {
                let (Some(operand), Some(_)) =
                    (self.vector(frame, left), self.vector(frame, right))
                else {
                    return UNKNOWN;
                };
                let [left, right] = [left, right].map(facts);
                each(|index| Fact::binary(op, operand.scalar, left[index], right[index]))
            }
            Expression::Select {
                condition,
                accept,
                reject,
            } => {
                let [condition, accept, reject] = [condition, accept, reject].map(facts);
                each(|index| match condition[index] {
                    Fact::Number(0.0) => reject[index],
                    Fact::Number(_) => accept[index],
                    _ => accept[index].join(reject[index]),
                })
            }
            Expression::Math { fun, .. } if ir::evaluate::is_componentwise(fun) => {
                let mut arguments = Vec::new();
                each_operand(expression, |&argument| arguments.push(facts(argument)));
                each(|index| {
                    Fact::math(
                        fun,
                        &arguments
                            .iter()
                            .map(|facts| facts[index])
                            .collect::<Vec<_>>(),
                    )
                })
            }
            Expression::As {
                expr,
                convert: Some(_),
                ..
            } => facts(expr).map(|fact| fact.convert(shape.scalar)),
            _ => UNKNOWN,
        }
    }

    fn read(&mut self, frame: &Frame<'a>, expression: &Expression, upright: bool) -> Facts {
        let is_zero = |level: Value| self.facts(frame, level)[0] == Fact::Number(0.0);
        let is_at = |place: Value, spot: fn(u8) -> Fact| {
            self.facts(frame, place)[..2] == own_spot(spot, upright)
        };
        let is_in_place = match *expression {
            Expression::ImageQuery {
                query: ImageQuery::Size { level },
                ..
            } if level.is_none_or(is_zero) => {
                return pair(Fact::Size);
            }
            Expression::ImageLoad {
                coordinate, level, ..
            } => level.is_none_or(is_zero) && is_at(coordinate, Fact::Texel),
            Expression::ImageSample {
                coordinate, level, ..
            } => match level {
                SampleLevel::Auto | SampleLevel::Zero => is_at(coordinate, Fact::Uv),
                SampleLevel::Exact(level) => is_zero(level) && is_at(coordinate, Fact::Uv),
                SampleLevel::Bias(_) | SampleLevel::Gradient { .. } => false,
            },
            _ => return UNKNOWN,
        };
        self.reads_in_place &= is_in_place;
        let alpha = match (is_in_place, self.assumes_clear) {
            (true, true) => Fact::Number(0.0),
            (true, false) => Fact::OwnAlpha,
            (false, _) => Fact::Unknown,
        };
        [Fact::Unknown, Fact::Unknown, Fact::Unknown, alpha]
    }
}
