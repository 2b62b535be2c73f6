//! Writes the vertex and fragment functions.

use super::Linker;
use crate::compiler::diagnostic::{Outcome, Reported};
use crate::compiler::input::BuiltInput;
use crate::compiler::lower::Entries;
use crate::compiler::transform::hoist;
use crate::compiler::tree::{FunctionId, Sampler, Storage, Type, VariableId};
use crate::{Dimension, Param, Scalar, layout};
use naga::FastHashSet;

/// The words that a vertex can pass flat: WebGL2 has 15 vectors, and the position takes one.
const FLAT_WORDS: usize = 56;
/// The most of those that the frame, the tint, the time and the seed take.
const FIXED_WORDS: usize = 7;

/// The words of the uniform struct that each sprite carries.
pub fn sprite_words(params: &[Param]) -> Vec<u32> {
    let own = params.iter().filter(|param| !param.shared);
    own.flat_map(|param| (0..param.ty.components()).map(|component| param.word(component) as u32)).collect()
}

/// Parameters that hold `words` words, four to a vector.
fn vectors(qualifier: &str, name: &str, words: usize) -> String {
    let vector = |first: usize| {
        format!(", {qualifier} {} {name}{}", ["uint", "uvec2", "uvec3", "uvec4"][(words - first).min(4) - 1], first / 4)
    };
    (0..words).step_by(4).map(vector).collect()
}

fn word_of(name: &str, index: usize) -> String {
    format!("{name}{}.{}", index / 4, &"xyzw"[index % 4..=index % 4])
}

/// The values that the vertex stage passes to every fragment of a sprite.
#[derive(Default)]
struct Carried(Vec<String>);

impl Carried {
    /// Takes a `uint` expression of the vertex stage, and gives the fragment stage's name for it.
    fn word(&mut self, value: String) -> String {
        self.0.push(value);
        word_of("carried", self.0.len() - 1)
    }

    /// The statement that gives a float or a vector the value that it had in the vertex stage.
    fn variable(&mut self, name: &str, size: u8) -> String {
        let components = "xyzw".chars().take(size.into());
        components
            .map(|part| {
                format!("{name}.{part} = uintBitsToFloat({});", self.word(format!("floatBitsToUint({name}.{part})")))
            })
            .collect()
    }
}

impl Linker<'_, '_> {
    pub(super) fn fullscreen_entries(&mut self) -> Outcome<Entries> {
        self.checker.generated_items(include_str!("fullscreen.glsl"))?;
        let vertex = self.checker.functions_named("vertex").pop().ok_or(Reported)?;
        let last = self.stage_functions()?;
        let uniforms = self.assign_uniforms(&self.used_by(&[last]), &mut |_| String::new());
        // The position comes from the varying, so that the viewport may lie anywhere in the target.
        let body = format!(
            "resolution = frame.resolution; time = float(frame.seconds) + frame.fraction; {uniforms}
             color = encode(stage{}(floor(uv * resolution) + 0.5));",
            self.stages.len() - 1
        );
        Ok(Entries { vertex, fragment: self.function("void", "fragment", "vec2 uv, out vec4 color", &body)? })
    }

