//! Gives each uniform of a stage its value: from the frame, the parameters' buffer, or the sprite.

use super::{Linker, Surface};
use crate::compiler::front::bind::BoundTo;
use crate::compiler::front::glsl::tree::{Op, VariableId, each_root_mut};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::ParamId;
use crate::compiler::front::unit::Unit;
use crate::compiler::source::Outcome;
use crate::{Param, ParamType, Scalar, Source, abi};
use naga::{FastHashMap, FastHashSet};

/// Gives the GLSL for one `uint` of a sprite's parameters, by its word in the uniform struct.
pub type SpriteWord<'a> = &'a mut dyn FnMut(usize) -> String;

/// The name of a parameter's member in the uniform struct.
fn member(param: &Param) -> String {
    format!("u_{}_at{}", param.field_name(), param.offset * 4)
}

fn element_type(param: &Param) -> ParamType {
    ParamType {
        length: None,
        ..param.ty
    }
}

/// A parameter, or the element `index` of an array, from the uniform struct.
fn from_buffer(param: &Param) -> String {
    let ty = element_type(param);
    let member = member(param);
    if !param.ty.is_padded() {
        return format!("{ty}(params.{member})");
    }
    let first = if param.ty.length.is_some() {
        format!("index * {} + ", ty.columns)
    } else {
        String::new()
    };
    let columns: Vec<String> = (0..ty.columns)
        .map(|column| {
            format!(
                "params.{member}[{first}{column}].{}",
                &"xyzw"[..ty.rows as usize]
            )
        })
        .collect();
    format!("{ty}({})", columns.join(", "))
}

/// A whole parameter from the bits of its components.
fn from_words(param: &Param, mut word: impl FnMut(usize) -> String) -> String {
    let ty = element_type(param);
    let cast = if param.ty.scalar == Scalar::Float {
        "uintBitsToFloat"
    } else {
        ""
    };
    let components: Vec<String> = (0..param.ty.components())
        .map(|component| format!("{cast}({})", word(component)))
        .collect();
    let elements: Vec<String> = components
        .chunks(ty.components())
        .map(|element| format!("{ty}({})", element.join(", ")))
        .collect();
    if param.ty.length.is_some() {
        format!("{ty}[]({})", elements.join(", "))
    } else {
        elements.concat()
    }
}

impl Linker<'_, '_> {
    /// Declares the uniform struct, with every gap spelt out so that its offsets are the Rust struct's.
    pub(super) fn declare_params(&mut self) -> Outcome<()> {
        let mut members = String::new();
        let mut end = 0;
        let pad = |words: std::ops::Range<u32>| {
            words
                .map(|word| format!("uint padding_at{};", word * 4))
                .collect::<String>()
        };
        for param in &self.interface.params {
            let scalar = if param.ty.scalar == Scalar::Bool {
                Scalar::Uint
            } else {
                param.ty.scalar
            };
            let padded = ParamType {
                scalar,
                rows: 4,
                columns: 1,
                length: Some(param.ty.vectors()),
            };
            let stored = if param.ty.is_padded() {
                padded
            } else {
                ParamType { scalar, ..param.ty }
            };
            members += &format!("{}{stored} {};", pad(end..param.offset), member(param));
            end = param.offset + param.ty.words();
        }
        members += &pad(end..self.interface.uniform_words());
        self.checker.generated_items(&format!(
            "struct Params {{ {members} }}; uniform Params params;"
        ))?;
        self.bind("params", abi::PARAMS_BINDING)
    }

    fn is_in_buffer(&self, param: &Param) -> bool {
        param.shared || self.surface != Surface::Sprite
    }

