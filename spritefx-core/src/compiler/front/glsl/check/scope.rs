//! Nested scopes. Variables, structs and functions share one name space.

use crate::compiler::front::glsl::tree::{Expr, FunctionId, Type, VariableId, Words};
use crate::compiler::source::Span;
use naga::FastHashMap;

#[derive(Clone, Debug)]
pub enum Symbol {
    Variable(VariableId),
    Constant(Words, Type),
    /// A dialect's name for an expression, which takes its place wherever it is read.
    Value(Expr),
    Type(Type),
    /// Overloads, by their parameter types.
    Functions(naga::FastIndexMap<Vec<Type>, FunctionId>),
    /// A name whose declaration had an error, which its uses do not repeat.
    Broken,
}

impl Symbol {
    pub fn is_value(&self) -> bool {
        matches!(
            self,
            Self::Variable(_) | Self::Constant(..) | Self::Value(_)
        )
    }
}

pub struct Entry {
    pub symbol: Symbol,
    pub span: Span,
    depth: usize,
}

#[derive(Default)]
pub struct Scope<'s> {
    entries: FastHashMap<&'s str, Vec<Entry>>,
    declared: Vec<&'s str>,
    /// The length of `declared` when each open scope began.
    marks: Vec<usize>,
}

impl<'s> Scope<'s> {
    pub fn push(&mut self) {
        self.marks.push(self.declared.len());
    }

    pub fn pop(&mut self) {
        for name in self.declared.drain(self.marks.pop().unwrap_or(0)..) {
            self.entries.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        Some(&self.entries.get(name)?.last()?.symbol)
    }

    /// As [`Self::get`], but looks past variables and constants.
    pub fn get_callable(&self, name: &str) -> Option<&Symbol> {
        let mut symbols = self.entries.get(name)?.iter().map(|entry| &entry.symbol);
        symbols.rfind(|symbol| !symbol.is_value())
    }

    /// Whether a name is that of a constant in the outermost scope, which is the dialect's.
    pub fn is_dialect_constant(&self, name: &str) -> bool {
        let entry = self.entries.get(name).and_then(|entries| entries.last());
        entry.is_some_and(|entry| entry.depth == 1 && matches!(entry.symbol, Symbol::Constant(..)))
    }

    /// The entry of a name in the innermost scope alone.
    pub fn innermost(&mut self, name: &str) -> Option<&mut Entry> {
        self.entries
            .get_mut(name)?
            .last_mut()
            .filter(|entry| entry.depth == self.marks.len())
    }

    pub fn insert(&mut self, name: &'s str, span: Span, symbol: Symbol) {
        self.entries.entry(name).or_default().push(Entry {
            symbol,
            span,
            depth: self.marks.len(),
        });
        self.declared.push(name);
    }

    /// The visible names that `wanted` accepts.
    pub fn names(&self, wanted: fn(&Symbol) -> bool) -> Vec<&'s str> {
        self.declared
            .iter()
            .copied()
            .filter(|name| self.get(name).is_some_and(wanted))
            .collect()
    }
}
