//! A sprite's padding ahead of drawing, for tools that must size a picture. It is the shader's own
//! code, folded with constants in the place of the uniforms.

use super::glue::Glue;
use crate::compiler::front::{BoundTo, ParamId, Unit};
use crate::compiler::ir::{self, Builder, Copier, Imports, Rewrite, Shape, Value};
use crate::{Param, Scalar};
use naga::Expression;

/// The stages that have a padding.
#[derive(Clone)]
pub struct Padding(Vec<Unit>);

struct Constants<'a> {
    imports: Imports<'a>,
    unit: &'a Unit,
    params: &'a [Param],
    words: &'a [u32],
    size: [u32; 2],
}

impl Padding {
    pub fn new(units: impl Iterator<Item = Unit>) -> Self {
        Self(units.filter(|unit| unit.padding.is_some()).collect())
    }

    /// The texels on each side in x and y, for the uniform struct `words` and a frame of this size.
    pub fn texels(&self, params: &[Param], words: &[u32], size: [u32; 2]) -> [u32; 2] {
        let mut module = naga::Module::default();
        let mut builder = Builder::new(&mut module, "reach");
        let mut glue = Glue::new();
        let mut reach = builder.filled(Shape::VEC2, 0.0);
        for (unit, function) in self.0.iter().filter_map(|unit| Some((unit, unit.padding?))) {
            let mut constants = Constants {
                imports: Imports::new(&unit.module),
                unit,
                params,
                words,
                size,
            };
            let padding = ir::inline(&mut constants, &mut builder, function, &[]);
            reach = glue.inline(&mut builder, "add_padding", &[reach, padding]);
        }
        let texels = builder.convert(reach, Scalar::Uint);
        builder
            .known(texels)
            .and_then(|texels| texels.try_into().ok())
            .unwrap_or_default()
    }
}

impl<'a> Rewrite<'a> for Constants<'a> {
    fn imports(&mut self) -> Option<&mut Imports<'a>> {
        Some(&mut self.imports)
    }

    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        let Expression::GlobalVariable(global) = copier.source.expressions[old] else {
            return copier.expression(self, old);
        };
        let builder = &mut *copier.builder;
        let ty = self
            .imports
            .ty(builder.module, self.unit.module.global_variables[global].ty);
        let words: Vec<u32> = match self.unit.uniforms[&global] {
            BoundTo::Param(ParamId::Live(index)) => {
                let param = &self.params[index];
                (0..param.ty.components())
                    .map(|component| self.words[param.word(component)])
                    .collect()
            }
            _ => {
                let shape = Shape::of(&builder.module.types[ty].inner).unwrap_or(Shape::VEC2);
                [self.size[0], self.size[1], 1]
                    .map(|side| shape.scalar.encode(side.into()))
                    .into()
            }
        };
        builder.constant_of(ty, &mut &words[..])
    }
}
