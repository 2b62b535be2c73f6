//! Links the functions that move a sprite's vertices.
//!
//! Each gets a vertex's own position, and their shifts add up. They have their own copies of their
//! stages' code and globals, as they run in the vertex stage.

use super::choice::either;
use super::linker::{Linker, Reach};
use super::stage::StageLinker;
use crate::Scalar;
use crate::compiler::ir::{Builder, FunctionId, Shape, Value};
use naga::{BinaryOperator, MathFunction, Module};

/// One step's function from a vertex's position to its shift.
#[derive(Clone, Copy)]
pub struct Mover {
    step: usize,
    function: FunctionId,
    cells: [u32; 2],
}

impl Linker<'_> {
    /// Links the mover of a step whose picture has this reach, if it has one.
    pub fn mover(&mut self, module: &mut Module, step: usize, reach: Reach) -> Option<Mover> {
        let motion = self.pass.steps[step].stage.unit.motion.as_ref();
        let motion = motion.filter(|_| self.pass.draws_sprite())?;
        Some(Mover {
            step,
            function: StageLinker::for_vertices(self, module, step, reach, &motion.unit)
                .shift(module),
            cells: motion.cells,
        })
    }

    /// The finest grid of the movers that are on, as the glue's `grid_position` takes it. It has no
    /// cells if none is.
    pub fn grid(&self, builder: &mut Builder<'_>, movers: &[Mover]) -> Value {
        let shape = Shape::vector(Scalar::Uint, 3);
        let none = builder.filled(shape, 0.0);
        let mut finest = none;
        for mover in movers {
            let parts = [mover.cells[0], mover.cells[1], self.pass.is_padded().into()];
            let parts = parts.map(|part| builder.number(Scalar::Uint, part.into()));
            let grid = builder.compose_shape(shape, parts.into());
            let is_on = self.any_on(builder, &[self.pass.steps[mover.step]]);
            let grid = builder.select(is_on, grid, none);
            finest = builder.math(MathFunction::Max, &[finest, grid]);
        }
        finest
    }

    /// Where the movers that are on put the vertex at `position`.
    pub fn moved(&self, builder: &mut Builder<'_>, movers: &[Mover], position: Value) -> Value {
        let mut moved = position;
        for mover in movers {
            let is_on = self.any_on(builder, &[self.pass.steps[mover.step]]);
            let before = moved;
            moved = either(builder, is_on, |builder, is_on| {
                if !is_on {
                    return before;
                }
                let shift = builder.call(mover.function, &[position]);
                builder.binary(BinaryOperator::Add, before, shift)
            });
        }
        moved
    }
}
