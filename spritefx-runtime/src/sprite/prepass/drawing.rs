//! Some sprites of a roster on the GPU, for a draw that the runtime records itself.

use crate::context::Context;
use crate::error::Error;
use crate::sprite::binding::Bindings;
use crate::sprite::inputs::Inputs;
use crate::sprite::instance::instance_words;
use crate::sprite::roster::Roster;
use crate::sprite::storage::Storage;
use spritefx_core::Description;
use std::ops::Range;

pub struct Drawing {
    context: Context,
    storage: Storage,
    bindings: Bindings,
}

impl Drawing {
    /// It draws to the context's target. The roster has dealt with events.
    pub fn new(context: &Context, effect: &Description) -> Self {
        let bindings = Bindings::new(effect);
        Self {
            context: context.clone(),
            storage: Storage::new(context, instance_words(effect), bindings.bytes().len()),
            bindings,
        }
    }

    /// Records the upload of the sprites with these indices, and of the `shared` parameters.
    pub fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        roster: &Roster,
        indices: impl Iterator<Item = usize>,
        inputs: &Inputs<'_>,
        shared: &[u32],
    ) -> Result<(), Error> {
        self.bindings
            .make_room(inputs.page_count(), inputs.views.len());
        self.storage.set_header_bytes(self.bindings.bytes().len());
        let words = instance_words(inputs.setup.material.effect());
        let write = |instance: &mut [u32], index| roster.write(instance, index);
        self.storage
            .replace(inputs.atlases, indices, words, write)?;
        let mut bound = Ok(());
        if let Some(buffer) = self.storage.header_buffer() {
            let needs = self.storage.needs();
            bound = self
                .bindings
                .refresh(&self.context, buffer, &Inputs { needs, ..*inputs });
        }
        self.bindings.params_mut().copy_from_slice(shared);
        self.storage.send(encoder, self.bindings.bytes());
        bound
    }

    /// Draws those in `range`, which counts the sprites that were sent.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: usize, range: Range<usize>) {
        if let Some(draw) = self.bindings.draw(view) {
            self.storage.draw(pass, range, draw);
        }
    }
}
