//! Links a pass: its stages, and round them what draws a sprite or the whole screen.

use super::linker::{Linker, Reach};
use super::stage::StageLinker;
use crate::compiler::ir::{self, Builder, FunctionId, Shape, Value};
use crate::compiler::plan::{Pass, Surface, sprite_words};
use crate::{Param, Scalar, abi};
use naga::{BinaryOperator, Module, TypeInner};

/// A whole shader, but for its entry points.
pub struct Linked {
    pub module: Module,
    /// What the vertex stage runs first, in order. The first takes a sprite's attributes, and the
    /// rest nothing. The globals that they store hold for all of the sprite, in both stages.
    pub per_sprite: Vec<FunctionId>,
    /// Takes the vertex's index and a pointer to the `vec2` to interpolate; gives the clip position.
    pub vertex: FunctionId,
    /// Takes that `vec2`, and gives the colour for the target.
    pub fragment: FunctionId,
}

pub fn link(pass: &Pass<'_>, params: &[Param], uniform_words: u32) -> Linked {
    let mut module = Module::default();
    let mut linker = Linker::new(&mut module, pass, params, uniform_words);
    // A stage that never reads its picture hides all those before it.
    let first_shown = pass
        .steps
        .iter()
        .rposition(|step| step.stage.cost.sites == 0)
        .unwrap_or(0);
    let mut reach = Reach::default();
    let mut last = None;
    for index in 0..pass.steps.len() {
        let mut stage = StageLinker::new(&mut linker, &mut module, index, reach, last);
        if pass.surface == Surface::Sprite {
            reach = stage.reach(&mut module);
        }
        last = (index >= first_shown).then(|| stage.function(&mut module));
    }
    let last = last.expect("a pass has a step");
    let linked = match pass.surface {
        Surface::Fullscreen => Linked {
            per_sprite: Vec::new(),
            vertex: linker.glue.function(&mut module, "fullscreen_vertex"),
            fragment: linker.fullscreen_fragment(&mut module, last),
            module,
        },
        Surface::Sprite => Linked {
            per_sprite: vec![linker.load_sprite(&mut module)],
            vertex: linker.sprite_vertex(&mut module, reach),
            fragment: linker.sprite_fragment(&mut module, last, reach),
            module,
        },
    };
    ir::after_pass("linking", &linked.module);
    linked
}

fn argument(builder: &mut Builder<'_>, name: &str, shape: Shape) -> Value {
    let ty = shape.handle(builder.module);
    builder.argument(name, ty, None)
}

impl Linker<'_> {
    fn fullscreen_fragment(&mut self, module: &mut Module, last: FunctionId) -> FunctionId {
        let mut builder = Builder::new(module, "fullscreen_fragment");
        let uv = argument(&mut builder, "uv", Shape::VEC2);
        let position = self.glue.call(&mut builder, "begin_fullscreen", &[uv]);
        let color = builder.call(last, &[position]);
        let color = self.glue.call(&mut builder, "encode", &[color]);
        builder.finish_with(color)
    }

    fn load_sprite(&mut self, module: &mut Module) -> FunctionId {
        let carried = sprite_words(self.params);
        let begin = self.glue.function(module, "begin_sprite");
        let head_type = module.functions[begin].arguments[0].ty;
        let mut builder = Builder::new(module, "load_sprite");
        let mut words = Vec::new();
        for attribute in abi::sprite::attributes(carried.len() as u32) {
            let shape = Shape::vector(attribute.scalar, attribute.words.len() as u8);
            let vector = argument(
                &mut builder,
                &format!("words_from{}", attribute.words.start),
                shape,
            );
            let bits = builder.bitcast(vector, Scalar::Uint);
            words.extend(builder.flatten(bits));
        }
        let (head, own) = words.split_at(abi::SPRITE_WORDS);
        let head = builder.compose(head_type, head.into());
        builder.run(begin, vec![head]);
        for &(global, param) in &self.sprite_params {
            let first = carried.partition_point(|&word| word < param.offset);
            let ty = builder.module.global_variables[global].ty;
            let value = builder.assemble(ty, &mut own[first..].iter().copied());
            builder.store_global(global, value);
        }
        builder.finish()
    }

    fn sprite_vertex(&mut self, module: &mut Module, reach: Reach) -> FunctionId {
        let base = Shape::VEC2.handle(module);
        let pointer = ir::add_type(
            module,
            TypeInner::Pointer {
                base,
                space: naga::AddressSpace::Function,
            },
        );
        let mut builder = Builder::new(module, "padded_vertex");
        let index = argument(&mut builder, "index", Shape::UINT);
        let position = builder.argument("position", pointer, None);
        let reach = reach.value(&mut builder);
        let flags = self.textures[0].flags(&mut builder);
        let may_shrink = builder.number(Scalar::Bool, 1.0);
        let clip = self.glue.call(
            &mut builder,
            "sprite_vertex",
            &[index, reach, may_shrink, flags, position],
        );
        builder.finish_with(clip)
    }

    fn sprite_fragment(
        &mut self,
        module: &mut Module,
        last: FunctionId,
        quad: Reach,
    ) -> FunctionId {
        let mut builder = Builder::new(module, "sprite_fragment");
        let position = argument(&mut builder, "position", Shape::VEC2);
        if self.pass.steps[1..].iter().any(|step| !step.is_in_place) {
            self.glue
                .run(&mut builder, "begin_sprite_fragment", &[position]);
        }
        for &(global, picture) in &self.limits {
            let reach = picture.value(&mut builder);
            let spare = if picture == quad {
                builder.filled(Shape::VEC2, 0.0)
            } else {
                let whole = quad.value(&mut builder);
                builder.binary(BinaryOperator::Subtract, whole, reach)
            };
            let limit = self
                .glue
                .inline(&mut builder, "picture_limit", &[position, reach, spare]);
            builder.store_global(global, limit);
        }
        let color = builder.call(last, &[position]);
        let color = self.glue.inline(&mut builder, "tinted", &[color]);
        let color = self.glue.call(&mut builder, "encode", &[color]);
        builder.finish_with(color)
    }
}
