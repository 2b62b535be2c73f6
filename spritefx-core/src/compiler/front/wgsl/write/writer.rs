//! The state of one translation.

use super::names::Names;
use crate::compiler::front::wgsl::annotations::Annotations;
use crate::compiler::front::wgsl::declarations::Declarations;
use crate::compiler::front::wgsl::helpers::Helpers;
use crate::compiler::front::wgsl::parse::Parsed;
use crate::compiler::front::wgsl::text::Text;
use crate::compiler::front::wgsl::uses::Uses;
use crate::compiler::ir::{GlobalId, TypeId};
use crate::compiler::source::{Error, Span};
use naga::{FastHashMap, FastHashSet, Handle, Module};

pub type Written<T> = Result<T, Error>;

/// Something at module scope that has a name in the GLSL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Type(TypeId),
    /// The struct that holds an array of this type, since GLSL has no arrays of arrays.
    Row(TypeId),
    Zero(TypeId),
    Global(GlobalId),
    Constant(Handle<naga::Constant>),
    Override(Handle<naga::Override>),
    /// An index into [`Writer::parts`].
    Part(usize),
}

/// A uniform, or a part of one.
#[derive(Clone)]
pub enum Part {
    /// The code for a parameter or an input.
    Value(String),
    /// One that is left out, as padding is.
    Zero(TypeId),
    /// A struct, or an array of structs or of arrays, and the indices of its parts.
    Whole(TypeId, Vec<usize>),
}

pub struct Writer<'a> {
    pub parsed: &'a Parsed,
    pub module: &'a Module,
    pub declarations: &'a Declarations<'a>,
    pub annotations: &'a Annotations<'a>,
    pub helpers: &'a Helpers,
    /// What the effect uses, and what the file's other entry points do.
    pub uses: &'a Uses,
    pub elsewhere: &'a Uses,
    pub out: Text,
    pub names: Names,
    /// The code for each item that has been declared.
    pub items: FastHashMap<Item, String>,
    pub parts: Vec<Part>,
    /// The index of each uniform among the parts.
    pub uniforms: FastHashMap<GlobalId, usize>,
    /// The subjects whose annotations have been written.
    pub described: FastHashSet<usize>,
    /// The index of the `@group` that has been written last.
    pub group: Option<usize>,
    /// If `discard` must wait for the shader's end, the global that records it.
    pub discarded: Option<String>,
    /// The types that are being written, each for a part of the one before.
    pub depth: usize,
    /// The last place in the user's code that was passed.
    pub span: Span,
    functions: FastHashMap<String, String>,
}

/// WGSL's items all have names.
pub fn name_of(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}

impl<'a> Writer<'a> {
    pub fn new(
        parsed: &'a Parsed,
        declarations: &'a Declarations<'a>,
        annotations: &'a Annotations<'a>,
        helpers: &'a Helpers,
        uses: &'a Uses,
        elsewhere: &'a Uses,
    ) -> Self {
        Self {
            parsed,
            module: &parsed.module,
            declarations,
            annotations,
            helpers,
            uses,
            elsewhere,
            out: helpers.header.clone(),
            names: Names::new(helpers.taken.clone()),
            items: FastHashMap::default(),
            parts: Vec::new(),
            uniforms: FastHashMap::default(),
            described: FastHashSet::default(),
            group: None,
            discarded: None,
            depth: 0,
            span: parsed.start,
            functions: helpers.glsl_names.clone(),
        }
    }

    /// The name in GLSL of a function. Any other word is given back.
    pub fn function(&mut self, name: &str) -> String {
        let item = self.declarations.items.get(name);
        if !self.functions.contains_key(name) && item.is_some_and(|it| it.keyword == "fn") {
            self.functions.insert(name.into(), self.names.add(name));
        }
        self.functions.get(name).map_or(name, String::as_str).into()
    }

    /// Moves to a place, if naga has one.
    pub fn pass(&mut self, span: naga::Span) {
        self.span = self.parsed.span(span).unwrap_or(self.span);
    }

    /// Writes a declaration at module scope.
    pub fn declare(&mut self, code: String) {
        self.out.push(code + ";\n", self.span);
    }

    pub fn defer_discard(&mut self) {
        let name = self.names.add("is_discarded");
        self.declare(format!("bool {name} = false"));
        self.discarded = Some(name);
    }

    pub fn refusal(&self, what: &str) -> Error {
        Error::new(self.span, format!("an effect cannot use {what}"))
    }
}
