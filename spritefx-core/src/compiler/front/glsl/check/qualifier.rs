//! Which qualifiers may stand where, and in what order.

use super::Checker;
use crate::Scalar;
use crate::compiler::front::glsl::parse::ast::TypeSpec;
use crate::compiler::front::glsl::tree::Type;
use crate::compiler::source::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Global,
    Local,
    Parameter,
    Member,
    Result,
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers<'s> {
    pub constant: bool,
    /// `uniform`, `in`, `out` or `inout`, with `varying` read as `in`; or empty.
    pub storage: &'s str,
}

const PRECISION: u8 = 6;

/// A qualifier's place in the order that GLSL ES 3.00 demands.
fn rank(qualifier: &str) -> u8 {
    match qualifier {
        "layout" => 0,
        "invariant" | "precise" => 1,
        "flat" | "smooth" | "noperspective" => 2,
        "centroid" => 3,
        "const" => 4,
        "lowp" | "mediump" | "highp" => PRECISION,
        _ => 5,
    }
}

impl<'s> Checker<'_, 's> {
    pub(super) fn qualifiers(
        &mut self,
        spec: &TypeSpec<'s>,
        ty: Type,
        place: Place,
    ) -> Outcome<Qualifiers<'s>> {
        let mut found = Qualifiers::default();
        for (index, qualifier) in spec.qualifiers.iter().enumerate() {
            let text = qualifier.text;
            let allowed = match (text, place) {
                ("attribute", _) => false,
                ("varying", _) => place == Place::Global && !self.strict,
                ("inout", _) => place == Place::Parameter,
                ("in" | "out", Place::Parameter)
                | ("const", Place::Local | Place::Parameter)
                | (_, Place::Global) => true,
                ("layout", Place::Member) | ("precise", _) => true,
                _ => rank(text) == PRECISION || (text == "const" && !self.strict),
            };
            if !allowed {
                let place = match place {
                    Place::Global => "a global of a fragment shader of this version",
                    Place::Local => "a local variable",
                    Place::Parameter => "a parameter",
                    Place::Member => "a member",
                    Place::Result => "a function's result",
                };
                return Err(self.error(qualifier.span, format!("`{text}` cannot qualify {place}")));
            }
            if let Some(before) = spec.qualifiers[..index]
                .last()
                .filter(|before| self.strict && rank(before.text) >= rank(text))
            {
                return Err(self.error(
                    qualifier.span,
                    format!("`{text}` cannot follow `{}`", before.text),
                ));
            }
            let element = self
                .program()
                .types
                .array(ty)
                .map_or(ty, |(element, _)| element);
            if rank(text) == PRECISION
                && self.strict
                && matches!(element, Type::Vector(Scalar::Bool, _) | Type::Struct(_))
            {
                return Err(self.error(
                    qualifier.span,
                    format!("`{}` cannot have a precision", self.type_name(element)),
                ));
            }
            match text {
                "const" => found.constant = true,
                "varying" => found.storage = "in",
                "uniform" | "in" | "out" | "inout" => found.storage = text,
                _ => {}
            }
        }
        let needs_storage = spec.qualifiers.iter().find(|qualifier| {
            (2..=3).contains(&rank(qualifier.text)) || qualifier.text == "invariant"
        });
        match (needs_storage, found.storage) {
            (Some(qualifier), "" | "uniform") => Err(self.error(
                qualifier.span,
                format!("`{}` needs `in` or `out`", qualifier.text),
            )),
            (_, storage)
                if found.constant
                    && !storage.is_empty()
                    && (place, storage) != (Place::Parameter, "in") =>
            {
                Err(self.error(
                    spec.name.span,
                    format!("`const` cannot go with `{storage}`"),
                ))
            }
            _ => Ok(found),
        }
    }

    /// Checks `precision highp T;`, which has no effect: everything is computed in `highp`.
    pub(super) fn precision(&mut self, spec: &TypeSpec<'s>) -> Outcome<()> {
        let takes_precision = matches!(
            Type::from_name(spec.name.text),
            Some(Type::FLOAT | Type::INT | Type::Sampler(_))
        );
        match spec.qualifiers[..] {
            [only] if rank(only.text) == PRECISION && takes_precision && spec.array.is_none() => {
                Ok(())
            }
            _ => Err(self.error(
                spec.name.span,
                "expected `precision`, then `lowp`, `mediump` or `highp`, \
                 then `float`, `int` or a sampler",
            )),
        }
    }
}
