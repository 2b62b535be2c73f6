//! Moves a read of a sprite's picture to where a texture with the shader's own conventions has it.

use super::linker::Linker;
use super::reads::Level;
use super::uniforms::Place;
use crate::compiler::front::Texture;
use crate::compiler::ir::{Builder, Value};
use crate::compiler::plan::Surface;
use crate::{Scalar, Wrap};

impl Linker<'_> {
    /// Follows the order of the texture's rows, and its [`Texture::edge`].
    pub fn follow_edges(
        &mut self,
        builder: &mut Builder<'_>,
        place: Place,
        (texture, level): (&Texture, Level),
        mut position: Value,
    ) -> Value {
        if self.pass.surface != Surface::Sprite || matches!(level, Level::Fetch(_)) {
            return position;
        }
        if !texture.upright {
            let flags = self.picture().flags(builder);
            let glue = self.glue_of(self.pass.picture_input);
            position = glue.call(builder, "lean_down", &[flags, position]);
        }
        match texture.edge {
            None => position,
            Some(Wrap::Repeat) => self.glue.call(builder, "tile_frame", &[position]),
            Some(Wrap::Clamp) => {
                // A filter would reach past the edge of a picture in scratch space.
                let is_scratch = self.pass.steps[place.step].reads_scratch;
                let inset = builder.number(Scalar::Float, if is_scratch { 0.5 } else { 0.0 });
                let arguments = [position, place.reach.value(builder), inset];
                self.glue.call(builder, "clamp_to_picture", &arguments)
            }
        }
    }
}
