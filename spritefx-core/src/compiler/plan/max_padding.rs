//! Turns the stages' paddings into a formula for their upper bound, one scalar at a time.

use super::pass::Pass;
use crate::compiler::front::{BoundTo, Field, Interface, ParamId, Stack, Unit};
use crate::compiler::ir::{self, FunctionId, Shape, Value};
use crate::effect::padding::MAX_VALUES;
use crate::{FieldKind, PaddingOp, Param, Scalar, mixture};
use naga::proc::TypeResolution;
use naga::{BinaryOperator, Expression, FastHashMap, MathFunction, UnaryOperator};

/// The words that a formula is worked out from.
#[derive(Clone, Copy)]
pub enum Words<'a> {
    /// The uniform struct.
    Uniform(&'a Interface),
    /// A sprite's, as [`crate::ScratchResult`] counts them.
    Sprite(&'a Interface),
}

impl<'a> Words<'a> {
    fn param(self, index: usize) -> &'a Param {
        let (Self::Uniform(interface) | Self::Sprite(interface)) = self;
        &interface.params[index]
    }

    /// The word of one component of a parameter.
    pub fn of(self, index: usize, component: usize) -> u32 {
        match self {
            Self::Uniform(_) => self.param(index).word(component) as u32,
            Self::Sprite(interface) => interface.words_on_sprite(self.param(index))[component],
        }
    }
}

/// The formula of a stack's sprites, which allows for how far their vertices move. Unless
/// `optimize`, any padding is unknown.
pub fn max_padding(stack: &Stack, optimize: bool) -> Vec<PaddingOp> {
    let mut ops = Vec::new();
    for (layer, units) in stack.layers.iter().enumerate() {
        let padded = units.iter().filter(|unit| unit.padding.is_some());
        for unit in padded.chain(units.iter().filter_map(Unit::mover)) {
            let mut variants = stack.variants.iter();
            if let Some(variant) = variants.position(|variant| variant.layers.contains(&layer)) {
                ops.push(PaddingOp::OnlyIf(mixture::TAG as u32, variant as u32));
            }
            let function = unit.padding.filter(|_| optimize);
            ops.extend(bound(unit, function, Words::Uniform(&stack.interface)));
        }
    }
    ops
}

/// The formula of a pass that draws to scratch space.
pub fn pass_padding(pass: &Pass<'_>, interface: &Interface) -> Vec<PaddingOp> {
    let units = pass.steps.iter().map(|step| step.stage.unit);
    let padded = units.filter(|unit| unit.padding.is_some());
    padded
        .flat_map(|unit| bound(unit, unit.padding, Words::Sprite(interface)))
        .collect()
}

/// The formula of a field's radius. A distance needs only a bound; for a blur, `None` says that
/// there is no exact formula.
pub fn radius(unit: &Unit, field: &Field, words: Words<'_>) -> Option<Vec<PaddingOp>> {
    let ops = bound(unit, Some(field.radius), words);
    let is_vague = |op: &PaddingOp| matches!(op, PaddingOp::Unknown | PaddingOp::Between(..));
    (field.kind == FieldKind::Distance || !ops.iter().any(is_vague)).then_some(ops)
}

/// One stage of a formula: at least what `function` gives where the unit is on, or else unknown.
fn bound(unit: &Unit, function: Option<FunctionId>, words: Words<'_>) -> Vec<PaddingOp> {
    let only_if = |switch: usize| PaddingOp::OnlyIf(words.of(switch, 0), true.into());
    let mut ops = Vec::from_iter(unit.switch.map(only_if));
    let formula = function.and_then(|function| stage_formula(unit, function, words));
    ops.extend(formula.unwrap_or_else(|| vec![PaddingOp::Unknown, PaddingOp::Stage(0, 0)]));
    ops
}

fn stage_formula(unit: &Unit, function: FunctionId, words: Words<'_>) -> Option<Vec<PaddingOp>> {
    let function = &unit.module.functions[function];
    let Some(&naga::Statement::Return { value: Some(value) }) = function.body.last() else {
        return None;
    };
    let mut formula = Formula {
        unit,
        function,
        types: ir::expression_types(&unit.module, function),
        words,
        ops: Vec::new(),
        known: FastHashMap::default(),
    };
    let stage = PaddingOp::Stage(formula.scalar(value, 0)?, formula.scalar(value, 1)?);
    formula.ops.push(stage);
    Some(formula.ops)
}

