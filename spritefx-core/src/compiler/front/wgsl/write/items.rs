//! Types, zeros and the wholes of uniforms, each declared when it is first needed.

use super::names::plain;
use super::writer::{Item, Part, Writer, Written, name_of};
use crate::compiler::front::glsl::tree::{Type, Types};
use crate::compiler::ir::{Shape, TypeId};
use crate::compiler::source::{Error, limits};
use naga::{ArraySize, ImageClass, ImageDimension, ScalarKind, TypeInner};

/// The one member of an [`Item::Row`].
pub const ROW_MEMBER: &str = "items";

pub fn shape_name(shape: Shape) -> String {
    Types::default().name(match shape.columns {
        1 => Type::Vector(shape.scalar, shape.rows),
        columns => Type::Matrix {
            columns,
            rows: shape.rows,
        },
    })
}

impl Writer<'_> {
    /// The code for an item, which `declare` gives the first time.
    pub fn item(
        &mut self,
        item: Item,
        declare: impl FnOnce(&mut Self) -> Written<String>,
    ) -> Written<String> {
        if let Some(code) = self.items.get(&item) {
            return Ok(code.clone());
        }
        let code = declare(self)?;
        self.items.insert(item, code.clone());
        Ok(code)
    }

    /// Runs `write` for a part of a type.
    pub fn inside<T>(&mut self, write: impl FnOnce(&mut Self) -> Written<T>) -> Written<T> {
        if self.depth == limits::NESTING {
            let message = format!("types nest deeper than the limit of {}", limits::NESTING);
            return Err(Error::new(self.span, message));
        }
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    pub fn check_scalar(&self, scalar: naga::Scalar) -> Written<()> {
        let letter = match scalar.kind {
            ScalarKind::Sint => 'i',
            ScalarKind::Uint => 'u',
            ScalarKind::Bool => return Ok(()),
            _ => 'f',
        };
        if scalar.width == naga::Scalar::F32.width {
            return Ok(());
        }
        let error = self.refusal(&format!("`{letter}{}`", scalar.width * 8));
        Err(error.help(Some(format!("write `{letter}32`"))))
    }

    /// A type that has no parts with names of their own.
    pub fn simple_type(&self, inner: &TypeInner) -> Written<String> {
        if let Some((shape, scalar)) = Shape::of(inner).zip(inner.scalar()) {
            return self.check_scalar(scalar).map(|()| shape_name(shape));
        }
        Err(self.refusal(match *inner {
            TypeInner::Image {
                dim,
                arrayed,
                class,
            } => match (class, dim, arrayed) {
                (ImageClass::Depth { .. }, ..) => "a depth texture",
                (ImageClass::Storage { .. }, ..) => "a storage texture",
                (ImageClass::Sampled { multi: true, .. }, ..) => "a multisampled texture",
                (ImageClass::Sampled { kind, .. }, ..) if kind != ScalarKind::Float => {
                    "a texture of integers"
                }
                (_, ImageDimension::D1, _) => "a `texture_1d`",
                (_, ImageDimension::Cube, true) => "a `texture_cube_array`",
                (_, ImageDimension::D2, false) => return Ok("sampler2D".into()),
                (_, ImageDimension::D2, true) => return Ok("sampler2DArray".into()),
                (_, ImageDimension::D3, _) => return Ok("sampler3D".into()),
                (_, ImageDimension::Cube, false) => return Ok("samplerCube".into()),
            },
            TypeInner::Atomic(_) => "an atomic",
            TypeInner::Array { .. } => "an array whose length is not a constant",
            TypeInner::BindingArray { .. } => "a `binding_array`",
            TypeInner::CooperativeMatrix { .. } => "a cooperative matrix",
            TypeInner::AccelerationStructure { .. } | TypeInner::RayQuery { .. } => "ray tracing",
            _ => "this type",
        }))
    }

    pub fn ty(&mut self, id: TypeId) -> Written<String> {
        let ty = &self.module.types[id];
        self.item(Item::Type(id), |this| match ty.inner {
            TypeInner::Array {
                base,
                size: ArraySize::Constant(length),
                ..
            } => Ok(format!(
                "{}[{length}]",
                this.inside(|it| it.element_type(base))?
            )),
            TypeInner::Struct { ref members, .. } => {
                if let Some(name) = this.helpers.glsl_names.get(name_of(&ty.name)) {
                    return Ok(name.clone());
                }
                let mut fields = String::new();
                for (member, index) in members.iter().zip(0..) {
                    let ty = this.inside(|it| it.ty(member.ty))?;
                    fields += &format!("{ty} {}; ", this.member(id, index));
                }
                let name = this.names.add(name_of(&ty.name));
                this.declare(format!("struct {name} {{ {fields}}}"));
                Ok(name)
            }
            ref inner => this.simple_type(inner),
        })
    }

    pub fn is_array(&self, id: TypeId) -> bool {
        matches!(self.module.types[id].inner, TypeInner::Array { .. })
    }

    fn element_type(&mut self, id: TypeId) -> Written<String> {
        let ty = self.ty(id)?;
        if !self.is_array(id) {
            return Ok(ty);
        }
        self.item(Item::Row(id), |this| {
            let name = this.names.add("Row");
            this.declare(format!("struct {name} {{ {ty} {ROW_MEMBER}; }}"));
            Ok(name)
        })
    }

    /// The name of a struct's member.
    pub fn member(&self, id: TypeId, index: u32) -> String {
        let ty = &self.module.types[id];
        let TypeInner::Struct { members, .. } = &ty.inner else {
            unreachable!("only a struct has members");
        };
        let name = name_of(&members[index as usize].name);
        if self.helpers.glsl_names.contains_key(name_of(&ty.name)) {
            return name.into();
        }
        format!("{}_{index}", plain(name))
    }

    pub fn compose(&mut self, id: TypeId, mut parts: Vec<String>) -> Written<String> {
        if let TypeInner::Array { base, .. } = self.module.types[id].inner
            && self.is_array(base)
        {
            let row = self.element_type(base)?;
            for part in &mut parts {
                *part = format!("{row}({part})");
            }
        }
        Ok(format!("{}({})", self.ty(id)?, parts.join(", ")))
    }

    pub fn zero(&mut self, id: TypeId) -> Written<String> {
        let ty = self.ty(id)?;
        if Shape::of(&self.module.types[id].inner).is_some() {
            return Ok(format!("{ty}(0)"));
        }
        self.item(Item::Zero(id), |this| {
            let name = this.names.add("zero");
            this.declare(format!("{ty} {name}"));
            Ok(name)
        })
    }

    /// The value of a part of a uniform. A struct is put together once, and only if it is used
    /// whole or with a computed index.
    pub fn part(&mut self, index: usize) -> Written<String> {
        self.item(Item::Part(index), |this| match this.parts[index].clone() {
            Part::Value(code) => Ok(code),
            Part::Zero(ty) => this.zero(ty),
            Part::Whole(ty, parts) => {
                let parts = parts.into_iter().map(|part| this.part(part));
                let parts = parts.collect::<Written<_>>()?;
                let value = this.compose(ty, parts)?;
                let ty = this.ty(ty)?;
                let name = this.names.add("whole");
                this.declare(format!("{ty} {name} = {value}"));
                Ok(name)
            }
        })
    }
}
