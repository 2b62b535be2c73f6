//! Moves work that is the same across a sprite to the vertex stage. The results reach the fragment
//! stage as their exact bits.
//!
//! Work that is linear across a sprite stays: interpolation rounds differently, and makes NaN of
//! the infinities that a division by zero is meant to give.

use super::slots::Slots;
use crate::Scalar;
use crate::compiler::ir::visit::{
    any_statement, each_operand, each_operand_mut, each_statement, each_use, globals_stored,
    reachable, root,
};
use crate::compiler::ir::{self, Builder, Copier, FunctionId, GlobalId, Rewrite, Shape, Value};
use crate::compiler::link::Linked;
use naga::{
    BinaryOperator, Expression, FastHashMap, FastHashSet, Function, MathFunction, Module, Statement,
};

/// The most nodes of one hoisted expression.
const MAX_NODES: u32 = 96;
/// A word is hoisted if it saves this many instructions; fetching it takes one.
const MIN_SAVING: u32 = 2;

/// What an expression that is the same across a sprite costs, with its operands.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// About the instructions that each fragment spends on it.
    work: u32,
    nodes: u32,
}

/// What is known of one function.
struct Survey {
    function: Function,
    shapes: Vec<Option<Shape>>,
    /// `None` for an expression that may differ between fragments.
    costs: Vec<Option<Cost>>,
    /// The arguments of each call of a pure function, by its result.
    pure_calls: FastHashMap<Value, Vec<Value>>,
}

struct Surveyor<'a> {
    module: &'a Module,
    per_sprite: &'a FastHashSet<GlobalId>,
    /// The work of each function whose result depends only on its arguments and on the sprite.
    pure: FastHashMap<FunctionId, u32>,
}

/// The changes to one function.
#[derive(Default)]
struct Changes {
    /// Each hoisted expression, with its shape and the globals that will hold its components.
    hoisted: naga::FastIndexMap<Value, (Shape, Vec<GlobalId>)>,
    /// The calls whose results only those used.
    dropped: FastHashSet<Value>,
}

pub fn hoist(linked: &mut Linked) {
    let mut slots = Slots::new(linked);
    let module = &mut linked.module;
    let per_sprite = globals_stored(module, &linked.per_sprite);

    let mut surveyor = Surveyor {
        module,
        per_sprite: &per_sprite,
        pure: FastHashMap::default(),
    };
    let functions = reachable(module, &[linked.fragment]);
    let surveys: Vec<Survey> = functions.iter().map(|&id| surveyor.survey(id)).collect();

    // Callers first, so that nothing is hoisted from a function whose calls are all hoisted. What
    // loads the sprite runs before any hoisted value is there.
    let runs_first: FastHashSet<_> = reachable(module, &linked.per_sprite).into_iter().collect();
    let mut called = FastHashSet::from_iter([linked.fragment]);
    let mut changed = Vec::new();
    for (&id, survey) in functions.iter().zip(&surveys).rev() {
        if called.contains(&id) && !runs_first.contains(&id) && !linked.rare.contains(&id) {
            let take = |words| slots.take(module, id, words);
            changed.push((id, survey, survey.choose(take, &mut called)));
        }
    }
    changed.retain(|(_, _, changes)| !changes.hoisted.is_empty());

    // Callees first, because the value for a caller may call them.
    let mut builder = Builder::new(module, "hoist");
    for (id, survey, changes) in changed.iter().rev() {
        let mut built = FastHashMap::default();
        for (&old, (_, globals)) in changes.hoisted.iter().rev() {
            let value = survey.rebuild(&mut builder, old, &mut built);
            for (&global, part) in globals.iter().zip(builder.flatten(value)) {
                slots.store(&mut builder, *id, global, part);
            }
        }
    }
    linked.per_sprite.push(builder.finish());
    for (id, _, mut changes) in changed {
        ir::rewrite_in_place(&mut changes, module, id);
    }
}

/// The work for each component of an expression, if it can run in the vertex stage.
fn work_of(expression: &Expression) -> Option<u32> {
    use MathFunction::{Abs, Ceil, Clamp, Floor, Fract, Max, Min, Mix, Radians, Sign, Step};
    Some(match *expression {
        Expression::Derivative { .. }
        | Expression::ImageSample { .. }
        | Expression::ImageLoad { .. }
        | Expression::ImageQuery { .. } => return None,
        Expression::Binary {
            op: BinaryOperator::Divide | BinaryOperator::Modulo,
            ..
        } => 4,
        Expression::Binary { .. }
        | Expression::Select { .. }
        | Expression::As {
            convert: Some(_), ..
        }
        | Expression::Math {
            fun: Abs | Min | Max | Step | Clamp | Radians,
            ..
        } => 1,
        Expression::Math {
            fun: Mix | Floor | Ceil | Fract | Sign,
            ..
        } => 2,
        Expression::Math { .. } => 5,
        _ => 0,
    })
}