    pub(super) fn sprite_entries(&mut self) -> Outcome<Entries> {
        let table = Sampler { dimension: Dimension::D2, texel: Scalar::Uint };
        self.declare("regions", Type::Sampler(table), Storage::Bound(layout::REGIONS_BINDING));
        self.declare("pixel_size", Type::VEC2, Storage::Private);
        self.checker.generated_items(include_str!("sprite.glsl"))?;
        self.atlas()?;
        let words = sprite_words(&self.gathered.params);
        let attribute = |word: usize| word_of("own", words.iter().position(|&own| own as usize == word).unwrap_or(0));

        let (mut in_vertex, mut hoisted) = (Vec::new(), String::new());
        let reaches = self.reaches(&mut in_vertex);
        let paddings = in_vertex.clone();
        let mut carried = Carried::default();
        let mut received = carried.variable("origin", 2) + &carried.variable("resolution", 2);
        let tint = carried.word("style.y".into());
        for (index, (id, function)) in self.hoist(FLAT_WORDS - FIXED_WORDS - words.len()).into_iter().enumerate() {
            let name = self.alias(id);
            hoisted += &format!("{name} = hoisted{index}();");
            received += &carried.variable(&name, self.checker.program()[id].ty.rows());
            in_vertex.push(function);
        }

        let last = self.stage_functions()?;
        let used = self.used_by(&[&[last], &paddings[..]].concat());
        for (name, input) in [("time", BuiltInput::Time), ("seed", BuiltInput::Seed)] {
            if self
                .stages
                .iter()
                .flat_map(|stage| stage.unit.inputs())
                .any(|(id, other)| other == input && used.contains(&id))
            {
                received += &carried.variable(name, 1);
            }
        }
        received += &self.assign_uniforms(&used, &mut |word| carried.word(attribute(word)));
        let count = self.stages.len();
        let fragment = format!(
            "{received} {reaches}
             pixel_size = max(vec2(length(vec2(dFdx(position.x), dFdy(position.x))), length(vec2(dFdx(position.y), dFdy(position.y)))), 1e-6);
             if ((output_flags & OUTPUT_MULTISAMPLED) != 0u) position = clamp(position, -reach{count}, resolution + reach{count});
             color = encode(stage{}(position) * bytes({tint}));",
            count - 1
        );

        let uniforms = self.assign_uniforms(&self.used_by(&in_vertex), &mut |word| attribute(word));
        let sent: String = carried
            .0
            .iter()
            .enumerate()
            .map(|(index, value)| format!("{} = {value};", word_of("carried", index)))
            .collect();
        let vertex = format!(
            "uvec4 region = find_region(style.w >> 2u & (MAX_REGIONS - 1u)); origin = halves(region.x); resolution = halves(region.y);
             time = float(frame.seconds - int(start.x)) + (frame.fraction - halves(start.y).x / 65536.0);
             seed = halves(start.y).y / 65536.0;
             {uniforms} {reaches} {hoisted} {sent}
             position = corner_position(vertex_index, region, reach{count});
             clip_position = region.y == 0u ? vec4(0.0) : place(position, placement, style);"
        );
        let inputs =
            format!("uint vertex_index, vec4 placement, uvec4 style, uvec2 start{}", vectors("in", "own", words.len()));
        let outputs =
            format!("out vec4 clip_position, out vec2 position{}", vectors("out", "carried", carried.0.len()));
        Ok(Entries {
            vertex: self.function("void", "vertex", &format!("{inputs}, {outputs}"), &vertex)?,
            fragment: self.function(
                "void",
                "fragment",
                &format!("vec2 position{}, out vec4 color", vectors("in", "carried", carried.0.len())),
                &fragment,
            )?,
        })
    }

    /// Declares `reachN`, the texels that the stages before N draw beyond the frame. Gives the
    /// statements that compute them, and adds the functions that those call to `functions`.
    fn reaches(&mut self, functions: &mut Vec<FunctionId>) -> String {
        self.declare("reach0", Type::VEC2, Storage::Private);
        let mut text = String::new();
        for (index, stage) in self.stages.iter().enumerate() {
            let next = format!("reach{}", index + 1);
            self.declare(&next, Type::VEC2, Storage::Private);
            for padding in &stage.unit.paddings {
                let name = format!("padding{}", functions.len());
                functions.push(self.expose(&name, padding.clone()));
                text += &format!("{next} = max({next}, ceil(min({name}(), float(MOST_PADDING))));");
            }
            text += &format!("{next} += reach{index};");
        }
        text
    }

    /// Moves work to the vertex stage. Gives each new variable, and the function `hoistedN` for it.
    fn hoist(&mut self, room: usize) -> Vec<(VariableId, FunctionId)> {
        let (mut room, mut hoisted) = (if self.optimize { room as u32 } else { 0 }, Vec::new());
        for stage in self.stages {
            let steady = stage
                .unit
                .bindings
                .iter()
                .filter(|binding| binding.value.input().is_none_or(|input| !input.varies_by_pixel()));
            let uniforms: FastHashSet<VariableId> = steady.map(|binding| binding.variable).collect();
            for (id, value) in hoist(self.program(), stage.unit.entry, &uniforms, room) {
                room -= u32::from(value.ty.rows());
                hoisted.push((id, self.expose(&format!("hoisted{}", hoisted.len()), value)));
            }
        }
        hoisted
    }
}
