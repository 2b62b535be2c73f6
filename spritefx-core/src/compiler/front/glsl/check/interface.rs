//! The uniforms, inputs and outputs that the checker finds.

use crate::compiler::front::glsl::tree::{VariableId, Words};
use std::ops::Range;

/// A global through which a shader meets the outside.
#[derive(Clone, Debug)]
pub struct InterfaceVariable {
    pub id: VariableId,
    pub kind: InterfaceKind,
    /// The token of its name, and those of its whole declaration.
    pub position: usize,
    pub tokens: Range<usize>,
    /// A uniform's initialiser.
    pub initial: Option<Words>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterfaceKind {
    Uniform,
    Input,
    Output,
}
