//! Types.

use super::{ModuleLowerer, NO_SPAN};
use crate::compiler::front::glsl::tree::{Member, Sampler, Type};
use crate::{Dimension, Scalar};
use naga::{Handle, TypeInner, VectorSize};

pub fn scalar(scalar: Scalar) -> naga::Scalar {
    match scalar {
        Scalar::Float => naga::Scalar::F32,
        Scalar::Int => naga::Scalar::I32,
        Scalar::Uint => naga::Scalar::U32,
        Scalar::Bool => naga::Scalar::BOOL,
    }
}

pub fn size(components: u8) -> VectorSize {
    match components {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

impl ModuleLowerer<'_> {
    pub(super) fn insert_type(
        &mut self,
        name: Option<String>,
        inner: TypeInner,
    ) -> Handle<naga::Type> {
        self.module
            .types
            .insert(naga::Type { name, inner }, NO_SPAN)
    }

    fn layout(&mut self, ty: Handle<naga::Type>) -> naga::proc::TypeLayout {
        self.layouter
            .update(self.module.to_ctx())
            .expect("the checker limits the size of a type");
        self.layouter[ty]
    }

    /// Lays out members by WGSL's rules.
    pub(super) fn structure(
        &mut self,
        name: &str,
        mut members: Vec<naga::StructMember>,
    ) -> Handle<naga::Type> {
        let mut end = 0;
        let mut alignment = naga::proc::Alignment::ONE;
        for member in &mut members {
            let layout = self.layout(member.ty);
            member.offset = layout.alignment.round_up(end);
            end = member.offset + layout.size;
            alignment = alignment.max(layout.alignment);
        }
        self.insert_type(
            Some(name.into()),
            TypeInner::Struct {
                members,
                span: alignment.round_up(end),
            },
        )
    }

    pub(super) fn ty(&mut self, ty: Type) -> Handle<naga::Type> {
        if let Some(&handle) = self.types.get(&ty) {
            return handle;
        }
        let types = &self.program.types;
        let handle = match (ty, types.array(ty)) {
            (Type::Vector(kind, 1), _) => self.insert_type(None, TypeInner::Scalar(scalar(kind))),
            (Type::Vector(kind, components), _) => self.insert_type(
                None,
                TypeInner::Vector {
                    size: size(components),
                    scalar: scalar(kind),
                },
            ),
            (Type::Matrix { columns, rows }, _) => self.insert_type(
                None,
                TypeInner::Matrix {
                    columns: size(columns),
                    rows: size(rows),
                    scalar: naga::Scalar::F32,
                },
            ),
            (Type::Struct(id), _) => {
                let member = |Member { name, ty, .. }: &Member| naga::StructMember {
                    name: Some(name.clone()),
                    ty: self.ty(*ty),
                    binding: None,
                    offset: 0,
                };
                let members = types.members(ty).iter().map(member).collect();
                self.structure(&types.structure(id).name, members)
            }
            (_, Some((element, length))) => {
                let base = self.ty(element);
                let size = length
                    .try_into()
                    .map_or(naga::ArraySize::Dynamic, naga::ArraySize::Constant);
                let stride = self.layout(base).to_stride();
                self.insert_type(None, TypeInner::Array { base, size, stride })
            }
            // A sampler in a struct only holds its place: every read of one is resolved by now.
            _ => self.ty(Type::UINT),
        };
        self.types.insert(ty, handle);
        handle
    }

    /// The texture and the sampler that a GLSL sampler stands for.
    pub(super) fn texture_types(&mut self, sampler: Sampler) -> [Handle<naga::Type>; 2] {
        let dim = match sampler.dimension {
            Dimension::D2 | Dimension::D2Array => naga::ImageDimension::D2,
            Dimension::D3 => naga::ImageDimension::D3,
            Dimension::Cube => naga::ImageDimension::Cube,
        };
        let class = naga::ImageClass::Sampled {
            kind: scalar(sampler.texel).kind,
            multi: false,
        };
        let image = TypeInner::Image {
            dim,
            arrayed: sampler.dimension == Dimension::D2Array,
            class,
        };
        [image, TypeInner::Sampler { comparison: false }].map(|inner| self.insert_type(None, inner))
    }
}
