//! The code for each expression. Any that is not a name or a call is in brackets.

use super::body::Body;
use super::items::{ROW_MEMBER, shape_name};
use super::writer::{Item, Part, Written, name_of};
use crate::Scalar;
use crate::compiler::front::wgsl::uses::whole_type;
use crate::compiler::ir::{GlobalId, Shape, TypeId, Value};
use naga::{
    AddressSpace, BinaryOperator, DerivativeAxis, Expression, Literal, RelationalFunction,
    TypeInner, UnaryOperator,
};

pub const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

impl Body<'_, '_> {
    pub fn expression(&mut self, value: Value) -> Written<String> {
        if self.follow_uniform(value) {
            return self.writer.part(self.parts[&value]);
        }
        let module = self.writer.module;
        Ok(match self.expressions[value] {
            Expression::Literal(literal) => self.literal(literal)?,
            Expression::Constant(id) => {
                let constant = &module.constants[id];
                self.variable(
                    Item::Constant(id),
                    &constant.name,
                    constant.ty,
                    Some(constant.init),
                )?
            }
            Expression::Override(id) => {
                let constant = &module.overrides[id];
                self.variable(
                    Item::Override(id),
                    &constant.name,
                    constant.ty,
                    constant.init,
                )?
            }
            Expression::GlobalVariable(id) => self.global(id)?,
            Expression::LocalVariable(id) => match self.conditions.get(&id) {
                Some(&pointer) => self.take(pointer)?,
                None => self.local(id)?,
            },
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            Expression::ZeroValue(ty) => self.writer.zero(ty)?,
            Expression::Load { pointer } => self.take(pointer)?,
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&part| self.take(part));
                let parts = parts.collect::<Written<_>>()?;
                self.writer.compose(ty, parts)?
            }
            Expression::Splat { value: part, .. } => self.formula_of("$T($0)", value, &[part])?,
            Expression::Access { base, index } => {
                // A pointer's code is written where it is used, and its index must not change.
                let is_place = self.inner(base).pointer_space().is_some();
                let index = if is_place {
                    self.hold(index)
                } else {
                    self.take(index)
                }?;
                self.element(base, &index)?
            }
            Expression::AccessIndex { base, index } => match self.whole_type(base) {
                Some(ty) if matches!(module.types[ty].inner, TypeInner::Struct { .. }) => {
                    format!("{}.{}", self.take(base)?, self.writer.member(ty, index))
                }
                _ => self.element(base, &index.to_string())?,
            },
            Expression::Swizzle {
                size,
                vector,
                pattern,
            } => {
                let letters = pattern[..size as usize].iter();
                let letters: String = letters.map(|&it| COMPONENTS[it as usize]).collect();
                format!("{}.{letters}", self.take(vector)?)
            }
            Expression::Unary { op, expr } => {
                let formula = match op {
                    UnaryOperator::Negate => "(-$0)",
                    UnaryOperator::LogicalNot if self.shape(expr).rows > 1 => "not($0)",
                    UnaryOperator::LogicalNot => "(!$0)",
                    UnaryOperator::BitwiseNot => "(~$0)",
                };
                self.formula_of(formula, value, &[expr])?
            }
            Expression::Binary { op, left, right } => {
                let formula = binary(op, self.operand(left)?);
                self.formula_of(&formula, value, &[left, right])?
            }
            Expression::Select {
                condition,
                accept,
                reject,
            } => self.formula_of("mix($0, $1, $B($2))", value, &[reject, accept, condition])?,
            Expression::Derivative { axis, expr, .. } => {
                let formula = match axis {
                    DerivativeAxis::X => "dFdx($0)",
                    DerivativeAxis::Y => "dFdy($0)",
                    DerivativeAxis::Width => "fwidth($0)",
                };
                self.formula_of(formula, value, &[expr])?
            }
            Expression::Relational { fun, argument } => {
                let formula = match fun {
                    RelationalFunction::IsNan => "isnan($0)",
                    RelationalFunction::IsInf => "isinf($0)",
                    _ if self.shape(argument).rows == 1 => "$0",
                    RelationalFunction::All => "all($0)",
                    RelationalFunction::Any => "any($0)",
                };
                self.formula_of(formula, value, &[argument])?
            }
            Expression::As { expr, convert, .. } => {
                let formula = cast(
                    self.shape(expr).scalar,
                    self.shape(value).scalar,
                    convert.is_some(),
                );
                self.formula_of(formula, value, &[expr])?
            }
            Expression::Math { fun, .. } => self.math(fun, value)?,
            Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. } => self.texture(value)?,
            Expression::ArrayLength(_) => return Err(self.writer.refusal("a storage buffer")),
            _ => return Err(self.writer.refusal("ray tracing or cooperative matrices")),
        })
    }

    /// The type of an operator's operand.
    fn operand(&self, value: Value) -> Written<Shape> {
        self.writer.simple_type(self.inner(value))?;
        Ok(self.shape(value))
    }

    fn whole_type(&self, value: Value) -> Option<TypeId> {
        whole_type(self.writer.parsed, self.resolution(value))
    }

    /// Says whether a value is a pointer to a part of a uniform, and if so records which.
    pub fn follow_uniform(&mut self, value: Value) -> bool {
        let part = match self.expressions[value] {
            _ if self.parts.contains_key(&value) => return true,
            Expression::GlobalVariable(id) => self.writer.uniforms.get(&id).copied(),
            Expression::AccessIndex { base, index }
                if self.inner(base).pointer_space().is_some() && self.follow_uniform(base) =>
            {
                match &self.writer.parts[self.parts[&base]] {
                    Part::Whole(_, parts) => parts.get(index as usize).copied(),
                    _ => None,
                }
            }
            _ => None,
        };
        self.parts.extend(part.map(|part| (value, part)));
        part.is_some()
    }

    fn literal(&self, literal: Literal) -> Written<String> {
        self.writer.check_scalar(literal.scalar())?;
        let code = match literal {
            Literal::F32(number) if number.is_finite() => format!("{number:?}"),
            Literal::F32(number) => format!("uintBitsToFloat({}u)", number.to_bits()),
            Literal::I32(i32::MIN) => format!("int({}u)", i32::MIN.cast_unsigned()),
            Literal::I32(number) => number.to_string(),
            Literal::U32(number) => format!("{number}u"),
            Literal::Bool(truth) => truth.to_string(),
            _ => unreachable!("the others have other widths"),
        };
        Ok(if code.starts_with('-') {
            format!("({code})")
        } else {
            code
        })
    }

    /// A constant, a private variable, or an override that follows from others.
    fn variable(
        &mut self,
        item: Item,
        name: &Option<String>,
        ty: TypeId,
        init: Option<Value>,
    ) -> Written<String> {
        self.writer.item(item, |writer| {
            let ty = writer.ty(ty)?;
            let value = init
                .map(|init| Body::global_value(writer, init))
                .transpose()?;
            let value = value.map_or(String::new(), |value| format!(" = {value}"));
            let name = writer.names.add(name_of(name));
            let qualifier = if let Item::Constant(_) = item {
                "const "
            } else {
                ""
            };
            writer.declare(format!("{qualifier}{ty} {name}{value}"));
            Ok(name)
        })
    }

    fn global(&mut self, id: GlobalId) -> Written<String> {
        let global = &self.writer.module.global_variables[id];
        let what = match global.space {
            // A texture that has no declaration yet has a type that is refused.
            AddressSpace::Private | AddressSpace::Handle => {
                return self.variable(Item::Global(id), &global.name, global.ty, global.init);
            }
            AddressSpace::Storage { .. } => "a storage buffer",
            AddressSpace::WorkGroup => "a `workgroup` variable",
            _ => "this address space",
        };
        Err(self.writer.refusal(what))
    }

    fn element(&mut self, base: Value, index: &str) -> Written<String> {
        let types = &self.writer.module.types;
        let is_row = self.whole_type(base).is_some_and(|ty| {
            matches!(types[ty].inner, TypeInner::Array { base, .. } if self.writer.is_array(base))
        });
        let code = format!("{}[{index}]", self.take(base)?);
        Ok(if is_row {
            format!("{code}.{ROW_MEMBER}")
        } else {
            code
        })
    }

    /// Fills in a formula for `value`. `$0` to `$3` are the operands and `$T` is its own type.
    /// `$F`, `$I`, `$U` and `$B` are floats, ints, uints and bools, as many as `$0` has at first.
    /// It may start with steps, `TYPE: CODE; `, each of which is `$0` from there on.
    pub fn formula_of(
        &mut self,
        formula: &str,
        value: Value,
        operands: &[Value],
    ) -> Written<String> {
        let mut codes = Vec::new();
        for (index, &operand) in operands.iter().enumerate() {
            let is_repeated = formula.matches(&format!("${index}")).nth(1).is_some();
            codes.push(if is_repeated {
                self.hold(operand)
            } else {
                self.take(operand)
            }?);
        }
        let result = self.ty(value)?;
        let rows = Shape::of(self.inner(operands[0])).map_or(1, |shape| shape.rows);
        let fill = |text: &str, codes: &[String]| {
            let mut pieces = text.split('$');
            let mut filled = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let vector = |scalar| shape_name(Shape::vector(scalar, rows));
                filled += &match piece.as_bytes()[0] {
                    b'T' => result.clone(),
                    b'F' => vector(Scalar::Float),
                    b'I' => vector(Scalar::Int),
                    b'U' => vector(Scalar::Uint),
                    b'B' => vector(Scalar::Bool),
                    digit => codes[usize::from(digit - b'0')].clone(),
                };
                filled += &piece[1..];
            }
            filled
        };
        let mut rest = formula;
        while let Some((step, after)) = rest.split_once("; ") {
            let (ty, code) = step.split_once(": ").expect("a step has a type");
            codes[0] = self.keep(&fill(ty, &codes), "step", fill(code, &codes), false);
            rest = after;
        }
        Ok(fill(rest, &codes))
    }
}

