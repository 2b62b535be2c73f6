//! The state that every stage of one compilation shares.

use super::tree::{FunctionId, Program, Type};
use crate::compiler::source::{Errors, Outcome, Reported, Sources};

pub struct Session<'s> {
    pub sources: Sources<'s>,
    pub errors: Errors,
    pub program: Program,
    /// The built-ins written in GLSL that have been needed, by name and parameter types.
    pub formulas: naga::FastHashMap<(String, Vec<Type>), FunctionId>,
    /// The scalars of all constants so far.
    pub constant_components: usize,
    /// What was passed over without harm to the picture.
    pub notes: Vec<String>,
    /// The channels after the first that a shader has its own name for.
    pub channel_names: Vec<(usize, String)>,
}

impl<'s> Session<'s> {
    pub fn new(sources: Sources<'s>) -> Self {
        Self {
            sources,
            errors: Errors::default(),
            program: Program::default(),
            formulas: Default::default(),
            constant_components: 0,
            notes: Vec::new(),
            channel_names: Vec::new(),
        }
    }

    /// Adds a note once, though a stack may have a file twice.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Runs something that may be thrown away, and gives its errors instead of reporting them.
    pub fn attempt<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Errors) {
        let outer = std::mem::take(&mut self.errors);
        let result = run(self);
        (result, std::mem::replace(&mut self.errors, outer))
    }

    /// Runs a stage that carries on after errors, and fails if it reported any.
    pub fn stage<T>(&mut self, run: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (result, own) = self.attempt(run);
        let clean = own.count() == 0;
        self.errors.extend(own);
        if clean { result } else { Err(Reported) }
    }
}

/// Which GLSL a shader is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    /// The value of `__VERSION__`.
    pub version: u32,
    /// Whether `GL_ES` is defined.
    pub es: bool,
    /// Whether it is Godot's shading language, which has strings, its own predefined macros and
    /// rules for includes, and separate name spaces for functions and variables.
    pub is_godot: bool,
}

impl Language {
    pub const ES_300: Self = Self::glsl(300, true);
    pub const ES_100: Self = Self::glsl(100, true);
    pub const DESKTOP: Self = Self::glsl(330, false);
    pub const GODOT: Self = Self {
        is_godot: true,
        ..Self::DESKTOP
    };

    pub const fn glsl(version: u32, es: bool) -> Self {
        Self {
            version,
            es,
            is_godot: false,
        }
    }

    /// GLSL ES 3.00 is checked to the letter. The others share one lenient language, which adds
    /// implicit conversions and overloads of built-ins, and frees the reserved words.
    pub fn is_strict(self) -> bool {
        self == Self::ES_300
    }
}