    /// Reads elements of array parameters straight from the buffer, so that no pixel copies an array.
    pub(super) fn replace_array_reads(&mut self, unit: &Unit) -> Outcome<()> {
        let mut readers = FastHashMap::default();
        for binding in unit
            .bindings
            .iter()
            .filter(|binding| binding.path.is_empty())
        {
            if let BoundTo::Param(id @ ParamId::Live(_)) = binding.value
                && let param = self.interface.param(id)
                && let Some(length) = param.ty.length.filter(|_| self.is_in_buffer(param))
            {
                for index_type in ["int", "uint"] {
                    let body = format!(
                        "int index = int(clamp(wanted, {index_type}(0), {index_type}({}))); return {};",
                        length - 1,
                        from_buffer(param)
                    );
                    let reader = self.function(
                        &element_type(param).to_string(),
                        &member(param),
                        &format!("{index_type} wanted"),
                        &body,
                    )?;
                    let program = self.checker.program();
                    readers.insert(
                        (binding.variable, program[program[reader].parameters[0]].ty),
                        reader,
                    );
                }
            }
        }
        for id in self
            .program()
            .reachable(&[unit.entry])
            .into_iter()
            .filter(|_| !readers.is_empty())
        {
            each_root_mut(&mut self.program()[id].body, &mut |root| {
                root.each_mut(&mut |expr| {
                    if let (Op::Index, [array, index]) = (&expr.op, &expr.operands[..])
                        && let Some(&reader) = array
                            .variable()
                            .and_then(|array| readers.get(&(array, index.ty)))
                    {
                        expr.op = Op::Call(reader);
                        expr.operands.remove(0);
                    }
                });
            });
        }
        Ok(())
    }

    /// The statements that set each of `used` that follows a stage's `position`.
    pub(super) fn assign_positions(
        &mut self,
        stage: usize,
        used: &FastHashSet<VariableId>,
    ) -> String {
        let inputs = self.stages[stage]
            .unit
            .inputs()
            .filter(|(id, input)| input.varies_by_pixel() && used.contains(id));
        inputs
            .map(|(id, input)| self.assign_input(id, input, stage))
            .collect()
    }

    fn assign_input(&mut self, id: VariableId, input: BuiltInput, stage: usize) -> String {
        let is_picture = stage > 0 || self.surface == Surface::Sprite;
        let is_replaced = self.stages[stage].unit.channels[0] == Source::Texture(0) && is_picture;
        let value = input.definition().0.replace(
            "channel0_size",
            if is_replaced {
                "vec3(resolution, 1.0)"
            } else {
                "frame.channel_sizes[0].xyz"
            },
        );
        let program = self.checker.program();
        let cast = if program[id].ty.scalar().is_some() {
            program.types.name(program[id].ty)
        } else {
            String::new()
        };
        format!("{} = {cast}({value});", self.alias(id))
    }

    /// The statements that set each of `used` that is the same for all pixels.
    pub(super) fn assign_uniforms(
        &mut self,
        used: &FastHashSet<VariableId>,
        sprite_word: SpriteWord<'_>,
    ) -> String {
        let mut text = String::new();
        for (index, stage) in self.stages.iter().enumerate() {
            for binding in stage
                .unit
                .bindings
                .iter()
                .filter(|binding| used.contains(&binding.variable))
            {
                let id = match binding.value {
                    BoundTo::Input(input) if input.varies_by_pixel() => continue,
                    BoundTo::Input(input) => {
                        text += &self.assign_input(binding.variable, input, index);
                        continue;
                    }
                    BoundTo::Param(id) => id,
                };
                let param = self.interface.param(id);
                let target = self.alias(binding.variable) + &binding.path;
                text += &match (id, param.ty.length) {
                    (ParamId::Baked(_), _) => format!(
                        "{target} = {};",
                        from_words(param, |component| format!("{}u", param.default[component]))
                    ),
                    _ if !self.is_in_buffer(param) => {
                        format!(
                            "{target} = {};",
                            from_words(param, |component| sprite_word(param.word(component)))
                        )
                    }
                    (_, Some(length)) => format!(
                        "for (int index = 0; index < {length}; index++) {target}[index] = {};",
                        from_buffer(param)
                    ),
                    (_, None) => format!("{target} = {};", from_buffer(param)),
                };
            }
        }
        text
    }
}
