//! Puts the commonest of naga's errors in an author's words.

use super::declarations::Declarations;
use super::helpers::Helpers;
use super::source::Source;
use crate::compiler::front::glsl::preprocess::TokenKind;
use crate::compiler::source::{Error, Span, closest};
use naga::common::wgsl::TypeContext;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{CallError, EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{AddressSpace, BinaryOperator, Function, Handle, Module, TypeInner, UnaryOperator};

/// Shadertoy's names, each with the type and the `@input` that stand for it.
const INPUTS: [(&str, &str, &str); 9] = [
    ("iTime", "f32", "time"),
    ("iTimeDelta", "f32", "time_delta"),
    ("iFrame", "i32", "frame"),
    ("iFrameRate", "f32", "frame_rate"),
    ("iResolution", "vec2f", "resolution"),
    ("iBounds", "vec4f", "bounds"),
    ("iMouse", "vec4f", "mouse"),
    ("iDate", "vec4f", "date"),
    ("iSeed", "f32", "seed"),
];

const COMPARE: &str = "compare a number with zero, as in `x != 0` or `x == 0`";

/// Help for naga's message, if it is about a name that nothing declares.
pub fn unknown_name(
    message: &str,
    source: &Source<'_>,
    declarations: &Declarations<'_>,
    helpers: &Helpers,
) -> Option<String> {
    let name = message.split('`').nth(1)?;
    let meant = if message.starts_with("invalid field accessor") {
        let is_struct = |owner| {
            let item = declarations.items.get(owner);
            item.is_some_and(|item| item.keyword == "struct")
        };
        let members = declarations.subjects.iter();
        let members = members.filter(|it| is_struct(it.owner));
        closest(name, members.map(|it| it.name.text))
    } else if message.starts_with("no definition") {
        if let Some((_, ty, input)) = INPUTS.iter().find(|it| it.0 == name) {
            return Some(format!(
                "add `{input}: {ty}, // @input {input}` to a uniform struct, and read that"
            ));
        }
        let words = source.tokens.iter().filter(|it| it.kind == TokenKind::Word);
        let included = helpers.taken.iter().map(String::as_str);
        closest(name, words.map(|it| it.text).chain(included))
    } else {
        None
    };
    meant.map(|meant| format!("did you mean `{meant}`?"))
}

/// naga gives no place for a number before `&&` or `||`.
pub fn logical_operand(message: &str, source: &Source<'_>) -> Option<Error> {
    let rest = message.strip_prefix("Incompatible operands: Logical")?;
    let (operator, operands) = rest.split_once('(')?;
    let sign = if operator == "And" { "&&" } else { "||" };
    let found = operands.strip_suffix(", _)")?;
    let message = format!("somewhere in this shader, `{sign}` is given `{found}` and not `bool`");
    Some(Error::new(source.span, message).help(Some(COMPARE.into())))
}

/// Gives `None` for the rarer errors, for which naga's own words must do.
pub fn invalid(
    error: &ValidationError,
    span: Span,
    module: &Module,
    declarations: &Declarations<'_>,
) -> Option<Error> {
    match error {
        ValidationError::GlobalVariable { handle, name, .. } => {
            let variable = &module.global_variables[*handle];
            let is_uniform = matches!(
                variable.space,
                AddressSpace::Uniform | AddressSpace::Immediate
            );
            let key = first_bool(module, variable.ty, name).filter(|_| is_uniform)?;
            let subject = declarations.subject(key);
            let span = subject.map_or(span, |_| declarations.span(subject));
            let message = format!("`{}` holds a `bool`, which a WGSL uniform cannot", key.1);
            let help = "make it a `u32` with `// @param = true`, which is a `bool` in Rust";
            Some(Error::new(span, message).help(Some(help.into())))
        }
        ValidationError::Function { handle, source, .. } => {
            in_function(source, span, module, &module.functions[*handle])
        }
        ValidationError::EntryPoint {
            name,
            source: EntryPointError::Function(source),
            ..
        } => {
            let entry = module.entry_points.iter().find(|it| it.name == *name)?;
            in_function(source, span, module, &entry.function)
        }
        _ => None,
    }
}

/// The struct and the name of the first member with a `bool`, or else the variable that has one.
/// Each type is looked at once, since a struct may be in another many times over.
fn first_bool<'a>(
    module: &'a Module,
    ty: Handle<naga::Type>,
    name: &'a str,
) -> Option<(&'a str, &'a str)> {
    let mut seen = naga::FastHashSet::default();
    let mut waiting = vec![(ty, ("", name))];
    while let Some((id, key)) = waiting.pop() {
        let ty = &module.types[id];
        match &ty.inner {
            _ if !seen.insert(id) => {}
            TypeInner::Array { base, .. } => waiting.push((*base, key)),
            TypeInner::Struct { members, .. } => {
                for member in members.iter().rev() {
                    waiting.push((member.ty, (ty.name.as_deref()?, member.name.as_deref()?)));
                }
            }
            inner if inner.scalar() == Some(naga::Scalar::BOOL) => return Some(key),
            _ => {}
        }
    }
    None
}

