//! Writes the vertex and fragment functions.

use super::Linker;
use super::varyings::{UINTS, Varyings, scalar, vectors};
use crate::compiler::front::glsl::lower::Entries;
use crate::compiler::front::glsl::tree::{FunctionId, Sampler, Storage, Type};
use crate::compiler::front::input::BuiltInput;
use crate::compiler::source::Outcome;
use crate::compiler::transform::Room;
use crate::{Dimension, Param, Scalar, abi};

/// The scalars that a vertex can pass on besides the first vector: WebGL2 has 15 vectors.
const VARYING_WORDS: usize = 56;
/// A sprite with no more parameters than this has room for the values that only save work.
const ROOMY_WORDS: usize = 32;
const INTERPOLATED_WORDS: usize = 8;

/// The words of the uniform struct that each sprite carries.
pub fn sprite_words(params: &[Param]) -> Vec<u32> {
    let own = params.iter().filter(|param| !param.shared);
    own.flat_map(|param| (0..param.ty.components()).map(|component| param.word(component) as u32))
        .collect()
}

impl Linker<'_, '_> {
    /// One triangle that covers the viewport. The position comes from a varying, so that the
    /// viewport may lie anywhere in the target. Nothing is hoisted: a driver does more with a
    /// value from a uniform buffer than with one from a varying.
    pub(super) fn fullscreen_entries(&mut self) -> Outcome<Entries> {
        let last = self.stage_functions()?;
        let uniforms = self.assign_uniforms(&self.used_by(&[last]), &mut |_| String::new());
        let vertex = "uv = vec2(vertex_index & 1u, vertex_index >> 1u) * 2.0; clip_position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);";
        let fragment = format!(
            "resolution = frame.resolution; time = float(frame.seconds) + frame.fraction; {uniforms}
             color = encode(stage{}(floor(uv * resolution) + 0.5));",
            self.stages.len() - 1
        );
        let parameters = "uint vertex_index, out vec4 clip_position, out vec2 uv";
        self.entries(
            (parameters, vertex),
            ("vec2 uv, out vec4 color", &fragment),
            &Varyings::default(),
        )
    }

    /// Each pair is a function's own parameters and its body.
    fn entries(
        &mut self,
        vertex: (&str, &str),
        fragment: (&str, &str),
        varyings: &Varyings,
    ) -> Outcome<Entries> {
        Ok(Entries {
            vertex: self.function(
                "void",
                "vertex",
                &format!("{}{}", vertex.0, varyings.parameters("out")),
                vertex.1,
            )?,
            fragment: self.function(
                "void",
                "fragment",
                &format!("{}{}", fragment.0, varyings.parameters("in")),
                fragment.1,
            )?,
        })
    }

    pub(super) fn sprite_entries(&mut self) -> Outcome<Entries> {
        let table = Sampler {
            dimension: Dimension::D2,
            texel: Scalar::Uint,
        };
        self.declare(
            "regions",
            Type::Sampler(table),
            Storage::Bound(abi::REGIONS_BINDING),
        );
        self.checker.generated_items(include_str!("sprite.glsl"))?;
        let (_, atlas_flags) = self.atlas()?;
        let words = sprite_words(&self.interface.params);
        let count = self.stages.len();
        let attribute = |word: usize| {
            scalar(
                "own",
                words
                    .iter()
                    .position(|&own| own as usize == word)
                    .unwrap_or(0),
            )
        };

        let mut varyings = Varyings::default();
        let mut in_vertex = Vec::new();
        let is_roomy = words.len() <= ROOMY_WORDS;
        self.has_window =
            is_roomy && self.runs_in_place(0) && self.stages[0].behaviour.reads_in_place;
        varyings.variable("origin", Type::VEC2, false);
        varyings.variable("resolution", Type::VEC2, false);
        if self.has_window {
            varyings.variable("window", Type::VEC4, false);
        }
        if is_roomy {
            varyings.variable("tint", Type::VEC4, false);
        } else {
            let packed = varyings.word("style.y".into());
            varyings.received += &format!("tint = bytes({packed});");
        }
        let reaches = self.reaches(&mut in_vertex);
        let paddings = in_vertex.clone();
        let is_padded = self.is_padded();
        let interpolated = if is_roomy { INTERPOLATED_WORDS } else { 0 };
        // Two more words are kept for the time and the seed.
        let flat = VARYING_WORDS - interpolated - varyings.flat_words() - words.len() - 2;
        let hoisted = self.hoist(
            Room {
                flat: flat as u32,
                interpolated: interpolated as u32,
            },
            &mut varyings,
            &mut in_vertex,
        );

        let last = self.stage_functions()?;
        let used = self.used_by(&[&[last], &paddings[..]].concat());
        for (name, input) in [("time", BuiltInput::Time), ("seed", BuiltInput::Seed)] {
            if self
                .stages
                .iter()
                .flat_map(|stage| stage.unit.inputs())
                .any(|(id, other)| other == input && used.contains(&id))
            {
                varyings.variable(name, Type::FLOAT, false);
            }
        }
        let uniforms = self.assign_uniforms(&used, &mut |word| varyings.word(attribute(word)));
        let fragment = format!(
            "{} {uniforms} {reaches} own_spot = spot.zw; pixel_size = texels_per_pixel(spot.xy);
             color = encode(stage{}(spot.xy) * tint);",
            varyings.received,
            count - 1
        );

        let used = self.used_by(&in_vertex);
        let uniforms = self.assign_uniforms(&used, &mut |word| attribute(word));
        let positions: String = (0..count)
            .map(|stage| self.assign_positions(stage, &used))
            .collect();
        let vertex = format!(
            "uvec4 region = begin_sprite(style, start); {uniforms} {reaches}
             vec2 position = corner_position(vertex_index, region, reach{count}); {positions} {hoisted} {}
             spot = vec4(position, find_own_spot(position, {atlas_flags}, {is_padded}));
             clip_position = region.y == 0u ? vec4(0.0) : place_crisply(position, placement, style, {atlas_flags});",
            varyings.sent()
        );
        let attributes = format!(
            "uint vertex_index, vec4 placement, uvec4 style, uvec2 start{}",
            vectors("in", UINTS, "own", words.len())
        );
        self.entries(
            (
                &format!("{attributes}, out vec4 clip_position, out vec4 spot"),
                &vertex,
            ),
            ("vec4 spot, out vec4 color", &fragment),
            &varyings,
        )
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
                text += &format!("{next} = max({next}, ceil(min({name}(), float(MAX_PADDING))));");
            }
            text += &format!("{next} += reach{index};");
        }
        text
    }
}
