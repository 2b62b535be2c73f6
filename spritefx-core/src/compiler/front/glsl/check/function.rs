//! Prototypes and definitions of functions.

use super::Checker;
use super::qualifier::Place;
use super::scope::Symbol;
use crate::compiler::front::glsl::builtins;
use crate::compiler::front::glsl::parse::ast;
use crate::compiler::front::glsl::tree::{
    Direction, Function, FunctionId, Storage, Type, VariableId,
};
use crate::compiler::source::{Error, Outcome, Reported, limits};

impl<'s> Checker<'_, 's> {
    pub(super) fn function(&mut self, function: &ast::Function<'s>) -> Outcome<()> {
        let (result, parameters) = self.signature(function).inspect_err(|_| {
            if self.scope.innermost(function.name.text).is_none() {
                self.scope
                    .insert(function.name.text, function.name.span, Symbol::Broken);
            }
        })?;
        let id = self.register(function, result, &parameters)?;
        let Some(statements) = &function.body else {
            return Ok(());
        };
        if !self.undefined.remove(&id) {
            let error = Error::new(
                function.name.span,
                format!(
                    "`{}` is already defined with these parameters",
                    function.name.text
                ),
            );
            return Err(self.report(error.related(self.program()[id].span, "first defined here")));
        }
        self.result = result;
        let mut body = Vec::new();
        self.scoped(|checker| {
            for (name, &id) in function
                .parameters
                .iter()
                .zip(&parameters)
                .filter_map(|(written, id)| Some((written.name?, id)))
            {
                checker.declare(name, Symbol::Variable(id)).ok();
            }
            checker.statements_sharing_scope(statements, &mut body);
        });
        let defined = &mut self.session.program[id];
        defined.parameters = parameters;
        defined.body = body;
        defined.span = function.name.span;
        self.defined.push(id);
        Ok(())
    }

    fn signature(&mut self, function: &ast::Function<'s>) -> Outcome<(Type, Vec<VariableId>)> {
        let result = self.written_type(&function.result)?;
        let result = self.complete(result)?;
        self.qualifiers(&function.result, result, Place::Result)?;
        if self.program().types.has_sampler(result) {
            return Err(self.error(
                function.result.name.span,
                "a function cannot return a sampler",
            ));
        }
        if function.parameters.len() > limits::FUNCTION_PARAMETERS {
            return Err(self.error(
                function.name.span,
                format!(
                    "a function has at most {} parameters",
                    limits::FUNCTION_PARAMETERS
                ),
            ));
        }
        Ok((
            result,
            function
                .parameters
                .iter()
                .map(|parameter| self.parameter(parameter))
                .collect::<Outcome<_>>()?,
        ))
    }

    fn parameter(&mut self, parameter: &ast::Parameter<'s>) -> Outcome<VariableId> {
        let span = parameter.name.unwrap_or(parameter.ty.name).span;
        if parameter.ty.members.is_some() {
            return Err(self.error(
                parameter.ty.name.span,
                "a struct cannot be defined in a parameter list",
            ));
        }
        let base = self.written_type(&parameter.ty)?;
        let written = self.with_array(base, parameter.array.as_ref())?;
        let ty = self.complete(written)?;
        let qualifiers = self.qualifiers(&parameter.ty, ty, Place::Parameter)?;
        let direction = match qualifiers.storage {
            "out" => Direction::Out,
            "inout" => Direction::InOut,
            _ => Direction::In,
        };
        let opaque = self.program().types.has_sampler(ty);
        if ty == Type::Void {
            return Err(self.error(span, "a parameter cannot be `void`"));
        }
        if opaque && direction != Direction::In {
            return Err(self.error(span, "a sampler cannot be an `out` parameter"));
        }
        let name = parameter.name.map_or("unnamed", |name| name.text);
        let id = self
            .session
            .program
            .add_variable(name, ty, Storage::Parameter(direction), span);
        if qualifiers.constant || opaque {
            self.read_only.insert(id);
        }
        Ok(id)
    }

    /// Finds the earlier declaration of this overload, or adds it.
    fn register(
        &mut self,
        function: &ast::Function<'s>,
        result: Type,
        parameters: &[VariableId],
    ) -> Outcome<FunctionId> {
        let name = function.name;
        if self.strict && builtins::is_reserved(name.text) {
            let error = Error::new(
                name.span,
                format!(
                    "`{}` is built in, and GLSL ES 3.00 lets no shader redefine or overload it",
                    name.text
                ),
            );
            return Err(self.report(error.help(Some("give the function another name".into()))));
        }
        if !matches!(
            self.scope.innermost(name.text).map(|entry| &entry.symbol),
            Some(Symbol::Functions(_) | Symbol::Broken)
        ) {
            self.declare(name, Symbol::Functions(Default::default()))?;
        }
        let program = &mut self.session.program;
        let Some(Symbol::Functions(overloads)) = self
            .scope
            .innermost(name.text)
            .map(|entry| &mut entry.symbol)
        else {
            return Err(Reported);
        };
        let id = *overloads
            .entry(parameters.iter().map(|&id| program[id].ty).collect())
            .or_insert_with(|| {
                let id = program.add_function(Function {
                    name: name.text.into(),
                    parameters: parameters.to_vec(),
                    result,
                    body: Vec::new(),
                    span: name.span,
                    formula: false,
                });
                self.undefined.insert(id);
                id
            });
        let qualifiers = |id: &VariableId| {
            (
                program.direction(*id),
                self.read_only.contains(id) && self.strict,
            )
        };
        let first = &program[id];
        let difference = match first
            .parameters
            .iter()
            .map(qualifiers)
            .eq(parameters.iter().map(qualifiers))
        {
            _ if first.result != result => "result type",
            false => "set of parameter qualifiers",
            true => return Ok(id),
        };
        let error = Error::new(
            name.span,
            format!(
                "`{}` is declared again with another {difference}",
                name.text
            ),
        );
        let error = error.related(first.span, "first declared here");
        Err(self.report(error))
    }
}
