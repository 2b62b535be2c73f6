//! The inputs that say where a stage's spot is in the world and on the screen, and whether its
//! sprite is mirrored. Only a shader that reads them passes them between its two stages.

use super::linker::Linker;
use super::uniforms::Place;
use crate::compiler::ir::{Builder, Shape, Value};
use crate::compiler::plan::Surface;

impl Linker<'_> {
    pub fn world_position(&mut self, builder: &mut Builder<'_>, place: Place) -> Value {
        if self.pass.surface == Surface::Sprite {
            return self.locate(builder, place, "world");
        }
        let position = builder.load_global(place.position);
        self.glue.call(builder, "world_under", &[position])
    }

    /// In pixels from the viewport's bottom left.
    pub fn screen_position(&mut self, builder: &mut Builder<'_>, place: Place) -> Value {
        match self.pass.surface {
            Surface::Sprite => self.locate(builder, place, "screen"),
            Surface::Fullscreen => builder.load_global(place.position),
        }
    }

    pub fn flipped(&mut self, builder: &mut Builder<'_>) -> Value {
        if self.pass.surface == Surface::Fullscreen {
            return builder.filled(Shape::VEC2, 0.0);
        }
        self.reads_location = true;
        self.glue.inline(builder, "input_flipped", &[])
    }

    /// Calls the glue's `sprite_NAME` or `fullscreen_NAME`.
    pub fn placement(&mut self, builder: &mut Builder<'_>, name: &str) -> Value {
        let surface = match self.pass.surface {
            Surface::Sprite => "sprite",
            Surface::Fullscreen => "fullscreen",
        };
        self.glue.call(builder, &format!("{surface}_{name}"), &[])
    }

    /// Calls the glue's `SPACE_of_vertex`, `SPACE_of_fragment`, or `SPACE_of_spot` for a stage that
    /// may run elsewhere.
    fn locate(&mut self, builder: &mut Builder<'_>, place: Place, space: &str) -> Value {
        self.reads_location = true;
        let later = &self.pass.steps[place.step + 1..];
        let is_in_place = later.iter().all(|step| step.is_in_place);
        let spot = match (place.is_vertex, is_in_place) {
            (true, _) => "vertex",
            (_, true) => "fragment",
            _ => "spot",
        };
        let position = builder.load_global(place.position);
        self.glue
            .call(builder, &format!("{space}_of_{spot}"), &[position])
    }
}
