//! Functions that the compiler writes in GLSL when a shader first needs them.

use super::Checker;
use super::scope::Symbol;
use crate::compiler::front::glsl::builtins::{Formula, Overload};
use crate::compiler::front::glsl::tree::{FunctionId, Type};
use crate::compiler::source::{Outcome, Reported};

impl Checker<'_, '_> {
    /// The function for one overload of a built-in.
    pub(super) fn formula(
        &mut self,
        name: &str,
        overload: &Overload,
        formula: &Formula,
    ) -> Outcome<FunctionId> {
        let body = || format!("return {};", formula.text(&overload.parameters));
        let id = self.instantiate(
            name,
            &overload.parameters,
            overload.out,
            overload.result,
            body,
        )?;
        self.session.program[id].formula = overload.out.is_none();
        Ok(id)
    }

    /// The function for `==` on an array or a struct.
    pub(super) fn equality(&mut self, ty: Type) -> Outcome<FunctionId> {
        let members: Vec<String> = self
            .program()
            .types
            .members(ty)
            .iter()
            .map(|member| format!("a.{0} == b.{0}", member.name))
            .collect();
        let length = self.program().types.array(ty).map(|(_, length)| length);
        self.instantiate("same", &[ty, ty], None, Type::BOOL, || match length {
            Some(length) => format!(
                "for (int i = 0; i < {length}; i++) if (a[i] != b[i]) return false; return true;"
            ),
            None => {
                members
                    .iter()
                    .map(|same| format!("if (!({same})) return false; "))
                    .collect::<String>()
                    + "return true;"
            }
        })
    }

    fn instantiate(
        &mut self,
        name: &str,
        parameters: &[Type],
        out: Option<usize>,
        result: Type,
        body: impl FnOnce() -> String,
    ) -> Outcome<FunctionId> {
        let key = (name.to_owned(), parameters.to_vec());
        if let Some(&id) = self.session.formulas.get(&key) {
            return Ok(id);
        }
        let mut checker = Checker::new(self.session);
        checker.alias("T", Symbol::Type(result));
        let mut list = Vec::new();
        for (index, (&ty, letter)) in parameters.iter().zip('A'..).enumerate() {
            checker.alias(&letter.to_string(), Symbol::Type(ty));
            list.push(format!(
                "{}{letter} {}",
                if out == Some(index) { "out " } else { "" },
                letter.to_ascii_lowercase()
            ));
        }
        checker.generated_items(&format!("T formula({}) {{ {} }}", list.join(", "), body()))?;
        let id = *checker.functions_named("formula").first().ok_or(Reported)?;
        self.session.program[id].name = format!("glsl_{name}");
        self.session.formulas.insert(key, id);
        Ok(id)
    }
}
