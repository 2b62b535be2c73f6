//! What a dialect makes of a file: passes, and the roles of their uniforms.

use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::preprocess::Preprocessed;
use crate::compiler::front::glsl::session::Language;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::Wire;
use crate::compiler::source::{Outcome, Span};
use crate::{Buffer, Param};

/// One file's passes, in running order. The last draws the picture.
pub struct Plan<'s> {
    pub passes: Vec<PassPlan<'s>>,
    /// A [`crate::SizeOp::Param`] in these counts the file's own parameters.
    pub buffers: Vec<Buffer>,
}

pub struct PassPlan<'s> {
    pub text: Preprocessed<'s>,
    pub language: Language,
    pub dialect: Dialect,
    /// An index into [`Plan::buffers`].
    pub target: Option<u32>,
    /// Where to report what has no place of its own.
    pub span: Span,
}

pub struct Dialect {
    /// Declarations in a scope outside the shader's.
    pub prelude: String,
    /// Writes the body of a function that runs the shader and returns its colour.
    pub entry: fn(&mut Checker<'_, '_>, &[InterfaceVariable], Span) -> Outcome<String>,
    /// What uniforms with no annotation are, by name. The last entry for a name counts.
    pub roles: Vec<(String, Role)>,
    /// The channels for samplers that have no role or annotation. The rest become named textures.
    pub spare_channels: Vec<u32>,
    /// Whether `// = value` gives a default.
    pub comment_defaults: bool,
}

#[derive(Clone, Debug)]
pub enum Role {
    Input(BuiltInput),
    Param(Param),
    Texture(Wire),
}

impl<'s> Plan<'s> {
    pub(super) fn single(
        text: Preprocessed<'s>,
        language: Language,
        dialect: Dialect,
        span: Span,
    ) -> Self {
        Self {
            passes: vec![PassPlan {
                text,
                language,
                dialect,
                target: None,
                span,
            }],
            buffers: Vec::new(),
        }
    }
}