fn in_function(
    error: &FunctionError,
    span: Span,
    module: &Module,
    function: &Function,
) -> Option<Error> {
    let named = |ty: &TypeResolution| format!("`{}`", module.types.type_resolution_to_string(ty));
    let declared = |ty| named(&TypeResolution::Handle(ty));
    let type_of = |expression| {
        let locals = &function.local_variables;
        let context = ResolveContext::with_locals(module, locals, &function.arguments);
        let mut types = naga::front::Typifier::new();
        let grown = types.grow(expression, &function.expressions, &context);
        grown.ok().map(|()| named(&types[expression]))
    };
    let (message, help) = match error {
        FunctionError::Expression { source, .. } => match source {
            ExpressionError::InvalidBinaryOperandTypes {
                op,
                lhs_expr,
                lhs_type,
                rhs_expr,
                rhs_type,
            } => {
                let (left, right) = (type_of(*lhs_expr)?, type_of(*rhs_expr)?);
                let help = match op {
                    BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr => Some(COMPARE),
                    _ => (lhs_type.scalar() != rhs_type.scalar())
                        .then_some("WGSL converts no number by itself; write `f32(…)` or the like"),
                };
                let sign = sign(*op);
                (format!("`{sign}` cannot take {left} and {right}"), help)
            }
            ExpressionError::InvalidUnaryOperandType(op, operand) => {
                let (sign, help) = match op {
                    UnaryOperator::Negate => ("-", None),
                    UnaryOperator::LogicalNot => ("!", Some(COMPARE)),
                    UnaryOperator::BitwiseNot => ("~", None),
                };
                (format!("`{sign}` cannot take {}", type_of(*operand)?), help)
            }
            _ => return None,
        },
        FunctionError::InvalidIfType(condition) => {
            let found = type_of(*condition)?;
            (format!("expected `bool`, found {found}"), Some(COMPARE))
        }
        FunctionError::InvalidCall {
            error:
                CallError::ArgumentType {
                    index,
                    required,
                    seen_expression,
                },
            ..
        } => {
            let (wanted, found) = (declared(*required), type_of(*seen_expression)?);
            let number = index + 1;
            let message = format!("expected {wanted} for argument {number}, found {found}");
            (message, None)
        }
        FunctionError::InvalidReturnType {
            expression,
            expected_ty,
        } => {
            let wanted = expected_ty.map_or("nothing".into(), declared);
            let found = expression.map_or(Some("nothing".into()), type_of)?;
            let name = function.name.as_deref()?;
            let message = format!("`{name}` must return {wanted}, but returns {found}");
            (message, None)
        }
        FunctionError::PipelineInputRegularFunction { .. }
        | FunctionError::PipelineOutputRegularFunction => {
            let name = function.name.as_deref()?;
            (
                format!("`{name}` has a `@location` or a `@builtin`, but is no entry point"),
                Some("put `@fragment` before its `fn`, or take those attributes away"),
            )
        }
        _ => return None,
    };
    Some(Error::new(span, message).help(help.map(Into::into)))
}

fn sign(operator: BinaryOperator) -> &'static str {
    match operator {
        BinaryOperator::Add => "+",
        BinaryOperator::Subtract => "-",
        BinaryOperator::Multiply => "*",
        BinaryOperator::Divide => "/",
        BinaryOperator::Modulo => "%",
        BinaryOperator::Equal => "==",
        BinaryOperator::NotEqual => "!=",
        BinaryOperator::Less => "<",
        BinaryOperator::LessEqual => "<=",
        BinaryOperator::Greater => ">",
        BinaryOperator::GreaterEqual => ">=",
        BinaryOperator::And => "&",
        BinaryOperator::ExclusiveOr => "^",
        BinaryOperator::InclusiveOr => "|",
        BinaryOperator::LogicalAnd => "&&",
        BinaryOperator::LogicalOr => "||",
        BinaryOperator::ShiftLeft => "<<",
        BinaryOperator::ShiftRight => ">>",
    }
}
