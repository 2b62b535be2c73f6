//! What the tree's types, globals, constants and functions have become in the IR.

use crate::compiler::front::glsl::tree::{
    self, Program, Sampler, Statement, Storage, Type, VariableId, Words, each_expr, evaluate,
};
use crate::compiler::ir::{
    FunctionId, GlobalId, NO_SPAN, Shape, TypeId, add_flags, add_global, add_table, add_type,
    texture_types,
};
use naga::proc::{Alignment, Layouter, TypeLayout};
use naga::{FastHashMap, FastHashSet, Handle, Module, StructMember, TypeInner};

/// Beyond this many private globals, they are packed this many to a struct: naga keeps a byte for
/// each global in each function.
const MAX_LOOSE_GLOBALS: usize = 512;

#[derive(Clone)]
pub enum Global {
    Variable(GlobalId),
    /// A member of a struct of globals.
    Packed(GlobalId, u32),
    Texture {
        image: GlobalId,
        sampler: GlobalId,
    },
    Override(Handle<naga::Override>),
    /// It keeps its first value.
    Constant(Words),
}

pub struct Items<'p> {
    pub program: &'p Program,
    pub functions: FastHashMap<tree::FunctionId, FunctionId>,
    pub globals: FastHashMap<VariableId, Global>,
    /// The variables that any expression names.
    pub(super) used: FastHashSet<VariableId>,
    types: FastHashMap<Type, TypeId>,
    layouter: Layouter,
    /// Constant arrays and structs, by type and address.
    tables: FastHashMap<(Type, *const u32), Option<Handle<naga::Constant>>>,
}

impl<'p> Items<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            functions: FastHashMap::default(),
            globals: FastHashMap::default(),
            used: FastHashSet::default(),
            types: FastHashMap::default(),
            layouter: Layouter::default(),
            tables: FastHashMap::default(),
        }
    }

    /// Finds which globals of these functions are constants, and packs the rest if there are many.
    pub(super) fn survey(&mut self, module: &mut Module, functions: &[tree::FunctionId]) {
        let program = self.program;
        for &id in functions {
            each_expr(&program[id].body, &mut |expr| {
                self.used.extend(expr.variable())
            });
        }
        let mut changing = Vec::new();
        for statement in functions.iter().flat_map(|&id| &program[id].body) {
            if let Statement::Declare(id, value) = statement
                && program[*id].storage == Storage::Private
            {
                let known = |id| match self.globals.get(&id)? {
                    Global::Constant(words) => Some(words.clone()),
                    _ => None,
                };
                let value = value.as_ref().filter(|_| !program[*id].written);
                match value.and_then(|value| evaluate(program, value, &known)) {
                    Some(words) => drop(self.globals.insert(*id, Global::Constant(words))),
                    None => changing.push(*id),
                }
            }
        }
        if changing.len() > MAX_LOOSE_GLOBALS {
            for group in changing.chunks(MAX_LOOSE_GLOBALS) {
                self.pack(module, group);
            }
        }
    }

    fn pack(&mut self, module: &mut Module, group: &[VariableId]) {
        let program = self.program;
        let members = group.iter().map(|&id| (&*program[id].name, program[id].ty));
        let ty = self.structure(module, "Globals", members);
        let global = add_global(module, "globals", ty, None);
        for (&id, index) in group.iter().zip(0..) {
            self.globals.insert(id, Global::Packed(global, index));
        }
    }

    pub fn global(&mut self, module: &mut Module, id: VariableId) -> Global {
        if let Some(global) = self.globals.get(&id) {
            return global.clone();
        }
        let variable = &self.program[id];
        let binding = match variable.storage {
            Storage::Bound(binding) => Some(binding),
            _ => None,
        };
        let global = match (variable.storage, variable.ty) {
            (_, Type::Sampler(kind)) => Global::texture(module, &variable.name, kind, binding),
            (Storage::Override(id), _) => Global::Override(add_flags(module, &variable.name, id)),
            (_, ty) => {
                let ty = self.ty(module, ty);
                Global::Variable(add_global(module, &variable.name, ty, binding))
            }
        };
        self.globals.insert(id, global.clone());
        global
    }

    pub(super) fn table(
        &mut self,
        module: &mut Module,
        ty: Type,
        words: &Words,
    ) -> Option<Handle<naga::Constant>> {
        let handle = self.ty(module, ty);
        let table = self.tables.entry((ty, words.as_ptr()));
        *table.or_insert_with(|| add_table(module, handle, words))
    }

    fn layout(&mut self, module: &Module, ty: TypeId) -> TypeLayout {
        self.layouter
            .update(module.to_ctx())
            .expect("the checker limits the size of a type");
        self.layouter[ty]
    }

    /// Lays out members by WGSL's rules.
    fn structure<'n>(
        &mut self,
        module: &mut Module,
        name: &str,
        fields: impl Iterator<Item = (&'n str, Type)>,
    ) -> TypeId {
        let mut members = Vec::new();
        let mut end = 0;
        let mut alignment = Alignment::ONE;
        for (name, ty) in fields {
            let ty = self.ty(module, ty);
            let layout = self.layout(module, ty);
            let offset = layout.alignment.round_up(end);
            members.push(StructMember {
                name: Some(name.into()),
                ty,
                binding: None,
                offset,
            });
            end = offset + layout.size;
            alignment = alignment.max(layout.alignment);
        }
        let inner = TypeInner::Struct {
            members,
            span: alignment.round_up(end),
        };
        module.types.insert(
            naga::Type {
                name: Some(name.into()),
                inner,
            },
            NO_SPAN,
        )
    }

    pub(super) fn ty(&mut self, module: &mut Module, ty: Type) -> TypeId {
        if let Some(&handle) = self.types.get(&ty) {
            return handle;
        }
        let types = &self.program.types;
        let handle = match (ty, types.array(ty)) {
            (Type::Struct(id), _) => {
                let members = types
                    .members(ty)
                    .iter()
                    .map(|member| (&*member.name, member.ty));
                self.structure(module, &types.structure(id).name, members)
            }
            (_, Some((element, length))) => {
                let base = self.ty(module, element);
                let size = length
                    .try_into()
                    .map_or(naga::ArraySize::Dynamic, naga::ArraySize::Constant);
                let stride = self.layout(module, base).to_stride();
                add_type(module, TypeInner::Array { base, size, stride })
            }
            // A sampler in a struct only holds its place: every read of one is resolved by now.
            _ => shape(ty).unwrap_or(Shape::UINT).handle(module),
        };
        self.types.insert(ty, handle);
        handle
    }
}

impl Global {
    /// The sampler's binding is the one after the texture's.
    fn texture(module: &mut Module, name: &str, kind: Sampler, binding: Option<u32>) -> Self {
        let [image, sampler] = texture_types(module, kind.dimension, kind.texel);
        Self::Texture {
            image: add_global(module, name, image, binding),
            sampler: add_global(
                module,
                &format!("{name}_sampler"),
                sampler,
                binding.map(|binding| binding + 1),
            ),
        }
    }
}

/// The type of a scalar, vector or matrix.
pub(super) fn shape(ty: Type) -> Option<Shape> {
    let (columns, rows) = ty.shape();
    Some(Shape {
        scalar: ty.scalar()?,
        columns,
        rows,
    })
}
