//! Reads of textures.

use super::function::{FunctionLowerer, Lowered, Slot};
use crate::compiler::front::glsl::tree::{Expr, TextureOp, Type};
use crate::compiler::ir::{Shape, Value};
use crate::{Dimension, Scalar};
use naga::{BinaryOperator, Expression, ImageQuery, MathFunction, SampleLevel};

impl FunctionLowerer<'_, '_> {
    pub fn texture(&mut self, op: TextureOp, operands: &[Expr]) -> Lowered<Value> {
        let slot = operands[0].variable().map(|id| self.slot(id));
        let (Some(Slot::Texture(image, sampler)), Type::Sampler(kind)) = (slot, operands[0].ty)
        else {
            unreachable!("`resolve_samplers` leaves only variables here");
        };
        let is_array = kind.dimension == Dimension::D2Array;
        let values = self.values(&operands[1..])?;
        if op == TextureOp::Size {
            return Ok(self.texture_size(image, values[0], is_array));
        }
        let array_index = is_array.then(|| self.layer(values[0]));
        let coordinate = if is_array {
            self.builder.truncate(values[0], 2)
        } else {
            values[0]
        };
        let level = match op {
            TextureOp::Fetch => {
                let level = Some(values[1]);
                let fetch = Expression::ImageLoad {
                    image,
                    coordinate,
                    array_index,
                    sample: None,
                    level,
                };
                return Ok(self.builder.add(fetch));
            }
            TextureOp::Bias => SampleLevel::Bias(values[1]),
            TextureOp::Lod => SampleLevel::Exact(values[1]),
            TextureOp::Grad => SampleLevel::Gradient {
                x: values[1],
                y: values[2],
            },
            TextureOp::Sample | TextureOp::Size => SampleLevel::Auto,
        };
        Ok(self.builder.add(Expression::ImageSample {
            image,
            sampler,
            gather: None,
            coordinate,
            array_index,
            offset: None,
            level,
            depth_ref: None,
            clamp_to_edge: false,
        }))
    }

    fn texture_size(&mut self, image: Value, level: Value, is_array: bool) -> Value {
        let builder = &mut self.builder;
        let query = ImageQuery::Size { level: Some(level) };
        let mut size = builder.add(Expression::ImageQuery { image, query });
        if is_array {
            let layers = builder.add(Expression::ImageQuery {
                image,
                query: ImageQuery::NumLayers,
            });
            size = builder.compose_shape(Shape::vector(Scalar::Uint, 3), vec![size, layers]);
        }
        builder.convert(size, Scalar::Int)
    }

    /// The layer of an array texture that is nearest to a position's third component.
    fn layer(&mut self, position: Value) -> Value {
        let builder = &mut self.builder;
        let mut layer = builder.part(position, 2);
        if builder.shape(layer).scalar == Scalar::Float {
            layer = builder.binary_with(BinaryOperator::Add, layer, 0.5);
            layer = builder.math(MathFunction::Floor, &[layer]);
        }
        builder.convert(layer, Scalar::Int)
    }
}