/// Its methods give the index of a value, or `None` for what a formula cannot say.
struct Formula<'a> {
    unit: &'a Unit,
    function: &'a naga::Function,
    types: Vec<TypeResolution>,
    words: Words<'a>,
    ops: Vec<PaddingOp>,
    known: FastHashMap<(Value, usize), u32>,
}

impl Formula<'_> {
    fn op(&mut self, op: PaddingOp) -> Option<u32> {
        let index = self.ops.iter().position(|&known| known == op);
        let index = index.unwrap_or_else(|| {
            self.ops.push(op);
            self.ops.len() - 1
        });
        (index < MAX_VALUES).then_some(index as u32)
    }

    fn number(&mut self, number: f32) -> Option<u32> {
        self.op(PaddingOp::Number(number.to_bits()))
    }

    /// `None` for an array.
    fn shape(&self, value: Value) -> Option<Shape> {
        let module = &self.unit.module;
        let inner = self.types[value.index()].inner_with(&module.types);
        Shape::of(&ir::pointee(module, inner))
    }

    /// One component of a value. A scalar stands for all the components.
    fn scalar(&mut self, value: Value, component: usize) -> Option<u32> {
        let is_scalar = self.shape(value).is_some_and(|it| it.components() == 1);
        let component = if is_scalar { 0 } else { component };
        if let Some(&index) = self.known.get(&(value, component)) {
            return Some(index);
        }
        let index = self.expression(value, component)?;
        self.known.insert((value, component), index);
        Some(index)
    }

    fn expression(&mut self, value: Value, component: usize) -> Option<u32> {
        match self.function.expressions[value] {
            Expression::Literal(literal) => self.number(ir::literal_number(literal)?.1 as f32),
            Expression::ZeroValue(_) => self.number(0.0),
            Expression::GlobalVariable(global) => {
                self.uniform(*self.unit.uniforms.get(&global)?, component)
            }
            Expression::Load { pointer: inner } | Expression::Splat { value: inner, .. } => {
                self.scalar(inner, component)
            }
            Expression::AccessIndex { base, index } => {
                let first = index as usize * self.shape(value)?.components();
                self.scalar(base, first + component)
            }
            Expression::Swizzle {
                vector, pattern, ..
            } => self.scalar(vector, pattern[component] as usize),
            Expression::Compose { ref components, .. } => self.part(components, component),
            Expression::Select { accept, reject, .. } => {
                let accept = self.scalar(accept, component)?;
                let reject = self.scalar(reject, component)?;
                self.op(PaddingOp::Between(accept, reject))
            }
            Expression::As {
                expr,
                convert: Some(_),
                ..
            } => {
                let operand = self.scalar(expr, component)?;
                self.as_type_of(value, operand)
            }
            Expression::Unary {
                op: UnaryOperator::Negate,
                expr,
            } => {
                let operand = self.scalar(expr, component)?;
                let negated = self.op(PaddingOp::Negate(operand))?;
                self.as_type_of(value, negated)
            }
            // A comparison.
            Expression::Binary { .. } if self.shape(value)?.scalar == Scalar::Bool => {
                self.between(0.0, 1.0)
            }
            Expression::Binary { op, left, right } => {
                if self.shape(left)?.columns > 1 || self.shape(right)?.columns > 1 {
                    return None;
                }
                let left = self.scalar(left, component)?;
                let right = self.scalar(right, component)?;
                let result = self.binary(op, left, right)?;
                self.as_type_of(value, result)
            }
            Expression::Math {
                fun: MathFunction::Length,
                arg,
                ..
            } => self.length(arg),
            Expression::Math {
                fun,
                arg,
                arg1,
                arg2,
                ..
            } if ir::evaluate::is_componentwise(fun) => {
                let operands = [Some(arg), arg1, arg2].into_iter().flatten();
                let operands = operands.map(|operand| self.scalar(operand, component));
                let operands: Vec<u32> = operands.collect::<Option<_>>()?;
                self.math(fun, &operands)
            }
            _ => None,
        }
    }

    /// Besides parameters, a padding reads only the resolution.
    fn uniform(&mut self, bound_to: BoundTo, component: usize) -> Option<u32> {
        let BoundTo::Param(ParamId::Live(index)) = bound_to else {
            return match component {
                0 | 1 => self.op(PaddingOp::Size(component as u32)),
                _ => self.number(1.0),
            };
        };
        let word = self.words.of(index, component);
        self.op(match self.words.param(index).ty.scalar {
            Scalar::Float => PaddingOp::Float(word),
            Scalar::Int | Scalar::Uint | Scalar::Bool => PaddingOp::Whole(word),
        })
    }

    fn part(&mut self, parts: &[Value], mut component: usize) -> Option<u32> {
        for &part in parts {
            let count = self.shape(part)?.components();
            if component < count {
                return self.scalar(part, component);
            }
            component -= count;
        }
        None
    }

    /// An exact result, as the type of `value` holds it.
    fn as_type_of(&mut self, value: Value, exact: u32) -> Option<u32> {
        match self.shape(value)?.scalar {
            Scalar::Float => Some(exact),
            Scalar::Bool => self.between(0.0, 1.0),
            Scalar::Int | Scalar::Uint => {
                let whole = self.op(PaddingOp::Floor(exact))?;
                self.op(PaddingOp::Unwrapped(whole))
            }
        }
    }

    fn between(&mut self, low: f32, high: f32) -> Option<u32> {
        let op = PaddingOp::Between(self.number(low)?, self.number(high)?);
        self.op(op)
    }

    fn binary(&mut self, op: BinaryOperator, left: u32, right: u32) -> Option<u32> {
        let op = match op {
            BinaryOperator::Add => PaddingOp::Add(left, right),
            BinaryOperator::Subtract => PaddingOp::Add(left, self.op(PaddingOp::Negate(right))?),
            BinaryOperator::Multiply => PaddingOp::Multiply(left, right),
            BinaryOperator::Divide => {
                PaddingOp::Multiply(left, self.op(PaddingOp::Reciprocal(right))?)
            }
            _ => return None,
        };
        self.op(op)
    }

    fn length(&mut self, vector: Value) -> Option<u32> {
        let mut sum = self.number(0.0)?;
        for component in 0..self.shape(vector)?.components() {
            let part = self.scalar(vector, component)?;
            let square = self.op(PaddingOp::Multiply(part, part))?;
            sum = self.op(PaddingOp::Add(sum, square))?;
        }
        self.op(PaddingOp::Sqrt(sum))
    }

    /// `-function(-operands)`.
    fn mirrored(&mut self, function: MathFunction, operands: &[u32]) -> Option<u32> {
        let negated = operands.iter().map(|&it| self.op(PaddingOp::Negate(it)));
        let negated: Vec<u32> = negated.collect::<Option<_>>()?;
        let result = self.math(function, &negated)?;
        self.op(PaddingOp::Negate(result))
    }

    fn math(&mut self, function: MathFunction, operands: &[u32]) -> Option<u32> {
        use MathFunction::*;
        let op = match (function, operands) {
            (Max, &[a, b]) => PaddingOp::Max(a, b),
            (Min, _) => return self.mirrored(Max, operands),
            (Floor, &[a]) => PaddingOp::Floor(a),
            (Ceil, _) => return self.mirrored(Floor, operands),
            (Round | Trunc, _) => {
                PaddingOp::Between(self.math(Floor, operands)?, self.math(Ceil, operands)?)
            }
            (Abs, &[a]) => PaddingOp::Max(a, self.op(PaddingOp::Negate(a))?),
            (Sqrt, &[a]) => PaddingOp::Sqrt(a),
            (Exp2, &[a]) => PaddingOp::Power(self.number(2.0)?, a),
            (Exp, &[a]) => PaddingOp::Power(self.number(std::f32::consts::E)?, a),
            (Pow, &[base, exponent]) => PaddingOp::Power(base, exponent),
            (Clamp, &[a, low, high]) => {
                let raised = self.op(PaddingOp::Max(a, low))?;
                return self.math(Min, &[raised, high]);
            }
            (Mix, &[from, to, share]) => {
                let change = self.binary(BinaryOperator::Subtract, to, from)?;
                PaddingOp::Add(from, self.op(PaddingOp::Multiply(change, share))?)
            }
            (Sin | Cos | Tanh | Sign, _) => return self.between(-1.0, 1.0),
            (Step | SmoothStep | Fract, _) => return self.between(0.0, 1.0),
            _ => return None,
        };
        self.op(op)
    }
}
