//! An annotation that has found its uniform.

use crate::compiler::front::glsl::preprocess::Comment;

/// An annotation of one uniform. The keyword of a gl-transitions default is `=`.
#[derive(Clone, Copy)]
pub struct Attached<'a, 's> {
    pub keyword: &'static str,
    pub rest: &'s str,
    pub comment: &'a Comment<'s>,
    /// Whether it is about no other uniform.
    pub alone: bool,
}
