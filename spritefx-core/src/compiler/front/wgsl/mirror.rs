//! Turns a unit's world upside down, so that every y runs from the top, as WGSL's do: in its
//! inputs, its textures and its derivatives. The GLSL helpers in it then work that way too.

use crate::Scalar;
use crate::compiler::front::bind::BoundTo;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::unit::Unit;
use crate::compiler::ir::{self, Builder, Copier, GlobalId, Rewrite, Shape, Value};
use naga::{
    BinaryOperator, DerivativeAxis, Expression, FastHashMap, MathFunction, RelationalFunction,
    UnaryOperator,
};

struct Mirror<'a> {
    uniforms: &'a mut FastHashMap<GlobalId, BoundTo>,
    /// The globals that it has added for heights.
    sizes: Vec<(BuiltInput, GlobalId)>,
}

pub fn count_from_top(unit: &mut Unit) {
    unit.filters.iter_mut().for_each(count_from_top);
    for texture in &mut unit.textures {
        texture.upright = false;
    }
    let mut mirror = Mirror::new(&mut unit.uniforms);
    for id in ir::visit::all_functions(&unit.module) {
        ir::rewrite_in_place(&mut mirror, &mut unit.module, id);
    }
    ir::after_pass("mirroring", &unit.module);
    if let Some(motion) = &mut unit.motion {
        let mover = &mut motion.unit;
        count_from_top(mover);
        let mut builder = Builder::new(&mut mover.module, "run_mirrored");
        let moved = builder.call(mover.entry, &[]);
        let moved =
            Mirror::new(&mut mover.uniforms).flip(&mut builder, moved, BuiltInput::FragCoord);
        mover.entry = builder.finish_with(moved);
    }
}

impl<'a> Mirror<'a> {
    fn new(uniforms: &'a mut FastHashMap<GlobalId, BoundTo>) -> Self {
        let sizes = Vec::new();
        Self { uniforms, sizes }
    }

    fn height(&mut self, builder: &mut Builder<'_>, size: BuiltInput) -> Value {
        let known = self.sizes.iter().find(|&&(input, _)| input == size);
        let global = known.map(|&(_, global)| global).unwrap_or_else(|| {
            let ty = Shape::VEC2.handle(builder.module);
            let global = ir::add_global(builder.module, "size", ty, None);
            self.uniforms.insert(global, BoundTo::Input(size));
            self.sizes.push((size, global));
            global
        });
        let size = builder.load_global(global);
        builder.part(size, 1)
    }

    /// The `value` of an input, with its y from the other edge.
    fn flip(&mut self, builder: &mut Builder<'_>, value: Value, input: BuiltInput) -> Value {
        let shape = builder.shape(value);
        let height = match input {
            BuiltInput::FragCoord => self.height(builder, BuiltInput::Resolution),
            BuiltInput::Mouse | BuiltInput::ScreenPosition => {
                self.height(builder, BuiltInput::Viewport)
            }
            _ => builder.number(shape.scalar, 1.0),
        };
        let mut height = builder.convert(height, shape.scalar);
        // The last whole pixel is one short of the height.
        if shape.scalar != Scalar::Float {
            height = builder.binary_with(BinaryOperator::Subtract, height, 1.0);
        }
        // A mouse that was never pressed is at zero, whichever way y runs.
        if matches!(input, BuiltInput::Mouse | BuiltInput::MouseUv) {
            let pointer = builder.truncate(value, 2);
            let argument = builder.binary_with(BinaryOperator::Equal, pointer, 0.0);
            let fun = RelationalFunction::All;
            let is_unset = builder.add(Expression::Relational { fun, argument });
            let zero = builder.number(shape.scalar, 0.0);
            height = builder.select(is_unset, zero, height);
        }
        let mut parts = builder.flatten(value);
        parts[1] = builder.binary(BinaryOperator::Subtract, height, parts[1]);
        // This is where the button went down, with a sign of its own.
        if let (BuiltInput::Mouse, [_, _, _, click]) = (input, &mut parts[..]) {
            let sign = builder.math(MathFunction::Sign, &[*click]);
            let edge = builder.binary(BinaryOperator::Multiply, sign, height);
            *click = builder.binary(BinaryOperator::Subtract, edge, *click);
        }
        builder.compose_shape(shape, parts)
    }
}

impl Rewrite<'_> for Mirror<'_> {
    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        use BuiltInput::{FragCoord, Mouse, MouseUv, ScreenPosition, ScreenUv, Uv};
        let new = copier.expression(self, old);
        match copier.source.expressions[old] {
            Expression::GlobalVariable(global)
                if let Some(&BoundTo::Input(
                    input @ (FragCoord | Uv | Mouse | MouseUv | ScreenPosition | ScreenUv),
                )) = self.uniforms.get(&global) =>
            {
                let value = copier.builder.load(new);
                self.flip(copier.builder, value, input)
            }
            Expression::Derivative {
                axis: DerivativeAxis::Y,
                ..
            } => copier.builder.unary(UnaryOperator::Negate, new),
            _ => new,
        }
    }
}
