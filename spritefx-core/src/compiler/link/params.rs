//! The parameters' uniform buffer.

use crate::compiler::ir::{self, Builder, GlobalId, NO_SPAN, Shape, TypeId, Value};
use crate::{Param, ParamType, Scalar, abi};
use naga::{BinaryOperator, Module, StructMember, TypeInner};

const WORD_BYTES: u32 = 4;

pub struct ParamsBuffer {
    global: GlobalId,
    /// The member of each parameter.
    members: Vec<u32>,
}

/// The type of a parameter, or of each of its elements.
pub fn element_shape(ty: ParamType) -> Shape {
    Shape {
        scalar: ty.scalar,
        columns: ty.columns as u8,
        rows: ty.rows as u8,
    }
}

/// A buffer holds no `bool`, and each column or element of an array takes four words.
fn stored_type(module: &mut Module, ty: ParamType) -> TypeId {
    let scalar = if ty.scalar == Scalar::Bool {
        Scalar::Uint
    } else {
        ty.scalar
    };
    match std::num::NonZero::new(ty.vectors()).filter(|_| ty.is_padded()) {
        Some(length) => {
            let base = Shape::vector(scalar, 4).handle(module);
            let size = naga::ArraySize::Constant(length);
            ir::add_type(
                module,
                TypeInner::Array {
                    base,
                    size,
                    stride: 4 * WORD_BYTES,
                },
            )
        }
        None => Shape::vector(scalar, ty.rows as u8).handle(module),
    }
}

impl ParamsBuffer {
    /// Every gap is spelt out, so that the offsets in WGSL are those of the Rust struct.
    pub fn new(module: &mut Module, params: &[Param], words: u32) -> Self {
        let word = Shape::UINT.handle(module);
        let member = |name: &str, ty: TypeId, first_word: u32| StructMember {
            name: Some(format!("{name}_at{}", first_word * WORD_BYTES)),
            ty,
            binding: None,
            offset: first_word * WORD_BYTES,
        };
        let gap = |words: std::ops::Range<u32>| words.map(|index| member("padding", word, index));
        let mut fields = Vec::new();
        let mut members = Vec::new();
        let mut end = 0;
        for param in params {
            fields.extend(gap(end..param.offset));
            members.push(fields.len() as u32);
            let ty = stored_type(module, param.ty);
            fields.push(member(
                &format!("u_{}", param.field_name()),
                ty,
                param.offset,
            ));
            end = param.offset + param.ty.words();
        }
        fields.extend(gap(end..words));
        let inner = TypeInner::Struct {
            members: fields,
            span: words * WORD_BYTES,
        };
        let ty = module.types.insert(
            naga::Type {
                name: Some("Params".into()),
                inner,
            },
            NO_SPAN,
        );
        Self {
            global: ir::add_global(module, "params", ty, Some(abi::PARAMS_BINDING)),
            members,
        }
    }

    /// Reads the parameter with an index, or for an array one `element`, which is a `u32` in range.
    pub fn read(
        &self,
        builder: &mut Builder<'_>,
        index: usize,
        ty: ParamType,
        element: Value,
    ) -> Value {
        let shape = element_shape(ty);
        let buffer = builder.global(self.global);
        let member = builder.part(buffer, self.members[index]);
        let column = |column: u8| {
            let mut pointer = member;
            if ty.is_padded() {
                let mut row = element;
                if shape.columns > 1 {
                    row = builder.binary_with(BinaryOperator::Multiply, row, shape.columns.into());
                    row = builder.binary_with(BinaryOperator::Add, row, column.into());
                }
                pointer = builder.element(member, row);
            }
            let stored = builder.load(pointer);
            let vector = builder.truncate(stored, shape.rows);
            builder.convert(vector, shape.scalar)
        };
        let columns = (0..shape.columns).map(column).collect();
        builder.compose_shape(shape, columns)
    }
}