fn binary(op: BinaryOperator, left: Shape) -> String {
    use BinaryOperator::*;
    let (sign, function) = match op {
        Modulo if left.scalar == Scalar::Float => return "($0 - $1 * trunc($0 / $1))".into(),
        // Both operands run, which `&&` and `||` do not promise.
        And if left.scalar == Scalar::Bool => return "$B($U($0) & $U($1))".into(),
        InclusiveOr if left.scalar == Scalar::Bool => return "$B($U($0) | $U($1))".into(),
        Add => ("+", None),
        Subtract => ("-", None),
        Multiply => ("*", None),
        Divide => ("/", None),
        Modulo => ("%", None),
        And => ("&", None),
        InclusiveOr => ("|", None),
        ExclusiveOr => ("^", None),
        LogicalAnd => ("&&", None),
        LogicalOr => ("||", None),
        ShiftLeft => ("<<", None),
        ShiftRight => (">>", None),
        Equal => ("==", Some("equal")),
        NotEqual => ("!=", Some("notEqual")),
        Less => ("<", Some("lessThan")),
        LessEqual => ("<=", Some("lessThanEqual")),
        Greater => (">", Some("greaterThan")),
        GreaterEqual => (">=", Some("greaterThanEqual")),
    };
    match function.filter(|_| left.rows > 1) {
        Some(function) => format!("{function}($0, $1)"),
        None => format!("($0 {sign} $1)"),
    }
}

fn cast(from: Scalar, to: Scalar, converts: bool) -> &'static str {
    match (from, to, converts) {
        // Where the compiler knows the value, GLSL's would wrap.
        (Scalar::Float, Scalar::Uint, true) => "$T(max($0, 0.0))",
        (Scalar::Float, Scalar::Int, false) => "floatBitsToInt($0)",
        (Scalar::Float, Scalar::Uint, false) => "floatBitsToUint($0)",
        (Scalar::Int, Scalar::Float, false) => "intBitsToFloat($0)",
        (Scalar::Uint, Scalar::Float, false) => "uintBitsToFloat($0)",
        _ => "$T($0)",
    }
}