impl Surveyor<'_> {
    fn survey(&mut self, id: FunctionId) -> Survey {
        let module = self.module;
        let function = &module.functions[id];
        let types = ir::expression_types(module, function);
        let mut survey = Survey {
            function: function.clone(),
            shapes: types
                .iter()
                .map(|ty| Shape::of(ty.inner_with(&module.types)))
                .collect(),
            costs: Vec::new(),
            pure_calls: FastHashMap::default(),
        };
        // A loop's guard counts for one stage, so a loop must stay in the stage that it is in.
        let mut is_pure = !any_statement(&function.body, |statement| match *statement {
            Statement::Call {
                function, result, ..
            } => result.is_none() || !self.pure.contains_key(&function),
            Statement::Kill | Statement::Loop { .. } => true,
            _ => false,
        });
        is_pure &= function
            .arguments
            .iter()
            .all(|argument| module.types[argument.ty].inner.pointer_space().is_none());
        each_statement(&function.body, &mut |statement| {
            if let Statement::Call {
                function,
                arguments,
                result: Some(result),
            } = statement
                && self.pure.contains_key(function)
            {
                survey.pure_calls.insert(*result, arguments.clone());
            }
        });

        let mut total = is_pure.then_some(0_u32);
        for (value, expression) in function.expressions.iter() {
            let work = self.own_work(function, expression, survey.shapes[value.index()]);
            total = total
                .zip(work)
                .map(|(total, work)| total.saturating_add(work));
            survey
                .costs
                .push(work.and_then(|work| survey.cost(value, work)));
        }
        self.pure.extend(total.map(|work| (id, work)));
        survey
    }

    /// The work of one expression, if it needs nothing that only a fragment has.
    fn own_work(
        &self,
        function: &Function,
        expression: &Expression,
        shape: Option<Shape>,
    ) -> Option<u32> {
        match *expression {
            Expression::GlobalVariable(global) => {
                let is_buffer =
                    self.module.global_variables[global].space == naga::AddressSpace::Uniform;
                (is_buffer || self.per_sprite.contains(&global)).then_some(0)
            }
            Expression::Load { pointer } => {
                let is_fetched = match root(function, pointer) {
                    Expression::GlobalVariable(global) => self.per_sprite.contains(global),
                    _ => false,
                };
                Some(is_fetched.into())
            }
            Expression::CallResult(callee) => self.pure.get(&callee).copied(),
            _ => Some(work_of(expression)? * shape.map_or(1, Shape::components) as u32),
        }
    }
}

impl Survey {
    fn each_operand(&self, value: Value, mut visit: impl FnMut(Value)) {
        each_operand(&self.function.expressions[value], |&operand| visit(operand));
        self.pure_calls
            .get(&value)
            .into_iter()
            .flatten()
            .copied()
            .for_each(visit);
    }

    fn cost(&self, value: Value, work: u32) -> Option<Cost> {
        // What follows from an override is folded when the pipeline is made.
        if let Expression::FunctionArgument(_)
        | Expression::LocalVariable(_)
        | Expression::Override(_) = self.function.expressions[value]
        {
            return None;
        }
        let mut total = Some(Cost { work, nodes: 1 });
        self.each_operand(value, |operand| {
            total = total
                .zip(self.costs[operand.index()])
                .map(|(total, operand)| Cost {
                    work: total.work.saturating_add(operand.work),
                    nodes: total.nodes + operand.nodes,
                });
        });
        total.filter(|total| total.nodes <= MAX_NODES)
    }

    /// Chooses the largest expressions that are worth their room, and notes the calls that stay.
    /// `take` gives globals for some words, if there is room.
    fn choose(
        &self,
        mut take: impl FnMut(usize) -> Option<Vec<GlobalId>>,
        called: &mut FastHashSet<FunctionId>,
    ) -> Changes {
        let mut is_needed = vec![false; self.costs.len()];
        each_statement(&self.function.body, &mut |statement| match *statement {
            Statement::Call {
                result: Some(result),
                ..
            } if self.pure_calls.contains_key(&result) => {}
            _ => {
                each_use(statement, |value| is_needed[value.index()] = true);
                if let Statement::Call { function, .. } = *statement {
                    called.insert(function);
                }
            }
        });
        let mut changes = Changes::default();
        for (value, expression) in self.function.expressions.iter().rev() {
            let work = self.costs[value.index()].map_or(0, |cost| cost.work);
            let is_worthwhile = |shape: &Shape| {
                shape.scalar == Scalar::Float && work >= MIN_SAVING * shape.components() as u32
            };
            if !is_needed[value.index()] {
                changes
                    .dropped
                    .extend(self.pure_calls.contains_key(&value).then_some(value));
            } else if let Some(shape) = self.shapes[value.index()].filter(is_worthwhile)
                && let Some(globals) = take(shape.components())
            {
                changes.hoisted.insert(value, (shape, globals));
            } else {
                self.each_operand(value, |operand| is_needed[operand.index()] = true);
                if let Expression::CallResult(callee) = *expression {
                    called.insert(callee);
                }
            }
        }
        changes
    }

    /// Computes one of the function's values somewhere else.
    fn rebuild(
        &self,
        builder: &mut Builder<'_>,
        old: Value,
        built: &mut FastHashMap<Value, Value>,
    ) -> Value {
        if let Some(&new) = built.get(&old) {
            return new;
        }
        let mut expression = self.function.expressions[old].clone();
        each_operand_mut(&mut expression, |operand| {
            *operand = self.rebuild(builder, *operand, built)
        });
        let new = match expression {
            Expression::CallResult(callee) => {
                let arguments = self.pure_calls[&old]
                    .iter()
                    .map(|&argument| self.rebuild(builder, argument, built));
                let arguments: Vec<Value> = arguments.collect();
                builder.call(callee, &arguments)
            }
            _ => builder.add(expression),
        };
        built.insert(old, new);
        new
    }
}

impl Rewrite<'_> for Changes {
    fn replaces(&self, _: &Function, old: Value) -> bool {
        self.hoisted.contains_key(&old) || self.dropped.contains(&old)
    }

    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        match self.hoisted.get(&old) {
            Some((shape, globals)) => {
                let builder = &mut *copier.builder;
                let parts: Vec<Value> = globals.iter().map(|&it| builder.load_global(it)).collect();
                let ty = shape.handle(builder.module);
                builder.assemble(ty, &mut parts.into_iter())
            }
            None => copier.expression(self, old),
        }
    }
}
