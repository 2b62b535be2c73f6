//! Binds every shader that some sprites could be drawn with, and so makes its pipeline.

use super::artwork::Atlases;
use super::binding::Bindings;
use super::changes::can_scatter;
use super::inputs::Inputs;
use super::instance::Sprite;
use super::material::{Setup, SpriteMaterial};
use super::occlusion::may_skip;
use super::prepass::scratch_target;
use super::supplement::Needs;
use crate::context::Context;
use crate::error::Error;
use crate::target::Blend;
use crate::view::{Frame, View};
use spritefx_core::abi::SPRITE_WORDS;
use spritefx_core::{Effect, ScratchWork};
use std::sync::Arc;

pub struct Rehearsal {
    setup: Arc<Setup>,
    atlases: Atlases,
    /// Each that the sprites of one upload may have.
    needs: Vec<Needs>,
    /// Only a batch can be changed in part, or skip hidden pixels.
    is_batch: bool,
}

impl Rehearsal {
    pub(super) fn new(setup: &Arc<Setup>, atlases: Atlases, is_batch: bool) -> Self {
        Self {
            setup: setup.clone(),
            atlases,
            needs: vec![Needs::default()],
            is_batch,
        }
    }

    /// One for each material by itself, and one for it with the equal materials before it.
    pub fn of_list<'a, E: 'a>(
        materials: impl IntoIterator<Item = &'a SpriteMaterial<E>>,
    ) -> Vec<Self> {
        let mut rehearsals: Vec<Self> = Vec::new();
        for SpriteMaterial { setup, artwork, .. } in materials {
            let earlier = rehearsals.iter().rfind(|earlier| earlier.setup == *setup);
            let joined = earlier.map(|earlier| {
                let mut atlases = earlier.atlases.clone();
                *atlases.add(&artwork.atlas) = artwork.clone();
                Self::new(setup, atlases, false)
            });
            rehearsals.push(Self::new(setup, Atlases::new(artwork.clone()), false));
            rehearsals.extend(joined);
        }
        rehearsals
    }

    pub fn effect(&self) -> &Effect {
        self.setup.material.effect()
    }

    /// Provides for sprites like this one.
    pub fn allow(&mut self, example: &Sprite) {
        let mut instance = [0; SPRITE_WORDS];
        let needs = example.pack(&mut instance, &[], &[]).mark(&mut instance);
        if !self.needs.contains(&needs) {
            self.needs.push(needs);
        }
    }

    pub fn bind(&self, context: &Context) -> Result<Vec<Bindings>, Error> {
        let pipelines = &context.shared.pipelines;
        if self.is_batch && can_scatter(&context.shared.device, 1, 0) {
            pipelines.scatter();
        }
        let views = [View::new(&Frame::new([1, 1]))];
        let scratch = context.with_target(scratch_target());
        let mut all = Vec::new();
        for &needs in &self.needs {
            let inputs = Inputs {
                needs,
                ..Inputs::new(&self.setup, &self.atlases, 0.0, &views)?
            };
            let skips = self.is_batch && inputs.shader.cost > 0 && may_skip(context, &inputs);
            if skips {
                pipelines.overlay(context.target(), inputs.blend)?;
            }
            let ranked = skips.then_some(1);
            all.push(bind(context, &Inputs { ranked, ..inputs })?);
            for result in self.effect().scratch.iter() {
                if let ScratchWork::Draw(shader, _) = &result.work {
                    let inputs = Inputs {
                        shader,
                        blend: Blend::Replace,
                        ..inputs
                    };
                    all.push(bind(&scratch, &inputs)?);
                }
            }
        }
        Ok(all)
    }
}

fn bind(context: &Context, inputs: &Inputs<'_>) -> Result<Bindings, Error> {
    let mut bindings = Bindings::new(inputs.setup.material.effect());
    bindings.make_room(inputs.page_count(), inputs.views.len());
    let device = &context.shared.device;
    let buffer = device.buffer(bindings.bytes().len(), wgpu::BufferUsages::UNIFORM)?;
    bindings.refresh(context, &buffer, inputs)?;
    Ok(bindings)
}
