//! From the typed tree to naga's IR, in a form that naga can write as WGSL and Chrome accepts.

mod constant;
mod construct;
mod control;
mod entry;
mod expression;
mod function;
mod place;
mod types;

use super::tree::{FunctionId, Program, Storage, Type, VariableId};
use crate::compiler::source::Error;
use function::FunctionLowerer;
use naga::{FastHashMap, Handle};

const NO_SPAN: naga::Span = naga::Span::UNDEFINED;

/// The functions behind the two entry points. Their parameters are the inputs and outputs.
pub struct Entries {
    pub vertex: FunctionId,
    pub fragment: FunctionId,
}

/// What a global of the tree has become.
#[derive(Clone, Copy)]
enum Global {
    Variable(Handle<naga::GlobalVariable>),
    Texture(Handle<naga::GlobalVariable>, Handle<naga::GlobalVariable>),
    Override(Handle<naga::Override>),
    Zero,
}

struct ModuleLowerer<'a> {
    program: &'a Program,
    module: naga::Module,
    layouter: naga::proc::Layouter,
    /// Whether overrides stay overrides. SPIR-V has none, and takes their default of 0.
    overrides: bool,
    types: FastHashMap<Type, Handle<naga::Type>>,
    globals: FastHashMap<VariableId, Global>,
    functions: FastHashMap<FunctionId, Handle<naga::Function>>,
    /// Constant arrays and structs, by type and address.
    tables: FastHashMap<(Type, *const u32), Handle<naga::GlobalVariable>>,
    /// The count of iterations of unproved loops.
    iterations: Option<Handle<naga::GlobalVariable>>,
}

/// `always` are globals to declare even if nothing reads them.
pub fn lower(
    program: &Program,
    entries: &Entries,
    always: &[VariableId],
    overrides: bool,
) -> Result<naga::Module, Error> {
    let (module, layouter, types, globals, functions, tables) = Default::default();
    let mut lowerer = ModuleLowerer {
        program,
        module,
        layouter,
        overrides,
        types,
        globals,
        functions,
        tables,
        iterations: None,
    };
    for &id in always {
        lowerer.global(id);
    }
    for id in program.reachable(&[entries.vertex, entries.fragment]) {
        let function = FunctionLowerer::new(&mut lowerer).function(&program[id])?;
        let handle = lowerer.module.functions.append(function, NO_SPAN);
        lowerer.functions.insert(id, handle);
    }
    entry::add(&mut lowerer, entries.vertex, naga::ShaderStage::Vertex);
    entry::add(&mut lowerer, entries.fragment, naga::ShaderStage::Fragment);
    Ok(lowerer.module)
}

impl ModuleLowerer<'_> {
    fn add_global(
        &mut self,
        name: &str,
        ty: Handle<naga::Type>,
        space: naga::AddressSpace,
        binding: Option<u32>,
    ) -> Handle<naga::GlobalVariable> {
        let binding = binding.map(|binding| naga::ResourceBinding { group: 0, binding });
        let memory_decorations = naga::MemoryDecorations::empty();
        self.module.global_variables.append(
            naga::GlobalVariable {
                name: Some(name.into()),
                space,
                binding,
                ty,
                init: None,
                memory_decorations,
            },
            NO_SPAN,
        )
    }

    fn global(&mut self, id: VariableId) -> Global {
        if let Some(&global) = self.globals.get(&id) {
            return global;
        }
        let variable = &self.program[id];
        let global = match (variable.storage, variable.ty) {
            (Storage::Bound(binding), Type::Sampler(sampler)) => {
                let [image, sampler] = self.texture_types(sampler);
                Global::Texture(
                    self.add_global(
                        &variable.name,
                        image,
                        naga::AddressSpace::Handle,
                        Some(binding),
                    ),
                    self.add_global(
                        &format!("{}_sampler", variable.name),
                        sampler,
                        naga::AddressSpace::Handle,
                        Some(binding + 1),
                    ),
                )
            }
            (Storage::Override(_), _) if !self.overrides => Global::Zero,
            (Storage::Override(id), ty) => {
                let init = Some(
                    self.module
                        .global_expressions
                        .append(naga::Expression::Literal(naga::Literal::U32(0)), NO_SPAN),
                );
                let constant = naga::Override {
                    name: Some(variable.name.to_string()),
                    id: Some(id),
                    ty: self.ty(ty),
                    init,
                };
                Global::Override(self.module.overrides.append(constant, NO_SPAN))
            }
            (storage, ty) => {
                let ty = self.ty(ty);
                Global::Variable(match storage {
                    Storage::Bound(binding) => self.add_global(
                        &variable.name,
                        ty,
                        naga::AddressSpace::Uniform,
                        Some(binding),
                    ),
                    _ => self.add_global(&variable.name, ty, naga::AddressSpace::Private, None),
                })
            }
        };
        self.globals.insert(id, global);
        global
    }
}
