//! GLSL types. A [`Type`] is a small `Copy` value; structs and arrays live in [`Types`].

use crate::{Dimension, ParamType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// A vector, or with one component a scalar.
    Vector(Scalar, u8),
    Matrix {
        columns: u8,
        rows: u8,
    },
    Sampler(Sampler),
    Struct(u32),
    Array(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub dimension: Dimension,
    /// The type of the texels; `Bool` stands for a shadow sampler.
    pub texel: Scalar,
}

impl Type {
    pub const FLOAT: Self = Self::Vector(Scalar::Float, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const UINT: Self = Self::Vector(Scalar::Uint, 1);
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const VEC2: Self = Self::Vector(Scalar::Float, 2);
    pub const VEC4: Self = Self::Vector(Scalar::Float, 4);

    /// The built-in type of a name.
    pub fn from_name(name: &str) -> Option<Self> {
        let (scalar, rest) = match name.as_bytes() {
            b"void" => return Some(Self::Void),
            b"float" => return Some(Self::FLOAT),
            b"int" => return Some(Self::INT),
            b"uint" => return Some(Self::UINT),
            b"bool" => return Some(Self::BOOL),
            [
                b'm',
                b'a',
                b't',
                columns @ b'2'..=b'4',
                b'x',
                rows @ b'2'..=b'4',
            ] => {
                return Some(Self::Matrix {
                    columns: columns - b'0',
                    rows: rows - b'0',
                });
            }
            [b'm', b'a', b't', size @ b'2'..=b'4'] => {
                return Some(Self::Matrix {
                    columns: size - b'0',
                    rows: size - b'0',
                });
            }
            [b'i', rest @ ..] => (Scalar::Int, rest),
            [b'u', rest @ ..] => (Scalar::Uint, rest),
            [b'b', rest @ ..] => (Scalar::Bool, rest),
            rest => (Scalar::Float, rest),
        };
        let (dimension, texel) = match (rest, scalar) {
            ([b'v', b'e', b'c', size @ b'2'..=b'4'], _) => {
                return Some(Self::Vector(scalar, size - b'0'));
            }
            (_, Scalar::Bool) => return None,
            (b"sampler2D", _) => (Dimension::D2, scalar),
            (b"sampler3D", _) => (Dimension::D3, scalar),
            (b"samplerCube", _) => (Dimension::Cube, scalar),
            (b"sampler2DArray", _) => (Dimension::D2Array, scalar),
            (b"sampler2DShadow", Scalar::Float) => (Dimension::D2, Scalar::Bool),
            (b"samplerCubeShadow", Scalar::Float) => (Dimension::Cube, Scalar::Bool),
            (b"sampler2DArrayShadow", Scalar::Float) => (Dimension::D2Array, Scalar::Bool),
            _ => return None,
        };
        Some(Self::Sampler(Sampler { dimension, texel }))
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(scalar),
            Self::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// The columns and rows of a scalar, vector or matrix; otherwise zeros.
    pub fn shape(self) -> (u8, u8) {
        match self {
            Self::Vector(_, size) => (1, size),
            Self::Matrix { columns, rows } => (columns, rows),
            _ => (0, 0),
        }
    }

    pub fn rows(self) -> u8 {
        self.shape().1
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Vector(_, 1))
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Vector(Scalar::Int | Scalar::Uint, _))
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
    components: usize,
    has_sampler: bool,
    /// The structs inside one another, this one included.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    /// The components of the members before it.
    pub first: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    structs: Vec<std::sync::Arc<Struct>>,
    arrays: naga::FastIndexSet<(Type, u32)>,
}

impl Types {
    pub fn add_struct(&mut self, name: &str, fields: Vec<(String, Type)>) -> Type {
        let mut new = Struct {
            name: name.into(),
            members: Vec::new(),
            components: 0,
            has_sampler: false,
            depth: 1,
        };
        for (name, ty) in fields {
            new.members.push(Member {
                name,
                ty,
                first: new.components,
            });
            new.components = new.components.saturating_add(self.components(ty));
            new.has_sampler |= self.has_sampler(ty);
            if let Type::Struct(id) = self.array(ty).map_or(ty, |(element, _)| element) {
                new.depth = new.depth.max(self.structure(id).depth + 1);
            }
        }
        self.structs.push(new.into());
        Type::Struct(self.structs.len() as u32 - 1)
    }

    pub fn array_of(&mut self, element: Type, length: u32) -> Type {
        Type::Array(self.arrays.insert_full((element, length)).0 as u32)
    }

    pub fn structure(&self, id: u32) -> &Struct {
        &self.structs[id as usize]
    }

    /// The members of a struct; none for another type.
    pub fn members(&self, ty: Type) -> &[Member] {
        if let Type::Struct(id) = ty {
            &self.structure(id).members
        } else {
            &[]
        }
    }

    /// The element type and length of an array.
    pub fn array(&self, ty: Type) -> Option<(Type, u32)> {
        if let Type::Array(id) = ty {
            Some(self.arrays[id as usize])
        } else {
            None
        }
    }

    /// What `[]` gives on a type, and how many of them there are.
    pub fn indexed(&self, ty: Type) -> Option<(Type, u32)> {
        match ty {
            Type::Vector(scalar, size @ 2..) => Some((Type::Vector(scalar, 1), size.into())),
            Type::Matrix { columns, rows } => {
                Some((Type::Vector(Scalar::Float, rows), columns.into()))
            }
            _ => self.array(ty),
        }
    }

    /// The number of scalars in a value.
    pub fn components(&self, ty: Type) -> usize {
        match (ty, self.array(ty)) {
            (Type::Struct(id), _) => self.structure(id).components,
            (_, Some((element, length))) => {
                self.components(element).saturating_mul(length as usize)
            }
            _ => usize::from(ty.shape().0 * ty.shape().1),
        }
    }

    /// The types of the members, elements or columns of a value, in order.
    pub fn parts(&self, ty: Type) -> Vec<Type> {
        match self.indexed(ty) {
            Some((element, length)) => vec![element; length as usize],
            None => self.members(ty).iter().map(|member| member.ty).collect(),
        }
    }

    pub fn has_sampler(&self, ty: Type) -> bool {
        match self.array(ty).map_or(ty, |(element, _)| element) {
            Type::Struct(id) => self.structure(id).has_sampler,
            element => matches!(element, Type::Sampler(_)),
        }
    }

    /// A scalar, vector or matrix, or an array of one, as a parameter's type.
    pub fn param_type(&self, ty: Type) -> Option<ParamType> {
        let (element, length) = self
            .array(ty)
            .map_or((ty, None), |(element, length)| (element, Some(length)));
        let (columns, rows) = element.shape();
        Some(ParamType {
            scalar: element.scalar()?,
            rows: rows.into(),
            columns: columns.into(),
            length,
        })
    }

    /// The type as GLSL writes it.
    pub fn name(&self, ty: Type) -> String {
        match (ty, self.param_type(ty), self.array(ty)) {
            (_, Some(plain), _) => plain.to_string(),
            (_, _, Some((element, length))) => format!("{}[{length}]", self.name(element)),
            (Type::Struct(id), ..) => self.structure(id).name.clone(),
            (Type::Sampler(Sampler { dimension, texel }), ..) => {
                let (prefix, suffix) = match texel {
                    Scalar::Float => ("", ""),
                    Scalar::Int => ("i", ""),
                    Scalar::Uint => ("u", ""),
                    Scalar::Bool => ("", "Shadow"),
                };
                let dimension = match dimension {
                    Dimension::D2 => "2D",
                    Dimension::D2Array => "2DArray",
                    Dimension::D3 => "3D",
                    Dimension::Cube => "Cube",
                };
                format!("{prefix}sampler{dimension}{suffix}")
            }
            _ => "void".into(),
        }
    }
}
