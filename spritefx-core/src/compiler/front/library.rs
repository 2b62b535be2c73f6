//! GLSL of the compiler's own, compiled to functions that the linker can call.

use super::glsl::check::Checker;
use super::glsl::lower::{self, Global, Items};
use super::glsl::session::Session;
use super::glsl::tree::Storage;
use crate::compiler::ir::{self, FunctionId, GlobalId};
use crate::compiler::source::{FileSystem, Outcome, Reported, Sources};
use naga::FastHashMap;
use std::sync::Arc;

/// What a uniform of a library is.
#[derive(Clone, Copy)]
pub enum Resource {
    /// A uniform buffer or a texture with this binding.
    Binding(u32),
    /// A pipeline-overridable constant with this id.
    Override(u16),
}

pub struct Library {
    pub module: naga::Module,
    /// Those that are not overloaded.
    pub functions: FastHashMap<String, FunctionId>,
    pub globals: FastHashMap<String, GlobalId>,
}

impl Library {
    /// # Panics
    ///
    /// If the text has a mistake. It is no user's.
    pub fn compile(text: &str, resources: &[(&str, Resource)]) -> Self {
        let arena = typed_arena::Arena::new();
        let mut session = Session::new(Sources::new(
            &arena,
            Default::default(),
            Arc::new(FileSystem),
        ));
        Self::lower(&mut session, text, resources)
            .unwrap_or_else(|Reported| panic!("{}", session.errors.into_error(&session.sources)))
    }

    fn lower(
        session: &mut Session<'_>,
        text: &str,
        resources: &[(&str, Resource)],
    ) -> Outcome<Self> {
        let mut checker = Checker::new(session);
        checker.generated_items(text)?;
        for &(name, resource) in resources {
            let id = checker.variable_named(name).ok_or(Reported)?;
            checker.session.program[id].storage = match resource {
                Resource::Binding(binding) => Storage::Bound(binding),
                Resource::Override(id) => Storage::Override(id),
            };
        }
        let names = checker.function_names().into_iter();
        let (names, roots): (Vec<_>, Vec<_>) = names
            .filter_map(|name| match checker.functions_named(name)[..] {
                [only] => Some((name.to_owned(), only)),
                _ => None,
            })
            .unzip();
        let mut module = naga::Module::default();
        let mut items = Items::new(&session.program);
        lower::functions(&mut items, &mut module, &roots)
            .map_err(|error| session.errors.report(error))?;
        ir::after_pass("compiling the glue", &module);
        let functions = names
            .into_iter()
            .zip(roots.iter().map(|root| items.functions[root]))
            .collect();
        let globals = items
            .globals
            .iter()
            .filter_map(|(&id, global)| match *global {
                Global::Variable(global) => Some((session.program[id].name.to_string(), global)),
                _ => None,
            });
        Ok(Self {
            globals: globals.collect(),
            module,
            functions,
        })
    }
}
