//! A sprite's padding ahead of drawing, for tools that must size a picture. It is the shader's own
//! code, folded with constants in the place of the uniforms.

use super::glue::{Edition, Glue};
use crate::compiler::front::{BoundTo, ParamId, Unit, Variant};
use crate::compiler::ir::{self, Builder, Copier, Imports, Rewrite, Shape, Value};
use crate::{Param, Scalar, mixture};
use naga::Expression;

/// The stages that have a padding, each with the index of its variant in a mixture.
#[derive(Clone)]
pub struct Padding(Vec<(Unit, Option<usize>)>);

struct Constants<'a> {
    imports: Imports<'a>,
    unit: &'a Unit,
    params: &'a [Param],
    words: &'a [u32],
    size: [u32; 2],
}

impl Padding {
    pub fn new(layers: Vec<Vec<Unit>>, variants: &[Variant]) -> Self {
        let mut padded = Vec::new();
        for (index, units) in layers.into_iter().enumerate() {
            let variant = variants
                .iter()
                .position(|variant| variant.layers.contains(&index));
            let movers: Vec<Unit> = units.iter().filter_map(Unit::mover).cloned().collect();
            let units = units
                .into_iter()
                .chain(movers)
                .filter(|unit| unit.padding.is_some());
            padded.extend(units.map(|unit| (unit, variant)));
        }
        Self(padded)
    }

    /// The texels on each side in x and y, for the uniform struct `words` and a frame of this size.
    pub fn texels(&self, params: &[Param], words: &[u32], size: [u32; 2]) -> [u32; 2] {
        let mut module = naga::Module::default();
        let mut builder = Builder::new(&mut module, "reach");
        let mut glue = Glue::new(Edition::Basic);
        let mut reach = builder.filled(Shape::VEC2, 0.0);
        for (unit, variant) in &self.0 {
            let is_drawn = variant.is_none_or(|variant| variant == words[mixture::TAG] as usize)
                && unit
                    .switch
                    .is_none_or(|index| params[index].number(words, 0) != 0.0);
            let Some(function) = unit.padding.filter(|_| is_drawn) else {
                continue;
            };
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
            BoundTo::Param(ParamId::Live(index)) => self.params[index]
                .words()
                .map(|word| self.words[word])
                .collect(),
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
