//! The values that the vertex stage passes to the fragment stage, and the work moved there.

use super::Linker;
use crate::compiler::front::glsl::tree::{FunctionId, Type, VariableId};
use crate::compiler::transform::{Room, hoist};

/// Parameters that hold `count` scalars, four to a vector. `types` names one to four of them.
pub fn vectors(qualifier: &str, types: [&str; 4], name: &str, count: usize) -> String {
    (0..count)
        .step_by(4)
        .map(|first| {
            format!(
                ", {qualifier} {} {name}{}",
                types[(count - first).min(4) - 1],
                first / 4
            )
        })
        .collect()
}

pub const UINTS: [&str; 4] = ["uint", "uvec2", "uvec3", "uvec4"];
const FLOATS: [&str; 4] = ["float", "vec2", "vec3", "vec4"];

/// One scalar of what [`vectors`] declares.
pub fn scalar(name: &str, index: usize) -> String {
    format!("{name}{}.{}", index / 4, &"xyzw"[index % 4..=index % 4])
}

#[derive(Default)]
pub struct Varyings {
    /// The vertex stage's expression for each `uint`, and for each interpolated `float`.
    flat: Vec<String>,
    interpolated: Vec<String>,
    /// The statements that put them back into variables in the fragment stage.
    pub received: String,
}

impl Varyings {
    /// Takes a `uint` expression of the vertex stage, and gives the fragment stage's name for it.
    pub fn word(&mut self, value: String) -> String {
        self.flat.push(value);
        scalar("carried", self.flat.len() - 1)
    }

    /// Gives a global of floats the value that it has in the vertex stage.
    pub fn variable(&mut self, name: &str, ty: Type, is_interpolated: bool) {
        let (columns, rows) = ty.shape();
        for index in 0..usize::from(columns * rows) {
            let column = index / usize::from(rows);
            let row = index % usize::from(rows);
            let part = format!(
                "{name}{}.{}",
                if columns > 1 {
                    format!("[{column}]")
                } else {
                    String::new()
                },
                &"xyzw"[row..=row]
            );
            let value = if is_interpolated {
                self.interpolated.push(part.clone());
                scalar("blended", self.interpolated.len() - 1)
            } else {
                format!(
                    "uintBitsToFloat({})",
                    self.word(format!("floatBitsToUint({part})"))
                )
            };
            self.received += &format!("{part} = {value};");
        }
    }

    pub fn flat_words(&self) -> usize {
        self.flat.len()
    }

    /// Each starts with a comma.
    pub fn parameters(&self, qualifier: &str) -> String {
        vectors(qualifier, FLOATS, "blended", self.interpolated.len())
            + &vectors(qualifier, UINTS, "carried", self.flat.len())
    }

    pub fn sent(&self) -> String {
        let assign = |name: &str, values: &[String]| -> String {
            values
                .iter()
                .enumerate()
                .map(|(index, value)| format!("{} = {value};", scalar(name, index)))
                .collect()
        };
        assign("blended", &self.interpolated) + &assign("carried", &self.flat)
    }
}

impl Linker<'_, '_> {
    /// Whether a stage runs only at the fragment's own position.
    pub(super) fn runs_in_place(&self, stage: usize) -> bool {
        self.optimize
            && self.stages[stage + 1..]
                .iter()
                .all(|later| later.behaviour.reads_in_place && !later.behaviour.fetches)
    }

    /// Moves work to the vertex stage. Gives the statements that do it there, and adds the
    /// functions that they call to `functions`.
    pub(super) fn hoist(
        &mut self,
        mut room: Room,
        varyings: &mut Varyings,
        functions: &mut Vec<FunctionId>,
    ) -> String {
        let mut text = String::new();
        let stages = if self.optimize { self.stages } else { &[] };
        for (index, stage) in stages.iter().enumerate() {
            let is_usable = |&(id, varies): &(VariableId, bool)| {
                let is_float = self.checker.program()[id].ty.scalar() == Some(crate::Scalar::Float);
                !varies || (room.interpolated > 0 && is_float && self.runs_in_place(index))
            };
            let inputs = stage.unit.bindings.iter().map(|binding| {
                (
                    binding.variable,
                    binding
                        .value
                        .input()
                        .is_some_and(|input| input.varies_by_pixel()),
                )
            });
            let inputs = inputs.filter(is_usable).collect();
            for hoisted in hoist(self.program(), stage.unit.entry, &inputs, &mut room) {
                let name = self.alias(hoisted.variable);
                let function = format!("hoisted{}", functions.len());
                varyings.variable(&name, hoisted.value.ty, hoisted.is_linear);
                functions.push(self.expose(&function, hoisted.value));
                text += &format!("{name} = {function}();");
            }
        }
        text
    }
}
