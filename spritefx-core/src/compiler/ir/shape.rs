//! Types, and the types of expressions.

use super::evaluate;
use super::visit::{GlobalId, NO_SPAN, TypeId, Value};
use crate::{Dimension, Scalar};
use naga::proc::{ResolveContext, TypeResolution};
use naga::{AddressSpace, ArraySize, Expression, Function, Module, TypeInner, VectorSize};

/// The type of a scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Shape {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);
    pub const VEC2: Self = Self::vector(Scalar::Float, 2);
    pub const VEC4: Self = Self::vector(Scalar::Float, 4);

    /// A vector, or with one row a scalar.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self {
            scalar,
            columns: 1,
            rows,
        }
    }

    pub fn of(inner: &TypeInner) -> Option<Self> {
        let (scalar, columns, rows) = match *inner {
            TypeInner::Scalar(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, 1, size as u8),
            TypeInner::Matrix {
                columns,
                rows,
                scalar,
            } => (scalar, columns as u8, rows as u8),
            _ => return None,
        };
        let scalar = match scalar.kind {
            naga::ScalarKind::Sint => Scalar::Int,
            naga::ScalarKind::Uint => Scalar::Uint,
            naga::ScalarKind::Bool => Scalar::Bool,
            _ => Scalar::Float,
        };
        Some(Self {
            scalar,
            columns,
            rows,
        })
    }

    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }

    /// The type of a matrix's column, or of a vector's component.
    pub fn part(self) -> Self {
        Self::vector(self.scalar, if self.columns > 1 { self.rows } else { 1 })
    }

    pub fn naga_scalar(self) -> naga::Scalar {
        match self.scalar {
            Scalar::Float => naga::Scalar::F32,
            Scalar::Int => naga::Scalar::I32,
            Scalar::Uint => naga::Scalar::U32,
            Scalar::Bool => naga::Scalar::BOOL,
        }
    }

    pub fn inner(self) -> TypeInner {
        let scalar = self.naga_scalar();
        match (self.columns, self.rows) {
            (1, 1) => TypeInner::Scalar(scalar),
            (1, rows) => TypeInner::Vector {
                size: vector_size(rows),
                scalar,
            },
            (columns, rows) => TypeInner::Matrix {
                columns: vector_size(columns),
                rows: vector_size(rows),
                scalar,
            },
        }
    }

    pub fn handle(self, module: &mut Module) -> TypeId {
        add_type(module, self.inner())
    }
}

pub(super) fn vector_size(components: u8) -> VectorSize {
    match components {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

/// Adds a type that has no name.
pub fn add_type(module: &mut Module, inner: TypeInner) -> TypeId {
    module
        .types
        .insert(naga::Type { name: None, inner }, NO_SPAN)
}

/// Adds a texture or a sampler; or, for any other type, a uniform buffer if it has a binding and
/// a private variable if not.
pub fn add_global(module: &mut Module, name: &str, ty: TypeId, binding: Option<u32>) -> GlobalId {
    let space = match module.types[ty].inner {
        TypeInner::Image { .. } | TypeInner::Sampler { .. } => AddressSpace::Handle,
        _ if binding.is_some() => AddressSpace::Uniform,
        _ => AddressSpace::Private,
    };
    let global = naga::GlobalVariable {
        name: Some(name.into()),
        space,
        binding: binding.map(|binding| naga::ResourceBinding { group: 0, binding }),
        ty,
        init: None,
        memory_decorations: naga::MemoryDecorations::empty(),
    };
    module.global_variables.append(global, NO_SPAN)
}

/// Adds a pipeline-overridable `u32` whose default is 0.
pub fn add_flags(module: &mut Module, name: &str, id: u16) -> naga::Handle<naga::Override> {
    let zero = Expression::Literal(naga::Literal::U32(0));
    let flags = naga::Override {
        name: Some(name.into()),
        id: Some(id),
        ty: Shape::UINT.handle(module),
        init: Some(module.global_expressions.append(zero, NO_SPAN)),
    };
    module.overrides.append(flags, NO_SPAN)
}

/// The types of a texture and of its sampler.
pub fn texture_types(module: &mut Module, dimension: Dimension, texel: Scalar) -> [TypeId; 2] {
    let image = TypeInner::Image {
        dim: match dimension {
            Dimension::D2 | Dimension::D2Array => naga::ImageDimension::D2,
            Dimension::D3 => naga::ImageDimension::D3,
            Dimension::Cube => naga::ImageDimension::Cube,
        },
        arrayed: dimension == Dimension::D2Array,
        class: naga::ImageClass::Sampled {
            kind: Shape::vector(texel, 1).naga_scalar().kind,
            multi: false,
        },
    };
    [image, TypeInner::Sampler { comparison: false }].map(|inner| add_type(module, inner))
}

/// What a pointer points to. Any other type is given back as it is.
pub fn pointee(module: &Module, inner: &TypeInner) -> TypeInner {
    match *inner {
        TypeInner::Pointer { base, .. } => module.types[base].inner.clone(),
        TypeInner::ValuePointer {
            size: Some(size),
            scalar,
            ..
        } => TypeInner::Vector { size, scalar },
        TypeInner::ValuePointer { scalar, .. } => TypeInner::Scalar(scalar),
        _ => inner.clone(),
    }
}

/// The components of a vector, the columns of a matrix, or the elements of an array.
pub fn element_count(inner: &TypeInner) -> Option<u32> {
    match *inner {
        TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => {
            Some(size as u32)
        }
        TypeInner::Array {
            size: ArraySize::Constant(length),
            ..
        } => Some(length.get()),
        _ => None,
    }
}

/// The scalars in a scalar, vector or matrix, or in an array of them.
pub fn scalar_count(module: &Module, ty: TypeId) -> usize {
    match module.types[ty].inner {
        ref inner @ TypeInner::Array { base, .. } => {
            element_count(inner).unwrap_or(0) as usize * scalar_count(module, base)
        }
        ref inner => Shape::of(inner).map_or(0, Shape::components),
    }
}

/// The type of an expression, from those of the function's earlier ones.
pub(super) fn resolve(
    module: &Module,
    function: &Function,
    earlier: &[TypeResolution],
    expression: &Expression,
) -> TypeResolution {
    // naga tries all of a function's overloads, which is slow in a macro's unoptimised build.
    if let Expression::Math { fun, arg, .. } = *expression
        && evaluate::is_componentwise(fun)
    {
        return earlier[arg.index()].clone();
    }
    ResolveContext::with_locals(module, &function.local_variables, &function.arguments)
        .resolve(expression, |operand: Value| Ok(&earlier[operand.index()]))
        .expect("the front end has checked the types")
}

/// The type of each expression of a function.
pub fn expression_types(module: &Module, function: &Function) -> Vec<TypeResolution> {
    let mut types = Vec::with_capacity(function.expressions.len());
    for (_, expression) in function.expressions.iter() {
        types.push(resolve(module, function, &types, expression));
    }
    types
}
