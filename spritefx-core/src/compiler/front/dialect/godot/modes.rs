//! `render_mode`: how a shader is blended, and what `VERTEX` is measured in.

use super::version::Version;
use crate::Blend;
use crate::compiler::front::glsl::preprocess::Token;
use crate::compiler::source::{Error, Errors};

const BLENDS: [(&str, Option<Blend>); 6] = [
    ("blend_mix", None),
    ("blend_add", Some(Blend::Additive)),
    ("blend_sub", Some(Blend::Subtractive)),
    ("blend_mul", Some(Blend::Multiply)),
    ("blend_premul_alpha", Some(Blend::Premultiplied)),
    ("blend_disabled", Some(Blend::Replace)),
];

const OTHERS: [&str; 3] = ["unshaded", "skip_vertex_transform", "world_vertex_coords"];

#[derive(Clone, Copy, Default)]
pub struct Modes {
    /// `None` leaves the usual one.
    pub blend: Option<Blend>,
    /// Whether `vertex()` gets `VERTEX` in the world.
    pub starts_transformed: bool,
    /// Whether it leaves it transformed.
    pub ends_transformed: bool,
}

impl Modes {
    pub fn read(words: &[Token<'_>], version: Version, errors: &mut Errors) -> Self {
        let mut modes = Self::default();
        let mut first_blend = None;
        for word in words {
            let error = |message: String| Error::new(word.span, message);
            let blend = BLENDS.iter().find(|(name, _)| *name == word.text);
            match (word.text, blend, first_blend) {
                (_, Some(&(_, blend)), None) => {
                    modes.blend = blend;
                    first_blend = Some(word.span);
                }
                (_, Some(_), Some(first)) => {
                    let error = error("a shader has one blend mode".into());
                    errors.report(error.related(first, "the first one"));
                }
                ("unshaded", ..) => {}
                ("skip_vertex_transform", ..) => modes.ends_transformed = true,
                ("world_vertex_coords", ..) => {
                    modes.starts_transformed = true;
                    modes.ends_transformed = true;
                }
                ("light_only", ..) => {
                    let message = "`light_only` draws only under Godot's 2D lights, which \
                                   spritefx does not have";
                    errors.report(error(message.into()));
                }
                (name, ..) => {
                    let known = BLENDS.map(|(name, _)| name).into_iter().chain(OTHERS);
                    let message = format!("a `canvas_item` shader has no render mode `{name}`");
                    errors.report(error(message).suggest(name, known));
                }
            }
        }
        // Godot 3 obeys `blend_disabled` only in a transparent viewport, and otherwise mixes.
        if version == Version::Three {
            modes.blend.take_if(|blend| *blend == Blend::Replace);
        }
        modes
    }
}
