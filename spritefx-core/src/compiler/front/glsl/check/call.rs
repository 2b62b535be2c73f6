//! Calls, and the choice among overloads.

use super::Checker;
use super::declaration::Written;
use super::scope::Symbol;
use crate::compiler::front::glsl::builtins::{self, Body, Overload};
use crate::compiler::front::glsl::parse::ast::{self, ArraySize, Name};
use crate::compiler::front::glsl::tree::{Direction, Expr, FunctionId, Native, Op, Type, UnaryOp};
use crate::compiler::source::{Error, Outcome, Reported, Span};

enum Callee {
    User(FunctionId),
    BuiltIn(Overload),
}

/// The most candidates that an error lists.
const CANDIDATES: usize = 8;

impl<'s> Checker<'_, 's> {
    pub(super) fn call(
        &mut self,
        callee: Name<'s>,
        array: Option<&ArraySize<'s>>,
        arguments: &[ast::Expr<'s>],
        span: Span,
    ) -> Outcome<Expr> {
        let checked: Vec<Outcome<Expr>> = arguments
            .iter()
            .map(|argument| self.argument(argument))
            .collect();
        let arguments: Vec<Expr> = checked.into_iter().collect::<Outcome<_>>()?;
        let symbol = self.callee(callee.text);
        if array.is_some()
            || (symbol.is_none() && Type::from_name(callee.text).is_some())
            || matches!(symbol, Some(Symbol::Type(_)))
        {
            let base = Written::Complete(self.named_type(callee)?);
            let ty = match self.with_array(base, array)? {
                Written::Complete(ty) => ty,
                Written::UnsizedArray(element, span) => {
                    self.array_type(element, arguments.len() as f64, span)?
                }
            };
            return self.construct(ty, arguments, span);
        }
        self.call_for_each_sampler(callee, arguments, span)
    }

    /// A call in which each sampler is known.
    pub(super) fn call_named(
        &mut self,
        callee: Name<'s>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        match self.choose(callee, &arguments)? {
            Callee::User(id) => self.call_function(id, arguments, span),
            Callee::BuiltIn(overload) => self.call_built_in(callee.text, overload, arguments, span),
        }
    }

    fn callee(&self, name: &str) -> Option<&Symbol> {
        if self.is_godot {
            self.scope.get_callable(name)
        } else {
            self.scope.get(name)
        }
    }

    fn choose(&mut self, name: Name<'s>, arguments: &[Expr]) -> Outcome<Callee> {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        let mut candidates: Vec<(Vec<Type>, Callee)> = match self.callee(name.text) {
            Some(Symbol::Functions(overloads)) => match overloads.get(&types) {
                Some(&id) => return Ok(Callee::User(id)),
                None => overloads
                    .iter()
                    .map(|(parameters, &id)| (parameters.clone(), Callee::User(id)))
                    .collect(),
            },
            Some(Symbol::Broken) => return Err(Reported),
            Some(&Symbol::Variable(id)) => {
                let error = Error::new(
                    name.span,
                    format!("`{}` is a variable here, not a function", name.text),
                );
                return Err(self.report(error.related(self.program()[id].span, "declared here")));
            }
            Some(_) => {
                return Err(self.error(
                    name.span,
                    format!("`{}` is a constant here, not a function", name.text),
                ));
            }
            None => Vec::new(),
        };
        let built_in = builtins::overloads(name.text, types.first().copied(), self.strict);
        candidates.extend(
            built_in
                .into_iter()
                .map(|overload| (overload.parameters.clone(), Callee::BuiltIn(overload))),
        );

        // The fewest conversions win; of equals, the first.
        let conversions = |parameters: &[Type]| {
            let fits = parameters.len() == types.len()
                && types
                    .iter()
                    .zip(parameters)
                    .all(|(&from, &to)| self.converts(from, to));
            fits.then(|| {
                types
                    .iter()
                    .zip(parameters)
                    .filter(|(from, to)| from != to)
                    .count()
            })
        };
        let fitting = candidates
            .iter()
            .enumerate()
            .filter_map(|(index, (parameters, _))| Some((conversions(parameters)?, index)));
        match fitting.min() {
            Some((_, index)) => Ok(candidates.swap_remove(index).1),
            None => Err(self.no_overload(
                name,
                arguments,
                candidates
                    .into_iter()
                    .map(|(parameters, _)| parameters)
                    .collect(),
            )),
        }
    }

    fn no_overload(
        &mut self,
        name: Name<'s>,
        arguments: &[Expr],
        mut candidates: Vec<Vec<Type>>,
    ) -> Reported {
        if candidates.is_empty() && !builtins::is_reserved(name.text) {
            let error = Error::new(name.span, format!("there is no function `{}`", name.text));
            let from_hlsl = [
                ("lerp", "mix"),
                ("frac", "fract"),
                ("atan2", "atan"),
                ("fmod", "mod"),
                ("tex2D", "texture"),
            ];
            let definition = format!(" {}(", name.text);
            let defines = |line: &str| !line.starts_with([' ', '/']) && line.contains(&definition);
            let mut includes = spritefx_effects::INCLUDES.iter();
            if let Some(file) = includes.find(|file| file.source.lines().any(defines)) {
                let help = format!(
                    "the library has one: `#include <spritefx/{}.glsl>`",
                    file.name
                );
                return self.report(error.help(Some(help)));
            }
            let functions = self.function_names();
            return self.report(
                match from_hlsl.iter().find(|(hlsl, _)| *hlsl == name.text) {
                    Some((_, glsl)) => error.help(Some(format!("GLSL calls it `{glsl}`"))),
                    None => error.suggest(
                        name.text,
                        functions
                            .into_iter()
                            .chain(builtins::names().map(|name| name as &str)),
                    ),
                },
            );
        }
        let distance = |parameters: &Vec<Type>| {
            let pairs = arguments
                .iter()
                .zip(parameters)
                .filter(|(argument, ty)| argument.ty != **ty);
            let cost = |(argument, ty): (&Expr, &Type)| {
                2 + 2 * usize::from(argument.ty.shape() != ty.shape())
                    + usize::from(!argument.ty.is_integer())
            };
            (
                parameters.len().abs_diff(arguments.len()),
                pairs.map(cost).sum::<usize>(),
            )
        };
        candidates.sort_by_key(distance);
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types
                .map(|ty| self.type_name(ty))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut lines: Vec<String> = candidates
            .iter()
            .take(CANDIDATES)
            .map(|types| format!("{}({})", name.text, list(&mut types.iter().copied())))
            .collect();
        if candidates.len() > CANDIDATES {
            lines.push(format!("and {} more", candidates.len() - CANDIDATES));
        }
        let closest = candidates
            .first()
            .filter(|types| types.len() == arguments.len());
        let wrong = closest.and_then(|types| {
            arguments
                .iter()
                .zip(types)
                .find(|(argument, ty)| argument.ty != **ty)
        });
        let message = format!(
            "no overload of `{}` takes ({})",
            name.text,
            list(&mut arguments.iter().map(|argument| argument.ty))
        );
        let error = Error::new(name.span, message)
            .note(format!("the candidates are:\n  {}", lines.join("\n  ")));
        self.report(
            error.help(wrong.and_then(|(argument, &ty)| self.conversion_hint(argument, ty))),
        )
    }

    fn call_function(&mut self, id: FunctionId, arguments: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let mut operands = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.into_iter().enumerate() {
            let parameter = self.program()[id].parameters[index];
            let argument = self.coerce(argument, self.program()[parameter].ty)?;
            if self.program().direction(parameter) != Direction::In {
                self.assignable(&argument)?;
            }
            operands.push(argument);
        }
        self.make(Op::Call(id), operands, self.program()[id].result, span)
    }

    fn call_built_in(
        &mut self,
        name: &str,
        overload: Overload,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        if let Some(argument) = overload
            .constant
            .map(|index| &arguments[index])
            .filter(|argument| self.strict && argument.constant().is_none())
        {
            return Err(self.error(
                argument.span,
                "a texel offset must be a constant expression",
            ));
        }
        let op = match &overload.body {
            Body::Native(native) => Op::Native(*native),
            Body::Formula(formula) => {
                let id = self.formula(name, &overload, formula)?;
                return self.call_function(id, arguments, span);
            }
            Body::Compare(op) => Op::Binary(*op),
            Body::Not => Op::Unary(UnaryOp::Not),
            Body::Texture(op) => Op::Texture(*op),
        };
        let mut operands = Vec::with_capacity(arguments.len());
        for (argument, &ty) in arguments.into_iter().zip(&overload.parameters) {
            let argument = self.coerce(argument, ty)?;
            let spreads =
                matches!(op, Op::Native(Native::Each(..))) && ty.rows() < overload.result.rows();
            operands.push(if spreads {
                self.make(Op::Construct, vec![argument], overload.result, span)?
            } else {
                argument
            });
        }
        self.make(op, operands, overload.result, span)
    }
}
